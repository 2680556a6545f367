"""The exact eigenvectors of a matrix's sums of squares, by the quickest route that keeps their digits."""

import numpy as np
from scipy.linalg import blas, lapack

from analysis.arrays import Indices, Matrix, Vector

# The Gram matrix holds each eigenvalue to about 1e-16 of the largest, so one below this keeps under eight digits.
_FAINTEST = 1e-8
_BLOCK = 512  # rows at a time, which stay in the processor's cache


def decompose(values: Matrix, wanted: int, floor: float = 0.0, products: Matrix | None = None) -> tuple[Vector, Matrix]:
    """All min(n, p) eigenvalues of XᵀX, descending, and its first eigenvectors as rows (k, p).

    values is X (n, p). k is `wanted`, or X's rank where that is less; a singular value below `floor` counts as
    zero. Each eigenvector's largest element by magnitude is positive. `products` is the lower triangle of XᵀX, if that
    is at hand, and is used up.
    """
    wanted = min(wanted, *values.shape)
    squares, vectors = _by_gram_matrix(values, wanted, floor, products) or _by_svd(values, wanted, floor)
    return squares, vectors * _signs(vectors)[:, None]


def centred_products(values: Matrix, rows: Indices) -> Matrix:
    """The lower triangle (p, p) of XᵀX, for X those rows of values less their mean. A gap spoils only its column."""
    blocks = np.array_split(rows, -(-len(rows) // _BLOCK))
    mean = sum(values[block].sum(axis=0) for block in blocks) / len(rows)
    products = np.zeros((values.shape[1],) * 2, order="F")
    for block in blocks:
        products = blas.dsyrk(1.0, (values[block] - mean).T, beta=1.0, c=products, lower=True, overwrite_c=True)
    return products


def _by_gram_matrix(values: Matrix, wanted: int, floor: float, gram: Matrix | None) -> tuple[Vector, Matrix] | None:
    """Works on the smaller of XXᵀ and XᵀX. Gives None where a wanted eigenvalue is too faint for that."""
    n, p = values.shape
    if min(n, p) < 3:
        return None
    if gram is None:
        gram = blas.dsyrk(1.0, values.T, trans=n < p, lower=True)
    # One reduction to tridiagonal form gives all the eigenvalues, and the wanted eigenvectors alone.
    workspace = int(lapack.dsytrd_lwork(len(gram), lower=True)[0])
    reflectors, diagonal, beside, tau, _ = lapack.dsytrd(gram, lower=True, lwork=workspace, overwrite_a=True)
    squares = np.maximum(lapack.dsterf(diagonal, beside)[0][::-1], 0)
    if squares[wanted - 1] <= max(_FAINTEST * squares[0], floor**2):
        return None
    # Inverse iteration from the eigenvalues at hand, on the matrix as one block, scaled so that nothing overflows.
    size, one_block = squares[0], (np.ones(len(gram), dtype=np.int32), np.full(len(gram), len(gram), dtype=np.int32))
    vectors, failures = lapack.dstein(diagonal / size, beside / size, squares[:wanted][::-1] / size, *one_block)
    if failures:
        return None
    vectors[1:] = lapack.dormqr("L", "N", reflectors[1:, :-1], tau, vectors[1:], lwork=workspace + 64 * wanted)[0]
    rows = vectors.T[::-1]
    if n < p:
        rows = np.ascontiguousarray(rows) @ values
    return squares, rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _by_svd(values: Matrix, wanted: int, floor: float) -> tuple[Vector, Matrix]:
    n, p = values.shape
    _, singular, vectors = np.linalg.svd(np.linalg.qr(values, mode="r") if n > p else values, full_matrices=False)
    singular[singular <= max(floor, singular[0] * max(n, p) * np.finfo(float).eps)] = 0
    return singular**2, vectors[: min(wanted, np.count_nonzero(singular))]


def _signs(vectors: Matrix) -> Vector:
    """The sign of each row's largest element. Where several tie to within rounding, the first decides."""
    size = np.abs(vectors)
    largest = np.argmax(size >= size.max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
    return np.sign(vectors[np.arange(len(vectors)), largest])
