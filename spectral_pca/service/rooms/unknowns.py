"""Blind unknowns: a shuffled, renamed copy of some spectra, whose labels the instructor reveals later.

The copy is built up from the values alone, so it holds only what was chosen: no names, notes or original files.
"""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from sqlalchemy import Connection, insert, select, update

from spectral_pca.analysis.core.arrays import Indices, Mask
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.names import distinct
from spectral_pca.analysis.core.spectra import FILE, Column, Spectra, as_text, is_numeric
from spectral_pca.analysis.core.wording import count, listed
from spectral_pca.service import typed
from spectral_pca.service.access import Visitor
from spectral_pca.service.access.permissions import not_found
from spectral_pca.service.access.records import summary_of
from spectral_pca.service.rooms import hand_outs, permissions
from spectral_pca.service.rooms.exposure import Match, Search
from spectral_pca.service.rooms.known_samples import numbered
from spectral_pca.service.rooms.specimens import specimens_of
from spectral_pca.service.store import data_sets, encoding, fingerprints, items, schema
from spectral_pca.service.store.encoding import Body
from spectral_pca.service.store.items import Item
from spectral_pca.service.store.pools import State
from spectral_pca.service.store.schema import INSTRUCTOR, unknowns

MOST_UNKNOWNS = 1_000  # our choice: each is a field on the page where students answer
MOST_CHOICES = 200  # our choice: a longer list is slower to search than the answer is to type


@dataclass(frozen=True)
class Key:
    """The hidden labels, in the order of the unknowns. A numeric answer is right within `tolerance` of the label.

    `all_labels` has the text labels of the whole source data set. With `from_list`, students choose among them.
    """

    column: str
    labels: list[str]
    originals: list[str]
    tolerance: float | None
    all_labels: Sequence[str] = ()
    from_list: bool = False


@dataclass(frozen=True)
class Unknowns:
    """`data` is the data set to open: blind at first, and with the labels once they are revealed.

    `asked` is the name of the hidden column, and `tolerance` is None unless it holds numbers. `choices` is the list
    to answer from, if there is one. `key` is there for the instructor, and for members once it is revealed.
    """

    id: str
    name: str
    data: str
    samples: tuple[str, ...]
    asked: str
    tolerance: float | None
    choices: tuple[str, ...]
    revealed: bool
    key: Key | None


def make_unknowns(
    visitor: Visitor,
    room: str,
    id: str,
    column: str | None,
    samples: Sequence[str] = (),
    *,
    name: str = "Unknowns",
    keep: Sequence[str] = (),
    hand_out_rest: bool = False,
    tolerance: float = 0.05,
    replicate_column: str = "",
    from_list: bool = False,
) -> Unknowns:
    """Makes unknowns of those samples of a data set and their replicates, or of all samples if none is named.

    The class has to find the labels in `column`, or with None the names. Other columns are dropped, except those in
    `keep`. With `hand_out_rest`, the other samples are handed out with their labels. Spectra that a member could ever
    see with their labels are refused. A hand-out that nobody has seen yet gives up the unknowns instead.
    With `from_list`, text labels are answered from a list, if a fair one can be made.
    """
    name = typed.line(name)
    if not 0 <= tolerance <= 1:
        raise UserError(f"The tolerance is {tolerance:g}, and it has to be from 0 to 1.")
    available_specimens(visitor, room, id, column, replicate_column)  # fills the cache before others have to wait
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        source, data = visitor.data_set(db, id)
        specimens = specimens_of(data, column, replicate_column).numbers
        chosen = np.isin(specimens, specimens[data.spectra.rows_named(samples)] if samples else specimens)
        search = Search(db, visitor.instance.settings.limits, room, source, data.spectra)
        spectra, origin = search.source
        blind, key = _blinded(spectra.take(_shuffled(np.flatnonzero(chosen))), column, keep, tolerance)
        for kept in keep:
            if column and _predicts(spectra.column(kept), spectra.column(column), chosen):
                raise UserError(
                    f"The column “{kept}” would give the answers away, because among the other samples each of its"
                    f" values goes with one “{column}”. So it can't be kept."
                )
        key = _with_all_labels(key, spectra, column, chosen, from_list)
        not_yet_seen = _check_secret(search, chosen)
        item = Item("data set", INSTRUCTOR, name, summary_of(blind), data.simulated, role="unknowns", room=room)
        item = visitor.store(db, item, [*data_sets.pack(Body(blind)), ("key", encoding.pack_json(vars(key)))])
        db.execute(insert(unknowns).values(item=item.id, source=origin, revealed=False))
        if hand_out_rest and _lacks_known_samples(search):
            is_only_set = len(db.execute(_sets_in(room)).all()) == 1
            known = "Known samples" if is_only_set else f"Known samples for {name}"
            hand_outs.copy_without_unknowns(db, visitor, room, id, known)
        for given in not_yet_seen:
            hand_outs.take_unknowns_out_of(db, visitor, given)
        return find(db, visitor, room, item.id)


