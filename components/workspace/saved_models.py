"""What libraries and calibrations have in common as stored items: lists, buttons, renaming, deleting and history."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePath

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.library_file.document import library_from_bytes
from spectral_pca.analysis.core.names import unused_name
from spectral_pca.analysis.examples.libraries import example_library
from spectral_pca.analysis.io.common.contract import File
from spectral_pca.analysis.regression.calibration_file import calibration_from_bytes
from spectral_pca.analysis.regression.model import Calibration
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import STORE, Page, Props, action, part
from spectral_pca.components.framework.view import Param, View, flag
from spectral_pca.components.widgets.badges import badge
from spectral_pca.components.widgets.controls import (
    Behaviour,
    button,
    clears,
    downloads,
    form,
    labelled,
    link_to_page,
    menu_heading,
    menu_item,
    runs,
    sets,
    text_input,
)
from spectral_pca.components.widgets.local_time import short_date
from spectral_pca.components.workspace.history import history_list
from spectral_pca.components.workspace.links import CLASSES, PREDICT, example_key
from spectral_pca.service import cache, typed
from spectral_pca.service.access import Entry, visitor
from spectral_pca.service.rooms.hand_outs import handed_out_to
from spectral_pca.service.store.items import ModelKind

MOST_OFFERED = 30  # our choice, to keep the menus usable


@dataclass(frozen=True)
class SavedModels:
    """One kind of model. `entry` opens one, `path` is the view that shows it, and `renaming` shows its name's form."""

    kind: ModelKind
    entry: Param[str]
    path: str
    history_path: str
    renaming: Param[bool]

    def available(self) -> list[Entry]:
        """Those that the visitor's rooms hand out, followed by the visitor's own."""
        return [*handed_out_to(visitor(), self.kind), *visitor().models(self.kind)][:MOST_OFFERED]

    def keep(self, file: File, name: str) -> str:
        """Stores a model's file, unless the visitor has it already, and returns its id. `name` is the one inside it."""
        name = typed.line(name.strip() or PurePath(file.name).stem)
        if same := self.saved_already(name, lambda _: file.content):
            return same.id
        change = f"Opened {file.name[:200]}."
        return visitor().add_file(self.kind, self.unused_name(name), file.content, change=change).id

    def saved_already(self, name: str, file_named: Callable[[str], bytes]) -> Entry | None:
        """The visitor's copy of a model that is about to be stored as `name`, as after Back or in a second tab.

        `file_named` gives the model's file under any name, because the copy's name may have been numbered.
        """
        namesakes = (each for each in self._own() if each.name.startswith(name))
        return next((e for e in namesakes if visitor().open_file(self.kind, e.id).content == file_named(e.name)), None)

    def unused_name(self, name: str) -> str:
        """The name, with a number if one of the visitor's models has it."""
        return unused_name(name, (each.name for each in self._own()))

    def _own(self) -> list[Entry]:
        return [each for each in visitor().models(self.kind) if not each.owner]

    def menu_items(self, heading: str) -> list[Component]:
        items = [
            menu_item(each.name, sets(self.entry, each.id), f"{each.owner} {short_date(each.time)}".strip())
            for each in self.available()
        ]
        return [menu_heading(heading), *items] if items else []

    def listing(self, heading: str) -> list[Component]:
        """For a start screen: a click opens the model in this view."""
        rows = [
            html.Li(
                [
                    button(html.Strong(each.name), sets(self.entry, each.id), "link"),
                    html.Span(each.owner, className="muted"),
                    html.Time(short_date(each.time), className="muted"),
                ]
            )
            for each in self.available()
        ]
        return [html.H2(heading), html.Ul(rows, className="card listing")] if rows else []

    def header(self, view: View, name: str) -> list[Component]:
        """The open model's name, and the buttons that act on the whole of it."""
        id_, kind = view[self.entry], self.kind
        own = visitor().may_edit(id_)
        if own and view[self.renaming]:
            typed = text_input(labelled("New name"), name, name="name", autoFocus=True, required=True)
            renames = button("Rename", {}, "primary small", type="submit")
            cancels = button("Cancel", clears(self.renaming), "small")
            return [form(runs(f"rename-{kind}"), typed, renames, cancels, className="row")]
        shares: Behaviour = {"data-share": visitor().address + View(self.path).having(self.entry, id_).link[1:]}
        question = f"Delete the {kind} “{name}”? Its earlier versions are also deleted, and links to it stop working."
        owners = [
            link_to_page("History", self.history_path, className="button quiet small icon icon-reset"),
            button("Rename", sets(self.renaming, True), "quiet small", "pencil"),
            button("Delete", runs(f"delete-{kind}", question), "quiet small", "bin"),
        ]
        why = f"Copy a link that opens this {kind} without the data set"
        buttons = [
            button("Copy link", shares, "quiet small", "link", title=why),
            button("Save as a file", downloads(kind), "quiet small", "download"),
            *(owners if own else []),
        ]
        simulated = [badge("Simulated")] if example_key(id_) else []
        return [html.H2(name), *simulated, html.Div(buttons, className="row ends")]

    def register(self, back: str) -> Page:
        """Registers the header's actions, and returns the page of the history. `back` labels the way out of it."""
        kind, title = self.kind, f"{self.kind.capitalize()} history"

        @action(f"rename-{kind}")
        def rename(context: Context, fields: Fields) -> View:
            visitor().rename(context.view[self.entry], fields.text("name"))
            return context.view.without(self.renaming)

        @action(f"delete-{kind}")
        def delete(context: Context, fields: Fields) -> View:
            """The name comes from the store and not from the file, so that an unreadable model can be deleted too."""
            name = visitor().open_file(kind, context.view[self.entry]).name
            visitor().delete(context.view[self.entry])
            notify(f"Deleted the {kind} “{name}”.")
            return context.view.without(self.entry)

        @part(f"{kind}-history", follows=[self.entry, STORE])
        def draw_history(context: Context) -> Props:
            id_ = context.view[self.entry]
            history = visitor().history(id_)
            heading = html.H1(f"History of “{history.name}”" if history else title)
            header = html.Header([heading, link_to_page(back, self.path, className="button primary")])
            versions = history_list(id_, kind, shown_on=self.path) if id_ else [html.P(f"No {kind} is open.")]
            return {"children": [header, *versions]}

        def layout() -> Component:
            return html.Div(id=f"{kind}-history", className="history of-a-model")

        return Page(self.history_path, title, layout, needs_data=False)


LIBRARIES = SavedModels("library", params.LIBRARY, CLASSES, "/identify/history", flag("renaming-library"))
CALIBRATIONS = SavedModels(
    "calibration", params.CALIBRATION, PREDICT, "/quantify/history", flag("renaming-calibration")
)
MODELS: dict[str, SavedModels] = {each.kind: each for each in (LIBRARIES, CALIBRATIONS)}


def open_library(id_: str) -> Library:
    if key := example_key(id_):
        return example_library(key)
    stored, limits = visitor().open_file("library", id_), visitor().instance.settings.limits
    library = cache.cached(("library", id_), lambda: library_from_bytes(stored.content, stored.name, limits))
    return replace(library, name=stored.name)


def open_calibration(id_: str) -> Calibration:
    stored, limits = visitor().open_file("calibration", id_), visitor().instance.settings.limits
    found = cache.cached(
        ("stored calibration", id_), lambda: calibration_from_bytes(stored.content, stored.name, limits)
    )
    return replace(found, name=stored.name)
