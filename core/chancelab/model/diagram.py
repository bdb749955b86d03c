"""A small chain of states, as plain data to draw."""

from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple, TypeAlias

MAX_STATES = 40

Route: TypeAlias = tuple[tuple[int, ...], ...]
"""For each position of a replay, the states that arrows have led to since the position before."""


class Role(StrEnum):
    START = "start"
    """Before the first draw. If play comes back to it, it has values like any other."""
    PLAYING = "playing"
    FINISHED = "finished"
    SET_ASIDE = "set aside"


class State(NamedTuple):
    """What the rules remember when they come to a draw, or how they end.

    Attributes:
        values: Each variable that still matters, with its value as text. A finished state has the measure's
            label and its value, or nothing if the measure is a counter.
        line: That of the draw, or 0 for an ending.
        outcome: The measure's value in a finished state.
    """

    role: Role
    values: tuple[tuple[str, str], ...] = ()
    line: int = 0
    outcome: float | None = None

    @property
    def is_ending(self) -> bool:
        return self.role in (Role.FINISHED, Role.SET_ASIDE)


class Arrow(NamedTuple):
    source: int
    target: int
    chance: Fraction


class Diagram(NamedTuple):
    """The chain behind one measure. State 0 is the start, and no two arrows have the same ends."""

    measure: str
    states: tuple[State, ...]
    arrows: tuple[Arrow, ...]
