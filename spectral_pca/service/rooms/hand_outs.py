"""What the instructor gives a room: data sets, references, models and a view to start from.

Each is a copy that belongs to the room. It has neither the original files nor the notes on reading them, and it never
holds a blind unknown.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

import numpy as np
from sqlalchemy import Connection, select

from spectral_pca.analysis.core.arrays import Mask
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.names import distinct
from spectral_pca.service.access import Entry, Visitor
from spectral_pca.service.access.permissions import not_found
from spectral_pca.service.access.records import summary_of, utc_time
from spectral_pca.service.rooms import exposure, permissions, views
from spectral_pca.service.rooms.exposure import Search
from spectral_pca.service.rooms.known_samples import known_samples
from spectral_pca.service.rooms.room import list_rooms
from spectral_pca.service.store import data_sets, encoding, fingerprints, items, schema
from spectral_pca.service.store.contents import new_id
from spectral_pca.service.store.encoding import Body
from spectral_pca.service.store.items import Item, Kind, Part, Role
from spectral_pca.service.store.schema import INSTRUCTOR, unknowns

_ROLES = ("hand-out", "references")
_ITEM = schema.items.c


@dataclass(frozen=True)
class HandOut:
    """`id` opens with the visitor's `open`, or for a model with `open_file`."""

    id: str
    kind: Literal["references"] | Kind
    name: str
    summary: str
    time: datetime


@dataclass(frozen=True)
class StartingView:
    """`id` is a token for the visitor's `recall_link`, since `query` may be too long for a URL."""

    id: str
    page: str
    query: str

    def shows(self, id: str) -> bool:
        return id in self.query


def hand_out(visitor: Visitor, room: str, id: str, as_references: bool = False) -> HandOut:
    """Hands out a model, or a data set without any blind unknowns in it. Doing it twice changes nothing."""
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        if as_references or ((item := items.find(db, id)) and item.kind in items.MODEL_KINDS):
            return _hand_out(_copy_whole(db, visitor, room, id, "references" if as_references else "hand-out"))
        return _hand_out(copy_without_unknowns(db, visitor, room, id)[0])


def list_hand_outs(visitor: Visitor, room: str) -> list[HandOut]:
    with visitor.instance.database.reading() as db:
        permissions.require_member(db, visitor, room)
        return [_hand_out(item) for item in _handed_out(db, room)]


def handed_out_to(visitor: Visitor, kind: Kind = "data set") -> list[Entry]:
    """For menus: the hand-outs and blind unknowns of the visitor's open rooms. `owner` is the room's name."""
    names = {each.id: each.name for each in list_rooms(visitor) if not each.closed}
    if not names:
        return []
    with visitor.instance.database.reading() as db:
        found = items.latest(db, _ITEM.room.in_(names), _ITEM.role.in_([*_ROLES, "unknowns"]), _ITEM.kind == kind)
    return [Entry(item.id, item.name, item.summary, utc_time(item.created), names[str(item.room)]) for item in found]


def withdraw(visitor: Visitor, room: str, id: str) -> None:
    """Deletes a hand-out, the starting view, or blind unknowns with their answers.

    A starting view that shows what is withdrawn is deleted with it. What members could see stays on record.
    """
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        item = items.find(db, id)
        if item is None or item.room != room or item.role not in (*_ROLES, "unknowns"):
            raise not_found("hand-out")
        family = _ITEM.family == item.family
        versions = db.scalars(select(_ITEM.id).where(family)).all()
        exposure.record_before_removal(db, visitor.instance.settings.limits, room, family)
        items.remove(db, family)
        if (start := _starting_view(db, room)) and any(map(start.shows, versions)):
            items.remove(db, _ITEM.id == start.id)


def set_starting_view(visitor: Visitor, room: str, query: str, page: str = "") -> None:
    """Also hands out what the view shows. `query` is the whole view, and not the token of a stored link."""
    page, entries = views.checked_page(page), views.entries_of(query)
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        copies = {}
        for item in visitor.named_in(db, query):
            if item.room == room and item.role in (*_ROLES, "unknowns"):
                continue
            if item.id == entries.get("references"):
                copy = _copy_whole(db, visitor, room, item.id, "references")
            elif item.id == entries.get("data"):
                copy, is_unknown = copy_without_unknowns(db, visitor, room, item.id)
                query = views.without_rows(query, is_unknown)
            else:
                copy = _copy_whole(db, visitor, room, item.id, "hand-out")
            copies[item.id] = copy.id
        _store_starting_view(db, visitor, room, page, views.pointing_at(query, copies))


def starting_view(visitor: Visitor, room: str) -> StartingView | None:
    with visitor.instance.database.reading() as db:
        permissions.require_member(db, visitor, room)
        return _starting_view(db, room)


