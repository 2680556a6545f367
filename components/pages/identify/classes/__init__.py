"""The Classes tab: the training controls, and beside them the library with its cross-validation results."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.classification.library import Library
from spectral_pca.analysis.validation.metrics import MEASURES, Scorecard, Share
from spectral_pca.components.figures.confusion import confusion_figure
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify, progress
from spectral_pca.components.framework.parts import STORE, Props, action
from spectral_pca.components.framework.view import View, choice
from spectral_pca.components.pages.identify.classes import class_details, search, training_card
from spectral_pca.components.pages.identify.classes.class_details import CLASS
from spectral_pca.components.pages.identify.classes.library_panel import LIBRARY_PANEL
from spectral_pca.components.pages.identify.context import ClassificationContext
from spectral_pca.components.pages.identify.layout import level_select, method_select, page
from spectral_pca.components.pages.identify.libraries import library_menu, store_library
from spectral_pca.components.widgets.badges import swatch
from spectral_pca.components.widgets.controls import (
    button,
    downloads,
    icon_button,
    labelled,
    link_to_page,
    runs,
    segments,
    sets,
)
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.widgets.results_panel import remarks
from spectral_pca.components.workspace.links import CLASSES, VERDICTS
from spectral_pca.components.workspace.saved_models import LIBRARIES
from spectral_pca.service.access import visitor

COUNTING = choice("counting", ("nearest", "accepted"))
_MEASURE_HINTS = (
    "The share of its own spectra that the class accepts in cross-validation",
    "The share of the other classes' spectra that this class accepts (1 − specificity)",
    "The share of this class's spectra that are closer to it than to any other class",
)


def _body() -> list[Component]:
    confusion = panel("confusion", "Confusion matrix", tools=())
    library = html.Section([html.Header(id="library-header"), html.Div(id="library-figures")], className="card library")
    results = LIBRARY_PANEL.layout(library, class_details.layout(), html.Div(confusion, id="confusions"))
    return [
        html.Div(
            [training_card.layout(), html.Div([search.layout(), *results], className="library-side")],
            className="two-sides",
        )
    ]


PAGE = replace(
    page(CLASSES, lambda: [library_menu(), method_select(), level_select()], _body),
    uses_one_spectrum=lambda context: False,  # one spectrum can't train a class
)


@LIBRARY_PANEL.part("library-header", LIBRARIES.renaming, STORE)
def draw_header(classification: ClassificationContext) -> Props:
    return {"children": LIBRARIES.header(classification.view, classification.library.name)}


@LIBRARY_PANEL.part("library-figures", CLASS)
def draw_figures(classification: ClassificationContext) -> Props:
    library, found = classification.library, classification.performance
    how = (
        "Five-fold cross-validation, with replicates kept together. Sensitivity is the share of its own spectra that a"
        " class accepts, and false acceptance the share of other classes' spectra. Click a class to adjust its model."
    )
    warned = {model.warning for model in library.classes}
    notes = [note for note in library.notes if note not in warned]
    onward = [
        link_to_page("Test unknowns", VERDICTS, className="button primary small"),
        button("Table as CSV", downloads("cross-validation"), "quiet small", "download"),
    ]
    return {
        "children": [
            html.P(found.summary, className="sentence"),
            html.Div(
                _results_table(classification),
                className="scrolls",
                tabIndex=0,
                role="group",
                **labelled("Cross-validation results"),
            ),
            html.Small(how),
            remarks([*_outlier_warnings(library), *found.overlaps[:2], *found.cautions, *found.overlaps[2:]], notes),
            html.Div(onward, className="row"),
        ]
    }


def _outlier_warnings(library: Library) -> list[list[str | Component | None]]:
    """A warning for each class that contains a gross outlier, with a button that sets the outlier aside."""

    def remedy(name: str) -> Component | None:
        return button("Set aside", runs("set-wild-aside", name=name), "link kept") if visitor().may_upload else None

    return [[f"{model.warning} ", remedy(model.name)] for model in library.classes if model.warning]


def _results_table(classification: ClassificationContext) -> Component:
    library, card, may_change = classification.library, classification.performance.card, visitor().may_upload
    own = [html.Th(title, scope="col") for title in ("Class", "Spectra", "Components")]
    measures = [html.Th(title, scope="col", title=why) for title, why in zip(MEASURES, _MEASURE_HINTS, strict=True)]
    rows = []
    for index, model in enumerate(library.classes):
        is_open = classification.view[CLASS] == model.name
        opens = sets(CLASS, "" if is_open else model.name) | {"aria-expanded": str(is_open).lower()}
        aside = html.Small(f"{len(model.set_aside):,} set aside") if model.set_aside else None
        removes = icon_button("close", f"Remove {model.name}", runs("remove-class", name=model.name))
        cells = [
            html.Th(button([swatch(classification.looks[index].colour), model.name], opens, "link kept"), scope="row"),
            html.Td([f"{len(model.pca.rows):,}", aside]),
            html.Td(model.components),
            *_rate_cells(card, model.name),
            html.Td(removes if may_change else None),
        ]
        rows.append(html.Tr(cells, className="open" if is_open else ""))
    totals = _rate_cells(card, None)
    spectra = sum(len(model.pca.rows) for model in library.classes)
    return html.Table(
        [
            html.Thead(html.Tr([*own, *measures, html.Td()])),
            html.Tbody(rows),
            html.Tfoot(html.Tr([html.Th("All", scope="row"), html.Td(f"{spectra:,}"), html.Td(), *totals, html.Td()])),
        ],
        className="table scorecard",
    )


def _rate_cells(card: Scorecard, name: str | None) -> list[Component]:
    def cell(share: Share) -> Component:
        if share.rate is None:
            return html.Td("–")
        return html.Td([f"{100 * share.rate:.1f} %", html.Small(f"{share.count:,} of {share.of:,}")])

    return [cell(share) for share in card.shares(name)]


@LIBRARY_PANEL.part("confusions")
def size_confusions(classification: ClassificationContext) -> Props:
    classes = len(classification.library.classes)
    return {"hidden": classes < 2, "style": {"--classes": classes}}


@LIBRARY_PANEL.part("confusion-options", COUNTING)
def draw_counting(classification: ClassificationContext) -> Props:
    return {
        "children": segments(
            "Count spectra by",
            COUNTING,
            classification.view,
            [("nearest", "Nearest class"), ("accepted", "Accepted by")],
        )
    }


@LIBRARY_PANEL.part("confusion-graph", COUNTING)
def draw_confusion(classification: ClassificationContext) -> Props:
    return {"figure": confusion_figure(classification.performance.card, classification.view[COUNTING] == "accepted")}


@action("remove-class")
def remove_class(context: Context, fields: Fields) -> View:
    visitor().check_space_for(0)
    name = fields.text("name")
    view = store_library(
        context.view,
        ClassificationContext.of(context).library.without(name, progress),
        change=f"Removed the class {name}.",
    )
    notify(f"Removed the class {name}. Back undoes it.")
    return view
