"""One marker for each sample, linked to the selection, for score plots and other scatter plots."""

from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.pca.samples import Role, Samples
from spectral_pca.components.figures.base import GREY, Layout, Trace, caption, escaped, faded, legend_beside, packed
from spectral_pca.components.figures.colouring import RAMP, Colouring, Group
from spectral_pca.components.figures.names import shortened, shortened_names

MOST_IN_SVG = 1_000  # beyond this WebGL is quicker, but a page may only have a few such plots
MOST_LABELS = 300
GREY_IN_3D = "#7b8392"  # WebGL ignores the style sheet, and this is visible on both themes
_SYMBOLS_3D = {"triangle-up": "diamond-open", "triangle-down": "square-open", "hexagon": "circle", "star": "diamond"}
_SIZE_FACTORS_3D = {"x": 0.5, "diamond": 0.7, "diamond-open": 0.7}  # Plotly draws these larger than the others


def markers(
    samples: Samples, colouring: Colouring, positions: Matrix, labels: bool = False, size: float = 8
) -> list[Trace]:
    """positions is (N, 2) or (N, 3), with a row for every sample. Only `samples.plotted` are drawn."""
    plotted = samples.plotted & np.isfinite(positions).all(axis=1)
    point_count = int(plotted.sum())
    kind = "scatter3d" if positions.shape[1] == 3 else "scattergl" if point_count > MOST_IN_SVG else "scatter"
    size *= (0.55 if kind == "scatter3d" else 1) * float(np.interp(point_count, [100, 1_000, 10_000], [1, 0.7, 0.45]))
    names = shortened_names(samples.names) if labels and point_count <= MOST_LABELS else []
    font = {"size": 9} | ({"color": GREY_IN_3D} if kind == "scatter3d" else {})
    traces, fitted_classes = [], {group.name for group in colouring.classes}
    for group, name in zip(colouring.groups, shortened_names([group.name for group in colouring.groups]), strict=True):
        rows = group.rows[plotted[group.rows]].tolist()
        if not rows:
            continue
        marker = _marker(group, size, kind)
        if colouring.values is not None and group.ramp:
            marker |= {"color": packed(colouring.values[rows]), "coloraxis": "coloraxis"}
        trace = {
            "type": kind,
            "mode": "markers",
            **{name: packed(values) for name, values in zip("xyz", positions[rows].T, strict=False)},
            "name": escaped(name),
            "showlegend": not (group.role == Role.HELD_OUT and group.name in fitted_classes)
            and not group.ramp
            and bool(colouring.column or group.symbol != "circle"),
            "marker": marker,
            "customdata": [colouring.captions[row] for row in rows],
            "hovertemplate": "%{customdata}<extra></extra>",
            "meta": {"rows": rows} | ({"class": escaped(group.name)} if colouring.is_class(group) else {}),
        }
        if names:
            text = [escaped(names[row]) for row in rows]
            trace |= {"mode": "markers+text", "text": text, "textposition": "top center", "textfont": font}
        traces.append(trace)
    if len(samples.rows(Role.HELD_OUT)):
        key = {name: [None] for name in "xyz"[: positions.shape[1]]}
        marker = {"symbol": "circle-open", "color": GREY, "size": size}
        traces.append({"type": kind, "mode": "markers", **key, "name": "Held out", "marker": marker})
    return traces


def remarks_on_labels(samples: Samples, labels: bool) -> list[Layout]:
    too_many = labels and samples.plotted.sum() > MOST_LABELS
    return [caption(f"Labels are drawn for up to {MOST_LABELS} samples") | {"name": "hint"}] if too_many else []


@dataclass(frozen=True, eq=False)
class Joining:
    """Joins the markers in ascending order of the values (N,), with a line for each class or with one for all."""

    order: Vector
    each_class: bool


def joining_lines(samples: Samples, colouring: Colouring, positions: Matrix, joining: Joining | None) -> list[Trace]:
    """The lines between the `markers` at those positions. A sample without a place in the order is passed by."""
    if joining is None:
        return []
    joined = samples.plotted & np.isfinite(positions).all(axis=1) & ~np.isnan(joining.order)
    series = {("", GREY): np.arange(len(samples))}
    if joining.each_class and colouring.column and colouring.values is None:
        series = {}
        for group in colouring.groups:  # a class's held-out samples are a group of their own
            series[group.name, group.colour] = np.union1d(
                series.get((group.name, group.colour), group.rows), group.rows
            )
    traces = []
    for (_, colour), members in series.items():
        if len(rows := members[joined[members]]) > 1:
            path = positions[rows[np.argsort(joining.order[rows], kind="stable")]]
            traces.append(
                {
                    "type": "scatter3d" if positions.shape[1] == 3 else "scatter",
                    "mode": "lines",
                    **{name: packed(values) for name, values in zip("xyz", path.T, strict=False)},
                    "line": {"color": faded(colour, 0.7), "width": 1.2},
                    "hoverinfo": "skip",
                    "showlegend": False,
                }
            )
    return traces


def legend_layout(colouring: Colouring, shown: bool = True) -> Layout:
    """The layout entries for the legend or the colour bar of `markers`."""
    legend = legend_beside()
    if colouring.values is None:
        title = {"text": escaped(shortened(colouring.column or "")), "font": {"size": 10.5, "weight": 600}}
        return {"showlegend": shown, "legend": legend | {"title": title}}
    low, high = colouring.extent
    others = any(
        not group.ramp or group.role != Role.FITTED for group in colouring.groups if group.role != Role.EXCLUDED
    )
    bar = colour_bar(colouring.column or "") | ({"len": 0.7, "y": 0, "yanchor": "bottom"} if others else {})
    ramp = {"colorscale": colour_scale(RAMP), "cmin": low, "cmax": high, "colorbar": bar, "showscale": shown}
    return {"showlegend": shown and others, "legend": legend, "coloraxis": ramp}


def colour_bar(title: str) -> Layout:
    heading = {"text": escaped(title), "side": "right", "font": {"size": 10.5}}
    ticks = {"tickfont": {"size": 10}, "ticklabeloverflow": "allow"}  # as on the axes, which saves measuring them
    return {"title": heading, "thickness": 8, "outlinewidth": 0, "x": 1.01, "xpad": 4, **ticks}


def colour_scale(colours: tuple[str, ...]) -> list[tuple[float, str]]:
    return [(index / (len(colours) - 1), colour) for index, colour in enumerate(colours)]


def _marker(group: Group, size: float, kind: str) -> Trace:
    symbol = group.symbol
    if kind == "scatter3d":
        symbol = "circle-open" if group.role == Role.HELD_OUT else _SYMBOLS_3D.get(symbol, symbol)
        size *= _SIZE_FACTORS_3D.get(symbol, 1)
    return {
        "color": group.colour,
        "symbol": symbol,
        "size": size * (1.5 if group.role == Role.UNKNOWN else 1),
        "opacity": 0.88,
        "line": {"width": 1.6 if group.role == Role.HELD_OUT else 0},
    }
