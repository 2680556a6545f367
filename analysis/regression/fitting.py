"""Fits a recipe and a regression to many subsets of a calibration set. Each learns from its own spectra alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, TypeAlias

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.caching import ResultCache, no_cache, recent_results
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor, learn
from spectral_pca.analysis.preprocessing.pipeline import PreprocessingRun, run_steps
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.regression.latent import LatentFits, TrainingSets
from spectral_pca.analysis.regression.pcr import fit_pcr
from spectral_pca.analysis.regression.pls import fit_pls
from spectral_pca.analysis.regression.references import References

Method: TypeAlias = Literal["pls", "pcr"]
METHODS: dict[Method, Callable[[TrainingSets, int], LatentFits]] = {"pls": fit_pls, "pcr": fit_pcr}

_VALUES_PER_BATCH = 4_000_000  # in each array of the fits that are made together; our choice, to bound the memory
_CONSTANT = 1e-12  # a subset with this share of a wavelength's whole sum of squares has only rounding errors there


@dataclass(frozen=True, eq=False)
class Batch:
    """The fits of the subsets with these `numbers`."""

    numbers: Indices
    sets: TrainingSets
    fits: LatentFits

    @property
    def predicted(self) -> Matrix:
        """Each subset's predictions (m, k, n) for all rows, with 1 to k components."""
        return self.sets.response_means[:, None, None] + np.cumsum(self.fits.scores * self.fits.slopes[..., None], 1)


@dataclass(frozen=True, eq=False)
class CalibrationSet:
    """The n spectra that have reference values. `preprocessor` is fitted to them all, and gives `centred` (n, p)."""

    spectra: Spectra
    response: Vector
    specimens: Indices
    preprocessor: FittedPreprocessor
    centred: Matrix

    @classmethod
    def of(
        cls, spectra: Spectra, references: References, recipe: Recipe, cached: ResultCache = no_cache
    ) -> "CalibrationSet":
        preprocessor, centred = learn(spectra, recipe, references.rows, cached)
        members = spectra.take(references.rows)
        return cls(members, references.response, references.specimens.numbers, preprocessor, centred)

    def fit_subsets(self, members: Mask, method: Method, k: int) -> Iterator[Batch]:
        """Fits k components to each subset that `members` (m, n) marks, with its own steps, mean and scale."""
        size = max(1, _VALUES_PER_BATCH // (k * max(self.centred.shape)))
        for numbers, values in self._preprocessed_for(members):
            for start in range(0, len(numbers), size):
                batch = numbers[start : start + size]
                sets = self._training_sets(values, members[batch])
                yield Batch(batch, sets, METHODS[method](sets, k))

    def _preprocessed_for(self, members: Mask) -> Iterator[tuple[Indices, Matrix]]:
        """Groups the subsets in which the steps learn the same, and gives all n spectra as each group prepares them."""
        preprocessor = self.preprocessor
        if members.all() or all(step.learned is None for step in preprocessor.steps):
            yield np.arange(len(members)), self.centred
            return
        cached = recent_results(6 * len(preprocessor.steps))  # a run caches three results for each step

        def run(number: int) -> tuple[int, PreprocessingRun]:
            checkpoint()
            return number, run_steps(self.spectra, np.flatnonzero(members[number]), preprocessor.recipe, cached)

        def learned(numbered: tuple[int, PreprocessingRun]) -> list[bytes]:
            return [step.learned.tobytes() for step in numbered[1].steps if step.learned is not None]

        for _, group in groupby(map(run, range(len(members))), learned):
            runs = dict(group)
            values = preprocessor.centre(next(iter(runs.values())).preprocessed)
            if failed := [self.spectra.names[row] for row in np.flatnonzero(np.isnan(values).any(axis=1))]:
                raise UserError(
                    f"The preprocessing fails on {listed(failed)} once it is learned from the other spectra."
                    " Exclude those spectra, or change the steps."
                )
            yield np.array(list(runs)), values

    def _training_sets(self, values: Matrix, members: Mask) -> TrainingSets:
        sizes, scale = members.sum(axis=1, keepdims=True), self.preprocessor.scale
        means = members / sizes @ values
        factors = np.ones_like(means)
        if (scaling := self.preprocessor.recipe.scale) != "none":
            squares = members.astype(float) @ values**2 - sizes * means**2
            varies = squares > _CONSTANT * np.vecdot(values.T, values.T)
            deviation = np.sqrt(np.abs(squares) / (sizes - 1)) * scale
            np.divide(scale, deviation if scaling == "auto" else np.sqrt(deviation), out=factors, where=varies)
        # The mean was subtracted with an error, and so is each component.
        rounding = self.preprocessor.rounding(len(values)) + 1e-12 * float(np.linalg.norm(values))
        return TrainingSets(values, self.response, members, means, factors, rounding)
