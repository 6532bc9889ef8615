"""The Inside tab's Plotly figures."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from dashboard.shared.charts import curves, framed
from dashboard.shared.text import in_markup, shortened
from nrl_core.view.colouring import BLUE, GREY, VERMILION

HEIGHT, BINS = 220, 25
SHADES = [[0, VERMILION], [0.5, "rgba(141,150,163,0.08)"], [1, "#2f7bea"]]


def distances(lines: Mapping[str, np.ndarray]) -> go.Figure:
    points = {name: np.column_stack([np.arange(len(line)), line]) for name, line in lines.items()}
    return curves(points, "Steps taken", "Edges from the start").update_layout(height=HEIGHT)


def histograms(scores: Mapping[str, np.ndarray], title: str) -> go.Figure:
    """Two sets of values from 0 to 1."""
    middles, figure = (np.arange(BINS) + 0.5) / BINS, go.Figure()
    for (name, values), colour in zip(scores.items(), (BLUE, VERMILION), strict=True):
        figure.add_bar(x=middles, y=np.histogram(values, BINS, (0, 1))[0], name=name, marker_color=colour, opacity=0.75)
    figure.update_layout(barmode="overlay", xaxis_title=title, yaxis_title="Nodes", hovermode="x unified")
    return framed(figure.update_layout(legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"}), HEIGHT)


def matrices(
    pair: Mapping[str, np.ndarray], rows: Sequence[str], columns: Sequence[str], colours: list[str], marked: list[int]
) -> go.Figure:
    """Two heat maps, each with a strip of its rows' colours. The diagonal and a few extremes do not set the scale."""
    rows, columns = ([in_markup(shortened(name, 20)) for name in names] for names in (rows, columns))
    tips = [[f"{row}, {column}" for column in columns] for row in rows]
    palette, codes = np.unique(colours, return_inverse=True)
    strip = {"z": codes[:, None], "zmin": 0, "zmax": len(palette), "showscale": False, "hoverinfo": "skip"}
    strip["colorscale"] = [[code / len(palette), colour] for code, colour in enumerate([*palette, GREY])]
    traces, layout, breadth = [], {}, len(columns) / 40
    for number, (title, values) in enumerate(pair.items()):
        suffix, left = "2" if number else "", 0.52 * number
        axes = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
        sizes = np.abs(values[np.eye(len(rows)) == 0] if rows == columns and len(rows) > 1 else values)
        top = float(np.quantile(sizes, 0.995)) or float(np.abs(values).max()) or 1
        bar = {"x": left + 0.39, "xanchor": "left", "thickness": 9, "len": 0.8, "outlinewidth": 0}
        scale = {"zmin": -top, "colorscale": SHADES}
        if values.min() > -0.05 * top:
            scale = {"zmin": 0, "colorscale": [[0, SHADES[1][1]], SHADES[2]]}
        tip = "%{text}: %{z:.3g}<extra></extra>"
        traces.append(go.Heatmap(z=values, zmax=top, text=tips, hovertemplate=tip, colorbar=bar, **scale, **axes))
        traces.append(go.Heatmap(x=[-1.5 * breadth - 0.5, -0.5 * breadth - 0.5], **strip, **axes))
        bare = {"showticklabels": False, "showgrid": False, "zeroline": False}
        named = {"title": {"text": title, "standoff": 4}, "side": "top"}
        layout[f"xaxis{suffix}"] = bare | named | {"domain": [left, left + 0.39], "anchor": f"y{suffix}"}
        layout[f"yaxis{suffix}"] = bare | {"autorange": "reversed", "anchor": f"x{suffix}"}
    figure = go.Figure(traces, layout)
    for row in marked:
        for suffix in ("", "2"):
            box = {"x0": -0.5, "x1": len(columns) - 0.5, "y0": row - 0.5, "y1": row + 0.5}
            figure.add_shape(type="rect", xref=f"x{suffix}", yref=f"y{suffix}", line={"color": GREY, "width": 1}, **box)
    return framed(figure, 360)
