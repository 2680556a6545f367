"""Keeping the user's labels when the files are read again."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from analysis.arrays import Indices
from analysis.editing import Edited
from analysis.editing.cells import cells_of, column_of
from analysis.names import distinct
from analysis.quantities import UNKNOWN_X
from analysis.spectra import FILE, Spectra, as_text
from analysis.wording import listed

_NUMBERED = re.compile(r"(.* )?\d+")


def places_in(new: Spectra, old: Spectra) -> Indices:
    """The row that each old spectrum has among the new ones, or −1.

    A spectrum is known by its values where the two axes meet, as a correction may well change its name. One that
    was converted or interpolated is known by its name, unless that only counts it off and could now be another's.
    """
    if old.names == new.names and old.values.shape == new.values.shape:
        return np.arange(len(old))
    places = _places_by_values(new, old)
    stems = {PurePosixPath(path).stem for path in as_text(new.metadata[FILE])} if FILE in new.metadata else set()
    free = {new.names[row]: row for row in np.setdiff1d(np.arange(len(new)), places).tolist()}
    for row in np.flatnonzero(places < 0):
        name = old.names[row]
        if not _NUMBERED.fullmatch(name) or PurePosixPath(name).name in stems:
            places[row] = free.get(name, -1)
    return places


def _places_by_values(new: Spectra, old: Spectra) -> Indices:
    _, in_old, in_new = np.intersect1d(old.x, new.x, assume_unique=True, return_indices=True)
    if len(in_old) < 2:
        return np.full(len(old), -1)
    rows_of: dict[int, list[int]] = {}
    for row in reversed(range(len(new))):
        rows_of.setdefault(hash(new.values[row, in_new].tobytes()), []).append(row)
    return np.array([(rows_of.get(hash(values[in_old].tobytes())) or [-1]).pop() for values in old.values])


def keep_labels(fresh: Spectra, first: Spectra, edited: Spectra) -> Edited:
    """`edited` is what the user made of the `first` reading. What they said goes to the `fresh` one.

    That is names and labels, the columns that they removed, and a unit for an axis that had none.
    """
    before, after = places_in(first, edited).tolist(), places_in(fresh, edited).tolist()

    def given(now: list[str], then: list[str] | None) -> dict[int, str]:
        return {
            row: cell
            for row, cell in enumerate(now)
            if cell and (then is None or (before[row] >= 0 and cell != then[before[row]]))
        }

    def written(cells: list[str], changes: dict[int, str]) -> list[str]:
        placed = {after[row]: cell for row, cell in changes.items()}
        return [placed.get(row, cell) for row, cell in enumerate(cells)]

    removed = first.metadata.keys() - edited.metadata.keys() if min(before) >= 0 else set()  # averaging drops some too
    metadata, lost = {name: column for name, column in fresh.metadata.items() if name not in removed}, []
    for name, column in edited.metadata.items():
        changes = given(cells_of(column), cells_of(first.metadata[name]) if name in first.metadata else None)
        if any(after[row] >= 0 for row in changes):
            cells = cells_of(metadata[name]) if name in metadata else [""] * len(fresh)
            metadata[name] = column_of(written(cells, changes))
        elif changes:
            lost.append(f"“{name}”")
    names = distinct(written(list(fresh.names), given(list(edited.names), list(first.names))))
    notes = (f"Your labels in {listed(lost)} belong to other spectra than these, and were not kept.",) if lost else ()
    unit_was_given = first.x_quantity == fresh.x_quantity == UNKNOWN_X and np.array_equal(fresh.x, edited.x)
    x_quantity = edited.x_quantity if unit_was_given else fresh.x_quantity
    return Edited(replace(fresh, names=names, metadata=metadata, x_quantity=x_quantity), notes)
