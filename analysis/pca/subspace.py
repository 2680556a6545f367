"""A PCA of a plain matrix, which is quick to refit, and the cross-validated distances that limits are set from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.blocks import Rows
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.pca.decomposition import FAINTEST, decompose, eigenvectors, oriented
from spectral_pca.analysis.pca.gram import gram_of_subset
from spectral_pca.analysis.pca.hotelling_t2_and_q import mahalanobis_squared, q_residuals
from spectral_pca.analysis.pca.lanczos import SMALLEST, leading_components, leading_eigenvectors
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor
from spectral_pca.analysis.validation.folds import cross_validate, group_k_fold, held_out_masks

# Values projected at a time (our choice), so that the residuals never take as much memory as the spectra.
_BLOCK = 500_000
_MARGIN = 1.3  # Our choice: the largest eigenvalue of real noise often exceeds the theoretical limit by a little.
_CLEAR_STEP = 10  # the ratio of two successive eigenvalues that counts as a large drop (our choice)
# Each scaling divides a wavelength by this power of its standard deviation.
_POWER = {"none": 0, "pareto": 0.5, "auto": 1}
NEGLIGIBLE_VARIANCE = 1e-10  # A variance below this share of the total is treated as a rounding error (our choice).


@dataclass(frozen=True, eq=False)
class Subspace:
    """The mean (p,) and the first k loadings (k, p) of some rows, and the variances of all their components."""

    mean: Vector
    loadings: Matrix
    eigenvalues: Vector

    @classmethod
    def of(cls, values: Matrix, k: int, all_variances: bool = True) -> "Subspace":
        """Fits k components to the rows (n, p), or fewer if their rank is lower.

        Without `all_variances`, there may be only the first k eigenvalues, which is much quicker for a large matrix.
        """
        n, p = values.shape
        mean = values.mean(axis=0)
        if n < 2 or k == 0:
            return cls(mean, np.empty((0, p)), np.empty(0))
        rounding = 4 * np.finfo(float).eps * np.sqrt(n) * np.linalg.norm(mean)
        task = values - mean, min(k, n - 1), float(rounding)
        squares, loadings = (None if all_variances else leading_components(*task)) or decompose(*task)
        return cls(mean, loadings, squares[: n - 1] / (n - 1))

    @classmethod
    def of_subset(cls, values: Matrix, rows: Mask, k: int, gram: Matrix | None) -> "Subspace":
        """Fits k components to some of the rows (n, p). It is quicker with `gram`, which is XXᵀ of all the rows."""
        m = int(rows.sum())
        block = None if gram is None or not 0 < k < m else gram_of_subset(gram, rows)
        if block is None or not (found := leading_eigenvectors(block, k) or eigenvectors(block.T, k, 0)):
            return cls.of(values[rows], k, all_variances=False)
        squares, vectors = found
        # The mean and the loadings are weighted sums of the rows. Weights that sum to zero do the centring.
        weights = np.zeros((1 + k, len(values)))
        weights[0, rows], weights[1:, rows] = 1 / m, vectors - vectors.mean(axis=1, keepdims=True)
        sums = weights @ values
        return cls(sums[0], oriented(sums[1:]), squares[:k] / (m - 1))

    def project(self, values: Rows) -> tuple[Matrix, Vector]:
        """The scores (m, k) and Q (m,) of any rows (m, p)."""
        scores, q = np.empty((len(values), len(self.loadings))), np.empty(len(values))
        step = max(1, _BLOCK // len(self.mean))
        for start in range(0, len(values), step):
            checkpoint()
            rows = slice(start, start + step)
            centred = values[rows] - self.mean
            scores[rows] = centred @ self.loadings.T
            centred -= scores[rows] @ self.loadings
            q[rows] = q_residuals(centred)
        return scores, q

    def distances(self, values: Rows) -> tuple[Vector, Vector]:
        """D² (m,) and Q (m,)."""
        scores, q = self.project(values)
        return mahalanobis_squared(scores, self.eigenvalues[: len(self.loadings)]), q


def components_above_white_noise(eigenvalues: Vector, n: int, p: int, most: int) -> int:
    """How many of the first `most` components of n spectra at p wavelengths are larger than white noise could be.

    The bound is the Marchenko–Pastur limit, as described in the manual of the R package PCAtools. We estimate the noise
    from the later eigenvalues. The count can exceed the number of substances, since drift and scatter count too.
    """
    component = np.arange(1, min(most, len(eigenvalues) - 1) + 1)
    left = np.cumsum(eigenvalues[::-1])[::-1][component]
    rows, columns = n - 1 - component, p - component
    edge = left / (rows * columns) * (np.sqrt(rows + 1) + np.sqrt(columns + 1)) ** 2  # the Marchenko–Pastur limit
    above = eigenvalues[component - 1] > np.maximum(_MARGIN * edge, NEGLIGIBLE_VARIANCE * eigenvalues.sum())
    return int(component[above].max(initial=0))


def last_clear_step(eigenvalues: Vector, most: int) -> int:
    """The number of the last component, among the first `most`, that has ten times the next one's variance, or 0."""
    leading = eigenvalues[: most + 1]
    return int(np.flatnonzero(leading[:-1] > _CLEAR_STEP * leading[1:]).max(initial=-1)) + 1


