"""A full disk, a full temporary folder, damaged pages and a read-only store: the message, /healthz and recovery."""

import errno
import gc
import io
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from types import SimpleNamespace

import numpy as np
import pytest
from sqlalchemy import event, func, make_url, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.analysis.core.limits import MEGABYTE
from spectral_pca.analysis.io.export.tables import workbook_bytes
from spectral_pca.service.cache import CACHE
from spectral_pca.service.rooms.hand_outs import hand_out
from spectral_pca.service.rooms.room import delete_room, make_room
from spectral_pca.service.store import contents, health, schema
from spectral_pca.service.store.backup import backup, restore
from spectral_pca.service.store.database import FILE_NAME
from spectral_pca.service.store.faults import DiskFull
from tests.service.lab import BEARER, Lab, csv_of, stored, upload
from tests.support.synthetic_spectra import mixed, spectra_of

PAGE = 32768


def noise(megabytes, seed=0):
    return spectra_of(np.random.default_rng(seed).normal(size=(125 * megabytes, 1000)))


def health_of(lab):
    reply = lab.browser().get("/healthz")
    return reply.status_code, reply.json.get("error", "")


def reopened(lab, id):
    CACHE.reset(lab.settings.cache_bytes)
    return lab.instructor.open(id).spectra


def stored_bytes(lab):
    with lab.instance.database.reading() as db:
        return db.scalar(select(func.sum(func.length(schema.chunks.c.bytes)))) or 0


def large_data_set(lab, megabytes):
    id = stored(lab.instructor, noise(megabytes)).id
    return lambda: lab.instructor.delete(id)


def large_library(lab, megabytes):
    id = lab.instructor.add_file("library", "Large", noise(megabytes).values.tobytes()).id
    return lambda: lab.instructor.delete(id)


def large_room(lab, megabytes):
    room, id = make_room(lab.instructor, "Tuesday"), stored(lab.instructor, noise(megabytes)).id
    hand_out(lab.instructor, room.id, id)
    lab.instructor.delete(id)
    return lambda: delete_room(lab.instructor, room.id)


LARGE_THINGS = pytest.mark.parametrize("make", [large_data_set, large_library, large_room])


