"""The Recipe menu: pin the recipe, use it on another data set, save it, or open a saved one."""

from dataclasses import replace

import dash_mantine_components as dmc
from dash.development.base_component import Component

from analysis.carry_over import carried_over
from analysis.examples import EXAMPLES
from analysis.pca import COMPONENTS_FITTED
from analysis.recipe_file import RecipeFile
from components import params
from components.controls import button, downloads, menu, menu_heading, menu_item, runs, runs_on_file
from components.fields import Fields
from components.parts import STORE, Props, action, download, part
from components.scene import Scene
from components.telling import notify
from components.view import View
from service.access import visitor

MOST_OFFERED = 6


def recipe_menu() -> Component:
    return menu(button("Recipe", {}, "quiet small chooser"), id="recipe-menu")


@part("recipe-menu", follows=[params.DATA, STORE])
def draw_menu(scene: Scene) -> Props:
    others = [(each.id, each.name) for each in visitor().recent()[:MOST_OFFERED]]
    others += [(f"example-{key}", example.title) for key, example in EXAMPLES.items()]
    return {
        "children": [
            menu_item("Pin to compare", runs("pin-recipe"), "Its scores stay beside those of the next recipe."),
            menu_item("Save as a file", downloads("recipe")),
            menu_item("Open a recipe file…", runs_on_file("open-recipe")),
            dmc.MenuDivider(),
            menu_heading("Use it on"),
            *(menu_item(name, runs("carry-recipe", id=id_)) for id_, name in others if id_ != scene.dataset.id),
        ]
    }


@action("pin-recipe")
def pin_recipe(scene: Scene, fields: Fields) -> View:
    recipe = View("/", {param.name: scene.view.text(param) for param in (*params.RECIPE, params.FLIPS)}).edited({})
    return scene.view.having(params.PINNED, recipe).at("/")


@action("carry-recipe")
def carry_recipe(scene: Scene, fields: Fields) -> View:
    other = Scene(View(scene.view.path).having(params.DATA, fields.text("id")))
    recipe, notes = carried_over(scene.recipe, other.spectra)
    notify(*notes)
    return other.view_of(recipe)


@action("open-recipe")
def open_recipe(scene: Scene, fields: Fields) -> View:
    """A recipe that names samples which this data set lacks came from another one."""
    file = fields.file()
    saved = RecipeFile.read(file.content, file.name)
    recipe, notes = carried_over(replace(saved.recipe, samples=(), exclude=(), held_out=()), scene.spectra)
    if {*saved.recipe.samples, *saved.recipe.exclude, *saved.recipe.held_out} <= set(scene.spectra.names):
        recipe = replace(saved.recipe, steps=recipe.steps, pick=recipe.pick)
    else:
        recipe, notes = carried_over(saved.recipe, scene.spectra)
    notify(*notes)
    view = scene.view_of(recipe).having(
        params.COMPONENTS, saved.components and min(saved.components, COMPONENTS_FITTED)
    )
    return view.having(params.FLIPS, tuple(flip for flip in saved.flips if flip < COMPONENTS_FITTED))


@download("recipe")
def save_recipe(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    return "recipe.json", RecipeFile(scene.recipe, scene.k, scene.view[params.FLIPS]).to_bytes()
