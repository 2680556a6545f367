"""Keeps each gunicorn worker on one processor core, except for its slow jobs. Only Linux can do that.

A worker's threads pass Python's global lock to each other at every query and array operation. Between two cores that
is slow: with a hundred students, a refit took half as much processor time again, and the server fell behind.
"""

import os
import sys
from contextlib import suppress

_own: set[int] = set()
_all: set[int] = set()


def assign_core(worker_number: int, workers: int) -> None:
    """Call this before the worker starts a thread. It does nothing unless the workers divide evenly among the cores."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        if workers % len(cores) == 0:
            _all.update(cores)
            _own.add(cores[worker_number % len(cores)])
            use_own_core()


def use_own_core() -> None:
    _run_on(_own)


def use_any_core() -> None:
    """For long work in NumPy or pandas, which runs without Python's global lock and so gains from a free core."""
    _run_on(_all)


def _run_on(cores: set[int]) -> None:
    """Applies to the calling thread, and to the threads that it starts from now on."""
    if sys.platform == "linux" and cores:
        with suppress(OSError):  # the system has since taken these cores away, or forbids the call
            os.sched_setaffinity(0, cores)
