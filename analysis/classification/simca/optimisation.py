"""Chooses a class's number of components and sets its gross outliers aside, in turn, until neither changes.

The procedure and its bounds are ours.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import compress

import numpy as np

from spectral_pca.analysis.classification.simca.outliers import outlier_ratios
from spectral_pca.analysis.classification.training.subset_pca import SubsetPca, fit_subset
from spectral_pca.analysis.classification.training.training_set import TrainingSet
from spectral_pca.analysis.core.arrays import Mask, Vector
from spectral_pca.analysis.core.caching import ResultCache
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.pca.model import COMPONENTS_FITTED, PcaModel
from spectral_pca.analysis.pca.outliers.robust import GROSS_OUTLIER_RATIO
from spectral_pca.analysis.pca.rank import suggest
from spectral_pca.analysis.pca.subspace import components_above_white_noise, last_clear_step

MOST_CLASS_COMPONENTS = 8  # our choice; the user can ask for more
_MOST_ROUNDS = 5  # our choice


@dataclass(frozen=True)
class Round:
    """One round: how many spectra were fitted, the number of components and its reason, and the outliers found.

    `set_aside` are the outliers that the next fit leaves out, and `ratios` are their distances in multiples of the
    limit. `spared` are outliers that the user asked to keep.
    """

    spectra: int
    components: int
    reason: str
    set_aside: tuple[str, ...] = ()
    ratios: tuple[float, ...] = ()
    spared: tuple[str, ...] = ()

    @property
    def sentence(self) -> str:
        parts = [f"{count(self.components, 'component')} from {count(self.spectra, 'spectrum')}.", self.reason]
        parts.append(f"Set aside: {listed(self.set_aside)}." if self.set_aside else "No outlier is set aside.")
        return " ".join([*parts, f"Kept as you asked: {listed(self.spared)}."] if self.spared else parts)


def optimise(training: TrainingSet, offered: Mask, cached: ResultCache) -> tuple[SubsetPca, tuple[Round, ...]]:
    """The final PCA and the rounds that led to it. Only `offered` spectra are used."""
    spectra, overrides = training.spectra, training.overrides
    subset = fit_subset(spectra, training.recipe, offered, COMPONENTS_FITTED, cached)
    candidates, first = np.flatnonzero(offered), subset.centred

    @cache
    def ratios(k: int) -> Vector:
        ratio = np.zeros(len(spectra))
        if overrides.trim:
            ratio[candidates] = outlier_ratios(first, training.specimens[candidates], k)
        return ratio

    rounds: list[Round] = []
    kept, protected = offered, training.named(overrides.keep)
    while True:
        k, reason = _number_of_components(subset.pca, training.specimens_in(kept), overrides.components)
        gross = ratios(k) > GROSS_OUTLIER_RATIO
        aside = gross & ~protected
        # The rounds can alternate between two results for ever. In that case the current fit is final.
        if len(rounds) == _MOST_ROUNDS - 1 or _names(training, aside) in (each.set_aside for each in rounds[:-1]):
            aside = offered & ~kept
        found_at = tuple(ratios(k)[aside].tolist())
        rounds.append(
            Round(int(kept.sum()), k, reason, _names(training, aside), found_at, _names(training, gross & protected))
        )
        if np.array_equal(kept, offered & ~aside):
            return replace(subset, pca=subset.pca.first(k)), tuple(rounds)
        kept = offered & ~aside
        subset = fit_subset(spectra, training.recipe, kept, COMPONENTS_FITTED, cached)


def choose_components(model: PcaModel, specimens: int, most: int) -> tuple[int, str]:
    """The number of components for a class model, and the reason as a sentence.

    The limits are cross-validated, so one component too many costs little. One too few leaves the class's own drift in
    Q, where it hides foreign bands. So the scree plot's suggestion is only the minimum, and every further component
    above white noise is added.
    """
    room = min(most, specimens // 2, model.components, len(model.x) - 1)
    # Faint components need three specimens each. Two are enough for those before a large drop in the eigenvalues.
    allowed = max(1, min(room, specimens // 3), last_clear_step(model.eigenvalues, room))
    suggested = suggest(model).components
    structured = components_above_white_noise(model.eigenvalues, len(model.scores), len(model.x), allowed + 1)
    wanted = max(suggested, structured)
    if wanted > allowed:
        size = f"{count(specimens, 'specimen')} at {count(len(model.x), 'wavelength')}"
        bound = "a model takes at most" if allowed == most else f"{size} support only"
        return allowed, f"The spectra hold more components, but {bound} {allowed}."
    if wanted == 0:
        return 1, "No component stands above the noise, and a model needs one."
    if structured > suggested:
        above_noise = count(wanted, "component")
        return wanted, f"{above_noise} can be told from white noise; the scree plot suggests {suggested}."
    return wanted, f"The scree plot suggests {count(wanted, 'component')}."


def _number_of_components(model: PcaModel, specimens: int, fixed: int | None) -> tuple[int, str]:
    if fixed is None:
        return choose_components(model, specimens, MOST_CLASS_COMPONENTS)
    # Holding out one specimen to set the limit costs one component, and centring costs another.
    return max(1, min(fixed, specimens - 2, model.components)), "You chose that number."


def _names(training: TrainingSet, rows: Mask) -> tuple[str, ...]:
    return tuple(compress(training.spectra.names, rows))
