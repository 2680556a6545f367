"""A calibration's plots: its error by components, predicted against measured, residuals, coefficients and VIP."""

import numpy as np

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.pca.samples import Samples
from spectral_pca.analysis.regression.calibrate import CalibrationResult
from spectral_pca.components.figures.base import (
    ACCENT,
    CONTRAST,
    GREY,
    RULE,
    Figure,
    Layout,
    Trace,
    axis,
    band,
    faded,
    figure,
    line,
    wavelength_axis,
)
from spectral_pca.components.figures.colouring import Colouring
from spectral_pca.components.figures.loadings import broken_at_gaps
from spectral_pca.components.figures.markers import legend_layout, markers
from spectral_pca.components.figures.number_of_components import component_curve, log_axis
from spectral_pca.components.figures.points import pointer

MOST_NAMED = 4  # doubtful reference values; our choice, so that the names don't cover the points


def error_figure(result: CalibrationResult, entry: str) -> Figure:
    """The RMSECV against the number of components. A click sets that `entry` of the link."""
    validation = result.fit.validation
    guessing = validation.error_of_the_mean
    errors = np.maximum(validation.rmsecv, 1e-9 * guessing)  # a log axis can't show zero
    every = np.append(errors, guessing)
    low, high = np.log10([every.min(), every.max()]).tolist()
    margin = max(high - low, 0.1) / 10
    y_axis = log_axis("RMSECV", every) | {"range": [low - margin, high + 2.5 * margin]}  # with room for the line's name
    hover, levels = "With %{x}: %{y:.3g}", [(guessing, "Guessing the mean")]
    return component_curve(errors, result.k, validation.suggested, hover, y_axis, levels, entry, len(errors))


def predicted_figure(result: CalibrationResult, samples: Samples, colouring: Colouring, labels: bool) -> Figure:
    """The band around the line of equality is the 95 % interval."""
    name, predicted = result.calibration.title, result.predictions.value
    return _against_measured(result, samples, colouring, labels, predicted, 1, axis(f"Predicted {name}", 34), True)


def residual_figure(result: CalibrationResult, samples: Samples, colouring: Colouring, labels: bool) -> Figure:
    return _against_measured(result, samples, colouring, labels, result.residuals, 0, axis("Residual"), False)


def coefficient_figure(result: CalibrationResult) -> Figure:
    return _along_the_axis(result, result.calibration.coefficients, "Coefficient", [])


def vip_figure(result: CalibrationResult) -> Figure:
    """Wavelengths above the dotted line matter more than average."""
    average = line(result.spectra.x[[0, -1]], np.ones(2), "Average", faded(CONTRAST, 0.8), 1, "dot")
    return _along_the_axis(result, result.vip, "VIP", [average | {"hoverinfo": "skip", "hovertemplate": None}])


def _against_measured(
    result: CalibrationResult,
    samples: Samples,
    colouring: Colouring,
    labels: bool,
    values: Vector,
    slope: float,
    y_axis: Layout,
    with_key: bool,
) -> Figure:
    """Plots `values` (N,) of the data set's samples. A perfect model would put them on a line of that `slope`."""
    measured = result.fit.references.values
    positions = np.full((len(samples), 2), np.nan)
    positions[: len(measured)] = np.column_stack([measured, values])
    shown = positions[samples.plotted & np.isfinite(positions).all(axis=1)]
    ends, middle = np.array([shown[:, 0].min(), shown[:, 0].max()]), (shown.min(axis=0) + shown.max(axis=0)) / 2
    names = [
        pointer(samples.names[row], *positions[row].tolist(), *(positions[row] > middle).tolist())
        for row in result.mistyped_rows[:MOST_NAMED].tolist()
    ]
    return figure(
        [*_ideal(ends, slope * ends, result.calibration.half_width), *markers(samples, colouring, positions, labels)],
        xaxis=axis(f"Measured {result.calibration.title}", zeroline=False),
        yaxis=y_axis | {"zeroline": False},
        annotations=names,
        **legend_layout(colouring, shown=with_key),
    )


def _ideal(x: Vector, y: Vector, half_width: float) -> list[Trace]:
    quiet = {"hoverinfo": "skip", "hovertemplate": None, "showlegend": False}
    return [band(x, y - half_width, y + half_width, GREY, 0.16), line(x, y, "Ideal", RULE, 1) | quiet]


def _along_the_axis(result: CalibrationResult, values: Vector, title: str, guides: list[Trace]) -> Figure:
    curve = line(*broken_at_gaps(result.calibration.preprocessor, values), title, ACCENT, 1.3)
    across = wavelength_axis(result.spectra)
    return figure(
        [*guides, curve | {"hovertemplate": "At %{x:.6~g}: %{y:.3g}<extra></extra>"}],
        xaxis=across,
        yaxis=axis(title),
        dragmode="zoom",
        meta={"wavelengths": True, "zoomsTogether": True, "ranges": {"xaxis": list(across["range"])}},
    )
