"""The header lines above a block of numbers, lined up with its columns."""

import re
from collections.abc import Iterator
from functools import cached_property

from spectral_pca.analysis.core.coordinates import coordinate_in
from spectral_pca.analysis.io.table.blocks import Block, are_unlabelled_positions
from spectral_pca.analysis.io.table.grid import NUMBER, WORD
from spectral_pca.analysis.io.table.headings import AxisHint, axis_hint, is_generic

TALLEST_HEADER = 100
FARTHEST_HEADINGS = 12
"""How many lines above the numbers the headings may be. Some programs write comments in between."""
_NO_HEADING = re.compile(r"Unnamed: \d+(?:_level_\d+)?")  # what pandas writes for an empty heading
_STATES_A_UNIT = re.compile(r"[\W_]*(?:[xy]\d? ?(?:units?|label)|unit ?[xy]\d?)\b", re.IGNORECASE)


class Header:
    """The header of a block whose axis runs downwards. `heading_rows` are the lines with the columns' headings."""

    def __init__(self, block: Block, heading_row: int | None = None, is_absent: bool = False) -> None:
        self.block = block
        self.rows = [] if is_absent else block.above(TALLEST_HEADER)
        """The header's lines, nearest to the numbers first."""
        self._cells: dict[int, list[str]] = {}
        self.heading_rows = (
            (self._listed_headings() or self._find_heading_rows()) if heading_row is None else [heading_row]
        )
        self.unplaced_rows = [self.rows.pop(0)] if self._ends_in_unplaced_values() else []
        """The table's first line of values, if its position on the axis is missing or unreadable."""

    def cells(self, row: int) -> list[str]:
        """The line's cells, one for each column of the grid."""
        if row not in self._cells:
            cells = ["" if _NO_HEADING.fullmatch(cell) else cell for cell in lined_up(self.block, row)]
            self._cells[row] = cells + [""] * (self.block.grid.shape[1] - len(cells))
        return self._cells[row]

    def heading(self, column: int) -> str:
        """The column's heading, followed by its unit if that has a line of its own."""
        return " ".join(filter(None, (self.cells(row)[column] for row in self.heading_rows)))

    @cached_property
    def position_rows(self) -> list[int]:
        """The lines that give each spectrum's x and y in a map, if both are there. Their unit is not the axis's."""
        grid = self.block.grid
        numeric = [row for row in self.rows if grid.number_counts[row] == len(self.block.numeric) - 1 > 1]
        coordinates = {row: found for row in numeric if (found := coordinate_in(grid.row(row, 1)[0]))}
        return list(coordinates) if len(set(coordinates.values())) > 1 else self.unlabelled_position_rows

    @cached_property
    def unlabelled_position_rows(self) -> list[int]:
        """The two lines just above the values, x first, if only their numbers show them to be a map's positions."""
        rows = self.rows[:2][::-1]
        return rows if are_unlabelled_positions(self.block, rows) else []

    @cached_property
    def _reach(self) -> int:
        return int(self.block.grid.extents[self.block.rows].max())

    def _listed_headings(self) -> list[int]:
        """Handles headings with a line each, as in 'Column 2: counts', by gathering them into one line."""
        grid, columns = self.block.grid, self.block.numeric.tolist()
        rows = self.rows[: len(columns)][::-1]
        if not 2 <= len(rows) == len(columns):
            return []
        headings = []
        for number, row in enumerate(rows, 1):
            numbered = re.fullmatch(rf"\W*col(?:umn)?\W*{number}\b[\s:=.)-]*(.+)", grid.line(row), re.IGNORECASE)
            if not numbered and not (grid.extents[row] == 1 and is_generic(grid.line(row))):
                return []
            headings.append(numbered[1] if numbered else grid.line(row))
        if axis_hint(headings[0]) == AxisHint.NONE:
            return []
        at = dict(zip(columns, headings, strict=True))
        self.rows = rows[-1:]
        self._cells[rows[-1]] = [at.get(column, "") for column in range(grid.shape[1])]
        return rows[-1:]

    def _find_heading_rows(self) -> list[int]:
        """The nearest line that names an axis, with any line of units next to it. Failing that, the nearest line."""
        near = [row for row in self.rows[:FARTHEST_HEADINGS] if row not in self.position_rows]
        for place, row in enumerate(near):
            if self._names_axis(row) and not self._is_setting(row, place):
                above = [other for other in near[place + 1 : place + 2] if self._completes(other, row)]
                below = [other for other in near[max(place - 1, 0) : place] if self._are_units(other)]
                return [*above, row, *below]
        if near and self._covers(near[0]) and not self._is_setting(near[0], 0):
            if len(near) > 1 and self._are_units(near[0]) and self._covers(near[1]):
                return [near[1], near[0]]
            return near[:1]
        return []

    def _ends_in_unplaced_values(self) -> bool:
        if (
            not self.heading_rows
            or not self.rows
            or self.rows[0] <= self.heading_rows[-1]
            or len(self.block.numeric) < 2
        ):
            return False
        has_values = (self.block.grid.kinds[self.rows[0], self.block.numeric[1:]] == NUMBER).all()
        return bool(has_values and re.search(r"^$|^#|!$|\d\d|^\d", self.cells(self.rows[0])[self.block.numeric[0]]))

    def _first_cells(self, row: int) -> list[str]:
        cells = self.cells(row)
        return [cells[column] for column in self.block.numeric[:8].tolist()]

    def _names_axis(self, row: int) -> bool:
        is_wide = 3 * self.block.grid.extents[row] >= self.block.width or self.block.grid.extents[row] == 1
        return bool(is_wide) and any(axis_hint(cell) >= AxisHint.VAGUE for cell in self._first_cells(row))

    def _covers(self, row: int) -> bool:
        """Whether the line has a cell over at least half of the first columns of values."""
        cells = self._first_cells(row)[1:]
        return 2 * sum(map(bool, cells)) >= max(len(cells), 1)

    def _are_units(self, row: int) -> bool:
        cells = [cell for cell in self._first_cells(row) if cell]
        return bool(cells) and all(len(cell) < 4 or is_generic(cell) for cell in cells) and not self._has_number(row)

    def _completes(self, row: int, units: int) -> bool:
        """Whether the line `row` has the names to which the line `units` gives the units."""
        hints = [axis_hint(cell) for cell in self._first_cells(row)]
        return (
            self._are_units(units) and self._covers(row) and max(hints) >= AxisHint.VAGUE and not self._has_number(row)
        )

    def _has_number(self, row: int) -> bool:
        return bool(self.block.grid.number_counts[row])

    def _is_setting(self, row: int, place: int) -> bool:
        """Whether the line is a setting.

        'Laser wavelength, 532' looks like two headings, but stands in a list of similar lines.
        """
        grid, cells = self.block.grid, self._first_cells(row)
        if place > 0 and _STATES_A_UNIT.match(grid.line(row)):
            return True
        if not self._covers(row):
            return place > 0 or self._has_number(row) or axis_hint(cells[0]) < AxisHint.SPECTRAL
        if axis_hint(cells[0]) == AxisHint.VAGUE and all(axis_hint(cell) == AxisHint.SPECTRAL for cell in cells[1:]):
            return True
        if any(self.cells(row)[self._reach :]) and not self._names_axis(row) and len(cells) == 2:
            return True
        if len(cells) > 2:
            return False
        if place > 0 and axis_hint(cells[0]) < AxisHint.VAGUE:
            return True
        if place > 0 and (self._has_number(row) or re.search(r"\d", cells[-1])):
            return not is_generic(cells[-1]) or self._has_number(row)
        in_list = place + 1 < len(self.rows) and grid.extents[self.rows[place + 1]] == grid.extents[row]
        if self._names_axis(row):
            return in_list and self._has_number(row)
        return cells[0].endswith((":", "=")) or (in_list and not self._are_units(row))


