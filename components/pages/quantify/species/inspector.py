"""The inspector, which shows the selected sample as the sum of its species. For several samples it shows their mean."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.mixtures.curve_resolution import wording
from spectral_pca.components.figures.numerals import significant_figures
from spectral_pca.components.figures.spectrum_fits import sum_of_species_figure
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import Props, part
from spectral_pca.components.pages.quantify.species.context import SPECIES_PARAMS, SpeciesContext
from spectral_pca.components.pages.quantify.species.results_panel import PANEL
from spectral_pca.components.widgets.controls import labelled
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.widgets.tables import table
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.components.workspace.results_table import class_swatch

_SELECTION = (params.SELECTED, params.UNKNOWNS)


def layout() -> Component:
    children = [
        html.Div(id="inspector-head"),
        panel("species-parts", "Its parts", tools=(), lesson="beers-law"),
        html.Div(id="species-in-sample"),
    ]
    card = html.Section(children, id="inspector", className="card inspector", **labelled("Inspector"))
    return html.Div(card, id="species-inspector")


@part("species-inspector", follows=[*SPECIES_PARAMS, *_SELECTION])
def show_inspector(context: Context) -> Props:
    return {"hidden": not (len(context.selected) and PANEL.has_results(context))}


@PANEL.part("species-parts-graph", *_SELECTION)
def draw_parts(species: SpeciesContext) -> Props:
    if not len(rows := species.context.selected):
        return {}
    name = "Measured" if len(rows) == 1 else "Their mean"
    return {"figure": sum_of_species_figure(species.found, species.names, name, *_spectrum_and_amounts(species))}


@PANEL.part("species-in-sample", *_SELECTION)
def draw_amounts(species: SpeciesContext) -> Props:
    if not len(rows := species.context.selected):
        return {}
    found, bands = species.found, species.bands_for_now()
    spectrum, amounts = _spectrum_and_amounts(species)
    lines = [
        [html.Span([class_swatch(index), name], className="named"), significant_figures(amounts[index])]
        for index, name in enumerate(species.names)
    ]
    header = ["Species", "Amount" if len(rows) == 1 else "Mean amount"]
    if bands and not bands.is_open and len(rows) == 1 and rows[0] in found.rows:
        place = np.searchsorted(found.rows, rows[0])
        header.append("Range")
        for line, low, high in zip(lines, bands.amounts.low[place], bands.amounts.high[place], strict=True):
            line.append(f"{significant_figures(low)} to {significant_figures(high)}")
    left, whole = (np.sqrt(np.nansum(each**2)) for each in (spectrum - amounts @ found.spectra, spectrum))
    residual = f"The residual is {wording.share(left / (whole or 1))} of the spectrum."
    return {"children": [table(header, lines), html.P(residual, className="muted")]}


def _spectrum_and_amounts(species: SpeciesContext) -> tuple[Vector, Vector]:
    """Samples that were not resolved, such as held-out ones and unknowns, are fitted with the species' spectra."""
    found, rows = species.found, species.context.selected
    measured = PcaContext.of(species.context).samples.measured.take(rows)
    spectrum = found.preprocessor.preprocess(measured).values.mean(axis=0)[found.preprocessor.fitted]
    if np.isin(rows, found.rows).all():
        return spectrum, found.amounts[np.searchsorted(found.rows, rows)].mean(axis=0)
    return spectrum, found.amounts_in(spectrum[None])[0]
