"""The plot of the predicted values, which is an image if the spectra form a map. Explore can show them too."""

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.variables import Variable
from spectral_pca.components.figures.base import Figure
from spectral_pca.components.figures.maps import Pixels, map_figure
from spectral_pca.components.figures.predictions import predictions_figure
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.variables import variable_kind
from spectral_pca.components.workspace.maps import MapContext
from spectral_pca.components.workspace.prediction_context import PREDICTION_PARAMS, PredictionContext


def values_plot(predicting: PredictionContext) -> tuple[Figure, str]:
    """The figure and its caption."""
    found = predicting.predictions
    if not (pixels := predicted_pixels(predicting)):
        return predictions_figure(found, predicting.rows), "The predicted values, and the range that was calibrated."
    doubtful = ~(found.in_model & found.in_range)
    image = map_figure(pixels, Variable(_title(predicting), found.value), doubtful=doubtful)
    return image, "The predicted value at each position."


def predicted_pixels(predicting: PredictionContext) -> Pixels | None:
    maps = MapContext.of(predicting.context)
    return maps.pixels_of(predicting.samples, predicting.rows) if predicting.view[params.UNKNOWNS] else maps.pixels


def _title(predicting: PredictionContext) -> str:
    return f"Predicted {predicting.calibration.title}"


def _offer(context: Context) -> dict[str, str]:
    try:
        return {"": _title(PredictionContext.of(context))}
    except UserError:
        return {}


@variable_kind("prediction", "Saved calibration", PREDICTION_PARAMS, _offer)
def prediction(context: Context, which: str) -> Variable | None:
    """For the data set's own samples."""
    predicting = PredictionContext.of(Context(context.view.without(params.UNKNOWNS)))
    try:
        return Variable(_title(predicting), predicting.predictions.value)
    except UserError:  # the Predict view says why, and other plots carry on without it
        return None
