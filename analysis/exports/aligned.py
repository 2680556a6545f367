"""A data set as one table, which reads back as the same data set.

The top-left cell says what runs down, what runs across and what fills the table:
'Sample · Wavelength (nm) · Absorbance'.
"""

from collections.abc import Iterator

from analysis.exports.tables import EXCEL_COLUMNS, Cell, Table, csv_bytes, workbook_bytes
from analysis.spectra import Spectra

SAMPLE = "Sample"
BETWEEN = " · "


def aligned_csv(spectra: Spectra) -> bytes:
    return csv_bytes(*aligned_table(spectra))


def aligned_workbook(spectra: Spectra) -> bytes:
    return workbook_bytes({"Spectra": aligned_table(spectra)})


def aligned_table(spectra: Spectra) -> Table:
    """One spectrum a row, or one a column where only that fits the width of a spreadsheet."""
    if len(spectra) < EXCEL_COLUMNS <= len(spectra.metadata) + len(spectra.x):
        corner = BETWEEN.join([spectra.x_quantity.label, SAMPLE, spectra.y_quantity.label])
        return [corner, *spectra.names], _by_position(spectra)
    corner = BETWEEN.join([SAMPLE, spectra.x_quantity.label, spectra.y_quantity.label])
    return [corner, *spectra.metadata, *spectra.x.tolist()], _by_sample(spectra)


def _by_sample(spectra: Spectra) -> Iterator[list[Cell]]:
    for row, name in enumerate(spectra.names):
        yield [name, *(column[row] for column in spectra.metadata.values()), *spectra.values[row].tolist()]


def _by_position(spectra: Spectra) -> Iterator[list[Cell]]:
    for name, column in spectra.metadata.items():
        yield [name, *column.tolist()]
    for position, values in zip(spectra.x.tolist(), spectra.values.T, strict=True):
        yield [position, *values.tolist()]
