"""A file's cells: all their numbers in one matrix, and their text on demand."""

import io
import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.arrays import Indices, Matrix, Vector
from analysis.exports.tables import unguarded
from analysis.readers.table.dialect import HIDDEN_NEWLINE, HIDDEN_SEPARATOR, Delimited
from analysis.readers.table.numerals import is_missing

EMPTY, NUMBER, MISSING, WORD = range(4)
CHUNK_BYTES = 1 << 19
FEW_CELLS = 3000
"""Below this, starting pandas' parser takes longer than converting the cells one by one."""

_NEWLINE, _SPACE, _OTHER = b"\n x"


class Grid:
    """Rows are the file's lines, counted from 0. The matrices are filled when first used, so check `shape` first."""

    def __init__(self, text: Delimited) -> None:
        self.text = text
        ends, widths = [np.zeros(1, np.intp)], [np.zeros(0, np.intp)]
        for start, chunk in self._chunks():
            codes = np.frombuffer(chunk, np.uint8)
            line_ends = np.flatnonzero(codes == _NEWLINE)
            before = np.searchsorted(np.flatnonzero(codes == text.separator[0]), line_ends)
            ends.append(start + line_ends + 1)
            widths.append(np.diff(before, prepend=0) + 1)
        self._starts = np.concatenate(ends)
        self.widths: Indices = np.concatenate(widths)
        """Cells in each line, empty ones too."""
        self.shape = (len(self.widths), int(self.widths.max(initial=1)))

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
        """Cells in each line up to its last filled one: 0 for a blank line."""
        filled = self.kinds[:, ::-1] != EMPTY
        return np.where(filled.any(axis=1), self.shape[1] - filled.argmax(axis=1), 0)

    @cached_property
    def number_counts(self) -> Indices:
        return (self.kinds == NUMBER).sum(axis=1, dtype=np.int32)

    def row(self, row: int, most: int | None = None) -> list[str]:
        """The text of the row's cells, up to its last filled one."""
        count = int(self.extents[row]) if most is None else min(most, int(self.extents[row]))
        return [self._cell(cell) for cell in self._line(row).split(self.text.separator, count)[:count]]

    def line(self, row: int) -> str:
        """The start of a line as a reader would see it."""
        return " ".join(filter(None, self.row(row, 12)))[:200]

    def columns(self, rows: Indices, columns: Sequence[int]) -> list[list[str]]:
        """The text of those columns in those rows."""
        found: list[list[str]] = [[] for _ in columns]
        if columns:
            reach, as_text = max(columns) + 1, lru_cache(maxsize=4096)(self._cell)
            for row in rows.tolist():
                cells = self._line(row).split(self.text.separator, reach)
                for texts, column in zip(found, columns, strict=True):
                    texts.append(as_text(cells[column]) if column < len(cells) else "")
        return found

    def _line(self, row: int) -> bytes:
        return self.text.content[self._starts[row] : self._starts[row + 1] - 1]

    def _cell(self, raw: bytes) -> str:
        raw = raw.strip()
        if raw.startswith(b'="'):
            raw = raw[1:]
        if len(raw) > 1 and raw.startswith(b'"') and raw.endswith(b'"'):
            raw = raw[1:-1].replace(b'""', b'"')
            raw = raw.replace(HIDDEN_SEPARATOR, self.text.hidden).replace(HIDDEN_NEWLINE, b"\n")
        return unguarded(raw.decode(errors="replace").strip())

    def _chunks(self) -> Iterator[tuple[int, bytes]]:
        """Whole lines, a few at a time, each with its line end."""
        content, start = self.text.content, 0
        while start < len(content):
            end = content.find(b"\n", start + CHUNK_BYTES) + 1 or len(content)
            chunk = content[start:end]
            yield start, chunk if chunk.endswith(b"\n") else chunk + b"\n"
            start = end

    @cached_property
    def _parsed(self) -> tuple[Matrix, NDArray[np.uint8]]:
        numbers, kinds = np.empty(self.shape), np.zeros(self.shape, np.uint8)
        classified = lru_cache(maxsize=4096)(self._classified)
        to_column = _translation(self.text.separator, self.text.marks.decimal)
        for start, chunk in self._chunks():
            values, odd, cells = _plain_numbers(chunk, to_column)
            kind = (~np.isnan(values)).astype(np.uint8)
            if cells:
                values[odd], kind[odd] = zip(*map(classified, cells), strict=True)
            rows = slice(*np.searchsorted(self._starts, [start, start + len(chunk)]))
            if len(values) == numbers[rows].size:
                numbers[rows].reshape(-1)[:], kinds[rows].reshape(-1)[:] = values, kind
            else:
                present = np.arange(self.shape[1]) < self.widths[rows, None]
                numbers[rows] = np.nan
                numbers[rows][present], kinds[rows][present] = values, kind
        return numbers, kinds

    def _classified(self, raw: bytes) -> tuple[float, int]:
        cell = self._cell(raw)
        value = self.text.marks.number(cell)
        return value, NUMBER if not math.isnan(value) else MISSING if is_missing(cell) else WORD if cell else EMPTY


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


@lru_cache
def _translation(separator: bytes, decimal: str) -> bytes:
    """Turns lines into one cell a line with decimal points, and every byte that no number has into an 'x'."""
    table = bytearray([_OTHER] * 256)
    for code in b"0123456789+-eE\n":
        table[code] = code
    for code in b' \t\r"':
        table[code] = _SPACE
    table[ord(decimal)] = ord(".")
    table[separator[0]] = _NEWLINE
    return bytes(table)


def _plain_numbers(chunk: bytes, to_column: bytes) -> tuple[Vector, Indices, list[bytes]]:
    """Every cell that is a plain number, NaN for the rest, and the places and bytes of those that hold something else.

    As one long column the cells cost pandas nothing per column, however wide the table is.
    """
    column = bytearray(chunk.translate(to_column))
    codes = np.frombuffer(column, np.uint8)
    bounds = np.append(-1, np.flatnonzero(codes == _NEWLINE))
    is_odd = np.zeros(len(bounds) - 1, bool)
    is_odd[np.searchsorted(bounds, np.flatnonzero(codes == _OTHER)) - 1] = True
    odd = np.flatnonzero(is_odd)
    starts, lengths = bounds[odd] + 1, bounds[odd + 1] - bounds[odd] - 1
    codes[np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())] = _SPACE

    values = _by_pandas(column) if len(is_odd) > FEW_CELLS else None
    if values is None:
        values = _one_by_one(bytes(column).split(b"\n")[:-1])
        odd = np.flatnonzero(np.isnan(values) & (np.diff(bounds) > 1))
    spans = zip(bounds[odd].tolist(), bounds[odd + 1].tolist(), strict=True)
    return values, odd, [chunk[before + 1 : end] for before, end in spans]


def _by_pandas(column: bytearray) -> Vector | None:
    """None if a cell such as '2024-01-05' is made of a number's characters without being one."""
    try:
        frame = pd.read_csv(
            io.BytesIO(column),
            names=["value"],
            dtype=float,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
        )
    except ValueError:
        return None
    return frame["value"].to_numpy(copy=True)


def _one_by_one(cells: list[bytes]) -> Vector:
    values: list[float] = []
    rest = iter(cells)
    while len(values) < len(cells):
        try:
            values.extend(map(float, rest))
        except ValueError:
            values.append(math.nan)
    return np.array(values)
