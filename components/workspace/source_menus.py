"""The menus and actions that choose the data set, the unknowns and the references."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.examples import EXAMPLES
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.new_spectra import tell_of_new, with_id
from spectral_pca.components.framework.parts import STORE, Props, action, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.widgets.controls import (
    Behaviour,
    button,
    clears,
    labelled,
    link_to_page,
    menu,
    menu_heading,
    menu_item,
    runs,
    select,
    uploads,
)
from spectral_pca.components.workspace.links import example_key
from spectral_pca.components.workspace.named_spectra import (
    NamedSpectra,
    chosen_references,
    chosen_unknowns,
    has_references,
)
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.components.workspace.tab_views import captioned, selected_data_rows
from spectral_pca.service.access import DataSet, visitor
from spectral_pca.service.rooms.hand_outs import handed_out_to

Role: TypeAlias = Literal["data", "unknowns", "samples", "predicted", "references"]
"""Unknowns are for a library to test, samples are quantified with the open data set, and predicted spectra with a saved
calibration. All three are the link's `unknowns`."""

# Both limits are our choice, to keep the menus usable.
MOST_DATA_SETS_LISTED = 8
MOST_SAMPLES_LISTED = 2_000
_ACTION_OF_ROLE = {
    "data": "open",
    "unknowns": "take-unknowns",
    "samples": "take-samples",
    "predicted": "take-predicted",
    "references": "take-references",
}


def uploads_for(role: Role) -> Behaviour:
    """Makes a control upload spectra for that role. A single spectrum is enough."""
    return uploads(action=_ACTION_OF_ROLE[role], form={}, separately=role != "data")


def upload_button(label: str, role: Role, kind: str = "") -> Component:
    if visitor().may_upload:
        return button(label, uploads_for(role), kind, "upload")
    return link_to_page("Join a room to upload your own", "/lab")


def data_menu(label: str, kind: str = "") -> Component:
    examples = [menu_item(each.title, runs("open", id=f"example-{key}")) for key, each in EXAMPLES.items()]
    items = [*_upload_item("data"), *_stored_items("data", ""), menu_heading("Simulated examples"), *examples]
    return menu(button(label, {}, f"{kind} chooser"), items)


def samples_menu() -> Component:
    return captioned("Unknowns", menu(button("None", {}, "chooser", id="samples-name"), id="samples-menu"))


def references_menu() -> Component:
    return captioned("References", menu(button("None", {}, "chooser", id="sought-name"), id="sought-menu"))


@part("samples-name", follows=[params.DATA, params.UNKNOWNS, params.HELD_OUT, STORE])
def draw_samples_name(context: Context) -> Props:
    return menu_caption(lambda: chosen_unknowns(context))


@part("samples-menu", follows=[params.DATA, params.LIBRARY, params.UNKNOWNS, params.HELD_OUT, STORE])
def draw_samples_menu(context: Context) -> Props:
    return {"children": new_spectra_items(context, "samples")}


@part("sought-name", follows=[params.DATA, params.REFERENCES, params.REFERENCE_ROWS, STORE])
def draw_references_name(context: Context) -> Props:
    return menu_caption(lambda: chosen_references(context))


@part("sought-menu", follows=[params.DATA, params.REFERENCES, params.REFERENCE_ROWS, params.SELECTED, STORE])
def draw_references_menu(context: Context) -> Props:
    items = reference_items(context)
    if context.view[params.REFERENCES] and visitor().may_upload:
        more = uploads(action="take-references", form={}, fields={"more": "1"}, separately=True)
        items[:1] = [menu_item("Add more…", more), menu_item("Upload others instead…", uploads_for("references"))]
    if has_references(context.view):
        items.append(menu_item("None", clears(params.REFERENCES, params.REFERENCE_ROWS)))
    return {"children": items}


def sample_select(context: Context) -> Component:
    """A drop-down list of sample names, in which choosing a sample makes it a reference."""
    taken = set(context.view[params.REFERENCE_ROWS].tolist())
    names = context.spectra.names[:MOST_SAMPLES_LISTED]
    options = [(str(row), name) for row, name in enumerate(names) if row not in taken]
    label = "Use a sample as a reference"
    return select(runs("take-sample-reference") | labelled(label), [("", f"{label}…"), *options])


