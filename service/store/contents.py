"""Bytes of any size, kept in chunks so that no driver has to copy them whole."""

import secrets
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from typing import TypeAlias

from sqlalchemy import Connection, delete, exists, insert, select

from service.refusal import Refusal
from service.store.schema import chunks, contents, parts

Pieces: TypeAlias = Sequence[bytes | memoryview]
"""Bytes that are stored end to end."""

_CHUNK_BYTES = 1 << 20


def new_id() -> str:
    return secrets.token_hex(16)


def length(pieces: Pieces) -> int:
    return sum(map(len, pieces))


def write(db: Connection, pieces: Pieces) -> str:
    content = new_id()
    db.execute(insert(contents), {"id": content, "size": length(pieces)})
    for position, chunk in enumerate(_chunked(pieces)):
        db.execute(insert(chunks), {"content": content, "position": position, "bytes": chunk})
    return content


def read(db: Connection, content: str) -> bytearray:
    size = db.scalar(select(contents.c.size).where(contents.c.id == content))
    whole, filled = bytearray(size or 0), 0
    query = select(chunks.c.bytes).where(chunks.c.content == content).order_by(chunks.c.position)
    for chunk in db.scalars(query.execution_options(yield_per=8)):
        whole[filled : filled + len(chunk)] = chunk
        filled += len(chunk)
    if filled != size:
        raise Refusal(HTTPStatus.GONE, "The store has lost part of this. Restore a backup, or upload it again.")
    return whole


def sweep(db: Connection) -> None:
    """Deletes the contents that no item holds."""
    db.execute(delete(contents).where(~exists().where(parts.c.content == contents.c.id)))


def _chunked(pieces: Pieces) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in pieces:
        rest = memoryview(piece)
        while rest:
            room = _CHUNK_BYTES - len(chunk)
            chunk += rest[:room]
            rest = rest[room:]
            if len(chunk) == _CHUNK_BYTES:
                yield bytes(chunk)
                chunk.clear()
    if chunk:
        yield bytes(chunk)
