"""What a visitor can do with data sets, models and long links. Every call checks permissions."""

from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, select

from spectral_pca.analysis.core.arrays import Indices
from spectral_pca.analysis.core.errors import UserError
from spectral_pca.service import typed
from spectral_pca.service.access.history import Histories
from spectral_pca.service.access.last_views import LastViews
from spectral_pca.service.access.originals import Originals
from spectral_pca.service.access.records import Entry, StoredFile, utc_time
from spectral_pca.service.store import encoding, files, fingerprints, items, quotas
from spectral_pca.service.store.items import Item, Kind, ModelKind
from spectral_pca.service.store.schema import INSTRUCTOR, members
from spectral_pca.service.store.schema import items as item_table


@dataclass(frozen=True)
class Visitor(Originals, Histories, LastViews):
    """`address` is the dashboard's address as this visitor reaches it, ending in a slash."""

    address: str = "/"

    @property
    def may_upload(self) -> bool:
        with self.instance.database.reading() as db:
            return self.may_store(db)

    @property
    def is_in_open_room(self) -> bool:
        """Whether this is a member of an open room."""
        with self.instance.database.reading() as db:
            return self.in_open_room(db)

    def check_space_for(self, size: int) -> None:
        """Refuses an upload of that many bytes, before it is read, if it exceeds a quota or the free space."""
        with self.instance.database.reading() as db:
            quotas.check(db, self.instance.settings, self.owner(db), size)

    def may_edit(self, id: str) -> bool:
        """Whether the data set or model can be renamed and deleted."""
        with self.instance.database.reading() as db:
            item = items.find(db, id)
            return item is not None and self.may_change(db, item)

    def recent(self) -> list[Entry]:
        """One's own data sets, newest first."""
        return self._list("data set", item_table.c.owner == self.person)

    def uploads_of_others(self) -> list[Entry]:
        """For the instructor, everyone else's data sets with their owners. Nobody else gets any."""
        return self._list("data set", item_table.c.owner != INSTRUCTOR) if self.is_instructor else []

    def rename(self, id: str, name: str) -> None:
        """Renames all versions of a data set or a model."""
        with self.instance.database.writing() as db:
            items.rename(db, self.item_to_change(db, id).family, typed.line(name))

    def delete(self, id: str) -> None:
        """Deletes all versions of a data set or a model. Copies that others made, or that a room holds, stay."""
        with self.instance.database.writing() as db:
            items.remove(db, item_table.c.family == self.item_to_change(db, id).family)

    def models(self, kind: ModelKind) -> list[Entry]:
        return self._list(kind)

    def add_file(
        self,
        kind: Kind,
        name: str,
        content: bytes,
        replaces: str | None = None,
        trained_on: str | None = None,
        change: str = "",
        fitted_rows: Indices | None = None,
    ) -> StoredFile:
        """Stores an item that is one file, or its next version. One `trained_on` a room's data stays in that room.

        If the file doesn't hold its training spectra, give their `fitted_rows`, so that rooms can check for unknowns.
        """
        name = typed.line(name)
        with self.instance.database.writing() as db:
            item = Item(kind, self.owner(db), name, change=change)
            if replaces:
                earlier = self.item(db, replaces, kind)
                if not self.owns(db, earlier):  # it is first copied unchanged, as a data set is
                    earlier = self.store(
                        db, earlier.copy(item.owner, "own", earlier.room), items.parts_of(db, replaces)
                    )
                item = replace(earlier.next_version(change), name=name)
            made_of = files.pack(db, item, content)
            if trained_on:
                source, data = self.data_set(db, trained_on)
                item = replace(item, room=_one_room(item.room, source.room))
                if fitted_rows is not None:
                    made_of += fingerprints.fitted_parts(db, source, data.spectra, fitted_rows)
            item = self.store(db, item, made_of)
            items.rename(db, item.family, name)
        return StoredFile(item.id, name, content, item.version, utc_time(item.created))

    def open_file(self, kind: Kind, id: str) -> StoredFile:
        with self.instance.database.reading() as db:
            item = self.item(db, id, kind)
            file = StoredFile(id, item.name, bytes(items.read(db, id, kind)), item.version, utc_time(item.created))
        self._record_if_opened_by_link(item)
        return file

    def keep_link(self, query: str) -> str:
        """A token for a view that is too long for a URL. The same view gets the same token."""
        with self.instance.database.writing() as db:
            self.named_in(db, query)
            token = self.instance.sign("link", f"{self.owner(db)} {query}")
            if not items.find(db, token):
                self.store(db, Item("view", self.owner(db), "", id=token), [("view", encoding.pack_json(query))])
        return token

    def recall_link(self, token: str) -> str:
        """The query of a stored link. The id of a hand-in or of a room's starting view is such a token too."""
        with self.instance.database.reading() as db:
            self.item(db, token, "view")
            query = encoding.unpack_json(items.read(db, token, "view"))
            self.named_in(db, query)  # a view holds names from its data, so it is as private as they are
        return query

    def _list(self, kind: Kind, *conditions: ColumnElement[bool]) -> list[Entry]:
        """One's own, or for the instructor everyone's; the current version of each, newest first."""
        if self.person is None:
            return []
        listed = [item_table.c.kind == kind, item_table.c.role == "own", *conditions]
        with self.instance.database.reading() as db:
            if self.is_instructor:
                found = items.latest(db, *listed)
                names = {row.person: row.name for row in db.execute(select(members).order_by(members.c.joined))}
            else:
                own = items.latest(db, *listed, item_table.c.owner == self.person)
                found, names = [item for item in own if self.may_open(db, item)], {}
        names |= {INSTRUCTOR: "Instructor", self.person: ""}
        return [
            Entry(item.id, item.name, item.summary, utc_time(item.created), names.get(item.owner, "A visitor"))
            for item in found
        ]


def _one_room(one: str | None, other: str | None) -> str | None:
    if one and other and one != other:
        raise UserError("This model holds another room's data, and what belongs to two rooms can't be mixed.")
    return one or other
