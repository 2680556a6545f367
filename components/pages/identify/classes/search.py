"""Find a better recipe for the classes of a column: the ranking, from which a click trains with a recipe."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.classification.search import ClassSearch, search_recipes
from spectral_pca.analysis.core.wording import percent
from spectral_pca.analysis.preprocessing.recipe import Recipe
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import progress
from spectral_pca.components.framework.parts import Props, action, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.identify.classes import by_column, training
from spectral_pca.components.pages.identify.classes.by_column import SEARCH
from spectral_pca.components.pages.identify.context import ClassificationContext
from spectral_pca.components.widgets.controls import Behaviour, runs
from spectral_pca.components.workspace.recipe_search import sets_steps


def layout() -> Component:
    return html.Section(id="class-search", className="card")


def _search(context: Context) -> ClassSearch | None:
    """None unless the view asks for one."""
    if not context.has_data or (start := SEARCH.start(context)) is None:
        return None
    level = ClassificationContext.of(context).level
    key = "class search", start, *(context.view.text(param) for param in SEARCH.settings)
    return context.cached(key, lambda: search_recipes(by_column.classes_in_column(context, start)[0], level, progress))


@part("class-search", follows=[*SEARCH.follows, params.LIBRARY])
def draw_ranking(context: Context) -> Props:
    if (search := _search(context)) is None:
        return {"children": None, "hidden": True}
    question = by_column.question_before_training(context)

    def trains(recipe: Recipe) -> Behaviour:
        return runs("train-with-steps", question, steps=params.STEPS.write(recipe.steps))

    rows = [
        (recipe, [percent(share.rate or 0) for share in (each.right, each.card.false_acceptance())])
        for recipe, each in search.ranking.items()
    ]
    applies = trains if training.may_train(context) else sets_steps
    ranking = SEARCH.ranking(["Right verdicts", "False acceptance"], rows, search.chosen, context.recipe, applies)
    return {"children": [*ranking, html.P(search.summary, className="muted")], "hidden": False}


@action("train-with-steps")
def train_with_steps(context: Context, fields: Fields) -> View:
    """The library notes the search's own figures, since its cross-validation doesn't allow for the search."""
    search = _search(context)
    chosen = Context(context.view.edited({params.STEPS.name: fields.text("steps")}).without(params.EDITING))
    return by_column.train_on_column(chosen, [search.summary] if search else [])
