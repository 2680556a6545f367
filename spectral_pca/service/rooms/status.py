"""A room's status, which open pages ask for every few seconds to learn whether they have to be drawn again."""

from functools import cache
from typing import Any

from sqlalchemy import Integer, Select, bindparam, cast, func, select

from spectral_pca.service.access import Visitor
from spectral_pca.service.rooms import permissions
from spectral_pca.service.store import pools
from spectral_pca.service.store.schema import accepted_answers, answers, grades, items, members


def room_status(visitor: Visitor, room: str) -> dict[str, str]:
    """`pool` is the id of the pool's present state, and `room` is a digest of all that the visitor sees of the room."""
    asked = {"room": room, "person": visitor.person}
    with visitor.instance.database.reading() as db:
        row, pool = permissions.require_member(db, visitor, room), pools.newest(db, room).id
        facts = [row.name, row.closed, row.code, row.instructions, pool]
        facts += [tuple(db.execute(query, asked).one()) for query in _counts(visitor.is_instructor)]
    return {"pool": pool, "room": visitor.instance.sign("status", repr(facts))}


@cache  # building these queries takes longer than running them
def _counts(for_instructor: bool) -> list[Select[Any, Any]]:
    room, own = bindparam("room", type_=items.c.room.type), items.c.owner == bindparam("person")
    given = items.c.role.in_(["hand-out", "references", "unknowns"])
    in_room = select(func.count(), func.max(items.c.created)).where(items.c.room == room)
    ids = select(items.c.id).where(items.c.room == room)
    graded = ids if for_instructor else ids.where(own)
    counts = [
        in_room if for_instructor else in_room.where(given | own),
        select(func.count(), func.max(grades.c.created)).where(grades.c.item.in_(graded)),
        select(func.count(), func.max(accepted_answers.c.created)).where(accepted_answers.c.item.in_(ids)),
    ]
    if for_instructor:
        counts += [
            select(func.count(), func.sum(cast(members.c.removed, Integer))).where(members.c.room == room),
            select(func.count(), func.max(answers.c.created)).where(answers.c.item.in_(ids)),
        ]
    return counts
