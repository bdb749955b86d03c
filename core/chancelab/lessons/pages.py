"""A whole lesson, carried in a web page."""

import base64
import binascii
import re
import zlib
from pathlib import Path

from chancelab.errors import InputError
from chancelab.lessons.model import MAX_BYTES, Lesson
from chancelab.lessons.syntax import decode, too_large
from chancelab.lessons.writing import dumps

_MARK = "urn:chancelab:lesson,"
_OPENING = re.compile(r"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|meta)\b", re.I | re.S)


def carrier(lesson: Lesson, folder: Path | None = None) -> str:
    """The element that holds it. It must come before any of the user's text. `folder` is as for `dumps`.

    Packed, it survives browsers and editors that save the page again, and its checksum shows any damage.
    """
    text = dumps(lesson, folder).encode()
    if len(text) > MAX_BYTES:
        raise too_large()
    return f'<meta name="chancelab" content="{_MARK}{base64.b64encode(zlib.compress(text, 9)).decode()}">'


def is_page(start: bytes) -> bool:
    """Judging by the first bytes of a file."""
    return bool(_OPENING.match(decode(start, "ignore")))


def read_page(page: str) -> bytes:
    """The lesson's text."""
    found = re.search(f"{_MARK}([A-Za-z0-9+/=]*)", page)
    if found is None:
        raise InputError(
            "This web page carries no lesson. Those that Chancelab exports do. "
            "If it is shown inside another page, save the page in the frame."
        )
    unpacker = zlib.decompressobj()
    try:
        text = unpacker.decompress(base64.b64decode(found[1]), MAX_BYTES + 1)
    except (binascii.Error, zlib.error):
        text = b""
    if len(text) > MAX_BYTES:
        raise too_large()
    if not unpacker.eof:
        raise InputError("The lesson in this web page is damaged or cut short.")
    return text
