"""The card with the data set to train on and the two ways of training, and the score plot below it."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import STORE, Props, part
from spectral_pca.components.pages.identify.classes import by_column, by_selection, score_plot  # noqa: F401  (they register their parts)
from spectral_pca.components.pages.identify.classes.training import why_incompatible
from spectral_pca.components.pages.identify.recipes import recipe_mismatch_warning
from spectral_pca.components.widgets.controls import (
    button,
    clears,
    link_to_page,
)
from spectral_pca.components.workspace.recipe_words import recipe_line
from spectral_pca.components.workspace.source_menus import data_menu
from spectral_pca.service.access import visitor
from spectral_pca.service.access.permissions import HOW_TO_GET_IN


def layout() -> Component:
    ways = [html.Div(id=f"training-{name}") for name in ("source", "by-column", "by-selection")]
    card = html.Section(ways, className="card training")
    return html.Div([card, score_plot.layout()], id="training-side")


@part("training-side", follows=[params.DATA, params.LIBRARY])
def show_side(context: Context) -> Props:
    """On a narrow screen, an open library comes first."""
    library = context.view[params.LIBRARY]
    return {"hidden": not (context.has_data or library), "className": "second" if library else ""}


@part("training-source", follows=[params.DATA, *params.RECIPE, params.LIBRARY, STORE])
def draw_source(context: Context) -> Props:
    chooser = data_menu("Another data set" if context.has_data else "Choose a data set", "small")
    title = f"Train on {context.dataset.name}" if context.has_data else "Add a class"
    children: list[Component] = [html.Header([html.H2(title), chooser])]
    if not context.has_data:
        return {
            "children": [*children, html.P("Choose a data set with spectra of the class to add.", className="muted")]
        }
    children.append(recipe_line(context))
    if not visitor().may_upload:
        children.append(html.P([HOW_TO_GET_IN, " ", link_to_page("Go to the Lab page", "/lab")], className="warning"))
    elif reason := why_incompatible(context):
        another = button("Start another library", clears(params.LIBRARY), "primary small")
        children += [html.P(reason, className="warning"), html.Div(another, className="row")]
    elif context.view[params.LIBRARY]:
        into = (
            "a copy of the open library" if not visitor().may_edit(context.view[params.LIBRARY]) else "the open library"
        )
        fresh = button("Start a new one", clears(params.LIBRARY), "link kept")
        children += [
            html.P([f"New classes are added to {into}. ", fresh], className="muted"),
            *recipe_mismatch_warning(context),
        ]
    return {"children": children}
