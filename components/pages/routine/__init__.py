"""Routine use: one spectrum and one saved model give one answer, which prints as a record of one page."""

from importlib import metadata

from dash import html
from dash.development.base_component import Component

from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import STORE, Page, Props, action
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.routine.answers import ANSWER_PARAMS, EXPECTED, RoutineContext
from spectral_pca.components.pages.routine.offers import choice_of_models
from spectral_pca.components.widgets.controls import (
    Behaviour,
    button,
    clears,
    edits,
    field,
    labelled,
    link_to,
    link_to_page,
    select,
    uploads,
)
from spectral_pca.components.widgets.local_time import full_time
from spectral_pca.components.widgets.panel import panel
from spectral_pca.components.widgets.results_panel import ResultsPanel, empty
from spectral_pca.components.widgets.tables import facts
from spectral_pca.components.workspace.links import PREDICT, ROUTINE, VERDICTS, example_key
from spectral_pca.components.workspace.saved_models import LIBRARIES
from spectral_pca.service.access import visitor
from spectral_pca.service.store.items import ModelKind

# Both are our choice: the first keeps the list usable, and the second keeps the record on one page.
_MOST_SPECTRA_LISTED = 200
_MOST_NOTES = 4
_UPLOADS = uploads(action="test-spectrum", form={}, separately=True)


def _empty_state(routine: RoutineContext) -> Component | None:
    ids = routine.view[params.UNKNOWNS]
    if not routine.models:
        if ids:
            return html.Div(choice_of_models(ids), className="offers")
        why = "The first page lists your saved libraries and calibrations. Choose one there, or drop a spectrum on it."
        return empty("No model is open", why, link_to("Go to the first page", View(), className="button primary"))
    if ids:
        routine.answer  # noqa: B018  (raises UserError if the model can't test the spectrum)
        return None
    opens = link_to_page(f"Open the {routine.models.kind}", routine.models.path, className="button")
    why = f"Drop its file anywhere on this page, to test it with “{routine.model_name}”."
    return empty("Test a spectrum", why, _upload_button("Choose a file", "primary"), opens)


def _recovery_buttons(routine: RoutineContext) -> list[Component]:
    if routine.view[EXPECTED] and routine.models is LIBRARIES:
        return [button("Identify it instead", clears(EXPECTED)), _upload_button("Test another spectrum")]
    others = button("Choose another model", clears(params.LIBRARY, params.CALIBRATION))
    return [_upload_button("Test another spectrum"), others] if routine.view[params.UNKNOWNS] else [others]


def _upload_button(label: str, kind: str = "") -> Component:
    if visitor().may_upload:
        return button(label, _UPLOADS, kind, "upload")
    return link_to_page("Join a room to upload your own", "/lab")


PANEL = ResultsPanel("routine", RoutineContext, (*ANSWER_PARAMS, STORE), _empty_state, _recovery_buttons)


def layout() -> Component:
    record = [
        html.Div(id="routine-answer", role="status"),
        html.Div(id="routine-facts"),
        panel("routine-fit", "Spectrum and fit", tools=("zoom",)),
        html.Div([html.Span("Tested by"), html.Span("Checked by")], className="signatures"),
    ]
    why = "The last file was not tested. The previous answer is hidden, so that it can't be taken for this file's."
    shows: Behaviour = {"data-shows-previous": ""}
    untested = empty(
        "No answer",
        why,
        button("Choose a file", _UPLOADS, "primary", "upload"),
        button("Show the previous answer", shows),
    )
    results = PANEL.layout(
        html.Div(id="routine-controls"),
        html.Article(record, className="card record"),
        html.Div(untested, className="untested"),
    )
    heading = html.H1("Test a spectrum", className="unseen")
    return html.Div([heading, *results], className="method-view tab-view routine", **_UPLOADS)


PAGES = (Page(ROUTINE, "Test a spectrum", layout, needs_data=False),)


@PANEL.part("routine-controls")
def draw_controls(routine: RoutineContext) -> Props:
    view, names, choices = routine.view, routine.batch.spectra.names, []
    if len(names) > 1:
        rows = sorted({*range(min(len(names), _MOST_SPECTRA_LISTED)), routine.index})
        options = [(str(row), names[row]) for row in rows]
        choices.append(field("Spectrum", select(edits(params.SELECTED), options, str(routine.index))))
    if routine.models is LIBRARIES:
        classes = [("", "Any class"), *((name, name) for name in routine.library.names)]
        levels = [(params.LEVEL.write(level), f"{level} %") for level in params.LEVELS]
        choices.append(field("Should be", select(edits(EXPECTED), classes, view[EXPECTED])))
        choices.append(field("Confidence", select(edits(params.LEVEL), levels, view.text(params.LEVEL))))
    prints: Behaviour = {"data-print": ""}
    buttons = [
        button("Other models", clears(params.LIBRARY, params.CALIBRATION, EXPECTED), "quiet"),
        link_to_page("Details", VERDICTS if routine.models is LIBRARIES else PREDICT, className="button quiet"),
        button("Print", prints),
        _upload_button("Next spectrum", "primary"),
    ]
    return {"children": [*choices, html.Div(buttons, className="row ends")]}


@PANEL.part("routine-answer")
def draw_answer(routine: RoutineContext) -> Props:
    answer = routine.answer
    children = [
        html.P(f"{routine.spectrum.names[0]} · {answer.question}", className="question"),
        html.H1(answer.headline),
        html.P(answer.caution, className="caution") if answer.caution else None,
        html.P(answer.reason),
    ]
    return {"children": children, "className": f"answer {answer.tone}"}


@PANEL.part("routine-facts")
def draw_facts(routine: RoutineContext) -> Props:
    assert routine.models is not None
    kind, batch = routine.models.kind, routine.batch
    pairs = [
        ("Date", full_time()),
        ("File", routine.file_name + (" (simulated)" if batch.simulated else "")),
        (kind.capitalize(), routine.model_name),
        *_version(kind, routine.view[routine.models.entry]),
        *((name, value) for name, value in routine.answer.facts if value),
        ("Program", f"Spectral PCA {metadata.version('spectral-pca')}"),
    ]
    notes = [*routine.answer.notes, *batch.notes]
    more = [f"And {len(notes) - _MOST_NOTES:,} more, under Details."] if len(notes) > _MOST_NOTES else []
    listed_notes = html.Ul([html.Li(note) for note in (*notes[:_MOST_NOTES], *more)], **labelled("Notes"))
    return {"children": [facts(pairs), listed_notes if notes else None]}


def _version(kind: ModelKind, id_: str) -> list[tuple[str, str | Component]]:
    """The checksum is the same in every copy of a version, such as a hand-out."""
    if example_key(id_):
        return [("Version", "The simulated example")]
    stored = visitor().open_file(kind, id_)
    return [("Version", f"{stored.version}, checksum {stored.checksum}"), ("Saved", full_time(stored.time))]


@PANEL.part("routine-fit-graph")
def draw_fit(routine: RoutineContext) -> Props:
    return {"figure": routine.answer.figure}


@action("test-spectrum")
def take_spectrum(context: Context, fields: Fields) -> View:
    """The model, the level and the class that is expected stay, so that a series of samples needs one drop each."""
    dataset = visitor().open(fields.text("id"))
    notify(*(f"Left out: {reason}" for reason in dataset.refused[:_MOST_NOTES]))
    return context.view.without(params.SELECTED).having(params.UNKNOWNS, dataset.id)
