"""What a visitor can do with data sets, libraries and long links. Every method checks access afresh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from analysis import readers
from analysis.editing.rereading import keep_labels
from analysis.errors import UserError
from analysis.readers import Loaded
from analysis.readers.contract import File
from analysis.readers.correcting import Instructions, extended, refused_file
from analysis.spectra import Spectra
from service import typed
from service.access.rules import TAKEN_OUT, Rules
from service.access.shelf import DataSet, Entry, StoredLibrary, example, moment, summary_of
from service.store import data_sets, encoding, items, pools, quotas
from service.store.encoding import Body
from service.store.items import Item, Kind
from service.store.schema import INSTRUCTOR, members
from service.store.schema import items as item_table


@dataclass(frozen=True)
class Visitor(Rules):
    """`address` is the dashboard's own as this visitor reaches it, with a slash at its end."""

    address: str = "/"

    @property
    def may_upload(self) -> bool:
        with self.instance.database.reading() as db:
            return self.may_store(db)

    @property
    def is_at_work(self) -> bool:
        """Whether this is a member of an open room."""
        with self.instance.database.reading() as db:
            return self.in_open_room(db)

    def check_room_for(self, size: int) -> None:
        """Refuses an upload of that many bytes, if that can be told before reading it."""
        with self.instance.database.reading() as db:
            quotas.check(db, self.instance.settings, self.owner(db), size)

    def open(self, id: str) -> DataSet:
        if found := example(id):
            return found
        with self.instance.database.reading() as db:
            return self.data_set(db, id)[1]

    def data_set(self, db: Connection, id: str) -> tuple[Item, DataSet]:
        """A data set with its item. An example and a pool are not stored, and get one that copies can be made from."""
        if found := example(id):
            return Item("data set", "", found.name, found.summary, simulated=True, id=id, family=id), found
        if pools.State.parse(id):
            state = self.pool(db, id)
            if not pools.intact(db, state):
                raise UserError(TAKEN_OUT)
            pool = pools.load(db, state, self.instance.settings.limits)
            found = DataSet.of(id, "Class pool", pool.body, pool.simulated)
            item = Item("data set", "", found.name, found.summary, found.simulated, room=state.room, id=id, origin=id)
            return item, found
        item = self.item(db, id, "data set")
        return item, DataSet.of(id, item.name, data_sets.load(db, id), item.simulated)

    def may_edit(self, id: str) -> bool:
        """Whether the data set or library can be renamed and deleted."""
        with self.instance.database.reading() as db:
            item = items.find(db, id)
            return item is not None and self.may_change(db, item)

    def recent(self) -> list[Entry]:
        return self._list("data set")

    def add(self, name: str, body: Body, files: Sequence[File] = ()) -> DataSet:
        """Stores a new data set with the files that it was read from."""
        name, made_of = typed.line(name), data_sets.pack(body, files)
        with self.instance.database.writing() as db:
            item = self.store(db, Item("data set", self.owner(db), name, summary_of(body.spectra)), made_of)
        return DataSet.of(item.id, name, body, simulated=False)

    def revise(self, id: str, spectra: Spectra, notes: Sequence[str]) -> DataSet:
        """The next version of one's own data set, or else one's own copy."""
        earlier = self.open(id)
        return self._revise(id, Body(spectra, tuple(notes), earlier.instructions, earlier.how, earlier.refused))

    def extend(self, id: str, files: Sequence[File]) -> tuple[DataSet, Loaded]:
        """The next version, with the spectra of more files, which join the originals."""
        earlier, limits = self.open(id), self.instance.settings.limits
        corrected = earlier.instructions != Instructions()
        instructions = extended(earlier.instructions, self.originals(id) if corrected else [], files, limits)
        loaded = readers.add(earlier.spectra, files, limits, instructions)
        sent_again = {file.name for file in files}
        refused = (*(reason for reason in earlier.refused if not refused_file(reason, sent_again)), *loaded.refused)
        body = Body(loaded.spectra, (*earlier.notes, *loaded.notes), instructions, loaded.how, refused)
        return self._revise(id, body, files), loaded

    def originals(self, id: str) -> list[File]:
        """The uploaded files, for whoever may edit the data set. A link shows the spectra and no more."""
        with self.instance.database.reading() as db:
            item, _ = self.data_set(db, id)
            return data_sets.originals(db, id) if self.may_change(db, item) else []

    def reread(self, id: str, instructions: Instructions) -> DataSet:
        """A new version, read afresh from the original files. Labels that were added stay with their spectra."""
        if not (files := self.originals(id)):
            raise UserError("Only a data set that you uploaded can be read again, as that takes its original files.")
        earlier, limits = self.open(id), self.instance.settings.limits
        loaded = readers.load(files, limits, instructions, strict=False)
        try:
            first = readers.load(files, limits, earlier.instructions, strict=False).spectra
        except UserError:  # files that were added later may not go together in one reading
            first = loaded.spectra
        spectra, notes = keep_labels(loaded.spectra, first, earlier.spectra)
        kept = replace(loaded, spectra=spectra, notes=(*loaded.notes, *notes))
        return self._revise(id, Body.of(kept, instructions.tidied()))

    def rename(self, id: str, name: str) -> None:
        """Renames all versions of a data set or a library."""
        with self.instance.database.writing() as db:
            items.rename(db, self.item_to_change(db, id).family, typed.line(name))

    def delete(self, id: str) -> None:
        """Deletes all versions of a data set or a library. Copies that others made, or that a room holds, stay."""
        with self.instance.database.writing() as db:
            items.remove(db, item_table.c.family == self.item_to_change(db, id).family)

    def libraries(self) -> list[Entry]:
        return self._list("library")

    def add_library(
        self, name: str, content: bytes, replaces: str | None = None, trained_on: str | None = None
    ) -> StoredLibrary:
        """Stores a library, or the next version of one. One `trained_on` a room's data set stays in that room."""
        name = typed.line(name)
        with self.instance.database.writing() as db:
            item = Item("library", self.owner(db), name)
            if replaces:
                item = replace(self._successor(db, self.item(db, replaces, "library")), name=name)
            if trained_on:
                item = replace(item, room=_one_room(item.room, self.data_set(db, trained_on)[0].room))
            item = self.store(db, item, [("library", [content])])
            items.rename(db, item.family, name)
        return StoredLibrary(item.id, name, content)

    def open_library(self, id: str) -> StoredLibrary:
        with self.instance.database.reading() as db:
            return StoredLibrary(id, self.item(db, id, "library").name, bytes(items.read(db, id, "library")))

    def keep_link(self, query: str) -> str:
        """A token for a view that is too long for a URL. The same view gets the same token."""
        with self.instance.database.writing() as db:
            self.named_in(db, query)
            token = self.instance.sign("link", f"{self.owner(db)} {query}")
            if not items.find(db, token):
                self.store(db, Item("view", self.owner(db), "", id=token), [("view", encoding.pack_json(query))])
        return token

    def recall_link(self, token: str) -> str:
        """The query of a kept link. The id of a hand-in or of a room's starting view is such a token too."""
        with self.instance.database.reading() as db:
            self.item(db, token, "view")
            query = encoding.unpack_json(items.read(db, token, "view"))
            self.named_in(db, query)  # a view holds names from its data, so it is as private as they are
        return query

    def _revise(self, id: str, body: Body, files: Sequence[File] = ()) -> DataSet:
        self.instance.settings.limits.check_shape("The data set", *body.spectra.values.shape)
        unchanged = data_sets.same_matrix(self.open(id).spectra, body.spectra)
        made_of = data_sets.pack(body, files)
        with self.instance.database.writing() as db:
            earlier, _ = self.data_set(db, id)
            if unchanged:
                made_of = data_sets.sharing_matrix(db, id, made_of)
            uploads = items.parts_of(db, id, data_sets.FILES) if self.may_change(db, earlier) else []
            if not uploads:  # reading only the added files again would lose the rest
                made_of = [part for part in made_of if part[0] != data_sets.FILES]
            item = replace(self._successor(db, earlier), summary=summary_of(body.spectra))
            item = self.store(db, item, [*uploads, *made_of])
        return DataSet.of(item.id, item.name, body, item.simulated)

    def _successor(self, db: Connection, item: Item) -> Item:
        owner = self.owner(db)
        return item.next_version() if (item.owner, item.role) == (owner, "own") else item.copy(owner, "own", item.room)

    def _list(self, kind: Kind) -> list[Entry]:
        """One's own, or for the instructor everyone's; the latest version of each, newest first."""
        if self.person is None:
            return []
        listed = [item_table.c.kind == kind, item_table.c.role == "own"]
        with self.instance.database.reading() as db:
            if self.is_instructor:
                found = items.latest(db, *listed)
                names = {row.person: row.name for row in db.execute(select(members).order_by(members.c.joined))}
            else:
                own = items.latest(db, *listed, item_table.c.owner == self.person)
                found, names = [item for item in own if self.may_open(db, item)], {}
        names |= {INSTRUCTOR: "Instructor", self.person: ""}
        return [
            Entry(item.id, item.name, item.summary, moment(item.created), names.get(item.owner, "A visitor"))
            for item in found
        ]


def _one_room(one: str | None, other: str | None) -> str | None:
    if one and other and one != other:
        raise UserError("This library holds another room's data, and what belongs to two rooms can't be mixed.")
    return one or other
