"""Microplates as they are drawn: a line for each row of wells, under the columns' numbers."""

import re
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from analysis import quantities
from analysis.arrays import Indices, Vector
from analysis.quantities import Quantity
from analysis.readers.labels import x_quantity
from analysis.readers.table.grid import NUMBER, Grid, take
from analysis.readers.table.header import Header
from analysis.readers.table.part import Part, Reading, stray_words

ROWS = (*ascii_uppercase, *(f"A{letter}" for letter in "ABCDEF"))
SHAPES = ((8, 12), (16, 24), (32, 48))
FEWEST_PLATES, TALLEST_TITLE = 3, 4
_POSITION = re.compile(r"(\d+(?:[.,]\d+)?) ?nm\b")


def read(header: Header, x_column: int) -> Reading | None:
    """A spectrum for each well, if the plate is drawn once for each position, which stands in its first line."""
    block, grid = header.block, header.block.grid
    x = block.column(x_column)
    tops = block.rows[np.isfinite(x)]
    if not 2 <= len(tops) < len(x) or len(np.unique(np.diff(tops))) > 1:
        return None
    columns = np.array([c for c in block.numeric.tolist() if c > x_column and header.label(c).isdigit()], np.intp)
    lines = block.rows[(block.rows >= tops[0]) & (block.rows < tops[1])] - tops[0]
    if len(columns) < 2 or not 0 < lines[-1] < len(ROWS) or tops[-1] + lines[-1] >= grid.shape[0]:
        return None
    numbers = [header.label(column) for column in columns.tolist()]
    reading = _by_well(grid, tops, lines, columns, numbers, x[np.isfinite(x)], x_quantity(header.label(x_column)))
    return replace(reading, header_rows=header.label_rows, x_columns=[x_column])


def read_titled(grid: Grid, in_rows: Reading) -> Reading | None:
    """A spectrum for each well, if the plates that `is_drawn` found are under titles with one changing position."""
    columns = in_rows.spectrum_columns
    lines = np.arange({across: down for down, across in SHAPES}[len(in_rows.parts[0].x)])
    letters = grid.columns(np.arange(grid.shape[0]), [max(columns[0] - 1, 0)])[0]
    tops = [row for row in range(len(letters)) if tuple(letters[row : row + len(lines)]) == ROWS[: len(lines)]]
    titles = (" ".join(map(grid.line, range(max(top - 1 - TALLEST_TITLE, 0), top - 1))) for top in tops)
    stated = [[grid.text.marks.number(number) for number in _POSITION.findall(title)] for title in titles]
    axes = [np.array(x) for x in zip(*stated, strict=False) if len(set(x)) > 1]
    if len(tops) < FEWEST_PLATES or len(axes) != 1 or len(set(axes[0])) < len(tops):
        return None
    numbers = [str(number) for number in range(1, len(columns) + 1)]
    return _by_well(grid, np.array(tops), lines, columns, numbers, axes[0], quantities.WAVELENGTH)


def _by_well(
    grid: Grid, tops: Indices, lines: Indices, columns: Indices, numbers: list[str], x: Vector, along: Quantity | None
) -> Reading:
    """Each plate starts in one of `tops`, and `lines` count from there. Wells with no value at all are left out."""
    rows = (tops[:, None] + lines).ravel()
    values = take(grid.numbers, rows, columns).reshape(len(tops), -1).T
    is_read = (take(grid.kinds, rows, columns) == NUMBER).reshape(len(tops), -1).any(axis=0)
    wells = [f"{ROWS[line]}{number}" for line in lines.tolist() for number in numbers]
    names = [well for well, is_kept in zip(wells, is_read, strict=True) if is_kept]
    notes = ["Took the table as a plate at each position, with a spectrum for each well."]
    part = Part(x, values[is_read], names, x_quantity=along)
    return Reading("columns", [part], notes + stray_words(grid, rows, columns), [], rows, columns)


def is_drawn(grid: Grid, in_rows: Reading) -> bool:
    """Whether what was read as spectra in rows is a plate, with its columns' numbers for an axis."""
    for rows, columns in SHAPES:
        if np.array_equal(in_rows.parts[0].x, np.arange(1, columns + 1)):
            return tuple(grid.columns(in_rows.rows[:rows], [max(in_rows.spectrum_columns[0] - 1, 0)])[0]) == ROWS[:rows]
    return False
