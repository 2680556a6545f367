"""The `Hint` class, and the data that all the checks for hints share."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix
from spectral_pca.analysis.core.blocks import missing_in
from spectral_pca.analysis.core.caching import ResultCache
from spectral_pca.analysis.core.quantities import MASS_TO_CHARGE
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.pca.model import PcaModel
from spectral_pca.analysis.preprocessing.fitted import preprocessed
from spectral_pca.analysis.preprocessing.recipe import MOST_STEPS, Recipe
from spectral_pca.analysis.preprocessing.steps.absorbance import Absorbance
from spectral_pca.analysis.preprocessing.steps.crop import Crop
from spectral_pca.analysis.preprocessing.steps.despike import Despike
from spectral_pca.analysis.preprocessing.steps.step import Step

MOST_EXAMINED = 200  # spectra; a larger training set is sampled, to keep the hints quick
FEWEST_POINTS = 20  # with fewer, a spectrum has no shape to judge


@dataclass(frozen=True)
class Hint:
    """A message, and a `recipe` that fixes the problem, whose button has the label `remedy`.

    `key` stays the same for as long as the problem does, so that the user can dismiss the hint.
    """

    key: str
    text: str
    remedy: str
    recipe: Recipe


@dataclass(frozen=True, eq=False)
class HintContext:
    """The whole data set as `measured` (at most cropped, converted and despiked) and as `preprocessed`."""

    model: PcaModel
    measured: Spectra
    preprocessed: Spectra
    for_any_wavelengths: ResultCache
    """Keeps what depends only on `measured` and the training rows, so that a new selection of wavelengths is quick."""

    @classmethod
    def gather(cls, spectra: Spectra, model: PcaModel, cached: ResultCache) -> "HintContext":
        recipe = model.preprocessor.recipe
        leading = tuple(takewhile(lambda step: isinstance(step, Crop | Absorbance | Despike), recipe.active_steps))
        measured = preprocessed(spectra, replace(recipe, steps=leading), cached)
        finished = measured if leading == recipe.active_steps else preprocessed(spectra, recipe, cached)
        setting = "hints", leading, model.rows.tobytes()
        return cls(model, measured, finished, lambda key, compute: cached((setting, key), compute))

    @property
    def recipe(self) -> Recipe:
        return self.model.preprocessor.recipe

    @cached_property
    def examined(self) -> Indices:
        """Indices into the training set: all of it, or a seeded random sample if it is large."""
        n = len(self.model.rows)
        return np.sort(np.random.default_rng(0).permutation(n)[:MOST_EXAMINED])

    @cached_property
    def complete(self) -> Mask:
        """The points that every training spectrum has, as measured."""
        return ~missing_in(self.measured.values, self.model.rows)[0]

    @cached_property
    def typical(self) -> Matrix:
        """The examined spectra as measured, at the complete points."""
        return self.measured.values[self.model.rows[self.examined]].compress(self.complete, axis=1)

    @cached_property
    def continuous(self) -> bool:
        """Whether the spectra are smooth curves, and not lines such as masses, where neighbours are unrelated."""
        if self.complete.sum() < FEWEST_POINTS or self.measured.x_quantity == MASS_TO_CHARGE:
            return False
        some = self.measured.take(self.model.rows[self.examined[:: 1 + len(self.examined) // 15]])
        spikes = self.for_any_wavelengths("spikes", lambda: np.count_nonzero(spike_heights(some, Despike()), axis=1))
        return bool(np.median(spikes) < 8)

    def has(self, *kinds: type[Step]) -> bool:
        return any(isinstance(step, kinds) for step in self.recipe.active_steps)

    def hint_to_add(self, step: Step, key: str, text: str, remedy: str, *, first: bool = False) -> Hint | None:
        """A hint that adds the step, in place of any switched-off step of its kind. None if the recipe is full."""
        others = tuple(other for other in self.recipe.steps if other.on or other.name != step.name)
        if len(others) == MOST_STEPS:
            return None
        return Hint(key, text, remedy, replace(self.recipe, steps=(step, *others) if first else (*others, step)))


def spike_heights(spectra: Spectra, despike: Despike) -> Matrix:
    """How much despiking removes from each point (n, p)."""
    return np.nan_to_num(spectra.values - despike.apply(spectra, np.ones(len(spectra.x), dtype=bool), None).values)
