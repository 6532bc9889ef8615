"""A sweep's cells as tiles: shaded by score, or with a thumbnail each. Free of Streamlit."""

from collections.abc import Callable, Sequence
from html import escape

from dashboard.compare import markup
from dashboard.shared.text import shortened
from nrl_core.parameters import Value
from nrl_core.sweeps.contest import Contest
from nrl_core.sweeps.plan import Plan
from nrl_core.sweeps.standing import VALIDATION, Standing, seed_noise
from nrl_core.sweeps.text import assignments, spelled

Face = Callable[[Standing], tuple[str, str]]
"""A finished tile's content and style."""
MOST_AXIS_LETTERS = 60
LEAST_RANGE_IN_DEVIATIONS = 4
"""The shades span at least this much, so that differences which seeds alone would give look faint."""


def shaded(cells: Sequence[Standing], score: str, deciding: str | None) -> Face:
    """The score, and under it the one that decides, each with its spread."""
    means = [mean for each in cells if (mean := each.mean(score)) is not None] or [0]
    span = max(max(means) - min(means), LEAST_RANGE_IN_DEVIATIONS * (seed_noise(cells, score) or 0), 1e-9)

    def face(standing: Standing) -> tuple[str, str]:
        mean = standing.mean(score)
        share = 0 if mean is None else 0.5 + (mean - (max(means) + min(means)) / 2) / span
        style = f"background: rgba(47,118,230,{0.05 + 0.6 * share:.2f})"
        lines = [markup.spread(standing, score)]
        if deciding and standing.values(name := VALIDATION + deciding):
            heading = "validation" if deciding == score else escape(markup.in_sentence(name))
            figure = f"{markup.number(name, standing.mean(name))} {markup.spread(standing, name)}"
            lines.append(f"<i>{heading}<br>{figure}</i>")
        small = "".join(f"<small>{line}</small>" for line in lines if line)
        return f"<b>{markup.number(score, mean) or '–'}</b>{small}", style

    return face


def _has_room_for_names(plan: Plan) -> bool:
    """Whether every row and column can say "name = value"."""
    *down, across = (
        len(values) * max(len(assignments({name: value})) for value in values) for name, values in plan.axes.items()
    )
    return max(across, *down) <= MOST_AXIS_LETTERS if down else across <= 2 * MOST_AXIS_LETTERS


def tiles(
    plan: Plan,
    cells: Sequence[Standing],
    face: Face,
    deciding: str | None,
    found: Contest | None,
    waiting: Callable[[Standing], str],
    *,
    ticks: bool = False,
) -> str:
    """The last axis runs across, and the first of two runs down."""

    winner = found and found.winner
    close = found.contenders if found and len(found.contenders) < len(found.ranked) else []

    def tile(standing: Standing) -> str:
        name, failure = assignments(standing.cell.values), standing.error
        if not standing.records:
            text = escape(shortened(waiting(standing), 110))
            inner = f'<p class="{"cv-failed" if failure else ""}" title="{escape(failure)}">{text}</p>'
        else:
            (content, style), about = face(standing), markup.opening(standing, deciding, name)
            content += f'<small class="cv-failed" title="{escape(failure)}">a seed failed</small>' if failure else ""
            run_id = markup.opened(standing, deciding)
            inner = f'<button data-open="{run_id}" style="{style}" title="{about}">{content}</button>'
            inner += markup.tick(standing, deciding, name) if ticks else ""
        look = " cv-best" if standing is winner else " cv-contender" if standing in close else ""
        return f'<div class="cv-tile{look}">{inner}</div>'

    def axis(name: str, value: Value, kind: str = "") -> str:
        return (
            f'<span class="cv-axis {kind}">{escape(assignments({name: value}) if is_named else spelled(value))}</span>'
        )

    (*down, across), is_named = plan.axes, _has_room_for_names(plan)
    key = escape(", ".join([*(f"{name} down" for name in down), f"{across} across"]))
    columns = len(plan.axes[across])
    parts = [] if is_named else [f'<span class="cv-axis cv-key">{key}</span>']
    parts += ["<span></span>"] * len(down) + [axis(across, value) for value in plan.axes[across]]
    for start in range(0, len(cells), columns):
        parts += [axis(name, cells[start].cell.values[name], "cv-side") for name in down]
        parts += map(tile, cells[start : start + columns])
    size = f"--columns: {columns}; --rows: {len(cells) // columns if down else 3.2}"
    return f'<div class="cv-grid{" cv-line" if not down else ""}" style="{size}">{"".join(parts)}</div>'
