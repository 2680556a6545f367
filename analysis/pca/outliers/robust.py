"""Robust distances: T² and Q in a model of the regular majority, which a group of outliers can't pull toward itself.

The procedure and its constants are our own, and it is built from published parts:

1. Identical spectra count once. Of a large set, an even sample is taken, in an order that depends only on the values.
2. Spherical PCA gives first scores (Locantore and others, 1999, as described for `PcaLocantore` in the R package
   rrcov). Their minimum covariance determinant distance, together with Q, selects the 75 % most regular spectra.
3. A PCA is fitted to those, with the components that stand above white noise. Every spectrum gets a D² (its T²) and
   a Q from a model that was fitted without it and its replicates.
4. A scaled χ² distribution is fitted to each distance by its quartiles, and the two scaled distances are added. This
   follows the data-driven limits of Pomerantsev and Rodionova (2014), as in `ddrobust.param` of the R package mdatools.
5. All spectra within the limit are kept, and steps 3 and 4 are repeated.
6. A cluster beyond the limit is taken back if it is just one class among several.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.blocks import Rows
from spectral_pca.analysis.pca.hotelling_t2_and_q import q_residuals
from spectral_pca.analysis.pca.outliers.minimum_covariance_determinant import CLEAN, mcd_distances
from spectral_pca.analysis.pca.similar_spectra import find_clusters, group_replicates, joined_to_nearest, row_signatures
from spectral_pca.analysis.pca.subspace import (
    NEGLIGIBLE_VARIANCE,
    Subspace,
    components_above_white_noise,
    held_out_distances,
    last_clear_step,
    qr_reduced,
)
from spectral_pca.analysis.validation.folds import group_k_fold

FEWEST_SPECIMENS = 8  # specimens; the quartiles of fewer say nothing about their spread
GROSS_OUTLIER_RATIO = 2  # a spectrum beyond this many times the limit is left out when the limit is estimated again
OUTLIER_RATIO = 3  # an outlier lies beyond this many times the limit
FALSE_ALARMS = 0.01  # the chance that any regular spectrum of a data set is beyond the limit
_ROUNDS = 3
_FOLDS = 6
_MOST_COMPONENTS = 15
_MOST_FITTED = 400  # spectra; each further one costs only a projection
_SMALLEST_CLASS = 5  # spectra
_DISTINCT = 2  # a cluster is a class if its Q grows this many times when all of it is left out of the model
_PEER_SIZE = 3  # the classes of one data set are assumed to differ in size by at most this factor
_PEER_Q = 4  # and their Q, when left out, by at most this factor times the number of classes

# The quartiles of χ² for a range of degrees of freedom, from which `_fit_chi_squared` interpolates.
_FREEDOM = np.geomspace(250, 1, 60)
_QUARTILES = special.chdtri(_FREEDOM, np.array([[0.75], [0.5], [0.25]]))


@dataclass(frozen=True, eq=False)
class RobustDistances:
    """D² (n,) and Q (n,) in the robust model, and the limit of their weighted sum.

    The model has as many components as `components` says, and was fitted to the rows in `regular`.
    """

    d2: Vector
    q: Vector
    d2_weight: float
    q_weight: float
    limit: float
    components: int
    regular: Indices

    @property
    def fitted(self) -> int:
        return len(self.regular)

    @property
    def ratio(self) -> Vector:
        """The combined distance in multiples of its limit."""
        return (self.d2_weight * self.d2 + self.q_weight * self.q) / self.limit


def robust_distances(values: Rows, k: int | None = None, specimens: Indices | None = None) -> RobustDistances | None:
    """The robust distances of the rows (n, p), or None if there are too few rows.

    The model has k components, or by default as many as the regular rows support. Rows with the same number in
    `specimens` (n,) are replicates. If it is not given, rows that are nearly equal count as replicates.
    """
    chosen, place = _distinct_sample(values, specimens)
    rows = qr_reduced(_less_median(values[chosen]))
    if len(rows) < FEWEST_SPECIMENS:
        return None
    groups = _renumbered(group_replicates(rows) if specimens is None else specimens[chosen])
    replicated = np.zeros(len(rows), dtype=bool)
    if groups.max() + 1 < FEWEST_SPECIMENS:
        if specimens is not None:
            return None
        # So few specimens have no majority. Rows that have a replicate count as regular, and the rest are tested.
        replicated, groups = np.bincount(groups)[groups] > 1, np.arange(len(rows))
    sample = _Sample(rows, groups, values.shape, k)

    kept = replicated if replicated.any() else _most_regular(sample.first_distances())
    found = sample.measure(kept, np.ones_like(kept))
    for done in range(1, _ROUNDS):
        before, kept = kept, replicated | (found.ratio <= 1) | _most_regular(found.ratio)
        if done > 1 and np.array_equal(kept, before):
            break
        found = sample.measure(kept, kept | (found.ratio <= GROSS_OUTLIER_RATIO))
    if (classes := sample.further_classes(found, kept)).any():
        kept |= classes
        found = sample.measure(kept, kept | (found.ratio <= GROSS_OUTLIER_RATIO))

    d2, q, others = found.d2[place], found.q[place], place < 0
    if others.any():
        all_d2, all_q = Subspace.of(values[chosen[kept]], found.components, all_variances=False).distances(values)
        d2[others], q[others] = all_d2[others], all_q[others]
    return replace(found, d2=d2, q=q, regular=chosen[kept])


def _less_median(rows: Matrix) -> Matrix:
    """Subtracts each column's median. NumPy sorts the columns in a quarter of the time that its `median` takes."""
    n, ordered = len(rows), np.sort(rows, axis=0)
    return np.asarray(rows - (ordered[(n - 1) // 2] + ordered[n // 2]) / 2)


def _renumbered(labels: Indices) -> Indices:
    """The labels numbered from 0, in order of first appearance."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


@dataclass(frozen=True, eq=False)
class _Sample:
    """The distinct rows that the model learns from, minus their median. `shape` is that of the whole data set."""

    rows: Matrix
    specimens: Indices
    shape: tuple[int, ...]
    k: int | None

    @cached_property
    def lengths(self) -> Vector:
        return np.linalg.norm(self.rows, axis=1)

    @property
    def rounding(self) -> float:
        return float(NEGLIGIBLE_VARIANCE * np.median(self.lengths) ** 2)

    def space(self, kept: Mask, faint: int) -> Subspace:
        """A PCA of the kept rows, with k components if k is given.

        Otherwise it has the components above white noise, but more than `faint` only up to a clear drop in variance.
        """
        specimens = len(np.unique(self.specimens[kept]))
        most = min(self.k or _MOST_COMPONENTS, specimens // 2)
        space = Subspace.of(self.rows[kept], most, all_variances=not self.k)
        if self.k:
            return space
        k = components_above_white_noise(space.eigenvalues, int(kept.sum()), self.shape[1], most)
        k = max(min(k, faint, specimens // 3), last_clear_step(space.eigenvalues, k))
        return replace(space, loadings=space.loadings[:k])

    @cached_property
    def spherical_space(self) -> Subspace:
        """Spherical PCA: the rows are scaled to unit length, so that no row has more influence than another."""
        lengths = self.lengths
        unit = replace(self, rows=self.rows / np.where(lengths > 0, lengths, 1)[:, None], k=None)
        every = np.ones(len(lengths), dtype=bool)
        # Scaling makes some rows noisier, which looks like further components. Among many, outliers could hide.
        held = len(replace(self, k=None).space(every, faint=_MOST_COMPONENTS).loadings)
        return replace(unit.space(every, faint=held), mean=np.zeros(self.rows.shape[1]))

    def first_distances(self) -> Vector:
        """Rough distances that outliers can't distort, used only to choose the first regular rows."""
        loadings = self.spherical_space.loadings
        scores = self.rows @ loadings.T
        residuals = self.rows - scores @ loadings
        d2, q = mcd_distances(scores), q_residuals(_less_median(residuals))
        return _fit_chi_squared(d2, 0)[0] * d2 + _fit_chi_squared(q, self.rounding)[0] * q

    def measure(self, kept: Mask, typical: Mask) -> RobustDistances:
        """The distances of every row from a model of the kept rows, cross-validated for the kept rows themselves.

        The weights and the limit are estimated from the `typical` rows.
        """
        # Real spectra have many faint components, and in a small set the last ones describe single spectra.
        space = self.space(kept, faint=4 + len(kept) // 15)
        k = len(space.loadings)
        d2, q = space.distances(self.rows)
        d2[kept], q[kept] = held_out_distances(self.rows[kept], group_k_fold(self.specimens[kept], _FOLDS), k)
        d2_weight, d2_freedom = _fit_chi_squared(d2[typical], 0)
        q_weight, q_freedom = _fit_chi_squared(q[typical], self.rounding)
        limit = float(special.chdtri(d2_freedom + q_freedom, FALSE_ALARMS / self.shape[0]))
        return RobustDistances(d2, q, d2_weight, q_weight, limit, k, np.flatnonzero(kept))

    def further_classes(self, found: RobustDistances, kept: Mask) -> Mask:
        """Marks the clusters beyond the limit that are not outliers, but one more class among several.

        That is the case if a third of the kept rows lie in clusters of a similar size, which a model of the
        remaining rows fits about as poorly.
        """
        classes = np.zeros(len(kept), dtype=bool)
        if np.sum(found.ratio > 1) < 2:
            return classes
        scores = self.spherical_space.project(self.rows)[0]
        cluster = find_clusters(scores)
        while True:
            sizes = np.bincount(cluster)
            large = sizes >= _SMALLEST_CLASS
            apart = large & (np.bincount(cluster, weights=found.ratio > 1) > sizes / 2)
            peers = kept & (large & ~apart)[cluster]
            if classes[apart[cluster]].all() or (others := len(np.unique(cluster[peers]))) < 3:
                return classes
            q = held_out_distances(self.rows[peers], group_k_fold(cluster[peers], 2 * _FOLDS), found.components)[1]
            distinct = q > _DISTINCT * found.q[peers]
            for each in np.flatnonzero(apart):
                as_foreign = distinct & (q >= np.median(found.q[cluster == each]) / (_PEER_Q * others))
                if np.sum(as_foreign & (sizes[cluster[peers]] <= _PEER_SIZE * sizes[each])) >= kept.sum() / 3:
                    classes |= cluster == each
            # A cluster that the others predict well is only part of a class, so it is joined to its nearest one.
            parts = np.flatnonzero(np.bincount(cluster[peers], weights=~distinct) > np.bincount(cluster[peers]) / 2)
            if not len(parts):
                return classes
            cluster = joined_to_nearest(scores, cluster, parts, np.unique(cluster[peers]))


def _distinct_sample(values: Rows, specimens: Indices | None) -> tuple[Indices, Indices]:
    """The rows to learn from, in an order that depends only on their values, and each row's index among them or −1.

    Identical rows count once, or a copy would predict its original in cross-validation. No specimen keeps more than
    the median number of replicates, or it could be the majority by itself. A large set is sampled evenly.
    """
    _, distinct, inverse = np.unique(row_signatures(values), return_index=True, return_inverse=True)
    chosen = np.arange(len(distinct))
    if specimens is not None:
        order = np.argsort(specimens[distinct], kind="stable")
        _, starts, sizes = np.unique(specimens[distinct][order], return_index=True, return_counts=True)
        chosen = np.sort(order[chosen - np.repeat(starts, sizes) < np.median(sizes)])
    size = min(len(chosen), _MOST_FITTED)
    chosen = chosen[((np.arange(size) + 0.5) * len(chosen) / size).astype(np.intp)]
    place = np.full(len(distinct), -1)
    place[chosen] = np.arange(size)
    return distinct[chosen], place[inverse]


def _most_regular(distances: Vector) -> Mask:
    return distances <= np.quantile(distances, CLEAN, method="higher")


def _fit_chi_squared(distances: Vector, rounding: float) -> tuple[float, float]:
    """The weight w and degrees of freedom N for which w·distance has the median and quartile range of χ²(N)."""
    lower, median, upper = np.quantile(distances, [0.25, 0.5, 0.75])
    if median <= rounding:
        return (1 / rounding if rounding else 0.0), 1.0
    freedom = float(np.interp((upper - lower) / median, (_QUARTILES[2] - _QUARTILES[0]) / _QUARTILES[1], _FREEDOM))
    return float(special.chdtri(freedom, 0.5) / median), freedom
