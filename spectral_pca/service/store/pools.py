"""A room's pool in each of its states. Only contributions are stored; a state is put together when it is opened."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import Connection, bindparam, func, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import Limits
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.editing.pooling import CONTRIBUTOR, pooled
from spectral_pca.service.cache import cached
from spectral_pca.service.store import data_sets
from spectral_pca.service.store.encoding import Body
from spectral_pca.service.store.schema import contributions, items

STATE_ID = re.compile(r"pool-([0-9a-f]{32})-(0|[1-9][0-9]{0,5})-(0|[1-9][0-9]{0,5})")
_NUMBER = "\0number"  # a temporary column that tells which contribution each row of the pool came from


@dataclass(frozen=True)
class State:
    """The first `added` contributions, without those that the first `removed` removals took out."""

    room: str
    added: int
    removed: int

    @classmethod
    def parse(cls, id: str) -> "State | None":
        match = STATE_ID.fullmatch(id)
        return cls(match[1], int(match[2]), int(match[3])) if match else None

    @property
    def id(self) -> str:
        return f"pool-{self.room}-{self.added}-{self.removed}"

    @property
    def is_filled(self) -> bool:
        return self.added > self.removed

    def reached_by(self, newest: "State") -> bool:
        return 0 < self.added <= newest.added and self.removed <= newest.removed


@dataclass(frozen=True, eq=False)
class Pool:
    """`rows` gives the rows of each contribution, by its number. One that is set aside has a reason in `set_aside`."""

    body: Body
    simulated: bool
    rows: dict[int, range]
    set_aside: dict[int, str]


_COUNTS = select(func.count(), func.count(contributions.c.removal)).where(contributions.c.room == bindparam("room"))


def newest(db: Connection, room: str) -> State:
    return State(room, *db.execute(_COUNTS, {"room": room}).one())


def intact(db: Connection, state: State) -> bool:
    """Whether nothing that the state holds has been taken out since."""
    gone = contributions.c.number <= state.added, contributions.c.removal > state.removed
    return not db.scalar(select(func.count()).where(contributions.c.room == state.room, *gone))


def held(db: Connection, state: State) -> list[Any]:
    """The state's contributions in order, each with its item's columns."""
    present = contributions.c.removal.is_(None) | (contributions.c.removal > state.removed)
    query = select(contributions.c.number, items).join_from(contributions, items)
    query = query.where(contributions.c.room == state.room, contributions.c.number <= state.added, present)
    return list(db.execute(query.order_by(contributions.c.number)))


def load(db: Connection, state: State, limits: Limits) -> Pool:
    return cached(("pool", state.id), lambda: put_together(db, state, limits))


def put_together(db: Connection, state: State, limits: Limits) -> Pool:
    added = held(db, state)
    if not added:
        raise UserError("The pool is empty. Add spectra to it on the Lab page.")
    loaded = pooled([_numbered(data_sets.load(db, each.id).spectra, each.number) for each in added], limits)
    others = dict(loaded.spectra.metadata)
    numbers, starts, sizes = np.unique(others.pop(_NUMBER), return_index=True, return_counts=True)
    rows = {int(number): range(start, start + size) for number, start, size in zip(numbers, starts, sizes, strict=True)}
    spectra = replace(loaded.spectra, metadata={CONTRIBUTOR: others.pop(CONTRIBUTOR), **others})
    notes = (*loaded.notes, *(f"Set aside: {reason}" for reason in loaded.refused))
    reasons = {added[int(place)].number: why.reason for place, why in loaded.left_out.items()}
    return Pool(Body(spectra, notes), all(each.simulated for each in added), rows, reasons)


def _numbered(spectra: Spectra, number: int) -> tuple[str, Spectra]:
    metadata = {**spectra.metadata, _NUMBER: np.full(len(spectra), float(number))}
    return spectra.metadata[CONTRIBUTOR][0], replace(spectra, metadata=metadata)
