"""The asymmetric least squares baseline of many spectra at once.

The method, its start and its rule for stopping are those of `asls` in pybaselines (Eilers and others, 2005). That takes
one spectrum at a time, and benchmarks/bench_steps.py shows how much longer it needs.
"""

import numpy as np

from spectral_pca.analysis.core.arrays import Mask, Matrix
from spectral_pca.analysis.core.progress import checkpoint

_MOST_ROUNDS, _TOLERANCE = 51, 1e-3  # as in pybaselines
# These two were found by timing, and affect only the speed. Below that many spectra, LAPACK is quicker.
_FEWEST_TOGETHER = 200
_BATCH_VALUES = 2_000_000


def asymmetric_baselines(values: Matrix, stiffness: float, asymmetry: float) -> Matrix:
    """For each row y, the z that minimises Σw(y − z)² + stiffness·Σ(Δ²z)².

    The weight w is `asymmetry` where y is above z, and 1 − that elsewhere.
    """
    curves, size = np.empty(values.shape), max(1, _BATCH_VALUES // values.shape[1])
    memory = np.empty((3, values[:size].size))  # every round works in this, since fresh memory is slow to fetch
    for start in range(0, len(values), size):
        _iterate(values[start : start + size], stiffness, asymmetry, memory, out=curves[start : start + size])
    return curves


def _iterate(values: Matrix, stiffness: float, asymmetry: float, memory: Matrix, out: Matrix) -> None:
    """Solves and reweights until each spectrum's weights have settled. Here the spectra are columns, (p, m)."""
    y, unsettled = np.ascontiguousarray(values.T), np.arange(len(values))
    penalty, above = _penalty(len(y)), np.zeros(y.shape, dtype=bool)
    for done in range(1, _MOST_ROUNDS + 1):
        checkpoint()
        weights, z, spare = (each[: y.size].reshape(y.shape) for each in memory)
        if_above, if_below = (1, 1) if done == 1 else (asymmetry, 1 - asymmetry)
        np.multiply(above, (if_above - if_below) / stiffness, out=weights)
        weights += if_below / stiffness
        np.multiply(weights, y, out=z)
        if len(unsettled) >= _FEWEST_TOGETHER:
            _solve_together(penalty, weights, z, spare)
        else:
            _solve_each(penalty, weights, z)
        before, above = above, y > z
        settled = (done > 1) & _hardly_changed(before, above, asymmetry) | (done == _MOST_ROUNDS)
        if settled.any():
            out[unsettled[settled]] = z.compress(settled, axis=1).T
            y, above = y.compress(~settled, axis=1), above.compress(~settled, axis=1)
            unsettled = unsettled[~settled]
        if not len(unsettled):
            return


def _hardly_changed(before: Mask, above: Mask, asymmetry: float) -> Mask:
    """Whether ‖Δw‖ < tolerance·‖w‖ in each column, given which points (p, m) were above the curve and which are."""
    n_above, n_changed = (each.sum(axis=0, dtype=np.int32) for each in (before, before != above))
    squares = n_above * asymmetry**2 + (len(above) - n_above) * (1 - asymmetry) ** 2
    return np.asarray(n_changed * (1 - 2 * asymmetry) ** 2 < _TOLERANCE**2 * squares)


def _penalty(points: int) -> Matrix:
    """The diagonal of DᵀD for second differences D, and the two diagonals below it, as (3, p)."""
    rows, bands = np.ones(points - 2), np.zeros((3, points))
    bands[0], bands[1, :-1], bands[2, :-2] = np.convolve(rows, [1, 4, 1]), np.convolve(rows, [-2, -2]), 1
    return bands


def _solve_each(penalty: Matrix, weights: Matrix, right: Matrix) -> None:
    """Solves (W + DᵀD)·z = right for each column of the weights and of `right`, which becomes z."""
    from scipy.linalg import solveh_banded  # slow to import

    for own, column in zip(weights.T, right.T, strict=True):
        bands = penalty.copy(order="F")
        bands[0] += own
        column[:] = solveh_banded(bands, column, overwrite_ab=True, lower=True, check_finite=False)


def _solve_together(penalty: Matrix, weights: Matrix, right: Matrix, spare: Matrix) -> None:
    """The same by the Cholesky factorisation L·E·Lᵀ, with each operation done for all columns at once.

    The outer diagonal of DᵀD is 1, so that of L is 1/E, and needs no array of its own. The factors overwrite
    `weights` and `spare`.
    """
    weights += penalty[0, :, None]
    zeros = [np.zeros(right.shape[1])] * 2
    # The rows, and two of zeros that indices reach beyond either end. `inverse` becomes 1/E, and `beside` L[i, i − 1].
    inverse, beside, z = ([*each, *zeros] for each in (weights, spare, right))
    coupling, product = np.empty((2, right.shape[1]))
    for i, entry in enumerate([0, *penalty[1, :-1].tolist()]):
        np.subtract(entry, beside[i - 1], out=coupling)
        np.multiply(coupling, inverse[i - 1], out=beside[i])
        inverse[i] -= np.multiply(coupling, beside[i], out=product)
        inverse[i] -= inverse[i - 2]
        np.divide(1.0, inverse[i], out=inverse[i])
        z[i] -= np.multiply(coupling, z[i - 1], out=product)
        z[i] -= z[i - 2]
        z[i] *= inverse[i]
    for i in reversed(range(len(right))):
        z[i] -= np.multiply(beside[i + 1], z[i + 1], out=product)
        z[i] -= np.multiply(inverse[i], z[i + 2], out=product)
