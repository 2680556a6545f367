"""Which files of an upload the user can look into and correct."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from analysis.errors import UserError
from analysis.limits import Limits
from analysis.readers import text, workbook
from analysis.readers.archive import unpacked
from analysis.readers.contract import Corrections, File
from analysis.readers.formats import FORMATS
from analysis.readers.preview import preview


def members(files: Sequence[File], limits: Limits) -> Iterator[File]:
    """The files as they are read, with each archive's members in its place."""
    return (file for file in unpacked(files, limits) if isinstance(file, File))


def is_table(file: File) -> bool:
    """Other formats say themselves where their spectra are."""
    return next((each for each in FORMATS if each.recognises(file.content)), None) in (text, workbook)


def forced_layout(files: Sequence[File], limits: Limits) -> Corrections | None:
    """For an upload in which no spectra were found: a layout that gives some, to start correcting from."""
    with suppress(UserError):
        file = next(filter(is_table, members(files, limits)), None)
        if file and not _gives_spectra(file, limits, Corrections()):
            layouts = Corrections(layout="columns"), Corrections(layout="rows")
            return next((layout for layout in layouts if _gives_spectra(file, limits, layout)), None)
    return None


def _gives_spectra(file: File, limits: Limits, corrections: Corrections) -> bool:
    seen = preview(file, limits, corrections)
    return seen is not None and seen.problem is None
