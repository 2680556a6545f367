"""The unknowns and the references. Each is either another data set or some samples of the open one."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.view import View


@dataclass(frozen=True, eq=False)
class NamedSpectra:
    """Unknowns or references, with the name that the page shows. `key` identifies them in the cache."""

    name: str
    spectra: Spectra
    key: Hashable
    notes: tuple[str, ...] = ()


def chosen_unknowns(context: Context) -> NamedSpectra | None:
    """The new spectra: another data set if the link names one, and otherwise the held-out samples."""
    if found := context.unknowns:
        return NamedSpectra(found.name, found.spectra, found.id, found.notes)
    if context.has_data and context.recipe.held_out:
        key = context.dataset.id, context.view.text(params.HELD_OUT)
        return NamedSpectra("Held-out samples", context.spectra.take(context.view[params.HELD_OUT]), key)
    return None


def has_references(view: View) -> bool:
    """Whether the link has references, without opening them."""
    return bool(view[params.REFERENCES] or view.text(params.REFERENCE_ROWS))


def chosen_references(context: Context) -> NamedSpectra | None:
    """The references: another data set if the link names one, and otherwise the samples chosen as references."""
    if found := context.references:
        return NamedSpectra(found.name, found.spectra, found.id, found.notes)
    if not len(rows := context.view[params.REFERENCE_ROWS]):
        return None
    if rows[-1] >= len(context.spectra):
        raise UserError("The samples that this link uses as references are not in this data set.")
    return NamedSpectra("Chosen samples", context.spectra.take(rows), context.view.text(params.REFERENCE_ROWS))


def first_selected_index(view: View, rows: Indices) -> int:
    """The index in `rows` of the first selected sample, or 0 if none is selected."""
    return int(np.isin(rows, view[params.SELECTED]).argmax())
