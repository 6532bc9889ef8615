"""The controls of a sweep: the ready-made ones, and the sidebar's parameters and values."""

import streamlit as st

from dashboard.compare.state import USUAL_AXES, CompareState
from dashboard.explore import sidebar
from dashboard.shared.widgets import parameter_widgets
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.datasets.catalog import entries
from nrl_core.sweeps.plan import suggested_values
from nrl_core.sweeps.text import spelled

READY_MADE = {
    "node2vec’s p × q": ("node2vec", USUAL_AXES["node2vec"], ("les-miserables",)),
    "GAT’s heads": ("gat", {"heads": "1, 2, 4, 8, 16"}, ("cora", "communities")),
    "GCN’s depth": ("gcn", {"layers": "1, 2, 4, 8, 16"}, ("cora", "communities")),
    "DiffPool’s ratio": ("diffpool", {"ratio": "0.1, 0.25, 0.5, 0.75"}, ("mutag",)),
}
"""The algorithm, its axes, and where the chosen data does not fit, the data to turn to: the first that is at hand."""


def ready_made(state: CompareState, data: Dataset) -> None:
    def begin(algorithm: str, axes: dict[str, str], other_data: tuple[str, ...]) -> None:
        setup = state.choices
        if catalog.why_defaults_unfit(algorithm, data):
            setup.data = next(name for name in other_data if entries()[name].is_ready())
        setup.algorithm, setup.axes[algorithm], setup.settings[algorithm] = algorithm, dict(axes), {}
        state.start_now, state.edition = True, state.edition + 1

    st.markdown(":gray[Ready-made]", width="content")
    for title, sweep in READY_MADE.items():
        st.button(title, on_click=begin, args=sweep)


def _choose_axes(state: CompareState) -> dict[str, str]:
    algorithm = state.choices.algorithm
    declared = catalog.algorithms()[algorithm].declared()
    names = sorted(declared, key=lambda name: (not declared[name].main, name in sidebar.COMMON))
    before = state.choices.axes.get(algorithm, {})
    axes: dict[str, str] = {}
    for title, current in zip(("Vary", "and"), [*(before or names[:1]), ""], strict=False):
        offered = ([""] if axes else []) + [name for name in names if name not in axes]
        name = st.selectbox(
            title,
            offered,
            offered.index(current) if current in offered else 0,
            lambda name: declared[name].label if name else "Nothing else",
            key=state.key(f"axis:{algorithm}:{list(axes)}"),
        )
        if name:
            parameter = declared[name]
            axes[name] = st.text_input(
                f"Values of {name}",
                before.get(name, ", ".join(map(spelled, suggested_values(parameter)))),
                placeholder=parameter.allowed,
                key=state.key(f"values:{algorithm}:{name}"),
                label_visibility="collapsed",
            )
    return axes


def choose(state: CompareState, data: Dataset) -> None:
    setup = state.choices
    sidebar.algorithm_box(state, data)
    axes = setup.axes[setup.algorithm] = _choose_axes(state)
    with st.expander("Other settings", type="compact"):
        rest = [each for name, each in catalog.algorithms()[setup.algorithm].declared().items() if name not in axes]
        parameter_widgets(rest, setup.settings[setup.algorithm], state.key(setup.algorithm))
