"""Training one class on the selected samples."""

import numpy as np
from dash import html

from spectral_pca.analysis.classification.training.training_set import (
    from_rows,
)
from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import as_text
from spectral_pca.analysis.core.wording import count
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import Props, action, part
from spectral_pca.components.framework.view import View, text
from spectral_pca.components.pages.identify.classes.columns import chosen_replicate_column, class_column
from spectral_pca.components.pages.identify.classes.training import may_train, replacement_warning, train_and_store
from spectral_pca.components.widgets.controls import (
    button,
    clears,
    field,
    form,
    runs,
    text_input,
)
from spectral_pca.components.workspace.pca_context import REPLICATES
from spectral_pca.components.workspace.tab_views import selected_data_rows
from spectral_pca.service import typed

REPLACING = text("replacing")
"""The name of the class that the user was asked about, before the selection replaces it."""
_COLUMNS = (params.DATA, params.COLOUR, REPLICATES)
_LEFT_OUT = (params.EXCLUDED, params.HELD_OUT)


@part("training-by-selection", follows=[*_COLUMNS, *_LEFT_OUT, params.SELECTED, params.LIBRARY, REPLACING])
def draw_by_selection(context: Context) -> Props:
    if not context.has_data:
        return {"children": None}
    heading = html.H3("From the selected samples")
    if not (selected := len(selected_data_rows(context))):
        how = (
            "Draw around a cluster in the score plot, or click a name in its legend. You can then train a class"
            " on the selected samples, or hold them out of the training and test them as unknowns."
        )
        return {"children": [heading, html.Small(how)]}
    if replacement := replacement_warning(context, [name := context.view[REPLACING]]):
        answers = [
            button(f"Replace {name}", runs("train-selection", name=name, replace="yes"), "danger small"),
            button("Choose another name", clears(REPLACING), "small"),
        ]
        warning = f"{replacement} The new class would have {count(len(_selected_members(context)), 'spectrum')}."
        asked = [html.P(warning, className="warning", role="alert"), html.Div(answers, className="row")]
        return {"children": [heading, *asked]}
    controls = form(
        runs("train-selection"),
        field(
            f"Class name for {count(selected, 'selected sample')}",
            text_input({}, _shared_label(context), name="name", required=True),
        ),
        button("Train class", {}, type="submit", disabled=not may_train(context)),
        className="row",
    )
    others = [
        html.Small("Or:"),
        button("Hold out as unknowns", runs("hold-out"), "small"),
        button("Exclude", runs("exclude"), "small"),
    ]
    return {"children": [heading, controls, html.Div(others, className="row")]}


def _selected_members(context: Context) -> Indices:
    """The selected rows, without any that are excluded or held out."""
    return np.intersect1d(selected_data_rows(context), context.recipe.training_rows(context.spectra))


def _shared_label(context: Context) -> str:
    """The label that all selected samples share, or "" if they differ."""
    column = class_column(context)
    labels = set(as_text(context.spectra.column(column)[selected_data_rows(context)])) if column else set()
    return labels.pop() if len(labels) == 1 else ""


@action("train-selection")
def train_selection(context: Context, fields: Fields) -> View:
    """Trains one class on the selected samples. If the name is in use, the user is first asked to confirm."""
    name = typed.line(fields.text("name"), "The class's name")
    rows = _selected_members(context)
    if not len(rows):
        raise UserError(f"The class “{name}” has no spectra. Select some that are neither excluded nor held out.")
    if replacement_warning(context, [name]) and not fields.text("replace"):
        return context.view.having(REPLACING, name)
    members = from_rows(name, context.spectra, rows, context.recipe, chosen_replicate_column(context))
    return train_and_store(context, [members]).without(params.SELECTED, REPLACING)