def copy_without_unknowns(db: Connection, visitor: Visitor, room: str, id: str, name: str = "") -> tuple[Item, Mask]:
    """Hands out a data set. Returns the room's copy, and the rows that were left out because they are unknowns."""
    item, data = visitor.data_set(db, id)
    search = Search(db, visitor.instance.settings.limits, room, item, data.spectra)
    matches = search.among_unknowns()
    is_unknown = search.rows_in(matches)
    if is_unknown.all() or not is_unknown.any():
        return _copy_whole(db, visitor, room, id, "hand-out"), is_unknown
    spectra, origin = search.source
    related = db.scalars(select(unknowns.c.item).where(unknowns.c.source == origin, ~unknowns.c.revealed)).all()
    asked = {_asked_column(db, blind) for blind in (*related, *(match.item.id for match in matches if match.item))}
    copy_id = visitor.instance.sign("hand-out", repr([room, id, is_unknown.tolist(), sorted(asked, key=repr)]))
    if copy := items.find(db, copy_id):
        return copy, is_unknown
    known = known_samples(spectra, is_unknown, asked)
    names = [spectra.names[row] for row in np.flatnonzero(~is_unknown)]
    made_of = [*data_sets.pack(Body(known)), fingerprints.source_part(origin, names)]
    copy = replace(item.copy(INSTRUCTOR, "hand-out", room), id=copy_id, origin=new_id(), summary=summary_of(known))
    return _store(db, visitor, replace(copy, name=name or item.name), made_of), is_unknown


def take_unknowns_out_of(db: Connection, visitor: Visitor, given: Item) -> None:
    """Replaces a handed-out data set, which nobody has seen yet, by one without the unknowns that were just made."""
    room, start = str(given.room), _starting_view(db, str(given.room))
    spectra = data_sets.load(db, given.id).spectra
    search = Search(db, visitor.instance.settings.limits, room, given, spectra)
    is_used_up = search.rows_in(search.among_unknowns()).all()
    if start and start.shows(given.id) and (is_used_up or views.entries_of(start.query).get("data") != given.id):
        raise UserError(
            f"The starting view needs these spectra of “{given.name}”. Withdraw that view, or choose other samples."
        )
    if not is_used_up:
        copy, is_unknown = copy_without_unknowns(db, visitor, room, given.id)
        items.rename(db, copy.family, given.name)
        if start and start.shows(given.id):
            query = views.pointing_at(views.without_rows(start.query, is_unknown), {given.id: copy.id})
            _store_starting_view(db, visitor, room, start.page, query)
    items.remove(db, _ITEM.family == given.family)


def _asked_column(db: Connection, blind: str) -> str | None:
    """The column that the class has to find for a set of unknowns, or None if it has to find their names."""
    key = encoding.unpack_json(items.read(db, blind, "key"))
    return None if key["labels"] == key["originals"] else str(key["column"])


def _handed_out(db: Connection, room: str) -> list[Item]:
    return items.latest(db, _ITEM.room == room, _ITEM.role.in_(_ROLES), _ITEM.kind != "view")


def _starting_view(db: Connection, room: str) -> StartingView | None:
    for item in items.latest(db, _ITEM.room == room, _ITEM.role == "hand-out", _ITEM.kind == "view"):
        return StartingView(item.id, item.name, encoding.unpack_json(items.read(db, item.id, "view")))
    return None


def _store_starting_view(db: Connection, visitor: Visitor, room: str, page: str, query: str) -> None:
    if earlier := _starting_view(db, room):
        items.remove(db, _ITEM.id == earlier.id)
    view = Item("view", INSTRUCTOR, page, role="hand-out", room=room)
    visitor.store(db, view, [("view", encoding.pack_json(query))])


def _copy_whole(db: Connection, visitor: Visitor, room: str, id: str, role: Role) -> Item:
    """The room's copy of a data set or model, which shares its stored values. One with unknowns in it is refused."""
    limits, item = visitor.instance.settings.limits, items.find(db, id)
    made_of: list[Part]
    if item and item.kind in items.MODEL_KINDS:
        if role == "references":
            raise UserError(f"“{item.name}” is a {item.kind}, and references have to be a data set.")
        held, made_of = fingerprints.spectra_in(db, item, limits), [*items.parts_of(db, id)]
    else:
        item, data = visitor.data_set(db, id)
        held, made_of = [data.spectra], data_sets.sharing_matrix(db, id, data_sets.pack(Body(data.spectra)))
        made_of += items.parts_of(db, id, fingerprints.SOURCE) if role == "hand-out" else []
    for spectra in held:
        exposure.refuse_if_unknowns(Search(db, limits, room, item, spectra).among_unknowns(), item)
    if (item.room, item.role) == (room, role):
        return item
    copy = replace(item.copy(INSTRUCTOR, role, room), id=visitor.instance.sign("hand-out", f"{room} {role} {id}"))
    return items.find(db, copy.id) or _store(db, visitor, copy, made_of)


def _store(db: Connection, visitor: Visitor, copy: Item, made_of: list[Part]) -> Item:
    """Stores a hand-out under a name that no other of its kind has in the room."""
    taken = [each.name for each in _handed_out(db, str(copy.room)) if (each.kind, each.role) == (copy.kind, copy.role)]
    return visitor.store(db, replace(copy, name=distinct([*taken, copy.name])[-1]), made_of)


def _hand_out(item: Item) -> HandOut:
    about = item.name, item.summary, utc_time(item.created)
    return HandOut(item.id, "references" if item.role == "references" else item.kind, *about)
