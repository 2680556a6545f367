"""The one place where a file's bytes become text."""

import math

from charset_normalizer import CharsetMatch, from_bytes

from analysis.errors import UserError

# With cp932 among them, '25 °C' would be garbled.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


def decoded(content: bytes) -> str:
    return str(_match(content))


def as_utf8(content: bytes) -> bytes:
    """A large file that needs no change is not copied."""
    if content.isascii():
        return content
    match = _match(content)
    return content if match.encoding == "utf_8" and not match.bom else str(match).encode()


def _match(content: bytes) -> CharsetMatch:
    # Judged as prose, the UTF-8 of 'cm−1' among numbers loses to Windows-1252's 'cmâˆ’1', so next to nothing is judged.
    match = from_bytes(content, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=math.inf).best()
    if match is None:
        raise UserError("Its text is not in an encoding that can be read. Save it as UTF-8.")
    return match
