"""The Export menu. Its files are made in `components/workspace/exports.py`."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.preprocessing.recipe_file import command_line
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import PATH, STORE, Props, part
from spectral_pca.components.pages import registry  # noqa: F401  (importing the pages adds their topics)
from spectral_pca.components.pages.lab.place import LAB
from spectral_pca.components.report import files
from spectral_pca.components.report.notebook import ALIGNED, UNKNOWNS
from spectral_pca.components.widgets.controls import button, downloads, menu, menu_heading, menu_item
from spectral_pca.components.workspace import exports  # noqa: F401  (registers the downloads)
from spectral_pca.components.workspace.pca_context import REPLICATES, replicates_asked
from spectral_pca.components.workspace.topics import TOPICS, file_name, topics_of

_FOLLOWS = [PATH, params.DATA, params.UNKNOWNS, STORE, *(param for topic in TOPICS for param in topic.follows)]


def export_menu() -> Component:
    return html.Div(menu(button("Export", {}, "quiet", "download"), id="export-menu"), id="export-button", hidden=True)


@part("export-button", follows=_FOLLOWS)
def show_export(context: Context) -> Props:
    """A room has an export of its own."""
    return {"hidden": context.view.path.startswith(LAB) or not (context.has_data or topics_of(context))}


@part("export-menu", follows=[*_FOLLOWS, REPLICATES])
def draw_menu(context: Context) -> Props:
    columns = [_result_items(context), *([_spectra_and_repeat_items(context)] if context.has_data else [])]
    return {"children": html.Div([html.Div(items) for items in columns], className="menu-columns")}


def _result_items(context: Context) -> list[Component]:
    items = [
        menu_heading("Results"),
        menu_item("Report", downloads("report"), "One HTML file, to read offline or print"),
        menu_item("Workbook", downloads("workbook"), "All results, for Excel"),
        menu_item("Everything", downloads("everything"), "All these files in one zip"),
    ]
    for topic in topics_of(context):
        entries = [*((f"{table.title}, as CSV", table.name) for table in topic.tables), *topic.files]
        if entries:
            items += [menu_heading(topic.title), *(menu_item(label, downloads(name)) for label, name in entries)]
    if context.has_data:
        items += [menu_heading("PCA tables, as CSV")]
        items += [menu_item(name.capitalize(), downloads(name)) for name in ("scores", "loadings", "variance")]
    return items


def _spectra_and_repeat_items(context: Context) -> list[Component]:
    """The command reads the aligned table, because it includes all corrections and edits."""
    table, unknowns = file_name(context.dataset.name, ALIGNED), file_name(context.dataset.name, UNKNOWNS)
    projects = bool(context.view[params.UNKNOWNS])
    command = command_line([table], files.RECIPE, [unknowns] if projects else [], replicates_asked(context))
    words = [html.Span(f"{word} ") for word in command.split(" ")]  # so that no line breaks inside an option
    copies = [html.Span("Copy the command for the PCA", className="copies icon icon-copy"), html.Code(words)]
    return [
        menu_heading("Spectra"),
        menu_item("Aligned table, as CSV", downloads("aligned-csv"), table),
        menu_item("Aligned table, for Excel", downloads("aligned-workbook")),
        *([menu_item("Unknowns, as CSV", downloads("unknowns-csv"), unknowns)] if projects else []),
        menu_item("Preprocessed spectra, as CSV", downloads("preprocessed")),
        menu_heading("Repeat these numbers"),
        menu_item("Notebook", downloads("notebook"), "For Jupyter, in a zip with the spectra"),
        menu_item("Recipe file", downloads("recipe"), files.RECIPE),
        dmc.MenuItem(copies, className="command", **{"data-copy": command}),
    ]
