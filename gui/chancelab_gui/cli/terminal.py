"""Makes any text safe to print on any console."""

import re
import unicodedata
from typing import IO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STAND_INS = dict(zip("−–—×÷·•‘’“”", "---x/-*''\"\"", strict=True)) | {
    "…": "...",
    "≈": "~",
    "≤": "<=",
    "≥": ">=",
    "±": "+/-",
    "→": "->",
    "π": "pi",
}


def can_print(text: str, stream: IO[str] | None) -> bool:
    try:
        text.encode(getattr(stream, "encoding", None) or "utf-8")
    except UnicodeError:
        return False
    return True


def printable(text: str, stream: IO[str] | None) -> str:
    """`text` without terminal control codes, and with a stand-in for each character that `stream` lacks."""
    text = _CONTROLS.sub("", text)
    if can_print(text, stream):
        return text
    return "".join(letter if can_print(letter, stream) else _stand_in(letter) for letter in text)


def _stand_in(letter: str) -> str:
    bare = unicodedata.normalize("NFD", letter).encode("ascii", "ignore").decode()
    return _STAND_INS.get(letter) or bare or "?"
