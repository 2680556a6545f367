"""The panel of amounts from references, and what it shows while data are missing or there is an error."""

from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.pages.quantify.mixtures.context import BACKGROUND, MATCH_PARAMS, MixtureContext
from spectral_pca.components.pages.quantify.remedies import remove_nonlinear_steps
from spectral_pca.components.widgets.controls import button, clears, link_to_page, menu
from spectral_pca.components.widgets.results_panel import ResultsPanel, empty
from spectral_pca.components.workspace.links import MIXTURES
from spectral_pca.components.workspace.source_menus import (
    data_menu,
    reference_items,
    sample_select,
    upload_button,
    uploads_for,
)
from spectral_pca.components.workspace.start_screen import example_button, example_cards, start_screen

_LEAD = "Add reference spectra of pure substances to see which of them your mixtures contain, and how much of each."


def _empty_state(mixtures: MixtureContext) -> Component | None:
    context = mixtures.context
    if not context.has_data:
        upload = upload_button("Upload mixtures", "data", "primary")
        return start_screen(
            "What is in these mixtures?", _LEAD, [upload, data_menu("Choose a data set")], example_cards(MIXTURES)
        )
    if mixtures.references is not None:
        mixtures.match  # noqa: B018  (raises UserError if the amounts can't be calculated)
        return None
    offers = example_button(mixtures.view, "Use this example's references")
    upload = upload_button("Upload references", "references", "" if offers else "primary")
    others = menu(button("Choose a data set", {}, "chooser"), reference_items(context))
    why = f"{_LEAD} If the pure substances are among the samples, choose them by name or in the score plot."
    return empty(
        f"What is in {context.dataset.name}?",
        why,
        *offers,
        upload,
        others,
        sample_select(context),
        drop=uploads_for("references"),
    )


def _recovery_buttons(mixtures: MixtureContext) -> list[Component]:
    offers = [button("Remove the references", clears(params.REFERENCES, params.REFERENCE_ROWS))]
    if mixtures.view.text(BACKGROUND):
        offers.append(button("Choose the background automatically", clears(BACKGROUND)))
    if removal := remove_nonlinear_steps(mixtures.view):
        return removal
    return [*offers, link_to_page("Change the recipe on Explore", "/", className="button")]


PANEL = ResultsPanel(
    "mixtures", MixtureContext, MATCH_PARAMS, _empty_state, _recovery_buttons, empty_state_follows=(params.SELECTED,)
)
