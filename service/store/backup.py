"""Copies of the whole store. A backup is an SQLite store, whichever database it was taken from."""

import tempfile
from pathlib import Path

from sqlalchemy import Connection, delete, exc, exists, insert, select

from analysis.errors import UserError
from analysis.wording import count
from service.settings import Settings
from service.store.database import FILE_NAME, Database, open_database
from service.store.schema import TABLES, chunks, failures, instance, items, rooms


def backup(settings: Settings, path: Path) -> str:
    """Writes the store as it is at one moment to a new file, and says what that holds."""
    if path.exists():
        raise UserError(f"{path} is there already, and a backup never overwrites. Choose a new name.")
    if not settings.database_url and not (settings.data_dir / FILE_NAME).exists():
        raise UserError(f"There is no store in {settings.data_dir}. Name the server's data folder.")
    source = open_database(settings)
    try:
        # The file takes its name only when it is whole.
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-backup-") as folder:
            target = open_database(Settings(data_dir=Path(folder)))
            try:
                with source.reading() as original, target.writing() as copy:
                    holds = _copy(original, copy)
                with target.engine.connect() as copy:  # one file, which opens on a read-only disk too
                    copy.exec_driver_sql("PRAGMA journal_mode = DELETE")
            finally:
                target.engine.dispose()
            (Path(folder) / FILE_NAME).rename(path)
    except OSError as error:
        raise UserError(f"{path} can't be written: {error.strerror}.") from None
    finally:
        source.engine.dispose()
    return f"Saved {holds} in {path}. It holds the keys too, so keep it private."


def restore(settings: Settings, path: Path) -> str:
    """Fills an empty store from a backup, all at once or not at all, and says what came back."""
    if not path.is_file():
        raise UserError(f"There is no file {path}.")
    source = Database(path)
    try:
        if not path.stat().st_size or not source.holds_a_store():
            raise UserError(f"{path} is not a Spectral PCA backup: it is empty.")
        target = open_database(settings)
        try:
            with source.reading() as original, target.writing() as copy:
                if any(copy.scalar(select(exists(table))) for table in (items, rooms)):
                    raise UserError(
                        "This store holds work already, which a restore would wipe out."
                        " Restore into a new data folder or an empty database."
                    )
                holds = _copy(original, copy)
        finally:
            target.engine.dispose()
    except exc.DatabaseError:
        raise UserError(f"{path} is damaged, so nothing was restored.") from None
    finally:
        source.engine.dispose()
    return f"Restored {holds}. Links and keys work as they did."


def _copy(original: Connection, copy: Connection) -> str:
    copy.execute(delete(instance))
    for table in TABLES.sorted_tables:
        if table is not failures:
            rows = original.execute(select(table).execution_options(yield_per=8 if table is chunks else 1000))
            for batch in rows.mappings().partitions():
                copy.execute(insert(table), [dict(row) for row in batch])
    families = select(items.c.family).where(items.c.kind == "data set", items.c.role == "own").distinct()
    data_sets, room_ids = copy.scalars(families).all(), copy.scalars(select(rooms.c.id)).all()
    return f"{count(len(data_sets), 'data set')} and {count(len(room_ids), 'room')}"
