"""Two slow LAPACK routines, called in a way that lets the server's other threads run meanwhile.

`scipy.linalg.lapack` holds Python's global lock during a call, which for a 1,000 × 1,000 matrix stops every other
request for 60 ms, and grows with the cube of the size. NumPy's `eigh` releases the lock, but took three times as long.
So we call the same routines through the function pointers of `scipy.linalg.cython_lapack`. ctypes releases the lock.
"""

import ctypes

import numpy as np
from scipy.linalg import cython_lapack, lapack

from spectral_pca.analysis.core.arrays import Matrix, Vector

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", ctypes.pythonapi))
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def tridiagonalise(symmetric: Matrix) -> tuple[Matrix, Vector, Vector, Vector]:
    """LAPACK's dsytrd on the lower triangle of a matrix (p, p), which may be overwritten.

    Returns the Householder reflectors (p, p), the diagonal (p,), the subdiagonal (p − 1,) and the reflectors' factors.
    """
    reflectors, p = np.require(symmetric, float, ["F_CONTIGUOUS", "WRITEABLE", "ALIGNED"]), len(symmetric)
    diagonal, subdiagonal, factors = np.empty(p), np.empty(p - 1), np.empty(p - 1)
    workspace = np.empty(int(lapack.dsytrd_lwork(p, lower=True)[0]))
    _call("dsytrd", b"L", p, reflectors, p, diagonal, subdiagonal, factors, workspace, len(workspace))
    return reflectors, diagonal, subdiagonal, factors


def tridiagonal_eigenvalues(diagonal: Vector, subdiagonal: Vector) -> Vector:
    """LAPACK's dsterf: all the eigenvalues (p,), ascending."""
    eigenvalues = diagonal.copy()
    _call("dsterf", len(diagonal), eigenvalues, subdiagonal.copy())
    return eigenvalues


def _call(routine: str, *arguments: bytes | int | Matrix | Vector) -> None:
    """Fortran takes every argument by its address, and a last one for its status."""
    capsule = vars(cython_lapack)["__pyx_capi__"][routine]
    pointers = [
        ctypes.byref(ctypes.c_int(each)) if isinstance(each, int) else each if isinstance(each, bytes) else each.ctypes
        for each in (*arguments, 0)
    ]
    signature = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * len(pointers))
    signature(_capsule_pointer(capsule, _capsule_name(capsule)))(*pointers)
