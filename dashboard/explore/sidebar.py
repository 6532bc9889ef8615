"""The sidebar: data, algorithm, settings, Train and Stop."""

import streamlit as st

from dashboard.explore import demos
from dashboard.explore.session import Session
from dashboard.server import visitor
from dashboard.shared import choosing, sources
from dashboard.shared.method_card import card_text
from dashboard.shared.text import duration, listed, literal
from dashboard.shared.widgets import parameter_widgets
from nrl_core import catalog
from nrl_core.base.dataset import Dataset
from nrl_core.base.options import RunOptions
from nrl_core.datasets.advice import for_page
from nrl_core.datasets.catalog import entries
from nrl_core.jobs.watched import WatchedJob
from nrl_core.runs import experiment
from nrl_core.runs.imported import method_title

COMMON = ("dimensions", "epochs")
"""Most methods have these, so they go below what is particular to one."""
LONG_SECONDS = 5


def choose_data(session: Session) -> None:
    choices, titles = session.choices, sources.titles()
    titles.setdefault(choices.data, "The data of a saved run")
    st.container(key="own-data").page_link("views/data.py", label=":primary[Use your own]")
    choices.data = choosing.choose("Data set", titles, choices.data, session.key("data"))
    entry = entries().get(choices.data)
    if entry and entry.options:
        with st.expander("Generator settings", type="compact"):
            settings = choices.data_settings[choices.data]
            parameter_widgets(entry.options.declared().values(), settings, session.key(f"data:{choices.data}"))


def data_card(data: Dataset) -> None:
    card, counts = data.card, data.summary()
    size = f"{counts['graphs']:,} graphs" if data.level == "graph" else f"{counts['nodes']:,} nodes"
    with st.popover(f"About: {size}" + (f", {counts['classes']} classes" if data.labels else ""), type="tertiary"):
        kinds = [kind for kind in ("directed", "weighted") if counts[kind]]
        rows = {
            f"{counts['nodes']:,} nodes": card.nodes,
            " ".join([f"{counts['edges']:,}", *kinds, "edges"]): card.edges,
            f"{counts['classes'] or 'No'} classes": card.labels,
            f"{counts['features']:,} features" if counts["features"] else "No features": card.features,
        }
        st.markdown(f"**{literal(card.title)}**" + (f" ({size})" if data.level == "graph" else ""))
        st.markdown("\n".join(f"- **{name}**{': ' if text else ''}{literal(text)}" for name, text in rows.items()))
        if data.homophily:
            within, by_chance = data.homophily
            st.markdown(
                f"**Homophily {within:.2f}**: the share of edges within a class, against {by_chance:.2f} by chance."
            )
        if counts["sides"]:
            st.markdown(
                "**Two kinds of node**: "
                + literal(listed([f"{count:,} {side}" for side, count in counts["sides"].items()]))
            )
        for line in filter(None, (card.credit, data.how_read, *data.notes)):
            st.caption(literal(for_page(line)))


def _reasons(data: Dataset) -> dict[str, str | None]:
    return {name: catalog.why_defaults_unfit(name, data) for name in catalog.algorithms()}


def algorithm_box(session: Session, data: Dataset) -> None:
    choices, kinds = session.choices, catalog.algorithms()
    reasons = session.kept("reasons", _reasons, data)
    families = [*catalog.FAMILIES.values(), catalog.INSTALLED]
    names = sorted(
        kinds,
        key=lambda name: (
            bool(reasons[name]),
            name not in catalog.USUAL.values(),
            families.index(catalog.family_of(name)),
        ),
    )

    def title(name: str) -> str:
        info = kinds[name].info
        if not reasons[name]:
            return info.title
        needs = {"graph": "for collections", "node": "for single graphs"}[info.level]
        return f"{info.title} · {needs if info.level != data.level else 'does not fit'}"

    key = session.key(f"algorithm:{data.digest}")
    info = kinds[st.session_state.get(key, choices.algorithm)].info
    about = card_text(info)
    choices.algorithm = st.selectbox("Algorithm", names, names.index(choices.algorithm), title, key=key, help=about)


