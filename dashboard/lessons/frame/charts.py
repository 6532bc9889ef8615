"""The lessons' charts."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from dashboard.shell import presentation
from nrl_core.view.colouring import GREY

Series = Mapping[str, tuple[np.ndarray, str]]
"""Values and a colour for each name."""


def _framed(figure: go.Figure, x_title: str) -> go.Figure:
    font = {"size": 17 if presentation.address_part() else 14}
    figure.update_xaxes(title={"text": x_title, "font": font, "standoff": 6}, tickfont=font, fixedrange=True)
    figure.update_yaxes(tickfont=font, fixedrange=True)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "font": font, "itemclick": False}
    return figure.update_layout(margin={"l": 50, "r": 18, "t": 30, "b": 56}, legend=legend, dragmode=False)


def lines(stops: Sequence[float], series: Series, x_title: str, top: float, marked: int | None = None) -> go.Figure:
    """The stops are evenly spaced whatever their values. `marked` is the place of the one on show."""
    figure = go.Figure()
    for name, (values, colour) in series.items():
        line = {"color": colour, "width": 3, "dash": "dot" if colour == GREY else "solid"}
        figure.add_scatter(y=values, name=name, line=line, mode="lines+markers", hovertemplate="%{y:.2f}")
    if marked is not None:
        figure.add_vrect(marked - 0.3, marked + 0.3, fillcolor=GREY, opacity=0.2, line_width=0)
    figure.update_xaxes(tickvals=list(range(len(stops))), ticktext=list(stops), zeroline=False)
    figure.update_xaxes(range=[-0.4, len(stops) - 0.6]).update_yaxes(range=[0, top])
    return _framed(figure, x_title).update_layout(hovermode="x unified")


def histograms(series: Series, x_title: str, span: tuple[float, float]) -> go.Figure:
    bins = {"start": span[0], "end": span[1], "size": (span[1] - span[0]) / 25}
    bars = [
        go.Histogram(x=values, name=name, marker_color=colour, opacity=0.7, xbins=bins, hoverinfo="y")
        for name, (values, colour) in series.items()
    ]
    return _framed(go.Figure(bars), x_title).update_layout(barmode="overlay", bargap=0.06).update_xaxes(range=span)
