"""What the page offers when there is nothing to compare yet."""

from typing import Any

import streamlit as st

from dashboard.compare.picks import PAPER, train, with_paper_preset
from dashboard.compare.state import CompareState
from dashboard.shared.text import literal
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.runs.request import Request

Recipe = tuple[str, dict[str, Any]]
STARTERS: dict[str, tuple[str, list[Recipe]]] = {
    "Roam, or stay near": (
        "node2vec with q = 0.25 sends its walks outwards; with q = 4 they keep close to where they were.",
        [("node2vec", {"q": 0.25}), ("node2vec", {"q": 4})],
    ),
    "Communities, or roles": (
        "node2vec puts together nodes that are close; struc2vec, nodes whose surroundings look alike.",
        [("node2vec", {}), ("struc2vec", {})],
    ),
    "Three families": (
        "Random walks, the graph’s eigenvectors and a neural network, none of which sees a label.",
        [("deepwalk", {}), ("spectral", {}), ("gae", {})],
    ),
    "What the edges add": (
        "An MLP sees only each node’s features. GCN and GAT also listen to its neighbours.",
        [("mlp", {}), ("gcn", {}), ("gat", {})],
    ),
    "Two kernels": (
        "One counts the neighbourhoods in each graph, and the other its shortest paths.",
        [("wl_kernel", {}), ("shortest_path_kernel", {})],
    ),
    "With and without structure": (
        "A network that ignores the edges, beside GIN and DiffPool, which use them.",
        [("graph_mlp", {}), ("gin", {}), ("diffpool", {})],
    ),
}


def _paper_starter(state: CompareState, data: Dataset) -> dict[str, tuple[str, list[Recipe]]]:
    """For the method that Explore shows, or else the usual one."""
    explore, offered = st.session_state.get("explore"), with_paper_preset(state, data)
    wishes = [*([explore.choices.algorithm] if explore else []), catalog.USUAL[data.level], *offered]
    if (name := next((each for each in wishes if each in offered), None)) is None:
        return {}
    about = f"{catalog.algorithms()[name].info.title} with our defaults, and with the settings of its paper."
    return {"Ours, or the paper’s": (about, [(name, {}), (name, PAPER)])}


def show(state: CompareState, data: Dataset) -> None:
    def begin(recipes: list[Recipe]) -> None:
        train(state, [Request.checked(data, name, settings) for name, settings in recipes], [])

    st.space("small")
    st.subheader("Did that change anything, or is it just the seed?", anchor=False)
    st.markdown(
        f"Put two to six runs on **{literal(data.card.title)}** side by side, with one selection across them all.  \n"
        "Add runs in the sidebar, or train one of these comparisons now."
    )
    with st.container(horizontal=True):
        for title, (about, recipes) in (STARTERS | _paper_starter(state, data)).items():
            if not any(catalog.why_unfit(catalog.algorithm(*recipe, data), data) for recipe in recipes):
                with st.container(border=True, width=244, height="stretch", vertical_alignment="distribute"):
                    st.markdown(f"**{title}**  \n:gray[{about}]")
                    play = ":material/play_arrow:"
                    st.button("Compare", f"starter-{title}", on_click=begin, args=(recipes,), type="primary", icon=play)
