"""Students' answers to blind unknowns, and their marks."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.io.export.tables import csv_bytes
from spectral_pca.service import typed
from spectral_pca.service.access import Visitor
from spectral_pca.service.rooms import permissions, unknowns
from spectral_pca.service.rooms.answer_reading import read_number
from spectral_pca.service.rooms.marking import Marker, Verdict
from spectral_pca.service.rooms.unknowns import Unknowns
from spectral_pca.service.store.schema import accepted_answers, answers

LONGEST_ANSWER = 200  # characters; our choice
_KEY_HEADER = ("unknown", "original name", "label")


@dataclass(frozen=True)
class Sheet:
    """One person's answers and their verdicts, by unknown. A member gets no verdicts until the reveal."""

    person: str
    name: str
    answers: dict[str, str]
    verdicts: dict[str, Verdict] | None

    @property
    def right(self) -> frozenset[str] | None:
        """The unknowns that the person got right."""
        if self.verdicts is None:
            return None
        return frozenset(sample for sample, verdict in self.verdicts.items() if verdict.counts)

    @property
    def unread(self) -> int:
        """The number of answers that the instructor should look at."""
        return sum(verdict is Verdict.UNREAD for verdict in (self.verdicts or {}).values())


@dataclass(frozen=True)
class SavedAnswer:
    """`typed` is the time at which the student typed it. `echo` says how a number was read."""

    answer: str
    typed: float
    echo: str = ""
    is_readable: bool = True


def submit_answers(
    visitor: Visitor, room: str, id: str, given: Mapping[str, str], times: Mapping[str, float] | None = None
) -> None:
    """Sets the visitor's answers for the unknowns named. They can be changed until the reveal, and "" takes one back.

    `times` says when each was typed, which by default is now. An answer that is no newer than the stored one is
    ignored, so a browser can safely send it again at any time.
    """
    now = time.time()
    typed_at = dict.fromkeys(given, now) | dict(times or {})
    with visitor.instance.database.writing() as db:
        found = unknowns.find(db, visitor, room, id)
        if not given.keys() <= set(found.samples):
            raise UserError(f"“{found.name}” has no such sample. Reload the page.")
        own = answers.c.item == id, answers.c.person == visitor.person
        stored = {row.sample: row.typed for row in db.execute(select(answers).where(*own))} if times else {}
        if not (newer := [sample for sample in given if sample not in stored or typed_at[sample] > stored[sample]]):
            return
        person = permissions.require_open_room(db, visitor, room)
        if found.revealed:
            raise UserError(f"The answers to “{found.name}” have been revealed, so yours can't be changed.")
        db.execute(delete(answers).where(*own, answers.c.sample.in_(newer)))
        for sample in newer:
            answer = typed.paragraph(given[sample], f"The answer for {sample}", LONGEST_ANSWER)
            row = {"item": id, "person": person, "sample": sample, "answer": answer}
            db.execute(insert(answers).values(**row, typed=typed_at[sample], created=now))


def saved_answers(visitor: Visitor, room: str, id: str) -> dict[str, SavedAnswer]:
    """The visitor's own answers by unknown, including those that they took back."""
    with visitor.instance.database.reading() as db:
        found = unknowns.find(db, visitor, room, id)
        rows = db.execute(select(answers).where(answers.c.item == id, answers.c.person == visitor.person)).all()
    return {row.sample: _with_echo(found, row.answer, row.typed) for row in rows}


def author_token(visitor: Visitor) -> str:
    """Identifies who typed an unsent answer or comment, so that it isn't saved for the browser's next student."""
    return visitor.instance.sign("author of answers", str(visitor.person))


def list_answers(visitor: Visitor, room: str, id: str) -> list[Sheet]:
    """A member gets their own sheet, if they have begun one. The instructor gets everyone's."""
    query = select(answers).where(answers.c.item == id, answers.c.answer != "")
    if not visitor.is_instructor:
        query = query.where(answers.c.person == visitor.person)
    by_person: dict[str, dict[str, str]] = {}
    with visitor.instance.database.reading() as db:
        found, names = unknowns.find(db, visitor, room, id), permissions.member_names(db, room)
        marker = Marker(found.samples, found.key, _accepted(db, id)) if found.key else None
        for row in db.execute(query.order_by(answers.c.sample)):
            by_person.setdefault(row.person, {})[row.sample] = row.answer
    sheets = []
    for person, given in by_person.items():
        verdicts = {sample: marker.verdict(sample, answer) for sample, answer in given.items()} if marker else None
        sheets.append(Sheet(person, names[person], given, verdicts))
    return sorted(sheets, key=lambda sheet: sheet.name.casefold())


def accept_answer(visitor: Visitor, room: str, id: str, sample: str, answer: str, accepted: bool = True) -> None:
    """Counts an answer as right, or no longer, for everyone who gives it for an unknown with that one's label."""
    with visitor.instance.database.writing() as db:
        permissions.require_instructor_of(db, visitor, room)
        found, answer = unknowns.find(db, visitor, room, id), typed.paragraph(answer, "The answer", LONGEST_ANSWER)
        if not (found.key and answer and sample in found.samples):
            raise UserError(f"“{found.name}” has no such answer. Reload the page.")
        marker, table = Marker(found.samples, found.key), accepted_answers.c
        for earlier in _accepted(db, id):
            if marker.meaning(*earlier) == marker.meaning(sample, answer):
                same = table.item == id, table.sample == earlier[0], table.answer == earlier[1]
                db.execute(delete(accepted_answers).where(*same))
        if accepted:
            db.execute(insert(accepted_answers).values(item=id, sample=sample, answer=answer, created=time.time()))


def key_csv(visitor: Visitor, room: str, id: str) -> bytes:
    return csv_bytes(_KEY_HEADER, _key_rows(visitor, room, id))


def marks_csv(visitor: Visitor, room: str, id: str) -> bytes:
    """For the instructor: a row for each unknown on each sheet."""
    key = _key_rows(visitor, room, id)
    rows = (
        [sheet.name, sample, *truth, sheet.answers.get(sample), int(sample in right)]
        for sheet in list_answers(visitor, room, id)
        for right in [sheet.right or ()]
        for sample, *truth in key
    )
    return csv_bytes(["student", *_KEY_HEADER, "answer", "mark"], rows)


def _with_echo(found: Unknowns, answer: str, typed_at: float) -> SavedAnswer:
    """Text gets no echo, because saying whether it is one of the labels would let a student search for them."""
    if found.tolerance is None or not answer:
        return SavedAnswer(answer, typed_at)
    if not (number := read_number(answer)):
        return SavedAnswer(answer, typed_at, "Can't read that. Type one number, such as 0.25.", is_readable=False)
    values = " or ".join(f"{value:.12g}" for value in number.values)
    return SavedAnswer(answer, typed_at, f"Read as {values}" + (f", ignoring “{number.unit}”" if number.unit else ""))


def _accepted(db: Connection, id: str) -> list[tuple[str, str]]:
    return [(row.sample, row.answer) for row in db.execute(select(accepted_answers).filter_by(item=id))]


def _key_rows(visitor: Visitor, room: str, id: str) -> list[tuple[str, str, str]]:
    permissions.require_instructor(visitor)
    with visitor.instance.database.reading() as db:
        found = unknowns.find(db, visitor, room, id)
    return list(zip(found.samples, found.key.originals, found.key.labels, strict=True)) if found.key else []
