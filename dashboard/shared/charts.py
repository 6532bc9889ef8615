"""The Plotly figures under the pictures."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from nrl_core.view.colouring import BLUE, GREY


def framed(figure: go.Figure, height: int) -> go.Figure:
    figure.update_xaxes(fixedrange=True, automargin=True)
    figure.update_yaxes(fixedrange=True, automargin=True)
    return figure.update_layout(height=height, margin={"l": 8, "r": 12, "t": 8, "b": 8}, dragmode=False)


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
