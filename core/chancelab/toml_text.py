"""TOML as editors save it and people type it, within limits. Lessons and built experiments are read so."""

import codecs
import re
import stat
import tomllib
from pathlib import Path
from typing import Any

from chancelab.errors import InputError
from chancelab.parsing import POINT_GROUPED, quoted

MAX_NESTING = 8
_LONGEST_WORD = 200

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)

# A string may run to the end of the text, so that no match is ever tried twice.
_TOKENS = re.compile(
    r"""(?P<string>
        \"\"\"(?:[^"\\]++|\\.|"(?!""))*+"{0,5} | '''(?:[^']++|'(?!''))*+'{0,5}
        | "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'?)
    | (?P<comment>\#[^\n]*+)
    | (?P<word>[\w+-]++)
    | (?P<space>[\u00a0\u2007\u202f])
    | [\[\]{}.,=\n]""",
    re.VERBOSE | re.DOTALL,
)


class NotToml(InputError):
    pass


def read_bytes(path: Path, limit: int, refusal: InputError | None = None) -> bytes:
    """The first `limit` bytes. With a `refusal`, there may be no more."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Reading a pipe or a device may never end.
            raise InputError(f"It is {'a folder' if stat.S_ISDIR(status.st_mode) else 'not a regular file'}.")
        if refusal and status.st_size > limit:
            raise refusal
        with path.open("rb") as file:
            return file.read(min(limit, status.st_size))
    except FileNotFoundError:
        raise InputError("There is no such file.") from None
    except OSError as error:
        raise InputError(f"It cannot be read: {(error.strerror or str(error)).lower()}.") from None


def decoded(data: bytes, errors: str = "strict") -> str | None:
    """UTF-8, UTF-16 or UTF-32, with a byte-order mark or without; failing those, Windows-1252."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    for attempt in (encoding,) if encoding else ("utf-8", "cp1252"):
        try:
            return data.decode(attempt, errors).lstrip("\ufeff")
        except UnicodeError:
            continue
    return None


def parsed(text: str, is_lesson: bool = False) -> dict[str, Any]:
    text = _tidied(re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff")))
    try:
        return tomllib.loads(text, parse_float=_float)
    except tomllib.TOMLDecodeError as error:
        raise NotToml(_explained(str(error), text, is_lesson)) from None


def _float(text: str) -> float | str:
    """10.000 stays text, for as a float it would pass for ten where a whole number is wanted."""
    return text if POINT_GROUPED.fullmatch(text) and text.endswith("0") else float(text)


def _tidied(text: str) -> str:
    """`text` with plain spaces between values, and [[Experiment]] as [[experiment]] to keep their order.

    Also refuses what would make the parser slow or overflow its stack.
    """
    depth = dots = 0
    previous = ""

    def visit(token: re.Match[str]) -> str:
        nonlocal depth, dots, previous
        found, kind = token[0], token.lastgroup
        if kind == "space":
            return " "
        if kind is None:
            depth = max(0, depth + (found in "[{") - (found in "]}"))
            dots = dots + 1 if found == "." else 0
        if max(depth, dots) > MAX_NESTING:
            raise _at(token, f"Lists, tables and keys may be nested {MAX_NESTING} deep at most.")
        if kind == "word" and len(found) > _LONGEST_WORD:
            raise _at(token, f"A key or a number may have {_LONGEST_WORD} characters at most.")
        is_header, previous = previous == "[" and found.lower() == "experiment", found
        return found.lower() if is_header else found

    return _TOKENS.sub(visit, text)


def _at(token: re.Match[str], cause: str) -> InputError:
    line = token.string.count("\n", 0, token.start()) + 1
    return InputError(f"Line {line:,}: {cause}")


def _explained(message: str, text: str, is_lesson: bool) -> str:
    cause, _, place = message.rpartition(" (at ")
    number = re.match(r"line ([0-9]+)", place)
    lines = text.split("\n")
    index = int(number[1]) if number else len(lines)
    line = lines[index - 1].strip()
    advice = ""
    if cause.startswith(("Cannot overwrite", "Cannot declare")):
        advice = (
            " Each key may appear once" + ", and each experiment begins with [[experiment]]" * is_lesson + "."
        )
    elif "\\" in line:
        advice = " Write a backslash as \\\\, or use / in a path."
    elif re.search(r"=\s*[0-9]+(?:[,.'’ ][0-9]+)+\s*(?:#|$)", line):
        advice = " Write numbers as 10000 or 0.25, or put them in straight quotes."
    elif re.search(r"=\s*[^\s\"'\[{]", line):
        advice = ' Text, fractions and percentages need straight quotes, as in "20%".'
    shown = f" in {quoted(line)}" if line else ""
    return f"Line {index:,}: This is not valid TOML: {cause[:1].lower()}{cause[1:200]}{shown}.{advice}"
