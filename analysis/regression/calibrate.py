"""Makes a calibration: cross-validates it, fits it to the whole calibration set, and tests it on held-out samples."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import special

from spectral_pca.analysis.core.arrays import Indices, Mask, Vector
from spectral_pca.analysis.core.caching import ResultCache, no_cache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count, listed, number
from spectral_pca.analysis.pca.hotelling_t2_and_q import LEVEL, Distances
from spectral_pca.analysis.pca.prediction_limits import limits_from_held_out
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.regression.accuracy import CHANCE, Accuracy, beats_the_mean, rounded_like
from spectral_pca.analysis.regression.cross_validation import (
    COMPONENTS_TRIED,
    FOLDS,
    CrossValidation,
    cross_validate,
    most_components,
    training_members,
)
from spectral_pca.analysis.regression.fitting import CalibrationSet, Method
from spectral_pca.analysis.regression.latent import LatentFits, vip_scores
from spectral_pca.analysis.regression.model import Calibration, Predictions
from spectral_pca.analysis.regression.references import References
from spectral_pca.analysis.regression.search import RecipeSearch
from spectral_pca.analysis.regression.suspects import Mistyped, find_mistyped, odd_spectra
from spectral_pca.analysis.validation.conformal import has_enough_specimens, interval_half_width
from spectral_pca.analysis.validation.folds import group_k_fold
from spectral_pca.analysis.validation.metrics import root_mean_square_error

LEAVE_ONE_OUT = 0
"""In place of a number of folds: each specimen is a fold of its own."""

_LIMIT_LEVEL = (1 + LEVEL) / 2  # for T² and for Q, so that at least 95 % of ordinary spectra pass both (Bonferroni)
_BLOCK = 2_000_000  # values predicted at a time (our choice), so that a large map is never copied whole
_MOST_FOLDS = 1000  # our choice; the work grows as the folds times the spectra, and more folds change nothing


@dataclass(frozen=True, eq=False)
class CalibrationFit:
    """All that doesn't depend on how many components are kept. `whole` is one fit to the whole calibration set."""

    references: References
    method: Method
    samples: CalibrationSet
    whole: LatentFits
    validation: CrossValidation
    mistyped: Mistyped

    @property
    def most_components(self) -> int:
        return len(self.validation.predicted)


def fit_calibration(
    spectra: Spectra,
    references: References,
    recipe: Recipe,
    method: Method = "pls",
    n_folds: int = FOLDS,
    at_least: int = 1,
    cached: ResultCache = no_cache,
) -> CalibrationFit:
    """Fits and cross-validates 20 components, or as many as the data hold; more if `at_least` asks for them."""
    samples = CalibrationSet.of(spectra, references, recipe, cached)
    (n, p), specimens = samples.centred.shape, len(references.specimens)
    if (n_folds := min(n_folds or specimens, specimens)) > _MOST_FOLDS:
        raise UserError(f"That makes {n_folds:,} folds, and the limit is {_MOST_FOLDS:,}. Ten are enough for so many.")
    folds = group_k_fold(samples.specimens, n_folds)
    if at_least > (most := most_components(training_members(folds), p)):
        raise UserError(
            f"{count(at_least, 'component')} can't be cross-validated: {count(n, 'spectrum')} in {n_folds} folds"
            f" at {count(p, 'wavelength')} allow at most {most}."
        )
    k = min(max(at_least, COMPONENTS_TRIED), most)
    whole = next(samples.fit_subsets(np.ones((1, n), dtype=bool), method, k)).fits
    if not (rank := int(whole.scores[0].any(axis=1).sum())):
        raise UserError(f"Nothing in these spectra varies with “{references.name}”, so no model can be fitted.")
    if at_least > rank:
        raise UserError(
            f"{count(at_least, 'component')} can't be fitted: these spectra hold only {rank} for “{references.name}”."
        )
    validation = cross_validate(samples, folds, method, rank)
    return CalibrationFit(references, method, samples, whole, validation, find_mistyped(samples, validation, method))


