"""The menu that sets the unit of an axis whose files don't state it."""

from functools import cache

import numpy as np
from dash.development.base_component import Component

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.quantities import UNKNOWN_X, Quantity
from spectral_pca.analysis.editing.replay import UnitSet
from spectral_pca.analysis.io.corrections.as_text import X_QUANTITIES
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import UNEXPECTED_REQUEST, Fields
from spectral_pca.components.framework.parts import action
from spectral_pca.components.framework.view import View
from spectral_pca.components.widgets.controls import button, menu, menu_item, runs
from spectral_pca.components.workspace.versions import store_spectra_edit


@cache  # it is drawn with every refit, and Dash builds components slowly
def unit_menu(kind: str = "quiet small") -> Component:
    why = "The files don't say whether the axis is in nm, cm⁻¹ or m/z"
    items = [menu_item(each.label, runs("set-axis-unit", value=each.label)) for each in X_QUANTITIES]
    return menu(button("Set the unit", {}, f"{kind} chooser", title=why), items, "bottom-start")


@action("set-axis-unit")
def set_unit(context: Context, fields: Fields) -> View:
    if context.spectra.x_quantity != UNKNOWN_X:
        raise UserError(UNEXPECTED_REQUEST)
    edit = UnitSet(requested_unit(fields))
    return store_spectra_edit(context, edit.apply(context.spectra), np.arange(len(context.spectra)), edit=edit)


def requested_unit(fields: Fields) -> Quantity:
    if unit := next((each for each in X_QUANTITIES if each.label == fields.text("value")), None):
        return unit
    raise UserError(UNEXPECTED_REQUEST)
