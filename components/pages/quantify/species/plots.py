"""The plots of the species' spectra and of their amounts, which are images if the data set is a map."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.mixtures.curve_resolution import wording
from spectral_pca.components.figures.base import Figure
from spectral_pca.components.figures.colouring import class_look
from spectral_pca.components.figures.maps import blended_map_figure, map_figure
from spectral_pca.components.figures.species import profiles_figure, species_figure
from spectral_pca.components.framework import params
from spectral_pca.components.framework.parts import Props
from spectral_pca.components.framework.variables import OFFERED, choices, name_of, numeric_variable
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.species.context import ALONG, AMOUNT, MAPPED, SpeciesContext
from spectral_pca.components.pages.quantify.species.results_panel import PANEL
from spectral_pca.components.widgets.controls import edits, labelled, link_to_page, select
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.workspace.maps import POSITIONS, MapContext


def layout() -> list[Component]:
    return [
        panel("species-spectra", "Spectra", tools=("zoom",), lesson="beers-law"),
        panel("species-amounts", "Amounts", reading=html.Span(id="species-scale"), lesson="beers-law"),
    ]


def spectra_plot(species: SpeciesContext) -> Figure:
    return species_figure(species.found, species.names, species.bands_for_now(), species.likenesses)


def amounts_plot(species: SpeciesContext) -> Figure:
    names = species.names
    if (pixels := MapContext.of(species.context).pixels) and _shows_map(species):
        if number := _mapped_species(species):
            return map_figure(pixels, species.amounts_of(number - 1))
        indices = range(len(names))
        return blended_map_figure(pixels, list(map(species.amounts_of, indices)), [class_look(i)[0] for i in indices])
    along = numeric_variable(species.context, species.along)
    assert along  # a column of numbers, or the run order
    return profiles_figure(species.found, names, species.bands_for_now(), along)


@PANEL.part("species-spectra-graph")
def draw_spectra(species: SpeciesContext) -> Props:
    return {"figure": spectra_plot(species)}


@PANEL.part("species-amounts-graph", ALONG, MAPPED, params.UNKNOWNS, *POSITIONS)
def draw_amounts(species: SpeciesContext) -> Props:
    """The legend of the spectra beside it serves both plots."""
    figure = amounts_plot(species)
    layout = figure["layout"]
    layout["meta"]["legendOnPaper"], layout["showlegend"] = layout["showlegend"], False
    return {"figure": figure}


@PANEL.part("species-scale")
def draw_scale(species: SpeciesContext) -> Props:
    return {"children": wording.scale_sentence(species.found)}


@PANEL.part("species-amounts-options", ALONG, MAPPED, OFFERED, *POSITIONS)
def draw_options(species: SpeciesContext) -> Props:
    on_map = _shows_map(species)
    options = [
        *([("", "on the map")] if MapContext.of(species.context).map else []),
        *(
            (name, f"against {label}", heading)
            for name, label, heading in choices(species.context, species.along, True)
        ),
    ]
    controls = [select(edits(ALONG) | labelled("Draw the amounts"), options, "" if on_map else species.along)]
    if on_map:
        shown = [("", "All species"), *((str(number), name) for number, name in enumerate(species.names, 1))]
        chosen = MAPPED.write(_mapped_species(species))
        controls.append(select(edits(MAPPED) | labelled("Species on the map"), shown, chosen))
    return {"children": controls}


@PANEL.part("species-amounts-menu")
def draw_menu(species: SpeciesContext) -> Props:
    """Links to Explore, coloured by each species' amount."""
    colours = (View().having(params.COLOUR, name_of(AMOUNT, number + 1)).link for number in range(len(species.names)))
    links = [
        link_to_page(f"Colour Explore by {name}", link, className="button quiet small")
        for name, link in zip(species.names, colours, strict=True)
    ]
    return {"children": links}


def _shows_map(species: SpeciesContext) -> bool:
    return bool(MapContext.of(species.context).map) and species.view[ALONG] != species.along


def _mapped_species(species: SpeciesContext) -> int | None:
    """The species whose own image is shown, counted from 1, or None for all at once."""
    k, number = len(species.names), species.view[MAPPED]
    return 1 if k == 1 else number if number and number <= k else None