def new_spectra_items(context: Context, role: Role) -> list[Component]:
    """The sources of unknowns, and a way back to the held-out samples."""
    view, takes, items = context.view, _ACTION_OF_ROLE[role], _upload_item(role)
    if key := example_key(view[params.LIBRARY]) or example_key(view[params.DATA]):
        items.append(menu_item("The example's unknowns", runs(takes, id=f"example-{key}-unknowns", instead="1")))
    if context.has_data and role == "unknowns":
        dataset = context.dataset
        items.append(menu_item("The open data set", runs(takes, id=dataset.id, instead="1"), dataset.name))
    items += _stored_items(role, view[params.DATA])
    if view[params.UNKNOWNS]:
        held_out = len(view[params.HELD_OUT])
        label = f"The {count(held_out, 'held-out sample')}" if held_out else "None"
        if role == "predicted":
            label = "The open data set" if context.has_data else "None"
        items.append(menu_item(label, runs(takes, id="")))
    return items or [_empty_menu_item()]


def reference_items(context: Context) -> list[Component]:
    items = _upload_item("references")
    if key := example_key(context.view[params.DATA]):
        items.append(menu_item("The example's references", runs("take-references", id=f"example-{key}-references")))
    if selected := len(selected_data_rows(context)):
        items.append(menu_item(f"The {count(selected, 'selected sample')}", runs("take-selected-references")))
    return items + _stored_items("references", context.view[params.DATA]) or [_empty_menu_item()]


def with_unknowns(context: Context, fields: Fields, opened: Callable[[Context], DataSet | None]) -> View:
    """An upload is added to the current unknowns. A choice from the menu, which sets `instead`, replaces them.

    `opened` gives a view's unknowns, aligned with the model that is to take them.
    """
    joins = fields.text("id") and not fields.text("instead")
    ids = with_id(context.view[params.UNKNOWNS] if joins else "", fields.text("id"))
    view = context.view.having(params.UNKNOWNS, ids).having(params.SELECTED, selected_data_rows(context))
    if (after := Context(view)).unknowns:
        tell_of_new("unknown", opened(after), opened(context) if joins else None)
    return view


@action("take-samples")
def take_samples(context: Context, fields: Fields) -> View:
    after = Context(with_unknowns(context, fields, lambda each: each.unknowns))
    if after.unknowns and after.has_data:
        PcaContext.of(after).fit.project(after.unknowns.spectra)  # raises now, or Explore would show only an error
    return after.view


@action("take-references")
def take_references(context: Context, fields: Fields) -> View:
    """New references replace the old ones unless `more` is set, because a duplicated substance spoils the amounts."""
    before = context.references if fields.text("more") else None
    ids = with_id(context.view[params.REFERENCES] if before else "", fields.text("id"))
    view = context.view.having(params.REFERENCES, ids).without(params.REFERENCE_ROWS)
    tell_of_new("reference", Context(view).references, before)
    return view


@action("take-selected-references")
def take_selected(context: Context, fields: Fields) -> View:
    if not len(rows := selected_data_rows(context)):
        raise UserError("No sample is selected. Hold Shift and click the pure samples in the score plot.")
    return _with_references(context, rows).without(params.SELECTED)


@action("take-sample-reference")
def take_sample(context: Context, fields: Fields) -> View:
    return _with_references(context, np.array([fields.index("value", len(context.spectra))]))


def _with_references(context: Context, rows: Indices) -> View:
    """The view with those rows added to the samples that serve as references."""
    return context.view.having(params.REFERENCE_ROWS, np.union1d(context.view[params.REFERENCE_ROWS], rows)).without(
        params.REFERENCES
    )


def menu_caption(batch: Callable[[], NamedSpectra | None]) -> Props:
    try:
        found = batch()
    except UserError:
        found = None
    return {"children": html.Span(f"{found.name} ({len(found.spectra):,})" if found else "None")}


def _upload_item(role: Role) -> list[Component]:
    remark = "The spectra are added to the current unknowns." if role in ("unknowns", "samples", "predicted") else ""
    return [menu_item("Upload…", uploads_for(role), remark)] if visitor().may_upload else []


def _stored_items(role: Role, but: str) -> list[Component]:
    items = []
    for heading, entries in (
        ("Handed out in your room", handed_out_to(visitor())),
        ("Your data sets", visitor().recent()),
    ):
        if others := [each for each in entries if each.id != but][:MOST_DATA_SETS_LISTED]:
            items.append(menu_heading(heading))
            items += [
                menu_item(each.name, runs(_ACTION_OF_ROLE[role], id=each.id, instead="1"), each.summary)
                for each in others
            ]
    return items


def _empty_menu_item() -> Component:
    return menu_item("There are no other spectra", {"disabled": True})
