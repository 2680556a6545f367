"""The table of formats. The first that recognises a file's content reads it."""

from collections.abc import Callable
from typing import Protocol

from analysis.limits import Limits
from analysis.readers import text
from analysis.readers.contract import Corrections, File, Found
from analysis.readers.foreign import refuse_if_foreign


class Format(Protocol):
    recognises: Callable[[bytes], bool]
    read: Callable[[File, Limits, Corrections], Found]


FORMATS: tuple[Format, ...] = ()


def read_file(file: File, limits: Limits, corrections: Corrections) -> Found:
    for candidate in FORMATS:
        if candidate.recognises(file.content):
            return candidate.read(file, limits, corrections)
    refuse_if_foreign(file)
    return text.read(file, limits, corrections)
