"""The pooled model: one PCA of all classes, in which each class is a cluster of scores.

A spectrum is judged by its Mahalanobis distance from each cluster and by its Q. The shrinkage of the clusters'
covariances and the cross-validated limits are ours.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spectral_pca.analysis.classification.discriminant.pooled_spectra import PooledSpectra
from spectral_pca.analysis.classification.simca.optimisation import MOST_CLASS_COMPONENTS, choose_components
from spectral_pca.analysis.classification.training.subset_pca import SubsetPca
from spectral_pca.analysis.core.arrays import Indices, Matrix, Vector
from spectral_pca.analysis.pca.ellipses import ellipse
from spectral_pca.analysis.pca.hotelling_t2_and_q import q_residuals
from spectral_pca.analysis.pca.model import COMPONENTS_FITTED, PcaModel
from spectral_pca.analysis.pca.subspace import NEGLIGIBLE_VARIANCE, fit_each_fold
from spectral_pca.analysis.validation.distance_distribution import DistanceDistribution


@dataclass(frozen=True, eq=False)
class Clusters:
    """The centres (C, k) and covariances (C, k, k) of C classes' scores."""

    centres: Matrix
    covariances: Matrix

    @classmethod
    def of(cls, scores: Matrix, classes: Indices) -> "Clusters":
        """Estimates the clusters from scores (n, k) and their classes (n,).

        A small class's own covariance is singular. So it is averaged with the covariance that all classes share, which
        gets the weight of k spectra.
        """
        n, k = scores.shape
        members = [scores[classes == each] for each in range(classes.max() + 1)]
        centres = np.array([each.mean(axis=0) for each in members])
        squares = np.array([(each - centre).T @ (each - centre) for each, centre in zip(members, centres, strict=True)])
        within = squares.sum(axis=0) / max(n - len(members), 1) + NEGLIGIBLE_VARIANCE * np.sum(scores**2) / n * np.eye(
            k
        )
        freedom = np.array([len(each) - 1 for each in members])[:, None, None]
        return cls(centres, (squares + k * within) / np.maximum(freedom + k, 1))

    def mahalanobis_squared(self, scores: Matrix) -> Matrix:
        """D² = s·M⁻¹·sᵀ (m, C) of scores (m, k), with s taken from each cluster's centre."""
        whiteners = np.linalg.inv(np.linalg.cholesky(self.covariances))
        return np.column_stack(
            [q_residuals((scores - centre) @ white.T) for centre, white in zip(self.centres, whiteners, strict=True)]
        )

    @property
    def by_separation(self) -> list[int]:
        """The components in order of how well they separate the classes: variance between, over variance within."""
        within = np.diagonal(self.covariances, axis1=1, axis2=2).mean(axis=0)
        return list(np.argsort(-self.centres.var(axis=0) / within, kind="stable").tolist())

    def outline(self, index: int, across: int, up: int, sigmas: float) -> Matrix | None:
        """The ellipse (m, 2) that encloses a cluster out to so many sigmas, projected onto two components.

        None unless they are two different components of the model.
        """
        if across == up or max(across, up) >= self.centres.shape[1]:
            return None
        shown = [across, up]
        return ellipse(self.centres[index, shown], self.covariances[index][np.ix_(shown, shown)], sigmas)


@dataclass(frozen=True, eq=False)
class PooledModel:
    """The fitted model. `classes` (n,) is the class number of each of the PCA's training spectra.

    The distributions are those of held-out spectra. Each class also has a distribution of its own Q, since one class
    may be noisier than the rest.
    """

    pca: PcaModel
    classes: Indices
    clusters: Clusters
    d2_distribution: DistanceDistribution
    q_distribution: DistanceDistribution
    class_q_distributions: tuple[DistanceDistribution, ...]
    reason: str

    def judge(self, scores: Matrix, residuals: Matrix) -> tuple[Matrix, Vector, Matrix]:
        """D² (m, C), Q (m,) and the p-values (m, C).

        A p-value is the smaller of those of D² and Q, corrected for making two tests: 1 − (1 − p)².
        """
        d2, q = self.clusters.mahalanobis_squared(scores), q_residuals(residuals)
        worse = np.column_stack(
            [np.minimum(self.d2_distribution.p_value(each), self.q_distribution.p_value(q)) for each in d2.T]
        )
        return d2, q, worse * (2 - worse)

    def limits(self, level: float) -> tuple[float, float]:
        """The limits of D² and Q. A true member is within both with the probability `level`."""
        return self.d2_distribution.limit(level**0.5), self.q_distribution.limit(level**0.5)


def fit_pooled(pool: PooledSpectra, subset: SubsetPca) -> PooledModel:
    """Keeps the first components of a PCA of the pool's spectra, and sets the model's limits by cross-validation."""
    pca = subset.pca.first(COMPONENTS_FITTED)
    classes, specimens = pool.classes[pca.rows], pool.specimens[pca.rows]
    different = len(np.unique(specimens))
    # The differences between C classes can take C − 1 components, so that many more are allowed.
    k, reason = choose_components(pca, different, min(MOST_CLASS_COMPONENTS + int(classes.max()), COMPONENTS_FITTED))
    if k == 1 and min(pca.components, len(pca.x) - 1) > 1:
        k, reason = 2, "One component would do, and the plot needs two."
    pca = replace(pca, scores=np.ascontiguousarray(pca.scores[:, :k]), loadings=np.ascontiguousarray(pca.loadings[:k]))

    d2, q = np.empty((2, len(classes)))
    for out, space, values in fit_each_fold(subset.centred, pca.preprocessor, specimens, k, subset.gram):
        scores, all_q = space.project(values)
        apart = Clusters.of(scores[~out], classes[~out]).mahalanobis_squared(scores[out])
        d2[out], q[out] = apart[np.arange(len(apart)), classes[out]], all_q[out]
    rounding = NEGLIGIBLE_VARIANCE * float(pca.eigenvalues.sum())
    distributions = DistanceDistribution.of(d2, different), DistanceDistribution.of(q, different, rounding)
    by_class = class_distributions(q, classes, specimens, rounding)
    return PooledModel(pca, classes, Clusters.of(pca.scores, classes), *distributions, by_class, reason)


def class_p_values(distributions: Sequence[DistanceDistribution], squares: Matrix) -> Matrix:
    """The p-values (m, C) of squared distances (m, C), each column from its own class's distribution."""
    return np.column_stack([each.p_value(column) for each, column in zip(distributions, squares.T, strict=True)])


def class_distributions(
    squares: Vector, classes: Indices, specimens: Indices, rounding: float = 1e-6
) -> tuple[DistanceDistribution, ...]:
    """One distribution for each class, from the held-out squared distances (n,) of its own spectra."""
    members = (classes == each for each in range(classes.max() + 1))
    return tuple(DistanceDistribution.of(squares[rows], len(np.unique(specimens[rows])), rounding) for rows in members)
