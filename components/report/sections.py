"""What a section of the report is made of, for methods other than PCA."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from spectral_pca.analysis.io.export.tables import Cell, Table
from spectral_pca.components.figures.base import Figure

MOST_ROWS = 60  # our choice, so that a table fits a printed page


@dataclass(frozen=True)
class Plot:
    """`height` is in pixels, at a width of 670."""

    figure: Figure
    caption: str
    height: int = 300


@dataclass(frozen=True)
class Excerpt:
    """The first rows of a table, and how many `more` there are."""

    header: list[str]
    rows: list[list[str]]
    more: int


Block: TypeAlias = str | Plot | Excerpt
"""A string is a paragraph of plain text."""


@dataclass(frozen=True)
class Section:
    """A section that `leads` comes before the PCA, and gives the report its title."""

    title: str
    blocks: Sequence[Block]
    leads: bool = False


def excerpt(table: Table, columns: Iterable[int] | None = None) -> Excerpt:
    """A table for the report, with numbers rounded to four digits. About seven `columns` fit a page."""
    header, rows = table[0], iter(table[1])
    kept = list(range(len(header)) if columns is None else columns)
    first = [[cell_text(cells[at]) for at in kept] for cells in map(list, islice(rows, MOST_ROWS))]
    return Excerpt([cell_text(header[at]) for at in kept], first, sum(1 for _ in rows))


def excerpts(table: Table, columns: int, per_table: int) -> list[Excerpt]:
    """A wide table as several that fit a page. Each has the first column, and some of the `columns` after it."""
    whole, places = (table[0], list(table[1])), range(1, columns + 1)
    return [excerpt(whole, [0, *places[start : start + per_table]]) for start in range(0, columns, per_table)]


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool | np.bool_):
        return "yes" if cell else "no"
    if cell is None or cell != cell:
        return "–"
    if isinstance(cell, str | int | np.integer):
        return str(cell)
    return f"{cell:.0f}" if 1e4 <= abs(cell) < 1e7 else f"{cell:.4g}"
