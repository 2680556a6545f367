"""The instructor's form for making blind unknowns from a data set."""

import itertools
import secrets

import numpy as np
from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.arrays import Vector
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import FILE, Spectra, as_text, is_numeric
from spectral_pca.analysis.core.wording import count, listed, number
from spectral_pca.analysis.examples import EXAMPLES
from spectral_pca.analysis.pca.specimens import NO_REPLICATES
from spectral_pca.components.figures.colouring import default_colour_column
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import STORE, Page, Props, action, part
from spectral_pca.components.framework.view import View, text
from spectral_pca.components.pages.lab.cards import note, tick
from spectral_pca.components.pages.lab.place import BLINDING, LAB, ROOM, back_to, in_room, only_for, room_of
from spectral_pca.components.widgets.controls import (
    button,
    edits,
    field,
    form,
    labelled,
    runs,
    select,
    text_input,
    uploads,
)
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms import hand_outs, unknowns
from spectral_pca.service.rooms.room import Room, open_room
from spectral_pca.service.rooms.specimens import specimens_of

HIDDEN = text("hide")
REPLICATES = text("together")
_NAMES = "-"
_USUAL_NUMBER = 6  # our choice
_WHY_UNUSABLE = (
    "A spectrum is ruled out if it or a replicate has no label, is an unknown already, or has been open to students"
    " with its label in any room."
)


def layout() -> Component:
    return html.Div(id="blinding", className="lab narrow")


def take_data(context: Context, fields: Fields) -> View:
    return (
        View(BLINDING).having(ROOM, context.view[ROOM]).having(params.DATA, fields.text("id") or fields.text("value"))
    )


PAGE = Page(
    BLINDING,
    "Make blind unknowns",
    layout,
    needs_data=False,
    takes_data=take_data,
    uses_one_spectrum=lambda context: True,
)


@part("blinding", follows=[STORE, ROOM, HIDDEN, REPLICATES, params.DATA, params.SELECTED])
def draw_form(context: Context) -> Props:
    if not visitor().is_instructor or not (room := room_of(context)):
        return {"children": html.Div(only_for("the instructor of a room"), className="entrance")}
    why = f"“{room.name}” gets a shuffled copy under new names, without labels, notes or files."
    body = [_source(context), *([_choices(context, room)] if context.has_data else [])]
    return {
        "children": [
            back_to(room),
            html.Header([html.H1("Make blind unknowns"), html.P(why, className="muted")], className="room-bar"),
            html.Div(body, className="card padded stacked"),
        ]
    }


def _source(context: Context) -> Component:
    options = {
        **({context.dataset.id: context.dataset.name} if context.has_data else {"": "Choose…"}),
        **{each.id: each.name for each in visitor().recent()},
        **{f"example-{key}": f"{each.title} (example)" for key, each in EXAMPLES.items()},
    }
    chooser = field("Data set", select(runs("open"), options.items(), context.view[params.DATA]))
    return html.Div([chooser, button("Upload", uploads(form={}), "", "upload")], className="in-line")


def _choices(context: Context, room: Room) -> Component:
    spectra, column = context.spectra, _column(context)
    try:
        available = _available(context, room)
    except UserError as error:
        return note(str(error), kind="caution")
    columns = [*((name, name) for name in spectra.metadata), (_NAMES, "The samples' names")]
    public = note("Anyone can open the examples with their labels, so use them for practice only.", kind="caution")
    return form(
        runs("make-unknowns", room=room.id),
        public if context.dataset.id.startswith("example-") else None,
        field("What students have to find", select(edits(HIDDEN), columns, column or _NAMES)),
        *_answers(spectra, column),
        *_replicates(context),
        _which(context, available),
        tick("Hand out the other samples with their labels, to learn from", "rest", on=True),
        _columns_to_keep(spectra, column),
        field("Name", text_input({}, _unused_name(room), name="name", required=True)),
        button("Make the unknowns", {}, "primary", type="submit"),
        className="stacked",
        id=f"blinding-of:{context.dataset.id}",  # with a new id, ticks set for another data set are cleared
    )


def _answers(spectra: Spectra, column: str | None) -> list[Component]:
    """What the right answers are, and how the students' are judged."""
    labels = sorted(set(_labels(spectra, column)) - {""})
    if not (column and labels and is_numeric(spectra.metadata[column])):
        typed = tick("Students type their answers, instead of choosing from a list of these labels", "free-text")
        return [html.Small(f"{count(len(labels), 'answer')}: {listed(labels)}"), typed]
    values = np.array(labels, dtype=float)
    tolerance = text_input({}, _usual_tolerance(values), name="tolerance", inputMode="decimal")
    span = f"Numbers from {number(values.min())} to {number(values.max())}"
    return [html.Small(span), field("An answer is right within (% of the true value)", tolerance)]


def _usual_tolerance(values: Vector) -> str:
    """5 %, but at most a tenth of the values' range, so that one guess isn't right for them all. The rule is ours."""
    tenth = 10 * np.ptp(values) / np.abs(values).max() if np.ptp(values) else np.inf
    return f"{min(5, tenth):.1g}"


def _replicates(context: Context) -> list[Component]:
    spectra, chosen = context.spectra, _replicate_column(context)
    options = [
        ("", "Recognise them"),
        *((name, f"Same “{name}”") for name in spectra.metadata),
        (NO_REPLICATES, "None"),
    ]
    specimens = specimens_of(context.dataset, _column(context), chosen)
    found = "Every spectrum counts as a specimen of its own."
    if specimens.has_replicates:
        found = (
            f"{count(len(specimens), 'specimen')}: {specimens.source} are taken as replicates."
            " The replicates of an unknown become unknowns too."
        )
    return [field("Replicates", select(edits(REPLICATES), options, chosen)), html.Small(found)]


