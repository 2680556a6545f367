"""A calibration's results as tables to export, and as a paragraph for a report's methods."""

import numpy as np

from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.analysis.io.export.tables import Table
from spectral_pca.analysis.preprocessing.shortlist import steps_in_words
from spectral_pca.analysis.regression.calibrate import CalibrationResult
from spectral_pca.analysis.regression.model import Predictions
from spectral_pca.analysis.regression.search import RecipeSearch

_NAMES = {"pls": "partial least squares regression (PLS)", "pcr": "principal component regression (PCR)"}


def predictions_table(result: CalibrationResult, predictions: Predictions) -> Table:
    """A row for each of the `predictions`, which are for the result's samples and then any unknowns."""
    own, references = len(result.spectra), result.fit.references
    roles = np.full(len(predictions.samples), "unknown", dtype=object)
    roles[:own] = "excluded"
    roles[result.unreferenced_rows] = "no reference value"
    roles[result.spectra.rows_named(result.recipe.held_out)] = "held out"
    roles[references.rows] = "cross-validated"
    measured = np.pad(references.values, (0, len(roles) - own), constant_values=np.nan)
    (first, *header), rows = predictions.table()
    return [first, "Role", f"Measured {result.calibration.title}", *header], (
        [name, role, value, *cells] for (name, *cells), role, value in zip(rows, roles, measured.tolist(), strict=True)
    )


def coefficients_table(result: CalibrationResult) -> Table:
    """A prediction is the mean reference value, plus the sum of coefficient × (preprocessed spectrum − mean)."""
    calibration = result.calibration
    preprocessor = calibration.preprocessor
    columns = preprocessor.x, calibration.coefficients, result.vip, preprocessor.mean
    return [preprocessor.x_quantity.label, "Coefficient", "VIP", "Mean spectrum"], np.column_stack(columns).tolist()


def errors_table(result: CalibrationResult) -> Table:
    return ["Components", "RMSECV"], [[k, error] for k, error in enumerate(result.fit.validation.rmsecv.tolist(), 1)]


def ranking_table(search: RecipeSearch) -> Table:
    rows = [(steps_in_words(each.recipe), each.components, each.rmsecv) for each in search.ranking]
    return ["Recipe", "Components", "RMSECV"], rows


def methods_paragraph(result: CalibrationResult) -> str:
    calibration, recipe, validation = result.calibration, result.recipe, result.fit.validation
    scaled = {"none": [], "auto": ["autoscaled"], "pareto": ["Pareto-scaled"]}[recipe.scale]
    steps = [*(step.phrase for step in recipe.active_steps), "mean-centred", *scaled]
    together = ", with replicates kept together" if result.fit.references.specimens.has_replicates else ""
    sentences = [
        f"“{calibration.response}” was predicted by {_NAMES[calibration.method]} with {count(result.k, 'component')},"
        f" from {count(calibration.n_spectra, 'spectrum')} at {count(len(calibration.preprocessor.x), 'wavelength')}.",
        f"The spectra were {listed(steps, len(steps))}.",
        f"The model was cross-validated in {validation.folds.max() + 1} folds{together}, and the preprocessing was"
        " fitted inside each fold. The 95 % intervals come from the cross-validated errors.",
    ]
    return " ".join([*sentences, result.search.sentence] if result.search else sentences)
