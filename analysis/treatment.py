"""A recipe with all that it learned from a training set, so that new spectra are treated the same way."""

from dataclasses import dataclass

import numpy as np

from analysis.arrays import Indices, Mask, Matrix, Vector
from analysis.errors import UserError
from analysis.memo import Remember, afresh
from analysis.pick import spans_in_words
from analysis.pipeline import LearnedStep, run_steps
from analysis.quantities import Quantity
from analysis.recipe import Recipe, Scale
from analysis.spectra import Spectra
from analysis.wording import count, listed

_ROUNDING = 1e-13  # a spread this small beside the mean is what rounding leaves of a constant


@dataclass(frozen=True, eq=False)
class Treatment:
    """axis is the training set's whole axis, and `fitted` marks the p points of it that enter the PCA.

    mean and scale are (p,), and y_quantity is what the steps make of the measured quantity.
    """

    recipe: Recipe
    axis: Vector
    x_quantity: Quantity
    y_quantity: Quantity
    steps: tuple[LearnedStep, ...]
    fitted: Mask
    mean: Vector
    scale: Vector
    notes: tuple[str, ...]

    @property
    def x(self) -> Vector:
        return self.axis[self.fitted]

    def treat(self, spectra: Spectra) -> Spectra:
        """The spectra after the steps, on the whole axis."""
        for step in self.steps:
            spectra = step.apply(spectra)
        return spectra

    def apply(self, spectra: Spectra) -> Matrix:
        """The (n, p) matrix that the PCA sees: treated, picked, centred and scaled."""
        return (self.treat(spectra).values[:, self.fitted] - self.mean) / self.scale

    def restore(self, centred: Matrix) -> Matrix:
        """Undoes the centring and scaling, which gives values in the units of the treated spectra."""
        return centred * self.scale + self.mean


def treated(spectra: Spectra, recipe: Recipe, remember: Remember = afresh) -> Spectra:
    """All of a data set after the steps, for drawing. Outside the training set, what can't be treated is a gap."""
    return run_steps(spectra, recipe.training_rows(spectra), recipe, remember).treated


def learn(
    spectra: Spectra, recipe: Recipe, rows: Indices | None = None, remember: Remember = afresh
) -> tuple[Treatment, Matrix]:
    """Learns the recipe on those rows (by default all), and returns it with the matrix that it makes of them."""
    rows = np.arange(len(spectra)) if rows is None else rows
    run = run_steps(spectra, rows, recipe, remember)
    training = run.treated.take(rows)

    fitted = run.picked & _complete(training)
    notes = [*run.notes, *_gap_notes(training, run.picked & ~fitted)]
    if not fitted.any():
        raise UserError(" ".join(["No picked wavelength has a value in every spectrum.", *notes]))

    centred = training.values.compress(fitted, axis=1)
    mean = centred.mean(axis=0)
    centred -= mean
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / (len(centred) - 1))
    constant = deviation <= _ROUNDING * np.abs(mean) * np.sqrt(len(centred))
    if constant.all():
        raise UserError(f"All {len(centred)} spectra are the same at the picked wavelengths: there is no variance.")
    centred[:, constant] = 0
    scale = _scale(np.where(constant, 1, deviation), recipe.scale)
    if recipe.scale != "none":
        centred /= scale
        if constant.any():
            where = listed(spans_in_words(training.x[fitted], constant))
            notes.append(f"All spectra have the same value at {where}, which adds nothing to the scaled fit.")

    quantities = training.x_quantity, training.y_quantity
    return Treatment(recipe, training.x, *quantities, run.steps, fitted, mean, scale, tuple(notes)), centred


def _scale(deviation: Vector, scale: Scale) -> Vector:
    return deviation ** {"none": 0, "pareto": 0.5, "auto": 1}[scale]


def _complete(spectra: Spectra) -> Mask:
    return ~np.isnan(spectra.values.sum(axis=0))


def _gap_notes(spectra: Spectra, left_out: Mask) -> list[str]:
    if not left_out.any():
        return []
    lacking = np.flatnonzero(np.isnan(spectra.values[:, left_out]).any(axis=1))
    return [
        f"The fit leaves out {count(int(left_out.sum()), 'wavelength')} ({listed(spans_in_words(spectra.x, left_out))})"
        f" for lack of a value in {listed(spectra.names[row] for row in lacking)}."
    ]
