"""Pieces of the sheets' HTML. Free of Streamlit; whatever takes text escapes it."""

from collections.abc import Iterable, Sequence
from html import escape

from dashboard.explore.scores import FIGURES
from dashboard.shared.text import counted
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing, tied_with


def label(score: str) -> str:
    if score == TIME:
        return "Training time"
    name = FIGURES[score.removeprefix(VALIDATION)].label
    return f"Validation {name if name.isupper() else name[0].lower() + name[1:]}" if VALIDATION in score else name


def in_sentence(score: str) -> str:
    return label(score).replace("Validation", "validation")


def number(score: str, value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if score != TIME else f"{value:.2f} s" if value < 10 else f"{value:,.0f} s"


def spread(standing: Standing, score: str) -> str:
    return "" if (deviation := standing.deviation(score)) is None else f"± {number(score, deviation)}"


def ties(best: Standing, among: Sequence[Standing], score: str) -> str:
    count = tied_with(best, among, score)
    return f", level with {counted(count, 'other')}" if count else ""


def first_run(standing: Standing) -> str:
    return next(iter(standing.records))


def tick(standing: Standing, name: str) -> str:
    about = escape(f"Tick {name} to compare it")
    return f'<input type="checkbox" data-tick="{first_run(standing)}" aria-label="{about}" title="{about}">'


def cell(main: str, small: str = "") -> str:
    return f"<td>{main}" + (f"<small>{escape(small)}</small>" if small else "") + "</td>"


def words(inner: str, columns: int = 1, kind: str = "") -> str:
    return f'<td class="cv-words {kind}" colspan="{columns}">{inner}</td>'


def baselines(among: Sequence[Standing], scores: Iterable[str]) -> str:
    """A row of what can be had without any embedding, on the same splits."""
    cells = []
    for score in scores:
        figure = FIGURES.get(score)
        known = [each.mean(figure.baseline) for each in among if each.values(figure.baseline)] if figure else []
        cells.append(cell(number(score, known[0]), figure.baseline_label) if figure and known else cell(""))
    return (
        f'<tr class="cv-quiet">{words("Baseline")}{"".join(cells)}</tr>'
        if any("small" in each for each in cells)
        else ""
    )


def table(first: str, headings: Iterable[str], rows: Iterable[str], kind: str = "") -> str:
    head = f'<th class="cv-words">{escape(first)}</th>' + "".join(f"<th>{escape(each)}</th>" for each in headings)
    body = "".join(rows)
    return f'<div class="cv-scroll"><table class="{kind}"><thead><tr>{head}</tr></thead>{body}</table></div>'
