"""Corrections that are being tried out. They stand in the link until they are applied, which makes a new version."""

from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from analysis import quantities
from analysis.editing.rereading import places_in
from analysis.errors import UserError
from analysis.pick import runs
from analysis.quantities import Quantity
from analysis.readers.contract import Corrections, File
from analysis.readers.correcting import members
from components import params
from components.fields import STALE, Fields
from components.frame.summary import how_read
from components.frame.versions import moved
from components.parts import action
from components.rows import unpack
from components.scene import Scene
from components.telling import notify
from components.view import Param, View, choice
from service.access import visitor

LAYOUTS = {"rows": "In rows", "columns": "In columns", "pairs": "In X,Y pairs", "long": "In a long table"}
X_QUANTITIES = (
    quantities.WAVELENGTH,
    quantities.WAVENUMBER,
    quantities.RAMAN_SHIFT,
    quantities.MICROMETRES,
    quantities.ANGSTROMS,
    quantities.ELECTRONVOLTS,
    quantities.MASS_TO_CHARGE,
)
Y_QUANTITIES = (
    quantities.ABSORBANCE,
    quantities.TRANSMITTANCE,
    quantities.PERCENT_TRANSMITTANCE,
    quantities.REFLECTANCE,
    quantities.PERCENT_REFLECTANCE,
    quantities.KUBELKA_MUNK,
    quantities.INTENSITY,
    quantities.SINGLE_BEAM,
)


def _place(name: str) -> Param[int | None]:
    """Lines and columns are counted from 1 on the page, and from 0 in the code."""

    def read(text: str) -> int | None:
        if text and not (text.isdecimal() and len(text) < 10 and int(text)):
            raise UserError(f"“{text[:40]}” is not the number of a line or a column. They count from 1.")
        return int(text) - 1 if text else None

    return Param(name, read, lambda place: "" if place is None else str(place + 1))


def _read_columns(text: str) -> tuple[int, ...] | None:
    try:
        numbers = unpack(text.replace("–", "-").replace(" - ", "-").replace(";", ",").replace(" ", ","))
    except ValueError:
        numbers = None
    if numbers is None or 0 in numbers:
        raise UserError(f"“{text[:40]}” is not a list of columns. Write their numbers like 2-25, 30.")
    return tuple((numbers - 1).tolist()) or None


def written_columns(columns: tuple[int, ...] | None) -> str:
    spans = runs(np.bincount(columns) > 0) if columns else []
    return ", ".join(f"{start + 1}-{stop}" if stop > start + 1 else str(stop) for start, stop in spans)


def quantity(name: str, options: tuple[Quantity, ...]) -> Param[Quantity | None]:
    labels = [option.label for option in options]
    return Param(
        name, lambda text: options[labels.index(text)] if text else None, lambda each: each.label if each else ""
    )


_ENTRIES: tuple[Param[Any], ...] = (
    choice("layout", (None, *LAYOUTS)),
    Param("sheet", lambda text: text or None, lambda sheet: sheet or ""),
    _place("header_row"),
    _place("x_column"),
    _place("name_column"),
    Param("spectrum_columns", _read_columns, written_columns),
    quantity("x_quantity", X_QUANTITIES),
    quantity("y_quantity", Y_QUANTITIES),
)
ENTRIES = {entry.name: entry for entry in _ENTRIES}
"""One for each field of `Corrections`."""
_COLUMNS = ("x_column", "name_column", "spectrum_columns")
_OUTDATES = {"sheet": ("layout", "header_row", *_COLUMNS), "layout": _COLUMNS}


def _read(text: str) -> Corrections | None:
    entries = View.parse(f"?{text}")
    return Corrections(**{name: entries[entry] for name, entry in ENTRIES.items()}) if text else None


def _write(corrections: Corrections | None) -> str:
    if corrections is None:
        return ""
    texts = {name: entry.write(getattr(corrections, name)) for name, entry in ENTRIES.items()}
    return View().edited(texts).query or "as-found"


DRAFT = Param("reading", _read, _write)


def corrections_of(scene: Scene) -> Corrections:
    return scene.view[DRAFT] or scene.dataset.corrections


def is_drafting(scene: Scene) -> bool:
    return corrections_of(scene) != scene.dataset.corrections and bool(file_names(scene))


def file_names(scene: Scene) -> list[str]:
    """Empty for a visitor who may not see the files."""
    if not visitor().may_edit(scene.dataset.id):
        return []
    limits = visitor().instance.settings.limits
    return scene.remember(
        "files", lambda: [file.name for file in members(visitor().originals(scene.dataset.id), limits)]
    )


def file_at(scene: Scene, place: int) -> File:
    files = members(visitor().originals(scene.dataset.id), visitor().instance.settings.limits)
    return next(islice(files, place, None))


@action("inspect")
def inspect(scene: Scene, fields: Fields) -> View:
    """Opens an upload that was stored only so that its reading can be corrected."""
    return View("/data").having(params.DATA, fields.text("id"))


@action("correct")
def correct(scene: Scene, fields: Fields) -> View:
    name = fields.text("what")
    if name not in ENTRIES:
        raise UserError(STALE)
    value = View(texts={name: fields.text("value") if name == "sheet" else fields.text("value").strip()})[ENTRIES[name]]
    changes: dict[str, Any] = {**dict.fromkeys(_OUTDATES.get(name, ())), name: value}
    wanted = replace(corrections_of(scene), **changes)
    return scene.view.having(DRAFT, None if wanted == scene.dataset.corrections else wanted)


@action("read-again")
def read_again(scene: Scene, fields: Fields) -> View:
    dataset = visitor().reread(scene.dataset.id, corrections_of(scene))
    notify(f"Read again as {how_read(dataset)}. Back undoes it.")
    return moved(scene, dataset, places_in(dataset.spectra, scene.spectra)).without(DRAFT)
