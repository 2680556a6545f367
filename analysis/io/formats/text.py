"""Reads tables saved as text, and cells pasted from a spreadsheet."""

import codecs
import re
from dataclasses import replace

from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.io import table
from spectral_pca.analysis.io.common.contract import NO_CORRECTIONS, Corrections, File, FileContents
from spectral_pca.analysis.io.common.decoding import as_utf8, encoding_notes
from spectral_pca.analysis.io.formats.foreign import is_foreign
from spectral_pca.analysis.io.table import dialect
from spectral_pca.analysis.io.table.dialect import Delimited

_CONTROL_CODES = re.compile(rb"[\x00-\x08\x0e-\x19]")
_UNMARKED_UTF_16 = re.compile(rb"(?:[\t\n\r -~]\0){16}")


def recognises(content: bytes) -> bool:
    start = content[:8192].rstrip(b"\0")
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return True
    if _UNMARKED_UTF_16.search(start[:200]) and b"\0\0\0" not in start:
        start = start.replace(b"\0", b"")
    return bool(start) and not is_foreign(start) and len(_CONTROL_CODES.findall(start)) <= len(start) // 500


def read(file: File, limits: Limits, corrections: Corrections) -> FileContents:
    notes = encoding_notes(file.content, corrections.encoding)  # first, so that its text is freed before the parsing
    found = table.read(delimited(file, corrections), file.name, file.stem, limits, corrections)
    return replace(found, notes=(*notes, *found.notes))


def delimited(file: File, corrections: Corrections = NO_CORRECTIONS, *, of_words: bool = False) -> Delimited:
    content = as_utf8(file.content, corrections.encoding).rstrip(b"\0\x1a")
    return dialect.from_text(content, of_words, corrections.separator)
