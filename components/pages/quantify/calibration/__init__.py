"""Calibration: predicts a column of reference values from the spectra, by PLS or PCR."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.regression.fitting import METHODS
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import STORE, Page, Props, part
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.calibration import (  # noqa: F401  (exports and saving register themselves)
    cards,
    exports,
    plots,
    saving,
)
from spectral_pca.components.pages.quantify.calibration.context import (
    CALIBRATION_PARAMS,
    KEPT,
    REGRESSION,
    CalibrationContext,
)
from spectral_pca.components.pages.quantify.calibration.results_panel import PANEL
from spectral_pca.components.pages.quantify.layout import QUANTIFY
from spectral_pca.components.widgets.controls import edits, field, link_to_page, select
from spectral_pca.components.workspace import spectra
from spectral_pca.components.workspace.layout import workspace
from spectral_pca.components.workspace.links import CALIBRATION, PREDICT, RESPONSE
from spectral_pca.components.workspace.reopening import reopened
from spectral_pca.components.workspace.roles import project
from spectral_pca.components.workspace.source_menus import data_menu, upload_button
from spectral_pca.components.workspace.start_screen import example_card, start_screen
from spectral_pca.components.workspace.toolbar import toolbar

EXAMPLE_RESPONSES = {"powders": "moisture (%)", "ions": "Cu (mol/L)"}


def _layout() -> Component:
    methods = [(REGRESSION.write(method), method.upper()) for method in METHODS]
    switch = QUANTIFY.switch(
        CALIBRATION,
        field("Reference values", select(edits(RESPONSE), id="response-select")),
        field("Method", select(edits(REGRESSION), methods, id="regression-select")),
        field("Components", select(edits(KEPT), id="regression-components-select")),
    )
    grid = html.Div([*PANEL.layout(*plots.layout()), spectra.layout()], className="calibration-plots")
    page = workspace("Quantify: Calibration", [switch, toolbar(with_components=False)], grid, cards.layout())
    return html.Div(page, className="method-view calibration")


def _is_calibrating(context: Context) -> bool:
    return context.has_data and bool(context.view[RESPONSE])


def _open(context: Context, fields: Fields) -> View:
    """One spectrum is an unknown for the model on screen. Several are a data set to calibrate on."""
    view = reopened(fields.text("id"))
    if _is_calibrating(context) and len(Context(view).spectra) == 1:
        return project(context, fields)
    return view.at(CALIBRATION)


# Another title makes the browser draw the page afresh when a data set is opened.
_START = QUANTIFY.page(CALIBRATION, list, lambda: [html.Div(id="calibration-start")])
PAGE = Page(
    CALIBRATION,
    "Calibration",
    _layout,
    takes_data=_open,
    uses_one_spectrum=_is_calibrating,
    start=replace(_START, title="Quantify"),
)


@part("calibration-start", follows=[STORE])
def draw_start(context: Context) -> Props:
    examples = [
        example_card(
            key, View(CALIBRATION).having(params.DATA, f"example-{key}").having(RESPONSE, name), f"Predicts {name}"
        )
        for key, name in EXAMPLE_RESPONSES.items()
    ]
    lead = "Calibrate on spectra whose reference values you know, and predict new ones with a stated error."
    offers = [
        upload_button("Upload spectra", "data", "primary"),
        data_menu("Choose a data set"),
        link_to_page("Use a saved calibration", PREDICT, className="button"),
    ]
    return {"children": start_screen("How much is there?", lead, offers, examples)}


@part("response-select", follows=[params.DATA, RESPONSE])
def draw_responses(context: Context) -> Props:
    calibrating = CalibrationContext.of(context)
    chosen = context.view[RESPONSE] if calibrating.is_asked_for else ""
    options = {name: name or "Choose…" for name in (*calibrating.columns, chosen)}
    return {"options": list(options.items()), "value": chosen}


@part("regression-select", follows=[REGRESSION])
def draw_method(context: Context) -> Props:
    return {"value": context.view.text(REGRESSION)}


@part("regression-components-select", follows=CALIBRATION_PARAMS)
def draw_components(context: Context) -> Props:
    if not PANEL.has_results(context):
        return {"options": [("", "Auto")], "value": ""}
    result = CalibrationContext.of(context).result
    numbers = [(str(k), str(k)) for k in range(1, result.fit.most_components + 1)]
    chosen = str(result.k) if context.view[KEPT] else ""
    return {"options": [("", f"Auto ({result.fit.validation.suggested})"), *numbers], "value": chosen}
