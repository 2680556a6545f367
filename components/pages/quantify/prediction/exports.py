"""A saved calibration's predictions, in the Export menu and the report."""

from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.pages.quantify.prediction.values_plot import predicted_pixels, values_plot
from spectral_pca.components.report.sections import MOST_ROWS, Block, Plot, excerpt
from spectral_pca.components.workspace.links import PREDICT, ROUTINE
from spectral_pca.components.workspace.prediction_context import PREDICTION_PARAMS, PredictionContext
from spectral_pca.components.workspace.topics import ExportTable, Topic, add_topic
from spectral_pca.service.access import visitor

OWN_SPECTRA = (
    "These are the open data set's spectra. If the calibration was made from them, they agree with it better than new"
    " spectra will."
)


def _blocks(context: Context) -> list[Block]:
    predicting = PredictionContext.of(context)
    calibration, found = predicting.calibration, predicting.predictions
    stored = visitor().open_file("calibration", context.view[params.CALIBRATION])
    version = f"Version {stored.version}, saved on {stored.time.day} {stored.time:%B %Y}, checksum {stored.checksum}"
    rows = zip(found.samples, map(found.in_words, range(len(found.samples))), found.warnings, strict=True)
    table = ["Sample", f"{calibration.response}, with its 95 % interval", "Warning"], rows
    return [
        f"Calibration: {calibration.name}. {version}. {calibration.summary} {calibration.sentence}",
        " ".join([found.summary, *([] if context.view[params.UNKNOWNS] else [OWN_SPECTRA])]),
        *([] if predicted_pixels(predicting) else [excerpt(table)]),
        Plot(*values_plot(predicting)),
        *[*predicting.samples.notes, *found.notes][:MOST_ROWS],
    ]


def _applies(context: Context) -> bool:
    view = context.view
    return bool(view[params.CALIBRATION] and (view[params.UNKNOWNS] or (context.has_data and view.path == PREDICT)))


add_topic(
    Topic(
        "Predictions of a saved calibration",
        _applies,
        PREDICTION_PARAMS,
        _blocks,
        tables=[
            ExportTable(
                "predicted-values", "Predicted values", lambda each: PredictionContext.of(each).predictions.table()
            )
        ],
        files=[("The calibration, as a file", "calibration")],
        pages=[PREDICT, ROUTINE],
        subject=lambda context: PredictionContext.of(context).samples.name,
    )
)
