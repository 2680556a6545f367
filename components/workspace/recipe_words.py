"""The recipe in words, for pages that show it and leave its editing to Explore."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.shortlist import steps_in_a_sentence
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.widgets.controls import button, clears, link_to_page


def recipe_line(context: Context) -> Component:
    """A paragraph that gives the current recipe and the numbers of excluded and held-out samples."""
    aside = [(len(context.recipe.exclude), "excluded"), (len(context.recipe.held_out), "held out")]
    words: list[str | Component] = [
        f"Recipe: {recipe_in_words(context.recipe)}. ",
        link_to_page("Change it on Explore", "/"),
    ]
    if left_out := listed(f"{count(number, 'sample')} {reason}" for number, reason in aside if number):
        words += [html.Br(), f"{left_out}. ", button("Put back", clears(params.EXCLUDED, params.HELD_OUT), "link kept")]
    return html.P(words, className="muted")


def recipe_in_words(recipe: Recipe) -> str:
    scale = "" if recipe.scale == "none" else f"; {recipe.scale.capitalize()} scaling"
    wavelengths = recipe.wavelengths.in_words() if str(recipe.wavelengths) else "all wavelengths"
    return f"{steps_in_a_sentence(recipe)}; {wavelengths}{scale}"
