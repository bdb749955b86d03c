"""The title and tags in a puzzle's docstring, read without running it."""

import re
from collections.abc import Mapping
from pathlib import Path

_HEADER_BYTES = 2000


def read_header(path: Path) -> dict[str, str]:
    """The first line of a module's docstring as "title", and its "Key: value" lines, without running it."""
    with path.open("rb") as file:
        start = file.read(_HEADER_BYTES).decode("utf-8-sig", "replace")
    match = re.match(r"(?:\s*#.*\n)*\s*[rR]?(\"\"\"|''')((?s:.*?))(?:\1|\Z)", start)
    lines = match[2].strip().splitlines() if match else []
    fields = (re.fullmatch(r"(Order|Number|Tags|Course words): *(.*)", line.strip()) for line in lines[1:])
    header = {field[1].lower(): field[2] for field in fields if field}
    return header | {"title": lines[0].strip().removesuffix(".")} if lines else header


def header_tags(header: Mapping[str, str]) -> list[tuple[str, ...]]:
    """The tags, and the course words."""
    lines = (header.get(key, "") for key in ("tags", "course words"))
    return [tuple(filter(None, map(str.strip, line.split(",")))) for line in lines]


def title_and_story(docstring: str | None) -> tuple[str, str]:
    title, _, body = (docstring or "").strip().partition("\n")
    story = re.sub(r"(?m)^\s*(Order|Number|Tags|Course words):.*$", "", body)
    return title.strip().removesuffix(".")[:100], " ".join(story.split())
