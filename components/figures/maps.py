"""A map as an image: of numbers, of classes, of three variables as red, green and blue, or of several amounts.

assets/figures/shared/pixels.mjs links its pixels to the samples.
"""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.coordinates import PIXEL
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.analysis.core.wording import count, number
from spectral_pca.analysis.maps.contrast import colour_range
from spectral_pca.analysis.maps.positions import Map
from spectral_pca.analysis.maps.raster import Axis
from spectral_pca.components.figures.base import (
    GREY,
    MARGIN,
    Figure,
    Layout,
    Trace,
    axis,
    caption,
    escaped,
    faded,
    figure,
    legend_above,
    legend_beside,
    packed,
)
from spectral_pca.components.figures.colouring import RAMP, Colouring
from spectral_pca.components.figures.legend import square_entry
from spectral_pca.components.figures.markers import colour_bar, colour_scale
from spectral_pca.components.figures.names import shortened, shortened_names

MOST_NAMED = 5_000  # our choice: in a larger map, sending every name with each refit would slow a drag
CHANNELS = {"Red": "#ff0000", "Green": "#00ff00", "Blue": "#0000ff"}


@dataclass(frozen=True, eq=False)
class Pixels:
    """A map of n spectra, with their names. Those that `excluded` (n,) marks are grey, and don't set the colours.

    Values that are shown on it may run on past n, as those of unknowns do, which have no place on the map. `rows` (n,)
    are the spectra's numbers in the selection, if they aren't the first n.
    """

    map: Map
    names: Sequence[str]
    excluded: Mask
    rows: Indices | None = None

    def image(self, values: Vector) -> Matrix:
        return self.map.raster.image(np.where(self.excluded, np.nan, values[: len(self.names)]))

    @property
    def by_row(self) -> Indices:
        """For each number in the selection, its index in the flattened image, or -1."""
        if self.rows is None:
            return self.map.raster.pixels
        pixels = np.full(self.rows.max() + 1, -1)
        pixels[self.rows] = self.map.raster.pixels
        return pixels


def map_figure(pixels: Pixels, shown: Variable, full_range: bool = False, doubtful: Mask | None = None) -> Figure:
    """A numeric variable. Unless `full_range` is set, the most extreme pixels don't stretch the colour scale.

    Nor do the values that are marked `doubtful` (n,), unless all are. Their pixels are greyed over.
    """
    image = pixels.image(shown.values)
    sound = image if doubtful is None or doubtful.all() else pixels.image(np.where(doubtful, np.nan, shown.values))
    low, high = colour_range(sound, full_range)
    bar = colour_bar(shortened(shown.title, 32)) | {"exponentformat": "power"}
    scale = {"colorscale": colour_scale(RAMP), "cmin": low, "cmax": high, "colorbar": bar}
    trace = _heatmap(pixels, image) | {"coloraxis": "coloraxis"} | _hover(pixels, ending="<br>%{z:.4g}")
    if doubtful is None or not doubtful.any():
        return _map(pixels, trace, [], coloraxis=scale)
    above = [*_greyed(pixels, doubtful, 0.75), square_entry("Not to be trusted", GREY)]
    legend = legend_above() | {"x": 1, "xanchor": "right", "itemclick": False, "itemdoubleclick": False}
    return _map(pixels, trace, above, coloraxis=scale, showlegend=True, legend=legend)


def class_map_figure(pixels: Pixels, colouring: Colouring) -> Figure:
    """Each class in its colour. A pixel that holds several spectra has the class of the first."""
    groups = [group for group in colouring.groups if colouring.is_class(group)]
    members: dict[tuple[str, str], list[int]] = {}
    for group in groups:  # a class's held-out samples are a group of their own
        members.setdefault((group.name, group.colour), []).extend(group.rows.tolist())
    indices = np.full(len(colouring.labels) + 1, np.nan)  # the last is for the row -1 of an empty pixel
    for index, rows in enumerate(members.values()):
        indices[rows] = index
    colours = [colour for _, colour in members] or [GREY]
    steps = [((index + end) / len(colours), colour) for index, colour in enumerate(colours) for end in (0, 1)]
    scale = {"colorscale": steps, "zmin": -0.5, "zmax": len(colours) - 0.5, "showscale": False}
    trace = _heatmap(pixels, indices[pixels.map.raster.rows]) | scale | _hover(pixels, colouring.labels)
    names = shortened_names([name for name, _ in members])
    keys = [
        square_entry(name, colour) | {"meta": {"members": rows, "class": escaped(whole_name)}}
        for name, ((whole_name, colour), rows) in zip(names, members.items(), strict=True)
    ]
    return _map(pixels, trace, keys, **_legend(colouring.column or ""))


def rgb_map_figure(pixels: Pixels, shown: Sequence[Variable | None], full_range: bool = False) -> Figure:
    """Three numeric variables as red, green and blue, each on its own scale. A channel without one stays dark."""
    raster = pixels.map.raster
    rgba = np.zeros((*raster.shape, 4), dtype=np.uint8)
    keys = []
    for channel, (colour, each) in enumerate(zip(CHANNELS.values(), shown, strict=True)):
        if each:
            image = pixels.image(each.values)
            low, high = colour_range(image, full_range)
            rgba[..., channel] = np.rint(255 * np.nan_to_num((image - low) / (high - low)).clip(0, 1))
            rgba[~np.isnan(image), 3] = 255
            keys.append(square_entry(shortened(each.title, 24), colour))
    return _true_colour_map(pixels, rgba, keys)


