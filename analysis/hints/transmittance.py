"""A hint for spectra that are still in transmittance."""

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix
from spectral_pca.analysis.core.quantities import TRANSMITTANCE, UNKNOWN_Y
from spectral_pca.analysis.hints.hint import FEWEST_POINTS, Hint, HintContext
from spectral_pca.analysis.preprocessing.steps.absorbance import Absorbance

_WHY = "Transmittance is not proportional to concentration, so one substance spreads over several components."


def transmittance(context: HintContext) -> Hint | None:
    def looks_like(blank: float) -> bool:
        return context.for_any_wavelengths(("blank", blank), lambda: _looks_like_transmittance(blank, context.typical))

    if context.has(Absorbance):
        return None
    quantity = context.measured.y_quantity
    if quantity.name == TRANSMITTANCE.name:
        finding = "These spectra are in transmittance."
    elif quantity != UNKNOWN_Y or context.complete.sum() < FEWEST_POINTS:
        return None
    elif looks_like(100):
        finding = "These look like %T: they lie between 0 and 100, and their bands point down."
    elif looks_like(1):
        finding = "These look like transmittance: they lie between 0 and 1, and their bands point down."
    else:
        return None
    return context.hint_to_add(Absorbance(), "transmittance", f"{finding} {_WHY}", "Convert to absorbance", first=True)


def _looks_like_transmittance(blank: float, values: Matrix) -> bool:
    """Whether the values lie between 0 and a blank's reading, and their baseline is on top.

    Samples differ at their bands and agree at the baseline, so there the bright points vary less than the dark ones.
    """
    bottoms, middles, tops = np.quantile(values / blank, [0.005, 0.5, 0.99], axis=1)
    mean, deviation = values.mean(axis=0), values.std(axis=0)
    featureless = np.ptp(mean) <= 12 * np.median(np.abs(np.diff(mean)))
    if featureless or bottoms.min() < -0.03 or tops.max() > 1.15 or np.median(tops) < 0.6:
        return False
    dark, bright = np.quantile(mean, [0.15, 0.85])
    on_top, below = deviation[mean >= bright].mean(), deviation[mean <= dark].mean()
    height, span = np.median(middles - bottoms), np.median(tops - bottoms)
    # Absorbances often end near 1, so a fraction has to show it more clearly.
    if blank == 1:
        return bool(np.median(tops) > 0.85 and on_top < 0.8 * below and height > 0.4 * span)
    return bool((on_top < 0.9 * below and height > 0.2 * span) or (on_top < 1.5 * below and height > 0.5 * span))
