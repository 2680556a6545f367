"""Flags for spectra that don't belong with the rest. Only the user removes them."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from analysis.arrays import Mask, Matrix, Vector
from analysis.distances import q_residuals
from analysis.factor_space import EXACT
from analysis.pca import PcaModel
from analysis.robust import FEWEST, RobustDistances, robust_distances
from analysis.spectra import Spectra
from analysis.wording import listed

OUTLIER_RATIO = 3
_SMALL_SET = 12
_MOST_ALLOWANCE = 100  # a residual ten times the usual is no fit, however far the model has to reach


@dataclass(frozen=True, eq=False)
class Flags:
    """For each of a model's n training spectra, its robust distance in multiples of the limit, and its flag.

    An outlier is far beyond the limit, and the sound spectra can't rebuild it. An extreme spectrum is beyond the
    limit, but they can. `judged` is false where there are too few spectra to tell, and then all ratios are 0.
    """

    samples: tuple[str, ...]
    ratio: Vector
    is_outlier: Mask
    is_extreme: Mask
    judged: bool = True

    @property
    def outliers(self) -> tuple[str, ...]:
        return tuple(compress(self.samples, self.is_outlier))

    @property
    def extremes(self) -> tuple[str, ...]:
        return tuple(compress(self.samples, self.is_extreme))

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.judged:
            return (f"Outliers can't be told among fewer than {FEWEST} different spectra.",)
        notes = []
        if names := self.outliers:
            verb = "is an outlier" if len(names) == 1 else "are outliers"
            notes.append(f"{listed(names)} {verb}, unlike the other spectra, and still in the fit.")
        if names := self.extremes:
            verb = "is" if len(names) == 1 else "are"
            notes.append(f"{listed(names)} {verb} extreme: far from the centre, but made of the same components.")
        return tuple(notes)


def flag(model: PcaModel, spectra: Spectra) -> Flags:
    """Judges the training spectra of a model that was fitted to `spectra`. Its number of components plays no part."""
    treatment, samples = model.treatment, model.samples
    centred = treatment.apply(spectra.take(model.rows))
    found = robust_distances(centred)
    if found is None:
        none = np.zeros(len(samples), dtype=bool)
        return Flags(samples, np.zeros(len(samples)), none, none, judged=False)
    allowance = _allowance(centred, found)
    usual = np.maximum(allowance, _gain(centred, treatment.mean / treatment.scale)) * np.median(found.q)
    fits = (found.q_weight * found.q <= found.limit) | (found.q <= 2 * usual)
    along = found.d2_weight * found.d2 > found.q_weight * found.q / allowance
    far = found.ratio > OUTLIER_RATIO
    return Flags(samples, found.ratio, far & ~fits, fits & (far | (found.ratio > 1) & along))


def _allowance(centred: Matrix, found: RobustDistances) -> Vector:
    """How much more Q a sound spectrum has for lying far out, where the loadings' own errors are magnified.

    That is 1 + D²/n. A foreign band also raises D², along minor factors, but adds little to the length of the
    scores, so that length beside the usual one bounds the allowance. A small set has no minor factors, but can by
    chance lie nearly flat along a major one.
    """
    allowance = np.minimum(found.d2 / found.fitted, _MOST_ALLOWANCE)
    if found.fitted <= _SMALL_SET:
        return 1 + allowance
    sound = found.ratio <= np.quantile(found.ratio, 0.75)
    centre = sound / sound.sum() @ centred
    lengths = q_residuals(centred) - 2 * (centred @ centre) + centre @ centre
    reach = np.maximum(lengths - found.q, 0) / max(np.median(lengths), np.median(found.q), 1 / found.q_weight)
    return 1 + np.minimum(allowance, reach)


def _gain(centred: Matrix, mean: Vector) -> Vector:
    """How much more Q a spectrum has for being taken at a higher gain, which magnifies its noise too."""
    squares = q_residuals(centred) + 2 * (centred @ mean) + mean @ mean
    return np.minimum(squares / max(np.median(squares), squares.max() * EXACT), _MOST_ALLOWANCE)
