"""Every file that an outcome can become. The page and `nrl run --out` offer the same list."""

import json
import re
from collections.abc import Callable
from functools import partial

from nrl_core.evaluation.links.table import link_table
from nrl_core.export import gephi, links, recipe, standalone, tables, vectors
from nrl_core.export.outcome import Outcome
from nrl_core.export.recipe import Source
from nrl_core.storage import archive

RUN_FILE = f"run{archive.SUFFIX}"
Maker = Callable[[], bytes]


def file_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))[:60] or "run"


def repeat_source(outcome: Outcome) -> Source:
    """Data that no command can name, such as pasted edges or a Python object, is read from the run's own file."""
    source = outcome.source
    return source if source and source.fits_a_command else Source(outcome.prefix + RUN_FILE)


def _scores(outcome: Outcome) -> bytes:
    run = outcome.shown_run
    names = (
        "algorithm",
        "parameters",
        "options",
        "tasks",
        "k",
        "link_scorer",
        "link_k",
        "link_degree_weight",
        "version",
    )
    facts = {name: run.record.facts[name] for name in names if name in run.record.facts}
    described = {"id": run.id, "scores": run.scores, "seconds": run.seconds, "notes": run.notes}
    return json.dumps(described | facts | {"data": run.data.summary()}, indent=2).encode() + b"\n"


def _figure(outcome: Outcome, kind: str, with_graph: bool) -> bytes:
    from nrl_core.export.figure import as_figure  # Matplotlib takes a second to import

    return as_figure(outcome, kind, with_graph)


def offered(outcome: Outcome) -> dict[str, Maker]:
    """The name of each file that fits, and what makes it. Nothing is made until it is called."""
    run, table = outcome.run, f"{outcome.data.level}_table"
    files: dict[str, Maker] = {
        "vectors.csv": lambda: vectors.as_csv(run.embedding),
        "vectors.parquet": lambda: vectors.as_parquet(run.embedding),
        "vectors.w2v.txt": lambda: vectors.as_word2vec(run.embedding),
        "projector_vectors.tsv": lambda: vectors.projector_vectors(run.embedding),
        "projector_metadata.tsv": partial(vectors.projector_metadata, outcome),
        f"{table}.csv": lambda: tables.as_csv(tables.row_table(outcome)),
        "explore.html": partial(standalone.as_html, outcome),
        "scores.json": partial(_scores, outcome),
        RUN_FILE: partial(archive.pack, run),
    }
    if len(run.vectors) <= tables.MOST_SHEET_ROWS:
        files[f"{table}.xlsx"] = lambda: tables.as_excel({"Results": tables.row_table(outcome)})
    if len(outcome.selection):
        files["selection.csv"] = lambda: tables.as_csv(tables.row_table(outcome, outcome.selection))
    if found := outcome.new_links:
        files["predicted_links.csv"] = lambda: tables.as_csv(link_table(outcome.data, found))
        files["predicted_links.xlsx"] = partial(links.link_workbook, outcome)
    for kind in ("png", "svg"):
        files[f"embedding.{kind}"] = partial(_figure, outcome, kind, False)
        if outcome.layout:
            files[f"pictures.{kind}"] = partial(_figure, outcome, kind, True)
    if outcome.layout:
        files["network.graphml"] = partial(gephi.as_graphml, outcome)
        files["network.gexf"] = partial(gephi.as_gexf, outcome)
    if run.is_repeatable:
        files["repeat.py"] = lambda: recipe.python_lines(outcome.shown_run, repeat_source(outcome)).encode()
        files["repeat.sh"] = lambda: recipe.command(outcome.shown_run, repeat_source(outcome)).encode()
    return files
