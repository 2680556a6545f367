"""Views that members hand in with a comment, and the form in which the instructor marks them."""

from dash import html
from dash.development.base_component import Component

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.wording import count
from spectral_pca.components.framework import params
from spectral_pca.components.framework.context import Context
from spectral_pca.components.framework.fields import Fields
from spectral_pca.components.framework.notices import notify
from spectral_pca.components.framework.parts import action
from spectral_pca.components.framework.view import View
from spectral_pca.components.pages.lab.cards import card, rows
from spectral_pca.components.pages.lab.place import HAND_IN, LAB, file_of, in_room, without_lab
from spectral_pca.components.widgets.badges import badge
from spectral_pca.components.widgets.controls import (
    Behaviour,
    button,
    field,
    form,
    labelled,
    link_to,
    text_area,
    text_input,
)
from spectral_pca.components.widgets.local_time import local_time
from spectral_pca.service.access import visitor
from spectral_pca.service.rooms import hand_ins
from spectral_pca.service.rooms.answers import author_token
from spectral_pca.service.rooms.hand_ins import HandIn
from spectral_pca.service.rooms.room import Room, open_room
from spectral_pca.service.store.pools import State

MOST_LISTED = 300  # our choice


def section(room: Room) -> Component:
    handed_in = hand_ins.list_hand_ins(visitor(), room.id)
    items = [_row(room, each) for each in handed_in[:MOST_LISTED]]
    if not visitor().is_instructor:
        how = "To hand in what you see on any page, with a comment, open Class in the top bar."
        return card("Your hand-ins", rows(items, how))
    people = count(len({each.student for each in handed_in}), "person", "people")
    cut = f"; the latest {MOST_LISTED} are listed" if len(handed_in) > MOST_LISTED else ""
    table = html.A("CSV", href=file_of(room, "hand-ins.csv"), className="button small icon icon-download")
    return card(
        "Hand-ins",
        rows(items, "Students hand in a view with a comment, from Class in the top bar."),
        tools=[table] if items else [],
        remark=f"{len(handed_in):,} from {people}{cut}" if items else "",
    )


def _row(room: Room, each: HandIn) -> Component:
    page = each.page.partition("/")[0].capitalize() or "Explore"
    title = html.Strong([each.student, html.Span(f" · {page}", className="muted")])
    comment = html.P(each.comment or "No comment", className="comment" if each.comment else "muted")
    feedback, mark = _feedback(each), _mark(each)
    if visitor().is_instructor:  # whose Lab page may be on the projector
        feedback, mark = None, badge("Marked", "good") if each.mark or each.feedback else None
    return html.Li(
        [html.Div([title, comment, feedback]), mark, local_time(each.time), link_to_hand_in("Open", room, each)]
    )


def link_to_hand_in(label: str, room: Room, each: HandIn) -> Component:
    """Opens the view, and the Class menu with its comment and mark."""
    mark = f", marked {each.mark}" if each.mark else ""
    behaviour: Behaviour = {"data-opens-class": ""} | labelled(f"Open the hand-in of {each.student}{mark}")
    return link_to(label, _view(room, each), className="button small", **behaviour)


def _mark(each: HandIn) -> Component | None:
    return badge(f"Mark: {each.mark}", "good") if each.mark else None


def _feedback(each: HandIn) -> Component | None:
    return html.P([html.B("Feedback: "), each.feedback], className="feedback") if each.feedback else None


def _view(room: Room, each: HandIn) -> View:
    return in_room(room, f"/{each.page}").having(params.STORED_LINK, each.id).having(HAND_IN, each.id)


def marking(room: Room, view: View) -> Component | None:
    """The student, comment and mark of the hand-in that is on screen, with links to the previous and the next."""
    handed_in = hand_ins.list_hand_ins(visitor(), room.id)[::-1] if view[HAND_IN] else []
    place = next((place for place, each in enumerate(handed_in) if each.id == view[HAND_IN]), None)
    if place is None:
        return None
    steps = [
        link_to(label, _view(room, handed_in[to]), className="button small")
        for label, to in (("Previous", place - 1), ("Next", place + 1))
        if 0 <= to < len(handed_in)
    ]
    shown = handed_in[place]
    title = html.Strong(f"Hand-in {place + 1} of {len(handed_in)}: {shown.student}")
    grade = [_grading_form(room, shown)] if visitor().is_instructor else [_mark(shown), _feedback(shown)]
    return html.Div([title, html.P(shown.comment), *grade, html.Div(steps, className="row")], className="marking")


def _grading_form(room: Room, each: HandIn) -> Component:
    """assets/pages/lab/marks.mjs saves the fields that are changed."""
    return form(
        {"data-grades": each.id, "data-room": room.id, "data-student": each.student},
        field("Mark", text_input({}, each.mark, name="mark", maxLength=hand_ins.LONGEST_MARK)),
        field("Feedback", text_area(each.feedback, name="feedback", rows=3, maxLength=hand_ins.LONGEST_COMMENT)),
        button("Save the mark", {}, "primary", type="submit"),
        id=f"grade-of:{each.id}",  # with a new id, the fields don't keep what was typed for the previous hand-in
    )


def shows_work(view: View) -> bool:
    return bool(without_lab(view).texts) and not view.path.startswith(LAB)


@action("grade-hand-in")
def grade_hand_in(context: Context, fields: Fields) -> View:
    room = open_room(visitor(), fields.text("room"))
    mark, feedback = (fields.text(name) if name in fields.sent else None for name in ("mark", "feedback"))
    graded = hand_ins.grade_hand_in(visitor(), room.id, fields.text("id"), mark, feedback)
    notify(f"Saved. {graded.student} can see the mark and feedback in “{room.name}”.")
    return context.view


@action("hand-in")
def hand_in(context: Context, fields: Fields) -> View:
    if not shows_work(context.view):
        raise UserError("Open the view that you want to hand in first.")
    if fields.text("author") not in ("", author_token(visitor())):
        raise UserError(
            "Nothing was handed in, because another student has signed in to this browser since this tab was opened."
            " Open your personal link in a new tab and try again, or reload this tab to work as that student."
        )
    view = without_lab(context.view).having(params.FROZEN, bool(State.parse(context.view[params.DATA])))
    hand_ins.hand_in(visitor(), fields.text("room"), view.query, fields.text("comment"), view.path)
    room = open_room(visitor(), fields.text("room"))
    notify(f"Handed in to “{room.name}”. You can open it again from the Lab page.")
    return context.view
