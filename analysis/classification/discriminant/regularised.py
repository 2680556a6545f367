"""Regularised discriminant analysis (RDA) on PCA scores: which of a library's classes does a spectrum resemble most?

Each class is a normal distribution. Its covariance is a blend of its own and the one that all classes share, plus a
ridge on the diagonal. With only the shared covariance this is linear discriminant analysis (LDA), and with only its own
it is quadratic (QDA). Source: Friedman (1989), as described in the manuals of the R packages klaR and parsnip.

The log-odds are then scaled to minimise the log loss on held-out spectra. This is temperature scaling: Guo and others,
as described in scikit-learn's `CalibratedClassifierCV`. The p-values and the grids of settings are ours.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from spectral_pca.analysis.classification.discriminant.pooled_pca import (
    PooledModel,
    class_distributions,
    class_p_values,
    fit_pooled,
)
from spectral_pca.analysis.classification.discriminant.pooled_spectra import PooledSpectra
from spectral_pca.analysis.classification.simca.model import project_with_missing
from spectral_pca.analysis.classification.training.subset_pca import fit_subset
from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.caching import ResultCache
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.hotelling_t2_and_q import q_residuals
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.pca.subspace import NEGLIGIBLE_VARIANCE
from spectral_pca.analysis.validation.distance_distribution import DistanceDistribution
from spectral_pca.analysis.validation.folds import group_k_fold, held_out_masks
from spectral_pca.analysis.validation.metrics import log_loss

# Similar classes differ in faint components. In simulated and public sets, 25 lost some, and 80 gained little.
MOST_COMPONENTS = 50
# The weights of a class's own covariance that are tried. A third value, or half steps between the ridges, did no better
# on those sets.
_OWN_SHARES = (0.0, 0.6)
_RIDGES = np.logspace(0, -8, 9)  # in units of the total variance within classes
_SHARPNESSES = 2.0 ** np.arange(-3, 11)  # as the mean log-odds of the likeliest class against each class
# Our choice: up to this many classes get ten folds and more get five, since the time grows with classes × folds.
_FEW_CLASSES = 8
_MOST_COMPARED = 500  # Our choice: this many held-out spectra are enough to choose among so few settings.


@dataclass(frozen=True, eq=False)
class ClassScores:
    """The centres (C, k) of C classes' scores, and each class's deviations (n, k) from its centre."""

    centres: Matrix
    deviations: list[Matrix]
    shared_covariance: Matrix

    @classmethod
    def of(cls, scores: Matrix, classes: Indices) -> "ClassScores":
        members = [scores[classes == each] for each in range(classes.max() + 1)]
        centres = np.array([each.mean(axis=0) for each in members])
        deviations = [each - centre for each, centre in zip(members, centres, strict=True)]
        within = scores - centres[classes]
        return cls(centres, deviations, within.T @ within / len(scores))

    def deviance(self, scores: Matrix, own_share: float, ridges: Vector) -> Matrix:
        """The deviances (r, m, C) of scores (m, k) from each class, for each of r ridges.

        A deviance is D² + log det(covariance), which is −2 × the log-likelihood. The likeliest class's is subtracted.
        """
        columns = []
        for centre, (variances, axes) in zip(self.centres, self._principal_axes(own_share), strict=True):
            widened = variances + self._ridge_unit * ridges[:, None]
            d2 = (1 / widened) @ (((scores - centre) @ axes) ** 2).T
            columns.append(d2 + np.log(widened).sum(axis=1, keepdims=True))
        deviance = np.stack(columns, axis=2)
        return np.asarray(deviance - deviance.min(axis=2, keepdims=True))

    def canonical_distances(self, scores: Matrix, ridge: float) -> Matrix:
        """D² (m, C) from each centre in the canonical variates: the C − 1 directions in which the centres differ."""
        variances, axes = self._shared_axes
        whitener = axes / np.sqrt(variances + self._ridge_unit * ridge)
        between = (self.centres[1:] - self.centres[0]) @ whitener
        variates = whitener @ np.linalg.svd(between, full_matrices=False)[2].T
        placed = scores @ variates
        return np.column_stack([q_residuals(placed - centre) for centre in self.centres @ variates])

    def _principal_axes(self, own_share: float) -> Iterator[tuple[Vector, Matrix]]:
        """The eigenvalues and eigenvectors of each class's blended covariance."""
        if own_share == 0:
            return iter([self._shared_axes] * len(self.centres))
        shared = (1 - own_share) * self.shared_covariance
        return (_eigen(shared + own_share * each.T @ each / len(each)) for each in self.deviations)

    @cached_property
    def _shared_axes(self) -> tuple[Vector, Matrix]:
        return _eigen(self.shared_covariance)

    @cached_property
    def _ridge_unit(self) -> float:
        """The total variance within the classes, plus a trace of the centres' spread so that it is never zero."""
        return float(np.trace(self.shared_covariance) + NEGLIGIBLE_VARIANCE * np.sum(self.centres**2))


