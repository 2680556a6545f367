"""Writes tables as CSV and as Excel workbooks, in which text stays text and numbers keep every digit."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import numpy as np

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.analysis.io.temporary import explaining_a_full_temporary_folder

Cell: TypeAlias = str | float | bool | None
"""None and NaN give an empty cell. NumPy scalars are accepted too."""
Table: TypeAlias = tuple[Sequence[Cell], Iterable[Iterable[Cell]]]
"""A header and rows."""

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
_SHEET_NAME_LENGTH = 31
_ZIP_HEADER_BYTES = 1000  # more than any header, which zipfile must still be able to write while it cleans up
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_bytes(header: Sequence[Cell], rows: Iterable[Iterable[Cell]]) -> bytes:
    """A CSV file in UTF-8, with the byte order mark that Excel needs to recognise that.

    Text that a spreadsheet would run as a formula gets an apostrophe in front, the defence in OWASP ASVS 1.2.10.
    """
    file = io.BytesIO()
    with io.TextIOWrapper(file, encoding="utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        for row in chain([header], rows):
            checkpoint()
            writer.writerow([_escape_formula(cell) if isinstance(cell, str) else _value(cell) for cell in row])
        text.flush()
        return file.getvalue()


def unescape_formula(cell: str) -> str:
    """A cell's text without the apostrophe that `csv_bytes` put in front."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def workbook_bytes(sheets: Mapping[str, Table]) -> bytes:
    """An .xlsx file with one sheet for each table."""
    import xlsxwriter  # slow to import, and most commands write no workbook

    file = _StoppableFile()
    with (
        explaining_a_full_temporary_folder(),
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        ExitStack() as on_error,
    ):
        workbook = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder})
        bold = workbook.add_format({"bold": True})
        for name, (header, rows) in zip(_sheet_names(sheets), sheets.values(), strict=True):
            sheet = workbook.add_worksheet(name)
            on_error.callback(sheet.row_data_fh.close)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, 0, 24)
            for row, cells in enumerate(chain([header], rows)):
                checkpoint()
                style = None if row else bold
                for column, cell in enumerate(map(_value, cells)):
                    if row >= EXCEL_ROWS or column >= EXCEL_COLUMNS:
                        raise UserError(
                            f"“{name}” doesn't fit Excel's limit of {EXCEL_ROWS:,} rows and {EXCEL_COLUMNS:,} columns."
                            " Save it as CSV."
                        )
                    if cell is None or cell == "":
                        continue
                    if isinstance(cell, bool):
                        sheet.write_boolean(row, column, cell, style)
                    elif not isinstance(cell, str) and math.isfinite(cell):
                        sheet.write_number(row, column, _AllDigits(cell), style)
                    elif str(cell).startswith("<r>"):  # XlsxWriter would take it for markup of its own
                        sheet.write_rich_string(row, column, "<", "r", str(cell)[2:])
                    else:
                        sheet.write_string(row, column, str(cell), style)
        checkpoint(what="Compressing the workbook")
        workbook.close()  # only on success, as this takes long
    return file.getvalue()


class _StoppableFile(io.BytesIO):
    """XlsxWriter compresses the whole workbook in one call, which can only be paused or stopped when it writes."""

    def write(self, content: Any) -> int:
        if len(content) > _ZIP_HEADER_BYTES:
            checkpoint()
        return super().write(content)

    def close(self) -> None:
        """Stays open. After an error XlsxWriter abandons its ZipFile, which still writes when it is collected."""


class _AllDigits(float):
    """XlsxWriter formats a number to 16 digits, and a float64 can need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).upper().removesuffix(".0")


def _escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _value(cell: Cell) -> Cell:
    value = cell.item() if isinstance(cell, np.generic) else cell
    return None if value != value else value


def _sheet_names(wanted: Iterable[str]) -> list[str]:
    """The nearest names that Excel allows: short, without []:*?/\\, and distinct whatever their case."""
    names: dict[str, str] = {}
    for name in wanted:
        base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:_SHEET_NAME_LENGTH].strip("' ") or "Sheet"
        allowed, number = base, 1
        while allowed.lower() in names:
            number += 1
            allowed = f"{base[: _SHEET_NAME_LENGTH - len(str(number)) - 1]} {number}"
        names[allowed.lower()] = allowed
    return list(names.values())