def _columns_to_keep(spectra: Spectra, asked: str | None) -> Component | None:
    """The browser remembers a tick by its place in the list, so the asked column keeps its place and is only hidden."""
    names = [name for name in spectra.metadata if name != FILE]
    ticks: list[Component] = [html.Div(tick(name, f"keep {name}"), hidden=name == asked) for name in names]
    return html.Div(_group("Columns that the unknowns keep", ticks), hidden=not set(names) - {asked})


def _which(context: Context, available: list[list[str]]) -> Component:
    total, usable, chosen = len(context.spectra), sum(map(len, available)), _selected(context)
    usual = str(max(min(_USUAL_NUMBER, len(available) // 2), 1))
    how_many = text_input(labelled("How many to draw"), usual, name="number", inputMode="numeric", size=4)
    at_random = "Specimens drawn at random:" if usable > len(available) else "Drawn at random:"
    drawn = html.Div([tick(at_random, "which", "random", not chosen, "radio"), how_many], className="row")
    selected = (
        tick(f"The {len(chosen)} selected: {listed(chosen, 4)}", "which", "selected", True, "radio")
        if chosen
        else html.Small("To choose them yourself, select them on Explore, and open Class in the top bar.")
    )
    every = tick(
        f"All {total:,}" if usable == total else f"All {usable:,} that can be used", "which", "all", kind="radio"
    )
    others = html.Small(
        f"{total - usable:,} of the {total:,} spectra can't become unknowns. {_WHY_UNUSABLE}", hidden=usable == total
    )
    return _group("Which samples", [drawn, every, selected, others])


def _group(title: str, controls: list[Component]) -> Component:
    return html.Fieldset([html.Legend(title), *controls])


def _column(context: Context) -> str | None:
    wanted = context.view[HIDDEN]
    if wanted == _NAMES:
        return None
    return wanted if wanted in context.spectra.metadata else default_colour_column(context.spectra)


def _labels(spectra: Spectra, column: str | None) -> list[str]:
    return as_text(spectra.metadata[column]) if column else list(spectra.names)


def _selected(context: Context) -> list[str]:
    return [context.spectra.names[row] for row in context.selected if row < len(context.spectra)]


def _replicate_column(context: Context) -> str:
    wanted = context.view[REPLICATES]
    return wanted if wanted == NO_REPLICATES or wanted in context.spectra.metadata else ""


def _available(context: Context, room: Room) -> list[list[str]]:
    """The specimens that have a label and can still become unknowns, each as the names of its replicates."""
    column = _column(context)
    label_of = dict(zip(context.spectra.names, _labels(context.spectra, column), strict=True))
    found = unknowns.available_specimens(visitor(), room.id, context.dataset.id, column, _replicate_column(context))
    return [names for names in found if all(label_of[name] for name in names)]


def _names_in(room: Room) -> list[str]:
    return [each.name for each in unknowns.list_unknowns(visitor(), room.id)]


def _unused_name(room: Room) -> str:
    taken = _names_in(room)
    numbered = (f"Unknowns, set {place}" for place in itertools.count(len(taken) + 1))
    return next(name for name in numbered if name not in taken) if taken else "Unknowns"


def _samples(context: Context, room: Room, fields: Fields) -> list[str]:
    which, typed = fields.text("which"), fields.text("number").strip()
    if which == "selected":
        if not (selected := _selected(context)):
            raise UserError("No samples are selected.")
        return selected
    if not (specimens := _available(context, room)):
        raise UserError(f"None of these spectra can become unknowns. {_WHY_UNUSABLE} Choose another data set.")
    if which == "random":
        if not (typed.isdecimal() and len(typed) < 10 and 1 <= int(typed) <= len(specimens)):
            raise UserError(f"“{typed[:20]}” samples can't be drawn. Type a whole number from 1 to {len(specimens):,}.")
        specimens = secrets.SystemRandom().sample(specimens, int(typed))
    return [name for names in specimens for name in names]


def _tolerance(typed: str) -> float:
    try:
        share = float(typed.replace(",", ".").strip(" %") or 0) / 100
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise UserError(f"The tolerance is “{typed[:20]}”. Type a percentage from 0 to 100.")
    return share


@action("make-unknowns")
def make_unknowns(context: Context, fields: Fields) -> View:
    room, column = open_room(visitor(), fields.text("room")), _column(context)
    if (name := fields.text("name").strip()) in _names_in(room):  # as when the form is sent again after a lost reply
        raise UserError(
            f"“{room.name}” already has the unknowns “{name}”, which are on the Lab page. To make another set, give it"
            " another name."
        )
    before = hand_outs.list_hand_outs(visitor(), room.id)
    made = unknowns.make_unknowns(
        visitor(),
        room.id,
        context.dataset.id,
        column,
        _samples(context, room, fields),
        name=name,
        keep=[kept for kept in context.spectra.metadata if kept != column and fields.text(f"keep {kept}")],
        hand_out_rest=bool(fields.text("rest")),
        tolerance=_tolerance(fields.text("tolerance")),
        replicate_column=_replicate_column(context),
        from_list=not fields.text("free-text"),
    )
    notify(f"“{room.name}” has {count(len(made.samples), 'new unknown')} to answer.")
    if made.tolerance is None and not made.choices and not fields.text("free-text"):
        notify(
            "Students will type their answers, because a list would give the answer away or have more than"
            f" {unknowns.MOST_CHOICES} labels."
        )
    after = hand_outs.list_hand_outs(visitor(), room.id)
    if changed := [f"“{each.name}”" for each in before if each not in after]:
        notify(f"They were taken out of {listed(changed)}, which no student has seen yet.")
    return in_room(room, LAB)