@dataclass(frozen=True, eq=False)
class CalibrationResult:
    """A fit with k components kept, and what it says of its data set's N `spectra`.

    If a `search` chose the recipe, the stated errors are those of its outer folds.
    """

    name: str
    spectra: Spectra
    fit: CalibrationFit
    k: int
    search: RecipeSearch | None = None

    @property
    def recipe(self) -> Recipe:
        return self.fit.samples.preprocessor.recipe

    @property
    def cross_validated(self) -> Vector:
        """The predictions (n,) for the calibration set, each by a model that had not seen it."""
        return self.fit.validation.predicted[self.k - 1]

    @cached_property
    def calibration(self) -> Calibration:
        fit, k, response = self.fit, self.k, self.fit.samples.response
        unseen = self.search.predicted if self.search else self.cross_validated
        specimens, centred = len(fit.references.specimens), fit.samples.centred
        held_out, usual = fit.validation.distances(k), ~self.is_odd
        limits = limits_from_held_out(
            Distances(held_out.t2[usual], held_out.q[usual]),
            len(np.unique(fit.samples.specimens[usual])),
            float(np.vdot(centred, centred)) / (len(centred) - 1),
            _LIMIT_LEVEL,
        )
        # The model may be handed to others, so it names none of its samples.
        anonymous = Recipe(self.recipe.active_steps, self.recipe.wavelengths, self.recipe.scale)
        measured = fit.samples.spectra.values
        return Calibration(
            self.name,
            fit.references.name,
            fit.method,
            replace(fit.samples.preprocessor, recipe=anonymous, notes=()),
            fit.whole.rotations[0, :k],
            fit.whole.loadings[0, :k],
            fit.whole.scores[0, :k].var(axis=1, ddof=1),
            fit.whole.slopes[0, :k],
            float(response.mean()),
            root_mean_square_error(response, unseen),
            interval_half_width(unseen - response, specimens, k, LEVEL),
            beats_the_mean(response, unseen, fit.validation.error_of_the_mean, specimens),
            limits,
            (float(response.min()), float(response.max())),
            len(response),
            specimens,
            float(np.nanmedian(measured[:: 1 + len(measured) // 50])),
            fit.references.unit,
        )

    @property
    def vip(self) -> Vector:
        """The importance (p,) of each fitted wavelength."""
        explained = self.calibration.slopes**2 * self.calibration.score_variances
        return vip_scores(self.fit.whole.weights[0, : self.k], explained)

    @cached_property
    def is_odd(self) -> Mask:
        """The spectra (n,) of the calibration set that are very unlike the others."""
        return odd_spectra(self.fit.validation.distances(self.k))

    @cached_property
    def predictions(self) -> Predictions:
        """For all N spectra: cross-validated in the calibration set, and NaN where too many values are missing."""
        rows, held_out = self.fit.references.rows, self.fit.validation.distances(self.k)
        found = np.empty((3, len(self.spectra)))
        found[:, rows] = self.cross_validated, held_out.t2, held_out.q
        others, size = np.setdiff1d(np.arange(len(self.spectra)), rows), max(1, _BLOCK // len(self.spectra.x))
        for start in range(0, len(others), size):
            checkpoint()
            new = self.calibration.predict_where_possible(self.spectra.take(others[start : start + size]))
            found[:, others[start : start + size]] = new.value, new.t2, new.q
        value, t2, q = found
        return Predictions(self.calibration, self.spectra.names, value, t2, q)

    @property
    def residuals(self) -> Vector:
        """Predicted − measured (N,), or NaN where either is missing."""
        return self.predictions.value - self.fit.references.values

    @cached_property
    def test_rows(self) -> Indices:
        """The held-out samples that have a reference value and a prediction."""
        rows = np.unique(self.spectra.rows_named(self.recipe.held_out))
        return rows[np.isfinite(self.residuals[rows])]

    @cached_property
    def unreferenced_rows(self) -> Indices:
        """The samples that have no reference value, other than excluded ones."""
        rows = np.union1d(self.recipe.training_rows(self.spectra), self.spectra.rows_named(self.recipe.held_out))
        return rows[np.isnan(self.fit.references.values[rows])]

    @property
    def mistyped_rows(self) -> Indices:
        return self.fit.references.rows[self.fit.mistyped.places]

    @property
    def accuracy(self) -> Accuracy:
        """The figures of the cross-validation. Its `rmse` is the RMSECV."""
        return Accuracy.of(self.fit.samples.response, self.cross_validated)

    @property
    def test_accuracy(self) -> Accuracy | None:
        """The figures of the held-out samples, if there are any. Its `rmse` is the RMSEP."""
        rows = self.test_rows
        return Accuracy.of(self.fit.references.values[rows], self.predictions.value[rows]) if len(rows) else None

    def figures(self) -> tuple[list[str], list[list[str]]]:
        """A header, and a row of figures as text for the cross-validation and for any held-out samples."""
        tests = {"Cross-validation (RMSECV)": self.accuracy, "Held out (RMSEP)": self.test_accuracy}
        rows = [[title, *found.as_text()] for title, found in tests.items() if found]
        return ["Tested by", "Spectra", "RMSE", "Bias", "R²", "RPD"], rows

    @property
    def suspects(self) -> list[tuple[str, Indices]]:
        """A warning about any mistyped values and one about any odd spectra, each with its rows."""
        found = [(self._mistyped_note(), self.mistyped_rows)] if len(self.mistyped_rows) else []
        if len(odd := self.fit.references.rows[self.is_odd]):
            found.append((f"Very unlike the other spectra, but still in the fit: {self._named(odd)}.", odd))
        return found

    def _mistyped_note(self) -> str:
        references, mistyped, rows = self.fit.references, self.fit.mistyped, self.mistyped_rows
        doubts = (
            f"{self.spectra.names[row]} ({number(references.values[row])}, where its spectrum suggests"
            f" {rounded_like(expected, mistyped.error)})"
            for row, expected in zip(rows.tolist(), mistyped.expected.tolist(), strict=True)
        )
        looks = "value that looks" if len(rows) == 1 else "values that look"
        return f"Check the reference {looks} mistyped: {listed(doubts, 4)}."

    @property
    def cautions(self) -> list[str]:
        """What limits the trust in the stated error, other than the suspects."""
        cautions, specimens = [], self.calibration.n_specimens
        if not has_enough_specimens(specimens, LEVEL):
            cautions.append(f"With only {specimens} specimens, the interval is rough, and assumes normal errors.")
        references = self.fit.references
        repeated = self.test_rows[np.isin(references.values[self.test_rows], references.response)]
        if len(repeated) and references.specimens.has_replicates:
            cautions.append(
                f"Held out, but with the reference value of a fitted sample: {self._named(repeated)}. If they are"
                " replicates, the RMSEP is too small. Hold out whole specimens."
            )
        if len(rows := self.test_rows):
            outside = int(np.sum(np.abs(self.residuals[rows]) > self.calibration.half_width))
            if outside and special.bdtrc(outside - 1, len(rows), 1 - LEVEL) < CHANCE:
                cautions.append(
                    f"{outside:,} of {count(len(rows), 'held-out sample')} fall outside their intervals, which is more"
                    " than chance explains. The stated error may not hold for samples like them."
                )
        return cautions

    def _named(self, rows: Indices) -> str:
        return listed(self.spectra.names[row] for row in rows.tolist())

    @property
    def notes(self) -> list[str]:
        suspects = [warning for warning, _ in self.suspects]
        return [*suspects, *self.cautions, *self.fit.references.notes, *self.fit.samples.preprocessor.notes]
