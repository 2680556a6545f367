"""Keeps a room from holding a blind unknown beside the same spectrum with its label, whichever comes first."""

from sqlalchemy import Connection, select

from analysis.errors import UserError
from analysis.spectra import Spectra
from service.store import data_sets
from service.store.schema import contributions, items, unknowns


def check_shows_no_unknown(db: Connection, room: str, spectra: Spectra) -> None:
    hidden = select(items.c.id, items.c.name).join(unknowns).where(items.c.room == room, ~unknowns.c.revealed)
    if name := _first_sharing(db, spectra, {row.id: row.name for row in db.execute(hidden)}):
        raise UserError(f"Some of these spectra are the blind unknowns “{name}”. Reveal those first.")


def check_not_shown(db: Connection, room: str, spectra: Spectra) -> None:
    in_pool = items.c.id.in_(select(contributions.c.item).where(contributions.c.removal.is_(None)))
    revealed = (items.c.role == "unknowns") & (items.c.version > 1)
    seen = items.c.role.in_(["hand-out", "references"]) | in_pool | revealed
    shown = select(items.c.id, items.c.name).where(items.c.room == room, items.c.kind == "data set", seen)
    if name := _first_sharing(db, spectra, {row.id: row.name for row in db.execute(shown)}):
        raise UserError(
            f"The room can see some of these spectra with their labels, in “{name}”."
            " Withdraw that first, or choose other samples."
        )


def _first_sharing(db: Connection, spectra: Spectra, names: dict[str, str]) -> str | None:
    wanted = set(data_sets.fingerprints(spectra)) if names else set()
    for id, name in names.items():
        if not wanted.isdisjoint(data_sets.fingerprints(data_sets.load(db, id).spectra)):
            return name
    return None
