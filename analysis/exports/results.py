"""A model's results as tables."""

import numpy as np

from analysis.exports.tables import Table
from analysis.pca import PcaModel
from analysis.samples import Samples


def scores_table(samples: Samples, k: int) -> Table:
    """Every sample, with its metadata, its first k scores, T² and Q, and whether it was fitted."""
    metadata = samples.measured.metadata
    apart = samples.distances(np.arange(len(samples)), k)
    columns = [samples.names, *metadata.values(), *samples.scores[:, :k].T, apart.t2, apart.q, samples.roles]
    return ["Sample", *metadata, *_components(k), "T²", "Q", "Role"], zip(*columns, strict=True)


def loadings_table(model: PcaModel) -> Table:
    treatment = model.treatment
    columns = [model.x, *model.loadings, treatment.mean, treatment.scale]
    return [treatment.x_quantity.label, *_components(model.components), "Mean", "Scale"], zip(*columns, strict=True)


def variance_table(model: PcaModel) -> Table:
    """All the components."""
    variances, shares = model.eigenvalues, model.explained
    columns = [_components(len(variances)), variances, np.sqrt(variances), shares, np.cumsum(shares)]
    header = ["Component", "Variance", "Standard deviation", "Proportion", "Cumulative proportion"]
    return header, zip(*columns, strict=True)


def _components(k: int) -> list[str]:
    return [f"PC{number}" for number in range(1, k + 1)]
