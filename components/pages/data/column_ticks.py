"""The tick boxes above a file's columns, which use a column as values or leave it out."""

from dataclasses import replace

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.io.common.contract import Corrections
from spectral_pca.analysis.io.corrections.instructions import members
from spectral_pca.analysis.io.corrections.preview import Preview
from spectral_pca.analysis.io.corrections.structure import tables_unlike
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import UNEXPECTED_REQUEST, Fields
from spectral_pca.components.framework.parts import action
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.data.draft import corrections_of, instructions_of, required_file, view_with_draft
from spectral_pca.components.pages.data.file_preview import preview_shown_file
from spectral_pca.components.pages.data.files import content_of, files_of
from spectral_pca.service.access import visitor


def value_columns(table: Preview, corrections: Corrections) -> set[int]:
    """The columns of values. If nothing could be read, they are those that the user ticked, so as to be unticked."""
    return set(corrections.spectrum_columns or ()) if table.problem else set(table.columns_taken_as("spectrum"))


@action("switch-column")
def switch_column(context: Context, fields: Fields) -> View:
    """Ticks or unticks a column. `take` gives the new state, so that a double click changes it only once."""
    before, table = corrections_of(context), preview_shown_file(context).table
    if table is None:
        raise UserError(UNEXPECTED_REQUEST)
    column, taken = fields.index("column", len(table.columns)), value_columns(table, before)
    wanted = taken | {column} if fields.text("take") else taken - {column}
    if wanted == taken:
        return context.view
    if not wanted and not table.problem:
        raise UserError(f"Column {column + 1} is the only column of values. Tick another one first.")
    after = replace(before, spectrum_columns=None)
    if not _gives_columns(context, after, wanted):
        after = replace(before, spectrum_columns=tuple(sorted(wanted)) or None)
    if not _gives_columns(context, after, wanted) and table.layout:
        after = replace(after, layout=table.layout)
        if not _gives_columns(context, after, wanted) and column in wanted:
            why = preview_shown_file(context, after).problem or "It needs a number for each position on the axis."
            raise UserError(f"Column {column + 1} can't be used as values. {why}")
    return _with_columns(context, before, after)


def _gives_columns(context: Context, corrections: Corrections, columns: set[int]) -> bool:
    table = preview_shown_file(context, corrections).table
    return table is not None and set(table.columns_taken_as("spectrum")) == columns


def _with_columns(context: Context, before: Corrections, after: Corrections) -> View:
    """Puts the choice of columns into the draft. Files with a different set of columns are left as they are."""
    instructions, shown = instructions_of(context), required_file(context)
    if instructions.excepts(shown.key):
        return view_with_draft(context, instructions.excepting({shown.key: after}))
    unlike: set[str] = set()
    if before.spectrum_columns is None and len(files_of(context)) > 1:
        limits = visitor().instance.settings.limits
        files = members(visitor().originals(context.dataset.id), limits)
        unlike = {
            key
            for key in tables_unlike(content_of(context, shown), files, limits, before)
            if not instructions.excepts(key)
        }
    if len(unlike) >= len(files_of(context)) / 2:
        return view_with_draft(context, instructions.excepting({shown.key: after}))
    return view_with_draft(
        context, replace(instructions, general=after).excepting(dict.fromkeys(unlike, before)).tidied()
    )
