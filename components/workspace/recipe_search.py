"""The button "Find a better recipe" and its ranking, for any method that searches the short list of recipes."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.analysis.preprocessing.shortlist import shortlist, steps_in_a_sentence, steps_in_words
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.view import Param, View
from spectral_pca.components.widgets.badges import badge
from spectral_pca.components.widgets.controls import Behaviour, button, clears, icon_button, sets
from spectral_pca.components.widgets.tables import table

_OF_THE_RECIPE: tuple[Param[Any], ...] = (
    params.DATA,
    params.WAVELENGTHS,
    params.SCALE,
    params.EXCLUDED,
    params.HELD_OUT,
)


def sets_steps(recipe: Recipe) -> Behaviour:
    return sets(params.STEPS, recipe.steps)


@dataclass(frozen=True)
class SearchEntry:
    """Keeps a search in the link, so that Back and a reload show its ranking again.

    The entry holds the steps that the search started from, and a checksum of the data, the rest of the recipe and the
    method's own `settings`. Once one of those changes, the ranking is out of date, and the search has to be asked for
    again. So a drag across the spectra never waits for one.
    """

    param: Param[str]
    settings: Sequence[Param[Any]]

    @property
    def follows(self) -> tuple[Param[Any], ...]:
        return self.param, params.STEPS, *_OF_THE_RECIPE, *self.settings

    def button(self, view: View) -> Component:
        """A slow search shows its progress and Cancel, as any request does that reports to `progress`."""
        asks = sets(self.param, f"{self._checksum(view)}~{view.text(params.STEPS)}")
        return button("Find a better recipe", asks, "small", title="Tries SNV and derivatives")

    def start(self, context: Context) -> Recipe | None:
        """The recipe to search from, or None if no search is asked for in this view."""
        checksum, _, steps = context.view[self.param].partition("~")
        if checksum != self._checksum(context.view):
            return None
        start = replace(context.recipe, steps=params.STEPS.read(steps))
        return start if any(is_in_use(each, context.recipe) for each in shortlist(start)) else None

    def ranking(
        self,
        header: Sequence[str],
        rows: Sequence[tuple[Recipe, Sequence[str]]],
        chosen: Recipe,
        current: Recipe,
        applies: Callable[[Recipe], Behaviour] = sets_steps,
        closes: Behaviour | None = None,
    ) -> list[Component]:
        """The contents of a card. Each row is a recipe with its figures, best first, and a click `applies` it.

        Closing the card forgets the search, unless `closes` says otherwise.
        """
        if is_in_use(chosen, current):
            advice = [html.P("Keep the recipe in use. None with more steps is clearly better.")]
        else:
            advice = [html.P(button(f"Use {steps_in_a_sentence(chosen)}", applies(chosen), "primary small"))]
        lines = [
            [_name(recipe, applies(recipe), recipe == chosen, is_in_use(recipe, current)), *cells]
            for recipe, cells in rows
        ]
        close = icon_button("close", "Close the ranking", closes or clears(self.param))
        heading = html.Header([html.H2("Recipes tried"), close])
        return [heading, *advice, table(["Recipe", *header], lines, className="table recipe-ranking")]

    def _checksum(self, view: View) -> str:
        texts = [param.write(view[param]) for param in (*_OF_THE_RECIPE, *self.settings)]
        return f"{zlib.crc32(repr(texts).encode()):08x}"


def is_in_use(tried: Recipe, current: Recipe) -> bool:
    return tried.active_steps == current.active_steps


def _name(recipe: Recipe, applies: Behaviour, is_chosen: bool, in_use: bool) -> list[Component | None]:
    state = {"aria-current": "true"} if in_use else {}
    name = button(steps_in_words(recipe), applies | state, "link", title="In use" if in_use else "Use it")
    return [name, badge("suggested") if is_chosen else None]
