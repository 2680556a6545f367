"""Tables saved as text."""

import csv
import re

import charset_normalizer
import numpy as np

from analysis.errors import UserError
from analysis.limits import Limits
from analysis.quantities import UNKNOWN_X, UNKNOWN_Y
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.labels import x_quantity, y_quantity
from analysis.spectra import Spectra


def recognises(content: bytes) -> bool:
    start = content[:4096]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        return True
    return not start.startswith(b"%PDF") and not re.search(rb"[\x00-\x08]", start)


def read(file: File, limits: Limits, corrections: Corrections) -> Found:
    text = str(
        charset_normalizer.from_bytes(file.content, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"]).best()
    )
    rows = [row for row in csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ",") if any(row)]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        raise UserError(f"{file.name} holds no table of spectra.")
    cells = np.array(rows, dtype=object)
    numbers = np.array([[_number(cell) for cell in row] for row in rows])
    on_axis = ~np.isnan(numbers[0])
    if on_axis.sum() > 2:
        x, values, names = numbers[0, on_axis], numbers[1:, on_axis], tuple(cells[1:, 0])
        metadata = {
            cells[0, j]: cells[1:, j] if np.isnan(numbers[1:, j]).all() else numbers[1:, j]
            for j in np.flatnonzero(~on_axis)[1:]
        }
        along, measured = None, None
    else:
        top = 0 if on_axis[0] else 1
        x, values, metadata = numbers[top:, 0], numbers[top:, 1:].T, {}
        names = tuple(cells[0, 1:]) if len(values) > 1 else (file.stem,)
        along, measured = x_quantity(cells[0, 0]), y_quantity(cells[0, 1])
    limits.check_shape(file.name, *values.shape)
    order = np.argsort(x)
    spectra = Spectra(x[order], values[:, order], names, metadata, along or UNKNOWN_X, measured or UNKNOWN_Y)
    return Found((spectra,), layout="rows" if on_axis.sum() > 2 else "columns")


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan
