"""The bar on top of every page: the data set, the tabs, Export, Share and the manual."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.examples import EXAMPLES
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import PATH, STORE, Props, action, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages import registry
from spectral_pca.components.pages.lab.class_menu import class_menu
from spectral_pca.components.pages.lab.place import LAB
from spectral_pca.components.pages.lab.pool import view_of_single_spectrum
from spectral_pca.components.pages.routine.offers import view_of_new_spectrum
from spectral_pca.components.shell.export_menu import export_menu
from spectral_pca.components.widgets.controls import (
    button,
    labelled,
    link_to,
    menu,
    menu_heading,
    menu_item,
    page_links,
    runs,
    uploads,
)
from spectral_pca.components.workspace.reopening import reopened
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms.hand_outs import handed_out_to

TABS = {
    "/data": "Data",
    "/": "Explore",
    "/diagnose": "Diagnose",
    "/identify": "Identify",
    "/quantify": "Quantify",
    "/learn": "Learn",
    "/lab": "Lab",
}
MOST_RECENT = 8


def top_bar(prefix: str) -> Component:
    """`prefix` is the path that the dashboard is served under."""
    data_sets = menu(
        button("Data sets", {}, "chooser", id="data-set-name"), position="bottom-start", id="data-set-menu"
    )
    theme = dmc.ColorSchemeToggle(
        lightIcon=html.Span(className="icon icon-sun"),
        darkIcon=html.Span(className="icon icon-moon"),
        color="gray",
        **labelled("Light or dark theme"),
    )
    ends = [
        class_menu(),
        export_menu(),
        button("Share", {"data-share": ""}, "quiet", "link", id="share-button", hidden=True),
        # A new tab, so that a how-to can be followed beside the dashboard.
        html.A("Manual", href=f"{prefix}manual/", target="_blank", className="button quiet icon icon-help"),
        theme,
    ]
    return html.Header(
        [
            link_to([html.Span(className="logo"), html.Span("Spectral PCA")], View(), className="brand"),
            html.Div([data_sets, html.Span(id="upload-button")], className="data-set"),
            html.Nav(id="tabs", **labelled("Pages")),
            html.Div(ends, className="ends"),
        ],
        className="top-bar",
    )


@part("tabs", follows=[PATH])
def draw_tabs(context: Context) -> Props:
    section = "/" + context.view.path.split("/")[1]
    tabs = {path: title for path, title in TABS.items() if path != "/lab" or visitor().instance.settings.hosted}
    return {"children": page_links(tabs, section)}


@part("data-set-name", follows=[params.DATA, STORE])
def draw_name(context: Context) -> Props:
    return {"children": html.Span(context.dataset.name if context.has_data else "Data sets")}


@part("data-set-menu", follows=[params.DATA, STORE])
def draw_data_sets(context: Context) -> Props:
    mine = visitor().recent()[:MOST_RECENT]
    recent = [menu_item(each.name, runs("open", id=each.id), each.summary) for each in mine]
    given = [
        menu_item(each.name, runs("open", id=each.id), each.owner) for each in handed_out_to(visitor())[:MOST_RECENT]
    ]
    examples = [menu_item(each.title, runs("open", id=f"example-{key}")) for key, each in EXAMPLES.items()]
    return {
        "children": [
            *([menu_heading("Handed out"), *given] if given else []),
            *([menu_heading("Recent"), *recent] if recent else []),
            menu_heading("Simulated examples"),
            *examples,
            dmc.MenuDivider(),
            menu_item("All data sets", {"data-go": "/"}),
        ]
    }


@part("share-button", follows=[PATH, params.DATA])
def show_share(context: Context) -> Props:
    page = registry.BY_PATH.get(context.view.path)
    is_first_page = bool(page and page.needs_data and not page.start and not context.has_data)
    return {"hidden": is_first_page or context.view.path.startswith(LAB)}


@part("upload-button", follows=[STORE])
def draw_upload(context: Context) -> Props:
    return {"children": button("Upload", uploads(), "quiet", "upload") if visitor().may_upload else None}


@action("open")
def open_data_set(context: Context, fields: Fields) -> View:
    """Opens a data set as it was left. If the page on screen analyses a data set, it stays on that page."""
    page, view = registry.BY_PATH.get(context.view.path), reopened(fields.text("id"))
    if not (page and page.uses_one_spectrum(context)) and (offer := view_of_new_spectrum(view[params.DATA])):
        return offer
    if page and page.takes_data:
        return page.takes_data(context, fields)
    if single := view_of_single_spectrum(view[params.DATA]):
        return single
    stays = page and page.needs_data and context.has_data and page.path != "/data"
    return view.at(context.view.path) if stays else view
