"""The panel of resolved species, and the remedies that it offers when they can't be found."""

from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.pages.quantify.remedies import remove_nonlinear_steps
from spectral_pca.components.pages.quantify.species.context import SETTINGS, SPECIES_PARAMS, SpeciesContext
from spectral_pca.components.widgets.controls import button, clears
from spectral_pca.components.widgets.results_panel import ResultsPanel


def _empty_state(species: SpeciesContext) -> None:
    species.likenesses, species.names  # noqa: B018  (each raises UserError if it can't be calculated)


def _recovery_buttons(species: SpeciesContext) -> list[Component]:
    view, references = species.view, (params.REFERENCES, params.REFERENCE_ROWS)
    offers = {"Use the suggested settings": SETTINGS, "Remove the references": references}
    return remove_nonlinear_steps(view) or [
        button(label, clears(*entries)) for label, entries in offers.items() if any(map(view.text, entries))
    ]


PANEL = ResultsPanel("species", SpeciesContext, SPECIES_PARAMS, _empty_state, _recovery_buttons)
