"""Brings new spectra onto a model's axis and into its units, and checks that they cover the wavelengths it needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask, Vector
from spectral_pca.analysis.core.blocks import missing_in
from spectral_pca.analysis.core.conversion import with_x_quantity
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.interpolation import position_tolerance, resampled_onto, with_ends_extended
from spectral_pca.analysis.core.quantities import UNKNOWN_X, UNKNOWN_Y, Quantity
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wavelength_selection import spans_in_words
from spectral_pca.analysis.core.wording import count, listed, number
from spectral_pca.analysis.preprocessing.pipeline import FittedStep, where_in_words

_MOST_MISSING = 0.02  # the share of the needed points that a new spectrum may lack; our choice


@dataclass(frozen=True, eq=False)
class AxisAlignment:
    """The whole axis of the training spectra, and their quantities before preprocessing.

    `measured` marks the points where at least one training spectrum has a value. `needed` marks the points that
    affect the fit, either directly or through a preprocessing step such as smoothing.
    """

    axis: Vector
    x_quantity: Quantity
    y_quantity: Quantity
    measured: Mask
    needed: Mask

    @classmethod
    def learn(cls, spectra: Spectra, training: Indices, steps: Sequence[FittedStep], fitted: Mask) -> "AxisAlignment":
        x, quantity = spectra.x, spectra.y_quantity
        if not steps:
            return cls(x, spectra.x_quantity, quantity, np.ones(len(x), dtype=bool), fitted)
        some_lack, all_lack = missing_in(spectra.values, training)
        present = [~all_lack]
        for each in steps:
            present.append(present[-1] & ~each.step.removes(x))
            quantity = each.step.assumed_quantity(quantity, each.learned)
        needed = fitted
        for each, before in zip(reversed(steps), reversed(present[:-1]), strict=True):
            needed = needed | each.picked if each.step.uses_selected_wavelengths else each.step.needs(needed, x, before)
        return cls(x, spectra.x_quantity, quantity, present[0], needed & ~some_lack)

    def aligned(self, spectra: Spectra) -> Spectra:
        """The spectra on this axis and in these quantities, with NaN where they have no value."""
        try:
            converted = with_ends_extended(with_x_quantity(spectra, self.x_quantity), self.axis)
            aligned = resampled_onto(converted, self.axis, self.x_quantity, self.y_quantity)
        except UserError as error:
            raise UserError(f"{listed(spectra.names)} can't be compared with the model. {error}") from error
        # Points that the training set lacked are dropped, so that filters and baselines end where they did in training.
        if self.measured.all():
            return aligned
        return replace(aligned, values=np.where(self.measured, aligned.values, np.nan))

    def bridged(self, spectra: Spectra) -> tuple[Spectra, Mask]:
        """Aligns the spectra and interpolates over a few missing values. Also returns the mask (n, p) of those values.

        The interpolated values are only for the preprocessing steps. Without them, a filter or a baseline would
        stop and restart at each missing value, which it didn't do in training.
        """
        aligned = self.aligned(spectra)
        missing = np.isnan(aligned.values) & self.needed
        missing[missing.sum(axis=1) > _MOST_MISSING * self.needed.sum()] = False
        if not missing.any():
            return aligned, missing
        values = aligned.values.copy()
        for row in np.flatnonzero(missing.any(axis=1)):
            y, known = values[row], ~np.isnan(values[row])
            y[missing[row]] = np.interp(self.axis[missing[row]], self.axis[known], y[known], left=np.nan, right=np.nan)
        return replace(aligned, values=values), missing & ~np.isnan(values)

    def admitted(self, spectra: Spectra) -> tuple[Spectra, Mask]:
        """Like `bridged`, but raises a UserError if a spectrum still lacks a value that the model needs."""
        bridged, missing = self.bridged(spectra)
        lacking = np.isnan(bridged.values) & self.needed
        if not lacking.any():
            return bridged, missing
        first, *others = np.flatnonzero(lacking.any(axis=1)).tolist()
        also = f" The same goes for {listed(spectra.names[row] for row in others)}." if others else ""
        raise UserError(
            f"{self._shortfall(spectra, first, lacking[first])}{also}"
            " Fit the model on wavelengths that all have, or leave these spectra out."
        )

    def shortfalls(self, spectra: Spectra) -> dict[int, str]:
        """For each row that lacks values that the model needs, a sentence that says which."""
        lacking = np.isnan(self.bridged(spectra)[0].values) & self.needed
        return {
            row: self._shortfall(spectra, row, lacking[row]) for row in np.flatnonzero(lacking.any(axis=1)).tolist()
        }

    def _shortfall(self, spectra: Spectra, row: int, lacking: Mask) -> str:
        own = with_x_quantity(spectra.take(np.array([row])), self.x_quantity)
        unit = f" {self.x_quantity.unit}".rstrip()
        if not (covered := _where(own.x, ~np.isnan(own.values[0]))):
            return f"{own.names[0]} has no value in the model's range, {_where(self.axis, self.needed)}{unit}."
        return (
            f"{own.names[0]} covers {covered}{unit}, and the model needs"
            f" {_where(self.axis, self.needed)}{unit}: it has no value at {_where(self.axis, lacking)}."
        )

    def notes_on(self, spectra: Spectra) -> list[str]:
        """Notes for the user on what aligning these spectra assumes or changes."""
        notes = []
        for theirs, ours, unknown in (
            (spectra.x_quantity, self.x_quantity, UNKNOWN_X),
            (spectra.y_quantity, self.y_quantity, UNKNOWN_Y),
        ):
            if theirs == ours:
                continue
            if ours == unknown:
                notes.append(f"The new spectra give {theirs.label}. The model's spectra are assumed to give the same.")
            elif theirs == unknown:
                notes.append(f"The new spectra state no unit, so they are taken to give {ours.label}, like the model.")
            else:
                notes.append(f"The new spectra were converted from {theirs.label} to {ours.label}.")
        x, wanted = with_x_quantity(spectra, self.x_quantity).x, self.axis[self.needed]
        nearest = x[np.searchsorted((x[:-1] + x[1:]) / 2, wanted)]
        if np.any(np.abs(nearest - wanted) > position_tolerance(x)):
            notes.append(
                f"The new spectra were interpolated from their {_points(x)} onto the model's {_points(wanted)}."
            )
        aligned, missing = self.bridged(spectra)
        if missing.any():
            where = where_in_words(missing, aligned, np.arange(len(spectra)))
            notes.append(f"There is no value at {where}, so only the other wavelengths are used.")
        return notes


def _where(x: Vector, mask: Mask) -> str:
    spans = spans_in_words(x, mask)
    return listed(spans) if len(spans) <= 6 else _points(x[mask])


def _points(x: Vector) -> str:
    return f"{count(len(x), 'point')} in {number(x[0])}–{number(x[-1])}"
