"""Views that students hand in with a comment, and their marks. Only the instructor and the student see them."""

import json
import time
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.io.export.tables import csv_bytes
from spectral_pca.service import typed
from spectral_pca.service.access import Visitor
from spectral_pca.service.access.permissions import not_found
from spectral_pca.service.access.records import utc_time
from spectral_pca.service.rooms import permissions, views
from spectral_pca.service.store import data_sets, encoding, items, schema
from spectral_pca.service.store.items import Item

# All three limits are our choice. Feedback can be as long as a comment.
LONGEST_COMMENT = 5_000
LONGEST_MARK = 20
MOST_HAND_INS = 100


@dataclass(frozen=True)
class HandIn:
    """`id` is a token for the visitor's `recall_link`, and `link` opens the view by it.

    `person` is the student's id and `student` their name. `mark` and `feedback` are empty until it is marked.
    """

    id: str
    person: str
    student: str
    comment: str
    page: str
    link: str
    time: datetime
    mark: str = ""
    feedback: str = ""


def hand_in(visitor: Visitor, room: str, query: str, comment: str, page: str = "") -> HandIn:
    """Stores the view with its data as they are now. `query` is the whole view, not the token of a short link.

    The same view with the same comment is stored once, since a student who gets no reply hands it in again.
    """
    comment, page = typed.paragraph(comment, "The comment", LONGEST_COMMENT), views.checked_page(page)
    with visitor.instance.database.writing() as db:
        person = permissions.require_open_room(db, visitor, room)
        copies = {item.id: _copy_into_room(db, visitor, room, item).id for item in visitor.named_in(db, query)}
        query = views.pointing_at(query, copies)
        id = visitor.instance.sign("hand-in", json.dumps([room, person, page, query, comment]))
        if not (view := items.find(db, id)):
            if sum(item.owner == person for item in _views(db, room)) >= MOST_HAND_INS:
                raise UserError(f"You have handed in {MOST_HAND_INS} views in this room, which is the limit.")
            view = Item("view", person, page, summary=comment, role="hand-in", room=room, id=id)
            visitor.store(db, view, [("view", encoding.pack_json(query))])
        return _hand_in(visitor, view, permissions.member_names(db, room))


def list_hand_ins(visitor: Visitor, room: str) -> list[HandIn]:
    """A member's own, or for the instructor all, newest first."""
    with visitor.instance.database.reading() as db:
        permissions.require_member(db, visitor, room)
        names = permissions.member_names(db, room)
        seen = [item for item in _views(db, room) if visitor.is_instructor or item.owner == visitor.person]
        in_room = select(schema.grades).join(schema.items).where(schema.items.c.room == room)
        grades = {row.item: (row.mark, row.feedback) for row in db.execute(in_room)}
    return [_hand_in(visitor, item, names, *grades.get(item.id, ())) for item in seen]


def grade_hand_in(visitor: Visitor, room: str, id: str, mark: str | None, feedback: str | None) -> HandIn:
    """Replaces a hand-in's mark and feedback. None keeps the stored one, which another tab may have saved.

    A mark is text, so that any scale can be used: 8, 80 % or B+.
    """
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        if not (view := next((item for item in _views(db, room) if item.id == id), None)):
            raise not_found("hand-in")
        stored = db.execute(select(schema.grades).where(schema.grades.c.item == id)).first()
        old_mark, old_feedback = (stored.mark, stored.feedback) if stored else ("", "")
        mark = old_mark if mark is None else typed.paragraph(mark, "The mark", LONGEST_MARK)
        feedback = old_feedback if feedback is None else typed.paragraph(feedback, "The feedback", LONGEST_COMMENT)
        db.execute(delete(schema.grades).where(schema.grades.c.item == id))
        db.execute(insert(schema.grades).values(item=id, mark=mark, feedback=feedback, created=time.time()))
        return _hand_in(visitor, view, permissions.member_names(db, room), mark, feedback)


def hand_ins_csv(visitor: Visitor, room: str) -> bytes:
    permissions.require_instructor(visitor)
    handed_in = reversed(list_hand_ins(visitor, room))
    rows = ([each.student, f"{each.time:%Y-%m-%d %H:%M:%S}", each.comment, each.link] for each in handed_in)
    return csv_bytes(["student", "time (UTC)", "comment", "link"], rows)


def _views(db: Connection, room: str) -> list[Item]:
    table = schema.items.c
    return items.latest(db, table.room == room, table.role == "hand-in", table.kind == "view")


def _copy_into_room(db: Connection, visitor: Visitor, room: str, item: Item) -> Item:
    """A copy that shares every stored byte, and stays when the student deletes the original."""
    if item.kind == "view":
        raise UserError("Open the link first, and hand in the view that it shows.")
    if item.room not in (None, room):
        raise UserError(f"“{item.name}” belongs to another room, so it can't be handed in here.")
    id = visitor.instance.sign("hand-in", f"{room} {visitor.person} {item.id}")
    made_of = items.parts_of(db, item.id, data_sets.MATRIX, data_sets.LABELS, item.kind)
    copy = replace(item.copy(visitor.owner(db), "hand-in", room), id=id)
    return items.find(db, id) or visitor.store(db, copy, [*made_of, *visitor.files_for_hand_in(db, item)])


def _hand_in(visitor: Visitor, view: Item, names: dict[str, str], mark: str = "", feedback: str = "") -> HandIn:
    link = f"{visitor.address}{view.name}?link={view.id}"
    student, made = names[view.owner], utc_time(view.created)
    return HandIn(view.id, view.owner, student, view.summary, view.name, link, made, mark, feedback)
