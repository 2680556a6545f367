"""How gunicorn runs the dashboard, both under `spectral-pca serve` and with gunicorn.conf.py."""

import gc
import os
import sys
from typing import Any

from threadpoolctl import threadpool_limits

from spectral_pca.service.cores import assign_core
from spectral_pca.service.forwarding import Forwarder, make_inboxes
from spectral_pca.service.jobs import THREADS


def gunicorn_options() -> dict[str, Any]:
    return {
        "workers": min(max(os.cpu_count() or 1, 2), 4),  # our choice; each worker has a cache of its own
        "worker_class": "gthread",
        "threads": THREADS,
        "preload_app": True,
        "limit_request_line": 8190,  # the most that gunicorn allows, because the query holds the whole view
        "limit_request_field_size": 16_384,  # the Referer header repeats that query
        "timeout": 120,  # for a worker that shows no sign of life; a request may take longer
        "control_socket_disable": True,
        "pre_fork": _assign_inbox,
        "post_fork": _tune_worker,
        "post_worker_init": _start_forwarding,
    }


def tune_for_many_requests() -> None:
    """Sets this process up to answer many short requests side by side."""
    # The requests already share the cores, so further threads in the linear algebra library (BLAS) would only compete.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"  # for a BLAS that is not loaded yet, as SciPy's may be
    threadpool_limits(1)
    gc.freeze()  # otherwise each full garbage collection would hold up every request to scan the imported modules
    # A refit releases Python's global lock at each query and array operation. If another thread is busy, it then waits
    # this long to get the lock back. The value is our choice, and a tenth of Python's default.
    sys.setswitchinterval(0.0005)


def _assign_inbox(arbiter: Any, worker: Any) -> None:
    """Runs in the main process. A new worker takes over the inbox of the one that it replaces."""
    if not hasattr(arbiter, "inboxes"):
        arbiter.inboxes = make_inboxes(arbiter.num_workers)
    taken = [other.inbox_number for other in arbiter.WORKERS.values()]
    worker.inboxes, worker.inbox_number = arbiter.inboxes, min(range(len(arbiter.inboxes)), key=taken.count)


def _tune_worker(arbiter: Any, worker: Any) -> None:
    tune_for_many_requests()
    assign_core(worker.inbox_number, arbiter.num_workers)


def _start_forwarding(worker: Any) -> None:
    worker.wsgi = Forwarder(worker.wsgi, worker.inboxes, worker.inbox_number)
