"""Finds puzzles by what the user types."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace

from chancelab.errors import ChancelabError
from chancelab.model.params import fill, resolve
from chancelab.model.puzzle import Entry
from chancelab.sources.catalogue import built_in
from chancelab.sources.loading import read_source

_DOCSTRING = re.compile(r"(?:\s*#.*\n)*+\s*[rR]?(\"\"\"|''')((?s:.*?))\1")
_TELLING = re.compile(r"(?m)^(?:def (?:story|question)\(|(?:STORY|QUESTION)\b).*(?:\n(?:[ \t)].*)?$)*")
_QUOTED = re.compile(r'"""(?s:.*?)"""|"[^"\n]*"|\'[^\'\n]*\'')


def matching(entries: Iterable[Entry], query: str) -> list[Entry]:
    """Those with every word of `query` in their title, id, source, number, tags, story or question."""
    words = query.casefold().split()
    return [entry for entry in entries if all(_names(entry, word) or _tells(entry, word) for word in words)]


def best_match(found: list[Entry], query: str) -> Entry:
    """The first that needs its story least."""
    return max(found, key=lambda entry: sum(_names(entry, word) for word in query.casefold().split()))


def _names(entry: Entry, word: str) -> bool:
    if word.lstrip("a").isdigit() and entry.number:
        return word == entry.number.casefold()
    return word in " ".join([entry.title, entry.id, entry.group, *entry.tags]).casefold()


def _tells(entry: Entry, word: str) -> bool:
    """A story is long, so only the start of one of its words counts."""
    if len(word) < 3 or word.isdigit():
        return False
    with suppress(OSError, ChancelabError):
        file = entry.origin.file
        story = _written_story(file, file.stat().st_mtime_ns) if file else _shown_story(entry.id)
        return re.search(rf"\b{re.escape(word)}", story.casefold()) is not None
    return False


@cache
def _shown_story(key: str) -> str:
    puzzle = built_in(key)
    defaults = SimpleNamespace(**resolve(puzzle.parameters, {}))
    return " ".join(fill(text, defaults) for text in (puzzle.story, puzzle.question))


@lru_cache(maxsize=512)
def _written_story(file: Path, _modified: int) -> str:
    """A user's file must not be run, so this takes its docstring and what its story has in quotes."""
    source = read_source(file)
    docstring = _DOCSTRING.match(source)
    quoted = (text for block in _TELLING.findall(source) for text in _QUOTED.findall(block))
    return " ".join([docstring[2] if docstring else "", *quoted])
