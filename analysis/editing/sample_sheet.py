"""Adds labels from a sample sheet: a table that lists the samples by name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.core.spectra import FILE, Column, Spectra, is_numeric
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.editing.cells import NAME, cells_of, column_of
from spectral_pca.analysis.editing.sheet_keys import Key
from spectral_pca.analysis.io.table.numerals import is_missing, percent_columns


class Joined(NamedTuple):
    """The spectra with the sheet's labels, and the `columns` that it gave.

    `unlabelled` are the samples that the sheet doesn't list. `unused` are its names that match no single sample.
    """

    spectra: Spectra
    columns: tuple[str, ...]
    unlabelled: tuple[str, ...]
    unused: tuple[str, ...]


def join(spectra: Spectra, key: Key, source: str) -> Joined:
    """Adds the other columns of the key's table as labels. Refusals name `source`.

    If the data set already has a column, the sheet's filled cells replace its cells, and the rest are kept.
    """
    table, columns = key.table, label_columns(key)
    if not columns:
        raise UserError(f"{source} lists names, but no labels beside them.")
    metadata, units = dict(spectra.metadata), dict(spectra.column_units)
    headings = _headings([key.headings[column] for column in columns], spectra)
    for column, heading in zip(columns, headings, strict=True):
        cells = cells_of(metadata[heading]) if heading in metadata else [""] * len(spectra)
        for sample, rows in key.rows_of.items():
            given = list(dict.fromkeys(table[row][column] for row in rows if table[row][column]))
            if len(given) > 1:
                raise UserError(
                    f"{source} lists “{spectra.names[sample]}” more than once in {key.title}, with “{heading}” as"
                    f" {listed(f'“{cell}”' for cell in given)}. Keep one row for each sample."
                )
            cells[sample] = given[0] if given else cells[sample]
        metadata[heading] = _typed(cells)
        units |= percent_columns({heading: cells})

    used = {row for rows in key.rows_of.values() for row in rows}
    unlabelled = tuple(name for sample, name in enumerate(spectra.names) if sample not in key.rows_of)
    unused = [table[row][key.column] for row in range(key.first_row, len(table)) if row not in used]
    labelled = replace(spectra, metadata=metadata, column_units=units)
    return Joined(labelled, headings, unlabelled, tuple(filter(None, unused)))


def label_columns(key: Key) -> list[int]:
    body = key.table[key.first_row :]
    return [column for column in range(len(key.headings)) if column != key.column and any(row[column] for row in body)]


def _headings(written: Sequence[str], spectra: Spectra) -> tuple[str, ...]:
    """The names for the new columns, in the data set's spelling if it has them already.

    The `file` column is never overwritten.
    """
    known = {NAME: "sample label"} | {name.casefold(): name for name in spectra.metadata}
    if FILE in spectra.metadata:
        known[FILE] = "file label"
    named = [known.get(heading.casefold(), heading) for heading in written]
    fresh = iter(distinct([*spectra.metadata, *["label"] * len(named)])[len(spectra.metadata) :])
    return distinct([heading or next(fresh) for heading in named])


def _typed(cells: list[str]) -> Column:
    """The cells as a column. In a column of numbers, words such as NA are empty cells, and 12.5% is 12.5."""
    numbers = column_of(["" if is_missing(cell) else cell.removesuffix("%") for cell in cells])
    return numbers if is_numeric(numbers) else column_of(cells)
