"""From the bytes that an editor saved to TOML tables, within limits."""

import re
from typing import Any

from chancelab import toml_text
from chancelab.errors import InputError
from chancelab.lessons.model import MAX_BYTES

WHAT_OPENS = "A lesson is a TOML file, or a PNG, SVG or web page that Chancelab exported."


def decode(data: bytes, errors: str = "strict") -> str:
    if (text := toml_text.decoded(data, errors)) is not None:
        return text
    if b"experiment" not in data.replace(b"\0", b"").lower() or is_binary(data):
        raise not_text()
    raise InputError("The encoding of this lesson is unknown or damaged. Save it as UTF-8.")


def is_binary(data: bytes) -> bool:
    """Whether a file begins as no text does. One stray control character is left for the parser to name."""
    start = decode(data[:512], "ignore")
    return "\0" in start or len(re.findall(r"[\x01-\x08\x0e-\x19]", start)) > 2


def not_text() -> InputError:
    return InputError(f"This is not a text file, so it is not a lesson. {WHAT_OPENS}")


def too_large() -> InputError:
    return InputError(f"A lesson may take up {MAX_BYTES // 10**6} MB at most.")


def parse_toml(text: str) -> dict[str, Any]:
    if len(text) > MAX_BYTES:
        raise too_large()
    if "\0" in text:
        raise not_text()
    try:
        return toml_text.parsed(text, is_lesson=True)
    except toml_text.NotToml:
        if not re.search(r"(?im)\[\s*experiment|(?:^|\r)\W*(?:format|title|puzzle|experiment)\s*=", text):
            raise InputError(f"This is not a lesson: it has no [[experiment]]. {WHAT_OPENS}") from None
        raise
