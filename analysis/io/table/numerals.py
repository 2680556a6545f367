"""Turns a cell's text into a number: '1.5e3', '0,25', '1,234.5', '−3', '(0.5)' or '400 nm'."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

NUMERAL = re.compile(r"[+-]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[ed][+-]?\d++)?", re.ASCII | re.IGNORECASE)
GROUPED = {
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(?:,\d{3})++(?:\.\d*+)?", re.ASCII),
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(?:\.\d{3})++(?:,\d*+)?", re.ASCII),
}
_AS_ASCII = str.maketrans("−０１２３４５６７８９．，－", "-0123456789.,-")
_SPACED = re.compile(r"[+-]?[1-9]\d{0,2}(?:[ '’\xa0\u202f]\d{3})++(?:[.,]\d*+)?", re.ASCII)
_AS_IN_ACCOUNTS = re.compile(r"\((\d*+[.,][\d.,]++)\)|(\d*+[.,][\d.,]++)-")
_INFINITY = re.compile(r"[+-]?(?:inf|infinity|∞|1[.,]#inf0*)", re.IGNORECASE)
_MISSING = re.compile(r"[#<-]?n/?a>?|n\.[ad]\.?|[+-]?nan|null|none|missing|-{1,3}|[–—?.]|-?1[.,]#(?:ind|qnan)0*", re.I)


@dataclass(frozen=True)
class Marks:
    """A file's decimal mark and thousands mark.

    If `thousands` is empty, both a point and a comma are read as decimal.
    """

    decimal: str = "."
    thousands: str = ","

    def number(self, cell: str) -> float:
        """NaN if the cell is not a number."""
        if cell[:1].isalpha() and cell[0] not in "iI":
            return math.nan
        text = cell.translate(_AS_ASCII).removesuffix("%").removesuffix("nm").removesuffix("cm-1").strip()
        if negative := text.endswith((")", "-")) and _AS_IN_ACCOUNTS.fullmatch(text):
            text = f"-{negative[1] or negative[2]}"
        thousands = self.thousands
        if text.count(",") + text.count(".") > 1:
            thousands = "," if GROUPED[","].fullmatch(text) else "."
        if thousands and GROUPED[thousands].fullmatch(text):
            text = text.replace(thousands, "")
        elif _SPACED.fullmatch(text):
            text = re.sub(r"[^\d.,+-]", "", text)
        elif not NUMERAL.fullmatch(text):
            return math.inf if _INFINITY.fullmatch(text) else math.nan
        return float(text.replace(",", ".").lower().replace("d", "e"))


def percent_columns(columns: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The unit "%" for each column whose cells end in it. Reading them as numbers drops the sign."""
    return {
        name: "%"
        for name, cells in columns.items()
        if any(cell.endswith("%") for cell in cells)
        and all(cell.endswith("%") or is_missing(cell) for cell in cells if cell)
    }


def is_missing(cell: str) -> bool:
    """Whether the cell is one of the ways in which programs write 'no value'."""
    return bool(_MISSING.fullmatch(cell))
