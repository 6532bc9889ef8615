"""The Plotly figures of a sweep and of the leaderboard. Each marker carries the id of a run."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from dashboard.compare.markup import label, opened
from dashboard.shared.charts import framed
from nrl_core import catalog
from nrl_core.sweeps.standing import TIME, VALIDATION, Standing
from nrl_core.sweeps.text import spelled
from nrl_core.view.colouring import BLUE, GREY, ORANGE, PALETTE

LEGEND = {"orientation": "h", "y": 1.0, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}
UNDIMMED = {"marker": {"opacity": 1}}
LETTER, LINE, MARKER = 0.019, 0.042, 0.028
"""About the shares of the plot that a letter's width, a line's height and a marker take."""


def curve(cells: Sequence[Standing], axis: str, score: str, deciding: str | None, best: Standing | None) -> go.Figure:
    """The mean over seeds with a band of one standard deviation, and the same for the validation twin."""
    figure = go.Figure()
    for name, colour in ((VALIDATION + score, GREY), (score, BLUE)):
        x = [place for place, each in enumerate(cells) if each.values(name)]
        if not x:
            continue
        y = np.array([cells[place].mean(name) for place in x])
        reach = np.array([cells[place].deviation(name) or 0 for place in x])
        edge = {"x": x + x[::-1], "y": [*(y + reach), *(y - reach)[::-1]], "mode": "none"}
        figure.add_scatter(**edge, fill="toself", fillcolor=colour, opacity=0.16, hoverinfo="skip", showlegend=False)
        figure.add_scatter(
            x=x,
            y=y.tolist(),
            name=label(name),
            mode="lines+markers",
            line={"color": colour, "width": 2.2, "dash": "solid" if name == score else "dot"},
            marker={"size": 9, "color": [ORANGE if cells[place] is best else colour for place in x]},
            customdata=[[opened(cells[place], deciding), each] for place, each in zip(x, reach.tolist(), strict=True)],
            hovertemplate="%{y:.3f} ± %{customdata[1]:.3f}<extra></extra>",
            unselected=UNDIMMED,
        )
    ticks = {"tickvals": list(range(len(cells))), "ticktext": [spelled(each.cell.values[axis]) for each in cells]}
    figure.update_xaxes(ticks, title=axis, range=[-0.5, len(cells) - 0.5], zeroline=False)
    return framed(figure.update_layout(legend=LEGEND, showlegend=True), 300)


def name_positions(x: np.ndarray, y: np.ndarray, titles: Sequence[str]) -> list[str]:
    """Each name in turn goes above its point, or else below; "" if both would run into a point or an earlier name."""
    spots = np.column_stack([(side - side.min()) / (np.ptp(side) or 1) for side in (x, y)])
    taken, positions = [(spot, np.array([MARKER, MARKER])) for spot in spots], []
    for spot, title in zip(spots, titles, strict=True):
        size = np.array([LETTER * (len(title) + 1), LINE * 0.8])
        places = {"top center": spot + np.array([0, LINE]), "bottom center": spot - np.array([0, LINE])}
        free = (
            side
            for side, at in places.items()
            if all((abs(at - other) > (size + room) / 2).any() for other, room in taken)
        )
        positions.append(position := next(free, ""))
        taken += [(places[position], size)] if position else []
    return positions


def score_against_time(order: Sequence[Standing], score: str, deciding: str | None) -> go.Figure:
    figure, shown = go.Figure(), [each for each in order if each.values(score)]
    names = [str(each.cell.values["algorithm"]) for each in shown]
    x, y = (np.array([each.mean(name) for each in shown], dtype=float) for name in (TIME, score))
    titles = [catalog.algorithms()[name].info.title for name in names]
    positions = name_positions(np.log(x), y, titles) if shown else []
    for family, colour in zip(catalog.FAMILIES.values(), PALETTE, strict=False):
        if own := [place for place, name in enumerate(names) if catalog.family_of(name) == family]:
            figure.add_scatter(
                x=x[own].tolist(),
                y=y[own].tolist(),
                name=family,
                mode="markers+text",
                marker={"size": 11, "color": colour},
                error_y={"array": [shown[place].deviation(score) or 0 for place in own], "width": 0, "color": colour},
                text=[titles[place] if positions[place] else "" for place in own],
                textposition=[positions[place] or "top center" for place in own],
                cliponaxis=False,
                customdata=[[opened(shown[place], deciding), titles[place]] for place in own],
                hovertemplate="<b>%{customdata[1]}</b><br>%{y:.3f} in %{x:.2f} s<extra></extra>",
                unselected=UNDIMMED,
            )
    ticks = [digit * 10.0**power for power in range(-3, 5) for digit in (1, 3)]
    figure.update_xaxes(type="log", title="Training time in seconds", tickvals=ticks, tickformat="~g")
    return framed(figure.update_layout(legend=LEGEND, showlegend=True, yaxis_title=label(score)), 520)
