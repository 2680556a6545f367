"""Converts a data set to bytes and back. These formats are stored, so every later release has to read them.

matrix   little-endian float64: the p positions on the axis, then the n × p values, one spectrum after another
labels   zlib-compressed JSON: names, metadata, quantities, notes, corrections, how it was read and refused files,
         and, if there are any, the choices about files and the lineage (the edits made since the upload)
files    one line of JSON with each original file's name and size, then the files' bytes in that order
"""

import io
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from spectral_pca.analysis.core.quantities import Quantity
from spectral_pca.analysis.core.spectra import Spectra, is_numeric
from spectral_pca.analysis.editing.lineage import Labels, Lineage
from spectral_pca.analysis.editing.replay import AxisConverted, Edit, GapsFilled, Regrouped, UnitSet
from spectral_pca.analysis.io.combining.part import LeftOut, Loaded
from spectral_pca.analysis.io.common.contract import Corrections, File
from spectral_pca.analysis.io.corrections.instructions import Instructions
from spectral_pca.analysis.io.uploads.choices import FileChoices
from spectral_pca.service.store.contents import Pieces
from spectral_pca.service.store.faults import Damaged

_EDITS: dict[str, Callable[..., Edit]] = {
    "unit set": UnitSet,
    "axis converted": AxisConverted,
    "gaps filled": GapsFilled,
    "regrouped": Regrouped,
}


@dataclass(frozen=True, eq=False)
class Body:
    """The contents of one version of a data set.

    `instructions` are the user's corrections to the reading, `how` describes how the files were read, and `refused`
    has the reason for each file that was left out.
    """

    spectra: Spectra
    notes: tuple[str, ...] = ()
    instructions: Instructions = field(default_factory=Instructions)
    how: str = ""
    refused: tuple[str, ...] = ()
    lineage: Lineage = field(default_factory=Lineage)

    @classmethod
    def of(cls, loaded: Loaded, instructions: Instructions, lineage: Lineage | None = None) -> "Body":
        return cls(
            loaded.spectra, loaded.notes, instructions, loaded.how, loaded.refused, lineage or Lineage.of(loaded)
        )


def pack_json(value: Any) -> Pieces:
    return [zlib.compress(json.dumps(value, separators=(",", ":"), allow_nan=False).encode())]


def unpack_json(content: bytearray) -> Any:
    try:
        return json.loads(zlib.decompress(content))
    except zlib.error as error:
        raise Damaged from error


@dataclass(frozen=True)
class _MatrixRows:
    """The axis and then each spectrum as bytes. A row that isn't contiguous in memory is copied only in its turn."""

    spectra: Spectra

    def __iter__(self) -> Iterator[memoryview]:
        for row in chain([self.spectra.x], self.spectra.values):
            yield np.ascontiguousarray(row, dtype="<f8").data.cast("B")


def pack_matrix(spectra: Spectra) -> Pieces:
    return _MatrixRows(spectra)


def pack_labels(body: Body) -> Pieces:
    exceptions = {key: _corrections_to_json(own) for key, own in body.instructions.exceptions}
    optional = {"exceptions": exceptions, "how": body.how, "refused": body.refused}
    optional |= {"choices": body.instructions.choices.to_json(), "lineage": _lineage_to_json(body.lineage)}
    spectra = body.spectra
    optional["column_units"] = dict(spectra.column_units)
    metadata = [
        {"name": name, "numbers": np.where(np.isfinite(column), column.astype(object), np.array(None)).tolist()}
        if is_numeric(column)
        else {"name": name, "text": column.tolist()}
        for name, column in spectra.metadata.items()
    ]
    return pack_json(
        {
            "names": spectra.names,
            "metadata": metadata,
            "x_quantity": asdict(spectra.x_quantity),
            "y_quantity": asdict(spectra.y_quantity),
            "notes": body.notes,
            "corrections": _corrections_to_json(body.instructions.general),
        }
        | {name: value for name, value in optional.items() if value}
    )


