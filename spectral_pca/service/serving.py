"""Runs the dashboard on gunicorn, or on waitress under Windows, where gunicorn doesn't work."""

import errno
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIApplication

from spectral_pca.analysis.core.errors import UserError
from spectral_pca.service.access import sign_in_link
from spectral_pca.service.jobs import THREADS
from spectral_pca.service.settings import Settings, is_loopback
from spectral_pca.service.workers import gunicorn_options, tune_for_many_requests

USES_WAITRESS = sys.platform == "win32"


def serve(
    make_app: Callable[[], WSGIApplication],
    settings: Settings,
    host: str,
    port: int,
    workers: int | None,
    open_browser: bool,
) -> None:
    """Serves until it is stopped. `make_app` has to use the same settings."""
    if not settings.hosted and not is_loopback(host):
        raise UserError(f"Others can reach {host}, so it needs the hosted mode. Add --hosted.")
    listener = _listen(host, port)
    app = make_app()
    origin = origin_of(host, listener.getsockname()[1])

    def ready() -> None:
        announce(settings, origin)
        if open_browser and not settings.hosted:
            threading.Thread(target=webbrowser.open, args=[origin + settings.prefix], daemon=True).start()

    if USES_WAITRESS:
        _run_waitress(app, listener, settings, ready)
    else:
        _run_gunicorn(app, listener, workers or (None if settings.hosted else 1), ready)


def origin_of(host: str, port: int) -> str:
    """The address at which a browser finds a server that listens on this host and port."""
    if host in ("", "0.0.0.0", "::"):
        host = socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def announce(settings: Settings, origin: str) -> None:
    print(f"Spectral PCA is at {settings.public_url or origin + settings.prefix}", flush=True)
    if settings.hosted and sys.stdout.isatty():
        print(f"Sign in as the instructor, and keep this link private: {sign_in_link(settings, origin)}", flush=True)
    elif settings.hosted:  # the output is going to a log, which must not hold the key
        command = "spectral-pca sign-in-link" + ("" if settings.public_url else f" --address {origin}")
        print(f"To sign in as the instructor, run “{command}” with the same settings.", flush=True)


def _listen(host: str, port: int) -> socket.socket:
    """Opens the port. If it is taken, gunicorn would retry for five seconds and then give an unhelpful message."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is taken, perhaps by a Spectral PCA that is running already."
                f" Stop that, or add --port {port + 1}."
            ) from None
        raise UserError(f"Can't listen on {host}, port {port}: {error.strerror}.") from None
    except OverflowError:
        raise UserError(f"There is no port {port}. Choose one from 1 to 65535.") from None


def _run_gunicorn(
    app: WSGIApplication, listener: socket.socket, workers: int | None, ready: Callable[[], None]
) -> None:
    from gunicorn.app.base import BaseApplication

    options: dict[str, Any] = gunicorn_options() | {"bind": f"fd://{listener.detach()}", "loglevel": "warning"}
    options["workers"] = workers or options["workers"]
    options["when_ready"] = lambda _arbiter: ready()

    class Application(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIApplication:
            return app

    Application().run()


def _run_waitress(app: WSGIApplication, listener: socket.socket, settings: Settings, ready: Callable[[], None]) -> None:
    import waitress

    tune_for_many_requests()
    ready()
    waitress.serve(
        app,
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=max(2 * settings.limits.upload_bytes, 1 << 30),
        clear_untrusted_proxy_headers=False,  # access/guard.py has to see them
        # A browser keeps up to six connections open, so the default of 100 is full with 17 browsers. Python on Windows
        # can watch at most 512 sockets. Idle connections are closed after half a minute (our choice) to make room.
        connection_limit=500,
        channel_timeout=30,
        cleanup_interval=5,
        asyncore_use_poll=True,  # where the system has it
        channel_request_lookahead=1,  # so that a request can tell when its client has left
    )
