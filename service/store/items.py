"""Immutable versions of data sets, libraries and views, and the parts that they are made of."""

import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, TypeAlias

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, insert, select, update

from service.store import contents
from service.store.contents import Pieces, new_id
from service.store.schema import items, parts

Kind: TypeAlias = Literal["data set", "library", "view"]
Role: TypeAlias = Literal["own", "hand-out", "references", "unknowns", "contribution", "hand-in"]
"""Why an item is kept. Only what is "own" is listed and edited; the other roles are copies that a room holds.

A view's name is the page that it is on, and a handed-in view's summary is its comment.
"""

Part: TypeAlias = tuple[str, str | Pieces]
"""A part's name, with its bytes or the id of a content that is stored already."""

ID = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Item:
    kind: Kind
    owner: str
    name: str
    summary: str = ""
    simulated: bool = False
    role: Role = "own"
    room: str | None = None
    id: str = field(default_factory=new_id)
    family: str = field(default_factory=new_id)
    version: int = 0
    origin: str = field(default_factory=new_id)
    created: float = field(default_factory=time.time)

    def next_version(self) -> "Item":
        return replace(self, id=new_id(), created=time.time())

    def copy(self, owner: str, role: Role, room: str | None) -> "Item":
        return replace(self.next_version(), family=new_id(), owner=owner, role=role, room=room)


def add(db: Connection, item: Item, made_of: Sequence[Part]) -> Item:
    """Stores the item as the latest version in its family."""
    last = db.scalar(select(func.max(items.c.version)).where(items.c.family == item.family))
    item = replace(item, version=(last or 0) + 1)
    db.execute(insert(items), asdict(item))
    for position, (name, given) in enumerate(made_of):
        content = given if isinstance(given, str) else contents.write(db, given)
        db.execute(insert(parts), {"item": item.id, "name": name, "position": position, "content": content})
    return item


_BY_ID = select(items).where(items.c.id == bindparam("id"))


def find(db: Connection, id: str) -> Item | None:
    row = db.execute(_BY_ID, {"id": id}).first() if ID.fullmatch(id) else None
    return Item(**row._mapping) if row else None


def latest(db: Connection, *conditions: ColumnElement[bool]) -> list[Item]:
    """The last version in each family, newest first."""
    later = items.alias()
    superseded = exists().where(later.c.family == items.c.family, later.c.version > items.c.version)
    query = select(items).where(*conditions, ~superseded).order_by(items.c.created.desc(), items.c.id)
    return [Item(**row._mapping) for row in db.execute(query)]


def parts_of(db: Connection, id: str, *names: str) -> list[tuple[str, str]]:
    """The name and the content's id of each part that has one of those names."""
    query = select(parts).where(parts.c.item == id, parts.c.name.in_(names)).order_by(parts.c.position)
    return [(row.name, row.content) for row in db.execute(query)]


def read(db: Connection, id: str, name: str) -> bytearray:
    ((_, content),) = parts_of(db, id, name)
    return contents.read(db, content)


def rename(db: Connection, family: str, name: str) -> None:
    db.execute(update(items).where(items.c.family == family).values(name=name))


def remove(db: Connection, *conditions: ColumnElement[bool]) -> None:
    db.execute(delete(items).where(*conditions))
    contents.sweep(db)
