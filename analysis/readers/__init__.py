"""Files in, spectra out: one module a format.

`read` gives the spectra as they are stored, and `load` one data set on one axis.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.combining import combine, refusal, summary
from analysis.combining.part import Loaded, Part
from analysis.limits import Limits
from analysis.readers.batch import AS_FOUND, Reading, read
from analysis.readers.contract import Corrections, File
from analysis.readers.correcting import Instructions
from analysis.spectra import FILE, Spectra
from analysis.wording import count

__all__ = ["Loaded", "Reading", "add", "load", "read"]

_LAYOUTS = {"rows": "in rows", "columns": "in columns", "pairs": "in X,Y pairs", "long": "in a long table"}


def load(
    files: Sequence[File], limits: Limits, corrections: Corrections | Instructions = AS_FOUND, *, strict: bool
) -> Loaded:
    """One data set from the files. With `strict` a bad file refuses them all; without, it costs only itself."""
    reading = _read(files, limits, corrections)
    loaded = combine(_parts(reading, len(reading.files) > 1), limits, reading.remarks())
    if strict and loaded.refused:
        raise refusal(loaded.refused)
    return _told(loaded, _how(reading, loaded.spectra))


def add(
    spectra: Spectra, files: Sequence[File], limits: Limits, corrections: Corrections | Instructions = AS_FOUND
) -> Loaded:
    """The data set with the files' spectra after its own, which keep their names, quantities and points.

    The range shrinks to what all cover. A bad file costs only itself, and it is an error if none is left.
    """
    reading = _read(files, limits, corrections)
    anchor = Part("the data set", spectra, len(spectra), anchor=True)
    loaded = combine([anchor, *_parts(reading, with_paths=True)], limits, reading.remarks())
    if len(loaded.spectra) == len(spectra):
        raise refusal(loaded.refused)
    paths = set(loaded.spectra.metadata.get(FILE, ()))
    return loaded if "" in paths or len(paths) < 2 else _told(loaded, f"from {count(len(paths), 'file')}")


def _read(files: Sequence[File], limits: Limits, told: Corrections | Instructions) -> Reading:
    return told.read(files, limits) if isinstance(told, Instructions) else read(files, limits, told)


def _told(loaded: Loaded, how: str) -> Loaded:
    return replace(loaded, summary=summary(loaded.spectra, how), how=how)


def _parts(reading: Reading, with_paths: bool) -> list[Part]:
    parts = []
    for path, found in reading.files:
        for block in found.blocks:
            if with_paths and FILE not in block.metadata:
                block = replace(block, metadata={**block.metadata, FILE: np.full(len(block), path, dtype=object)})
            parts.append(Part(path, block, len(block), is_whole=len(found.blocks) == 1))
    return parts


def _how(reading: Reading, spectra: Spectra) -> str:
    """'in columns', or 'from 20 files'. Those that were refused don't count."""
    paths = {path for path, _ in reading.files}
    files = len(paths & set(spectra.metadata.get(FILE, ()))) or len(paths)
    if files > 1:
        return f"from {count(files, 'file')}"
    layout = reading.files[0][1].layout
    return _LAYOUTS[layout] if layout and len(paths) == 1 and len(spectra) > 1 else ""
