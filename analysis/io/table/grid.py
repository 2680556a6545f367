"""A table's cells: all their numbers in one matrix, and their text on request."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import Limits, way_past
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.io.export.tables import unescape_formula
from spectral_pca.analysis.io.table.bulk import count_before, plain_numbers
from spectral_pca.analysis.io.table.dialect import HIDDEN_NEWLINE, HIDDEN_SEPARATOR, Delimited
from spectral_pca.analysis.io.table.numerals import is_missing

EMPTY, NUMBER, MISSING, WORD = range(4)
CHUNK_BYTES = 1 << 19
"""Text is parsed in pieces of about this size, which fit the processor's cache."""
USUAL_CELL_BYTES = 100
CELLS_A_VALUE = 8
"""How many cells a table may have for each value that the limits allow. A long table needs several."""
SPARE_CELLS = 1_000_000


class Grid:
    """The cells of a table. Its rows are the file's lines, counted from 0. The numbers are parsed when first used."""

    def __init__(self, text: Delimited, source: str, limits: Limits) -> None:
        """Refuses text with far more cells than the limit on values could need."""
        self.text = text
        ends, widths = [np.zeros(1, np.intp)], [np.zeros(0, np.intp)]
        self.shape = (0, 1)
        for start, chunk in self._chunks():
            codes = np.frombuffer(chunk, np.uint8)
            line_ends = np.flatnonzero(codes == ord("\n"))
            ends.append(start + line_ends + 1)
            widths.append(np.diff(count_before(codes == text.separator[0], line_ends), prepend=0) + 1)
            lines, width = self.shape = (self.shape[0] + len(line_ends), max(self.shape[1], int(widths[-1].max())))
            if lines * max(width, CELLS_A_VALUE) > CELLS_A_VALUE * limits.values + SPARE_CELLS:
                raise UserError(
                    f"{source} has at least {lines:,} lines of up to {width:,} cells, "
                    f"and the limit is {limits.values:,} values. {way_past('VALUES')}"
                )
        self._starts = np.concatenate(ends)
        self.widths: Indices = np.concatenate(widths)
        """The number of cells in each line, including empty ones."""

    @property
    def numbers(self) -> Matrix:
        """NaN where a cell is not a number."""
        return self._parsed[0]

    @property
    def kinds(self) -> NDArray[np.uint8]:
        """EMPTY, NUMBER, MISSING ('NA' and the like) or WORD for each cell."""
        return self._parsed[1]

    @cached_property
    def extents(self) -> Indices:
        """The number of cells in each line up to its last filled one, which is 0 for a blank line."""
        extents = self.widths.copy()
        short = np.flatnonzero(self.kinds[np.arange(len(extents)), extents - 1] == EMPTY)
        filled = self.kinds[short, ::-1] != EMPTY
        extents[short] = np.where(filled.any(axis=1), self.shape[1] - filled.argmax(axis=1), 0)
        return extents

    @cached_property
    def number_counts(self) -> Indices:
        return count_in_rows(self.kinds == NUMBER)

    def row(self, row: int, most: int | None = None) -> list[str]:
        """The text of the row's cells, up to its last filled one."""
        count = int(self.extents[row]) if most is None else min(most, int(self.extents[row]))
        return [self._cell(cell) for cell in self._first_cells(row, count)]

    def line(self, row: int) -> str:
        """The start of a line as plain text, with spaces between its cells."""
        return " ".join(filter(None, self.row(row, 12)))[:200]

    def columns(self, rows: Indices, columns: Sequence[int]) -> list[list[str]]:
        """The text of those columns in those rows."""
        found: list[list[str]] = [[] for _ in columns]
        if columns:
            reach, as_text = max(columns) + 1, lru_cache(maxsize=4096)(self._cell)
            for row in rows.tolist():
                cells = self._first_cells(row, reach)
                for texts, column in zip(found, columns, strict=True):
                    texts.append(as_text(cells[column]) if column < len(cells) else "")
        return found

    def _first_cells(self, row: int, count: int) -> list[bytes]:
        """The first cells of a line, without splitting all of a long one."""
        start, end = self._starts.item(row), self._starts.item(row + 1) - 1
        cells = self.text.content[start : min(end, start + USUAL_CELL_BYTES * count)].split(self.text.separator, count)
        if len(cells) <= count:
            cells = self.text.content[start:end].split(self.text.separator, count)
        return cells[:count]

    def _cell(self, raw: bytes) -> str:
        if raw.isalnum():
            return raw.decode()
        raw = raw.strip()
        if raw.startswith(b'="'):
            raw = raw[1:]
        if len(raw) > 1 and raw.startswith(b'"') and raw.endswith(b'"'):
            raw = raw[1:-1].replace(b'""', b'"')
            raw = raw.replace(HIDDEN_SEPARATOR, self.text.original_separator).replace(HIDDEN_NEWLINE, b"\n")
        cell = unicodedata.normalize("NFC", raw.decode(errors="replace").strip("\0").strip())
        return unescape_formula(cell) if cell.startswith("'") and self.text.may_have_escaped_formulas else cell

    def _chunks(self) -> Iterator[tuple[int, memoryview]]:
        """The text in pieces of whole lines, each with its offset and a final line ending."""
        for piece in in_whole_lines(self.text.content):
            chunk = memoryview(self.text.content)[piece]
            yield piece.start, chunk if chunk[-1] == ord("\n") else memoryview(bytes(chunk) + b"\n")

    @cached_property
    def _parsed(self) -> tuple[Matrix, NDArray[np.uint8]]:
        numbers, kinds = np.empty(self.shape), np.zeros(self.shape, np.uint8)
        text, classified = self.text, lru_cache(maxsize=4096)(self._classified)

        def fill(start: int, chunk: memoryview) -> None:
            values, odd, cells = plain_numbers(chunk, text.separator, text.marks.decimal, len(text.content))
            kind = (~np.isnan(values)).view(np.uint8)
            if cells:
                values[odd], kind[odd] = zip(*map(classified, cells), strict=True)
            rows = slice(*np.searchsorted(self._starts, [start, start + len(chunk)]))
            if len(values) == numbers[rows].size:
                numbers[rows].reshape(-1)[:], kinds[rows].reshape(-1)[:] = values, kind
            else:
                present = np.arange(self.shape[1]) < self.widths[rows, None]
                numbers[rows] = np.nan
                numbers[rows][present], kinds[rows][present] = values, kind

        with ThreadPoolExecutor(2) as threads:  # pandas' parser lets another thread run
            apply = threads.map if len(self.text.content) > CHUNK_BYTES else map
            chunks = self._chunks()
            while pair := list(islice(chunks, 2)):
                checkpoint(pair[0][0], len(self.text.content))
                list(apply(lambda each: fill(*each), pair))
        return numbers, kinds

    def _classified(self, raw: bytes) -> tuple[float, int]:
        cell = self._cell(raw)
        value = self.text.marks.number(cell)
        return value, NUMBER if not math.isnan(value) else MISSING if is_missing(cell) else WORD if cell else EMPTY


def in_whole_lines(content: bytes) -> Iterator[slice]:
    """Slices of about `CHUNK_BYTES` that end at line endings."""
    start = 0
    while start < len(content):
        end = content.find(b"\n", start + CHUNK_BYTES) + 1 or len(content)
        yield slice(start, end)
        start = end


def count_in_rows(mask: Mask) -> Indices:
    return np.diff(count_before(mask.ravel(), mask.shape[1] * np.arange(len(mask) + 1)))


def take(matrix: NDArray[Any], rows: Indices, columns: Indices) -> NDArray[Any]:
    """matrix[rows, columns], as a view where both are evenly spaced."""
    down, across = _as_slice(rows), _as_slice(columns)
    if isinstance(down, slice) or isinstance(across, slice):
        return matrix[down, across]
    return matrix[np.ix_(rows, columns)]


def _as_slice(indices: Indices) -> slice | Indices:
    step = int(indices[1] - indices[0]) if len(indices) > 1 else 1
    if len(indices) and step > 0 and (indices[1:] - indices[:-1] == step).all():
        return slice(int(indices[0]), int(indices[-1]) + 1, step)
    return indices
