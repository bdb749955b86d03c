"""Where lessons come from: the bundled ones, files, images and web pages. Needs no Qt."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chancelab import InputError, lessons
from chancelab.disk.resources import resource
from chancelab.lessons import Lesson
from chancelab.lessons.pages import is_page

BUNDLED = {
    "duel": "The dice duel",
    "risk": "RISK",
    "wirefly": "Wirefly Hive",
    "conditional": "Given that…",
    "chance": "Could it be chance?",
    "pig": "Pig: luck and skill",
}
"""The lessons that come with Chancelab, by the stem of their file."""


class Source(NamedTuple):
    """`path` is where Save writes. A bundled lesson or a web page has none, so that it is never changed.

    `stamp` is that of the file when it was read.
    """

    lesson: Lesson
    path: Path | None = None
    is_image: bool = False
    stamp: str = ""


def bundled_path(name: str) -> Path:
    return resource("lessons", f"{name}.toml")


def stamp_of(path: Path) -> str:
    """Changes whenever a lesson's file does; dates can be too coarse. Nothing if there is no such file."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.sha256(file.read(lessons.MAX_BYTES + 1)).hexdigest()
    return ""


def read(path: Path) -> Source:
    """The lesson in a file, an image or a web page. Raises `InputError`."""
    stamp = stamp_of(path)  # First, so that a change in between counts as one made elsewhere.
    lesson, path = lessons.open_any(path), path.absolute()
    try:
        with path.open("rb") as file:
            start = file.read(512)
    except OSError as error:
        raise InputError(f"{path}: It cannot be read: {error.strerror}.") from None
    if is_page(start):
        return Source(lesson)
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"\x89", b"<"):
        if not lesson.slides:
            raise InputError(f"{path}: The image carries no experiment.")
        return Source(lesson, is_image=True)
    return Source(lesson, None if path.parent == resource("lessons").absolute() else path, stamp=stamp)
