"""The scores of a pinned recipe, beside the current ones."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import Props, action, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.explore.map_panel import SWITCH, shown_map
from spectral_pca.components.widgets.controls import button, clears, icon_button, runs
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.workspace import pca_params
from spectral_pca.components.workspace.recipe_words import recipe_in_words
from spectral_pca.components.workspace.scores import SCORE_PLOT_OPTIONS, scores_of


def layout() -> Component:
    return panel("pinned", "Pinned scores", reading=html.Span(id="pinned-recipe"))


def pinned_view(view: View) -> View:
    """The view with the pinned recipe in place of its own."""
    pinned = view[params.PINNED] or View()
    return view.with_entries_of(pinned, *params.RECIPE, pca_params.FLIPS)


@part("explore", follows=[params.PINNED, *SWITCH])
def make_room(context: Context) -> Props:
    """Sets a CSS class, because a `:has()` rule on an ancestor of the plots would slow every redraw."""
    if context.view[params.PINNED]:
        return {"className": "explore with-pinned"}
    return {"className": "explore with-map" if shown_map(context) else "explore"}


@part("pinned-panel", follows=[params.PINNED])
def show_pinned(context: Context) -> Props:
    return {"hidden": not context.view[params.PINNED]}


@part("pinned-graph", follows=[params.DATA, params.UNKNOWNS, params.PINNED, *SCORE_PLOT_OPTIONS])
def draw_pinned(context: Context) -> Props:
    return (
        {"figure": scores_of(Context(pinned_view(context.view)), legend=False)} if context.view[params.PINNED] else {}
    )


@part("pinned-recipe", follows=[params.DATA, params.PINNED])
def describe_recipe(context: Context) -> Props:
    recipe = Context(pinned_view(context.view)).recipe
    words = recipe_in_words(recipe) + (f"; {len(recipe.exclude):,} excluded" if recipe.exclude else "")
    return {"children": words[0].upper() + words[1:]}


@part("pinned-options", follows=[])
def draw_options(context: Context) -> Props:
    use = button("Use", runs("use-pinned"), "quiet small", title="Go back to this recipe")
    return {"children": [use, icon_button("close", "Unpin", clears(params.PINNED))]}


@action("use-pinned")
def use_pinned(context: Context, fields: Fields) -> View:
    return pinned_view(context.view).without(params.PINNED, params.EDITING)
