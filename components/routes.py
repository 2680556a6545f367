"""The routes by which the page is drawn. Like all others, they lie behind the server's guard."""

import contextvars
from collections.abc import Iterator
from queue import SimpleQueue
from threading import Thread
from urllib.parse import quote

from flask import Flask, Response, current_app, g, request, stream_with_context

from analysis.errors import UserError
from components.encoding import as_json
from components.fields import STALE, Fields
from components.parts import ACTIONS, DOWNLOADS, PARTS, Props
from components.reply import Site
from components.scene import Scene
from components.view import View


def add_routes(server: Flask, site: Site) -> None:
    @server.post("/draw")
    def draw() -> Response:
        message = _message()
        if (action := ACTIONS.get(message.text("action"))) and action.slow:
            lines = stream_with_context(_with_progress(site, message))
            return Response(lines, mimetype="application/x-ndjson", headers={"X-Accel-Buffering": "no"})
        return _json(site.reply(message))

    @server.post("/draw-part")
    def draw_part() -> Response:
        message = _message()
        if message.text("id") not in PARTS:
            raise UserError(STALE)
        return _json(PARTS[message.text("id")].draw(Scene(View.parse(message.text("shown")))))

    @server.post("/download")
    def download() -> Response:
        message = _message()
        if message.text("name") not in DOWNLOADS:
            raise UserError(STALE)
        scene = Scene(View.parse(message.text("shown")))
        name, content = DOWNLOADS[message.text("name")].make(scene, message.inner("fields"))
        return Response(content, mimetype="application/octet-stream", headers={"X-File-Name": quote(name, safe="")})


def _message() -> Fields:
    return Fields({"message": request.get_json(silent=True)}).inner("message")


def _json(props: Props) -> Response:
    return Response(as_json(props), mimetype="application/json")


def _with_progress(site: Site, message: Fields) -> Iterator[bytes]:
    """A line for each report of progress, and then the reply, which has no newline."""
    lines: SimpleQueue[bytes] = SimpleQueue()
    g.report = lambda state: lines.put(as_json(state) + b"\n")

    def work() -> None:
        try:
            lines.put(as_json(site.reply(message)))
        except UserError as error:
            lines.put(as_json({"error": str(error)}))
        except Exception:
            current_app.logger.exception("An action failed")
            lines.put(as_json({"error": "The server couldn't do that. Its log says why."}))

    Thread(target=contextvars.copy_context().run, args=[work]).start()
    while (line := lines.get()).endswith(b"\n"):
        yield line
    yield line