def held_out_distances(values: Matrix, folds: Indices, k: int) -> tuple[Vector, Vector]:
    """D² (n,) and Q (n,) of each row, from k components fitted to the rows of all other folds."""
    gram = values @ values.T if SMALLEST < len(values) <= values.shape[1] else None

    def held_out(out: Mask) -> Matrix:
        return np.column_stack(Subspace.of_subset(values, ~out, k, gram).distances(values[out]))

    d2, q = cross_validate(folds, held_out).T
    return d2, q


def qr_reduced(values: Matrix) -> Matrix:
    """Rotates the rows (n, p) into at most n columns by QR decomposition, which keeps all lengths and angles."""
    n, p = values.shape
    if p <= n:
        return values
    # The Cholesky factor of XXᵀ is the same triangle. It is quicker, and exact enough if no row nearly repeats others.
    with suppress(np.linalg.LinAlgError):
        triangle = np.linalg.cholesky(products := values @ values.T)
        if triangle.diagonal().min() ** 2 > FAINTEST * products.trace():
            return np.asarray(triangle)
    from scipy.linalg import qr  # slow to import

    return np.ascontiguousarray(qr(values.T, mode="raw", check_finite=False)[1].T)


def fit_each_fold(
    centred: Matrix, preprocessor: FittedPreprocessor, specimens: Indices, k: int, gram: Matrix | None = None
) -> Iterator[tuple[Mask, Subspace, Matrix]]:
    """For each fold of the rows (n, p): its mask, k components of the other rows, and all rows scaled for that fit.

    The scaling is learned anew in each fold. A spectrum that helped to set it would seem nearer than a new one does.
    `gram` is XXᵀ of the rows, if the caller has it.
    """
    power = _POWER[preprocessor.recipe.scale]
    rows = centred if power or gram is not None or len(centred) > 2 * SMALLEST else qr_reduced(centred)
    folds = group_k_fold(specimens, _number_of_folds(len(np.unique(specimens)), len(rows)))
    for out in held_out_masks(folds):
        if power:
            deviation = centred[~out].std(axis=0, ddof=1) * preprocessor.scale
            varies = deviation > 1e-9 * np.abs(centred).max(axis=0) * preprocessor.scale
            rows = centred * (preprocessor.scale / np.where(varies, deviation**power, preprocessor.scale))
        yield out, Subspace.of_subset(rows, ~out, k, None if power else gram), rows


def _number_of_folds(specimens: int, spectra: int) -> int:
    """Leave-one-out for a small set, and fewer folds for a large one, to save time. The sizes are our choice.

    A model of fewer spectra is a little worse, which widens the limit. In a large set that hardly matters.
    """
    if spectra > 1000:
        return 3
    return specimens if specimens <= 40 else 10 if spectra <= 300 else 5
