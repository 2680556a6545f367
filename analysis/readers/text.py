"""Tables saved as text, and cells pasted from a spreadsheet."""

import codecs
import math
import re

import charset_normalizer

from analysis.errors import UserError
from analysis.limits import Limits
from analysis.readers import table
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.table import dialect
from analysis.readers.table.dialect import Delimited

ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]

_NOT_TABLES = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:%PDF|%!PS|\{\\rtf|<\?xml|<!doctype|<html|<svg|P[1-6]\n)", re.IGNORECASE
)
_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0e-\x19]")


def recognises(content: bytes) -> bool:
    start = content[:8192].rstrip(b"\0")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    return bool(start) and not _NOT_TABLES.match(start) and len(_CONTROL_CODES.findall(start)) <= len(start) // 500


def read(file: File, limits: Limits, corrections: Corrections) -> Found:
    return table.read(delimited(file), file.name, file.stem, limits, corrections)


def delimited(file: File, of_words: bool = False) -> Delimited:
    """The file as UTF-8. ASCII already is, which spares a large file two copies."""
    content = file.content
    if not content.isascii():
        matches = charset_normalizer.from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
        # Among many numbers, its measure of disorder can favour 'âˆ’' over '−'. Text is never UTF-8 by chance.
        decoded = next((match for match in matches if match.encoding == "utf_8"), matches.best())
        if decoded is None:
            raise UserError(f"{file.name} is not text in an encoding that can be read. Save it as UTF-8.")
        content = str(decoded).encode()
    return dialect.from_text(content.rstrip(b"\0\x1a"), of_words)
