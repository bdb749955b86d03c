"""From a file or from pasted text to rows of cells, each with its place."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from chancelab.errors import InputError

MAX_BYTES = 10**6
"""For a file. Pasted text may have as many characters."""
MAX_CELLS = 200_000

_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*(?:\n|$)', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"')
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")

# Within a phrase that must stay whole, private-use characters stand in for these.
_MARKS = ' ,;|"'
_STAND_INS = "".join(chr(0xF8F0 + index) for index in range(len(_MARKS)))
_HIDE, _SHOW = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))


class Cell(NamedTuple):
    """`line` and `column` count from 1."""

    text: str
    line: int
    column: int

    @property
    def place(self) -> str:
        return f"Line {self.line:,}, column {self.column:,}"


def read_file(path: str | PathLike[str]) -> str:
    """A file's text, with plain line ends. A `sep=;` line stays in it, for `rows_of` to follow."""
    file = Path(path)
    try:
        if file.exists() and not file.is_file():
            raise InputError(f"Cannot open {file}: it is {'a folder' if file.is_dir() else 'not a file'}.")
        with file.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise InputError(f"Cannot open {file}: there is no such file.") from None
    except OSError as error:
        raise InputError(f"Cannot open {file}: {(error.strerror or str(error)).lower()}.") from error
    text = _decoded(data)
    if data.startswith(_NOT_TEXT) or _CONTROL.search(text):
        raise InputError(
            f"Cannot open {file}: it is not plain text. Save it as CSV, or copy its cells and paste them."
        )
    if len(data) > MAX_BYTES:
        raise InputError(f"Cannot open {file}: it takes up more than {MAX_BYTES // 10**6} MB.")
    return tidied(text)


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def tidied(text: str) -> str:
    """With plain line ends and no invisible marks. Raises `InputError` if it is too long."""
    if len(text) > MAX_BYTES:
        raise InputError(f"The text may have {MAX_BYTES:,} characters at most.")
    text = unicodedata.normalize("NFC", text)
    return re.sub("\r\r?\n|[\r\v\f\x85\u2028\u2029]", "\n", text).translate(_INVISIBLE)


def kept_whole(text: str, phrases: Iterable[str]) -> str:
    """`text` with these phrases, in any letter case, made proof against splitting. `shown` undoes it."""
    fragile = sorted({each for each in phrases if each != each.translate(_HIDE)}, key=len, reverse=True)
    if not fragile:
        return text
    pattern = rf"""(?<![^\s,;|"'×])(?:{"|".join(map(re.escape, fragile))})(?![^\s,;|":×])"""
    return re.sub(pattern, lambda found: found[0].translate(_HIDE), text, flags=re.IGNORECASE)


def shown(text: str) -> str:
    return text if text.isascii() else text.translate(_SHOW)


def unquoted(text: str) -> str:
    """`text` with a mere mark for each quoted cell, so that what separates the cells can be seen."""
    return _QUOTED.sub('"', text) if '"' in text else text


def separator_of(text: str) -> str:
    """What most likely stands between the cells of tidied text, or "" if each line is one cell.

    A comma may yet turn out to be a decimal comma, which only a reader of the cells can judge.
    """
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = [line for line in unquoted(text).split("\n") if line.strip()]
    with_commas = sum("," in line for line in lines)
    is_csv = with_commas == len(lines) and any(re.search(r"[^\d\s],|,[^\d\s]", line) for line in lines[:9])
    for mark in "\t;|":
        having = sum(mark in line for line in lines)
        if having and not (is_csv and 2 * having <= len(lines)):
            return mark
    return "," if with_commas else ""


def is_declared(text: str) -> bool:
    """Whether the text begins with Excel's `sep=;` line."""
    return bool(_DECLARED.match(text))


def rows_of(text: str, separator: str | None = None) -> list[list[Cell]]:
    """The cells that hold something, row by row, without quotes or spaces around them."""
    text = tidied(text)
    separator = separator_of(text) if separator is None else separator
    if declared := _DECLARED.match(text):
        text = "\n" + text[declared.end() :]
    rows, size = [], 0
    for line, texts in _records(text, separator):
        filled = [(each, column) for column, raw in enumerate(texts, 1) if (each := raw.strip())]
        size += len(filled)
        check_size(size)
        if filled:
            rows.append([Cell(each, line, column) for each, column in filled])
    return rows


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"The text may have {MAX_CELLS:,} cells at most.")


def _records(text: str, separator: str) -> Iterable[tuple[int, list[str]]]:
    if '"' not in text:
        for number, line in enumerate(text.split("\n"), 1):
            yield number, line.split(separator) if separator else [line]
        return
    lines, start = io.StringIO(text).readlines(), 0
    while start < len(lines):
        # A cell may run over a few lines, but a quote left open must not swallow all the rest.
        reader = csv.reader(
            (line.rstrip(" \n") + "\n" for line in lines[start : start + 20]),
            delimiter=separator or "\0",
            skipinitialspace=True,
            strict=True,
        )
        try:
            texts, used = next(reader), reader.line_num
        except csv.Error:
            parts = lines[start].split(separator) if separator else [lines[start]]
            texts, used = [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", part) for part in parts], 1
        yield start + 1, texts
        start += used
