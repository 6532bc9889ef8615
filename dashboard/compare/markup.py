"""Pieces of the sheets' HTML. Free of Streamlit; whatever takes text escapes it."""

from collections.abc import Iterable, Sequence
from html import escape

from dashboard.explore.scores import FIGURES
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing

PRECISIONS = {"combined_precision_at_k": "Top-link precision", "link_precision_at_k": "Embedding’s top-link precision"}


def label(score: str) -> str:
    if score == TIME:
        return "Training time"
    name = PRECISIONS.get(score.removeprefix(VALIDATION)) or FIGURES[score.removeprefix(VALIDATION)].label
    return f"Validation {name if name.isupper() else name[0].lower() + name[1:]}" if VALIDATION in score else name


def in_sentence(score: str) -> str:
    name = label(score)
    return name if name.isupper() else name[0].lower() + name[1:]


def number(score: str, value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if score != TIME else f"{value:.2f} s" if value < 10 else f"{value:,.0f} s"


def spread(standing: Standing, score: str) -> str:
    return "" if (deviation := standing.deviation(score)) is None else f"± {number(score, deviation)}"


def opened(standing: Standing, deciding: str | None) -> str:
    """The run that stands for a cell, in its thumbnail and when it is clicked."""
    return standing.typical(deciding and VALIDATION + deciding)


def opening(standing: Standing, deciding: str | None, name: str) -> str:
    seed, count = standing.seed_of(opened(standing, deciding)), len(standing.records)
    return escape(f"Open {name} in Explore" + (f": seed {seed}, the most typical of {count}" if count > 1 else ""))


def tick(standing: Standing, deciding: str | None, name: str) -> str:
    """It is known by its first seed, so that it stays ticked while further seeds change which is typical."""
    about, ids = escape(f"Tick {name} to compare it"), (next(iter(standing.records)), opened(standing, deciding))
    return f'<input type="checkbox" data-tick="{ids[0]}" value="{ids[1]}" aria-label="{about}" title="{about}">'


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
