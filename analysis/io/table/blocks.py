"""Finds the blocks of numbers among a file's titles, settings and footers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.io.table.grid import EMPTY, MISSING, NUMBER, WORD, Grid, take
from spectral_pca.analysis.io.table.trend import Trend
from spectral_pca.analysis.maps.positions import is_scanned_grid

MOST_MIXED_COLUMNS = 4
LONGEST_FRINGE = 30
"""The most lines of numbers that can touch a table's top or bottom without belonging to it."""


@dataclass(frozen=True, eq=False)
class Block:
    """Rows of numbers. Its header, if it has one, lies between `top` and its first row."""

    grid: Grid
    rows: Indices
    top: int

    @cached_property
    def size(self) -> int:
        """How many numbers it holds, not counting lines with only one."""
        counts = self.grid.number_counts[self.rows]
        return int(counts[counts > 1].sum())

    @cached_property
    def width(self) -> int:
        """The number of cells in a typical row, up to its last filled one."""
        return int(np.sort(self.grid.extents[self.rows])[len(self.rows) // 2])

    @cached_property
    def _tallies(self) -> tuple[Indices, Indices]:
        """How many numbers and how many words each column holds."""
        kinds = take(self.grid.kinds, self.rows, np.arange(self.grid.extents[self.rows].max()))
        mixed = np.flatnonzero((kinds != NUMBER).any(axis=0))
        numbers, words = np.full(kinds.shape[1], len(kinds)), np.zeros(kinds.shape[1], np.intp)
        numbers[mixed], words[mixed] = ((kinds[:, mixed] == kind).sum(axis=0) for kind in (NUMBER, WORD))
        return numbers, words

    @cached_property
    def numeric(self) -> Indices:
        """The columns of numbers."""
        numbers, _ = self._tallies
        is_numeric = numbers >= min(2, len(self.rows))
        is_numeric[self.textual] = False
        return np.flatnonzero(is_numeric & (numbers > self._tallies[1] / 4))

    @cached_property
    def textual(self) -> Indices:
        """The columns of words, and those where a few numbers recur among words, as in '1', '2', 'blank'."""
        numbers, words = self._tallies
        is_textual = (words >= len(self.rows) / 2) & (numbers <= words / 4)
        for column in np.flatnonzero((words > 2) & (numbers > 2) & ~is_textual)[:MOST_MIXED_COLUMNS].tolist():
            values = self.column(column)
            is_textual[column] = 3 * len(np.unique(values[~np.isnan(values)])) <= numbers[column]
        return np.flatnonzero(is_textual | ((words > 2) & (numbers == 0) & (words >= len(self.rows) / 4)))

    def column(self, column: int) -> Vector:
        return self.grid.numbers[self.rows, column]

    def values(self, columns: Indices) -> Matrix:
        return take(self.grid.numbers, self.rows, columns)

    def above(self, most: int) -> list[int]:
        """The filled lines above the block, nearest first."""
        filled = np.flatnonzero(self.grid.extents[self.top : self.rows[0]])
        return [self.top + int(row) for row in filled[::-1][:most]]


def numeric_runs(grid: Grid, first_row: int = 0) -> list[Indices]:
    """Runs of consecutive lines that hold two numbers or start with one. A blank line does not end a run."""
    leading = grid.kinds[np.arange(grid.shape[0]), (grid.kinds != EMPTY).argmax(axis=1)]
    is_numeric = (grid.number_counts > 1) | (leading == NUMBER)
    is_numeric |= _lacks_its_value(grid)
    is_numeric[:first_row] = False
    rows = np.flatnonzero(is_numeric)
    texts_before = np.cumsum((grid.extents > 0) & ~is_numeric)[rows]
    return np.split(rows, np.flatnonzero(texts_before[1:] != texts_before[:-1]) + 1) if len(rows) else []


def _lacks_its_value(grid: Grid) -> Mask:
    """Marks lines such as 'oil,400,' that are like their neighbours except for a missing value."""
    is_full = grid.number_counts > 1
    alike = grid.widths[1:] == grid.widths[:-1]
    follows, precedes = np.append(False, alike & is_full[:-1]), np.append(alike & is_full[1:], False)
    is_named = (grid.kinds[:, 0] != EMPTY) & (grid.widths > 2)
    has_a_name = is_named & (grid.number_counts < grid.extents)
    beside_its_like = (follows & np.roll(has_a_name, 1)) | (precedes & np.roll(has_a_name, -1) & (grid.widths < 10))
    return (grid.number_counts == 1) & ((follows & precedes) | (is_named & beside_its_like))


def blocks_from_runs(grid: Grid, pieces: list[Indices]) -> list[Block]:
    """Makes blocks of the runs.

    Two runs form one block if only a stray line separates them and the axis continues across it.
    """
    groups: list[list[Indices]] = []
    for piece in pieces:
        if groups and _continues(grid, groups[-1], piece):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    blocks, top = [], 0
    main = max(groups, key=lambda group: sum(map(len, group)), default=None)
    for group in groups:
        block = Block(grid, np.concatenate(group), top)
        blocks.append(block)
        if len(block.rows) > 2 and block.size and not (main and _are_settings(block, int(main[-1][-1]))):
            top = int(block.rows[-1]) + 1
    return blocks


def _are_settings(block: Block, data_row: int) -> bool:
    """Whether the block is a few lines of settings such as 'Step,1,1,1', lined up with the line of data `data_row`."""
    grid = block.grid
    is_lined_up = grid.kinds[data_row, 0] == NUMBER and block.width == grid.extents[data_row]
    return bool(is_lined_up and len(block.rows) < LONGEST_FRINGE and (grid.kinds[block.rows, 0] == WORD).all())


def _continues(grid: Grid, group: list[Indices], piece: Indices) -> bool:
    """Whether the run `piece` continues the table in `group`, after a comment or another stray line."""
    last, following = group[-1][-1], piece[0]
    if grid.number_counts[last] < 2 and grid.number_counts[following] < 2:
        return False
    kinds = grid.kinds[last]
    is_comment = following - last <= 3 and grid.extents[last + 1 : following].max() < grid.extents[last]
    if is_comment and (kinds == WORD).any() and np.array_equal(kinds, grid.kinds[following]):
        return True
    before = np.concatenate([run[-3:] for run in group[-3:]])[-3:]
    column = int((kinds == NUMBER).argmax())
    x = grid.numbers[np.append(before, piece[:3]), column]
    steps = np.diff(x)
    if len(steps) < 2 or not ((steps > 0).all() or (steps < 0).all()) or grid.extents[last] != grid.extents[following]:
        return False
    across = abs(steps[len(before) - 1])
    return bool(across <= 2 * (following - last + 1) * np.abs(np.delete(steps, len(before) - 1)).max())


def trimmed(block: Block) -> Block:
    """For a block whose axis runs downwards: the block without header and footer lines that happen to hold numbers."""
    if not len(block.numeric):
        return block
    if narrow := int((block.grid.extents[block.rows[:LONGEST_FRINGE]] > block.width / 2).argmax()):
        return trimmed(replace(block, rows=block.rows[narrow:]))
    first_column = int(block.numeric[0])
    kinds = block.grid.kinds[block.rows, first_column]
    numbered = np.flatnonzero((kinds == NUMBER) | (kinds == MISSING))
    start, stop = int(numbered[0]), int(numbered[-1]) + 1
    # The first of several axes may be shorter than the others.
    if start > LONGEST_FRINGE and not (kinds[:start] == WORD).any():
        start = 0
    words_below = np.flatnonzero(kinds[stop:] == WORD)
    stop = stop + int(words_below[0]) if len(words_below) else len(kinds)
    if stop - start < len(kinds):
        block = replace(block, rows=block.rows[start:stop])
    if len(block.rows) > 2 and are_unlabelled_positions(block, block.rows[:2].tolist()):
        block = replace(block, rows=block.rows[2:])
    return _without_fringes(block, first_column)


def are_unlabelled_positions(block: Block, rows: list[int]) -> bool:
    """Whether two lines are the x and y of a map: they form a grid, and have nothing, 0 or NaN over the axis."""
    grid, spectra = block.grid, len(block.numeric) - 1
    positions = []
    for row in rows:
        numbers = grid.numbers[row][grid.kinds[row] == NUMBER]
        if not 1 < spectra <= len(numbers) <= spectra + 1 or numbers[:-spectra].any() or WORD in grid.kinds[row]:
            return False
        positions.append(numbers[-spectra:])
    return len(positions) == 2 and is_scanned_grid(*positions)


def _without_fringes(block: Block, first_column: int) -> Block:
    """Drops the lines near either end that lie beyond a break in the axis and are also laid out differently."""
    rows, x = block.rows, block.column(first_column)
    trend, steps = Trend.of(x), np.diff(x)
    if not trend.is_ordered or trend.points < 5 or len(block.textual):
        return block
    breaks = np.flatnonzero((steps / trend.step < 0) | (trend.even & (steps / trend.step > 20))) + 1
    reach = min(LONGEST_FRINGE, int(np.diff([0, *breaks, len(rows)]).max()) // 4)
    start, stop = 0, len(rows)
    for place in breaks[(breaks <= reach) | (breaks >= len(rows) - reach)].tolist():
        before, after = rows[place - 1], rows[place]
        spaced = after - before > 1 and rows[-1] - rows[0] < 1.5 * len(rows)
        differs = block.grid.extents[before] != block.grid.extents[after]
        fringe = Trend.of(x[:place] if place <= reach else x[place:])
        if fringe.even and fringe.points >= 10 and fringe.overlaps(trend) and not (differs or fringe.is_count):
            continue  # another scan, in wider steps
        if place <= reach and (spaced or differs or (place == 1 and _is_corner(block, first_column))):
            start = place
        elif place > reach and (spaced or differs):
            stop = min(stop, place)
    return block if stop - start == len(rows) else replace(block, rows=rows[start:stop])


def _is_corner(block: Block, first_column: int) -> bool:
    """Whether the first line is a header of numbers: it has 0 in the corner, or it states the number of points."""
    above = block.above(1)
    if above and block.grid.extents[above[0]] >= block.width:
        return False
    first = block.grid.numbers[block.rows[0], : block.width]
    return bool((first[first_column] == 0 and block.width > 2) or len(block.rows) - 1 in first)
