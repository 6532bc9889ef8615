"""The Plotly figures under the pictures."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from dashboard.shared.text import in_markup, shortened
from nrl_core.view.colouring import BLUE, GREY

MOST_NUMBERED_CELLS = 400


def framed(figure: go.Figure, height: int) -> go.Figure:
    figure.update_xaxes(fixedrange=True, automargin=True)
    figure.update_yaxes(fixedrange=True, automargin=True)
    return figure.update_layout(height=height, margin={"l": 8, "r": 12, "t": 8, "b": 8}, dragmode=False)


def _axis(title: str, names: Sequence[str], colours: Sequence[str]) -> dict[str, object]:
    ticks = [
        f'{in_markup(shortened(name, 22))} <span style="color:{colour}">●</span>'
        for name, colour in zip(names, colours, strict=True)
    ]
    return {
        "title": title,
        "tickvals": list(range(len(names))),
        "ticktext": ticks,
        "showgrid": False,
        "zeroline": False,
    }


def count_grid(
    table: np.ndarray,
    rows: tuple[str, Sequence[str], Sequence[str]],
    columns: tuple[str, Sequence[str], Sequence[str]],
    ink: str,
) -> go.Figure:
    """A heat map of counts, shaded by share of the row. Each side is (title, names, colours).

    A heat map cannot be selected, so unseen markers lie on the cells; a marker's x and y are its column and row.
    """
    shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
    scale = [[0, "rgba(120,140,170,0.07)"], [1, "rgba(60,125,230,0.62)"]]
    heat = go.Heatmap(z=shares, zmin=0, zmax=1, colorscale=scale, showscale=False, xgap=2, ygap=2, hoverinfo="skip")
    y, x = np.nonzero(table)
    tips = [
        in_markup(f"{rows[1][row]} and {columns[1][column]}: {table[row, column]:,}")
        for row, column in zip(y.tolist(), x.tolist(), strict=True)
    ]
    cells = go.Scatter(
        x=x.tolist(),
        y=y.tolist(),
        mode="markers+text" if table.size <= MOST_NUMBERED_CELLS else "markers",
        marker={"size": 26, "symbol": "square", "color": "rgba(0,0,0,0)"},
        text=[str(count) for count in table[y, x]],
        textfont={"color": ink, "size": 13},
        hovertext=tips,
        hoverinfo="text",
    )
    figure = go.Figure([heat, cells])
    figure.update_xaxes(_axis(*columns), range=[-0.5, table.shape[1] - 0.5])
    figure.update_yaxes(_axis(*rows), range=[table.shape[0] - 0.5, -0.5])
    return framed(figure, int(np.clip(120 + 32 * len(table), 220, 700))).update_layout(hoverdistance=40)


def curves(lines: Mapping[str, np.ndarray], x_title: str, y_title: str, *, diagonal: bool = False) -> go.Figure:
    """Ours in blue and the baseline in grey. A line is rows of (x, y), or the values at x = 1, 2, 3 and so on."""
    figure = go.Figure()
    if diagonal:
        figure.add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line={"color": GREY, "dash": "dot", "width": 1})
    for (name, line), colour in zip(lines.items(), (BLUE, GREY), strict=False):
        x, y = line.T if line.ndim == 2 else (np.arange(1, len(line) + 1), line)
        figure.add_scatter(
            x=x, y=y, name=name, mode="lines", line={"color": colour, "width": 2.2}, hovertemplate="%{y:.3f}"
        )
    figure.update_layout(xaxis_title=x_title, yaxis_title=y_title, hovermode="x unified", showlegend=len(lines) > 1)
    figure.update_layout(legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"}).update_yaxes(rangemode="tozero")
    return framed(figure, 260)
