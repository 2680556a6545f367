"""The evidence for one reference: the reason for its verdict, and a plot of amounts, target test or scores."""

from collections.abc import Iterator

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.wording import count, percent
from spectral_pca.components.figures.amounts import amounts_figure, comparison_figure
from spectral_pca.components.figures.base import Figure, blank
from spectral_pca.components.figures.clusters import with_references
from spectral_pca.components.figures.maps import map_figure
from spectral_pca.components.figures.scores import scores_figure
from spectral_pca.components.figures.spectrum_fits import target_figure
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import Props, part
from spectral_pca.components.framework.view import choice
from spectral_pca.components.pages.quantify.mixtures.context import (
    KNOWN,
    MATCH_PARAMS,
    REFERENCE,
    MixtureContext,
)
from spectral_pca.components.pages.quantify.mixtures.references import VERDICT_CSS_CLASSES
from spectral_pca.components.pages.quantify.mixtures.results_panel import PANEL
from spectral_pca.components.widgets.controls import edits, labelled, segments, select
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.workspace import pca_params
from spectral_pca.components.workspace.maps import POSITIONS, MapContext
from spectral_pca.components.workspace.named_spectra import has_references
from spectral_pca.components.workspace.pca_context import PcaContext

_PLOTS = {"amounts": "Amounts", "target": "Target test", "scores": "Scores"}
PLOT = choice("evidence", tuple(_PLOTS))


def layout() -> Component:
    plot = panel("evidence", "Evidence", lesson="beers-law")
    reading = html.P(id="evidence-reading", className="reading")
    return html.Div([html.P(id="verdict-reason"), plot, reading], className="card explained-plot")


def picker_layout() -> Component:
    """The score plot that is shown while there are no references, so that samples can be chosen as references."""
    return panel("mixture-scores", "Scores", lesson="beers-law")


@PANEL.part("verdict-reason", REFERENCE)
def draw_reason(mixtures: MixtureContext) -> Props:
    verdict = mixtures.match.references[mixtures.shown_reference]
    return {"children": verdict.reason, "className": f"sentence {VERDICT_CSS_CLASSES[verdict.answer]}"}


@PANEL.part("evidence-options", PLOT, pca_params.AXES)
def draw_options(mixtures: MixtureContext) -> Props:
    axes = _axis_selects(mixtures.context) if mixtures.view[PLOT] == "scores" else []
    return {"children": [segments("Plot", PLOT, mixtures.view, _PLOTS.items()), *axes]}


@PANEL.part("evidence-graph", REFERENCE, KNOWN, PLOT, pca_params.AXES, params.COLOUR, *POSITIONS)
def draw_plot(mixtures: MixtureContext) -> Props:
    found, index = mixtures.match, mixtures.shown_reference
    if mixtures.view[PLOT] == "scores":
        return {"figure": _scores(mixtures.context)}
    if mixtures.view[PLOT] == "target":
        return {"figure": target_figure(found, index)}
    if comparison := mixtures.comparisons.get(found.references[index].name):
        return {"figure": comparison_figure(found, index, comparison)}
    pixels = MapContext.of(mixtures.context).pixels
    return {"figure": map_figure(pixels, mixtures.amounts_of(index)) if pixels else amounts_figure(found, index)}


@PANEL.part("evidence-reading", REFERENCE, KNOWN, PLOT, *POSITIONS)
def draw_reading(mixtures: MixtureContext) -> Props:
    found = mixtures.match
    verdict = found.references[mixtures.shown_reference]
    if mixtures.view[PLOT] == "scores":
        return {"children": "Mixtures lie between the references that they are made of."}
    if mixtures.view[PLOT] == "target":
        return {
            "children": f"The reference is fitted with the mixtures' {count(found.rank, 'principal component')}."
            f" The fit misses it by {percent(verdict.misfit)}, and the limit is {percent(verdict.limit)}."
            " This test needs more mixtures than substances, in varied proportions."
        }
    if comparison := mixtures.comparisons.get(verdict.name):
        return {"children": comparison.summary}
    if MapContext.of(mixtures.context).map:
        return {"children": "Click a pixel to see its spectrum as the sum of its parts."}
    return {"children": "Each bar is the 95 % confidence interval of one sample's amount."}


@part("mixture-scores-panel", follows=MATCH_PARAMS)
def show_picker(context: Context) -> Props:
    return {"hidden": not _needs_references(context)}


@part("mixture-scores-graph", follows=[*MATCH_PARAMS, pca_params.AXES, params.COLOUR])
def draw_picker(context: Context) -> Props:
    return {"figure": _scores(context)} if _needs_references(context) else {}


@part("mixture-scores-options", follows=[*pca_params.FIT, pca_params.AXES])
def draw_picker_options(context: Context) -> Props:
    return {"children": _axis_selects(context)}


def _needs_references(context: Context) -> bool:
    return context.has_data and not has_references(context.view)


def _scores(context: Context) -> Figure:
    pca = PcaContext.of(context)
    try:
        figure = scores_figure(pca.samples, pca.colouring, pca.axes[:2])
    except UserError:
        return blank("A score plot can't be drawn for these spectra")
    if (references := MixtureContext.of(context).references) is None:
        return figure
    try:
        scores = pca.fit.project(references.spectra)[0][:, list(pca.axes[:2])]
    except UserError:  # the match can leave out wavelengths that the references lack, and the PCA can't
        return figure
    among = pca.samples.scores[pca.samples.plotted][:, list(pca.axes[:2])]
    return with_references(figure, references.spectra.names, scores, among)


def _axis_selects(context: Context) -> list[Component]:
    """Only components are offered, because the references are projected on them. Choosing the other axis swaps them."""
    pca = PcaContext.of(context)
    try:
        axes, write = pca.axes[:2], pca_params.AXES.write
    except UserError:
        return []

    def options(replaced: int) -> Iterator[tuple[str, str]]:
        for chosen in range(pca.fit.components):
            swaps = {chosen: replaced, replaced: chosen}
            yield write(tuple(swaps.get(each, each) for each in axes)), f"PC{chosen + 1}"

    return [
        select(edits(pca_params.AXES) | labelled(f"Component on {name}"), options(component), write(axes))
        for name, component in zip("xy", axes, strict=False)
    ]
