"""How a trial ends."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import Any, NamedTuple


class Ending(StrEnum):
    FINISHED = "finished"
    UNFINISHED = "unfinished"
    """It passed its puzzle's cap on draws."""
    SET_ASIDE = "set aside"
    """It failed a condition of `trial.given`."""
    WAITING = "waiting"
    """It has come to a decision that nobody has made. Only a replay ends so."""
    FAILED = "failed"
    """The rules raised an error. Only a replay for the window goes as far as to say so."""


class Condition(NamedTuple):
    """What a call of `trial.given` asks for, as it is written. That of a question has no file and no line."""

    text: str
    file: str = ""
    line: int = 0


class Played(NamedTuple):
    """A trial without its steps. Only a finished one has measures."""

    ending: Ending
    measures: Mapping[str, Any] = MappingProxyType({})

    @property
    def finished(self) -> bool:
        return self.ending is Ending.FINISHED
