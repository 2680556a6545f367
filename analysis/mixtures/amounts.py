"""Amounts by Beer's law, X = C·R + E, for references R (m, p) and spectra X (n, p)."""

import numpy as np
from scipy import optimize

from analysis.arrays import Matrix, Vector


def non_negative_amounts(values: Matrix, references: Matrix) -> Matrix:
    """The C ≥ 0 (n, m) that leaves the least Σe², in multiples of the references. Gaps have no say."""
    if (gaps := np.isnan(values)).any():
        return np.vstack(
            [non_negative_amounts(y[None, ~gap], references[:, ~gap]) for y, gap in zip(values, gaps, strict=True)]
        )
    sizes = np.linalg.norm(references, axis=1)
    sizes[sizes == 0] = 1
    # In the references' own span each spectrum is m numbers, whatever p is.
    basis, triangle = np.linalg.qr(references.T / sizes)
    return np.array([optimize.nnls(triangle, each, maxiter=30 * len(sizes))[0] for each in values @ basis]) / sizes


def distinctness(references: Matrix) -> Vector:
    """The part of each reference that the others can't imitate, as a share of its size: from 0 to 1.

    It is 1/√VIF, where the variance inflation factors are the diagonal of the inverse of R·Rᵀ for unit rows.
    """
    unit = references / np.linalg.norm(references, axis=1, keepdims=True)
    return 1 / np.sqrt(np.diag(np.linalg.inv(unit @ unit.T + 1e-12 * np.eye(len(unit)))))


def contributions(amounts: Matrix, references: Matrix) -> Vector:
    """The root sum of squares that only each reference accounts for, over all the spectra."""
    return np.linalg.norm(amounts, axis=0) * np.linalg.norm(references, axis=1) * distinctness(references)
