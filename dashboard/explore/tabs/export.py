"""Files to take away, as the page shows the run now. Each is made only when its button is pressed."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from dashboard.explore import analyses, arranging, colours, pictures
from dashboard.explore.findings import Findings
from dashboard.server import downloads
from dashboard.shared import linked_view, sources
from dashboard.shared.text import listed, literal
from nrl_core import catalog
from nrl_core.evaluation.splits import why_no_links
from nrl_core.export import Outcome, file_stem, offered
from nrl_core.export.files import RUN_FILE, Maker, repeat_source
from nrl_core.export.recipe import files_needed
from nrl_core.runs import questions
from nrl_core.view.look import Look

LINK_FILES = {"predicted_links.xlsx": "Predicted links, Excel", "predicted_links.csv": "Predicted links, CSV"}
GROUPS = {
    ("Vectors", "A row of numbers for each {unit}, under its own id."): {
        "vectors.csv": "CSV",
        "vectors.parquet": "Parquet",
        "vectors.w2v.txt": "word2vec text",
        "projector_vectors.tsv": "Projector vectors",
        "projector_metadata.tsv": "Projector metadata",
    },
    ("Tables", "Each {unit}'s place, cluster and predicted label."): {
        "{unit}_table.xlsx": "All {unit}s, Excel",
        "{unit}_table.csv": "All {unit}s, CSV",
        "selection.csv": "The selection",
    },
    ("Links", "The likeliest new links. The Excel file also says how they were found and tested."): LINK_FILES,
    ("Figures", "As on the page: colours, sizes, names, zoom and selection."): {
        "pictures.png": "Both pictures, PNG",
        "pictures.svg": "Both pictures, SVG",
        "embedding.png": "Embedding, PNG",
        "embedding.svg": "Embedding, SVG",
    },
    ("To share", "The web page has the linked pictures and the replay, and needs no network."): {
        "explore.html": "Web page",
        "network.gexf": "GEXF for Gephi",
        "network.graphml": "GraphML",
        "scores.json": "Scores, JSON",
        RUN_FILE: "Run file",
    },
}
SINGLE_GRAPH_FILES = ("pictures.png", "pictures.svg", "network.gexf", "network.graphml")


def _look(findings: Findings) -> Look:
    session, data = findings.session, findings.data
    shown = pictures.shown(session, data)
    points = shown.points if shown and shown.run == findings.run.id else None
    return Look(arranging.sizes(session, data), arranging.placed(session, data), points, linked_view.viewpoints())


def _outcome(findings: Findings, look: Look) -> Outcome:
    session, data, choices = findings.session, findings.data, findings.session.choices
    colourings = colours.options(data, findings)
    colour = choices.colour if choices.colour in colourings else next(iter(colourings))
    outcome = Outcome(
        findings.run,
        sources.origin(choices.data, choices.data_settings[choices.data]),
        layout=session.asker.answer("layout", questions.layout(data)) if data.level == "node" else None,
        clusters=findings.clusters(),
        centrality=analyses.centrality(findings),
        communities=analyses.communities(findings),
        selections=analyses.selections(data),
        link_scores=findings.link_scores(),
        new_links=None if why_no_links(data.graph) else findings.new_links(),
        dimensions=choices.dimensions,
        colouring=colours.chosen(data, colourings, colour),
        marking=colours.marking(findings),
        links_drawn=findings.link_count(),
        selection=session.selection,
        look=look,
        prefix=file_stem(f"{data.card.title} {findings.run.algorithm}") + "-",
    )
    # Until another projection is ready, the page shows PCA.
    _, job = session.asker.slots.get("projection", ("", None))
    if choices.projection == "pca" or job is None or job.result is None:
        return outcome
    return replace(outcome, projected=job.result, projection=catalog.projections()[choices.projection].info.title)


def _buttons(outcome: Outcome, files: Mapping[str, Maker], labels: Mapping[str, str]) -> None:
    unit = outcome.data.level
    for pattern, label in labels.items():
        name = pattern.format(unit=unit)
        if unit == "graph" and name in SINGLE_GRAPH_FILES:
            continue
        is_selection = name == "selection.csv"
        downloads.button(
            label.format(unit=unit) + (f" ({len(outcome.selection):,})" if is_selection else ""),
            files.get(name, b""),
            outcome.prefix + name,
            run_id=outcome.run.id,
            key=f"export-{name.replace('.', '-')}",
            help="Lasso some points in a picture first." if is_selection and name not in files else None,
            icon=":material/download:",
            disabled=name not in files,
            on_click="ignore",
        )


def _repeat(outcome: Outcome, files: Mapping[str, Maker]) -> None:
    if "repeat.py" not in files:
        st.caption("This run was not trained by an algorithm of this release, so there are no lines that repeat it.")
        return
    needed = files_needed(repeat_source(outcome))
    where = f"In the folder that holds {listed(needed)}" if needed else "On any machine with NRL Explorer"
    where += ", which the Run file button saves" if outcome.prefix + RUN_FILE in needed else ""
    st.markdown(f"**Repeat this run** &ensp; :gray[{literal(where)}.]")
    left, right = st.columns(2, gap="small")
    left.code(files["repeat.py"]().decode(), "python")
    right.code(files["repeat.sh"]().decode(), "bash", wrap_lines=True)


def link_buttons(findings: Findings) -> None:
    outcome = _outcome(findings, Look())
    _buttons(outcome, offered(outcome), LINK_FILES)


def show(findings: Findings) -> None:
    outcome = _outcome(findings, _look(findings))
    files = offered(outcome)
    with st.container(gap="xsmall"):
        for (title, about), labels in GROUPS.items():
            if labels is LINK_FILES and findings.unit == "graph":
                continue
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.markdown(f"**{title}**", width=90, help=about.format(unit=findings.unit))
                _buttons(outcome, files, labels)
    _repeat(outcome, files)
