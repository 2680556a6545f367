"""The draft: corrections that are being previewed. They are kept in the link until Apply stores a new version."""

from dataclasses import replace
from typing import Any

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.io.common.contract import Corrections
from spectral_pca.analysis.io.corrections.as_text import corrections_as_text, corrections_from_text
from spectral_pca.analysis.io.corrections.instructions import Instructions
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import UNEXPECTED_REQUEST, Fields
from spectral_pca.components.framework.notices import notify, progress
from spectral_pca.components.framework.parts import action
from spectral_pca.components.framework.view import Param, View
from spectral_pca.components.pages.data.files import FILE, UploadedFile, files_of, shown_file
from spectral_pca.components.workspace.summary import reading_summary
from spectral_pca.components.workspace.versions import view_of_new_version
from spectral_pca.service.access import visitor


def most_columns() -> int:
    """The limit on columns of values. A column can be one wavelength, one spectrum, or half of an X,Y pair."""
    limits = visitor().instance.settings.limits
    return max(limits.points, 2 * limits.spectra)


def _check_count(columns: int) -> None:
    if columns > (most := most_columns()):
        raise UserError(f"That makes {columns:,} columns of values, and the limit is {most:,}.")


_COLUMNS = ("x_column", "name_column", "spectrum_columns")
_RESET_BY = {
    "sheet": ("layout", "header_row", "no_header", *_COLUMNS),
    "separator": _COLUMNS,
    "layout": _COLUMNS,
    "header_row": ("no_header",),
    "no_header": ("header_row",),
}
"""For each correction, the others that are reset when it changes."""


def _read(text: str) -> Corrections | None:
    if not text:
        return None
    corrections = corrections_from_text(View.parse(f"?{text}").texts)
    _check_count(len(corrections.spectrum_columns or ()))
    return corrections


def _write(corrections: Corrections | None) -> str:
    return "" if corrections is None else View().edited(corrections_as_text(corrections)).query or "as-found"


def _read_exceptions(text: str) -> dict[str, Corrections | None]:
    changes, columns = {}, 0
    for key, own in View.parse(f"?{text}").texts.items():
        changes[key] = corrections = _read("" if own == _LIKE_ALL else own)
        if corrections and corrections.spectrum_columns:
            columns += len(corrections.spectrum_columns)
            _check_count(columns)
    return changes


def _write_exceptions(changes: dict[str, Corrections | None]) -> str:
    return View().edited({key: _write(changes[key]) or _LIKE_ALL for key in sorted(changes)}).query


_LIKE_ALL = "like-all"
GENERAL = Param("reading", _read, _write)
EXCEPTIONS = Param("exceptions", _read_exceptions, _write_exceptions)
DRAFT: tuple[Param[Any], ...] = (GENERAL, EXCEPTIONS)
"""The draft's link entries. They hold only what differs from the data set's stored instructions."""


def instructions_of(context: Context) -> Instructions:
    stored = context.dataset.instructions
    return replace(stored, general=context.view[GENERAL] or stored.general).excepting(context.view[EXCEPTIONS])


def corrections_of(context: Context) -> Corrections:
    """The corrections that apply to the file that is shown, including those in the draft."""
    file = shown_file(context)
    return instructions_of(context).for_key(file.key if file else "")


def has_draft(context: Context) -> bool:
    return instructions_of(context).tidied() != context.dataset.instructions and bool(files_of(context))


def _correcting_only(context: Context, file: UploadedFile) -> View:
    """The view in which that file is shown, and further corrections apply to it alone."""
    instructions = instructions_of(context)
    wanted = instructions.excepting({file.key: instructions.for_key(file.key)})
    return view_with_draft(context, wanted).having(FILE, file.place + 1)


def view_with_draft(context: Context, wanted: Instructions) -> View:
    stored = context.dataset.instructions
    dropped = dict.fromkeys(key for key, _ in stored.exceptions - wanted.exceptions)
    changes = {**dropped, **dict(wanted.exceptions - stored.exceptions)}
    general = None if wanted.general == stored.general else wanted.general
    return context.view.having(GENERAL, general).having(EXCEPTIONS, changes)


def required_file(context: Context) -> UploadedFile:
    if file := shown_file(context):
        return file
    raise UserError(UNEXPECTED_REQUEST)


@action("inspect")
def inspect(context: Context, fields: Fields) -> View:
    """Opens an upload that was stored only so that its reading can be corrected."""
    return View("/data").having(params.DATA, fields.text("id"))


@action("correct")
def correct(context: Context, fields: Fields) -> View:
    name = fields.text("what")
    kept = {
        key: text
        for key, text in corrections_as_text(corrections_of(context)).items()
        if key not in _RESET_BY.get(name, ())
    }
    wanted = corrections_from_text(
        kept | {name: fields.text("value") if name == "sheet" else fields.text("value").strip()}
    )
    instructions, key = instructions_of(context), required_file(context).key
    if instructions.excepts(key):
        return view_with_draft(context, instructions.excepting({key: wanted}))
    return view_with_draft(context, replace(instructions, general=wanted))


@action("correction-scope")
def set_scope(context: Context, fields: Fields) -> View:
    if fields.text("value") == "one":
        return _correcting_only(context, required_file(context))
    return view_with_draft(context, instructions_of(context).excepting({required_file(context).key: None}))


@action("correct-one")
def correct_one(context: Context, fields: Fields) -> View:
    files = files_of(context)
    return _correcting_only(context, files[fields.index("place", len(files))])


@action("read-again")
def read_again(context: Context, fields: Fields) -> View:
    """Applies the draft and stores the result as a new version. If `plots` is set, it then opens Explore."""
    progress(0, 0, "Reading the files again")
    instructions = instructions_of(context).tidied()
    places = visitor().preview(context.dataset.id, instructions).places
    dataset = visitor().reread(context.dataset.id, instructions)
    notify(f"Read again as {reading_summary(dataset)}. Back undoes it.")
    view = view_of_new_version(context, dataset, places).without(*DRAFT)
    return view.without(FILE).at("/") if fields.text("plots") else view
