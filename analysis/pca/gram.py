"""The Gram matrix XXᵀ of spectra, from which any subset of them gets its own without a pass over the wavelengths."""

from spectral_pca.analysis.core.arrays import Mask, Matrix

_LEAST_LEFT = 0.1  # of the sum of squares, so that centring costs at most one digit; our choice


def gram_of_subset(gram: Matrix, rows: Mask) -> Matrix | None:
    """XXᵀ (m, m) of those rows about their own mean, from XXᵀ (n, n) of all rows about any point.

    It is their block, less its row and column means. None if that is too inexact, because the point is far from them.
    """
    block = gram[rows].compress(rows, axis=1)
    before, means = block.trace(), block.mean(axis=0)
    means -= means.mean() / 2
    block -= means
    block -= means[:, None]
    return block if block.trace() > _LEAST_LEFT * before else None
