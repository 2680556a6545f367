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
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    # Among numbers, `best` alone takes the UTF-8 of 'cm−1' or '−0.5' for Windows-1252's 'cmâˆ’1'.
    match = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if match is None:
        raise UserError("Its text is not in an encoding that can be read. Save it as UTF-8.")
    return match
