"""Recognises the same spectra in other data sets and in models, whatever they are called there.

The method is our own: two spectra are the same if their values are equal in single precision, a rounding that
survives a trip through a spreadsheet. A spectrum that was smoothed or resampled elsewhere is not recognised.
"""

import io
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy import Connection

from spectral_pca.analysis.classification.library_file.document import training_spectra_from_bytes
from spectral_pca.analysis.core.arrays import Indices, Mask, Matrix, Vector
from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.service.cache import cached
from spectral_pca.service.store import data_sets, encoding, items
from spectral_pca.service.store.items import Item, Part

SOURCE = "source"
"""The part of a hand-out, a calibration or revealed unknowns with the samples' original names and their origin."""
FITTED = "fitted"
"""The part of a calibration with the fingerprints of its calibration set. It is no part of the calibration's file."""

_FEWEST_SHARED_POINTS = 8  # our choice: with fewer, different spectra could agree by chance
_POINTS_KEPT = 128  # our choice: 0.5 kB a spectrum, and enough to recognise one that is cut to a sixteenth of its axis


@dataclass(frozen=True, eq=False)
class Fingerprints:
    """What n spectra are recognised by: their `values` (n, m) at the positions `x` (m,), and their names.

    `columns` (m,) are the places of those positions on the whole axis, which has `axis_length` points.
    The names count only in data sets of the same `origin`, that is, in versions and copies of one upload.
    """

    origin: str
    names: tuple[str, ...]
    axis_length: int
    columns: Indices
    x: Vector
    values: Matrix

    @classmethod
    def of(cls, spectra: Spectra, origin: str) -> "Fingerprints":
        return cls(origin, spectra.names, len(spectra.x), np.arange(len(spectra.x)), spectra.x, spectra.values)

    def found_in(self, spectra: Spectra) -> Mask:
        """Which of the spectra have the values of one of these, even if their axis was cut, reversed or converted."""
        _, theirs, own = np.intersect1d(spectra.x, self.x, assume_unique=True, return_indices=True)
        pairs = [(theirs, own)] if len(own) >= _FEWEST_SHARED_POINTS else []
        if len(spectra.x) == self.axis_length:
            every = np.arange(len(self.x))
            pairs += [(self.columns, every), (self.axis_length - 1 - self.columns, every)]
        found = np.zeros(len(spectra), dtype=bool)
        for theirs, own in pairs:
            known = set(_row_hashes(self.values, own)) - {None}
            found |= np.array([row in known for row in _row_hashes(spectra.values, theirs)])
        return found

    def thinned(self) -> "Fingerprints":
        """A version small enough to keep for good: the highest point in each stretch of the axis."""
        heights = np.nan_to_num(np.fmax(np.fmax.reduce(self.values), -np.fmin.reduce(self.values)))
        stretches = np.array_split(np.arange(len(self.x)), min(_POINTS_KEPT, len(self.x)))
        kept = np.array([stretch[heights[stretch].argmax()] for stretch in stretches])
        return replace(self, columns=self.columns[kept], x=self.x[kept], values=_single(self.values[:, kept]))

    def to_bytes(self) -> bytes:
        """A NumPy .npz archive. This format is part of the schema."""
        file, labels = io.BytesIO(), json.dumps([self.origin, self.names, self.axis_length]).encode()
        np.savez_compressed(file, labels=labels, columns=self.columns, x=self.x, values=self.values)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Fingerprints":
        arrays = np.load(io.BytesIO(content))
        origin, names, axis_length = json.loads(arrays["labels"].item())
        return cls(origin, tuple(names), axis_length, arrays["columns"], arrays["x"], arrays["values"])


def fingerprints_of(db: Connection, item: Item, limits: Limits) -> list[Fingerprints]:
    return [Fingerprints.of(*as_in_source(db, item, spectra)) for spectra in spectra_in(db, item, limits)]


def spectra_in(db: Connection, item: Item, limits: Limits) -> list[Spectra]:
    """A stored data set's spectra, the training spectra of each class of a library, or a calibration's, thinned.

    Nothing is known of the spectra behind a calibration that came as a file.
    """
    if item.kind == "calibration":
        if not items.parts_of(db, item.id, FITTED):
            return []
        fitted = Fingerprints.from_bytes(bytes(items.read(db, item.id, FITTED)))
        return [Spectra(fitted.x, fitted.values.astype(float), fitted.names)]
    if item.kind != "library":
        return [data_sets.load(db, item.id).spectra]
    return cached(
        ("library spectra", item.id),
        lambda: training_spectra_from_bytes(bytes(items.read(db, item.id, "library")), item.name, limits),
    )


def fitted_parts(db: Connection, item: Item, spectra: Spectra, rows: Indices) -> list[Part]:
    """What a calibration keeps of the `rows` of a data set that it was fitted to.

    Its predictions for those spectra are close to their reference values, and exact with enough components.
    """
    spectra, origin = as_in_source(db, item, spectra)
    fitted = Fingerprints.of(spectra.take(rows), origin).thinned()
    return [(FITTED, [fitted.to_bytes()]), source_part(origin, fitted.names)]


def source_part(origin: str, names: Sequence[str]) -> Part:
    return SOURCE, encoding.pack_json({"origin": origin, "names": names})


def as_in_source(db: Connection, item: Item, spectra: Spectra) -> tuple[Spectra, str]:
    """An item's spectra under the names that they were uploaded with, and the origin of that upload."""
    if not items.parts_of(db, item.id, SOURCE):
        return spectra, item.origin
    source = encoding.unpack_json(items.read(db, item.id, SOURCE))
    return replace(spectra, names=tuple(source["names"])), source["origin"]


def holds_any(db: Connection, item: Item, data_set: str, limits: Limits) -> bool:
    """Whether a data set or a model holds any spectrum of another stored data set."""

    def compare() -> bool:
        sought = data_sets.load(db, data_set).spectra
        return any(each.found_in(sought).any() for each in fingerprints_of(db, item, limits))

    return cached(("holds any", item.id, data_set), compare)


def _row_hashes(values: Matrix, columns: Indices) -> list[int | None]:
    """A hash of each row's values in those columns. A flat line gets None, as any two spectra can share one."""
    rounded = _single(values)[:, columns]
    varies = np.fmax.reduce(rounded, axis=1) > np.fmin.reduce(rounded, axis=1)
    return [hash(np.nan_to_num(row).tobytes()) if ok else None for row, ok in zip(rounded, varies, strict=True)]


def _single(values: Matrix) -> Matrix:
    with np.errstate(over="ignore"):
        return values.astype(np.float32)
