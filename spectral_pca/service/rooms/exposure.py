"""Finds out where else some spectra are: among those that members could see with their labels, or among unknowns.

Every room counts, because a student can be in two rooms or talk to someone in another. A spectrum is recognised by
its values, and in other versions of its own data set by its name or by the name of the mean that it went into.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from sqlalchemy import ColumnElement, Connection, select

from spectral_pca.analysis.core.arrays import Mask
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.editing.replay import Regrouped
from spectral_pca.service.access.records import is_example
from spectral_pca.service.cache import cached
from spectral_pca.service.store import data_sets, encoding, fingerprints, items, schema, shown
from spectral_pca.service.store.fingerprints import Fingerprints
from spectral_pca.service.store.items import Item
from spectral_pca.service.store.schema import INSTRUCTOR, contributions, members, rooms, unknowns

_ITEM = schema.items.c
_HAS_MEMBERS = _ITEM.room.in_(select(members.c.room))
_GIVEN_WITH_LABELS = (
    _ITEM.role.in_(["hand-out", "references"])
    | _ITEM.id.in_(select(contributions.c.item).where(contributions.c.removal.is_(None)))
    | ((_ITEM.role == "unknowns") & (_ITEM.version > 1))  # the second version is the revealed one
)
_BLIND = schema.items.alias()
_IS_COPY_OF_UNKNOWNS = _ITEM.origin.in_(select(_BLIND.c.origin).where(_BLIND.c.role == "unknowns"))
# A member's copies and hand-ins also show what release 0.1.0 withdrew, of which it kept no other trace.
_HELD_BY_MEMBER = ((_ITEM.owner != INSTRUCTOR) | (_ITEM.role == "contribution")) & ~_IS_COPY_OF_UNKNOWNS
_SEEN_IN_ROOM = _HAS_MEMBERS & (_GIVEN_WITH_LABELS | _HELD_BY_MEMBER)


@dataclass(frozen=True, eq=False)
class Match:
    """`rows` marks the spectra found in the item called `name`. `item` is None if only its record is left."""

    rows: Mask
    name: str
    room_name: str
    item: Item | None = None

    @property
    def place(self) -> str:
        return f"“{self.name}” in the room “{self.room_name}”" if self.room_name else f"“{self.name}”"


@dataclass(frozen=True, eq=False)
class Search:
    """A search for the spectra of `item`, which is about to be used in `room`.

    The examples are public and serve for practice only, so for them only what that room holds now is searched.
    """

    db: Connection
    limits: Limits
    room: str
    item: Item
    spectra: Spectra

    @cached_property
    def source(self) -> tuple[Spectra, str]:
        """The spectra under their original names, and the origin in which those names count."""
        return fingerprints.as_in_source(self.db, self.item, self.spectra)

    def seen_by_members(self) -> list[Match]:
        """Where a member of any room, present or past, could see some of the spectra with their labels."""
        if is_example(self.item.id):
            return self._matches(_stored(self.db, _HAS_MEMBERS, _GIVEN_WITH_LABELS, *self._rooms))
        own_upload = _HELD_BY_MEMBER & (_ITEM.origin == self.source[1]) & _ITEM.room.is_(None)
        recorded = (Match(self._rows([each]), name, room) for name, room, each in shown.records(self.db))
        found = [match for match in recorded if match.rows.any()]
        return self._matches(_one_of_each(self.db, _stored(self.db, _SEEN_IN_ROOM | own_upload))) + found

    def in_empty_rooms(self) -> list[Match]:
        """Where some of the spectra wait, with their labels, in a room that nobody has joined yet."""
        return self._matches(_stored(self.db, ~_HAS_MEMBERS, _GIVEN_WITH_LABELS, *self._rooms))

    def among_unknowns(self) -> list[Match]:
        """The sets of unknowns, not yet revealed, that hold some of the spectra."""
        found = []
        for row in self.db.execute(select(unknowns).join(schema.items).where(~unknowns.c.revealed, *self._rooms)).all():
            originals = encoding.unpack_json(items.read(self.db, row.item, "key"))["originals"]
            blind = Fingerprints.of(data_sets.load(self.db, row.item).spectra, row.source)
            if (rows := self._rows([replace(blind, names=tuple(originals))])).any():
                found += [self._match(rows, item) for item in items.latest(self.db, _ITEM.id == row.item)]
        return found

    def rows_in(self, *matches: Iterable[Match]) -> Mask:
        """Which of the spectra are in any of the matches."""
        none = np.zeros(len(self.spectra), dtype=bool)
        return np.any([none, *(match.rows for group in matches for match in group)], axis=0)

    @property
    def _rooms(self) -> list[ColumnElement[bool]]:
        return [_ITEM.room == self.room] if is_example(self.item.id) else []

    def _matches(self, stored: Iterable[Item]) -> list[Match]:
        found = []
        for item in stored:
            with suppress(UserError):  # a library that can't be read shows no spectra
                key = "same spectra", self.item.id, self.spectra.names, item.id, len(self._averaged)
                if (rows := cached(key, partial(self._rows_in_item, item))).any():
                    found.append(self._match(rows, item))
        return found

    def _rows_in_item(self, item: Item) -> Mask:
        return self._rows(fingerprints.fingerprints_of(self.db, item, self.limits))

    def _match(self, rows: Mask, item: Item) -> Match:
        return Match(rows, item.name, self.db.scalar(select(rooms.c.name).where(rooms.c.id == item.room)) or "", item)

    def _rows(self, others: list[Fingerprints]) -> Mask:
        spectra, origin = self.source
        names = {name for each in others if each.origin == origin for name in each.names}
        means = {mean for replicate, mean in self._averaged if replicate in names}
        names |= means | {replicate for replicate, mean in self._averaged if mean in names}
        by_name = np.array([name in names for name in spectra.names])
        return np.any([by_name, *(each.found_in(spectra) for each in others)], axis=0)

    @cached_property
    def _averaged(self) -> list[tuple[str, str]]:
        """The name of each replicate and of its mean, wherever a version of the data set was made by averaging."""
        query = select(_ITEM.family).where(_ITEM.origin == self.source[1], _ITEM.kind == "data set").distinct()
        pairs: list[tuple[str, str]] = []
        for family in self.db.scalars(query.where(_ITEM.owner == INSTRUCTOR, _ITEM.based_on > 0)).all():
            versions = {each.version: each for each in items.versions(self.db, family)}
            for later in versions.values():
                if (earlier := versions.get(later.based_on)) and earlier.summary != later.summary:
                    pairs += _replicates_and_means(self.db, earlier, later)
        return pairs


def record_before_removal(db: Connection, limits: Limits, room: str, *which: ColumnElement[bool]) -> None:
    """Call this before deleting items of a room, so that it stays known what its members could see in them."""
    name = db.scalar(select(rooms.c.name).where(rooms.c.id == room)) or ""
    for item in _one_of_each(db, _stored(db, _ITEM.room == room, _SEEN_IN_ROOM, *which)):
        shown.record(db, item, name, limits)


def refuse_if_unknowns(matches: list[Match], item: Item) -> None:
    """`matches` are the sets of unknowns found in a data set or model that the class is about to be given whole."""
    if matches:
        remedy = {"library": "train a library", "calibration": "calibrate"}.get(item.kind, "use a data set")
        raise UserError(
            f"Some spectra in “{item.name}” are the blind unknowns {matches[0].place}. Reveal those first, or"
            f" {remedy} without them."
        )


def _stored(db: Connection, *conditions: ColumnElement[bool]) -> list[Item]:
    """Oldest first, so that a hand-out comes before the copies that members made of it."""
    return items.latest(db, _ITEM.kind != "view", *conditions)[::-1]


def _one_of_each(db: Connection, stored: list[Item]) -> Iterator[Item]:
    """Leaves out the copies that share their stored values with an earlier item, as a class's hand-ins do."""
    contents = set()
    for item in stored:
        if (content := tuple(items.parts_of(db, item.id, data_sets.MATRIX, item.kind))) not in contents:
            contents.add(content)
            yield item


def _replicates_and_means(db: Connection, earlier: Item, later: Item) -> list[tuple[str, str]]:
    names, edits = data_sets.load(db, earlier.id).spectra.names, data_sets.load(db, later.id).lineage.edits
    if not (edits and isinstance(edit := edits[-1], Regrouped) and len(edit.labels) == len(names)):
        return []
    return [(name, mean) for name, mean in zip(names, edit.labels, strict=True) if mean]
