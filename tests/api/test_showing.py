import json
import os
import signal
import socket
import subprocess
import sys
from queue import Queue
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import spectral_pca as sp
from tests.support.synthetic_spectra import mixed, to_csv


def downloaded(url, name):
    """A file of the Export menu, from the running server."""
    parts = urlsplit(url)
    body = json.dumps({"shown": f"/?{parts.query}", "name": name}).encode()
    request = Request(f"http://{parts.netloc}/download", body, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read()


def test_a_notebook_carries_on_while_one_server_shows_its_spectra(tmp_path, monkeypatch):
    browser = Queue()
    monkeypatch.setattr("webbrowser.open", browser.put)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: "a kernel"))
    frame = mixed(n=5).to_frame().iloc[:, ::-1].assign(kind=list("aabbc"))
    first = sp.show(frame, data_dir=tmp_path)
    try:
        assert browser.get(timeout=60) == first.url
        assert urlsplit(first.url).hostname == "127.0.0.1"
        (tmp_path / "shown.csv").write_bytes(downloaded(first.url, "aligned-csv"))
        shown = sp.read(tmp_path / "shown.csv")
        assert (shown.values.tolist(), shown.metadata["kind"].tolist()) == (mixed(n=5).values.tolist(), list("aabbc"))
        again, other = (
            sp.show(each, data_dir=tmp_path, open_browser=False) for each in (frame, frame.assign(kind="a"))
        )
        assert again.url == first.url != other.url
        assert urlsplit(other.url).port == urlsplit(first.url).port
    finally:
        first.stop()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(first.url).port))


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_a_script_waits_until_it_is_interrupted(tmp_path):
    script = (
        "import signal, spectral_pca as sp; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "sp.show(sp.read('a.csv'), open_browser=False, data_dir='store'); print('carried on')"
    )
    to_csv(mixed(n=5), tmp_path / "a.csv")
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, text=True) as python:
        try:
            assert b"s5" in downloaded(python.stdout.readline().split()[-1], "scores")
            os.kill(python.pid, signal.SIGINT)
            assert "carried on" in python.stdout.read()
        finally:
            python.kill()


def test_a_model_in_place_of_spectra_is_named_as_the_mistake(tmp_path):
    with pytest.raises(ValueError, match="not a model"):
        sp.show(sp.PCA(), open_browser=False, data_dir=tmp_path)
