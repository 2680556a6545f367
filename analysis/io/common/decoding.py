"""The one place where a file's bytes become text.

A few names among numbers are too little text to detect an encoding from. So text that is not UTF-8 is assumed to be
Western European, with a note, and the user can name another encoding.
"""

import codecs
import math

from spectral_pca.analysis.core.errors import UserError

ENCODINGS = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp866": "Cyrillic (DOS, 866)",
    "cp850": "Western European (DOS, 850)",
    "mac-roman": "Western European (Mac)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Chinese, simplified (GBK)",
    "cp950": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift-JIS)",
    "cp949": "Korean (EUC-KR)",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
}
"""The encodings that the page offers, by Python's names."""
HOW_TO_CHOOSE = "If names look garbled, choose another encoding on the Data page, or with --encoding."

# With cp932 among them, '25 °C' would be garbled.
_TRIED = ["utf_8", "utf_16", "cp1252", "latin_1"]
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Python's codecs for domain names, mail and source code. No table is saved in them.
_NOT_FOR_FILES = {"idna", "punycode", "utf-7", "unicode-escape", "raw-unicode-escape"}


def encoding_named(name: str) -> str:
    """Python's own name for an encoding: 'Windows-1251' gives 'cp1251'."""
    try:
        "a".encode(name[:40])
        if (known := codecs.lookup(name[:40]).name) not in _NOT_FOR_FILES:
            return known
    except (LookupError, ValueError):
        pass
    raise UserError(f"There is no encoding “{name[:40]}”. Usual ones are cp1251, cp1252, gbk and shift_jis.")


def decoded(content: bytes, encoding: str | None = None) -> str:
    """The file's text.

    `encoding` is used only if the text is not Unicode, so one choice suits a folder with both kinds.
    """
    if encoding and not is_unicode(content):
        try:
            return content.decode(encoding)
        except UnicodeError:
            named = ENCODINGS.get(encoding, encoding)
            raise UserError(f"Its text is not in the encoding {named}. Choose another encoding.") from None
    from charset_normalizer import from_bytes  # slow to import

    # These options turn off the library's scoring of prose, which prefers the garbled 'cmâˆ’1' to 'cm−1' among numbers.
    match = from_bytes(content, cp_isolation=_TRIED, steps=1, chunk_size=1, threshold=math.inf).best()
    if match is None:
        raise UserError("Its text is not in an encoding that can be read. Save it as UTF-8.")
    return str(match)


def as_utf8(content: bytes, encoding: str | None = None) -> bytes:
    """The text as UTF-8 bytes. A file that needs no change is not copied."""
    if is_utf8(content) and not content.startswith(codecs.BOM_UTF8):
        return content
    return decoded(content, encoding).encode()


def encoding_notes(content: bytes, encoding: str | None) -> tuple[str, ...]:
    """A note if the encoding had to be guessed."""
    if encoding or is_unicode(content):
        return ()
    return (f"The text is not UTF-8, so its encoding was assumed to be Western European. {HOW_TO_CHOOSE}",)


def is_utf8(content: bytes) -> bool:
    """Whether the bytes are UTF-8 text. Zero bytes near the start would be valid UTF-8, but are a sign of UTF-16."""
    try:
        return b"\0" not in content[:8] and (content.isascii() or bool(content.decode()))
    except UnicodeDecodeError:
        return False


def is_unicode(content: bytes) -> bool:
    return content.startswith(_BYTE_ORDER_MARKS) or is_utf8(content)