def available_specimens(
    visitor: Visitor, room: str, id: str, column: str | None, replicate_column: str = ""
) -> list[list[str]]:
    """The specimens of a data set that can still become unknowns, each as the names of its replicates."""
    with visitor.instance.database.reading() as db:
        permissions.require_instructor_of(db, visitor, room)
        source, data = visitor.data_set(db, id)
        if State.parse(source.origin):
            raise UserError("The class can see the labels in a pool. Make unknowns from other spectra.")
        search = Search(db, visitor.instance.settings.limits, room, source, data.spectra)
        fixed = [match for match in search.in_empty_rooms() if not _can_give_up_spectra(match)]
        taken = search.rows_in(search.seen_by_members(), search.among_unknowns(), fixed)
    specimens = specimens_of(data, column, replicate_column).numbers
    names: dict[int, list[str]] = {}
    for row in np.flatnonzero(~np.isin(specimens, specimens[taken])):
        names.setdefault(specimens[row], []).append(data.spectra.names[row])
    return list(names.values())


def list_unknowns(visitor: Visitor, room: str) -> list[Unknowns]:
    with visitor.instance.database.reading() as db:
        permissions.require_member(db, visitor, room)
        return [_unknowns(db, visitor, row) for row in db.execute(_sets_in(room)).all()]


def reveal(visitor: Visitor, room: str, id: str) -> Unknowns:
    """Ends the answering, and gives the room the labels and a version of the data set that has them."""
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        found = find(db, visitor, room, id)
        if found.key and not found.revealed:
            item, blind = visitor.data_set(db, id)
            made_of = data_sets.sharing_matrix(db, id, data_sets.pack(Body(_labelled(blind.spectra, found.key))))
            origin = db.execute(select(unknowns.c.source).where(unknowns.c.item == id)).scalar_one()
            made_of.append(fingerprints.source_part(origin, found.key.originals))
            items.add(db, item.next_version(), made_of)  # a full quota must not prevent the reveal
            db.execute(update(unknowns).where(unknowns.c.item == id).values(revealed=True))
        return find(db, visitor, room, id)


def find(db: Connection, visitor: Visitor, room: str, id: str) -> Unknowns:
    permissions.require_member(db, visitor, room)
    row = db.execute(_sets_in(room).where(unknowns.c.item == id)).first() if items.ID.fullmatch(id) else None
    if row is None:
        raise not_found("set of unknowns")
    return _unknowns(db, visitor, row)


def _sets_in(room: str) -> Any:
    query = select(schema.items, unknowns.c.revealed).join(unknowns).where(schema.items.c.room == room)
    return query.order_by(schema.items.c.created)


def _unknowns(db: Connection, visitor: Visitor, row: Any) -> Unknowns:
    (latest,) = items.latest(db, schema.items.c.family == row.family)
    key, samples = Key(**encoding.unpack_json(items.read(db, row.id, "key"))), data_sets.load(db, row.id).spectra.names
    shown = key if row.revealed or visitor.is_instructor else None
    choices = tuple(key.all_labels) if key.from_list else ()
    return Unknowns(row.id, row.name, latest.id, samples, key.column, key.tolerance, choices, row.revealed, shown)


def _check_secret(search: Search, chosen: Mask) -> list[Item]:
    """Refuses spectra that can't be unknowns. Returns the hand-outs that hold some, but that nobody has seen yet."""

    def with_chosen(matches: list[Match]) -> list[Match]:
        return [match for match in matches if (match.rows & chosen).any()]

    for match in with_chosen(search.seen_by_members()):
        raise UserError(
            f"Students have had access to {count(int((match.rows & chosen).sum()), 'spectrum')} of these with the"
            f" labels, in {match.place}. Withdrawing spectra doesn't make them secret again, so choose other samples."
        )
    for match in with_chosen(search.among_unknowns()):
        raise UserError(
            f"Some of these spectra are already among the unknowns {match.place}, and revealing one set would give"
            " the other away. Choose other samples."
        )
    waiting = with_chosen(search.in_empty_rooms())
    for match in waiting:
        if not _can_give_up_spectra(match):
            raise UserError(
                f"Some of these spectra are in {match.place}, with their labels. Withdraw that first, which is safe"
                " because nobody has joined that room yet, or choose other samples."
            )
    return [match.item for match in waiting if match.item]


