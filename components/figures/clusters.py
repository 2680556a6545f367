"""Score plots for Identify: a library's classes with their unknowns, and mixtures with their references."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from spectral_pca.analysis.classification.discriminant.pooled_pca import Clusters
from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.verdict.classify import PooledVerdicts
from spectral_pca.analysis.core.arrays import Matrix
from spectral_pca.components.figures import points
from spectral_pca.components.figures.base import (
    GREY,
    MARGIN,
    Figure,
    Trace,
    axis,
    component_title,
    escaped,
    figure,
    legend_beside,
    packed,
)
from spectral_pca.components.figures.colouring import Look
from spectral_pca.components.figures.legend import line_entry
from spectral_pca.components.figures.scores import outline

SIGMAS = {1: "solid", 2: "dash", 3: "dot"}
_STRIP = 0.35  # half the height of a class's row, where there is one component


def clusters_figure(
    library: Library,
    looks: Sequence[Look],
    axes: tuple[int, ...],
    links: Sequence[Mapping[str, int]],
    verdicts: PooledVerdicts | None,
    rows: list[int],
) -> Figure:
    """The pooled model's scores, with ellipses at 1, 2 and 3 standard deviations around each class.

    If the model has one component, each class has a row of its own, and the unknowns have the last row.
    """
    model = library.pooled
    assert model is not None

    def placed(scores: Matrix, row: int) -> Matrix:
        return np.column_stack([scores[:, list(axes)], np.full(len(scores), row)])[:, :2]

    point_count, rings, traces = len(model.classes) + len(rows), [], []
    for index, each in enumerate(library.classes):
        for sigmas, dash in SIGMAS.items():
            rings += outline(_ring(model.clusters, index, axes, sigmas), looks[index].colour, filled=True, dash=dash)
        names = list(compress(each.training.spectra.names, each.kept))
        xy = placed(model.pca.scores[model.classes == index], index)
        traces.append(points.members(names, xy, each.name, looks[index], links[index], point_count))
    if verdicts is not None:
        xy = placed(verdicts.scores, len(library.classes))
        stars = points.unknowns(verdicts.samples, xy, rows, point_count)
        traces.append(points.named(stars, verdicts.samples, xy, placed(model.pca.scores, 0)))
    traces += [line_entry(f"{sigmas} sigma", GREY, 1, dash) for sigmas, dash in SIGMAS.items()]
    titles = [component_title(model.pca, component) for component in axes]
    up = axis(titles[1]) if len(axes) == 2 else axis(showticklabels=False, showgrid=False, zeroline=False)
    legend = legend_beside() | {"itemsizing": "trace"}  # otherwise the rings' dashes become blocks
    return figure([*rings, *traces], xaxis=axis(titles[0]), yaxis=up, showlegend=True, legend=legend)


def _ring(clusters: Clusters, index: int, axes: tuple[int, ...], sigmas: int) -> Matrix | None:
    if len(axes) == 2:
        return clusters.outline(index, axes[0], axes[1], sigmas)
    reach = sigmas * np.sqrt(clusters.covariances[index, 0, 0])
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]) * [reach, _STRIP]
    return np.asarray(corners + np.array([clusters.centres[index, 0], index]))


def with_references(scores: Figure, names: Sequence[str], places: Matrix, samples: Matrix) -> Figure:
    """Adds references to a score plot. `places` (m, 2) and `samples` (N, 2) are scores, with one column for one PC."""
    xy = np.column_stack([places, np.zeros(len(places))])[:, :2]
    among = np.column_stack([samples, np.arange(1, len(samples) + 1)])[:, :2]
    trace: Trace = {
        "type": "scatter",
        "mode": "markers",
        "x": packed(xy[:, 0]),
        "y": packed(xy[:, 1]),
        "marker": {"symbol": "circle-open-dot", "size": 14, "color": GREY, "line": {"width": 2}},
        "name": "Reference",
        "customdata": [f"<b>{escaped(name)}</b><br>Reference" for name in names],
        "hovertemplate": "%{customdata}<extra></extra>",
    }
    trace = points.named(trace, names, xy, among)
    return {"data": [*scores["data"], trace], "layout": scores["layout"] | {"margin": MARGIN | {"t": 16}}}
