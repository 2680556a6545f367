"""Microplates as they are drawn: a line for each row of wells, under the columns' numbers."""

from string import ascii_uppercase

import numpy as np

from analysis.readers.labels import x_quantity
from analysis.readers.table.grid import NUMBER, Grid, take
from analysis.readers.table.header import Header
from analysis.readers.table.part import Part, Reading, stray_words

ROWS = (*ascii_uppercase, *(f"A{letter}" for letter in "ABCDEF"))
SHAPES = ((8, 12), (16, 24), (32, 48))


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
    rows = (tops[:, None] + lines).ravel()
    values = take(grid.numbers, rows, columns).reshape(len(tops), -1).T
    is_read = (take(grid.kinds, rows, columns) == NUMBER).reshape(len(tops), -1).any(axis=0)
    wells = [f"{ROWS[line]}{header.label(column)}" for line in lines.tolist() for column in columns.tolist()]
    names = [well for well, is_kept in zip(wells, is_read, strict=True) if is_kept]
    part = Part(x[np.isfinite(x)], values[is_read], names, x_quantity=x_quantity(header.label(x_column)))
    notes = ["Took the table as a plate at each position, with a spectrum for each well."]
    return Reading(
        "columns", [part], notes + stray_words(grid, rows, columns), header.label_rows, rows, columns, [x_column]
    )


def is_drawn(grid: Grid, in_rows: Reading) -> bool:
    """Whether what was read as spectra in rows is a plate, with its columns' numbers for an axis."""
    for rows, columns in SHAPES:
        if np.array_equal(in_rows.parts[0].x, np.arange(1, columns + 1)):
            return tuple(grid.columns(in_rows.rows[:rows], [max(in_rows.spectrum_columns[0] - 1, 0)])[0]) == ROWS[:rows]
    return False
