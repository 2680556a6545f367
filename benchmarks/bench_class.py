"""A class at work on a hosted instance

Each student changes the wavelengths of 80 × 635 spectra about once a second, over loopback, against
two gunicorn workers and then waitress. A refit is timed from the request to the last byte of the redrawn figures.
Every page also asks for the room's status, as a live pool does, and a status that fails counts as an error.
"With follow-ups" adds what the page sends after each refit: a request for each slow part, and one to save the view.
"""

import gzip
import http.client
import io
import json
import os
import random
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from benchmarks.timing import print_table
from spectral_pca.service.access import Visitor
from spectral_pca.service.instance import Instance
from spectral_pca.service.rooms.room import make_room
from spectral_pca.service.settings import Settings
from spectral_pca.service.store.schema import INSTRUCTOR
from tests.service.lab import csv_of
from tests.service.server import Browser, free_port
from tests.support.live_server import COMMAND, WAITRESS_COMMAND
from tests.support.synthetic_spectra import mixed

SECONDS = 15
STATUS_SECONDS = 2.5  # as in assets/pages/lab/polling.mjs


def run():
    large, rows = _hundred_megabytes(), []
    cases = [
        ("30", 30, {}),
        ("30, one uploading 100 MB", 30, {"upload": large}),
        ("100", 100, {}),
        ("30, with follow-ups", 30, {"follow_ups": True}),
        ("100, with follow-ups", 100, {"follow_ups": True}),
    ]
    for server, workers in [("gunicorn", 2), ("waitress", None)]:
        with classroom(workers) as (port, room, process):
            students = [seated(port, room, number) for number in range(100)]
            _lesson(students[:8], seconds=2)
            rows += [
                [server, name, *_lesson(students[:size], **options), _memory(process)] for name, size, options in cases
            ]
    print_table(
        ["Server", "Students", "Refits", "Pulses", "Errors", "Median", "95 %", "Slowest", "Upload", "Largest worker"],
        rows,
    )


@contextmanager
def classroom(workers):
    """A hosted server with that many gunicorn workers, or waitress for None. Yields its port, room and process id."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        instance = Instance.open(Settings(data_dir=Path(folder)))
        room = make_room(Visitor(instance, INSTRUCTOR), "Benchmark")
        command = [COMMAND, "serve", "--workers", str(workers)] if workers else [*WAITRESS_COMMAND, "serve"]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("SPECTRAL_PCA_")}
        with subprocess.Popen(
            [*command, "--hosted", "--port", str(port), "--data-dir", folder],
            env=environment,
            stdout=subprocess.PIPE,
            start_new_session=True,
        ) as server:
            try:
                server.stdout.readline()
                yield port, room, server.pid
            finally:
                os.killpg(server.pid, signal.SIGKILL)


def seated(port, room, number):
    browser = Browser(port).join(room, f"Student {number}")
    return browser, browser.upload(csv_of(mixed(number, n=80, p=635)))[1]["id"], room.id


def _hundred_megabytes():
    spectra, text = mixed(n=3200, p=3500), io.BytesIO()
    np.savetxt(text, np.vstack([spectra.x, spectra.values]).T, fmt="%.6f", delimiter=",")
    return text.getvalue()


def _lesson(students, upload=None, follow_ups=False, seconds=SECONDS):
    """With an upload, only the refits that overlap it count."""
    during = [time.perf_counter(), time.perf_counter() + seconds]
    with ThreadPoolExecutor(2 * len(students)) as threads:
        if upload:
            during[1] = float("inf")
        working = [threads.submit(refit_until, browser, id, during, follow_ups) for browser, id, _ in students]
        polling = [threads.submit(_poll, browser, room, during) for browser, _, room in students]
        if upload:
            try:
                status, answer = students[0][0].upload(upload)
            finally:
                during[1] = time.perf_counter()
            assert status == 200, answer
        refits = [refit for student in working for refit in student.result()]
        statuses = [ok for student in polling for ok in student.result()]
    errors = sum(not ok for _, ok in refits) + statuses.count(False)
    times = 1000 * np.array([taken for taken, _ in refits])
    figures = [f"{value:.0f} ms" for value in np.percentile(times, [50, 95, 100])]
    return len(refits), len(statuses), errors, *figures, f"{during[1] - during[0]:.1f} s" if upload else ""


def refit_until(browser, id, during, follow_ups=False):
    link, refits = f"/?data={id}", []
    due = time.perf_counter() + random.random()
    while True:
        time.sleep(max(0, due - time.perf_counter()))
        if (start := time.perf_counter()) > during[1]:
            return refits
        wavelengths = f"{random.uniform(400, 450):.1f}-{random.uniform(700, 800):.1f}"
        ok, reply = _post(browser, "/draw", shown=link, changes={"wavelengths": wavelengths})
        taken = time.perf_counter() - start
        link, due = f"/?data={id}&wavelengths={wavelengths}", start + random.uniform(0.8, 1.2)
        if ok and follow_ups:
            for part in json.loads(gzip.decompress(reply))["later"]:
                ok &= _post(browser, "/draw-part", shown=link, id=part)[0]
            ok &= _post(browser, "/save-view", shown=link)[0]
        refits.append((taken, ok))


def _post(browser, path, **message):
    """Whether the request succeeded, and the bytes of its reply."""
    headers = {"Cookie": browser.cookie, "Content-Type": "application/json", "Accept-Encoding": "gzip"}
    with closing(http.client.HTTPConnection("127.0.0.1", browser.port, timeout=60)) as connection:
        connection.request("POST", path, json.dumps(message), headers)
        reply = connection.getresponse()
        return reply.status == 200, reply.read()


def _poll(browser, room, during):
    statuses = []
    time.sleep(random.uniform(0, STATUS_SECONDS))
    while time.perf_counter() < during[1]:
        statuses.append(browser.ask(f"/rooms/{room}/status")[0] == 200)
        time.sleep(STATUS_SECONDS)
    return statuses


def _memory(server):
    listing = subprocess.run(["ps", "-A", "-o", "pgid=,rss="], capture_output=True, text=True, check=True).stdout
    sizes = [int(size) for group, size in map(str.split, listing.splitlines()) if int(group) == server]
    return f"{max(sizes) * 1024 / 1e6:.0f} MB"
