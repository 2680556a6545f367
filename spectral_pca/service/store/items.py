"""Items: the stored versions of data sets, libraries, calibrations and views, and the parts that they are made of.

An item's contents never change. The versions of one data set or library form a *family*. All versions and copies of
one upload have the same *origin*.
"""

import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, TypeAlias, get_args

from sqlalchemy import ColumnElement, Connection, bindparam, delete, exists, func, insert, select, true, update

from spectral_pca.service.store import contents
from spectral_pca.service.store.contents import Named, Pieces, new_id
from spectral_pca.service.store.schema import items, parts

ModelKind: TypeAlias = Literal["library", "calibration"]
Kind: TypeAlias = Literal["data set", "view"] | ModelKind
"""A new kind needs no migration. `Visitor.add_file` and `open_file` handle any kind that is one file."""

Role: TypeAlias = Literal["own", "hand-out", "references", "unknowns", "contribution", "hand-in"]
"""Why an item is kept. Only a person's "own" items are listed and edited. The others are copies that a room holds.

For a view, `name` holds the page that it shows. For a handed-in view, `summary` holds the student's comment.
"""

Part: TypeAlias = tuple[str, str | Pieces | Named]
"""A part's name, with its bytes or the id of a content that is stored already."""

MODEL_KINDS: tuple[ModelKind, ...] = get_args(ModelKind)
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
    based_on: int = 0
    change: str = ""
    undone: bool = False

    def next_version(self, change: str = "") -> "Item":
        return replace(self, id=new_id(), created=time.time(), based_on=self.version, change=change, undone=False)

    def copy(self, owner: str, role: Role, room: str | None) -> "Item":
        first = self.next_version(f"Copied from “{self.name}”.")
        return replace(first, family=new_id(), based_on=0, owner=owner, role=role, room=room)


def add(db: Connection, item: Item, item_parts: Sequence[Part]) -> Item:
    """Stores the item as the latest version in its family."""
    last = db.scalar(select(func.max(items.c.version)).where(items.c.family == item.family))
    item = replace(item, version=(last or 0) + 1)
    db.execute(insert(items), asdict(item))
    for position, (name, given) in enumerate(item_parts):
        content = given if isinstance(given, str) else contents.write(db, given)
        db.execute(insert(parts), {"item": item.id, "name": name, "position": position, "content": content})
    return item


_BY_ID = select(items).where(items.c.id == bindparam("id"))


def find(db: Connection, id: str) -> Item | None:
    row = db.execute(_BY_ID, {"id": id}).first() if ID.fullmatch(id) else None
    return Item(**row._mapping) if row else None


def latest(db: Connection, *conditions: ColumnElement[bool]) -> list[Item]:
    """The current version in each family, which is the last that is not undone. The newest come first."""
    later = items.alias()
    superseded = exists().where(later.c.family == items.c.family, later.c.version > items.c.version, ~later.c.undone)
    query = select(items).where(*conditions, ~items.c.undone, ~superseded)
    return [Item(**row._mapping) for row in db.execute(query.order_by(items.c.created.desc(), items.c.id))]


_CURRENT = (
    select(items)
    .where(items.c.family == bindparam("family"), ~items.c.undone)
    .order_by(items.c.version.desc())
    .limit(1)
)


def current(db: Connection, family: str) -> Item:
    return Item(**db.execute(_CURRENT, {"family": family}).one()._mapping)


def versions(db: Connection, family: str) -> list[Item]:
    query = select(items).where(items.c.family == family).order_by(items.c.version)
    return [Item(**row._mapping) for row in db.execute(query)]


def parts_of(db: Connection, id: str, *names: str) -> list[tuple[str, str]]:
    """The name and the content's id of each part that has one of those names. With no names, of all parts."""
    query = select(parts).where(parts.c.item == id, parts.c.name.in_(names) if names else true())
    return [(row.name, row.content) for row in db.execute(query.order_by(parts.c.position))]


def read(db: Connection, id: str, name: str) -> bytearray:
    """The bytes of the item's parts of that name, joined in order."""
    first, *others = [content for _, content in parts_of(db, id, name)]
    whole = contents.read(db, first)
    for content in others:
        whole += contents.read(db, content)
    return whole


def rename(db: Connection, family: str, name: str) -> None:
    db.execute(update(items).where(items.c.family == family).values(name=name))


def remove(db: Connection, *conditions: ColumnElement[bool]) -> None:
    """Deletes the items. The space that they took is freed after the transaction."""
    db.execute(delete(items).where(*conditions))
    contents.request_sweep(db)
