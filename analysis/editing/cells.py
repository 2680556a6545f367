"""Typing and pasting in the table of samples."""

import csv
import io
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Column, Spectra, is_numeric
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.editing import Edited

NAME = "sample"
"""The name of the column of sample names, unless the metadata has a column called that."""
LONGEST_CELL = 1000
"""This and `MOST_COLUMNS` are our choices, to keep a mistaken paste from filling the store."""
MOST_COLUMNS = 1000
# Text with a leading zero, or with more digits than a float keeps, is a code and not a number.
_NUMBER = re.compile(r"[+-]?(?!0\d|\d{16,}$)(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE](?:-\d{1,3}|\+?\d{1,2}))?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


def column_of(cells: Sequence[str]) -> Column:
    """Numbers if every filled cell is one, and otherwise text.

    A comma is a decimal comma, unless all commas could as well part thousands, as in 1,200: that stays text.
    """
    texts = [cell.strip() for cell in cells]
    filled = [text.replace("−", "-") for text in texts if text]
    with_comma = [text for text in filled if "," in text]
    unsure = with_comma and all(map(_THOUSANDS.fullmatch, with_comma))
    if not filled or unsure or not all(map(_NUMBER.fullmatch, filled)):
        return np.array(texts, dtype=object)
    return np.array([text.replace("−", "-").replace(",", ".") or "nan" for text in texts], dtype=float)


def cells_of(column: Column) -> list[str]:
    """The text that `column_of` turns into this column, with every digit."""
    if is_numeric(column):
        return ["" if np.isnan(value) else repr(value).removesuffix(".0") for value in column.tolist()]
    return list(column)


def set_cells(spectra: Spectra, changes: Mapping[str, Mapping[int, str]]) -> Edited:
    """Changes names and labels.

    `changes` is {column: {row: text}}, with rows counted from 0 in the data set's order.
    """
    names, metadata = spectra.names, dict(spectra.metadata)
    for column, texts in changes.items():
        are_names = column == NAME and NAME not in metadata
        cells = list(names) if are_names else cells_of(spectra.column(column))
        for row, text in texts.items():
            if not 0 <= row < len(spectra):
                raise UserError(f"There is no row {row + 1}: the table has {count(len(spectra), 'sample')}.")
            cells[row] = _clean_cell(text)
        if are_names:
            names = _usable_names(cells)
        else:
            metadata[column] = column_of(cells)
    return Edited(replace(spectra, names=names, metadata=metadata))


def paste(spectra: Spectra, text: str, rows: Sequence[int], columns: Sequence[str]) -> Edited:
    """Pastes cells from a spreadsheet. `rows` and `columns` are those that the table shows from the cursor onwards.

    A block that fits is pasted as it is. If it is one row too long and starts with the column's heading, that row is
    dropped.
    """
    block = _pasted_cells(text)
    starts_like_heading = len(block) > 1 and bool(columns) and block[0][0].strip().casefold() == columns[0].casefold()
    if starts_like_heading and len(block) > len(rows):
        if not any(map(any, block[len(rows) :])):
            raise UserError(
                f"The pasted cells start with “{block[0][0]}” and end with an empty row, which is one row too many."
                " Copy them again without the heading, or without the empty row."
            )
        block, starts_like_heading = block[1:], False
    while len(block) > len(rows) and not any(block[-1]):
        block.pop()
    width = max(map(len, block), default=0)
    if len(block) > len(rows) or width > len(columns):
        raise UserError(
            f"The pasted cells fill {count(len(block), 'row')} and {count(width, 'column')}, but from here there is"
            f" room for {count(len(rows), 'row')} and {count(len(columns), 'column')}."
            " Start further up or left, or add a column."
        )
    changes: dict[str, dict[int, str]] = {}
    for row, cells in zip(rows, block, strict=False):
        for column, cell in zip(columns, cells, strict=False):
            changes.setdefault(column, {})[row] = cell
    edited = set_cells(spectra, changes).spectra
    if width > 1:
        _refuse_moved_names(spectra, edited)

    filled, notes = list(rows[: len(block)]), []
    if starts_like_heading:
        notes.append(
            f"The first cell, “{block[0][0]}”, went to {spectra.names[filled[0]]}. If it is the column's heading,"
            " press Back and paste without it."
        )
    if filled and filled != list(range(filled[0], filled[0] + len(filled))):
        order = listed((spectra.names[row] for row in filled), 4)
        notes.append(f"The table is sorted or filtered, so the cells went to the samples in the order shown: {order}.")
    return Edited(edited, tuple(notes))


def _pasted_cells(text: str) -> list[list[str]]:
    """Splits pasted text into cells.

    Spreadsheets quote a cell only if it holds a tab or a line break, so any other quote is text.
    """
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        with suppress(csv.Error):
            lines = csv.reader(io.StringIO(text, newline=""), "excel-tab", quoting=quoting, strict=True)
            return [cells or [""] for cells in lines]
    raise UserError("The pasted text is not cells of a table. Copy them from a spreadsheet.")


def _refuse_moved_names(before: Spectra, after: Spectra) -> None:
    """Refuses a paste of the same names in another order, which would give spectra the wrong names and labels."""
    known = set(before.names)
    moved = [(old, new) for old, new in zip(before.names, after.names, strict=True) if old != new]
    if moved and all(new in known for _, new in moved):
        raise UserError(
            f"The pasted names are in another order than the table's, so “{moved[0][0]}” would be renamed"
            f" “{moved[0][1]}”. To match labels by name, paste them as a sample sheet on the Labels page."
        )


def add_column(spectra: Spectra, name: str, cells: Sequence[str] | None = None) -> Edited:
    """A new column, which is empty unless `cells` has a text for each sample."""
    if len(spectra.metadata) >= MOST_COLUMNS:
        raise UserError(f"The table has reached the limit of {MOST_COLUMNS:,} columns. Remove one first.")
    column = column_of([""] * len(spectra) if cells is None else cells)
    return Edited(replace(spectra, metadata={**spectra.metadata, _new_heading(spectra, name): column}))


def rename_column(spectra: Spectra, old: str, new: str) -> Edited:
    heading = _new_heading(remove_column(spectra, old).spectra, new)
    metadata = {heading if name == old else name: column for name, column in spectra.metadata.items()}
    units = {heading if name == old else name: unit for name, unit in spectra.column_units.items()}
    return Edited(replace(spectra, metadata=metadata, column_units=units))


def remove_column(spectra: Spectra, name: str) -> Edited:
    spectra.column(name)
    metadata = {other: cells for other, cells in spectra.metadata.items() if other != name}
    units = {other: unit for other, unit in spectra.column_units.items() if other != name}
    return Edited(replace(spectra, metadata=metadata, column_units=units))


def _new_heading(spectra: Spectra, name: str) -> str:
    heading = _clean_cell(name)
    if not heading:
        raise UserError("Give the column a name.")
    if heading.casefold() in (NAME, *map(str.casefold, spectra.metadata)):
        raise UserError(f"There is a column “{heading}” already. Choose another name, or remove that one first.")
    return heading


def _clean_cell(text: str) -> str:
    if len(text) > LONGEST_CELL:
        raise UserError(f"“{text[:20]}…” has {len(text):,} characters, and the limit for a cell is {LONGEST_CELL:,}.")
    return " ".join(text.replace("\0", "").splitlines()).strip()


def _usable_names(names: list[str]) -> tuple[str, ...]:
    if "" in names:
        raise UserError(f"Every sample needs a name, and row {names.index('') + 1} would have none.")
    if repeated := [f"“{name}”" for name, times in Counter(names).items() if times > 1]:
        raise UserError(
            f"Each sample needs its own name, but {listed(repeated)} would repeat. To group samples, add a column."
        )
    return tuple(names)
