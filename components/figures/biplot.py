"""The biplot: samples as points, and wavelengths as arrows if there are few or as a curve if there are many."""

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Matrix, Vector
from spectral_pca.analysis.core.peaks import position_label
from spectral_pca.analysis.core.wording import number
from spectral_pca.analysis.pca.biplot import biplot, turning_points
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.pca.samples import Samples
from spectral_pca.components.figures.base import (
    CONTRAST,
    GREY,
    MARGIN,
    Figure,
    Trace,
    axis,
    blank,
    caption,
    component_title,
    figure,
    line,
    packed,
)
from spectral_pca.components.figures.colouring import Colouring
from spectral_pca.components.figures.loadings import broken_at_gaps
from spectral_pca.components.figures.markers import colour_bar, colour_scale, legend_layout, markers
from spectral_pca.components.figures.peak_labels import apart, labels_beside

MOST_ARROWS = 30
MOST_DOTS = 160
# Based on the Plasma colour map, so that the wavelengths can't be confused with the samples' colours.
SPECTRUM = ("#5c2bd0", "#9c27b0", "#d0447c", "#ef7547", "#f5b22a")
# A label's width and height, and the plot's, as multiples of the height of the smallest plot that is drawn, 125 px.
_LABEL_SIZE = np.array([0.3, 0.12])
_PLOT_SIZE = np.array([1.6, 1])


def biplot_figure(samples: Samples, colouring: Colouring, axes: tuple[int, ...]) -> Figure:
    if len(axes) < 2:
        return blank("A biplot needs two components, and there is only one.")
    model = samples.model
    plot = biplot(model, samples.scores, (axes[0], axes[1]))
    few = len(model.x) <= MOST_ARROWS
    wavelengths = _arrows(plot.tips) if few else _curve(model, plot.tips)
    labelled = np.arange(len(model.x)) if few else turning_points(plot.tips)
    spread = np.ptp(np.vstack([plot.points[samples.plotted], plot.tips]), axis=0)
    points = [trace | {"opacity": 0.55} for trace in markers(samples, colouring, plot.points, size=6)]
    dots = _tips(samples, plot.tips, labelled, few)
    shape = "Arrows" if few else "Curve"
    scaling = caption(f"Unit-variance scores. {shape}: loadings × SD × {number(plot.stretch)}")
    return figure(
        [*points, wavelengths, dots, _labels(model.x, plot.tips, labelled, spread)],
        xaxis=axis(component_title(model, axes[0])),
        yaxis=axis(component_title(model, axes[1]), scaleanchor="x"),
        margin=MARGIN | {"t": 18},
        annotations=[scaling | {"yanchor": "bottom"}],
        **legend_layout(colouring, shown=False),
    )


def _arrows(tips: Matrix) -> Trace:
    path = np.stack([np.zeros_like(tips), tips, np.full_like(tips, np.nan)], axis=1).reshape(-1, 2)
    heads = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(tips), "opacity": 1}
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": packed(path[:, 0]),
        "y": packed(path[:, 1]),
        "line": {"color": CONTRAST, "width": 1.2},
        "marker": heads | {"color": CONTRAST, "line": {"width": 0}},
        "hoverinfo": "skip",
    }


def _curve(model: PcaModel, tips: Matrix) -> Trace:
    across, up = (broken_at_gaps(model.preprocessor, values)[1] for values in tips.T)
    return line(across, up, "", GREY, width=1) | {"hoverinfo": "skip", "hovertemplate": None, "mode": "lines"}


def _tips(samples: Samples, tips: Matrix, labelled: Indices, few: bool) -> Trace:
    """Dots in the colour of their wavelength, spaced evenly along the curve so that sharp bands get their share."""
    x = samples.model.x
    travelled = np.append(0, np.cumsum(np.linalg.norm(np.diff(tips, axis=0), axis=1)))
    spaced = np.searchsorted(travelled, np.linspace(0, travelled[-1], MOST_DOTS)).clip(max=len(x) - 1)
    dots = np.arange(len(x)) if len(x) <= MOST_DOTS else np.union1d(spaced, labelled)
    bar = colour_bar(samples.measured.x_quantity.title)
    coloured = {"size": 4.5, "color": packed(x[dots]), "colorscale": colour_scale(SPECTRUM), "colorbar": bar}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": packed(tips[dots, 0]),
        "y": packed(tips[dots, 1]),
        "marker": {"opacity": 0} if few else coloured,
        "hoverinfo": "skip",
        "meta": {"wavelengths": [float(number(value)) for value in x[dots].tolist()]},
    }


def _labels(x: Vector, tips: Matrix, labelled: Indices, spread: Vector) -> Trace:
    """The wavelength labels, each just beyond its tip. A label that would overlap another is left out.

    spread (2,) is the width and height of everything that is drawn.
    """
    size = _LABEL_SIZE * max(spread / _PLOT_SIZE)
    lengths = np.linalg.norm(tips, axis=1)
    sides = np.rint(1.3 * tips / np.where(lengths > 0, lengths, 1)[:, None]).astype(int)
    labelled = labelled[lengths[labelled] > 0]
    labelled = labelled[np.argsort(-lengths[labelled], kind="stable")]
    kept = labelled[apart((tips + sides * size / 2)[labelled], size)]
    return labels_beside(tips[kept], list(map(position_label, x[kept])), sides[kept], {"size": 7, "opacity": 0})
