"""Spectra from several sources as one data set: one axis, one quantity, one table of metadata."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from analysis.arrays import Vector
from analysis.combining.columns import merged_columns
from analysis.combining.overlap import common_axis, overlapping, range_setters
from analysis.combining.part import Loaded, Part, Remarks
from analysis.combining.units import reconciled
from analysis.conversion import with_x_quantity
from analysis.errors import UserError
from analysis.interpolation import is_peak_list, reaching, same_axis, values_at
from analysis.limits import Limits
from analysis.names import distinct, distinct_by_file
from analysis.quantities import MASS_TO_CHARGE, PEAK_HEIGHT, UNKNOWN_Y, Quantity
from analysis.spectra import Spectra
from analysis.wording import count, listed

LEAST_SHARE = 0.25
"""Of the usual range, the least that a file has to leave to the others."""
_REFUSALS_SHOWN = 5

Sieve: TypeAlias = Callable[[list[Part], Remarks], list[Part]]
Axis: TypeAlias = tuple[Vector, Quantity]


def combine(
    parts: Sequence[Part],
    limits: Limits,
    remarks: Remarks,
    least_share: float = LEAST_SHARE,
    sieve: Sieve = lambda parts, _: parts,
    bound_for: Axis | None = None,
) -> Loaded:
    """One data set of the parts that go together, in their order. `sieve` refuses more, once they are in one unit.

    Parts on different axes that are `bound_for` a model's go straight onto that. By way of their overlap they would
    be interpolated twice, and the shortest would cut the others.
    """
    kept = _going_together(parts, remarks, least_share, sieve)
    if not kept:
        raise refusal(remarks.refused)
    if len(kept) == 1:
        spectra = kept[0].spectra
    elif _are_peak_lists(kept):
        spectra = _peaks_side_by_side(kept, limits, remarks)
    elif bound_for and not all(same_axis(part.spectra.x, kept[0].spectra.x) for part in kept):
        spectra = _each_onto(kept, *bound_for, limits, remarks)
    else:
        spectra = _in_overlap(kept, limits, remarks)
    return Loaded(spectra, remarks.notes, tuple(remarks.refused), summary(spectra))


def refusal(reasons: Sequence[str]) -> UserError:
    """One error for all the files that were refused."""
    others = len(reasons) - _REFUSALS_SHOWN
    more = [f"{count(others, 'more file')} can't be used either."] if others > 0 else []
    return UserError(" ".join([*reasons[:_REFUSALS_SHOWN], *more]) or "There are no files with spectra to read.")


def summary(spectra: Spectra, how: str = "") -> str:
    """'24 spectra in columns, 380–900 nm, absorbance'."""
    label = spectra.y_quantity.label
    is_common_noun = label[1:] == label[1:].lower()
    quantity = "" if spectra.y_quantity == UNKNOWN_Y else label.lower() if is_common_noun else label
    span = f"m/z {spectra.span}" if spectra.x_quantity == MASS_TO_CHARGE else spectra.span
    return ", ".join(filter(None, [f"{count(len(spectra), 'spectrum')} {how}".strip(), span, quantity]))


def _going_together(parts: Sequence[Part], remarks: Remarks, least_share: float, sieve: Sieve) -> list[Part]:
    """After a refusal the rest start afresh, or they would keep the unit or quantity of a part that is not there."""
    given = [replace(part, place=place) for place, part in enumerate(parts)]
    candidates = given
    while candidates:
        trial = Remarks(refused=remarks.refused)
        kept = reconciled(candidates, trial) if len(candidates) > 1 else candidates
        kept = kept and sieve(kept, trial)
        if len(kept) > 1 and not _are_peak_lists(kept):
            kept = overlapping(kept, least_share, trial)
        if len(kept) == len(candidates):
            remarks.take_notes(trial)
            return kept
        candidates = [given[part.place] for part in kept]
    return []


def _in_overlap(parts: list[Part], limits: Limits, remarks: Remarks) -> Spectra:
    axis = common_axis(parts)
    if not len(axis):
        raise UserError(f"{listed(dict.fromkeys(part.source for part in parts))} have no point of the axis in common.")
    spectra = _stacked(parts, axis, limits, remarks)
    moved = []
    for part in parts:
        x = part.spectra.x
        start = max(int(np.searchsorted(x, axis[0])) - 1, 0)
        if not any(same_axis(x[first : first + len(axis)], axis) for first in (start, start + 1)):
            moved.append(part.source)
    for source in moved:
        remarks.note(source, f"Interpolated to the common axis, {count(len(axis), 'point')} in {spectra.span}.")
    causes = range_setters(parts, axis)
    if causes or (not moved and any(len(part.spectra.x) > len(axis) for part in parts)):
        remarks.note("", f"Only {spectra.span} is kept, the range that all the spectra cover{causes and ': '}{causes}.")
    return spectra


def _each_onto(parts: list[Part], axis: Vector, quantity: Quantity, limits: Limits, remarks: Remarks) -> Spectra:
    moved = []
    for part in parts:
        try:
            spectra = with_x_quantity(part.spectra, quantity)
        except UserError as error:
            raise UserError(f"{part.subject} can't be compared with the model. {error}") from error
        if not same_axis(spectra.x, axis):
            remarks.note(part.source, f"Interpolated to the model's axis of {count(len(axis), 'point')}.")
        moved.append(replace(part, spectra=reaching(spectra, axis)))
    return _stacked(moved, axis, limits, remarks)


def _are_peak_lists(parts: list[Part]) -> bool:
    sets = [part.spectra for part in parts]
    return any(map(is_peak_list, sets)) and not all(same_axis(spectra.x, sets[0].x) for spectra in sets)


def _peaks_side_by_side(parts: list[Part], limits: Limits, remarks: Remarks) -> Spectra:
    positions = np.unique(np.concatenate([part.spectra.x for part in parts]))
    axis = np.unique(np.rint(positions))
    parts = [replace(part, spectra=replace(part.spectra, y_quantity=PEAK_HEIGHT)) for part in parts]
    if len(axis) < len(positions):
        remarks.note("", "The positions of peaks were rounded to whole numbers, so that they can be compared.")
    remarks.note("", "These spectra list their peaks only, so one that lists no peak at a position is 0 there.")
    return _stacked(parts, axis, limits, remarks)


def _stacked(parts: list[Part], axis: Vector, limits: Limits, remarks: Remarks) -> Spectra:
    """An anchor comes first and keeps its names, since links and recipes refer to them."""
    starts = np.cumsum([0, *(len(part.spectra) for part in parts)]).tolist()
    limits.check_shape("The combined data set", starts[-1], len(axis))
    headings = {name.casefold() for part in parts for name in part.spectra.metadata}
    limits.check_shape("The combined table of metadata", starts[-1], len(headings))
    values = np.empty((starts[-1], len(axis)))
    for part, (start, stop) in zip(parts, pairwise(starts), strict=True):
        values[start:stop] = values_at(part.spectra, axis)
    fixed = [name for part in parts if part.anchor for name in part.spectra.names]
    free = [(name, part.source) for part in parts if not part.anchor for name in part.spectra.names]
    given = [name for name, _ in free]
    names = distinct([*fixed, *distinct_by_file(given, [source for _, source in free])])
    if renamed := [new for old, new in zip([*fixed, *given], names, strict=True) if old != new]:
        remarks.note("", f"Equal names were made distinct: {listed(renamed)}.")
    metadata = merged_columns([part.spectra for part in parts])
    return replace(parts[0].spectra, x=axis, values=values, names=names, metadata=metadata)
