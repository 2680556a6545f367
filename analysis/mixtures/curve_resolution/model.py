"""Resolves a data set into species: from the recipe and the settings to spectra, amounts and the lack of fit."""

from dataclasses import dataclass, replace

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Matrix, Vector
from spectral_pca.analysis.core.caching import ResultCache, no_cache
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.threads import one_blas_thread
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.mixtures.curve_resolution.als import MOST_ROUNDS, Constraints, Solution, alternate
from spectral_pca.analysis.mixtures.curve_resolution.ambiguity import Ambiguity, Band, ambiguity
from spectral_pca.analysis.mixtures.curve_resolution.known import (
    absent_species,
    known_spectra,
    resize_for_closure,
    unit_rows,
)
from spectral_pca.analysis.mixtures.curve_resolution.nnls import nnls
from spectral_pca.analysis.mixtures.curve_resolution.purest import purest_rows
from spectral_pca.analysis.mixtures.curve_resolution.series import series_column, series_order
from spectral_pca.analysis.mixtures.curve_resolution.species import SpeciesCount, count_species
from spectral_pca.analysis.mixtures.preparation import linear_recipe
from spectral_pca.analysis.pca.model import PcaModel, fit
from spectral_pca.analysis.preprocessing.fitted import FittedPreprocessor, preprocessed
from spectral_pca.analysis.preprocessing.recipe import Recipe

MOST_SPECIES = 12  # our choice: more can't be told apart in a plot, and the bands take seconds
# Spectra may be negative by default if their negative parts are this share of their size. Our choice: noise and a poor
# blank stay below it, and derivatives and difference spectra are far above.
_CLEARLY_NEGATIVE = 0.1
_BLOCK = 500_000  # values at a time, so that the residuals never take as much memory as the spectra


@dataclass(frozen=True)
class Settings:
    """What the user asks for. None leaves a choice to the data.

    `order_by` is the column that puts the samples in series, or "" for the file's order.
    """

    species: int | None = None
    non_negative: bool | None = None
    closure: bool = False
    unimodal: bool = False
    order_by: str | None = None
    most_rounds: int = MOST_ROUNDS


@dataclass(frozen=True, eq=False)
class Resolved:
    """The preprocessed spectra in `rows` of a data set, as amounts (n, k) times the species' spectra (k, p).

    The first species are the `known` ones, and the others are in the order of their maxima. `order` sorts the
    samples into their series. `residual_sizes` (n,) and `noise` (p,) are the residuals' root mean squares by sample and
    by wavelength. A lack of fit is ‖X − C·S‖/‖X‖, and PCA's is that of k uncentred components, which nothing can beat.
    `negative_share` is the size of the data's negative parts, over their whole size. `has_constant_total` says that
    each sample's amounts sum to 1: exactly under closure, and otherwise nearly.
    """

    samples: tuple[str, ...]
    rows: Indices
    order: Indices
    preprocessor: FittedPreprocessor
    suggested: SpeciesCount
    constraints: Constraints
    has_constant_total: bool
    known: tuple[str, ...]
    amounts: Matrix
    spectra: Matrix
    residual_sizes: Vector
    noise: Vector
    lack_of_fit: float
    pca_lack_of_fit: float
    negative_share: float
    rounds: int
    converged: bool
    notes: tuple[str, ...]

    @property
    def x(self) -> Vector:
        return self.preprocessor.x

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.known, *(f"Species {number + 1}" for number in range(len(self.known), len(self.spectra))))

    @property
    def is_distinct(self) -> bool:
        """False if a species that was looked for came out empty, or as a sum of the others."""
        unknown = self.amounts[:, len(self.known) :].T
        return all(
            np.linalg.matrix_rank(unit_rows(rows), tol=1e-5) == len(rows)
            for rows in (self.spectra, unknown)
            if len(rows)
        )

    def ambiguity(self) -> Ambiguity | None:
        """The bands, which take a moment to find. There are none if nothing limits the solutions."""
        (n, k), p = self.amounts.shape, len(self.x)
        if not self.is_distinct or not (self.constraints.non_negative or k == len(self.known)):
            return None
        # The fit has absorbed some noise. A point's own residuals can be small by chance, so their mean is a floor.
        usual = max(np.sqrt(np.mean(self.noise**2)), 1e-9 * np.abs(self.amounts.mean(axis=0) @ self.spectra).max())
        absorbed = np.sqrt(n * p / max((n - k) * (p - k), 1))
        by_sample, by_wavelength = (absorbed * np.maximum(each, usual) for each in (self.residual_sizes, self.noise))
        noise = by_sample[self.order], by_wavelength
        with one_blas_thread():
            found = ambiguity(self.amounts[self.order], self.spectra, noise, len(self.known), self.constraints)
        back = np.argsort(self.order)
        return replace(found, amounts=Band(found.amounts.low[back], found.amounts.high[back]))

    def amounts_in(self, values: Matrix) -> Matrix:
        """The amounts (m, k) in other preprocessed spectra (m, p), at the wavelengths where all have a value."""
        measured = ~np.isnan(values).any(axis=0)
        spectra = self.spectra[:, measured]
        return nnls(spectra @ spectra.T, spectra @ values[:, measured].T, sum_to_one=self.constraints.closure).T


