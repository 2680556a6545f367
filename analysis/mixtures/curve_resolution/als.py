"""Multivariate curve resolution by alternating least squares (MCR-ALS): X = C·S + E under constraints.

The amounts C and the spectra S are fitted in turn. Each round starts a little beyond the last, in the direction in
which the spectra were moving (the extrapolation of Ang and Gillis), which needs far fewer rounds.
"""

from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.mixtures.curve_resolution.nnls import invertible, nnls
from spectral_pca.analysis.mixtures.curve_resolution.unimodality import UnimodalAmounts

MOST_ROUNDS = 500  # our choice
SETTLED = 1e-4  # a round that lowers the squared residuals by a smaller share has gained nothing
# So many such rounds in a row end the fit. With unimodality it doesn't improve steadily, and needs more patience.
_QUIET_ROUNDS, _QUIET_UNIMODAL_ROUNDS = 3, 15
_EXACT = 1e-12  # squared residuals below this share of the data's sum of squares are rounding errors
_FIRST_LEAP, _LEAP_GROWTH = 0.5, 1.2


@dataclass(frozen=True)
class Constraints:
    """What is assumed besides non-negative amounts.

    With `closure`, each sample's amounts sum to 1. With `unimodal`, each species' amount has one maximum in the series.
    """

    non_negative: bool = True
    closure: bool = False
    unimodal: bool = False


@dataclass(frozen=True, eq=False)
class Solution:
    """amounts (n, k) and spectra (k, p). `converged` is False if the fit was still changing in the last round."""

    amounts: Matrix
    spectra: Matrix
    rounds: int
    converged: bool


def alternate(
    scores: Matrix, basis: Matrix, total: float, start: Matrix, known: int, constraints: Constraints, most_rounds: int
) -> Solution:
    """Resolves the spectra scores·basis, (n, r) by (r, p), which are in the order of their series.

    They stand for data whose sum of squares is `total`. The first `known` of the spectra `start` (k, p) never change.
    """
    by_sample = np.ascontiguousarray(scores.T)
    shape = UnimodalAmounts(constraints.closure)
    spectra, ahead, amounts = start, start, None
    best, last, leap, quiet = (np.inf, start, start), np.inf, _FIRST_LEAP, 0
    # Many solutions fit equally well. If rounding errors chose among them, the result would depend on the computer.
    rounding = _EXACT * total
    for round_ in range(1, most_rounds + 1):
        checkpoint(what="Resolving the mixtures")
        gram, products = ahead @ ahead.T, ahead @ basis.T @ by_sample
        if constraints.unimodal:
            amounts = shape(gram, products)
        else:
            amounts = nnls(gram, products, None if amounts is None else amounts > 0, constraints.closure)
        gram, products = amounts @ amounts.T, amounts @ scores @ basis
        before, spectra = spectra, _fit_spectra(gram, products, spectra, known, constraints.non_negative)
        squares = total + np.vdot(gram @ spectra - 2 * products, spectra)
        overshot = squares > last + rounding and ahead is not before
        if not overshot or constraints.unimodal:
            gain = (best[0] if constraints.unimodal else last) - squares
            quiet = quiet + 1 if gain <= SETTLED * squares + rounding else 0
        if squares < best[0] + rounding:
            best = min(squares, best[0]), amounts, spectra
        if quiet == (_QUIET_UNIMODAL_ROUNDS if constraints.unimodal else _QUIET_ROUNDS):
            return Solution(best[1].T, best[2], round_, converged=True)
        if overshot:
            ahead, leap = spectra, leap / _LEAP_GROWTH**2
        else:
            ahead, leap = spectra + leap * (spectra - before), min(leap * _LEAP_GROWTH, 1)
        last = squares
    return Solution(best[1].T, best[2], most_rounds, converged=False)


def _fit_spectra(gram: Matrix, products: Matrix, before: Matrix, known: int, non_negative: bool) -> Matrix:
    """The spectra that fit best with the amounts. A species that no sample holds keeps its spectrum, and may return."""
    fitted = gram.diagonal() > 0
    fitted[:known] = False
    if not fitted.any():
        return before
    if not fitted.all():
        products = products[fitted] - gram[fitted][:, ~fitted] @ before[~fitted]
        gram = gram[fitted][:, fitted]
    spectra = before.copy()
    spectra[fitted] = (
        nnls(gram, products, before[fitted] > 0) if non_negative else np.linalg.solve(invertible(gram), products)
    )
    return spectra
