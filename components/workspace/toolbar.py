"""The row of controls above the plots: wavelengths, preprocessing, scaling, components and colour."""

from dataclasses import replace
from functools import lru_cache

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.wavelength_selection import WavelengthSelection
from spectral_pca.analysis.core.wording import number
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import Props, action, part
from spectral_pca.components.framework.variables import OFFERED, choices
from spectral_pca.components.framework.view import View
from spectral_pca.components.widgets.controls import (
    clears,
    edits,
    field,
    icon_button,
    labelled,
    menu,
    menu_heading,
    menu_item,
    runs,
    select,
    text_input,
)
from spectral_pca.components.workspace import pca_params, preprocessing
from spectral_pca.components.workspace.pca_context import PcaContext

EVERY = (1, 2, 3, 4, 5, 10, 20, 40, 100)  # our choice of n for "use every nth point"; any other can be typed
SCALES = [("", "None"), ("pareto", "Pareto"), ("auto", "Autoscale")]


def toolbar(with_components: bool = True) -> Component:
    """A page whose model is not the PCA leaves out the PCA's number of components."""
    components = field("Components", select(edits(pca_params.COMPONENTS), id="components-select"))
    return html.Section(
        [
            field(
                "Wavelengths",
                text_input(edits(params.WAVELENGTHS), id="wavelengths-input"),
                menu(icon_button("more", "More ways to select wavelengths", {}), id="wavelengths-menu"),
                icon_button("close", "Use all wavelengths", clears(params.WAVELENGTHS), id="clear-pick"),
                className="wavelengths",
            ),
            preprocessing.chips(),
            field("Scaling", select(edits(params.SCALE), SCALES, id="scale-select")),
            components if with_components else None,
            field("Colour by", select(edits(params.COLOUR), id="colour-select")),
        ],
        className="toolbar",
        **labelled("Recipe"),
    )


@part("wavelengths-input", follows=[params.DATA, params.WAVELENGTHS])
def draw_wavelengths(context: Context) -> Props:
    x = context.spectra.x
    return {"value": str(context.recipe.wavelengths), "placeholder": f"All ({number(x[0])}-{number(x[-1])})"}


@part("wavelengths-menu", follows=[params.DATA, params.WAVELENGTHS])
def draw_wavelengths_menu(context: Context) -> Props:
    selected = context.recipe.wavelengths
    strides = sorted({selected.every, *(stride for stride in EVERY if stride < len(context.spectra.x))})
    return {"children": _wavelengths_menu(tuple(strides), selected.every, bool(selected.ranges or selected.points))}


@lru_cache  # it is drawn with every pick, and Dash builds components slowly
def _wavelengths_menu(strides: tuple[int, ...], current: int, can_invert: bool) -> list[Component]:
    points = [
        menu_item(
            f"1 point in {stride}" if stride > 1 else "Every point",
            runs("thin-pick", value=str(stride)) | {"aria-current": str(stride == current).lower()},
        )
        for stride in strides
    ]
    invert = menu_item("Invert the selection", runs("invert-pick") | {"disabled": not can_invert})
    return [invert, menu_heading("Points"), *points]


@part("clear-pick", follows=[params.WAVELENGTHS])
def show_clear(context: Context) -> Props:
    return {"hidden": context.recipe.wavelengths == WavelengthSelection()}


@part("scale-select", follows=[params.SCALE])
def draw_scale(context: Context) -> Props:
    return {"value": context.view.text(params.SCALE)}


@part("components-select", follows=pca_params.MODEL)
def draw_components(context: Context) -> Props:
    pca = PcaContext.of(context)
    numbers = [(str(k), str(k)) for k in range(1, pca.fit.components + 1)]
    chosen = str(pca.k) if context.view[pca_params.COMPONENTS] else ""
    return {"options": [("", f"Auto ({pca.default_k})"), *numbers], "value": chosen}


@part("colour-select", follows=[params.COLOUR, OFFERED])
def draw_colour(context: Context) -> Props:
    chosen = PcaContext.of(context).colour_name
    return {"options": [(params.NO_COLOUR, "None"), *choices(context, chosen)], "value": chosen}


@action("invert-pick")
def invert_wavelengths(context: Context, fields: Fields) -> View:
    return context.view.having(params.WAVELENGTHS, context.recipe.wavelengths.inverted(context.spectra.x))


@action("thin-pick")
def use_every_nth_point(context: Context, fields: Fields) -> View:
    every = WavelengthSelection.parse(f"every {fields.text('value')}").every
    return context.view.having(params.WAVELENGTHS, replace(context.recipe.wavelengths, every=every))
