"""How gunicorn runs the dashboard, under `spectral-pca serve` and by gunicorn.conf.py alike."""

import os
import sys
from typing import Any

from threadpoolctl import threadpool_limits

from service.web.turns import THREADS


def gunicorn_options() -> dict[str, Any]:
    return {
        "workers": min(max(os.cpu_count() or 1, 2), 4),
        "worker_class": "gthread",
        "threads": THREADS,
        "preload_app": True,
        "limit_request_line": 8190,  # the most that it allows; a view lives in the query
        "limit_request_field_size": 16_384,  # and comes back in the Referer
        "graceful_timeout": 30,
        "control_socket_disable": True,
        "post_fork": lambda _arbiter, _worker: share_the_cores(),
    }


def share_the_cores() -> None:
    """Requests run side by side already, and BLAS's own threads would only spin against each other."""
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[variable] = "1"  # for a BLAS that is not loaded yet, as SciPy's may be
    threadpool_limits(1)
    # A refit gives up the GIL hundreds of times, and waits this long each time while an upload is being read.
    sys.setswitchinterval(0.0005)
