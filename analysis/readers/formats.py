"""The table of formats. The first that recognises a file's content reads it."""

from typing import Protocol

from analysis.limits import Limits
from analysis.readers import jcamp, mass_library, omnic, opus, perkinelmer, renishaw, spc, text, workbook
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.foreign import refuse_if_foreign, unknown_format


class Format(Protocol):
    def recognises(self, content: bytes) -> bool: ...

    def read(self, file: File, limits: Limits, corrections: Corrections) -> Found: ...


FORMATS: tuple[Format, ...] = (opus, omnic, perkinelmer, renishaw, workbook, jcamp, spc, mass_library, text)


def read_file(file: File, limits: Limits, corrections: Corrections) -> Found:
    refuse_if_foreign(file)
    for candidate in FORMATS:
        if candidate.recognises(file.content):
            return candidate.read(file, limits, corrections)
    raise unknown_format(file)
