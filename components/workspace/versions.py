"""Stores each edit as a new version of the data set, and moves the view to that version."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
from flask import g

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.conversion import converted_axis
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.editing import Edited
from spectral_pca.analysis.editing.axis import converted_recipe
from spectral_pca.analysis.editing.changes import label_changes
from spectral_pca.analysis.editing.replay import Edit
from spectral_pca.analysis.editing.rereading import places_in_version
from spectral_pca.analysis.preprocessing.carry_over import carried_over
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.steps.blank import Blank
from spectral_pca.analysis.preprocessing.steps.step import Step
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.notices import alert, notify
from spectral_pca.components.framework.view import View
from spectral_pca.components.workspace import pca_params
from spectral_pca.components.workspace.bands import with_bands_carried
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.service.access import DataSet, visitor


def store_label_edit(context: Context, edited: Edited, change: str = "") -> View:
    """Stores an edit of the labels. The spectra are unchanged, so the rest of the view stays as it is.

    The history says which labels changed, unless `change` gives another description.
    """
    notify(*edited.notes)
    view = _with_blanks_renamed(context.view, context.spectra, edited.spectra)
    if pinned := view[params.PINNED]:
        view = view.having(params.PINNED, _with_blanks_renamed(pinned, context.spectra, edited.spectra))
    return view.having(params.DATA, store_version(context, edited.spectra, change=change).id)


def _with_blanks_renamed(view: View, old: Spectra, new: Spectra) -> View:
    """A blank is the one thing that a link gives by a sample's name, and not by its row."""

    def renamed(step: Step) -> Step:
        if isinstance(step, Blank):
            with suppress(UserError):  # a step that is switched off may name a sample of another data set
                return replace(step, sample=tuple(new.names[row] for row in step.rows_in(old)))
        return step

    return view.having(params.STEPS, tuple(map(renamed, view[params.STEPS])))


def store_spectra_edit(
    context: Context,
    edited: Edited,
    places: Indices,
    carry: Callable[[Recipe], Recipe] | None = None,
    edit: Edit | None = None,
) -> View:
    """Stores an edit of the spectra themselves, and returns the view of the new version.

    The edit's notes are added to the data set's, and the first describes it in the history. `edit` is what must be
    repeated if the files are read again. `places` has each sample's new row, or −1, and `carry` adapts the recipe.
    """
    notify(*edited.notes)
    return view_of_new_version(context, store_version(context, edited.spectra, *edited.notes, edit=edit), places, carry)


def store_version(
    context: Context,
    spectra: Spectra,
    *notes: str,
    change: str = "",
    attached: Mapping[str, bytes] | None = None,
    edit: Edit | None = None,
) -> DataSet:
    """Stores a new version. The history shows `change`, or else the first note, or else which labels changed."""
    change = change or (notes[0] if notes else label_changes(context.spectra, spectra))
    is_own = visitor().may_edit(context.dataset.id)
    dataset = visitor().revise(context.dataset.id, spectra, (*context.dataset.notes, *notes), change, attached, edit)
    register_version(dataset.id)
    if not is_own:
        notify(f"You are now working on your own copy of “{dataset.name}”.")
    return dataset


def register_version(id_: str) -> None:
    """Registers a version that an action has made, so that Back can undo it. Call it for every new version.

    If the edit was made to an old version, the user is told which later edits the result lacks.
    """
    if id_ in g.setdefault("made", []) or not (history := visitor().history(id_)):
        return
    g.made.append(id_)
    if hidden := history.passed_over:
        others = f" (and {count(len(hidden) - 1, 'edit')} before it)" if len(hidden) > 1 else ""
        alert(
            f"You edited version {history.opened.based_on} of “{history.name}”, so the result lacks the edit in version"
            f" {hidden[-1].number}{others}: {hidden[-1].change} Nothing is lost: Back undoes your edit, and History"
            " has every version."
        )


def view_of_new_version(
    context: Context, dataset: DataSet, places: Indices, carry: Callable[[Recipe], Recipe] | None = None
) -> View:
    """The view of a version that was just made.

    `places` has each sample's new row, or −1 if it was removed. `carry` adapts the recipe to the new spectra.
    """
    register_version(dataset.id)
    return _transfer_view(context, dataset, places, carry)


def view_on_version(view: View, id_: str) -> View:
    """The same view of another stored version. Selected and excluded samples stay the same spectra."""
    if view[params.DATA] == id_ or not view[params.DATA]:
        return _without_unusable_settings(view.having(params.DATA, id_))
    context, dataset = Context(view), visitor().open(id_)
    old, new = context.spectra, dataset.spectra
    carry = partial(converted_recipe, spectra=old, target=new.x_quantity) if _is_converted(new, old) else None
    return _transfer_view(context, dataset, places_in_version(new, old), carry)


def _is_converted(new: Spectra, old: Spectra) -> bool:
    """Whether the new axis is the old one converted to another unit. A corrected unit keeps the numbers instead."""
    if old.x_quantity == new.x_quantity:
        return False
    try:
        converted = converted_axis(old.take(np.arange(1)), new.x_quantity)
    except UserError:
        return False
    return bool(np.isclose(converted.x, new.x[len(new.x) // 2]).any())


def _transfer_view(
    context: Context, dataset: DataSet, places: Indices, carry: Callable[[Recipe], Recipe] | None = None
) -> View:
    def transfer(view: View) -> View:
        recipe = Recipe(view[params.STEPS], view[params.WAVELENGTHS])
        recipe, notes = carried_over(carry(recipe) if carry else recipe, dataset.spectra)
        notify(*notes)
        for param in params.ROWS:
            rows = places[view[param][view[param] < len(places)]]
            view = view.having(param, np.unique(rows[rows >= 0]))
        return view.having(params.STEPS, recipe.steps).having(params.WAVELENGTHS, recipe.wavelengths)

    view, pinned = transfer(context.view).having(params.DATA, dataset.id), context.view[params.PINNED]
    if carry:
        view = with_bands_carried(view, carry)
    if pinned:
        pinned = transfer(pinned)
        with_pinned = view.with_entries_of(pinned, *params.RECIPE)
        view = view.having(params.PINNED, None if _fit_error(with_pinned.without(params.UNKNOWNS)) else pinned)
    return _without_unusable_settings(view)


def places_by_name(new: Spectra, old: Spectra) -> Indices:
    """For each old sample, the row of the new sample with the same name, or −1."""
    row_of = {name: row for row, name in enumerate(new.names)}
    return np.array([row_of.get(name, -1) for name in old.names])


def _without_unusable_settings(view: View) -> View:
    """Drops the unknowns or the recipe if they don't suit the new spectra, so that Explore can still open them."""
    plain = view.without(*params.RECIPE, pca_params.FLIPS, params.EDITING, params.UNKNOWNS)
    if view == plain or not (problem := _fit_error(view)):
        return view
    if not _fit_error(view.without(params.UNKNOWNS)):
        notify(f"The unknowns were removed. {problem}")
        return view.without(params.UNKNOWNS)
    notify(f"The recipe was reset. {problem}")
    return plain


def _fit_error(view: View) -> str:
    """The error message that fitting this view's PCA gives, or "" if it succeeds."""
    try:
        len(PcaContext.of(Context(view)).samples)
    except UserError as error:
        return str(error)
    return ""
