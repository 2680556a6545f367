"""No acknowledged upload is lost, and none is half stored."""

import http.client
import shutil
import socket
import sys
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from sqlalchemy import create_engine, func, make_url, select

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.service.rooms import pool
from spectral_pca.service.rooms.room import make_room
from spectral_pca.service.store import contents, schema
from tests.service.lab import BEARER, KEY, Lab, csv_of, upload
from tests.service.server import FATAL, Browser, free_port, running
from tests.support.synthetic_spectra import mixed

needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="there are no worker processes on Windows")


def rows_stored(lab):
    with lab.instance.database.reading() as db:
        return [db.scalar(select(func.count()).select_from(table)) for table in schema.TABLES.sorted_tables]


@needs_fork
def test_a_worker_killed_in_mid_upload_and_a_restart_in_mid_class_lose_nothing(lab, room, tmp_path):
    port = free_port()
    with (tmp_path / "log").open("w") as log, running(lab.settings, port, log):
        ada = Browser(port).join(room, "Ada")
        first = ada.upload(csv_of(mixed(n=5)))[1]["id"]
        assert ada.ask(f"/pool/{room.id}/{first}", "")[0] == 200
        before = rows_stored(lab)
        with pytest.raises((ConnectionError, http.client.HTTPException)):
            ada.upload(csv_of(mixed(n=200, p=2000)), FATAL)  # enough that the journal is written to before the commit
        assert rows_stored(lab) == before
        second = ada.upload(csv_of(mixed(1, n=7)))[1]["id"]
    with running(lab.settings, port):
        assert ada.ask("/mine") == (200, {first: 5, second: 7})
        assert ada.ask(f"/pool/{room.id}/{second}", "") == (200, {"number": 2})
        Browser(port).join(room, "Ben")
    logged = (tmp_path / "log").read_text()
    assert f"sign-in-link --address http://127.0.0.1:{port}" in logged
    assert KEY not in logged


@needs_fork
def test_thirty_students_upload_to_one_pool_at_once(lab, room):
    port, together = free_port(), threading.Barrier(30, timeout=120)

    def student(seed):
        browser = Browser(port).join(room, f"Student {seed}")
        together.wait()
        id = browser.upload(csv_of(mixed(seed, n=3, p=50)))[1]["id"]
        together.wait()
        return browser.ask(f"/pool/{room.id}/{id}", "")[1]["number"]

    with running(lab.settings, port), ThreadPoolExecutor(30) as threads:
        assert sorted(threads.map(student, range(30))) == list(range(1, 31))
    spectra = lab.instructor.open(pool.pool_id(lab.instructor, room.id)).spectra
    for seed in range(30):
        own = spectra.values[spectra.column("contributor") == f"Student {seed}"]
        np.testing.assert_array_equal(own, mixed(seed, n=3, p=50).values)


@needs_fork
def test_stalled_requests_hold_up_nobody_and_store_nothing_when_they_break_off(sqlite_lab):
    port, room = free_port(), make_room(sqlite_lab.instructor, "Tuesday")
    with running(sqlite_lab.settings, port):
        ada = Browser(port).join(room, "Ada")
        head = f"POST /upload HTTP/1.1\r\nHost: localhost\r\nCookie: {ada.cookie}\r\nContent-Length: 9000000\r\n"
        head += "Content-Type: multipart/form-data; boundary=edge\r\n\r\n--edge\r\n"
        with ExitStack() as stalled:
            for start in [head, head.replace("/upload", f"/pool/{room.id}/example-ions")] * 15:
                stalled.enter_context(socket.create_connection(("127.0.0.1", port))).sendall(start.encode())
            id = ada.upload(csv_of(mixed(n=5)))[1]["id"]
            assert ada.ask("/mine") == (200, {id: 5})
        assert ada.ask("/mine") == (200, {id: 5})
        assert pool.pool_id(sqlite_lab.instructor, room.id) is None
        # A client that sends its whole body before it listens must still get to hear the refusal.
        assert Browser(port).upload(bytes(20_000_000))[0] == 403


def fill_the_database(monkeypatch):
    """SQLite reports a file that may not grow exactly as it reports a full disk."""
    write = contents.write

    def write_to_a_full_file(db, pieces):
        page_size = db.exec_driver_sql("PRAGMA page_size").scalar()
        db.exec_driver_sql(f"PRAGMA max_page_count = {1_600_000 // page_size}")  # the upload fills it half-way through
        return write(db, pieces)

    monkeypatch.setattr(contents, "write", write_to_a_full_file)


def fill_the_disk(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))


@pytest.mark.parametrize("fill", [fill_the_database, fill_the_disk])
def test_a_full_disk_refuses_the_upload_and_keeps_the_rest(sqlite_lab, monkeypatch, fill):
    browser, files = sqlite_lab.browser(), {"large.csv": csv_of(mixed(n=60, p=1000))}
    kept, before = upload(browser, headers=BEARER).json["id"], rows_stored(sqlite_lab)
    fill(monkeypatch)
    reply = upload(browser, files, headers=BEARER)
    assert (reply.status_code, rows_stored(sqlite_lab)) == (413, before)
    assert "disk is full" in reply.json["error"]
    assert browser.get("/healthz").status_code == 200
    assert len(sqlite_lab.instructor.open(kept).spectra) == 6
    sqlite_lab.instructor.delete(kept)


def test_a_database_that_is_away_for_a_moment_is_reported_and_found_again(postgres_url):
    url, name = make_url(postgres_url).difference_update_query(["options"]), f"away_{uuid.uuid4().hex}"
    engine = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with engine.connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            lab = Lab(database_url=url.set(database=name).render_as_string(hide_password=False))
            browser = lab.browser()
            kept = upload(browser, headers=BEARER).json["id"]
            admin.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
            admin.exec_driver_sql(
                f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname = '{name}'"
            )
            for reply in (browser.get("/healthz"), upload(browser, headers=BEARER)):
                assert reply.status_code == 503
                assert "can't reach its database" in reply.json["error"]
            with pytest.raises(UserError, match="can't reach its database"):
                lab.instructor.open(kept)
            admin.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
            later = upload(browser, headers=BEARER).json["id"]
            assert [entry.id for entry in lab.instructor.recent()] == [later, kept]
        finally:
            admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()
