"""Tables saved as text, and cells pasted from a spreadsheet."""

import codecs
import re

from analysis.limits import Limits
from analysis.readers import table
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.decoding import as_utf8
from analysis.readers.foreign import is_foreign
from analysis.readers.table import dialect
from analysis.readers.table.dialect import Delimited

_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0e-\x19]")


def recognises(content: bytes) -> bool:
    start = content[:8192].rstrip(b"\0")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return bool(start) and not is_foreign(start) and len(_CONTROL_CODES.findall(start)) <= len(start) // 500


def read(file: File, limits: Limits, corrections: Corrections) -> Found:
    return table.read(delimited(file), file.name, file.stem, limits, corrections)


def delimited(file: File, of_words: bool = False) -> Delimited:
    return dialect.from_text(as_utf8(file.content).rstrip(b"\0\x1a"), of_words)
