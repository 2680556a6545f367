"""Managing libraries: choosing and storing them, and their files."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.classification.library_file.document import library_from_bytes, library_to_bytes
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.examples import EXAMPLES
from spectral_pca.analysis.examples.libraries import example_library
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import STORE, Props, action, download, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.identify.context import ClassificationContext
from spectral_pca.components.widgets.controls import (
    button,
    menu,
    menu_heading,
    menu_item,
    runs,
    runs_on_file,
    sets,
)
from spectral_pca.components.workspace.links import CLASSES, example_key
from spectral_pca.components.workspace.saved_models import LIBRARIES
from spectral_pca.components.workspace.tab_views import captioned
from spectral_pca.components.workspace.versions import register_version
from spectral_pca.service import cache
from spectral_pca.service.access import visitor

HISTORY_PAGE = LIBRARIES.register("Show the classes")


def library_menu() -> Component:
    return captioned("Library", menu(button("None", {}, "chooser", id="library-name"), id="library-menu"))


@part("library-name", follows=[params.LIBRARY, STORE])
def draw_name(context: Context) -> Props:
    try:
        return {"children": html.Span(ClassificationContext.of(context).library.name)}
    except UserError:
        return {"children": html.Span("None")}


@part("library-menu", follows=[params.LIBRARY, STORE])
def draw_menu(context: Context) -> Props:
    items = LIBRARIES.menu_items("Saved libraries")
    items.append(menu_heading("Simulated examples"))
    items += [menu_item(each.title, sets(params.LIBRARY, f"example-{key}")) for key, each in EXAMPLES.items()]
    if visitor().may_upload:
        items += [
            menu_heading("Other libraries"),
            menu_item(
                "Open a file…",
                runs_on_file("open-library"),
                "A .library file, from this page or from spectral-pca train",
            ),
            menu_item("Start a new library", runs("new-library")),
        ]
    return {"children": items}


def store_library(view: View, library: Library, trained_on: str | None = None, change: str = "Retrained.") -> View:
    """Stores `library` as the next version of the open library, and returns the view that shows it.

    An example, or someone else's library, is copied first. `change` is a sentence for the library's history. A new
    library that the user has already is opened, and not stored again.
    """
    if example_key(view[params.LIBRARY] or view[params.DATA]):
        library = replace(library, name=f"My {library.name.lower()}")
    replaces = view[params.LIBRARY] or None
    if not replaces:
        if same := LIBRARIES.saved_already(library.name, lambda name: library_to_bytes(replace(library, name=name))):
            return view.having(params.LIBRARY, same.id)
        library = replace(library, name=LIBRARIES.unused_name(library.name))
    if key := example_key(view[params.LIBRARY]):  # the copy starts as the example is, so that this edit can be undone
        example = library_to_bytes(example_library(key))
        replaces = visitor().add_file("library", library.name, example, change="Copied from the example.").id
    id_ = visitor().add_file("library", library.name, library_to_bytes(library), replaces, trained_on, change).id
    register_version(id_)
    cache.cached(("library", id_), lambda: library)
    return view.having(params.LIBRARY, id_)


@action("new-library")
def new_library(context: Context, fields: Fields) -> View:
    return context.view.at(CLASSES).without(params.LIBRARY)


@action("open-library")
def open_file(context: Context, fields: Fields) -> View:
    visitor().check_space_for(0)
    file = fields.file()
    library = library_from_bytes(file.content, file.name, visitor().instance.settings.limits)
    id_ = LIBRARIES.keep(file, library.name)
    notify(f"Opened {file.name}, which holds {count(len(library.classes), 'class', 'classes')}.")
    on_identify = context.view.path.startswith(CLASSES)
    return (context.view if on_identify else context.view.at(CLASSES)).having(params.LIBRARY, id_)


@download("library")
def save(context: Context, fields: Fields) -> tuple[str, bytes]:
    library = ClassificationContext.of(context).library
    return f"{library.name}.library", library_to_bytes(library)
