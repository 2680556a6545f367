"""Reference spectra against a data set: the verdict on each, and each sample's amounts."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from analysis.arrays import Indices, Mask, Matrix, Vector
from analysis.decomposition import decompose
from analysis.memo import Remember, afresh
from analysis.mixtures.amounts import contributions, distinctness, non_negative_amounts
from analysis.mixtures.preparation import prepare
from analysis.mixtures.target import LOOSEST, TOLERANCE, white_noise
from analysis.quantities import Quantity
from analysis.recipe import Recipe
from analysis.spectra import Spectra
from analysis.treatment import Treatment
from analysis.wording import listed, percent

Test: TypeAlias = Literal["target", "amounts"]

_TOO_MUCH_LEFT = 0.08  # of the signal, beyond its noise, for errors in the references to account for
_LEFT_BY_DRIFT = 0.05  # what a poor blank leaves, on an instrument that is seen to drift
_COLLINEAR = 0.05  # a distinctness below this magnifies the error of an amount twentyfold
_NEEDED = 3.0  # times the largest pattern in the residuals
_SPECTRA_JUDGED = 200  # enough to tell the noise in the residuals


@dataclass(frozen=True, eq=False)
class Verdict:
    """On one reference. `spectrum` (p,) is it after the steps, and `fit` (p,) its best fit from the factor space.

    misfit is |spectrum − fit| / |spectrum|. It is found by the "target" test if that is within `limit`, or else by its
    "amounts", if the references account for the data, and can't do so without it.
    """

    name: str
    misfit: float
    limit: float
    found_by: Test | None
    spectrum: Vector
    fit: Vector

    @property
    def present(self) -> bool:
        return self.found_by is not None

    @property
    def reason(self) -> str:
        figures = f"misses it by {percent(self.misfit)}"
        if self.found_by == "target":
            return f"{self.name} is present: the best fit {figures}, within the limit of {percent(self.limit)}."
        if self.found_by == "amounts":
            return (
                f"{self.name} is present: the other references can't account for the spectra without it. The best fit"
                f" {figures}, as the samples are too few or too alike to set it apart, or hold too little of it."
            )
        if self.misfit <= self.limit:
            return (
                f"{self.name} is not found: the best fit {figures}, within the limit of {percent(self.limit)}, but only"
                " as it resembles other references, and those account for the spectra without it."
            )
        return f"{self.name} is not found: the best fit {figures}, beyond the limit of {percent(self.limit)}."


@dataclass(frozen=True, eq=False)
class Match:
    """m references against the n spectra of a recipe's training set, which stand at `rows` of the data set.

    rank is that of the uncentred data, and `unexplained` counts its components that no present reference stands for.
    amounts (n, m) are in multiples of the references, and residuals (n, p) are what they leave, at x and in
    y_quantity. residual_sizes (n,) are their root mean squares, and residual_shares (n,) those over the spectra's.
    `warnings` are those of the notes that put the result in doubt.
    """

    samples: tuple[str, ...]
    rows: Indices
    treatment: Treatment
    rank: int
    references: tuple[Verdict, ...]
    unexplained: int
    amounts: Matrix
    residuals: Matrix
    residual_sizes: Vector
    residual_shares: Vector
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def x(self) -> Vector:
        return self.treatment.x

    @property
    def y_quantity(self) -> Quantity:
        return self.treatment.y_quantity

    def parts(self, sample: int) -> Matrix:
        """Each reference's part (m, p) of that sample's spectrum. With the residual they sum to it."""
        return self.amounts[sample, :, None] * np.array([verdict.spectrum for verdict in self.references])

    def preceded_by(self, others: Spectra, rows: Indices) -> "Match":
        """With the amounts of further spectra, which bear the numbers `rows` and have no say in the verdicts."""
        values = self.treatment.admitted(others).values[:, self.treatment.fitted]
        amounts, residuals, sizes, shares = _unmixed(values, np.array([each.spectrum for each in self.references]))
        return replace(
            self,
            samples=(*others.names, *self.samples),
            rows=np.concatenate([rows, self.rows]),
            amounts=np.vstack([amounts, self.amounts]),
            residuals=np.vstack([residuals, self.residuals]),
            residual_sizes=np.concatenate([sizes, self.residual_sizes]),
            residual_shares=np.concatenate([shares, self.residual_shares]),
        )


def match(spectra: Spectra, references: Spectra, recipe: Recipe, remember: Remember = afresh) -> Match:
    """The references may be on any axis that covers the picked wavelengths, and in any quantity that converts."""
    data = prepare(spectra, references, recipe, remember)
    values, targets, space = data.values, data.references, data.space
    fits, misfits, limits, own_errors = space.test(targets)
    in_space = misfits <= np.minimum(limits, LOOSEST)

    amounts, residuals, sizes, shares = _unmixed(values, targets)
    whole = np.linalg.norm(values)
    share_left, white = float(np.linalg.norm(residuals) / whole), _white_noise_in(residuals)
    of_noise = 2 * max(white, space.noise) / space.size
    accounted = share_left <= np.hypot(_TOO_MUCH_LEFT, of_noise)

    needed = contributions(amounts, targets) > max(_rival(residuals, white), TOLERANCE * whole)
    mistaken = _look_alikes(targets, in_space, needed, own_errors, space.rank)
    in_space &= ~mistaken
    # A look-alike of an unknown substance is needed too. So the fit has to be good, and where the samples are enough
    # for the target test, as good as their noise allows.
    too_few = space.rank == len(values) or space.rank < _independent(targets[in_space | needed])
    tolerance = _TOO_MUCH_LEFT if too_few else _LEFT_BY_DRIFT if space.drift > space.noise / 2 else TOLERANCE
    needed &= share_left <= np.hypot(tolerance, of_noise)
    present = in_space | needed

    verdicts = []
    for i, name in enumerate(references.names):
        found_by: Test | None = "target" if in_space[i] else "amounts" if needed[i] else None
        verdicts.append(Verdict(name, float(misfits[i]), float(min(limits[i], LOOSEST)), found_by, targets[i], fits[i]))

    notes = [*data.notes, *(verdict.reason for verdict in verdicts if verdict.found_by == "amounts")]
    unexplained = max(space.rank - _independent(targets[present]), 0)
    warnings = [_warning(space.rank, unexplained, share_left)] if unexplained or not accounted else []
    warnings += _doubts(references.names, targets, too_noisy=(misfits <= limits) & ~present & ~mistaken)
    return Match(
        samples=tuple(spectra.names[row] for row in data.rows.tolist()),
        rows=data.rows,
        treatment=data.treatment,
        rank=space.rank,
        references=tuple(verdicts),
        unexplained=unexplained,
        amounts=amounts,
        residuals=residuals,
        residual_sizes=sizes,
        residual_shares=shares,
        notes=(*notes, *warnings),
        warnings=tuple(warnings),
    )


def _unmixed(values: Matrix, targets: Matrix) -> tuple[Matrix, Matrix, Vector, Vector]:
    """The amounts, the residuals, their root mean squares, and those over the spectra's."""
    amounts = non_negative_amounts(values, targets)
    residuals = values - amounts @ targets
    left, whole = (np.sqrt(np.nansum(each**2, axis=1)) for each in (residuals, values))
    shares = np.divide(left, whole, out=np.zeros(len(left)), where=whole > 0)
    return amounts, residuals, left / np.sqrt(values.shape[1]), shares


