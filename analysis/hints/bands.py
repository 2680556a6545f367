"""Hints about regions that carry no information, because the detector was saturated or there is only noise.

The search covers the whole axis, so that the result doesn't change with the selected wavelengths.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from spectral_pca.analysis.core.arrays import Mask, Matrix, Vector
from spectral_pca.analysis.core.wavelength_selection import runs, spans_in_words
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.hints.hint import MOST_EXAMINED, Hint, HintContext
from spectral_pca.analysis.preprocessing.steps.despike import NOISE_PER_BEND

_NARROWEST = 5  # points in the narrowest noisy region that is reported
# Our choices, as multiples of the usual noise. A region has to exceed the first somewhere, so that the ordinary rise of
# noise under a band gets no hint. It extends as far as it exceeds the second, so that its flanks are left out too.
_VERY_NOISY = 8
_NOISY = 4


def saturated_band(context: HintContext) -> Hint | None:
    found = context.continuous and context.for_any_wavelengths("saturation", lambda: _saturation(context))
    return _hint_to_leave_out(context, found[0], "saturated", found[1]) if found else None


def _saturation(context: HintContext) -> tuple[Mask, str] | None:
    """The saturated points, and the finding in words."""
    rows, complete = context.model.rows, context.complete
    tops = np.fmax.reduce(context.measured.values, axis=1)[rows]
    values = context.measured.values[rows[np.argsort(tops)[-MOST_EXAMINED:]]].compress(complete, axis=1)
    digit = np.diff(np.unique(values[-1])).min(initial=np.ptp(values))
    noise = NOISE_PER_BEND * np.median(np.abs(np.diff(values, 2)))
    # Clipping that repeats one number is clear from one spectrum. If noise lies on top of it, two have to show it.
    for depth, fewest in ((digit / 2, 1), (6 * noise + digit, 2)):
        flat = _flat_tops(values, depth, max(6 * depth, 8 * digit))
        if (cut := int(flat.any(axis=1).sum())) >= fewest:
            amount = f"{'at least ' if cut == MOST_EXAMINED else ''}{count(cut, 'spectrum')}"
            finding = f"is cut off flat at {values.max():.5g} in {amount}: the detector was saturated"
            return np.logical_or.reduce(flat), finding
    return None


def _flat_tops(values: Matrix, depth: float, drop: float) -> Mask:
    """Marks plateaus within `depth` of the largest value, whose sides fall by `drop`. A rounded peak is not marked.

    Noise breaks a plateau into pieces. They count as one band unless the spectrum falls to half its height in between.
    """
    ceiling, p = values.max(), values.shape[1]
    near = values >= ceiling - depth
    flat = np.zeros(values.shape, dtype=bool)
    for row in np.flatnonzero(near.sum(axis=1) >= 4):
        y = values[row]
        for start, stop in runs(near[row]) if np.median(y) < ceiling - drop else []:
            reach = max(2, (stop - start) // 4)
            beside = [y[point] for point in (start - reach, stop - 1 + reach) if 0 <= point < p]
            if stop - start >= 4 and beside and max(beside) < ceiling - drop:
                flat[row] = _bridged(near[row], y > (ceiling + np.median(y)) / 2)
                break
    return flat


def _bridged(pieces: Mask, high: Mask) -> Mask:
    """The pieces, with the gaps between those that lie in one run of `high` filled in."""
    whole = pieces.copy()
    for start, stop in runs(high):
        if len(inside := start + np.flatnonzero(pieces[start:stop])):
            whole[inside[0] : inside[-1]] = True
    return whole


def noisy_band(context: HintContext) -> Hint | None:
    """Finds a region far noisier than the rest, whose variance is largely noise and is enough to affect the fit."""
    if not context.continuous or len(context.examined) < 4:
        return None
    noise, variance = context.for_any_wavelengths("noise", lambda: _noise_and_variance(context.typical))
    usual = np.quantile(noise, 0.4)
    fitted = context.model.preprocessor.fitted[context.complete]
    band = np.zeros(len(noise), dtype=bool)
    second_differences = cache(lambda: _second_differences(context.typical))  # most spectra never need them
    for start, stop in runs(noise > _NOISY * usual):
        squares = np.sum(noise[start:stop] ** 2)
        band[start:stop] = (
            stop - start >= _NARROWEST
            and noise[start:stop].max() > _VERY_NOISY * usual
            and squares > max(0.4 * variance[start:stop].sum(), 0.002 * variance[fitted].sum())
            and _uncorrelated(second_differences()[:, start:stop])
        )
    if not band.any():
        return None
    finding = "is mostly noise"
    if usual > 1e-6 * noise.max():
        finding += f", {np.median(noise[band]) / usual:,.0f} times that of the rest of the spectrum"
    return _hint_to_leave_out(context, band, "noisy", finding)


def _noise_and_variance(values: Matrix) -> tuple[Vector, Vector]:
    """The standard deviation of the noise at each point, and the variance between the spectra."""
    noise = NOISE_PER_BEND * np.median(np.abs(_second_differences(values)), axis=0)
    return _running_median(noise), values.var(axis=0, ddof=1)


def _second_differences(values: Matrix) -> Matrix:
    return np.pad(np.diff(values - values.mean(axis=0), 2), ((0, 0), (1, 1)), mode="edge")


def _uncorrelated(second_differences: Matrix) -> bool:
    """Tells noise from sharp bands: the second differences of noise are uncorrelated three points apart."""
    units = second_differences / np.maximum(np.linalg.norm(second_differences, axis=0), np.finfo(float).tiny)
    correlations = np.einsum("ij,ij->j", units[:, 3:], units[:, :-3])
    return bool(np.mean(correlations**2) < 0.1 + 1.5 / (len(second_differences) - 1))


def _running_median(values: Vector) -> Vector:
    return np.median(sliding_window_view(np.pad(values, _NARROWEST // 2, mode="reflect"), _NARROWEST), axis=1)


def _hint_to_leave_out(context: HintContext, among_complete: Mask, kind: str, finding: str) -> Hint | None:
    x, fitted, recipe = context.measured.x, context.model.preprocessor.fitted, context.recipe
    band = np.zeros(len(x), dtype=bool)
    band[context.complete] = among_complete
    if not (band & fitted).any() or not (fitted & ~band).any():
        return None
    spans = [span for span, run in zip(spans_in_words(x, band), runs(band), strict=True) if fitted[slice(*run)].any()]
    where = f"{listed(spans)} {context.measured.x_quantity.unit}".strip()
    remedied = replace(recipe, wavelengths=recipe.wavelengths.without(band, x))
    return Hint(f"{kind}:{spans[0]}", f"The signal at {where} {finding}.", f"Leave out {where}", remedied)
