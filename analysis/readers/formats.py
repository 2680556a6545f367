"""The table of formats. The first that recognises a file's content reads it."""

from typing import Protocol

from analysis.limits import Limits
from analysis.readers import jcamp, omnic, opus, perkinelmer, renishaw, spc, text
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.foreign import refuse_if_foreign


class Format(Protocol):
    def recognises(self, content: bytes) -> bool: ...

    def read(self, file: File, limits: Limits, corrections: Corrections) -> Found: ...


FORMATS: tuple[Format, ...] = (opus, omnic, perkinelmer, renishaw, jcamp, spc)


def read_file(file: File, limits: Limits, corrections: Corrections) -> Found:
    for candidate in FORMATS:
        if candidate.recognises(file.content):
            return candidate.read(file, limits, corrections)
    refuse_if_foreign(file)
    return text.read(file, limits, corrections)
