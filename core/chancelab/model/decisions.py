"""What is asked of a player, what the player is after, and what was chosen."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass
from enum import Enum, StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from chancelab import wording
from chancelab.errors import NoStrategy
from chancelab.model.fingerprint import fed

MAX_OPTIONS = 1000
MAX_CHOICES = 10_000
"""In one played game."""

_LONGEST_TEXT = 60


@dataclass(frozen=True)
class Goal:
    """The measure whose mean player 0 wants as high as can be, or as low. Player 1 wants the opposite.

    `label` names it for someone who plays, if the measure's own label would not suit.
    """

    measure: str
    _: KW_ONLY
    lowest: bool = False
    label: str = ""

    def sign(self, player: int) -> int:
        return 1 if self.lowest == bool(player) else -1


class Offer(NamedTuple):
    """One call of `trial.decide`: all that a strategy may know."""

    place: int
    player: int
    options: Sequence[Any]
    sees: Any

    @classmethod
    def checked(cls, place: int, player: Any, options: Sequence[Any], sees: Any) -> "Offer":
        if not 0 < len(options[: MAX_OPTIONS + 1]) <= MAX_OPTIONS:
            raise ValueError(f"a decision needs from 1 to {MAX_OPTIONS:,} options")
        if player not in (0, 1):
            raise ValueError(f"player must be 0 or 1, not {player!r:.40}")
        return cls(place, int(player), options, sees)

    @property
    def opening(self) -> int:
        """Its fingerprint so far, before what is seen."""
        return fed(fed(fed(0, self.place), self.player), self.options)

    @property
    def key(self) -> int:
        return fed(self.opening, self.sees)


def _nobody(offer: Offer) -> int:
    raise NoStrategy(
        "There is nobody here to make the choice. Call trial.decide on the trial that play is given."
    )


chooser: ContextVar[Callable[[Offer], int]] = ContextVar("chooser", default=_nobody)
"""Gives the place of the best option, in the play under way."""


class By(StrEnum):
    PERSON = "person"
    STRATEGY = "strategy"
    CHANCE = "chance"
    """The computer, in a game that it cannot solve."""


class Decided(NamedTuple):
    """One decision of a replay.

    Attributes:
        position: The position of the replay at which it is made.
        options: In words, each unlike the others.
        seen: Each part of `sees` in words, with its name in the rules.
        choice: A place among the options. None while the game waits for it.
        worths: The mean of the goal after each option, with the best play from there on. None for one with
            which the game might never end. Empty if there is no strategy, or nothing has been chosen.
        best: The places of the best options.
    """

    position: int
    player: int
    options: tuple[str, ...]
    seen: tuple[tuple[str, str], ...]
    choice: int | None = None
    by: By = By.PERSON
    worths: tuple[float | None, ...] = ()
    best: tuple[int, ...] = ()

    @property
    def chosen(self) -> str:
        return "" if self.choice is None else self.options[self.choice]

    @property
    def seen_text(self) -> str:
        return ", ".join(f"{name} {value}" for name, value in self.seen)

    @property
    def cost(self) -> float | None:
        """How much worse than the best the choice was, if that is known."""
        if self.choice is None or not self.best:
            return None
        worth, most = self.worths[self.choice], self.worths[self.best[0]]
        return (
            0.0 if self.choice in self.best else None if worth is None or most is None else abs(most - worth)
        )


class Match(NamedTuple):
    """What a played game is about.

    Attributes:
        label, is_chance: Those of the goal.
        people: The players who are not the computer.
        best: The mean of the goal with the best play, if that is known; `excuse` says why not.
    """

    goal: Goal
    label: str
    is_chance: bool
    players: tuple[int, ...]
    people: tuple[int, ...]
    best: float | None
    excuse: str

    def name(self, player: int) -> str:
        if len(self.people) > 1:
            return f"Player {player + 1}"
        return "You" if player in self.people else "Computer"

    def worth_text(self, worth: float | None, decimals: int = 1) -> str:
        return worth_text(worth, self.is_chance, decimals)


def worth_text(worth: float | None, is_chance: bool, decimals: int = 2) -> str:
    if worth is None:
        return "may never end"
    return wording.percent(worth, decimals=decimals) if is_chance else wording.number(worth, decimals + 3)


def value_text(value: Any) -> str:
    """An option, or something seen, for people."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return value.name.lower().replace("_", " ")
    if isinstance(value, int):
        return wording.signed(f"{value:,}")
    if isinstance(value, float | Fraction):
        return wording.number(value, 6)
    if isinstance(value, str):
        text = " ".join(value.split()) or "“”"
    elif value is None:
        text = ""
    else:
        items = (
            value.items() if isinstance(value, dict) else sorted(value) if isinstance(value, set) else value
        )
        text = " ".join(value_text(item) for _, item in zip(range(_LONGEST_TEXT), items, strict=False))
    return text[: _LONGEST_TEXT - 1] + "…" if text[_LONGEST_TEXT:] else text or "none"


def option_texts(options: Sequence[Any]) -> tuple[str, ...]:
    texts: dict[str, None] = {}
    for text in map(value_text, options):
        while text in texts:
            text += "′"
        texts[text] = None
    return tuple(texts)