def lined_up(block: Block, row: int) -> list[str]:
    """The line's cells, moved over the columns that they belong to if the file doesn't line them up."""
    cells = block.grid.row(row)
    if cells and cells[0].startswith("#") and len(cells[0]) > 1:
        cells = [cell.removeprefix("#").strip() for cell in cells]
    columns = sorted([*block.numeric.tolist(), *block.textual.tolist()])
    filled = [cell for cell in cells if cell]
    if not columns or not filled or len(cells) == columns[-1] + 1:
        return cells
    if shift := missing_headings(block, row):
        return [""] * shift + cells
    if len(columns) < 2 or (len(cells) <= columns[-1] and len(filled) > 1):
        return cells
    if (
        len(filled) > 1 and not cells[columns[0]] and not axis_hint(filled[0])
    ):  # an empty corner, and headings over columns with no values
        return cells
    for headings in _splittings(filled, block.grid.text.original_separator == b" "):
        if len(headings) == len(columns) and (headings is filled or any(map(axis_hint, headings[:4]))):
            at = dict(zip(columns, headings, strict=True))
            return [at.get(column, "") for column in range(columns[-1] + 1)]
    return cells


def missing_headings(block: Block, row: int) -> int:
    """How many columns at the left have no cell in this line: R writes none over its row names."""
    grid = block.grid
    extent = int(grid.extents[row])
    short = block.width - extent
    if short < 1 or extent < 2 or not grid.kinds[row, :extent].all():
        return 0
    first, last = grid.kinds[block.rows[-1], [0, block.width - 1]]
    if last == WORD and grid.kinds[row, extent - 1] == NUMBER:
        return 0
    if grid.number_counts[row] == extent:
        return short if short <= 3 and short < extent else 0
    if short > 1 or (first == WORD and grid.kinds[row, 0] == WORD and _heads_names(block, row)):
        return 0
    counts = block.column(0)[-2:]
    is_name = first == WORD or (len(counts) == 2 and counts[1] - counts[0] == 1 and counts[1] <= len(block.rows))
    is_quoted = grid.text.content.startswith(b'"')
    return int(is_name or (is_quoted and grid.widths[row] == extent and extent > 2))


def _heads_names(block: Block, row: int) -> bool:
    """Whether the line's first word is directly followed by the axis, and so must be the heading of the names."""
    return block.grid.kinds[row, 1] == NUMBER and block.grid.widths[row] > block.grid.extents[row]


def _splittings(cells: list[str], by_spaces: bool) -> Iterator[list[str]]:
    """Other ways to split a line of headings, which often uses another separator than the numbers."""
    is_introduced = cells[0] in ("#", "%", "//") or (cells[0].endswith(":") and len(cells) > 2)
    cells = cells[1:] if is_introduced else cells
    yield cells
    if len(cells) == 1 or by_spaces:
        text = " ".join(cells)[:20_000]
        for between in (r"\s*[,;\t]\s*", r"\s{2,}", r"\s+", r"\s+(?![(\[/]|shift|\d+\b|nm\b|cm)"):
            yield re.split(between, text, flags=re.IGNORECASE)