def resolve(
    spectra: Spectra, recipe: Recipe, settings: Settings, known: Spectra | None = None, cached: ResultCache = no_cache
) -> Resolved:
    """`known` holds spectra of pure species, on any axis that covers the selected wavelengths."""
    if known and len(known) > MOST_SPECIES:
        raise UserError(f"There are {len(known):,} known spectra, and at most {MOST_SPECIES} species can be resolved.")
    recipe, notes = linear_recipe(recipe, spectra)
    model = fit(spectra, recipe, cached=cached)
    preprocessor, rows, suggested = model.preprocessor, model.rows, count_species(model)
    fixed = known_spectra(known, preprocessor)
    names = known.names if known else ()
    absent = absent_species(fixed, model)
    k = _number_of_species(settings.species, suggested.species + len(absent), len(fixed), model)
    if absent:
        notes.append(f"The mixtures' components can't reproduce {listed(names[i] for i in absent)}: it may be absent.")
    if settings.species is None and suggested.species > k:
        notes.append(f"Only {k} species are resolved, which is the most that these spectra or this method allow.")

    scores, singular, basis, total = _uncentred(model)
    negative = _negative_share(scores[:, :k], basis[:k])
    non_negative = negative < _CLEARLY_NEGATIVE if settings.non_negative is None else settings.non_negative
    if settings.non_negative is None and not non_negative:
        notes.append("These spectra have large negative parts, so the species' spectra may be negative too.")
    constraints = Constraints(non_negative, settings.closure, settings.unimodal)
    if settings.closure and len(fixed):
        notes += resize_for_closure(fixed, names, scores[:, :k], basis[:k])
    column = (series_column(spectra) or "") if settings.order_by is None else settings.order_by
    order = series_order(spectra, rows, column)

    picks = purest_rows(scores[:, :k], np.delete(fixed, absent, axis=0) @ basis[:k].T, k - len(fixed))
    start = np.vstack([fixed, scores[picks, :k] @ basis[:k]])
    solution = alternate(scores[order], basis, total, start, len(fixed), constraints, settings.most_rounds)
    solution = _in_order_of_maxima(solution, len(fixed))
    has_constant_total = settings.closure
    if not settings.closure:
        solution = _with_largest_amounts_of_1(solution, len(fixed))
        is_closed = suggested.sums_to_a_constant and k == suggested.species and not names
        if is_closed and (summed := _with_total_near_1(solution)):
            solution, has_constant_total = summed, True
    amounts = solution.amounts[np.argsort(order)]

    values = preprocessed(spectra, recipe, cached).values
    by_sample, by_wavelength = _squared_residuals(values, model, amounts, solution.spectra)
    return Resolved(
        samples=model.samples,
        rows=rows,
        order=order,
        preprocessor=preprocessor,
        suggested=suggested,
        constraints=constraints,
        has_constant_total=has_constant_total,
        known=names,
        amounts=amounts,
        spectra=solution.spectra,
        residual_sizes=np.sqrt(by_sample / len(by_wavelength)),
        noise=np.sqrt(by_wavelength / len(by_sample)),
        lack_of_fit=float(np.sqrt(by_sample.sum() / total)),
        pca_lack_of_fit=float(np.sqrt(max(1 - np.sum(singular[:k] ** 2) / total, 0))),
        negative_share=negative,
        rounds=solution.rounds,
        converged=solution.converged,
        notes=(*notes, *preprocessor.notes, *(preprocessor.notes_on(known) if known else ())),
    )


