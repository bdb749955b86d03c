"""What users are told about their rules when nothing has failed, but a result may not be what they meant."""

import warnings
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from chancelab.errors import RulesNote
from chancelab.wording import capitalised


class Topic(StrEnum):
    MEANING = "meaning"
    """A line does something other than it seems to."""
    ROUNDING = "rounding"
    CONDITION = "condition"
    """No trial has got past `trial.given`."""
    STRATEGY = "strategy"
    """A player who remembered more could do better."""


class Note(NamedTuple):
    topic: Topic
    cause: str
    file: str
    line: int | None

    def __str__(self) -> str:
        place = f"{Path(self.file).name}{f', line {self.line}' if self.line else ''}"
        return f"{place}: {self.cause}" if place else capitalised(self.cause)


def warn_of(notes: Iterable[Note]) -> None:
    """Warn whoever called the function that calls this."""
    for note in notes:
        warnings.warn(str(note), RulesNote, stacklevel=3)


def distinct(notes: Iterable[Note]) -> tuple[Note, ...]:
    """The first note on each topic at each line."""
    first: dict[tuple[Topic, str, int | None], Note] = {}
    for note in notes:
        first.setdefault((note.topic, note.file, note.line), note)
    return tuple(first.values())