def _presets(session: Session) -> None:
    choices = session.choices
    presets = {"defaults": {}, **catalog.algorithms()[choices.algorithm].info.presets}

    def apply(name: str) -> None:
        choices.settings[choices.algorithm] = dict(presets[name])
        del choices.data_defaults[choices.algorithm]
        session.edition += 1

    with st.container(horizontal=True, gap="xsmall"):
        for name, values in presets.items():
            about = (
                ", ".join(f"{setting} = {value}" for setting, value in values.items())
                or "Back to the default settings."
            )
            st.button(
                name.replace("_", " ").replace("-", " ").capitalize(), on_click=apply, args=(name,), help=literal(about)
            )


def scoring_options(session: Session, data: Dataset) -> None:
    options, declared, key = session.choices.options, RunOptions.declared(), session.key("options")
    if data.labels:
        has_standard = data.split is not None or data.level == "graph"
        parameter_widgets([declared["standard_split"]] if has_standard else [], options, key)
        if not (has_standard and options["standard_split"]):
            parameter_widgets([declared["labelled_share"]], options, key)
    if data.edge_times is None:
        options["hold_out"] = declared["hold_out"].default
    else:
        parameter_widgets([declared["hold_out"]], options, key)
    parameter_widgets([declared["split_seed"]], options, key)


def choose_method(session: Session, data: Dataset) -> None:
    choices = session.choices
    algorithm_box(session, data)
    choices.suit_data(data)
    settings, defaults = choices.settings[choices.algorithm], choices.data_defaults[choices.algorithm]
    declared = sorted(catalog.algorithms()[choices.algorithm].declared().values(), key=lambda each: each.name in COMMON)

    def widgets(*, main: bool) -> None:
        for each in declared:
            if each.main == main:
                demos.beside_slider(choices, each.name)
                # With another default the widget is a new one, which takes its value from `choices`.
                parameter_widgets([each], settings, session.key(f"{choices.algorithm}:{defaults.get(each.name)}"))

    remark = st.empty()
    widgets(main=True)
    with st.expander("More settings", type="compact", key="more-settings"):
        _presets(session)
        widgets(main=False)
    with st.expander("Held-out labels and edges", type="compact", key="scoring-settings"):
        scoring_options(session, data)
    parameter_widgets([RunOptions.declared()["seed"]], choices.options, session.key("options"))
    if choices.suit_data(data):  # Such as dropout's, after a change of layers; its slider must show it.
        st.rerun()
    method = catalog.algorithm(choices.algorithm, settings)
    if reason := catalog.why_unfit(method, data):
        remark.warning(literal(reason))
        return
    ignored = catalog.ignored(method, data)
    remarks = [ignored and f"{method.info.title} ignores the {listed(ignored)}.", catalog.size_note(method, data)]
    if told := " ".join(each for each in remarks if each):
        remark.caption(literal(told))


def untrained(session: Session) -> list[str]:
    """The labels of the settings that differ from the picture on show."""
    wanted, shown = session.choices.training, session.pictured
    if shown is None:
        return []
    if wanted["algorithm"] != shown["algorithm"]:
        return ["algorithm"]
    return [name.replace("_", " ") for name, value in wanted.items() if name != "folds" and shown.get(name) != value]


def _expected_seconds(session: Session) -> float:
    """How long Train would take: nothing where its run is saved."""
    assert session.data
    request = session.choices.request(session.data)
    return 0 if visitor.store().has_run(request) else experiment.seconds(request)


def train_bar(session: Session, can_train: bool) -> None:
    with st.container(key="train-bar", gap="xsmall"):
        remarks = st.container(gap="xsmall")  # Always there, or the buttons would be made anew and lose the focus.
        run = None if session.is_training else session.run
        if run and (run.algorithm != session.choices.algorithm or not run.is_repeatable):
            remarks.markdown(f":primary[:material/visibility: On show: {literal(method_title(run.algorithm))}]")
        if changed := untrained(session):
            remarks.markdown(f":orange[:material/pending: Not yet trained: {listed(changed)}]")
        if can_train and not session.is_training and (seconds := _expected_seconds(session)) >= LONG_SECONDS:
            remarks.markdown(f":gray[:material/schedule: Training takes roughly {duration(seconds)}]")
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Train",
                on_click=session.train_by_hand,
                type="primary",
                icon=":material/play_arrow:",
                disabled=not can_train,
                width="stretch",
            )
            is_own = session.is_training and not isinstance(session.job, WatchedJob)
            is_busy = is_own or session.asker.is_running("projection")
            st.button(
                "Stop", on_click=session.stop_by_hand, icon=":material/stop:", disabled=not is_busy, width="stretch"
            )
