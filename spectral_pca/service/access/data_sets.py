"""Opening, storing and editing data sets. Every call checks permissions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.spectra import Spectra
from spectral_pca.analysis.core.wording import count
from spectral_pca.analysis.editing.lineage import Lineage
from spectral_pca.analysis.editing.replay import Edit
from spectral_pca.analysis.io.common.contract import File
from spectral_pca.service import typed
from spectral_pca.service.access.permissions import TAKEN_OUT, Permissions
from spectral_pca.service.access.records import DataSet, example, summary_of
from spectral_pca.service.refusal import Refusal
from spectral_pca.service.store import data_sets, items, pools, shown
from spectral_pca.service.store.encoding import Body
from spectral_pca.service.store.items import Item
from spectral_pca.service.store.schema import INSTRUCTOR, rooms


@dataclass(frozen=True)
class DataSets(Permissions):
    def open(self, id: str) -> DataSet:
        if found := example(id):
            return found
        with self.instance.database.reading() as db:
            item, data = self.data_set(db, id)
        self._record_if_opened_by_link(item)
        return data

    def data_set(self, db: Connection, id: str) -> tuple[Item, DataSet]:
        """A data set with its item. An example or a pool is not stored, so it gets a stand-in that can be copied."""
        if found := example(id):
            return Item("data set", "", found.name, found.summary, simulated=True, id=id, family=id), found
        if pools.State.parse(id):
            state = self.pool(db, id)
            if not pools.intact(db, state):
                raise UserError(TAKEN_OUT)
            pool = pools.load(db, state, self.instance.settings.limits)
            room_name = db.scalar(select(rooms.c.name).where(rooms.c.id == state.room))
            found = DataSet.of(id, f"Class pool of {room_name}", pool.body, pool.simulated)
            item = Item("data set", "", found.name, found.summary, found.simulated, room=state.room, id=id, origin=id)
            return item, found
        item = self.item(db, id, "data set")
        return item, DataSet.of(id, item.name, data_sets.load(db, id), item.simulated)

    def lineage(self, id: str) -> Lineage:
        """The record of a data set's files and edits. It is empty for an example or a pool."""
        with self.instance.database.reading() as db:
            if example(id) or pools.State.parse(id):
                return Lineage()
            return data_sets.load(db, self.item(db, id, "data set").id).lineage

    def add(self, name: str, body: Body, files: Sequence[File] = ()) -> DataSet:
        """Stores a new data set with the files that it was read from."""
        name, made_of = typed.line(name), data_sets.pack(body, files)
        change = f"Uploaded {count(len(files), 'file')}." if files else ""
        with self.instance.database.writing() as db:
            item = Item("data set", self.owner(db), name, summary_of(body.spectra), change=change)
            item = self.store(db, item, made_of)
        return DataSet.of(item.id, name, body, simulated=False)

    def revise(
        self,
        id: str,
        spectra: Spectra,
        notes: Sequence[str],
        change: str = "Edited.",
        attached: Mapping[str, bytes] | None = None,
        edit: Edit | None = None,
    ) -> DataSet:
        """The next version of one's own data set, or else one's own copy. An `edit` is recorded in its lineage."""
        earlier, lineage = self.open(id), self.lineage(id).after(edit)
        body = Body(spectra, tuple(notes), earlier.instructions, earlier.how, earlier.refused, lineage)
        return self.add_version(id, body, change, attached=attached)

    def add_version(
        self, id: str, body: Body, change: str, files: Sequence[File] = (), attached: Mapping[str, bytes] | None = None
    ) -> DataSet:
        """`change` is a sentence for the history, and `files` join the original files.

        `attached` are further parts, by name, that only this version keeps.
        """
        self.instance.settings.limits.check_shape("The data set", *body.spectra.values.shape)
        unchanged = data_sets.same_matrix(self.open(id).spectra, body.spectra)
        made_of = data_sets.pack(body, files)
        made_of += [(name, [content]) for name, content in (attached or {}).items()]
        with self.instance.database.writing() as db:
            earlier = self._own_version(db, id)
            if unchanged:
                made_of = data_sets.sharing_matrix(db, earlier.id, made_of)
            uploads = items.parts_of(db, earlier.id, data_sets.FILES)
            if not uploads:  # reading only the added files again would lose the rest
                made_of = [part for part in made_of if part[0] != data_sets.FILES]
            item = replace(earlier.next_version(change), summary=summary_of(body.spectra))
            item = self.store(db, item, [*uploads, *made_of])
        return DataSet.of(item.id, item.name, body, item.simulated)

    def attachment(self, id: str, name: str) -> bytes | None:
        """What was attached to this version. Like the original files, it is only for whoever may edit the data set."""
        with self.instance.database.reading() as db:
            item = items.find(db, id)
            is_there = item and self.may_change(db, item) and items.parts_of(db, id, name)
            return bytes(items.read(db, id, name)) if is_there else None

    def _own_version(self, db: Connection, id: str) -> Item:
        """What isn't one's own is first copied unchanged, so that the first edit of the copy can be undone too."""
        item, data = self.data_set(db, id)
        if self.owns(db, item):
            return item
        names = data_sets.MATRIX, data_sets.LABELS, *([data_sets.FILES] if self.may_change(db, item) else [])
        made_of = items.parts_of(db, id, *names) or data_sets.pack(Body(data.spectra, data.notes))
        copy = item.copy(self.owner(db), "own", item.room)
        return self.store(db, replace(copy, name=f"Copy of {item.name}") if pools.State.parse(id) else copy, made_of)

    def _record_if_opened_by_link(self, item: Item) -> None:
        """A member who opens the instructor's own data set or model has seen its labels, as in a hand-out."""
        if self.is_instructor or (item.owner, item.role) != (INSTRUCTOR, "own"):
            return
        with self.instance.database.reading() as db:
            if shown.is_recorded(db, item.id) or not self.in_any_room(db):
                return
        with suppress(Refusal), self.instance.database.writing() as db:  # it still opens when the disk is full
            shown.record(db, item, "", self.instance.settings.limits)
