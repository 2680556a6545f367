"""What the Calibration view shows in place of its results: the choice of a column, or why there are none."""

from dash.development.base_component import Component

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.pca.specimens import NO_REPLICATES
from spectral_pca.analysis.regression.references import TooFewSpecimens
from spectral_pca.components.framework import params
from spectral_pca.components.pages.quantify.calibration.context import (
    CALIBRATION_PARAMS,
    N_FOLDS,
    CalibrationContext,
)
from spectral_pca.components.widgets.controls import button, clears, link_to_page, sets
from spectral_pca.components.widgets.results_panel import ResultsPanel, empty
from spectral_pca.components.workspace.links import MIXTURES, RESPONSE
from spectral_pca.components.workspace.pca_context import REPLICATES

MOST_OFFERED = 12  # our choice, so that the buttons fit the card; the list at the top has all


def _empty_state(calibrating: CalibrationContext) -> Component | None:
    if calibrating.is_asked_for:
        calibrating.result  # noqa: B018  (the panel shows its error)
        return None
    if columns := calibrating.columns[:MOST_OFFERED]:
        offers = [button(name, sets(RESPONSE, name), "primary" * (len(columns) == 1)) for name in columns]
        words = "Choose the column that holds your reference values."
        return empty("What do you want to predict?", words, *offers)
    return empty(
        "These spectra have no reference values",
        "A calibration learns from a column of numbers, such as concentrations that the lab has measured."
        " Join a sample sheet that has them, or add a column to the table below.",
        link_to_page("Add reference values", "/data/labels", className="button primary"),
        link_to_page("I have spectra of the pure substances", MIXTURES, className="button"),
    )


def _recovery_buttons(calibrating: CalibrationContext) -> list[Component]:
    """The controls for the folds are hidden with the plots, so their defaults are offered here."""
    view = calibrating.view
    offers = [button("Choose another column", clears(RESPONSE))]
    if view.text(params.EXCLUDED) or view.text(params.HELD_OUT):
        offers.append(button("Use all the samples", clears(params.EXCLUDED, params.HELD_OUT)))
    if view.text(N_FOLDS) or view[REPLICATES]:
        offers.append(button("Use the usual folds", clears(N_FOLDS, REPLICATES)))
    if _lacks_specimens(calibrating):
        offers.append(button("They are not replicates", sets(REPLICATES, NO_REPLICATES)))
    return offers


def _lacks_specimens(calibrating: CalibrationContext) -> bool:
    try:
        return not calibrating.references
    except UserError as error:
        return isinstance(error, TooFewSpecimens)


PANEL = ResultsPanel("calibration", CalibrationContext, CALIBRATION_PARAMS, _empty_state, _recovery_buttons)
