"""The line under the toolbar: how the data set was read, the notes on what was decided, and what to do next."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.quantities import UNKNOWN_X
from spectral_pca.analysis.core.spectra import FILE, is_numeric
from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.io import combining
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.parts import Props, part
from spectral_pca.components.widgets.badges import badge
from spectral_pca.components.widgets.controls import as_target, button, link_to_page, selects
from spectral_pca.components.workspace import pca_params
from spectral_pca.components.workspace.axis_unit import unit_menu
from spectral_pca.components.workspace.missing_values import missing_value_buttons, rows_with_missing_values
from spectral_pca.components.workspace.pca_context import PcaContext
from spectral_pca.service.access import DataSet, visitor

MOST_NOTES = 12  # our choice, so that the list fits on screen


def summary() -> Component:
    return html.Div(id="summary", className="summary")


def reading_summary(dataset: DataSet) -> str:
    return combining.summary(dataset.spectra, dataset.how)


def simulated_badge(dataset: DataSet) -> Component | None:
    title = "These spectra were computed, not measured."
    return badge("Simulated", title=title) if dataset.simulated else None


@part("summary", follows=[*pca_params.FIT, params.COLOUR])
def draw_summary(context: Context) -> Props:
    dataset = context.dataset
    title = "See how the files were read, correct it, and edit the data set"
    children = [
        simulated_badge(dataset),
        link_to_page(reading_summary(dataset), "/data", className="how-read", title=title),
    ]
    if dataset.refused:
        children.append(_notes_popover(f"{len(dataset.refused):,} left out", "refused", dataset.refused))
    if notes := PcaContext.of(context).notes:
        children.append(_notes_popover(count(len(notes), "note"), "notes", dataset.notes, notes[len(dataset.notes) :]))
    if len(rows := rows_with_missing_values(context)):
        label = f"Missing values in {count(len(rows), 'spectrum')}"
        select_button = button(label, selects(rows.tolist()), "quiet small notes", title="Select them")
        children.append(html.Span([select_button, *missing_value_buttons(context)], className="row"))
    lacks_labels, lacks_unit = _lacks_labels(context), context.spectra.x_quantity == UNKNOWN_X
    may_edit = (lacks_labels or lacks_unit) and visitor().may_upload
    if lacks_labels and may_edit:
        offer = "Label from the file names" if FILE in context.spectra.metadata else "Add labels"
        children.append(link_to_page(offer, "/data/labels", className="button small offer icon icon-tag"))
    if lacks_unit and may_edit:
        children.insert(2, unit_menu())
    return {"children": children}


def _notes_popover(label: str, kind: str, stored: Sequence[str], about_model: Sequence[str] = ()) -> Component:
    """A button that opens a list of notes. A long list is cut short, because the Data page has all stored notes."""
    items = [html.Li(note) for note in (*about_model, *stored[:MOST_NOTES])]
    more = len(stored) - MOST_NOTES
    more_link = link_to_page(f"See {more:,} more" if more > 0 else "See how the files were read", "/data")
    target = dmc.PopoverTarget(**as_target(button(label, {}, f"quiet small {kind}", "info")))
    listing = dmc.PopoverDropdown([html.Ul(items, className="notes-list"), html.P(more_link, className="onward")])
    return dmc.Popover([target, listing], position="bottom-start", shadow="md")


def _lacks_labels(context: Context) -> bool:
    """Whether to offer to add labels. Numbers from the files, such as a temperature, don't count as labels."""
    if context.view[params.COLOUR]:
        return False
    column, metadata = context.colour_column, context.spectra.metadata
    return column is None or (FILE in metadata and is_numeric(metadata[column]))