def unpack_body(matrix: bytearray, packed_labels: bytearray) -> Body:
    labels = unpack_json(packed_labels)
    rows = np.frombuffer(matrix, dtype="<f8").reshape(len(labels["names"]) + 1, -1)
    metadata = {
        column["name"]: np.array(column["text"], dtype=object)
        if "text" in column
        else np.array(column["numbers"], dtype=float)
        for column in labels["metadata"]
    }
    x = rows[0].copy()  # every result refers to the axis, and a slice would keep the whole matrix in memory with it
    for array in (x, rows, *metadata.values()):
        array.flags.writeable = False  # the cache gives these same arrays to every request
    quantities = Quantity(**labels["x_quantity"]), Quantity(**labels["y_quantity"])
    spectra = Spectra(x, rows[1:], tuple(labels["names"]), metadata, *quantities, labels.get("column_units", {}))
    exceptions = frozenset((key, _corrections_from_json(own)) for key, own in labels.get("exceptions", {}).items())
    choices = FileChoices.from_json(labels.get("choices", {}))
    instructions = Instructions(_corrections_from_json(labels["corrections"]), exceptions, choices)
    how, refused = labels.get("how", ""), tuple(labels.get("refused", ()))
    return Body(
        spectra, tuple(labels["notes"]), instructions, how, refused, _lineage_from_json(labels.get("lineage", {}))
    )


def _lineage_to_json(lineage: Lineage) -> dict[str, Any]:
    kinds = {kind: name for name, kind in _EDITS.items()}
    edits = [{"kind": kinds[type(edit)], **asdict(edit)} for edit in lineage.edits]
    return {name: value for name, value in (asdict(replace(lineage, edits=())) | {"edits": edits}).items() if value}


def _lineage_from_json(stored: dict[str, Any]) -> Lineage:
    return Lineage(
        tuple(_edit_from_json(**edit) for edit in stored.get("edits", ())),
        stored.get("used", {}),
        {id_: LeftOut(**why) for id_, why in stored.get("left_out", {}).items()},
        {id_: Labels(**labels) for id_, labels in stored.get("absent", {}).items()},
        stored.get("is_mixed", False),
    )


def _edit_from_json(kind: str, **stored: Any) -> Edit:
    if _EDITS[kind] is Regrouped:
        return Regrouped(stored["column"], tuple(stored["labels"]), stored["absent"])
    return _EDITS[kind](**{name: Quantity(**quantity) for name, quantity in stored.items()})


def _corrections_to_json(corrections: Corrections) -> dict[str, Any]:
    return {name: value for name, value in asdict(corrections).items() if value is not None}


def _corrections_from_json(stored: dict[str, Any]) -> Corrections:
    return Corrections(**{name: _correction_from_json(value) for name, value in stored.items()})


def _correction_from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return Quantity(**value)
    return tuple(value) if isinstance(value, list) else value


def pack_files(files: Sequence[File]) -> Pieces:
    index = json.dumps([[file.name, len(file.content)] for file in files])
    return [index.encode() + b"\n", *(file.content for file in files)]


def unpack_files(chunks: Iterable[bytes]) -> list[File]:
    """Takes the bytes a chunk at a time, so that a large file is never in memory twice."""
    source, start = iter(chunks), b""
    while b"\n" not in start:
        start += _next_chunk(source)
    index, _, start = start.partition(b"\n")
    waiting, files = io.BytesIO(start), []
    for name, size in json.loads(index):
        content = io.BytesIO()
        while (missing := size - content.tell()) > 0:
            if not content.write(waiting.read(missing)):
                waiting = io.BytesIO(_next_chunk(source))
        files.append(File(name, content.getvalue()))  # no copy
    next(source, None)  # lets the source finish, and check that it was whole
    return files


def _next_chunk(source: Iterator[bytes]) -> bytes:
    if (chunk := next(source, None)) is None:
        raise Damaged
    return chunk
