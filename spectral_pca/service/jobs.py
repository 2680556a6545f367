"""Decides which of a worker's requests may compute, and stops those that nobody waits for any more.

A job is the computing that one request needs. It starts as a quick job, and becomes a slow one once it has run for a
while. The two kinds have separate slots, so a quick job never queues behind a slow one. A thread can't be interrupted
safely, so a job is only paused or stopped when it calls `checkpoint`. The scheme and all its constants are our choice.
"""

import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from http import HTTPStatus

from spectral_pca.analysis.core.progress import ON_CHECKPOINT
from spectral_pca.service.cores import use_any_core, use_own_core
from spectral_pca.service.refusal import Refusal

THREADS = 128
"""The threads of a worker. Most of them only wait, for a slot or for a slow network."""
JOBS_PER_PERSON = 40  # far more than a page sends, and less than a third of the threads
SLOTS = 4  # for quick jobs, and as many again for slow ones
SLOW_SECONDS = 0.25  # an ordinary refit takes a tenth of this
_QUICK_SLOTS_PER_PERSON, _SLOW_SLOTS_PER_PERSON = 2, 1
_LONG_SECONDS = 10  # a person's jobs that have run this long finish one by one, which frees their memory sooner
_SLICE_SECONDS = 0.005  # a slow job runs for at least this long between two pauses
_GIVE_WAY_SECONDS = 0.05  # and then waits at most this long for quick jobs, so that it still advances on a busy server
# A quick job has the worker to itself for this long. Refits that run side by side compete for Python's global lock,
# and on a busy server each then took up to twice the processor time.
_HEAD_START_SECONDS = 0.05
_GRACE_SECONDS = 1  # a cancelled slow job goes on for this long, in case the page's next request needs its result
_POLL_SECONDS = 0.1

if sys.version_info < (3, 12):
    # In Python 3.11 each cached property has one lock for all the objects of its class, so one person's slow fit would
    # block everyone else's. Python 3.12 removed that lock, and this does the same.
    functools.cached_property.lock = property(lambda _: nullcontext(), lambda _, __: None)  # type: ignore[attr-defined]


class Cancelled(BaseException):
    """Ends a job that nobody waits for. Like KeyboardInterrupt, it passes through `except Exception`."""


@dataclass(eq=False)
class Job:
    """`is_abandoned` tells whether the client has closed its connection."""

    person: str
    is_abandoned: Callable[[], bool] = lambda: False
    what: str = ""
    share: float | None = None
    in_action: bool = False
    must_finish: bool = False
    """Set once an action has stored something, because stopping then could leave it half done."""
    waits_for: "Job | None" = None
    transactions: int = 0
    arrived: float = field(default_factory=time.monotonic)
    last_turn: float = field(default_factory=time.monotonic)
    running_since: float | None = None
    seconds_run: float = 0
    processor_time_at_start: float = 0
    cancelled_at: float | None = None
    has_slot: threading.Event = field(default_factory=threading.Event)

    @property
    def is_slow(self) -> bool:
        since = self.running_since
        return self.seconds_run + (0 if since is None else time.monotonic() - since) >= SLOW_SECONDS

    @property
    def has_just_started(self) -> bool:
        return self.running_since is not None and time.monotonic() - self.running_since < _HEAD_START_SECONDS

    @property
    def is_only_delayed(self) -> bool:
        """Whether the job has done little work, and is slow because the machine is busy. Ask in its own thread."""
        return self.seconds_run + time.thread_time() - self.processor_time_at_start < SLOW_SECONDS

    @property
    def is_cancelled(self) -> bool:
        """A request that has only just arrived is finished anyway, as when the user saves and then closes the tab."""
        return not self.must_finish and time.monotonic() - self.arrived >= SLOW_SECONDS and self.is_abandoned()


