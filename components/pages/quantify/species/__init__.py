"""Unknown species: how many the mixtures hold, their spectra and their amounts, by curve resolution."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import STORE, Page, Props, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.layout import QUANTIFY
from spectral_pca.components.pages.quantify.species import (
    assumptions,
    exports,  # noqa: F401  (registers itself)
    inspector,
    listing,
    plots,
)
from spectral_pca.components.pages.quantify.species.results_panel import PANEL
from spectral_pca.components.workspace.layout import workspace
from spectral_pca.components.workspace.links import SPECIES
from spectral_pca.components.workspace.reopening import reopened
from spectral_pca.components.workspace.source_menus import data_menu, references_menu, upload_button
from spectral_pca.components.workspace.start_screen import example_card, start_screen
from spectral_pca.components.workspace.toolbar import toolbar

_EXAMPLES = {"titration": "Three forms against pH", "ions": "Three ions", "tablet": "An image of each substance"}


def _layout() -> Component:
    controls = [
        QUANTIFY.switch(SPECIES, assumptions.number_select(), references_menu()),
        toolbar(with_components=False),
    ]
    results = PANEL.layout(assumptions.summary_layout(), *plots.layout(), assumptions.constraints_layout())
    cards = [inspector.layout(), listing.layout()]
    grid = html.Div(results, className="species-plots")
    # The hints are for PCA, and suggest steps such as SNV, which this view refuses.
    page = workspace("Quantify: Unknown species", controls, grid, cards, hints=False)
    return html.Div(page, className="method-view curve-resolution")


def _open(context: Context, fields: Fields) -> View:
    return reopened(fields.text("id")).at(SPECIES)


# Another title makes the browser draw the page afresh when a data set is opened.
_START = replace(QUANTIFY.page(SPECIES, list, lambda: [html.Div(id="species-start")]), title="Quantify unknown species")
PAGE = Page(SPECIES, "Unknown species", _layout, takes_data=_open, start=_START)


@part("species-start", follows=[STORE])
def draw_start(context: Context) -> Props:
    examples = [
        example_card(key, View(SPECIES).having(params.DATA, f"example-{key}"), remark)
        for key, remark in _EXAMPLES.items()
    ]
    lead = "Open a reaction, a titration or a map, to find how many species it holds, their spectra and their amounts."
    offers = [upload_button("Upload mixtures", "data", "primary"), data_menu("Choose a data set")]
    return {"children": start_screen("Which species are there?", lead, offers, examples)}