@dataclass(frozen=True, eq=False)
class Discrimination:
    """For m spectra and C classes, with NaN where a spectrum has too many missing values.

    `probability` (m, C) is that of each class, given that the spectrum belongs to one of them. `canonical_p` (m, C)
    is the chance that a member of the class lies as far from its centre in the canonical variates, and `residual_p`
    (m, C) that a member has as large a Q in the pooled model.
    """

    probability: Matrix
    canonical_p: Matrix
    residual_p: Matrix


@dataclass(frozen=True, eq=False)
class Discriminant:
    """The fitted discriminant. `pca` is the pooled model's PCA, with more components.

    A class's log-odds are −`sharpness` × deviance. `smoothing` is the share of the probability that is spread evenly
    over all classes. `distributions` describe each class's held-out distances in the canonical variates.
    """

    pooled: PooledModel
    pca: PcaModel
    own_share: float
    ridge: float
    sharpness: float
    smoothing: float
    distributions: tuple[DistanceDistribution, ...]

    def judge(self, spectra: Spectra) -> Discrimination:
        """Tests spectra that have already been through the PCA's preprocessing steps."""
        scores, known = project_with_missing(self.pca, spectra)[0], ClassScores.of(self.pca.scores, self.pooled.classes)
        deviance = known.deviance(scores, self.own_share, np.array([self.ridge]))[0]
        distances = known.canonical_distances(scores, self.ridge)
        q = q_residuals(project_with_missing(self.pooled.pca, spectra)[1])
        return Discrimination(
            _probability(self.sharpness * deviance, self.smoothing),
            class_p_values(self.distributions, distances),
            class_p_values(self.pooled.class_q_distributions, np.broadcast_to(q[:, None], distances.shape)),
        )


def fit_discriminant(pool: PooledSpectra, kept: Mask, cached: ResultCache) -> Discriminant:
    """Fits it and the pooled model to the `kept` spectra, and chooses its settings by cross-validation."""
    subset = fit_subset(pool.spectra, pool.recipe, kept, MOST_COMPONENTS, cached)
    pca, pooled = subset.pca, fit_pooled(pool, subset)
    classes, specimens = pool.classes[kept], pool.specimens[kept]
    scores, folds = pca.scores, group_k_fold(specimens, 10 if classes.max() < _FEW_CLASSES else 5)
    fold_models = [(out, ClassScores.of(scores[~out], classes[~out])) for out in held_out_masks(folds)]
    # After n specimens without an error, Laplace's rule of succession still expects an error rate of 1/(n + 2).
    # Allowing for that also keeps one mislabelled spectrum from deciding the settings.
    smoothing = 1 / (len(np.unique(specimens)) + 2)
    own_share, ridge, sharpness = _best_settings(scores, classes, fold_models, smoothing)

    distances = np.empty(len(scores))
    for out, known in fold_models:
        distances[out] = known.canonical_distances(scores[out], ridge)[np.arange(out.sum()), classes[out]]
    distributions = class_distributions(distances, classes, specimens)
    return Discriminant(pooled, pca, own_share, ridge, sharpness, smoothing, distributions)


def _best_settings(
    scores: Matrix, classes: Indices, fold_models: list[tuple[Mask, ClassScores]], smoothing: float
) -> tuple[float, float, float]:
    """The own share, ridge and sharpness with the least log loss on held-out spectra.

    `fold_models` has, for each fold, its mask and the classes' scores without it.
    """
    compared = np.random.default_rng(0).permutation(len(scores)) < _MOST_COMPARED
    truth = np.concatenate([classes[out & compared] for out, _ in fold_models])
    deviance = np.concatenate(
        [
            np.concatenate(
                [known.deviance(scores[out & compared], share, _RIDGES) for out, known in fold_models], axis=1
            )
            for share in _OWN_SHARES
        ]
    )
    sizes = np.maximum(deviance.mean(axis=(1, 2)), NEGLIGIBLE_VARIANCE)
    losses = []
    for sharpness in _SHARPNESSES:
        probability = _probability(sharpness * deviance / sizes[:, None, None], smoothing)
        losses.append(log_loss(truth, probability))
    row, column = np.unravel_index(np.argmin(losses), np.shape(losses))
    own_share, ridge = list(product(_OWN_SHARES, _RIDGES.tolist()))[column]
    return own_share, ridge, float(_SHARPNESSES[row] / sizes[column])


def _probability(log_odds_against: Matrix, smoothing: float) -> Matrix:
    """Turns log-odds into probabilities. The classes lie along the last axis, and the likeliest has the value 0."""
    odds = np.exp(-log_odds_against)
    return np.asarray((1 - smoothing) * odds / odds.sum(axis=-1, keepdims=True) + smoothing / odds.shape[-1])


def _eigen(covariance: Matrix) -> tuple[Vector, Matrix]:
    variances, axes = np.linalg.eigh(covariance)
    return np.maximum(variances, 0), axes