def _white_noise_in(residuals: Matrix) -> float:
    """The typical norm of a residual spectrum's point-to-point noise."""
    return float(np.median(white_noise(residuals[:: 1 + len(residuals) // _SPECTRA_JUDGED])))


def _rival(residuals: Matrix, white: float) -> float:
    """What a needed reference has to outweigh: the largest pattern that is left, and by far unless that is noise.

    An absent reference can stand in for part of a background or of an unknown substance, but leaves the rest of it.
    """
    n, p = residuals.shape
    largest = decompose(residuals, 1)[0][0]
    of_white_noise = (white * (1 + np.sqrt(n / p))) ** 2
    return float(np.sqrt(max(largest, _NEEDED**2 * (largest - of_white_noise))))


def _look_alikes(references: Matrix, in_space: Mask, needed: Mask, own_errors: Vector, rank: int) -> Mask:
    """Those that pass the target test only because noise blurs their difference from the needed ones.

    The amounts pool all the samples, and so still tell them apart. Another spectrum of a needed substance differs from
    it by no more than its own errors, and is none of these.
    """
    sure = references[in_space & needed]
    if _independent(sure) < rank:
        return np.zeros(len(references), dtype=bool)
    basis = np.linalg.qr(sure.T)[0]
    apart = np.linalg.norm(references - references @ basis @ basis.T, axis=1) / np.linalg.norm(references, axis=1)
    return in_space & ~needed & (apart > np.hypot(own_errors, own_errors[in_space & needed].max()))


def _independent(references: Matrix) -> int:
    """How many substances they stand for: two spectra of one substance are one."""
    if not len(references):
        return 0
    return int(np.linalg.matrix_rank(references / np.linalg.norm(references, axis=1, keepdims=True), tol=TOLERANCE))


def _warning(rank: int, unexplained: int, share_left: float) -> str:
    lack = (
        f"The data hold more components than the references explain: {rank}, of which those found stand for"
        f" {rank - unexplained or 'none'}."
        if unexplained
        else "The references don't account for all of the spectra."
    )
    return (
        f"{lack} Their fit leaves {percent(share_left)} of the signal. Another substance or a background may be"
        " there, and bias the amounts: look at the residuals."
    )


def _doubts(names: tuple[str, ...], targets: Matrix, too_noisy: Mask) -> list[str]:
    def named(mask: Mask) -> str:
        return listed(names[i] for i in np.flatnonzero(mask))

    notes = []
    if (collinear := distinctness(targets) < _COLLINEAR).any():
        notes.append(
            f"The references are collinear: the others can imitate {named(collinear)} to within {percent(_COLLINEAR)},"
            " so those amounts trade against each other. Leave one out, or pick wavelengths where they differ."
        )
    if too_noisy.any():
        notes.append(f"The noise is too large to show whether {named(too_noisy)} can be ruled out.")
    return notes
