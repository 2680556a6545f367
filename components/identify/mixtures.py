"""The Mixtures view: which references are in the data set, and how much of each is in each sample."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from analysis.errors import UserError
from analysis.exports.tables import csv_bytes
from analysis.mixtures import Verdict, tables
from analysis.steps.baseline import Baseline
from analysis.wording import count, listed, percent
from components import params
from components.badges import badge
from components.controls import button, clears, downloads, icon_button, labelled, link_to_page, menu, runs, select, sets
from components.fields import Fields
from components.figures.base import blank
from components.figures.clusters import with_references
from components.figures.rebuilds import parts_figure, target_figure
from components.figures.scores import scores_figure
from components.identify.enquiry import OF_MIXTURES, REFERENCE_ROWS, Enquiry, first_selected
from components.identify.frame import MIXTURES, own_selection, page
from components.identify.recipes import recipe_line
from components.identify.results import class_swatch, filled, grid, numbers, words
from components.identify.sources import (
    data_menu,
    reference_items,
    references_menu,
    sample_select,
    unknowns_menu,
    upload_offer,
    uploads_for,
)
from components.identify.stage import Stage, empty, remarks
from components.identify.start import example_offer, start
from components.panel import panel
from components.parts import Props, download, part
from components.scene import Scene
from components.view import text

REFERENCE = text("reference")
_LEAD = "Give the spectra of pure substances. See which of them your mixtures hold, and how much of each."


def _obstacle(enquiry: Enquiry) -> Component | None:
    scene = enquiry.scene
    if not scene.has_data:
        upload = upload_offer("Upload mixtures", "data", "primary")
        return start(
            MIXTURES, "What is in these mixtures?", _LEAD, upload, data_menu("Choose a data set"), libraries=False
        )
    if enquiry.references is not None:
        enquiry.match  # noqa: B018  (refuses references or a recipe that give no amounts)
        return None
    offers = example_offer(enquiry, "Use this example's references")
    upload = upload_offer("Upload references", "references", "" if offers else "primary")
    others = menu(button("Choose a data set", {}, "chooser"), reference_items(scene))
    why = f"{_LEAD} If the pure ones are among the samples, choose them by name or in the score plot."
    return empty(
        f"What is in {scene.dataset.name}?",
        why,
        *offers,
        upload,
        others,
        sample_select(scene),
        drop=uploads_for("references"),
    )


def _remedy(enquiry: Enquiry) -> list[Component]:
    offers = [button("Take the references away", clears(params.REFERENCES, REFERENCE_ROWS))]
    steps = enquiry.view[params.STEPS]
    if breaking := [step for step in steps if step.on and not step.keeps_linearity]:
        linear = tuple(step for step in steps if step not in breaking)
        return [button(f"Drop {listed(step.title for step in breaking)}", sets(params.STEPS, linear), "primary")]
    return [*offers, link_to_page("Change the recipe on Explore", "/", className="button")]


STAGE = Stage("mixtures", OF_MIXTURES, _obstacle, _remedy)


def _body() -> list[Component]:
    results = STAGE.layout(
        html.Section(id="references", className="card references"),
        html.Div(
            [html.P(id="target-sentence"), panel("target", "Reference and best fit", tools=("zoom",))],
            className="card told",
        ),
        html.Section([html.Div(id="amounts-head"), grid("amounts-table")], className="card results"),
        panel("parts", "A sample's parts", tools=("zoom",), lesson="beers-law"),
    )
    return [html.Div([*results, panel("mixture-scores", "Scores", lesson="beers-law")], className="unmixing")]


PAGE = page(MIXTURES, lambda: [html.Span(id="selected-references"), references_menu(), unknowns_menu()], _body)


@part("selected-references", follows=[params.DATA, params.SELECTED])
def offer_selection(scene: Scene) -> Props:
    selected = len(own_selection(scene))
    label = f"Take the {count(selected, 'selected sample')} as {'a reference' if selected == 1 else 'references'}"
    return {"children": button(label, runs("take-selected-references"), "quiet", "plus") if selected else None}


def _shown(enquiry: Enquiry) -> int:
    names = [each.name for each in enquiry.match.references]
    return names.index(enquiry.view[REFERENCE]) if enquiry.view[REFERENCE] in names else 0


@STAGE.part("references", REFERENCE)
def draw_references(enquiry: Enquiry) -> Props:
    found, shown = enquiry.match, _shown(enquiry)
    own = None if enquiry.view[params.REFERENCES] else enquiry.view[REFERENCE_ROWS]

    def row(index: int, each: Verdict) -> Component:
        shows = sets(REFERENCE, each.name) | {"aria-current": str(index == shown).lower()}
        verdict = badge("Present", "yes") if each.present else badge("Not found", "no")
        name = html.Th(button([class_swatch(index), each.name], shows, "link kept"), scope="row")
        cells = [html.Td(verdict), html.Td(percent(each.misfit)), html.Td(percent(each.limit))]
        if own is not None:
            drops = sets(REFERENCE_ROWS, np.delete(own, index))
            cells.append(html.Td(icon_button("close", f"Drop {each.name} as a reference", drops)))
        return html.Tr([name, *cells], className="open" if index == shown else "")

    head = html.Tr([html.Th(title, scope="col") for title in ("Reference", "Verdict", "Misfit", "Limit")])
    rows = [row(index, each) for index, each in enumerate(found.references)]
    notes = [note for note in found.notes if note not in found.warnings]
    if own is not None:
        notes.insert(0, "These references are samples of the data set, and are looked for in the other samples.")
    csv = button("CSV", downloads("references"), "quiet small", "download")
    return {
        "children": [
            html.Header([html.H2("References"), html.Div(csv, className="row ends")]),
            html.Table([html.Thead(head), html.Tbody(rows)], className="table scorecard"),
            None if own is None else sample_select(enquiry.scene),
            remarks(found.warnings, [*enquiry.sought.notes, *notes]),
            _baseline_offer(enquiry),
            html.P(f"The uncentred spectra hold {count(found.rank, 'component')}.", className="muted"),
            recipe_line(enquiry.scene),
        ]
    }


def _baseline_offer(enquiry: Enquiry) -> Component | None:
    """A background is the commonest component that no reference explains."""
    steps = enquiry.view[params.STEPS]
    if not enquiry.match.unexplained or any(isinstance(step, Baseline) for step in steps):
        return None
    return button("Subtract a baseline", sets(params.STEPS, (*steps, Baseline())), "small")


@STAGE.part("target-sentence", REFERENCE)
def draw_sentence(enquiry: Enquiry) -> Props:
    verdict = enquiry.match.references[_shown(enquiry)]
    return {"children": verdict.reason, "className": "sentence " + ("yes" if verdict.present else "no")}


@STAGE.part("target-graph", REFERENCE)
def draw_target(enquiry: Enquiry) -> Props:
    return {"figure": target_figure(enquiry.match, _shown(enquiry))}


@STAGE.part("amounts-head")
def draw_amounts_head(enquiry: Enquiry) -> Props:
    csv = button("CSV", downloads("amounts"), "quiet small", "download")
    unit = html.Small("in multiples of each reference's spectrum")
    return {"children": html.Header([html.H2("Amounts"), unit, html.Div(csv, className="row ends")])}


@STAGE.part("amounts-table", later=True)
def draw_amounts(enquiry: Enquiry) -> Props:
    found = enquiry.match
    absent = {"cellClass": ["muted", "ag-right-aligned-cell"], "headerClass": ["absent", "ag-right-aligned-header"]}
    amounts = [
        numbers(
            each.name,
            column,
            _decimals(column) if each.present else ".3f",
            minWidth=88,
            **({} if each.present else absent),
        )
        for each, column in zip(found.references, found.amounts.T.tolist(), strict=True)
    ]
    why = "What the references leave of the spectrum, as a share of it"
    columns = [
        words("Sample", found.samples, pinned="left", width=130, tooltipField="f0"),
        *amounts,
        numbers("Residual (%)", (100 * found.residual_shares).tolist(), ".2f", headerTooltip=why, minWidth=104),
    ]
    return filled(found.rows.tolist(), columns)


def _decimals(amounts: list[float]) -> str:
    """A reference may be a thousand times as strong as the samples."""
    return ".3f" if max(amounts) > 0.1 else ".3~g"


@STAGE.part("parts-graph", params.SELECTED)
def draw_parts(enquiry: Enquiry) -> Props:
    return {"figure": parts_figure(enquiry.match, first_selected(enquiry.view, enquiry.match.rows))}


@part("mixture-scores-panel", follows=[params.DATA])
def show_scores(scene: Scene) -> Props:
    return {"hidden": not scene.has_data}


@part("mixture-scores-graph", follows=[*OF_MIXTURES, params.AXES, params.COLOUR])
def draw_scores(scene: Scene) -> Props:
    """It shows before there are references too, so that they can be picked from the samples."""
    try:
        figure = scores_figure(scene.samples, scene.colouring, scene.axes[:2])
    except UserError:
        return {"figure": blank("These spectra have no score plot")}
    try:
        references = Enquiry.of(scene).sought.spectra
        scores = scene.fit.project(references)[0][:, list(scene.axes[:2])]
    except UserError:  # the reason stands beside the plot
        return {"figure": figure}
    among = scene.samples.scores[scene.samples.plotted][:, list(scene.axes[:2])]
    return {"figure": with_references(figure, references.names, scores, among)}


@part("mixture-scores-options", follows=[*params.FIT, params.AXES])
def draw_options(scene: Scene) -> Props:
    try:
        options = [(str(component), f"PC{component + 1}") for component in range(scene.fit.components)]
    except UserError:
        return {"children": None}
    selects = [
        select(runs("set-axis", axis=place) | labelled(f"Component on {'xy'[place]}"), options, str(component))
        for place, component in enumerate(scene.axes[:2])
    ]
    return {"children": selects}


@download("amounts")
def save_amounts(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    return f"{scene.dataset.name} amounts.csv", csv_bytes(*tables.amounts_table(Enquiry.of(scene).match))


@download("references")
def save_references(scene: Scene, fields: Fields) -> tuple[str, bytes]:
    return f"{scene.dataset.name} references.csv", csv_bytes(*tables.references_table(Enquiry.of(scene).match))