def blended_map_figure(pixels: Pixels, shown: Sequence[Variable], colours: Sequence[str]) -> Figure:
    """Several amounts at once. A pixel mixes their colours, and has most of the one that is nearest its own maximum."""
    images = [pixels.image(each.values) for each in shown]
    ranges = map(colour_range, images)
    levels = np.stack([(image - low) / (high - low) for image, (low, high) in zip(images, ranges, strict=True)], -1)
    weights = np.nan_to_num(levels).clip(0, 1) ** 3 + 1e-9  # cubed, or most mixtures would look grey
    rgb = weights @ [list(bytes.fromhex(colour[1:])) for colour in colours] / weights.sum(axis=-1, keepdims=True)
    rgba = np.dstack([np.rint(rgb), 255 * ~np.isnan(images[0])]).astype(np.uint8)
    keys = [square_entry(shortened(each.title, 24), colour) for each, colour in zip(shown, colours, strict=True)]
    return _true_colour_map(pixels, rgba, keys)


def _true_colour_map(pixels: Pixels, rgba: NDArray[np.uint8], keys: list[Trace]) -> Figure:
    z = {"dtype": "u1", "bdata": base64.b64encode(rgba.tobytes()).decode(), "shape": ",".join(map(str, rgba.shape))}
    trace = {"type": "image", "z": z, "colormodel": "rgba256", **_grid(pixels)} | _hover(pixels)
    return _map(pixels, trace, keys, **_legend())


def _map(pixels: Pixels, image: Trace, above: list[Trace], **layout: Any) -> Figure:
    found, raster = pixels.map, pixels.map.raster
    linked = image | {"meta": {"pixels": pixels.by_row.tolist(), "size": [raster.x.size, raster.y.size]}}
    traces = [*_greyed(pixels, pixels.excluded, 0.2), linked, *above]
    ranges = {"xaxis": _edges(raster.x), "yaxis": _edges(raster.y)[:: -1 if found.runs_downwards else 1]}
    look: Layout = {"showgrid": False, "zeroline": False, "ticklen": 0, "constrain": "domain", "exponentformat": "none"}
    across = axis(found.x_column, range=list(ranges["xaxis"]), **look)
    up = axis(found.y_column, range=list(ranges["yaxis"]), scaleanchor="x" if found.is_to_scale else False, **look)
    up["constraintoward"] = "top"  # keeps a wide image next to its legend
    if found.is_to_scale:
        layout |= _scale_bar(ranges["xaxis"], {PIXEL: "px", "": "units"}.get(found.unit, found.unit))
    if hidden := raster.n_hidden:
        remark = caption(f"{count(hidden, 'spectrum')} on the pixel of another")
        below = {"x": 0.5, "xanchor": "center", "yref": "y domain", "y": 0, "yshift": -34}
        layout["annotations"] = [*layout.get("annotations", ()), remark | below]
        layout["margin"] = layout.get("margin", MARGIN) | {"b": 52}
    return figure(traces, xaxis=across, yaxis=up, meta={"ranges": ranges}, **layout)


def _greyed(pixels: Pixels, marked: Mask, opacity: float) -> list[Trace]:
    grey = {"colorscale": colour_scale((faded(GREY, opacity),) * 2), "showscale": False, "hoverinfo": "skip"}
    return [_heatmap(pixels, pixels.map.raster.image(np.where(marked, 0, np.nan))) | grey] if marked.any() else []


def _legend(title: str = "") -> Layout:
    heading = {"text": escaped(shortened(title)), "font": {"size": 10.5, "weight": 600}}
    return {"showlegend": True, "legend": legend_beside() | {"itemclick": False, "title": heading}}


def _scale_bar(edges: list[float], unit: str) -> Layout:
    """A round length of up to a quarter of the width, above the image. assets/figures/scale-bar.mjs follows a zoom."""
    left, right = edges
    most = (right - left) / 4
    decade = 10.0 ** np.floor(np.log10(most))
    length = float(decade * max(factor for factor in (1, 2, 5) if factor == 1 or factor * decade <= most))
    above = {"yref": "y domain", "ysizemode": "pixel", "yanchor": 1, "y0": 6, "y1": 10}
    bar = {"type": "rect", "x0": left, "x1": left + length, "fillcolor": GREY, "line": {"width": 0}, **above}
    place = {"x": left + length, "xanchor": "left", "yref": "y domain", "y": 1, "yanchor": "middle", "yshift": 8}
    text = {"text": f"{number(length)} {escaped(unit)}", "showarrow": False, "font": {"size": 10.5}, "xshift": 2}
    name = {"name": "scale bar"}
    return {"shapes": [bar | name], "annotations": [text | place | name], "margin": MARGIN | {"t": 20}}


def _edges(side: Axis) -> list[float]:
    return [side.start - side.pitch / 2, side.start + side.pitch * (side.size - 0.5)]


def _grid(pixels: Pixels) -> Trace:
    across, up = pixels.map.raster.x, pixels.map.raster.y
    return {"x0": across.start, "dx": across.pitch, "y0": up.start, "dy": up.pitch}


def _heatmap(pixels: Pixels, image: Matrix) -> Trace:
    return {"type": "heatmap", "z": packed(image), "hoverongaps": False, **_grid(pixels)}


def _hover(pixels: Pixels, labels: Sequence[str] = (), ending: str = "") -> Trace:
    template = "%{x:.6~g}, %{y:.6~g}" + ending + "<extra></extra>"
    if pixels.map.raster.rows.size > MOST_NAMED:
        return {"hovertemplate": template}
    captions = [f"<b>{escaped(name)}</b><br>" for name in pixels.names]
    if labels:
        captions = [f"{name}{escaped(label)}<br>" for name, label in zip(captions, labels, strict=False)]
    text = np.array([*captions, ""], dtype=object)[pixels.map.raster.rows]
    return {"text": text.tolist(), "hovertemplate": "%{text}" + template}
