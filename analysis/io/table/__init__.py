"""Reads spectra from a table of cells, whether it came from a text file or from a spreadsheet.

The steps, in order:

1. `dialect` finds the separator and the decimal mark, and `grid` turns the text into cells and numbers.
2. `blocks` finds the blocks of numbers among titles, settings and footers.
3. `layout` decides where the axis is, by comparing the candidates from `axis_row` and `axis_column`.
4. `rows`, `columns` and `long` read the usual layouts, and `plate`, `folded`, `single_column` and `own_export` the
   rarer ones. `groups` pairs each column of values with its axis.
5. `sample_columns`, `sample_rows` and `stacked_tables` leave out what is not a sample, such as a dark reading. They
   combine what `headings` finds in the words with what `evidence` finds in the numbers.
6. `sampling` repairs the order and spacing of the points.

Every rule in this package is our own, and every threshold is our choice unless its comment says otherwise. The user
can overrule the layout and the choice of columns with `Corrections`.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spectral_pca.analysis.core.arrays import Matrix
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.core.quantities import IN_PERCENT, UNKNOWN_Y
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.io.common.assemble import assemble
from spectral_pca.analysis.io.common.contract import Corrections, FileContents
from spectral_pca.analysis.io.common.positions import with_coordinates_named, with_positions_from_names
from spectral_pca.analysis.io.table import layout, sampling, single_column, worded_axis
from spectral_pca.analysis.io.table.dialect import Delimited
from spectral_pca.analysis.io.table.grid import NUMBER, Grid
from spectral_pca.analysis.io.table.layout import NoSpectra
from spectral_pca.analysis.io.table.numerals import percent_columns
from spectral_pca.analysis.io.table.results import BlockReading, RawSpectra, typed_column
from spectral_pca.analysis.io.table.settings import Settings, stage_axes

HEAD_BYTES = 4_000_000
HEAD_LINES = 20
MOST_NOTES = 12


def read(text: Delimited, source: str, stem: str, limits: Limits, corrections: Corrections) -> FileContents:
    """All the spectra in a table.

    Refusals name `source`. Spectra with no name of their own are named after `stem`, the file's name without its
    extension.
    """
    grid = Grid(text, source, limits)
    if len(text.content) > 2 * HEAD_BYTES and (
        grid.shape[0] * grid.shape[1] > limits.values or grid.shape[0] > limits.points
    ):
        _refuse_if_too_large(grid, source, limits, corrections)
    found = read_blocks(grid, source, limits, corrections)
    parts, resampled = sampling.repair_points([part for reading in found for part in reading.parts])
    total = sum(len(part.names) for part in parts)
    limits.check_shape(source, total, 1)
    limits.check_shape(source, 1, max(len(part.x) for part in parts))
    limits.check_shape(source, total, sum(part.values.size for part in parts) // total)

    notes = [*text.notes, *(note for reading in found for note in reading.notes), *resampled]
    settings, stage = Settings.above(grid, int(found[0].rows[0])), stage_axes(grid, int(found[0].rows[0]))
    in_percent = text.content.count(b"%") > sum(part.values.size for part in parts) / 2  # most values have the sign
    blocks, done = [], 0
    for part in _merge_neighbours(parts):
        names = [name or (stem if total == 1 else f"{stem} {place}") for place, name in enumerate(part.names, done + 1)]
        done += len(names)
        stated = corrections.x_quantity or (part.x_quantity if part.is_certain else None)
        axis_quantity, guessed = (stated, list[str]()) if stated else settings.axis(part.x_quantity, part.x)
        metadata = {
            key: np.array(cells, dtype=object) if key in part.text_keys else typed_column(cells, text.marks)
            for key, cells in part.metadata.items()
        }
        order = slice(None, None, -1 if part.x[0] > part.x[-1] else 1)  # a view, where sorting would copy
        measured = part.y_quantity or settings.y_quantity or UNKNOWN_Y
        measured = IN_PERCENT.get(measured, measured) if in_percent else measured
        spectra, changed = assemble(part.x[order], part.values[:, order], names, metadata, axis_quantity, measured)
        spectra, on_columns = with_coordinates_named(spectra, stage)
        spectra, on_names = with_positions_from_names(spectra)
        units = percent_columns(part.metadata)
        blocks.append(replace(spectra, column_units=units) if units else spectra)
        notes += [*guessed, *changed, *on_columns, *on_names]
    notes = list(dict.fromkeys(notes))
    if len(notes) > MOST_NOTES:
        notes[MOST_NOTES - 1 :] = [f"There are {len(notes) - MOST_NOTES + 1:,} more notes like these."]
    return FileContents(tuple(blocks), tuple(notes), found[0].layout)


def first_lines(text: Delimited) -> Delimited:
    """The start of a large table: enough whole lines to recognise its layout."""
    end = 0
    for _ in range(HEAD_LINES):
        end = text.content.find(b"\n", end) + 1 or len(text.content)
    end = text.content.find(b"\n", max(end - 1, HEAD_BYTES)) + 1 or len(text.content)
    return replace(text, content=text.content[:end])


def read_blocks(grid: Grid, source: str, limits: Limits, corrections: Corrections) -> list[BlockReading]:
    """Reads each block of spectra in the grid. A refusal names `source`."""
    try:
        with np.errstate(all="ignore"):
            found = _read_with_any_axis(grid, source, limits, corrections)
        found = [reading for reading in map(_without_single_points, found) if reading.parts]
        if not found:
            raise NoSpectra("It holds no spectrum with two points or more.")
        _refuse_if_cut_off(grid, found[-1])
    except UserError as error:
        if source in str(error):
            raise
        raise type(error)(f"{source} can't be read. {error}") from None
    return found


def _read_with_any_axis(grid: Grid, source: str, limits: Limits, corrections: Corrections) -> list[BlockReading]:
    """Tries the usual layouts first.

    Only if they find no axis is it taken from the settings, or from cells such as 'X400'.
    """
    try:
        return layout.read_by_layout(grid, source, limits, corrections)
    except NoSpectra:
        if line := single_column.read_line(grid):
            return [line]
        if (bare := worded_axis.without_words(grid)) is None:
            raise
    return layout.read_by_layout(Grid(bare, source, limits), source, limits, corrections)


def _without_single_points(reading: BlockReading) -> BlockReading:
    parts, too_short = [], []
    for part in reading.parts:
        if _has_two_points(part):
            parts.append(part)
        else:
            too_short += [f"“{name}”" if name else "a spectrum" for name in part.names]
    notes = [f"Left out {listed(too_short)}, because a spectrum needs at least two points."] if too_short else []
    return replace(reading, parts=parts, notes=reading.notes + notes)


def _has_two_points(part: RawSpectra) -> bool:
    x = part.x[np.isfinite(part.x)]
    return len(x) > 1 and x.min() < x.max() and part.values.size > 0 and _has_a_value(part.values)


def _has_a_value(values: Matrix) -> bool:
    return not (np.isnan(values[0]).all() and np.isnan(values).all())


def _refuse_if_cut_off(grid: Grid, reading: BlockReading) -> None:
    """Refuses a file whose last line has no line ending and fewer cells than the lines before it."""
    last, before = grid.shape[0] - 1, reading.rows[reading.rows < grid.shape[0] - 1][-2:]
    if grid.text.content.endswith((b"\n", b"\r")) or len(before) < 2 or before[-1] != last - 1:
        return
    is_like_data = last in reading.rows or (grid.kinds[last, 0] == NUMBER == grid.kinds[last - 1, 0])
    if is_like_data and grid.widths[last] < grid.extents[before[0]] == grid.extents[before[1]]:
        raise UserError(
            f"It is cut off in line {last + 1}, which has {grid.widths[last]:,} of {grid.extents[last - 1]:,} cells. "
            "Save it again, or delete that line."
        )


def _refuse_if_too_large(grid: Grid, source: str, limits: Limits, corrections: Corrections) -> None:
    """Estimates a large table's size from its first lines, so that one over a limit is refused before it is parsed."""
    head = Grid(first_lines(grid.text), source, limits)
    try:
        first, *others = read_blocks(head, source, limits, corrections)
    except UserError:
        return
    if others or first.rows[-1] < head.shape[0] - 2 or first.layout in ("pairs", "long"):
        return
    later = grid.widths[head.shape[0] :]
    is_dense = first.rows[-1] - first.rows[0] < len(first.rows)
    if is_dense and (later == head.widths[-1]).mean() > 0.99:
        lines = len(first.rows) + int(np.count_nonzero(later == head.widths[-1]))
        across = len(first.spectrum_columns)
        limits.check_shape(source, *((lines, across) if first.layout == "rows" else (across, lines)))


def _merge_neighbours(parts: list[RawSpectra]) -> Iterator[RawSpectra]:
    """Joins neighbouring parts that have the same axis and quantities."""
    start = 0
    for stop in range(1, len(parts) + 1):
        if stop < len(parts) and _have_same_axes(parts[start], parts[stop]):
            continue
        run, start = parts[start:stop], stop
        if len(run) == 1:
            yield run[0]
            continue
        keys = dict.fromkeys(key for part in run for key in part.metadata)
        yield replace(
            run[0],
            values=np.concatenate([part.values for part in run]),
            names=[name for part in run for name in part.names],
            metadata={
                key: [cell for part in run for cell in part.metadata.get(key, [""] * len(part.names))] for key in keys
            },
        )


def _have_same_axes(first: RawSpectra, second: RawSpectra) -> bool:
    same_quantities = (first.x_quantity, first.y_quantity) == (second.x_quantity, second.y_quantity)
    return same_quantities and np.array_equal(first.x, second.x)
