"""How far a spectrum lies from a model: along its components (T²), and off them (Q)."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.arrays import Mask, Matrix, Vector
from analysis.errors import UserError
from analysis.pca import PcaModel
from analysis.wording import number

LEVEL = 0.95


@dataclass(frozen=True, eq=False)
class Distances:
    """T² (m,) and Q (m,) of some spectra, and the limits that hold a given share of the training set."""

    t2: Vector
    q: Vector
    t2_limit: float
    q_limit: float

    @property
    def beyond(self) -> Mask:
        return (self.t2 > self.t2_limit) | (self.q > self.q_limit)


def distances(model: PcaModel, scores: Matrix, residuals: Matrix, level: float = LEVEL) -> Distances:
    """Takes the scores (m, k) and residuals (m, p) that `model.project` gives."""
    check_level(level)
    k = model.components
    q = q_residuals(residuals)
    q[q <= rounding_in_q(scores, model.treatment.mean / model.treatment.scale)] = 0
    return Distances(
        mahalanobis_squared(scores, model.eigenvalues[:k]),
        q,
        t2_limit(len(model.scores), k, level),
        q_limit(model.eigenvalues[k:], level),
    )


def check_level(level: float) -> None:
    if not 0.5 <= level < 1:
        raise UserError(f"The level is {number(100 * level)} %. It has to be at least 50 % and less than 100 %.")


def mahalanobis_squared(scores: Matrix, eigenvalues: Vector) -> Vector:
    """Hotelling's T² = Σₖ sₖ²/λₖ, for scores (m, k) whose variances are the eigenvalues (k,)."""
    return np.sum(scores**2 / eigenvalues, axis=1)


def q_residuals(residuals: Matrix) -> Vector:
    """Q = Σⱼ eⱼ², for residuals (m, p)."""
    return np.einsum("ij,ij->i", residuals, residuals)


def rounding_in_q(scores: Matrix, mean: Vector) -> Vector:
    """The most Q (m,) that rounding leaves of spectra that a model fits exactly."""
    return 1e-20 * np.sum(scores**2, axis=1) + 1e-28 * (mean @ mean)


def t2_limit(n: int, k: int, level: float = LEVEL) -> float:
    """Hotelling's limit for k components of n spectra: k(n − 1)/(n − k) · F(k, n − k)."""
    return float(k * (n - 1) / (n - k) * special.fdtri(k, n - k, level))


def q_limit(eigenvalues: Vector, level: float = LEVEL) -> float:
    """Jackson and Mudholkar's limit, from the eigenvalues that the model leaves out; 0 if it leaves nothing.

    It takes a power h₀ of Q to be normal, and turns upside down where h₀ ≤ 0, as when one large eigenvalue
    stands among many small ones. Box's scaled χ² serves there.
    """
    total = float(eigenvalues.sum())
    if total <= 0:
        return 0.0
    shares = eigenvalues / total  # θ₁ = 1, and no power overflows
    theta2, theta3 = float(np.sum(shares**2)), float(np.sum(shares**3))
    h0 = 1 - 2 * theta3 / (3 * theta2**2)
    if h0 <= 0:
        return float(total * theta2 * special.chdtri(1 / theta2, 1 - level))
    z = special.ndtri(level)
    return float(total * np.exp(np.log1p(z * h0 * np.sqrt(2 * theta2) + theta2 * h0 * (h0 - 1)) / h0))


def t2_contributions(model: PcaModel, scores: Matrix) -> Matrix:
    """Each wavelength's part (m, p) of T²: the squares of S·Λ^(−½)·F, which sum to T²."""
    return (scores / np.sqrt(model.eigenvalues[: model.components]) @ model.loadings) ** 2


def q_contributions(residuals: Matrix) -> Matrix:
    """Each wavelength's part (m, p) of Q, with the sign of its residual. The magnitudes sum to Q."""
    return residuals * np.abs(residuals)
