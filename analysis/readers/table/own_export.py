"""The table that Spectral PCA writes, whose corner cell says all that other tables leave to be worked out."""

import re

import numpy as np

from analysis.arrays import Indices, Vector
from analysis.exports.aligned import BETWEEN, SAMPLE
from analysis.names import distinct
from analysis.quantities import Quantity
from analysis.readers.table.grid import Grid, take
from analysis.readers.table.part import Part, Reading, stray_words


def read(grid: Grid) -> Reading | None:
    """None for any other table, and for one of ours that has since been rearranged."""
    corner = grid.row(0, 1)[0].split(BETWEEN) if grid.shape[0] > 1 and grid.extents[0] else []
    if len(corner) != 3 or SAMPLE not in corner[:2]:
        return None
    in_rows = corner[0] == SAMPLE
    along, measured = _quantity(corner[1] if in_rows else corner[0]), _quantity(corner[2])
    rows, columns = 1 + np.flatnonzero(grid.extents[1:]), np.arange(1, grid.extents[0])
    if not len(rows) or grid.extents.max() > grid.extents[0] or (grid.widths[rows] < grid.extents[0]).any():
        return None
    if in_rows:
        described, spectra = _split(columns, grid.numbers[0, columns])
        names, *cells = grid.columns(rows, [0, *described.tolist()])
        keys = grid.row(0, len(described) + 1)[1:]
        x, values = grid.numbers[0, spectra], take(grid.numbers, rows, spectra)
    else:
        described, rows = _split(rows, grid.numbers[rows, 0])
        lines = [(grid.row(row) + [""] * len(columns))[: len(columns) + 1] for row in described.tolist()]
        names, keys, cells = grid.row(0)[1:], [line[0] for line in lines], [line[1:] for line in lines]
        spectra, x, values = columns, grid.numbers[rows, 0], take(grid.numbers, rows, columns).T
    if len(x) < 2 or sum(not np.isnan(grid.text.marks.number(key)) for key in keys) > 2:
        return None
    part = Part(x, values, names, dict(zip(distinct(keys), cells, strict=True)), along, measured, is_certain=True)
    notes = stray_words(grid, rows, spectra)
    if in_rows:
        return Reading("rows", [part], notes, [0], rows, spectra, [], [0], described.tolist())
    return Reading("columns", [part], notes, [0, *described.tolist()], rows, spectra, [0])


def _split(places: Indices, headings: Vector) -> tuple[Indices, Indices]:
    """The places of the metadata, and those of the ascending positions that follow them."""
    if not len(places) or np.isnan(headings[-1]):
        return places, places[:0]
    start = int(np.flatnonzero(np.append(True, ~(headings[1:] > headings[:-1])))[-1])
    return places[:start], places[start:]


def _quantity(label: str) -> Quantity:
    parts = re.fullmatch(r"(.{1,80}) \(([^()]{1,40})\)", label)
    return Quantity(parts[1], parts[2]) if parts else Quantity(label)
