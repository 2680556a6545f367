"""The table of references: the verdict on each, and the column of known concentrations that it is compared with."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.mixtures import Verdict
from spectral_pca.analysis.mixtures.concentrations import Comparison
from spectral_pca.components.figures.numerals import significant_figures
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.parts import Props, action
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.quantify.mixtures.context import (
    KNOWN,
    REFERENCE,
    MixtureContext,
)
from spectral_pca.components.pages.quantify.mixtures.results_panel import PANEL
from spectral_pca.components.pages.quantify.remedies import subtract_a_baseline
from spectral_pca.components.widgets.badges import badge
from spectral_pca.components.widgets.controls import button, downloads, icon_button, labelled, runs, select, sets
from spectral_pca.components.widgets.results_panel import remarks
from spectral_pca.components.workspace.recipe_words import recipe_line
from spectral_pca.components.workspace.results_table import class_swatch
from spectral_pca.components.workspace.source_menus import sample_select

VERDICT_CSS_CLASSES = {"present": "yes", "not found": "absent", "can't tell": "unsure"}
"""The CSS class of each verdict."""


def layout() -> Component:
    return html.Section(id="references", className="card references")


@PANEL.part("references", REFERENCE, KNOWN)
def draw_references(mixtures: MixtureContext) -> Props:
    found, shown = mixtures.match, mixtures.shown_reference
    columns, comparisons = list(mixtures.known_columns), mixtures.comparisons
    own = None if mixtures.view[params.REFERENCES] else mixtures.view[params.REFERENCE_ROWS]

    def row(index: int, each: Verdict) -> Component:
        shows = sets(REFERENCE, each.name) | {"aria-current": str(index == shown).lower()}
        cells = [
            html.Th(button([class_swatch(index), each.name], shows, "link kept"), scope="row"),
            _verdict_cell(each),
            *(_known_cells(each.name, columns, comparisons.get(each.name)) if columns else []),
        ]
        if own is not None:
            drops = sets(params.REFERENCE_ROWS, np.delete(own, index))
            cells.append(html.Td(icon_button("close", f"Stop using {each.name} as a reference", drops)))
        return html.Tr(cells, className="open" if index == shown else "")

    titles = [html.Th(title, scope="col") for title in ("Reference", "Verdict")]
    if columns:
        why = "The root mean square difference from the known concentrations, in their unit"
        titles += [html.Th("Known concentrations", scope="col"), html.Th("Error (RMS)", scope="col", title=why)]
    rows = [row(index, each) for index, each in enumerate(found.references)]
    refused = mixtures.context.references.refused if mixtures.context.references else ()
    warnings = [*(f"Left out: {reason}" for reason in refused), *found.warnings]
    notes = [note for note in (*mixtures.required_references.notes, *found.notes) if note not in warnings]
    if own is not None:
        notes.insert(0, "These references are samples of the data set, so only the other samples are analysed.")
    csv = button("CSV", downloads("references"), "quiet small", "download")
    return {
        "children": [
            html.Header([html.H2("Which references are present?"), html.Div(csv, className="row ends")]),
            html.Table([html.Thead(html.Tr(titles)), html.Tbody(rows)], className="table scorecard"),
            None if own is None else sample_select(mixtures.context),
            remarks(warnings, notes),
            subtract_a_baseline(mixtures.view, "small") if found.incomplete else None,
            recipe_line(mixtures.context),
        ]
    }


def _verdict_cell(verdict: Verdict) -> Component:
    answer = badge(verdict.answer.capitalize(), VERDICT_CSS_CLASSES[verdict.answer], title=verdict.reason)
    if verdict.present or not verdict.unknowns:
        return html.Td(answer)
    return html.Td([answer, html.Span(f" but in {count(len(verdict.unknowns), 'unknown')}", className="muted")])


def _known_cells(reference: str, columns: list[str], comparison: Comparison | None) -> list[Component]:
    behaviour = runs("pair-concentrations", name=reference) | labelled(f"Known concentrations of {reference}")
    options = [("", "None"), *((column, column) for column in columns)]
    chooser = select(behaviour, options, comparison.column if comparison else "")
    return [html.Td(chooser), html.Td(significant_figures(comparison.rmse, 2) if comparison else "")]


@action("pair-concentrations")
def pair_concentrations(context: Context, fields: Fields) -> View:
    view, reference = context.view, fields.text("name")
    return view.having(KNOWN, view[KNOWN] | {reference: fields.text("value")}).having(REFERENCE, reference)