class Scheduler:
    """Hands out the slots to people in turn. Of one person's jobs, the one that has run least goes first."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []
        self._queue: list[Job] = []
        self._lock = threading.Lock()
        self._no_quick_jobs = threading.Event()

    @contextmanager
    def running(self, job: Job) -> Iterator[None]:
        """Waits for a slot, and runs the block as that job."""
        with self._lock:
            if sum(other.person == job.person for other in self.jobs) >= JOBS_PER_PERSON:
                raise Refusal(
                    HTTPStatus.TOO_MANY_REQUESTS,
                    f"You already have {JOBS_PER_PERSON} requests under way. Wait for them, or cancel some.",
                )
            self.jobs.append(job)
        job.processor_time_at_start = time.thread_time()
        current, listener = _CURRENT.set(job), ON_CHECKPOINT.set(self._checkpoint)
        try:
            self._queue_for_slot(job)
            yield
        finally:
            use_own_core()
            _CURRENT.reset(current)
            ON_CHECKPOINT.reset(listener)
            with self._lock:
                self.jobs.remove(job)
                self._queue = [other for other in self._queue if other is not job]
                self._fill_slots()

    def wait_until(self, is_ready: Callable[[float], bool], producer: Job | None = None) -> None:
        """Waits for a lock, or for the result that `producer` is computing, and lets another job have the slot.

        `is_ready` must block for up to the seconds that it is given, as `threading.Event.wait` does.
        """
        job = current_job()
        if job is None:
            while not is_ready(_POLL_SECONDS):
                pass
            return
        with self._lock:
            job.waits_for = producer
            self._stop_clock(job)
            self._fill_slots()
        try:
            while not is_ready(_POLL_SECONDS):
                self._stop_if_cancelled(job)
        finally:
            with self._lock:  # it goes on at once, as it may now hold a lock; its next checkpoint queues it again
                job.waits_for, job.running_since = None, time.monotonic()
                self._fill_slots()

    def _checkpoint(self, done: int, total: int, what: str) -> None:
        job = _CURRENT.get()
        if job is None or job.running_since is None:
            return
        if what or total:
            job.what, job.share = what, done / total if total else None
        if job.transactions or not job.is_slow or time.monotonic() - job.running_since < _SLICE_SECONDS:
            return
        if job.is_only_delayed:  # it is nearly done, and would wait far longer among the slow jobs
            self._stop_if_cancelled(job)
            return
        use_any_core()
        # Python runs one thread at a time, so a slow job would delay the quick ones even from a slot of its own.
        self._no_quick_jobs.wait(_GIVE_WAY_SECONDS)
        self._queue_for_slot(job)

    def _queue_for_slot(self, job: Job) -> None:
        self._stop_if_cancelled(job)
        with self._lock:
            self._stop_clock(job)
            self._queue.append(job)
            self._fill_slots()
        while not job.has_slot.wait(_HEAD_START_SECONDS if job in self._queue[:1] else _POLL_SECONDS):
            self._stop_if_cancelled(job)
            with self._lock:
                if job in self._queue[:1]:
                    self._fill_slots()  # a running job may have used up its head start, or have become slow

    def _stop_if_cancelled(self, job: Job) -> None:
        if not job.is_cancelled or self._waiting_for(job):
            return
        job.cancelled_at = job.cancelled_at or time.monotonic()
        if not job.is_slow or time.monotonic() - job.cancelled_at >= _GRACE_SECONDS:
            raise Cancelled

    def _waiting_for(self, job: Job) -> list[Job]:
        return [other for other in self.jobs.copy() if other.waits_for is job]

    def _stop_clock(self, job: Job) -> None:
        if job.running_since is not None:
            job.seconds_run += time.monotonic() - job.running_since
        job.running_since = None
        job.has_slot.clear()

    def _fill_slots(self) -> None:
        running = [job for job in self.jobs if job.running_since is not None]
        quick, slow = [job for job in running if not job.is_slow], [job for job in running if job.is_slow]
        last_turns = {job.person: job.last_turn for job in sorted(self.jobs, key=lambda job: job.last_turn)}
        self._queue.sort(key=lambda job: (last_turns[job.person], min(job.seconds_run, _LONG_SECONDS), job.arrived))
        for job in self._queue.copy():
            rivals, allowed = (slow, _SLOW_SLOTS_PER_PERSON) if job.is_slow else (quick, _QUICK_SLOTS_PER_PERSON)
            is_free = len(rivals) < SLOTS and sum(rival.person == job.person for rival in rivals) < allowed
            is_free = is_free and (job.is_slow or not any(rival.has_just_started for rival in rivals))
            if is_free or (job.seconds_run and self._holds_up_others(job)):
                rivals.append(job)
                self._queue.remove(job)
                job.last_turn = job.running_since = time.monotonic()
                job.has_slot.set()
        if quick:
            self._no_quick_jobs.clear()
        else:
            self._no_quick_jobs.set()

    def _holds_up_others(self, job: Job) -> bool:
        """Whether another person, or an open transaction, waits for a result that this job is computing."""
        return any(other.person != job.person or other.transactions for other in self._waiting_for(job))


SCHEDULER = Scheduler()
_CURRENT: ContextVar[Job | None] = ContextVar("job", default=None)


def current_job() -> Job | None:
    return _CURRENT.get()


@contextmanager
def in_transaction() -> Iterator[None]:
    """A job is never paused in this block, because others may be waiting for the database."""
    job = current_job() or Job("")
    job.transactions += 1
    try:
        yield
    finally:
        job.transactions -= 1


def before_commit() -> None:
    """Stops a cancelled job before it stores anything."""
    if job := current_job():
        if job.is_cancelled:
            raise Cancelled
        job.must_finish |= job.in_action
