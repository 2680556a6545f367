"""A calibration's results elsewhere: as variables for colours, axes and maps, and in Export and the report."""

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.analysis.io.export.tables import Table
from spectral_pca.analysis.regression import tables
from spectral_pca.components.figures.calibration import (
    coefficient_figure,
    error_figure,
    predicted_figure,
    residual_figure,
    vip_figure,
)
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.variables import variable_kind
from spectral_pca.components.pages.quantify.calibration.context import (
    CALIBRATION_PARAMS,
    KEPT,
    CalibrationContext,
)
from spectral_pca.components.pages.quantify.calibration.notebook import chapter
from spectral_pca.components.report.sections import Block, Plot, excerpt
from spectral_pca.components.workspace.links import CALIBRATION, RESPONSE
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.components.workspace.topics import ExportTable, Topic, add_topic


def _is_asked_for(context: Context) -> bool:
    return CalibrationContext.of(context).is_asked_for


def _offer(context: Context) -> dict[str, str]:
    name = context.view[RESPONSE]
    return {"": f"Predicted {name}", "residual": f"Residual of {name}"} if _is_asked_for(context) else {}


@variable_kind("predicted", "Calibration", [*CALIBRATION_PARAMS, params.UNKNOWNS], _offer)
def predicted_values(context: Context, which: str) -> Variable | None:
    calibrating, titles = CalibrationContext.of(context), _offer(context)
    if which not in titles:
        return None
    try:
        return Variable(titles[which], calibrating.result.residuals if which else calibrating.predictions.value)
    except UserError:  # the Calibration view says why, and other plots carry on without it
        return None


def _predictions(context: Context) -> Table:
    calibrating = CalibrationContext.of(context)
    return tables.predictions_table(calibrating.result, calibrating.predictions)


def _report(context: Context) -> list[Block]:
    calibrating, pca = CalibrationContext.of(context), PcaContext.of(context)
    result = calibrating.result
    points = result, pca.samples, pca.colouring, context.view[params.LABELS]
    blocks: list[Block] = [
        result.calibration.sentence,
        tables.methods_paragraph(result),
        excerpt(result.figures()),
        *result.notes,
        Plot(predicted_figure(*points), "Cross-validated predictions. The band is the 95 % interval.", 380),
        Plot(residual_figure(*points), "The residuals of the same predictions.", 220),
        Plot(error_figure(result, KEPT.name), "The cross-validated error for each number of components.", 220),
        Plot(coefficient_figure(result), "The regression coefficients of the preprocessed spectra.", 220),
        Plot(vip_figure(result), "Variable importance in projection. Above 1 is more than average.", 220),
    ]
    if len(rows := calibrating.unreferenced_rows):
        blocks += ["Samples without a reference value:", excerpt(calibrating.predictions.take(rows).table())]
    if search := calibrating.search:
        blocks += ["The recipes that were tried:", excerpt(tables.ranking_table(search))]
    return blocks


add_topic(
    Topic(
        "Calibration",
        _is_asked_for,
        [params.DATA, RESPONSE],
        _report,
        tables=[
            ExportTable("predictions", "Predictions", _predictions),
            ExportTable(
                "coefficients",
                "Coefficients and VIP",
                lambda context: tables.coefficients_table(CalibrationContext.of(context).result),
            ),
            ExportTable(
                "calibration-errors",
                "Error by components",
                lambda context: tables.errors_table(CalibrationContext.of(context).result),
            ),
        ],
        pages=[CALIBRATION],
        repeat=chapter,
    )
)
