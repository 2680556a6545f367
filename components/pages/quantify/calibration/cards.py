"""The cards beside the plots: what to expect of the calibration, the recipes tried, and the samples' predictions."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.wording import count, number
from spectral_pca.analysis.regression.accuracy import Accuracy, rounded_like
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import Props, part
from spectral_pca.components.framework.view import View, text
from spectral_pca.components.pages.quantify.calibration.context import CALIBRATION_PARAMS, SEARCH, CalibrationContext
from spectral_pca.components.pages.quantify.calibration.results_panel import PANEL
from spectral_pca.components.widgets.controls import button, clears, downloads, labelled, selects, sets
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.widgets.results_panel import remarks
from spectral_pca.components.widgets.tables import facts, table

MOST_LISTED = 30  # our choice, so that the reply to a drag stays small; the CSV file has all
CLOSED_SEARCH = text("closed-search")
"""The search whose ranking is closed. It stays in the link, because the stated error has to allow for it."""
_MEANINGS = {
    "RMSE": "The root mean square error: RMSECV in cross-validation, and RMSEP on held-out samples",
    "Bias": "The mean of predicted − measured",
    "R²": "The share of the reference values' variance that the predictions explain",
    "RPD": "The reference values' standard deviation divided by the RMSE",
}


def layout() -> list[Component]:
    buttons = html.Div([html.Span(id="calibration-search-button"), html.Span(id="calibration-save")], className="row")
    figures = html.Section(
        [html.Div(id="calibration-figures"), buttons], id="calibration-card", className="card", **labelled("Result")
    )
    inspector = html.Section(
        [
            html.Div(id="inspector-head"),
            html.Div(id="calibration-samples"),
            panel("inspector", "Spectrum", tools=(), lesson="sums-of-squares"),
        ],
        id="inspector",
        className="card inspector",
        **labelled("Inspector"),
    )
    ranking = html.Section(id="calibration-ranking", className="card", **labelled("Recipes tried"))
    return [figures, ranking, inspector]


@part("calibration-card", follows=CALIBRATION_PARAMS)
def show_card(context: Context) -> Props:
    return {"hidden": not PANEL.has_results(context)}


@PANEL.part("calibration-figures")
def draw_figures(calibrating: CalibrationContext) -> Props:
    result = calibrating.result
    calibration, warnings = result.calibration, list[Any]()
    for note, rows in result.suspects:
        them = "it" if len(rows) == 1 else "them"
        warnings.append([f"{note} ", button(f"Select {them}", selects(rows.tolist()), "link")])
    warnings += result.cautions
    classes = "expectation" if calibration.beats_the_mean else "expectation useless"
    sentence = html.H2(calibration.sentence.replace("± ", "±\N{NO-BREAK SPACE}"), className=classes)
    searched = html.P(result.search.sentence, className="muted") if result.search else None
    figures = _figures(result.accuracy, result.test_accuracy)
    return {"children": [sentence, figures, searched, remarks(warnings, result.fit.references.notes)]}


def _figures(cross_validated: Accuracy, held_out: Accuracy | None) -> Component:
    header = [html.Abbr(name, title=meaning) for name, meaning in _MEANINGS.items()]
    tests = {("RMSECV", "in cross-validation"): cross_validated, ("RMSEP", "held out"): held_out}
    rows = [
        [html.Abbr(name, title=f"{count(found.n, 'spectrum')} {where}"), *found.as_text()[1:]]
        for (name, where), found in tests.items()
        if found
    ]
    return table([html.Span("Test", className="unseen"), *header], rows)


@PANEL.part("calibration-search-button", params.SELECTED, CLOSED_SEARCH)
def draw_search_button(calibrating: CalibrationContext) -> Props:
    if not calibrating.search:
        return {"children": SEARCH.button(calibrating.view)}
    shows = button("Show the recipes tried", clears(params.SELECTED, CLOSED_SEARCH), "small")
    return {"children": shows if _hides_ranking(calibrating.view) else None}


def _hides_ranking(view: View) -> bool:
    """The inspector needs the room while samples are selected."""
    return len(view[params.SELECTED]) > 0 or view[CLOSED_SEARCH] == view[SEARCH.param]


@part("calibration-ranking", follows=[*CALIBRATION_PARAMS, params.SELECTED, CLOSED_SEARCH])
def draw_ranking(context: Context) -> Props:
    search = PANEL.has_results(context) and CalibrationContext.of(context).search
    if not search or _hides_ranking(context.view):
        return {"hidden": True, "children": None}
    least = search.ranking[0].rmsecv
    rows = [(each.recipe, [rounded_like(each.rmsecv, least / 10)]) for each in search.ranking]
    closes = sets(CLOSED_SEARCH, context.view[SEARCH.param])
    ranking = SEARCH.ranking(["RMSECV"], rows, search.chosen.recipe, context.recipe, closes=closes)
    return {"hidden": False, "children": ranking}


@part("calibration-samples", follows=[*CALIBRATION_PARAMS, params.UNKNOWNS, params.SELECTED])
def draw_samples(context: Context) -> Props:
    calibrating, rows = CalibrationContext.of(context), context.selected
    hint = html.P("Click a point or a spectrum to inspect it.", className="muted")
    if not PANEL.has_results(context):
        return {"children": None if len(rows) else hint}
    if len(rows) == 1:
        return {"children": _one_sample(calibrating, int(rows[0]))}
    if len(rows):
        return {"children": _listed(calibrating, rows.tolist())}
    if unreferenced := calibrating.unreferenced_rows.tolist():
        heading = html.Header(
            [html.H2("Predictions"), button("CSV", downloads("predictions"), "quiet small", "download")]
        )
        return {"children": [heading, *_listed(calibrating, unreferenced)]}
    advice = "To test the model on samples that it has never seen, draw around some and press Hold out."
    return {"children": [hint, None if context.recipe.held_out else html.P(advice, className="muted")]}


def _one_sample(calibrating: CalibrationContext, row: int) -> list[Component | None]:
    found, result = calibrating.predictions, calibrating.result
    measured, is_fitted = result.fit.references.values, row in result.fit.references.rows
    pairs = [("Predicted", found.in_words(row))]
    if row < len(measured) and not np.isnan(measured[row]):
        pairs.append(("Measured", f"{number(measured[row])} {result.calibration.unit}".rstrip()))
        pairs.append(("Residual", result.calibration.with_unit(result.residuals[row])))
    if is_fitted:
        warning = "Its reference value looks mistyped." if row in result.mistyped_rows else ""
    else:
        warning = found.warnings[row] and f"{found.warnings[row]}. Don't trust this prediction."
    heading = html.H3("Cross-validated prediction" if is_fitted else "Prediction")
    return [heading, facts(pairs), html.P(warning, className="warning") if warning else None]


def _listed(calibrating: CalibrationContext, rows: list[int]) -> list[Component | None]:
    found, fitted = calibrating.predictions, set(calibrating.result.fit.references.rows.tolist())
    warnings, lines = found.warnings, []
    for row in rows[:MOST_LISTED]:
        name: list[Component] = [button(found.samples[row], selects([row]), "link")]
        if warnings[row] and row not in fitted:
            name.append(html.Small(warnings[row], className="doubt"))
        lines.append([name, found.in_words(row)])
    more = html.P(f"And {len(rows) - MOST_LISTED:,} more.", className="muted") if len(rows) > MOST_LISTED else None
    return [table(["Sample", "Predicted"], lines, className="table predictions"), more]
