import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from spectral_pca.analysis.core.progress import checkpoint
from spectral_pca.service import cores, jobs

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


@pytest.fixture
def in_a_worker(monkeypatch):
    """Runs a function in a thread of its own, so that the tests' process keeps all its cores."""
    monkeypatch.setattr(cores, "_own", set())
    monkeypatch.setattr(cores, "_all", set())
    with ThreadPoolExecutor(1) as thread:
        yield lambda function, *arguments: thread.submit(function, *arguments).result()


def test_each_worker_gets_its_own_core_and_its_threads_stay_there(in_a_worker):
    available = sorted(os.sched_getaffinity(0))
    in_a_worker(cores.assign_core, 1, len(available))

    def in_a_new_thread():
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(os.sched_getaffinity, 0).result()

    assert in_a_worker(in_a_new_thread) == {available[1]}


def test_fewer_workers_than_cores_keep_them_all(in_a_worker):
    in_a_worker(cores.assign_core, 0, 1)
    assert in_a_worker(os.sched_getaffinity, 0) == os.sched_getaffinity(0)


def test_a_job_may_use_any_core_only_while_it_is_slow(in_a_worker):
    available = os.sched_getaffinity(0)
    in_a_worker(cores.assign_core, 0, len(available))

    def slow_job():
        with jobs.Scheduler().running(job := jobs.Job("Ada")):
            checkpoint()
            at_first = os.sched_getaffinity(0)
            while job.is_only_delayed:
                time.thread_time()
            checkpoint()
            later = os.sched_getaffinity(0)
        return at_first, later, os.sched_getaffinity(0)

    assert in_a_worker(slow_job) == ({min(available)}, available, {min(available)})
