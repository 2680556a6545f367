"""The first few components of a large matrix, by ARPACK's Lanczos method, without the work for all the others."""

from collections.abc import Callable

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.pca.decomposition import FAINTEST, oriented

# Both are our choices, and affect only the speed.
SMALLEST = 200  # rows and columns; a smaller matrix is decomposed whole as quickly
_ROWS_PER_RESTART = 150  # so that giving up has cost about as much as the whole decomposition


def leading_components(values: Matrix, k: int, floor: float = 0.0) -> tuple[Vector, Matrix] | None:
    """The first k eigenvalues and eigenvectors that `decompose` gives, or None if that has to be used.

    That is so for a small matrix, for faint components, and for those too close to the next ones to converge soon.
    """
    total = float(np.vdot(values, values))
    return _lanczos(lambda vector: (values @ vector) @ values, values.shape, total, k, floor)


def leading_eigenvectors(gram: Matrix, k: int) -> tuple[Vector, Matrix] | None:
    """The same for a matrix XXᵀ that is at hand, with the eigenvectors (k, n) of that."""
    return _lanczos(gram.dot, gram.shape, float(gram.trace()), k, 0)


def _lanczos(
    times: Callable[[Vector], Vector], shape: tuple[int, ...], total: float, k: int, floor: float
) -> tuple[Vector, Matrix] | None:
    """`times` multiplies a vector by XᵀX, where X has that shape and that total sum of squares."""
    if min(shape) < max(SMALLEST, 4 * k) or not total:
        return None
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh  # slow to import

    def scaled(vector: Vector) -> Vector:
        checkpoint()
        return times(vector) / total  # ARPACK's tolerance is absolute for tiny eigenvalues

    p = shape[1]
    start, restarts = np.random.default_rng(0).normal(size=p), 1 + min(shape) // _ROWS_PER_RESTART
    covariance = LinearOperator((p, p), scaled, dtype=float)  # type: ignore[call-overload]  # the stubs omit this form
    try:
        shares, vectors = eigsh(covariance, k, v0=start, maxiter=restarts)
    except ArpackError:
        return None
    squares = total * shares[::-1]
    return (squares, oriented(vectors.T[::-1])) if squares[-1] > max(FAINTEST * squares[0], floor**2) else None
