"""Finds groups of similar spectra: separate clusters, replicates, and exact copies.

The rules and their constants are our own.
"""

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Matrix, Vector
from spectral_pca.analysis.core.blocks import Rows, blocks, by_blocks

_NEIGHBOURS = 4  # each spectrum is linked to this many nearest ones
_PASSES = 4  # times that the distance measure is estimated again from the neighbours
_FLAT = 1e-4  # no direction's spread counts as less than this fraction of the largest
MOST_REPEATS = 6  # replicates of one specimen that can be found
_REPEAT_JUMP = 20  # in squared distance, the next specimen is this many times as far away as the replicates
_SAMPLED = 400  # rows whose neighbours show whether there are replicates


def find_clusters(scores: Matrix) -> Indices:
    """The cluster number (n,) of each row of scores (n, k): the connected parts of the nearest-neighbour graph.

    Distances are scaled by the usual differences between neighbours. So a small band that separates classes counts
    for more than a large one that varies within each class. Memory grows as n².
    """
    n = len(scores)
    if scores.shape[1] == 0:
        return np.zeros(n, dtype=np.intp)
    differences = scores - scores.mean(axis=0)
    for _ in range(_PASSES):
        whitened = _whitened(scores, differences)
        gram = whitened @ whitened.T
        rank = np.argsort(np.argsort(np.diag(gram) - 2 * gram, axis=1), axis=1)
        # A link needs both spectra to be near each other, so that a stray one between two clusters doesn't join them.
        these, those = np.nonzero((rank <= _NEIGHBOURS) & (rank.T <= 2 * _NEIGHBOURS))
        differences = scores[these] - scores[those]
    return connected_components(n, these, those)


def joined_to_nearest(scores: Matrix, cluster: Indices, parts: Indices, candidates: Indices) -> Indices:
    """New cluster numbers (n,), after each cluster in `parts` is joined to the nearest other one of the `candidates`.

    Nearness is the Mahalanobis distance between the means of the scores (n, k), by the spread within the clusters.
    """
    means = np.array([scores[cluster == each].mean(axis=0) for each in range(cluster.max() + 1)])
    whitened = _whitened(means, scores - means[cluster])
    distances = np.linalg.norm(whitened[parts, None] - whitened[candidates], axis=2)
    distances[parts[:, None] == candidates] = np.inf
    return connected_components(len(means), parts, candidates[distances.argmin(axis=1)])[cluster]


def _whitened(scores: Matrix, differences: Matrix) -> Matrix:
    """The scores in axes along which the `differences` have equal spread."""
    _, spread, axes = np.linalg.svd(differences, full_matrices=False)
    return scores @ axes.T / np.maximum(spread, _FLAT * spread[0] or 1)


def connected_components(n: int, these: Indices, those: Indices) -> Indices:
    """The connected component (n,) of each of n rows, where row these[i] is linked to row those[i].

    The components are numbered from 0, in the order of their first rows.
    """
    if np.array_equal(these, those):
        return np.arange(n)
    from scipy.sparse import coo_array, csgraph  # slow to import, and spectra without replicates have no links

    graph = coo_array((np.ones(len(these)), (these, those)), shape=(n, n))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1], dtype=np.intp)


def group_replicates(rows: Matrix) -> Indices:
    """Numbers the rows (n, p) so that the replicates of one specimen share a number.

    The data count as having replicates if a typical row has a few neighbours that are far nearer than the next one.
    """
    n, lengths = len(rows), np.einsum("ij,ij->i", rows, rows)

    def squared_distances(some: Indices | slice) -> Matrix:
        return np.maximum(lengths[some, None] + lengths - 2 * rows[some] @ rows.T, 0)

    sample, most = np.arange(0, n, 1 + (n - 1) // _SAMPLED), min(MOST_REPEATS, n - 1)
    parts = (np.partition(squared_distances(sample[block]), most)[:, : most + 1] for block in blocks(len(sample), n))
    usual = np.median(np.vstack([np.sort(part)[:, 1:] for part in parts]), axis=0)
    jumps = np.flatnonzero(usual[1:] > _REPEAT_JUMP * usual[:-1])
    if not len(jumps):
        return np.arange(n)
    pairs = []
    for block in blocks(n, n):
        near = squared_distances(block) <= np.sqrt(_REPEAT_JUMP) * usual[jumps[0]]
        pairs.append(np.argwhere(near) + np.array([block.start, 0]))
    return connected_components(n, *np.vstack(pairs).T)


def row_signatures(values: Rows) -> Vector:
    """Projects each row on one fixed random direction. In practice, only identical rows get the same number.

    A missing value counts as 0.
    """
    direction = np.random.default_rng(0).normal(size=values.shape[1])

    def project(block: Matrix) -> Vector:
        signatures = np.einsum("ij,j->i", block, direction)
        lacking = np.isnan(signatures)
        signatures[lacking] = np.einsum("ij,j->i", np.nan_to_num(block[lacking]), direction)
        return signatures

    return by_blocks(project, values)