def _can_give_up_spectra(match: Match) -> bool:
    """A model would have to be fitted again, and references and the pool need their samples' names."""
    return match.item is not None and (match.item.kind, match.item.role) == ("data set", "hand-out")


def _lacks_known_samples(search: Search) -> bool:
    """Whether some of the spectra are not unknowns, and no data set that the room was given holds them all."""
    known = ~search.rows_in(search.among_unknowns())
    given = [match for match in (*search.seen_by_members(), *search.in_empty_rooms()) if _can_give_up_spectra(match)]
    return bool(known.any()) and not any(
        match.item and match.item.room == search.room and match.rows[known].all() for match in given
    )


def _shuffled(rows: Indices) -> Indices:
    return np.random.default_rng(secrets.randbits(128)).permutation(rows)


def _blinded(spectra: Spectra, column: str | None, keep: Sequence[str], tolerance: float) -> tuple[Spectra, Key]:
    if len(spectra) > MOST_UNKNOWNS:
        raise UserError(f"These are {len(spectra):,} unknowns, and the limit is {MOST_UNKNOWNS:,}. Choose fewer.")
    labels = list(spectra.names) if column is None else as_text(spectra.column(column))
    if unlabelled := [f"“{name}”" for name, label in zip(spectra.names, labels, strict=True) if not label]:
        raise UserError(f"“{column}” is empty for {listed(sorted(unlabelled))}, so there is no answer. Label them.")
    for name in keep:
        if (
            name in (column, FILE)
            or _spells_out(spectra.column(name), labels)
            or _spells_out(spectra.column(name), spectra.names)
        ):
            raise UserError(f"The column “{name}” would give the answers away, so it can't be kept.")
    names = numbered("Unknown", len(spectra))
    blind = replace(spectra, names=names, metadata={name: spectra.column(name) for name in keep})
    numeric = column is not None and is_numeric(spectra.column(column))
    return blind, Key(column or "identity", labels, list(spectra.names), tolerance if numeric else None)


def _with_all_labels(key: Key, source: Spectra, column: str | None, chosen: Mask, from_list: bool) -> Key:
    """The list has every label of the source in alphabetical order, so it doesn't show which of them were drawn.

    No list is offered if the unknowns share one label that no other spectrum has, as it would be the only one left.
    """
    if key.tolerance is not None:
        return key
    labels = list(source.names) if column is None else as_text(source.column(column))
    all_labels = sorted(set(labels) - {""}, key=lambda label: (label.casefold(), label))
    of_others = {label for label, is_unknown in zip(labels, chosen, strict=True) if not is_unknown}
    gives_away = len(all_labels) == 1 or (len(set(key.labels)) == 1 and key.labels[0] not in of_others)
    if len(all_labels) > MOST_CHOICES:
        return key
    return replace(key, all_labels=all_labels, from_list=from_list and not gives_away)


def _spells_out(column: Column, hidden: Sequence[str]) -> bool:
    """Whether a column contains what is hidden in its row, as a file's path or a title may.

    A label of under four letters (our choice) has to stand as a word of its own. Numbers can agree by chance, so a
    numeric column counts only if every row agrees.
    """
    found = [
        re.search(
            rf"(?<![^\W\d_]){re.escape(secret)}(?![^\W\d_])" if len(secret) < 4 else re.escape(secret), text, re.I
        )
        for text, secret in zip(as_text(column), hidden, strict=True)
    ]
    return all(found) if is_numeric(column) else any(found)


def _predicts(column: Column, labels: Column, is_unknown: Mask) -> bool:
    """Whether every unknown's label can be looked up among the other samples, by its value in the column."""
    pairs = list(zip(as_text(column), as_text(labels), strict=True))
    labels_by_value: dict[str, set[str]] = {}
    for value, label in compress(pairs, ~is_unknown):
        labels_by_value.setdefault(value, set()).add(label)
    is_one_class = len({label for _, label in pairs}) == 1
    return not is_one_class and all(
        labels_by_value.get(value) == {label} for value, label in compress(pairs, is_unknown)
    )


def _labelled(blind: Spectra, key: Key) -> Spectra:
    *_, label_column, name_column = distinct([*blind.metadata, key.column, "original name"])
    labels = np.array(key.labels, dtype=object if key.tolerance is None else float)
    originals = np.array(key.originals, dtype=object)
    return replace(blind, metadata={label_column: labels, name_column: originals, **blind.metadata})
