"""Training a class for each label in a column."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import Any

import numpy as np
from dash import html

from spectral_pca.analysis.classification.training.labels import (
    every_fifth_specimen,
    untrainable_rows,
)
from spectral_pca.analysis.classification.training.training_set import (
    FEWEST_SPECIMENS,
    TrainingSet,
    from_column,
)
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import as_text
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.pca.specimens import NO_REPLICATES
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import Props, action, part
from spectral_pca.components.framework.view import View, text
from spectral_pca.components.pages.identify.classes.columns import (
    chosen_replicate_column,
    class_column,
    labels_to_train,
)
from spectral_pca.components.pages.identify.classes.training import (
    may_train,
    replacement_warning,
    train_and_store,
)
from spectral_pca.components.pages.identify.context import ClassificationContext
from spectral_pca.components.widgets.controls import (
    button,
    edits,
    field,
    link_to_page,
    runs,
    select,
    sets,
)
from spectral_pca.components.workspace.pca_context import REPLICATES
from spectral_pca.components.workspace.recipe_search import SearchEntry

SEARCH = SearchEntry(text("class-search"), [params.COLOUR, REPLICATES, params.LEVEL])


@part("training-by-column", follows=[*SEARCH.follows, params.LIBRARY])
def draw_by_column(context: Context) -> Props:
    if not context.has_data:
        return {"children": None}
    heading = html.H3("From a column of labels")
    if (column := class_column(context)) is None:
        adds = link_to_page("Add them on the Data page", "/data/labels")
        return {"children": [heading, html.P(["These spectra have no labels. ", adds, "."], className="muted")]}
    columns = [(name, name) for name in context.spectra.metadata]
    replicates = [(NO_REPLICATES, "None"), *(each for each in columns if each[0] != column)]
    why = "Spectra that share a label here are replicates of one specimen. Cross-validation keeps them together."
    sizes, question = _class_sizes(context), question_before_training(context)
    replacement = replacement_warning(context, sizes)
    controls = [
        field("Class", select(edits(params.COLOUR), columns, column)),
        field(
            "Replicates",
            select(edits(REPLICATES), replicates, chosen_replicate_column(context) or NO_REPLICATES, title=why),
        ),
        button("Train", runs("train-column", question), "primary", disabled=not may_train(context)),
    ]
    preview = listed((f"{name or 'no label'} ({size:,})" for name, size in sizes.items()), 5)
    about: list[Any] = [f"{preview}. "]
    if not context.recipe.held_out:
        why = "Keep every fifth specimen of each class out of the training, and test those as unknowns"
        about.append(button("Hold out a fifth", runs("hold-out-a-fifth"), "link kept", title=why))
    children = [heading, html.Div(controls, className="row"), html.P(about, className="muted")]
    if len(sizes) > 1 and may_train(context) and SEARCH.start(context) is None:
        children.append(html.Div(SEARCH.button(context.view), className="row"))
    if replacement:
        children.append(html.P(replacement, className="warning" if question else "muted"))
    if 0 < len(unfit := untrainable_rows(context.spectra, column, context.recipe)) < sizes.total():
        leaves = sets(params.EXCLUDED, np.union1d(context.view[params.EXCLUDED], unfit))
        lack = (
            f"{count(len(unfit), 'spectrum')} can't be used for training: no label, or a class of fewer than"
            f" {FEWEST_SPECIMENS} spectra. "
        )
        children.append(html.P([lack, button("Exclude", leaves, "link kept")], className="warning"))
    return {"children": children}


def _class_sizes(context: Context) -> Counter[str]:
    labels = context.spectra.column(labels_to_train(context))[context.recipe.training_rows(context.spectra)]
    return Counter(" ".join(label.split()) for label in as_text(labels))


def _loses_spectra(context: Context, names: Container[str]) -> bool:
    """Whether a class of one of those names holds spectra that the open data set lacks."""
    classification = ClassificationContext.of(context)
    return any(
        model.name in names and classification.member_rows_in_data[at].min() < 0
        for at, model in enumerate(classification.models)
    )


def question_before_training(context: Context) -> str:
    """What the user has to confirm before the column's classes replace others, or "" if no spectra would be lost."""
    names = _class_sizes(context)
    return f"{replacement_warning(context, names)} Continue?" if _loses_spectra(context, names) else ""


@action("hold-out-a-fifth")
def hold_out_a_fifth(context: Context, fields: Fields) -> View:
    rows = every_fifth_specimen(
        context.spectra, labels_to_train(context), context.recipe, chosen_replicate_column(context)
    )
    if not len(rows):
        raise UserError("Holding out a fifth needs a class with at least five specimens. Upload unknowns instead.")
    notify(f"Held out {count(len(rows), 'spectrum')}. Press Train, then see their results on the Verdicts tab.")
    return context.view.having(params.HELD_OUT, np.union1d(context.view[params.HELD_OUT], rows)).without(
        params.UNKNOWNS, params.SELECTED
    )


def classes_in_column(context: Context, recipe: Recipe) -> tuple[list[TrainingSet], list[str]]:
    """A class for each label, and notes. The classes are in the legend's order, so that they keep their colours."""
    column = labels_to_train(context)
    classes, notes = from_column(
        context.spectra, column, recipe, chosen_replicate_column(context), context.dataset.name
    )
    places = {name: at for at, name in enumerate(dict.fromkeys(as_text(context.spectra.column(column))))}
    return sorted(classes, key=lambda each: places.get(each.name, len(places))), notes


def train_on_column(context: Context, library_notes: Sequence[str] = ()) -> View:
    classes, notes = classes_in_column(context, context.recipe)
    notify(*notes[:3])
    return train_and_store(context, classes, library_notes)


@action("train-column")
def train_column(context: Context, fields: Fields) -> View:
    return train_on_column(context)
