"""What is assumed: the number of species with its reason, the constraints, and the lack of fit that tests them."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.series_columns import series_columns
from spectral_pca.analysis.core.spectra import is_numeric
from spectral_pca.analysis.core.wording import listed
from spectral_pca.analysis.mixtures.curve_resolution import MOST_SPECIES, wording
from spectral_pca.analysis.mixtures.curve_resolution.series import returning_species
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import Props, part
from spectral_pca.components.pages.quantify.remedies import subtract_a_baseline
from spectral_pca.components.pages.quantify.species.context import (
    CLOSURE,
    FILE_ORDER,
    FIXED,
    NON_NEGATIVE,
    NUMBER,
    SERIES,
    SPECIES_PARAMS,
    UNIMODAL,
    SpeciesContext,
)
from spectral_pca.components.pages.quantify.species.results_panel import PANEL
from spectral_pca.components.widgets.controls import Behaviour, button, edits, field, labelled, select, sets
from spectral_pca.components.widgets.results_panel import remarks
from spectral_pca.components.widgets.tables import facts
from spectral_pca.components.workspace.maps import POSITIONS, MapContext


def number_select() -> Component:
    return field("Species", select(edits(NUMBER), id="species-select"))


def summary_layout() -> Component:
    return html.Section(id="species-summary", className="card", **labelled("Result"))


def constraints_layout() -> Component:
    return html.Section(id="species-constraints", className="card", **labelled("Constraints"))


@part("species-select", follows=SPECIES_PARAMS)
def draw_number(context: Context) -> Props:
    automatic = "Auto"
    if PANEL.has_results(context) and not context.view[NUMBER]:
        automatic += f" ({len(SpeciesContext.of(context).names)})"
    numbers = [(str(k), str(k)) for k in range(1, MOST_SPECIES + 1)]
    return {"options": [("", automatic), *numbers], "value": context.view.text(NUMBER)}


@PANEL.part("species-summary", *POSITIONS)
def draw_summary(species: SpeciesContext) -> Props:
    found, k = species.found, len(species.names)
    reason = found.suggested.reason
    if k != found.suggested.species:
        reason = f"The spectra suggest another number. {reason}"
    ours = html.Span(wording.share(found.lack_of_fit), className="beyond" if wording.fits_poorly(found) else "")
    fits = facts([("Lack of fit", ours), ("Best possible (PCA)", wording.share(found.pca_lack_of_fit))])
    warnings: list[Any] = list(wording.warnings_about(found))
    if wording.has_an_offset(found) and (offer := subtract_a_baseline(species.view, "link")) is not None:
        warnings[-1] = [warnings[-1], " ", offer]
    own_notes = [note for note in found.notes if note not in found.preprocessor.notes]
    return {
        "children": [
            html.H2(f"{k} species"),
            html.P(reason),
            html.Div(fits, title=wording.fit_sentence(found)),
            remarks([*warnings, *own_notes, *_offer_of_one_maximum(species)], ()),
        ]
    }


def _offer_of_one_maximum(species: SpeciesContext) -> list[Any]:
    """Of the solutions that fit a reaction equally well, the first is often one in which the reactant comes back."""
    found, context = species.found, species.context
    is_series = species.series in series_columns(context.spectra).values() and not MapContext.of(context).map
    if found.constraints.unimodal or not is_series or not (back := returning_species(found.amounts[found.order])):
        return []
    names = listed(species.names[index] for index in back)
    words = f"In this solution, {names} would fall and then rise again along {species.series}. If that can't happen, "
    return [[words, button("switch on One maximum", sets(UNIMODAL, True), "link"), "."]]


@PANEL.part("species-constraints")
def draw_constraints(species: SpeciesContext) -> Props:
    now = species.found.constraints
    signs = sets(NON_NEGATIVE, "no" if now.non_negative else "yes")
    rows = [
        (
            [_switch("Non-negative spectra", now.non_negative, signs)],
            "True of absorbance and intensity, but not of derivatives or difference spectra.",
        ),
        (
            [_switch("Closure", now.closure, sets(CLOSURE, not now.closure))],
            "True if the total is constant, as in a closed reaction or an undiluted titration.",
        ),
        (
            [_switch("One maximum", now.unimodal, sets(UNIMODAL, not now.unimodal)), *_series_select(species)],
            "True if each species rises and falls only once, as in a titration or an elution.",
        ),
        _known_spectra(species),
    ]
    return {"children": [html.Div([html.Div(controls, className="row"), html.Small(when)]) for controls, when in rows]}


def _switch(label: str, is_on: bool, behaviour: Behaviour) -> Component:
    return button(label, behaviour | {"role": "switch", "aria-checked": str(is_on).lower()}, "quiet small switch")


def _series_select(species: SpeciesContext) -> list[Component]:
    if not species.view[UNIMODAL]:
        return []
    columns = species.context.spectra.metadata.items()
    complete = [
        name for name, values in columns if is_numeric(values) and not np.isnan(values[species.found.rows]).any()
    ]
    options = [(FILE_ORDER, "in the file's order"), *((name, f"along {name}") for name in complete)]
    return [select(edits(SERIES) | labelled("Order of the series"), options, species.series or FILE_ORDER)]


def _known_spectra(species: SpeciesContext) -> tuple[list[Component], str]:
    """A switch for each reference that is fixed, or that resembles a species."""
    if species.references is None:
        return [html.Strong("Known spectra")], "Add References above, to compare with them or to hold one fixed."
    fixed, closest = species.fixed, {each.name for each in species.likenesses.values()}
    names = species.references.spectra.names
    offered = names if len(names) <= MOST_SPECIES else [name for name in names if name in {*fixed, *closest}]
    switches = [_switch(name, name in fixed, sets(FIXED, tuple(sorted({*fixed} ^ {name})))) for name in offered]
    return switches, "Known spectra: hold one fixed if it is a species, measured in the same way."
