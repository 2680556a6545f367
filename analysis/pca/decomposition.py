"""The eigendecomposition behind PCA, by LAPACK: from the smaller of XᵀX and XXᵀ, or by SVD if that is too inexact."""

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix, Vector
from spectral_pca.analysis.core.progress import checkpoint

# XᵀX gives each eigenvalue to about 1e-16 of the largest, so one below this fraction has under eight correct digits.
FAINTEST = 1e-8
_SMALL = 100  # rows; up to here NumPy finds all eigenvectors about as quickly as SciPy finds a few, and needs no import


def decompose(values: Matrix, wanted: int, floor: float = 0.0, gram: Matrix | None = None) -> tuple[Vector, Matrix]:
    """All min(n, p) eigenvalues of XᵀX, descending, and its first eigenvectors as rows (k, p).

    values is X (n, p). k is `wanted`, or X's rank where that is less; a singular value below `floor` counts as
    zero. Each eigenvector's largest element by magnitude is positive. `gram` is XXᵀ, if the caller has it.
    """
    n, p = values.shape
    wanted = min(wanted, n, p)
    checkpoint()
    by_rows = n < p or gram is not None
    products = gram.copy() if gram is not None else values @ values.T if by_rows else values.T @ values
    found = eigenvectors(products.T, wanted, floor)  # the transpose is the same matrix, in the order that LAPACK takes
    squares, vectors = found or _by_svd(values, wanted, floor)
    return squares, oriented(vectors @ values if found and by_rows else vectors)


def eigenvectors(gram: Matrix, wanted: int, floor: float) -> tuple[Vector, Matrix] | None:
    """Like `decompose`, from the lower triangle of XᵀX or XXᵀ, which is overwritten. None if that is too inexact."""
    checkpoint()
    if len(gram) > _SMALL:
        return _by_inverse_iteration(gram, wanted, floor)
    ascending, vectors = np.linalg.eigh(gram)
    squares = np.maximum(ascending[::-1], 0)
    return None if _too_faint(squares, wanted, floor) else (squares, vectors.T[::-1][:wanted].copy())


def _too_faint(squares: Vector, wanted: int, floor: float) -> bool:
    return bool(squares[wanted - 1] <= max(FAINTEST * squares[0], floor**2))


def _by_inverse_iteration(gram: Matrix, wanted: int, floor: float) -> tuple[Vector, Matrix] | None:
    """One reduction to tridiagonal form gives all the eigenvalues, and the wanted eigenvectors alone."""
    from scipy.linalg import lapack  # slow to import

    from spectral_pca.analysis.pca.tridiagonal import tridiagonal_eigenvalues, tridiagonalise

    reflectors, diagonal, beside, tau = tridiagonalise(gram)
    squares = np.maximum(tridiagonal_eigenvalues(diagonal, beside)[::-1], 0)
    if _too_faint(squares, wanted, floor):
        return None
    # Inverse iteration from the eigenvalues at hand, on the matrix as one block, scaled so that nothing overflows.
    size, one_block = squares[0], (np.ones(len(gram), dtype=np.int32), np.full(len(gram), len(gram), dtype=np.int32))
    vectors, failures = lapack.dstein(diagonal / size, beside / size, squares[:wanted][::-1] / size, *one_block)
    if failures:
        return None
    vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], tau, vectors[1:], lwork=64 * (len(gram) + wanted))[0]
    return squares, np.ascontiguousarray(vectors.T[::-1])


def _by_svd(values: Matrix, wanted: int, floor: float) -> tuple[Vector, Matrix]:
    n, p = values.shape
    _, singular, vectors = np.linalg.svd(np.linalg.qr(values, mode="r") if n > p else values, full_matrices=False)
    singular[singular <= max(floor, singular[0] * max(n, p) * np.finfo(float).eps)] = 0
    return singular**2, vectors[: min(wanted, np.count_nonzero(singular))]


def oriented(vectors: Matrix) -> Matrix:
    """Scales each row to unit length, with its largest element positive. If several tie, the first of them decides."""
    size = np.abs(vectors)
    largest = np.argmax(size >= size.max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
    signs = np.sign(vectors[np.arange(len(vectors)), largest])
    return vectors * (signs / np.sqrt(np.einsum("kj,kj->k", vectors, vectors)))[:, None]
