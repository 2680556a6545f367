"""A worker has many threads so that slow uploads can't take them all, and lets only a few of them compute."""

import threading
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

THREADS = 40
_COMPUTING = 4
_MOSTLY_WAITING = ("/upload", "/healthz", "/join", "/sign-in", "/assets/", "/_dash-component-suites/")


class TakingTurns:
    def __init__(self, app: WSGIApplication) -> None:
        self.app = app
        self.turns = threading.Semaphore(_COMPUTING)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ.get("PATH_INFO", "").startswith(_MOSTLY_WAITING):
            return self.app(environ, start_response)
        with self.turns:
            return self.app(environ, start_response)
