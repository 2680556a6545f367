"""Spectra from several sources as one data set: one axis, one quantity, one table of metadata."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.arrays import Matrix, Vector
from analysis.combining.columns import merged_columns
from analysis.combining.overlap import common_axis, overlapping, range_setters
from analysis.combining.part import Loaded, Part, Remarks
from analysis.combining.units import reconciled
from analysis.errors import UserError
from analysis.interpolation import interpolate, same_axis
from analysis.limits import Limits
from analysis.names import distinct, distinct_by_file
from analysis.quantities import MASS_TO_CHARGE, UNKNOWN_Y
from analysis.spectra import Spectra
from analysis.wording import count, listed

LEAST_SHARE = 0.25
"""Of the usual range, the least that a file has to leave to the others."""
_REFUSALS_SHOWN = 5


def combine(
    parts: Sequence[Part], limits: Limits, remarks: Remarks, least_share: float = LEAST_SHARE, how: str = ""
) -> Loaded:
    """One data set of the parts that go together, in their order. `how` is put in the summary: 'in columns'."""
    kept = list(parts)
    if len(kept) > 1:
        kept = reconciled(kept, remarks)
    if not kept:
        raise refusal(remarks.refused)
    if len(kept) == 1:
        spectra = kept[0].spectra
    elif _are_peak_lists(kept):
        spectra = _peaks_side_by_side(kept, limits, remarks)
    else:
        spectra = _in_overlap(overlapping(kept, least_share, remarks), limits, remarks)
    return Loaded(spectra, remarks.notes, tuple(remarks.refused), summary(spectra, how))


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


def _in_overlap(parts: list[Part], limits: Limits, remarks: Remarks) -> Spectra:
    if len(parts) == 1:
        return parts[0].spectra
    axis = common_axis(parts)
    if not len(axis):
        raise UserError(f"{listed(dict.fromkeys(part.source for part in parts))} have no point of the axis in common.")
    values = _matrix_for(parts, axis, limits)
    row, moved = 0, []
    for part in parts:
        x = part.spectra.x
        values[row : row + len(part.spectra)] = interpolate(x, part.spectra.values, axis)
        row += len(part.spectra)
        start = max(int(np.searchsorted(x, axis[0])) - 1, 0)
        if not any(same_axis(x[first : first + len(axis)], axis) for first in (start, start + 1)):
            moved.append(part.source)
    spectra = _stacked(parts, axis, values, remarks)
    for source in moved:
        remarks.note(source, f"Interpolated to the common axis, {count(len(axis), 'point')} in {spectra.span}.")
    causes = range_setters(parts, axis)
    if causes or (not moved and any(len(part.spectra.x) > len(axis) for part in parts)):
        remarks.note("", f"Only {spectra.span} is kept, the range that all the spectra cover{causes and ': '}{causes}.")
    return spectra


def _are_peak_lists(parts: list[Part]) -> bool:
    """Mass spectra are often stored as their peaks alone, at whole masses. A line between two peaks means nothing."""
    axes = [part.spectra.x for part in parts]
    return (
        parts[0].spectra.x_quantity == MASS_TO_CHARGE
        and all(np.array_equal(x, np.rint(x)) for x in axes)
        and any(len(np.unique(np.diff(x))) > 1 for x in axes)
        and not all(np.array_equal(x, axes[0]) for x in axes)
    )


def _peaks_side_by_side(parts: list[Part], limits: Limits, remarks: Remarks) -> Spectra:
    axis = np.unique(np.concatenate([part.spectra.x for part in parts]))
    values = _matrix_for(parts, axis, limits)
    row = 0
    for part in parts:
        values[row : row + len(part.spectra), np.searchsorted(axis, part.spectra.x)] = part.spectra.values
        row += len(part.spectra)
    remarks.note("", "These mass spectra list their peaks only, so a mass that one of them doesn't list counts as 0.")
    return _stacked(parts, axis, values, remarks)


def _matrix_for(parts: list[Part], axis: Vector, limits: Limits) -> Matrix:
    rows = sum(len(part.spectra) for part in parts)
    limits.check_shape("The combined data set", rows, len(axis))
    return np.zeros((rows, len(axis)))


def _stacked(parts: list[Part], axis: Vector, values: Matrix, remarks: Remarks) -> Spectra:
    """An anchor comes first and keeps its names, since links and recipes refer to them."""
    fixed = [name for part in parts if part.anchor for name in part.spectra.names]
    free = [(name, part.source) for part in parts if not part.anchor for name in part.spectra.names]
    given = [name for name, _ in free]
    names = distinct([*fixed, *distinct_by_file(given, [source for _, source in free])])
    if renamed := [new for old, new in zip([*fixed, *given], names, strict=True) if old != new]:
        remarks.note("", f"Equal names were made distinct: {listed(renamed)}.")
    metadata = merged_columns([part.spectra for part in parts])
    return replace(parts[0].spectra, x=axis, values=values, names=names, metadata=metadata)
