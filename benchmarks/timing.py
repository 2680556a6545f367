"""Timing and printing, the same way in every benchmark."""

import os
import statistics
import subprocess
import tempfile
import time

_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS")


def seconds(job, repeats=5):
    """The median time of `job()`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def processor_seconds_of_children():
    return os.times().children_user + os.times().children_system


def command_seconds(commands, repeats, wall_clock=False):
    """The median time of each command, as a new process. They take turns, so that a busy spell slows all alike.

    It is processor time with BLAS on one thread, or else what a user waits for, with the default threads.
    """
    clock = time.perf_counter if wall_clock else processor_seconds_of_children
    environment = {name: value for name, value in os.environ.items() if name not in _THREAD_SETTINGS}
    environment |= {} if wall_clock else dict.fromkeys(_THREAD_SETTINGS, "1")

    def timed(command):
        start = clock()
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
        return clock() - start

    with tempfile.TemporaryDirectory() as bytecode:
        # An installed package has its bytecode, and a checkout may not. A first round writes it, and doesn't count.
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        rounds = [[timed(command) for command in commands] for _ in range(1 + repeats)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def print_table(header, rows):
    """Prints Markdown, as docs/reference/performance.md holds it."""
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
