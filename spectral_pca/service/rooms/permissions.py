"""The checks of permission that every function of a room starts with."""

from http import HTTPStatus
from typing import Any

from sqlalchemy import Connection, bindparam, select

from spectral_pca.service.access import Visitor
from spectral_pca.service.access.permissions import not_found
from spectral_pca.service.refusal import Refusal
from spectral_pca.service.store import items
from spectral_pca.service.store.schema import INSTRUCTOR, members, rooms

_ROOM = select(rooms).where(rooms.c.id == bindparam("room"))


def require_member(db: Connection, visitor: Visitor, room: str) -> Any:
    """Refuses all but the room's present members and the instructor. Returns the room's row."""
    row = db.execute(_ROOM, {"room": room}).first() if items.ID.fullmatch(room) else None
    if row is None or not visitor.in_room(db, room):
        raise not_found("room")
    return row


def require_open_room(db: Connection, visitor: Visitor, room: str) -> str:
    """Refuses whoever may not add to the room, such as a member once it is closed. Returns the visitor's person."""
    row = require_member(db, visitor, room)
    if row.closed and not visitor.is_instructor:
        raise Refusal(
            HTTPStatus.FORBIDDEN, f"The room “{row.name}” is closed. You can look at everything, but not change it."
        )
    return visitor.owner(db)


def require_instructor_of(db: Connection, visitor: Visitor, room: str) -> Any:
    """Refuses all but the instructor, and a room that doesn't exist. Returns the room's row."""
    require_instructor(visitor)
    return require_member(db, visitor, room)


def require_instructor(visitor: Visitor) -> None:
    if not visitor.is_instructor:
        raise Refusal(HTTPStatus.FORBIDDEN, "Only the instructor can do this.")


def member_names(db: Connection, room: str) -> dict[str, str]:
    """The name of each person who has ever been in the room, and the instructor's."""
    joined = db.execute(select(members).where(members.c.room == room))
    return {INSTRUCTOR: "Instructor"} | {member.person: member.name for member in joined}
