"""Finds puzzles by what the user types."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from chancelab.errors import ChancelabError
from chancelab.model.params import fill, resolve
from chancelab.model.puzzle import Entry
from chancelab.sources.catalogue import built_in
from chancelab.sources.course_words import FILLERS, OTHER_NAMES, SET_PHRASES
from chancelab.sources.loading import read_source
from chancelab.sources.search_words import Text, Word, words_of

_DOCSTRING = re.compile(r"(?:\s*#.*\n)*+\s*[rR]?(\"\"\"|''')((?s:.*?))\1")
_TELLING = re.compile(r"(?m)^(?:def (?:story|question)\(|(?:STORY|QUESTION)\b).*(?:\n(?:[ \t)].*)?$)*")
_QUOTED = re.compile(r'"""(?s:.*?)"""|"[^"\n]*"|\'[^\'\n]*\'')
_SHORTEST_IN_STORY = 3
_FILLERS = words_of(FILLERS)
_FILLER_STEMS = {word.stem for word in _FILLERS}
_SET_PHRASES = [Text.of(words_of(phrase)) for phrase in SET_PHRASES]
_OTHER_NAMES = {Text.of(words_of(tag)).stems: names.split(", ") for tag, names in OTHER_NAMES.items()}


class _Fit(IntEnum):
    """How well a puzzle has a word or a phrase. A start is one that may not have been typed to its end."""

    NONE = 0
    INSIDE_TITLE = 1
    STORY_START = 2
    STORY = 3
    OTHER_NAME_START = 4
    TAG_START = 5
    TITLE_START = 6
    OTHER_NAME = 7
    TAG = 8
    TITLE = 9


class _Phrase(NamedTuple):
    """`gist` is without the fillers, unless it has nothing else."""

    whole: Text
    gist: Text
    words: tuple[Text, ...]

    @classmethod
    def of(cls, words: list[Word]) -> "_Phrase":
        kept = [word for word in words if word.stem not in _FILLER_STEMS] or words
        return cls(Text.of(words), Text.of(kept), tuple(Text.of([word]) for word in kept))


class _Names(NamedTuple):
    """A puzzle's short texts: each by itself, and those of each kind together.

    `others` has the stems of each tag's other names, and last of the id's.
    """

    titles: list[_Phrase]
    tags: list[_Phrase]
    others: list[set[str]]
    in_titles: Text
    in_tags: Text
    in_others: Text


def matching(entries: Iterable[Entry], query: str) -> list[Entry]:
    """Those with every word of `query`, fillers apart, in their title, id, group, number, tags or story.

    They keep their order.
    """
    words = words_of(query)
    if not words:
        return [] if query.strip() else list(entries)
    if _is_stub(words[-1]) and any(word.stem not in _FILLER_STEMS for word in words[:-1]):
        words.pop()
    asked = _Phrase.of(words)
    phrases = [phrase for phrase in _SET_PHRASES if asked.whole.has(phrase)]
    return [entry for entry in entries if all(_fit(entry, part) for part in (*phrases, *asked.words))]


def best_match(found: list[Entry], query: str) -> Entry:
    """A title wins over a tag, a whole tag over its words, and those over a story. Then the first wins."""
    asked = _Phrase.of(words_of(query))
    return max(found, key=lambda entry: _rank(entry, asked))


def _is_stub(word: Word) -> bool:
    """Whether a last word may yet become a filler, or is too short to look for in a story."""
    is_short = word.spelt.isalpha() and len(word.spelt) < _SHORTEST_IN_STORY
    return is_short or any(filler.spelt.startswith(word.spelt) for filler in _FILLERS)


def _rank(entry: Entry, asked: _Phrase) -> tuple[float, ...]:
    """Among equals, the earlier tag wins, as a puzzle's first is what it is most about."""
    names, fits = _names(entry), [_fit(entry, word) for word in asked.words]
    together = _fit(entry, asked.whole)

    def earliness(found: Iterable[bool]) -> float:
        return next((-place for place, is_found in enumerate(found) if is_found), -math.inf)

    return (
        any(title.gist.stems == asked.gist.stems for title in names.titles),
        all(fit == _Fit.TITLE for fit in fits),
        earliness(tag.whole.stems == asked.whole.stems for tag in names.tags),
        earliness(asked.whole.stems in others for others in names.others),
        earliness(tag.gist.stems == asked.gist.stems for tag in names.tags),
        together > _Fit.STORY and together,
        sum(fits),
        together,
    )


def _fit(entry: Entry, phrase: Text) -> _Fit:
    typed, names = phrase.spelt.strip(), _names(entry)
    if entry.number and typed.removeprefix("a").isdigit():
        return _Fit.TITLE if typed == entry.number.casefold() else _Fit.NONE
    texts = (names.in_titles, names.in_tags, names.in_others)
    for text, fit in zip(texts, (_Fit.TITLE, _Fit.TAG, _Fit.OTHER_NAME), strict=True):
        if text.has(phrase):
            return fit
    for text, fit in zip(texts, (_Fit.TITLE_START, _Fit.TAG_START, _Fit.OTHER_NAME_START), strict=True):
        if text.has_start(phrase):
            return fit
    if len(typed) < _SHORTEST_IN_STORY or typed.isdigit():
        return _Fit.NONE
    story = _story_text(_story(entry))
    if story.has(phrase) or story.has_start(phrase):
        return _Fit.STORY if story.has(phrase) else _Fit.STORY_START
    return _Fit.INSIDE_TITLE if typed in names.in_titles.spelt else _Fit.NONE


def _names(entry: Entry) -> _Names:
    return _read_names(entry.title, entry.id, entry.group, entry.tags + entry.course_words)


@lru_cache(maxsize=2048)
def _read_names(title: str, key: str, group: str, tags: tuple[str, ...]) -> _Names:
    titles, tagged = [words_of(title), words_of(key)], [words_of(tag) for tag in tags]
    known_as = (_OTHER_NAMES.get(Text.of(words).stems, ()) for words in (*tagged, words_of(key)))
    others = [[words_of(name) for name in names] for names in known_as]
    return _Names(
        [_Phrase.of(words) for words in titles],
        [_Phrase.of(words) for words in tagged],
        [{Text.of(name).stems for name in names} for names in others],
        Text.of(*titles),
        Text.of(*tagged),
        Text.of(words_of(group), *(name for names in others for name in names)),
    )


def _story(entry: Entry) -> str:
    if story := entry.origin.story:
        return story
    with suppress(OSError, ChancelabError):
        file = entry.origin.file
        return _written_story(file, file.stat().st_mtime_ns) if file else _shown_story(entry.id)
    return ""


@lru_cache(maxsize=2048)
def _story_text(story: str) -> Text:
    return Text.of(words_of(story))


@cache
def _shown_story(key: str) -> str:
    puzzle = built_in(key)
    defaults = SimpleNamespace(**resolve(puzzle.parameters, {}))
    return " ".join(fill(text, defaults) for text in (puzzle.story, puzzle.question))


@lru_cache(maxsize=2048)
def _written_story(file: Path, _modified: int) -> str:
    """A user's file must not be run, so this takes its docstring and what its story has in quotes."""
    source = read_source(file)
    docstring = _DOCSTRING.match(source)
    quoted = (text for block in _TELLING.findall(source) for text in _QUOTED.findall(block))
    return " ".join([docstring[2] if docstring else "", *quoted])
