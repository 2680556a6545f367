"""Slow requests on the real pages: what they share, what the cache keeps, and what Cancel leaves behind."""

import io
import json
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from spectral_pca.analysis.core.progress import ON_CHECKPOINT, checkpoint
from spectral_pca.analysis.io import loading
from spectral_pca.analysis.io.export.aligned import aligned_workbook
from spectral_pca.analysis.preprocessing import pipeline
from spectral_pca.components.framework.parts import DOWNLOADS
from spectral_pca.components.workspace import pca_context
from spectral_pca.service import jobs
from spectral_pca.service.cache import CACHE
from spectral_pca.service.jobs import SCHEDULER, Cancelled
from spectral_pca.service.store import encoding
from spectral_pca.service.web.progress import HAS_LEFT, STREAM
from tests.service.lab import csv_of, stored
from tests.support.synthetic_classes import woods
from tests.support.synthetic_spectra import mixed
from tests.support.tab import Tab
from tests.support.waiting import PATIENCE, eventually


def count_calls(monkeypatch, module, name, before=lambda: None):
    calls, original = [], getattr(module, name)

    def counted(*arguments, **options):
        calls.append(arguments)
        before()
        return original(*arguments, **options)

    monkeypatch.setattr(module, name, counted)
    return calls


def waiters():
    return sum(job.waits_for is not None for job in SCHEDULER.jobs)


@pytest.fixture
def left(monkeypatch):
    """An event that stands for the client closing its connection. Every job counts as slow."""
    monkeypatch.setattr(jobs, "SLOW_SECONDS", 0)
    return threading.Event()


def post(lab, path, left, **request):
    return lab.browser(lab.instructor).post(path, environ_overrides={HAS_LEFT: left.is_set}, **request)


def test_the_parts_of_diagnose_run_each_step_once_between_them(lab, monkeypatch):
    tab = Tab(lab.browser(lab.instructor)).go(f"/diagnose/components?data={stored(lab.instructor, mixed()).id}")
    parts = tab.act("preset", key="raman").reply["later"]
    CACHE.reset(lab.settings.cache_bytes)
    applied = count_calls(
        monkeypatch, pipeline, "_apply", lambda: len(applied) > 1 or eventually(lambda: waiters() > 1)
    )

    def draw(id_):
        return lab.browser(lab.instructor).post("/draw-part", json={"shown": tab.link, "id": id_}).status_code

    with ThreadPoolExecutor(len(parts)) as threads:
        assert set(threads.map(draw, parts)) == {200}
    assert set(Counter(learned.step for learned, *_ in applied).values()) == {1}


def test_eight_requests_for_one_workbook_make_it_once(lab, monkeypatch):
    made, message = [], {"shown": f"/?data={stored(lab.instructor).id}", "name": "aligned-workbook"}
    original = DOWNLOADS["aligned-workbook"]

    def slow(context, fields):
        made.append(1)
        eventually(lambda: waiters() == 7)
        return original(context, fields)

    monkeypatch.setitem(DOWNLOADS, "aligned-workbook", slow)
    with ThreadPoolExecutor(8) as threads:
        files = set(threads.map(lambda _: lab.browser(lab.instructor).post("/download", json=message).data, range(8)))
    assert made == [1]
    assert [file[:2] for file in files] == [b"PK"]


def test_a_selection_after_a_preset_recomputes_nothing_in_a_cache_of_three_matrices(lab, monkeypatch):
    spectra = mixed(n=600, p=400)
    tab = Tab(lab.browser(lab.instructor)).go(f"/?data={stored(lab.instructor, spectra).id}")
    CACHE.reset(int(3.5 * spectra.values.nbytes))
    applied, loaded = count_calls(monkeypatch, pipeline, "_apply"), count_calls(monkeypatch, encoding, "unpack_body")
    tab.act("preset", key="raman")
    assert len(applied) >= 3
    applied.clear(), loaded.clear()
    tab.edit(selected="1")
    assert (applied, loaded) == ([], [])


def test_cancelled_training_stores_no_library(lab, left, monkeypatch):
    from spectral_pca.components.pages.identify.classes import by_column

    message = {"shown": f"/identify?data={stored(lab.instructor, woods()).id}", "action": "train-column"}
    count_calls(monkeypatch, by_column, "from_column", left.set)
    assert post(lab, "/draw", left, json=message).status_code == 499
    assert lab.instructor.models("library") == []


def test_an_edit_that_is_cancelled_during_its_refit_is_undone(lab, left, monkeypatch):
    id_ = stored(lab.instructor).id
    message = {"shown": f"/?data={id_}", "action": "add-column", "fields": {"column": "batch"}}
    count_calls(monkeypatch, pca_context, "fit", lambda: lab.instructor.recent()[0].id != id_ and left.set())
    assert post(lab, "/draw", left, json=message).status_code == 499
    assert [entry.id for entry in lab.instructor.recent()] == [id_]


def test_an_upload_that_is_cancelled_while_it_is_read_is_not_stored(lab, left, monkeypatch):
    count_calls(monkeypatch, loading, "load", left.set)
    assert post(lab, "/upload", left, data={"files": (io.BytesIO(csv_of(mixed())), "a.csv")}).status_code == 499
    assert lab.instructor.recent() == []
    assert stored(lab.instructor)


@pytest.mark.parametrize("stage", ["Writing the spectra", "Compressing the workbook"])
def test_a_stopped_workbook_leaves_no_temporary_files(tmp_path, monkeypatch, stage):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    seen = set()

    def stop_after_the_stage_begins(done, total, what):
        if stage in seen:
            raise Cancelled
        seen.add(what)

    token = ON_CHECKPOINT.set(stop_after_the_stage_begins)
    with pytest.raises(Cancelled):
        aligned_workbook(mixed(n=100))
    ON_CHECKPOINT.reset(token)
    assert list(tmp_path.iterdir()) == []


def test_a_slow_file_comes_after_its_progress_reports(lab, monkeypatch):
    finish = threading.Event()

    def slow(context, fields):
        checkpoint(1, 4, "Writing")
        finish.wait(PATIENCE)
        return "a.bin", b"one\ntwo"

    monkeypatch.setitem(DOWNLOADS, "slow", slow)
    chunks = lab.browser().post("/download", json={"shown": "/", "name": "slow"}, headers={"Accept": STREAM}).response
    eventually(lambda: json.loads(next(chunks)) == {"what": "Writing", "share": 0.25, "cancellable": True})
    finish.set()
    *_, head, body = chunks
    assert (json.loads(head)["headers"]["X-File-Name"], body) == ("a.bin", b"one\ntwo")
