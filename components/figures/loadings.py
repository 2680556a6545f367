"""The loadings, on the same axis as the spectra."""

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.interpretation import loading_peaks
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor
from spectral_pca.components.figures.base import (
    Figure,
    Trace,
    axis,
    figure,
    legend_above,
    line,
    wavelength_axis,
)
from spectral_pca.components.figures.colouring import PALETTE
from spectral_pca.components.figures.peak_labels import peak_labels, range_with_room

_STACKED_LABEL_SIZE = np.array([0.125, 0.3])  # as shares of one curve's axes, in a stack that is 85 mm wide


def component_colour(component: int) -> str:
    return PALETTE[component % len(PALETTE)]


def loadings_figure(model: PcaModel, spectra: Spectra, components: list[int]) -> Figure:
    """The loadings of these components, with their main peaks labelled. On screen, the panel's header is the legend."""
    colours = [component_colour(component) for component in components]
    curves = [
        line_over_selected_wavelengths(model, model.loadings[component], f"PC{component + 1}", colour)
        | {"hovertemplate": f"PC{component + 1} at %{{x:.6~g}}: %{{y:.3g}}<extra></extra>"}
        for component, colour in zip(components, colours, strict=True)
    ]
    across, up = wavelength_axis(spectra), axis("Loading", range=range_with_room(model.loadings[components]))
    peaks = [loading_peaks(model, component) for component in components]
    labels = peak_labels(peaks, colours, across["range"], up["range"])
    for trace, component, colour, own in zip(labels, components, colours, peaks, strict=True):
        own_range = range_with_room(model.loadings[[component]], _STACKED_LABEL_SIZE)
        (alone,) = peak_labels([own], [colour], across["range"], own_range, _STACKED_LABEL_SIZE)
        trace["meta"] = {"alone": {"trace": alone, "range": own_range}}
    groups = [{"legendgroup": f"pc{component + 1}"} for component in components]
    return figure(
        [trace | group for traces in (curves, labels) for trace, group in zip(traces, groups, strict=True)],
        xaxis=across,
        yaxis=up,
        dragmode="zoom",
        legend=legend_above(),
        meta={
            "wavelengths": True,
            "zoomsTogether": True,
            "legendOnPaper": True,
            "ranges": {"xaxis": list(across["range"]), "yaxis": list(up["range"])},
        },
    )


def line_over_selected_wavelengths(
    model: PcaModel, values: Matrix, name: str, colour: str, width: float = 1.6
) -> Trace:
    """A line through values (p,), one for each wavelength of the model."""
    return line(*broken_at_gaps(model.preprocessor, values), name, colour, width)


def broken_at_gaps(preprocessor: FittedPreprocessor, values: Vector) -> tuple[Vector, Vector]:
    """The x and y of a line that breaks where wavelengths are left out, except by taking every nth point."""
    breaks = np.flatnonzero(np.diff(np.flatnonzero(preprocessor.fitted)) > preprocessor.recipe.wavelengths.every) + 1
    if len(breaks) == 0:
        return preprocessor.x, values
    return np.insert(preprocessor.x, breaks, preprocessor.x[breaks]), np.insert(values, breaks, np.nan)
