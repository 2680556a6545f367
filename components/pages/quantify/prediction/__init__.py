"""Predict: the values that a saved calibration gives for new spectra."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.regression.written_numbers import numbers_in
from spectral_pca.components.framework import params
from spectral_pca.components.framework.parts import STORE, Props
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.layout import QUANTIFY
from spectral_pca.components.pages.quantify.prediction import (
    calibrations,
    exports,
)
from spectral_pca.components.pages.quantify.prediction.values_plot import predicted_pixels, values_plot
from spectral_pca.components.widgets.controls import button, clears, downloads, link_to, link_to_page, menu, runs
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.widgets.results_panel import ResultsPanel, empty, remarks
from spectral_pca.components.workspace.links import CALIBRATION, PREDICT, ROUTINE
from spectral_pca.components.workspace.maps import POSITIONS
from spectral_pca.components.workspace.named_spectra import first_selected_index
from spectral_pca.components.workspace.prediction_context import PREDICTION_PARAMS, PredictionContext
from spectral_pca.components.workspace.results_table import number_column, results_table, table_contents, text_column
from spectral_pca.components.workspace.saved_models import CALIBRATIONS
from spectral_pca.components.workspace.source_menus import new_spectra_items, upload_button, uploads_for


def _empty_state(predicting: PredictionContext) -> Component | None:
    context = predicting.context
    if not context.view[params.CALIBRATION]:
        why = "Save a calibration once, and it predicts new spectra from then on, without its own data set."
        make = link_to_page("Make a calibration", CALIBRATION, className="button primary")
        card = empty("No calibration is open", why, make, *calibrations.file_button())
        return html.Div([card, *CALIBRATIONS.listing("Saved calibrations")])
    response = predicting.calibration.response
    if not (context.view[params.UNKNOWNS] or context.has_data):
        upload = upload_button("Upload spectra", "predicted", "primary")
        others = menu(button("Choose a data set", {}, "chooser"), new_spectra_items(context, "predicted"))
        why = f"To predict “{response}”, drop files here, or choose a data set."
        return empty("Add spectra to predict", why, upload, others, drop=uploads_for("predicted"))
    predicting.predictions  # noqa: B018  (raises UserError if the spectra don't suit the calibration)
    return None


def _recovery_buttons(predicting: PredictionContext) -> list[Component]:
    offers = [button("Close the calibration", clears(params.CALIBRATION))]
    if predicting.view[params.UNKNOWNS]:
        return [button("Remove the unknowns", runs("take-predicted", id="")), *offers]
    return [upload_button("Upload other spectra", "predicted"), *offers]


PANEL = ResultsPanel(
    "prediction", PredictionContext, PREDICTION_PARAMS, _empty_state, _recovery_buttons, empty_state_follows=(STORE,)
)


def _body() -> list[Component]:
    table = html.Section([html.Div(id="prediction-head"), results_table("prediction-table")], className="card results")
    results = PANEL.layout(
        table,
        panel("predicted-values", "Predicted values"),
        panel("predicted-fit", "Spectrum and fit", tools=("zoom",)),
        drop=uploads_for("predicted"),
    )
    return [calibrations.card(), *results]


PAGES = (QUANTIFY.page(PREDICT, calibrations.menus, _body), CALIBRATIONS.register("Predict with it"))


@PANEL.part("prediction-head")
def draw_head(predicting: PredictionContext) -> Props:
    found = predicting.predictions
    csv = button("CSV", downloads("predicted-values"), "quiet small", "download")
    header = html.Header([html.H2("Predictions"), html.P(found.summary), html.Div(csv, className="row ends")])
    warnings = [] if predicting.view[params.UNKNOWNS] else [exports.OWN_SPECTRA]
    return {"children": [header, remarks(warnings, [*predicting.samples.notes, *found.notes])]}


@PANEL.part("prediction-table", later=True)
def draw_table(predicting: PredictionContext) -> Props:
    found, response = predicting.predictions, predicting.calibration.response
    shown: Props = {"valueFormatter": {"function": "params.data.f3"}, "minWidth": 130}
    columns = [
        text_column("Sample", found.samples, pinned="left", width=124, tooltipField="f0"),
        number_column(response, found.value.tolist(), **shown, headerTooltip="With its 95 % interval"),
        text_column("Warning", found.warnings, cellClass="beyond", flex=4, minWidth=200, tooltipField="f2"),
        ({"hide": True}, [found.in_words(row) for row in range(len(found.samples))]),
    ]
    if (measured := predicting.samples.spectra.metadata.get(response)) is not None:
        columns.append(number_column("Measured", numbers_in(measured)[0].tolist(), ".5~g", minWidth=96))
    return table_contents(predicting.rows.tolist(), columns)


@PANEL.part("predicted-values-panel", params.EXCLUDED, *POSITIONS)
def make_room(predicting: PredictionContext) -> Props:
    return {"className": "panel shows-map" if predicted_pixels(predicting) else "panel"}


@PANEL.part("predicted-values-graph", params.EXCLUDED, *POSITIONS)
def draw_values(predicting: PredictionContext) -> Props:
    return {"figure": values_plot(predicting)[0]}


@PANEL.part("predicted-fit-graph", params.SELECTED)
def draw_fit(predicting: PredictionContext) -> Props:
    return {"figure": predicting.fit_figure(first_selected_index(predicting.view, predicting.rows))}


@PANEL.part("predicted-fit-options", params.SELECTED)
def link_to_record(predicting: PredictionContext) -> Props:
    view, index = predicting.view, first_selected_index(predicting.view, predicting.rows)
    spectra = {params.UNKNOWNS.name: view[params.UNKNOWNS] or view[params.DATA], params.SELECTED.name: str(index)}
    record = View(ROUTINE).having(params.CALIBRATION, view[params.CALIBRATION]).edited(spectra)
    return {"children": link_to("Record to print", record, className="button quiet small")}
