"""Labels from a table that lists the samples by name."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from analysis.editing.cells import MOST_COLUMNS, NAME, cells_of, column_of
from analysis.errors import UserError
from analysis.limits import Limits
from analysis.names import distinct
from analysis.readers import preview
from analysis.readers.contract import File
from analysis.readers.foreign import refuse_if_foreign
from analysis.readers.table.numerals import is_missing
from analysis.spectra import FILE, Column, Spectra, is_numeric
from analysis.wording import count, listed

_EXTENSION = re.compile(r"\.[a-z][a-z\d]{1,4}$")
_NAMES_HEADING = re.compile(r"(?:sample|file|spectrum|probe)?(?:name|id|no\.?)?s?")
_MOST_KEY_COLUMNS = 30


class Joined(NamedTuple):
    """`unlabelled` are the samples that the sheet doesn't list, and `unused` its names that are no sample's."""

    spectra: Spectra
    notes: tuple[str, ...]
    unlabelled: tuple[str, ...]
    unused: tuple[str, ...]


def join_sample_sheet(spectra: Spectra, file: File, limits: Limits) -> Joined:
    """Adds the sheet's columns. The column of names is the one in which most samples are found.

    A column that the data set has already takes the sheet's filled cells, and keeps its others.
    """
    refuse_if_foreign(file)
    table = [row for row in preview.cells(file, limits) if any(row)]
    width = max(map(len, table), default=0)
    if len(table) > 2 * limits.spectra or width + len(spectra.metadata) > MOST_COLUMNS:
        raise UserError(
            f"{file.name} is too large for a sample sheet: the limit is {2 * limits.spectra:,} rows and"
            f" {MOST_COLUMNS:,} columns. It should list the samples with their labels, and no spectra."
        )
    table = [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in table]
    aliases = _aliases(spectra)
    matches = [_matches(aliases, [row[column] for row in table]) for column in range(min(width, _MOST_KEY_COLUMNS))]
    if not any(matches):
        raise UserError(
            f"{file.name} lists none of the samples. It needs a column of names: {listed(spectra.names, 4)}."
        )
    key = max(range(len(matches)), key=lambda column: len(matches[column]))
    rows_of = matches[key]
    used = {row for rows in rows_of.values() for row in rows}
    top = _header_row(table[: min(used)], key)
    body = table[0 if top is None else top + 1 :]
    columns = [column for column in range(width) if column != key and any(row[column] for row in body)]
    if not columns:
        raise UserError(f"{file.name} lists names, but no labels beside them.")

    metadata = dict(spectra.metadata)
    headings = _headings([table[top][column] if top is not None else "" for column in columns], spectra)
    for column, heading in zip(columns, headings, strict=True):
        cells = cells_of(metadata[heading]) if heading in metadata else [""] * len(spectra)
        for sample, rows in rows_of.items():
            said = list(dict.fromkeys(table[row][column] for row in rows if table[row][column]))
            if len(said) > 1:
                raise UserError(
                    f"{file.name} lists “{spectra.names[sample]}” more than once, with “{heading}” as"
                    f" {listed(f'“{cell}”' for cell in said)}. Keep one row for each sample."
                )
            cells[sample] = said[0] if said else cells[sample]
        metadata[heading] = _typed(cells)

    unlabelled = tuple(name for sample, name in enumerate(spectra.names) if sample not in rows_of)
    first = len(table) - len(body)
    unused = tuple(row[key] for index, row in enumerate(body, first) if row[key] and index not in used)
    notes = [f"Took {listed(f'“{name}”' for name in headings)} for {count(len(rows_of), 'sample')} from {file.name}."]
    if unlabelled:
        notes.append(f"It doesn't list {listed(unlabelled, 12)}.")
    if unused:
        notes.append(f"It lists {listed(unused, 12)}, which no sample is called.")
    return Joined(replace(spectra, metadata=metadata), tuple(notes), unlabelled, unused)


def _loose(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("\\", "/").replace("_", " ").split())


def _bare(name: str) -> str:
    """Without folders and extension."""
    return _EXTENSION.sub("", _loose(name).rpartition("/")[2])


def _unpadded(name: str) -> str:
    """A spreadsheet turns 004 into 4."""
    return (name.lstrip("0") or "0") if name.isdecimal() else ""


def _aliases(spectra: Spectra) -> list[tuple[list[str], Callable[[str], str], bool]]:
    """From strict to forgiving: each sample's key, the key of a sheet's cell, and whether samples may share a key."""
    names = list(spectra.names)
    loose = [_loose(name) for name in names]
    aliases: list[tuple[list[str], Callable[[str], str], bool]] = [
        (names, str, False),
        (loose, _loose, False),
        (loose, lambda cell: _EXTENSION.sub("", _loose(cell)), False),
        ([_EXTENSION.sub("", name) for name in loose], _loose, False),
    ]
    if FILE in spectra.metadata:
        paths = [PurePosixPath(_loose(path)) for path in cells_of(spectra.metadata[FILE])]
        aliases += [
            ([str(path) for path in paths], _loose, True),
            ([path.name for path in paths], _loose, True),
            ([path.stem for path in paths], _loose, True),
        ]
    return [*aliases, (loose, _bare, False), ([_unpadded(name) for name in names], _unpadded, False)]


def _matches(aliases: list[tuple[list[str], Callable[[str], str], bool]], cells: list[str]) -> dict[int, list[int]]:
    """The rows of each sample that has any. A row that a stricter rule gave away is not given again."""
    rows_of: dict[int, list[int]] = {}
    free = {row: cell for row, cell in enumerate(cells) if cell}
    for keys, key_of, shared in aliases:
        samples_at: dict[str, list[int]] = {}
        for sample, key in enumerate(keys):
            if key and sample not in rows_of:
                samples_at.setdefault(key, []).append(sample)
        rows_at: dict[str, list[int]] = {}
        for row, cell in free.items() if samples_at else ():
            rows_at.setdefault(key_of(cell), []).append(row)
        for key, rows in rows_at.items():
            samples = samples_at.get(key, [])
            if len(samples) == 1 or (samples and shared):
                rows_of |= dict.fromkeys(samples, rows)
                for row in rows:
                    del free[row]
    return rows_of


def _header_row(above: list[list[str]], key: int) -> int | None:
    """Of the rows above the first sample, the one that heads the names as such, or else the first of the fullest."""

    def likeness(row: int) -> tuple[bool, int]:
        return bool(_NAMES_HEADING.fullmatch(_loose(above[row][key]))), sum(map(bool, above[row]))

    labelled = [row for row, cells in enumerate(above) if any(cells[key + 1 :]) or (any(cells[:key]) and cells[key])]
    return max(labelled, key=likeness, default=None)


def _headings(written: Sequence[str], spectra: Spectra) -> tuple[str, ...]:
    """In the data set's spelling where it has the column."""
    known = {NAME: "sample label"} | {name.casefold(): name for name in spectra.metadata}
    named = [known.get(heading.casefold(), heading) for heading in written]
    fresh = iter(distinct([*spectra.metadata, *["label"] * len(named)])[len(spectra.metadata) :])
    return distinct([heading or next(fresh) for heading in named])


def _typed(cells: list[str]) -> Column:
    """Among numbers, NA and its like are empty cells."""
    numbers = column_of(["" if is_missing(cell) else cell for cell in cells])
    return numbers if is_numeric(numbers) else column_of(cells)
