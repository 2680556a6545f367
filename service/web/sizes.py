"""How long a request's body may be. It is refused before it is read."""

from http import HTTPStatus

from flask import request

from analysis.limits import MEGABYTE
from service.access import visitor
from service.refusal import Refusal, megabytes

_ANYONE_BYTES = 8 * MEGABYTE
_MEMBER_BYTES = 64 * MEGABYTE  # a callback can carry a library or a sample sheet


def limit_body() -> None:
    length = request.content_length or 0
    if request.endpoint == "upload.upload":
        limit = visitor().instance.settings.limits.upload_bytes
        allowed = limit + limit // 100 + 1_000  # the form's own headers; the readers then count the files exactly
    else:
        limit = allowed = _MEMBER_BYTES if length > _ANYONE_BYTES and visitor().may_upload else _ANYONE_BYTES
    request.max_content_length = allowed
    if length > allowed:
        raise Refusal(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
            f"This is {megabytes(length)}, and the limit is {megabytes(limit)}. Send a smaller part of it.",
        )