@LARGE_THINGS
def test_a_deletion_needs_a_small_journal_and_leaves_no_spectra_in_the_files(sqlite_lab, make):
    folder, delete = sqlite_lab.settings.data_dir, make(sqlite_lab, 20)
    later = stored(sqlite_lab.instructor, noise(20, seed=1))  # SQLite moves its pages into the freed ones
    sqlite_lab.instance.database.sweep()  # starts with an empty journal
    before, journal_sizes = (folder / FILE_NAME).stat().st_size, []

    @event.listens_for(sqlite_lab.instance.database.engine, "checkin")
    def measure(*_):
        journal_sizes.append((folder / f"{FILE_NAME}-wal").stat().st_size)

    delete()
    assert 0 < max(journal_sizes) < 8 * MEGABYTE
    assert (folder / FILE_NAME).stat().st_size < before - 17 * MEGABYTE
    np.testing.assert_array_equal(reopened(sqlite_lab, later.id).values, noise(20, seed=1).values)
    on_disk = b"".join(path.read_bytes() for path in folder.iterdir())
    words = np.concatenate([np.frombuffer(on_disk, "<u8", len(on_disk) // 8 - 1, shift)[::64] for shift in range(8)])
    assert not np.isin(words, noise(20).values.view("<u8")).any()
    assert np.isin(words, noise(20, seed=1).values.view("<u8")).any()


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=220m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True, check=False).returncode:
        pytest.skip("only root on Linux can mount a small disk")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as file, suppress(OSError):
        while True:
            file.write(bytes(MEGABYTE))
    assert shutil.disk_usage(disk).free == 0


@LARGE_THINGS
def test_deleting_frees_a_disk_that_has_no_byte_left(small_disk, make):
    lab = Lab(data_dir=small_disk / "store")
    delete, later = make(lab, 40), stored(lab.instructor, noise(20, seed=1))
    lab.instance.database.sweep()
    fill(small_disk)
    with pytest.raises(UserError, match="disk is full"):
        stored(lab.instructor)
    lab.instructor.rename(later.id, "Renamed")
    fill(small_disk)
    delete()
    assert shutil.disk_usage(small_disk).free > 35 * MEGABYTE
    np.testing.assert_array_equal(reopened(lab, later.id).values, noise(20, seed=1).values)


def test_the_reserve_is_given_up_during_a_write_on_a_full_disk_and_taken_back_after_it(sqlite_lab, monkeypatch):
    stored(sqlite_lab.instructor, noise(2))
    reserve = sqlite_lab.settings.data_dir / "store.reserve"
    with sqlite_lab.instance.database.writing():
        assert reserve.stat().st_size > 2 * MEGABYTE
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with sqlite_lab.instance.database.writing():
        assert not reserve.exists()
    assert reserve.stat().st_size > 2 * MEGABYTE


def interrupt_deletions_after_one_step(monkeypatch):
    steps = [contents.delete_some_unused]

    def step(db):
        if not steps:
            raise DiskFull
        return steps.pop()(db)

    monkeypatch.setattr(contents, "delete_some_unused", step)


@pytest.mark.parametrize("resume", [lambda lab, _: stored(lab.instructor), lambda _, place: Lab(**place)])
def test_an_interrupted_deletion_is_finished_by_the_next_write_or_start(lab, place, monkeypatch, resume):
    delete = large_data_set(lab, 7)
    with monkeypatch.context() as patch:
        interrupt_deletions_after_one_step(patch)
        delete()
    assert not lab.instructor.recent()
    assert stored_bytes(lab) > MEGABYTE
    resume(lab, place)
    assert stored_bytes(lab) < 10_000


def test_bytes_that_were_partly_deleted_can_be_stored_again_under_their_id(lab):
    content = np.random.default_rng(0).bytes(7_000_000)
    with lab.instance.database.writing() as db:
        contents.write(db, contents.Named("id", [content]))
        assert contents.delete_some_unused(db)
        assert contents.read(db, contents.write(db, contents.Named("id", [content]))) == content


def overwrite(file, offset, content):
    """Returns the bytes that were there."""
    with file.open("r+b") as opened:
        opened.seek(offset)
        earlier = opened.read(len(content))
        opened.seek(offset)
        opened.write(content)
    return earlier


def damage(lab, spectra):
    """Spoils a page in the middle of the spectra, and returns a function that repairs it."""
    file = lab.settings.data_dir / FILE_NAME
    offset = file.read_bytes().index(spectra.values[60, :2].tobytes()) // PAGE * PAGE
    earlier = overwrite(file, offset, b"\xff" * PAGE)
    lab.instance.database.engine.dispose()
    return lambda: overwrite(file, offset, earlier)


@pytest.mark.parametrize("is_large", [False, True])
def test_damaged_pages_are_named_and_fail_every_workers_health_until_they_are_repaired(
    sqlite_lab, monkeypatch, is_large
):
    monkeypatch.setattr(health, "_SMALL_STORE_BYTES", 0 if is_large else 100 * MEGABYTE)
    id, other_worker = stored(sqlite_lab.instructor, noise(1)).id, Lab(data_dir=sqlite_lab.settings.data_dir)
    repair = damage(sqlite_lab, noise(1))
    assert health_of(other_worker)[0] == (200 if is_large else 503)  # a large store is not read at every poll
    with pytest.raises(UserError, match="store is damaged"):
        reopened(sqlite_lab, id)
    for seconds in (3600, 0):
        monkeypatch.setattr(health, "_RECHECK_SECONDS", seconds)
        status, message = health_of(other_worker)
        assert (status, "store is damaged" in message) == (503, True)
    repair()
    assert health_of(other_worker) == health_of(sqlite_lab) == (200, "")
    np.testing.assert_array_equal(reopened(sqlite_lab, id).values, noise(1).values)


def test_the_rest_can_be_backed_up_once_a_damaged_data_set_is_deleted(sqlite_lab, tmp_path):
    kept, spoilt = stored(sqlite_lab.instructor), stored(sqlite_lab.instructor, noise(1))
    damage(sqlite_lab, noise(1))
    with pytest.raises(UserError, match="store is damaged"):
        backup(sqlite_lab.settings, tmp_path / "copy")
    sqlite_lab.instructor.delete(spoilt.id)
    backup(sqlite_lab.settings, tmp_path / "copy")
    new = Lab(data_dir=tmp_path / "new")
    restore(new.settings, tmp_path / "copy")
    assert (len(reopened(new, kept.id)), health_of(new)) == (6, (200, ""))


def read_only_by_header(folder, is_read_only):
    """SQLite only reads a file whose "write version" is above 2. Unlike a file's mode, this stops root too."""
    overwrite(folder / FILE_NAME, 18, b"\3" if is_read_only else b"\2")


def read_only_by_mode(folder, is_read_only):
    if os.name == "nt" or os.geteuid() == 0:
        pytest.skip("a file's mode doesn't stop this user")
    for path in folder.iterdir():
        path.chmod(0o400 if is_read_only else 0o600)


@pytest.mark.parametrize("set_read_only", [read_only_by_header, read_only_by_mode])
def test_a_read_only_store_is_named_still_opens_and_recovers(sqlite_lab, set_read_only):
    lab, folder = sqlite_lab, sqlite_lab.settings.data_dir
    id = stored(lab.instructor).id
    lab.instance.database.sweep()  # empties the journal, which has its own copy of the header
    set_read_only(folder, True)
    lab.instance.database.engine.dispose()
    status, message = health_of(lab)
    assert (status, "store is read-only" in message) == (503, True)
    with pytest.raises(UserError, match="store is read-only"):
        lab.instructor.rename(id, "Renamed")
    assert len(reopened(lab, id)) == 6
    set_read_only(folder, False)
    assert health_of(lab) == (200, "")
    lab.instructor.rename(id, "Renamed")
    assert upload(lab.browser(), headers=BEARER).status_code == 200


def test_a_read_only_postgresql_is_named(postgres_url):
    Lab(database_url=postgres_url)
    url = make_url(postgres_url)
    url = url.update_query_dict({"options": f"{url.query['options']} -cdefault_transaction_read_only=on"})
    lab = Lab(database_url=url.render_as_string(hide_password=False))
    for reply in (lab.browser().get("/healthz"), upload(lab.browser(), headers=BEARER)):
        assert (reply.status_code, "store is read-only" in reply.json["error"]) == (503, True)


def assert_that_the_temporary_folder_is_named(lab):
    browser, room = lab.browser(lab.instructor), make_room(lab.instructor, "Tuesday")
    replies = [
        browser.get("/healthz"),
        upload(browser, {"large.csv": csv_of(mixed(n=60, p=1000))}, BEARER),
        browser.get(f"/rooms/{room.id}/export.zip"),
    ]
    assert [reply.status_code for reply in replies] == [503, 413, 413]
    assert all("temporary folder is full" in reply.json["error"] for reply in replies)
    with pytest.raises(UserError, match="temporary folder is full"):
        workbook_bytes({"Sheet": (["a"], [[1.0]])})
    gc.collect()


def test_a_full_temporary_folder_is_named_until_it_has_space(sqlite_lab, monkeypatch):
    def no_space(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("werkzeug.test.TemporaryFile", lambda _: io.BytesIO())  # for the test client itself
        patch.setattr(tempfile, "gettempdir", no_space)
        assert_that_the_temporary_folder_is_named(sqlite_lab)
    assert health_of(sqlite_lab) == (200, "")


@pytest.mark.filterwarnings("ignore::ResourceWarning", "error::pytest.PytestUnraisableExceptionWarning")
def test_a_temporary_folder_on_a_really_full_disk_is_named(sqlite_lab, small_disk, monkeypatch):
    monkeypatch.setattr("werkzeug.test.TemporaryFile", lambda _: io.BytesIO())  # for the test client itself
    monkeypatch.setattr(tempfile, "tempdir", str(small_disk))
    fill(small_disk)
    assert_that_the_temporary_folder_is_named(sqlite_lab)
    (small_disk / "filler").unlink()
    assert health_of(sqlite_lab) == (200, "")


def test_the_health_check_neither_waits_for_a_writer_nor_writes(sqlite_lab):
    with closing(sqlite3.connect(sqlite_lab.settings.data_dir / FILE_NAME)) as watcher:
        before = watcher.execute("PRAGMA data_version").fetchall()
        assert health_of(sqlite_lab) == (200, "")
        assert watcher.execute("PRAGMA data_version").fetchall() == before
    with sqlite_lab.instance.database.writing():
        assert health_of(sqlite_lab) == (200, "")


def test_sqlite_asks_macos_to_flush_the_drive(sqlite_lab):
    with sqlite_lab.instance.database.reading() as db:
        assert db.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