def _number_of_species(asked: int | None, suggested: int, known: int, model: PcaModel) -> int:
    n, p = len(model.rows), len(model.x)
    most = min(MOST_SPECIES, n, p)
    k = max(min(suggested, most), known) if asked is None else asked
    if not 1 <= k <= most:
        raise UserError(
            f"{k:,} species can't be resolved: {count(n, 'spectrum')} at {count(p, 'wavelength')} allow 1 to {most}."
        )
    if k < known:
        raise UserError(f"There are {known} known spectra, so there have to be at least {known} species, not {k}.")
    if k - known > model.components + 1:
        raise UserError(f"{k} species can't be resolved: these spectra are sums of at most {model.components + 1}.")
    return k


def _uncentred(model: PcaModel) -> tuple[Matrix, Vector, Matrix, float]:
    """Scores (n, r), singular values (r,), orthonormal rows (r, p) and the sum of squares, all without centring.

    They come from the fitted components and the mean, so that a round of the fit never touches all n × p values.
    """
    n, mean = len(model.rows), model.preprocessor.mean
    lengths = np.sqrt(np.append((n - 1) * model.eigenvalues[: model.components], n))
    left, singular, basis = np.linalg.svd(lengths[:, None] * np.vstack([model.loadings, mean]), full_matrices=False)
    scores = np.column_stack([model.scores, np.ones(n)]) @ (left * singular / lengths[:, None])
    return scores, singular, basis, float((n - 1) * model.eigenvalues.sum() + n * mean @ mean)


def _negative_share(scores: Matrix, basis: Matrix) -> float:
    denoised = scores[:: 1 + len(scores) // 500] @ basis  # a few hundred spectra tell as much as all
    return float(np.linalg.norm(np.minimum(denoised, 0)) / (np.linalg.norm(denoised) or 1))


def _in_order_of_maxima(solution: Solution, known: int) -> Solution:
    amounts = solution.amounts
    order = np.append(np.arange(known), known + np.argsort(amounts.argmax(axis=0)[known:], kind="stable"))
    return replace(solution, amounts=amounts[:, order], spectra=solution.spectra[order])


def _with_largest_amounts_of_1(solution: Solution, known: int) -> Solution:
    """Without closure, any factor can move between a spectrum and its amounts, unless the spectrum is known."""
    sizes = np.where(solution.amounts.any(axis=0), solution.amounts.max(axis=0), 1)
    sizes[:known] = 1
    return _rescaled(solution, sizes)


def _with_total_near_1(solution: Solution) -> Solution | None:
    """None if that takes a negative factor."""
    weights = np.linalg.lstsq(solution.amounts, np.ones(len(solution.amounts)))[0]
    return _rescaled(solution, 1 / weights) if weights.min() > 0 else None


def _rescaled(solution: Solution, sizes: Vector) -> Solution:
    return replace(solution, amounts=solution.amounts / sizes, spectra=solution.spectra * sizes[:, None])


def _squared_residuals(values: Matrix, model: PcaModel, amounts: Matrix, spectra: Matrix) -> tuple[Vector, Vector]:
    """Their sums for each sample (n,) and each wavelength (p,). `values` are those of the whole data set."""
    fitted, step = model.preprocessor.fitted, 1 + _BLOCK // values.shape[1]
    by_sample, by_wavelength = np.empty(len(amounts)), np.zeros(spectra.shape[1])
    for start in range(0, len(amounts), step):
        checkpoint()
        block = slice(start, start + step)
        left = values[model.rows[block]] if fitted.all() else values[model.rows[block]].compress(fitted, axis=1)
        left -= amounts[block] @ spectra
        left *= left
        by_sample[block] = left.sum(axis=1)
        by_wavelength += left.sum(axis=0)
    return by_sample, by_wavelength
