"""Saves the calibration on screen, as a new one or as the next version of the saved one that the link opens."""

from dataclasses import replace

from dash.development.base_component import Component

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.regression.calibration_file import calibration_to_bytes
from spectral_pca.analysis.regression.model import Calibration
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import STORE, Props, action, download
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.calibration.context import CalibrationContext
from spectral_pca.components.pages.quantify.calibration.results_panel import PANEL
from spectral_pca.components.widgets.controls import button, downloads, link_to_page, menu, menu_item, runs
from spectral_pca.components.workspace.links import PREDICT
from spectral_pca.components.workspace.prediction_context import PredictionContext
from spectral_pca.components.workspace.recipe_words import recipe_in_words
from spectral_pca.components.workspace.saved_models import CALIBRATIONS
from spectral_pca.components.workspace.versions import register_version
from spectral_pca.service.access import visitor


@PANEL.part("calibration-save", params.CALIBRATION, STORE)
def draw_button(calibrating: CalibrationContext) -> Props:
    return {"children": _button(calibrating.context, calibrating.result.calibration)}


def _button(context: Context, shown: Calibration) -> Component:
    saved = _saved(context)
    if saved and _is_same(saved, shown):
        return link_to_page("Saved: predict with it", PREDICT, className="button small")
    if not visitor().may_upload:
        return button("Save as a file", downloads("unsaved-calibration"), "small", "download")
    if not (saved and saved.response == shown.response and visitor().may_edit(context.view[params.CALIBRATION])):
        return button("Save", runs("save-calibration"), "primary small", title="Keep it, to predict new spectra with")
    items = [
        menu_item("As its next version", runs("save-calibration", replaces="1"), saved.name),
        menu_item("As a new calibration", runs("save-calibration")),
    ]
    return menu(button("Save", {}, "primary small"), items)


@action("save-calibration")
def save(context: Context, fields: Fields) -> View:
    result, saved = CalibrationContext.of(context).result, _saved(context)
    shown = result.calibration

    def file_named(name: str) -> bytes:
        return calibration_to_bytes(replace(shown, name=name))

    if saved and _is_same(saved, shown):  # as after a double click
        return context.view
    if saved and fields.text("replaces"):
        replaces, name = context.view[params.CALIBRATION], saved.name
    elif same := CALIBRATIONS.saved_already(shown.name, file_named):
        notify(f"This calibration is already saved, as “{same.name}”.")
        return context.view.having(params.CALIBRATION, same.id)
    else:
        replaces, name = None, CALIBRATIONS.unused_name(shown.name)
    change = f"{shown.summary} Recipe: {recipe_in_words(context.recipe)}. {shown.sentence}"
    fitted = result.fit.references.rows
    stored = visitor().add_file("calibration", name, file_named(name), replaces, context.dataset.id, change, fitted)
    register_version(stored.id)
    notify(f"Saved version {stored.version} of “{stored.name}”. The first page lists it.")
    return context.view.having(params.CALIBRATION, stored.id)


@download("unsaved-calibration")
def save_file(context: Context, fields: Fields) -> tuple[str, bytes]:
    """For a visitor who may not store anything."""
    calibration = CalibrationContext.of(context).result.calibration
    return f"{calibration.name}.calibration", calibration_to_bytes(calibration)


def _saved(context: Context) -> Calibration | None:
    try:
        return PredictionContext.of(context).calibration
    except UserError:
        return None


def _is_same(saved: Calibration, shown: Calibration) -> bool:
    """Whether the two give the same predictions and intervals."""
    one, other = (
        (each.title, each.half_width, each.intercept, each.slopes.tolist(), each.preprocessor.x.tolist())
        for each in (saved, shown)
    )
    return one == other
