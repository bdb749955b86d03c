"""The best strategy of a game: what to choose, and what each option is worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chancelab import wording
from chancelab.errors import InputError
from chancelab.model.decisions import Goal, Offer, worth_text
from chancelab.model.displayed import Tabular
from chancelab.model.fingerprint import fed
from chancelab.model.sheet import Advice, Sheet
from chancelab.model.sheet_words import in_words


class Progress(NamedTuple):
    """How far the search for a strategy has come."""

    stage: str
    states: int

    def __str__(self) -> str:
        return f"{self.stage}: {wording.plural(self.states, 'state')}"


class Memory(NamedTuple):
    """What a player can tell from all that has been seen so far, in a game with something hidden.

    `onward` goes from a belief (−1 at first), the choice made in it and the next key to the next belief.
    """

    onward: Mapping[tuple[int, int, int], int]
    worths: Mapping[int, tuple[float | None, ...]]
    best: Mapping[int, tuple[int, ...]]


@dataclass(frozen=True, eq=False, repr=False)
class Strategy(Tabular):
    """Iterating over it gives the `Advice` for every situation that any play can come to.

    Attributes:
        label: That of the goal.
        bounds: On the mean of the goal. They are equal if it was worked out in fractions.
        sheets: One for each place, player and list of options.
        states: How many the rules were merged into; 0 if the puzzle's own solver gave it.
        is_open: Whether a player sees all that matters.
        note: What else a reader should know, such as that remembering more would help.
        rejected: The chance that a trial is set aside before its first decision.
    """

    goal: Goal
    label: str
    is_chance: bool
    bounds: tuple[Fraction, Fraction]
    sheets: tuple[Sheet, ...]
    states: int
    is_open: bool = True
    note: str = ""
    rejected: Fraction = Fraction(0)
    memory: Memory | None = field(default=None)

    @property
    def fraction(self) -> Fraction | None:
        return self.bounds[0] if self.bounds[0] == self.bounds[1] else None

    @property
    def mean(self) -> float:
        """That of the goal, with the best play on all sides."""
        return float(sum(self.bounds) / 2)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """A sentence for each decision that a simple rule settles. `has_rules` says if all are."""
        return tuple(filter(None, self._rules))

    @property
    def has_rules(self) -> bool:
        return all(self._rules)

    @cached_property
    def _rules(self) -> list[str]:
        return in_words(self.sheets)

    def worth_text(self, worth: float | None, decimals: int = 2) -> str:
        return worth_text(worth, self.is_chance, decimals)

    @property
    def situations(self) -> int:
        return sum(map(len, self.sheets))

    def __iter__(self) -> Iterator[Advice]:
        return (sheet.advice(row) for sheet in self.sheets for row in range(len(sheet)))

    def advice(
        self,
        sees: Any = (),
        options: Sequence[Any] | None = None,
        player: int | None = None,
        line: int | None = None,
    ) -> Advice:
        """For a player who sees this. Give more if that could be at several decisions with other advice."""
        found: list[tuple[Sheet, int]] = []
        for sheet in self.sheets:
            fits = player in (None, sheet.player) and line in (None, sheet.line)
            if fits and (options is None or fed(0, options) == sheet.options_key):
                found += filter(None, [self._find(fed(sheet.opening, sees))])
        if not found:
            raise InputError(f"No play comes to a decision at which the player sees {sees!r:.80}.")
        advice = [sheet.advice(row) for sheet, row in found]
        if len({(each.line, each.options, each.choice) for each in advice}) > 1:
            raise InputError(
                "That is seen at several decisions. Give the options, the player or the line too."
            )
        return advice[0]

    def choose(self, offer: Offer) -> int | None:
        """None if it has never met this offer."""
        found = self._find(offer.key)
        return None if found is None else int(found[0].choices[found[1]])

    def judged(self, history: Sequence[tuple[int, int]]) -> Iterator[tuple[tuple[Any, ...], tuple[int, ...]]]:
        """The worths and the best options of each decision in a game, from its key and its choice."""
        belief: int | None = -1
        before = 0
        for key, choice in history:
            belief = (
                self.memory.onward.get((belief, before, key)) if self.memory and belief is not None else None
            )
            before = choice
            if self.memory and belief is not None:
                yield self.memory.worths[belief], self.memory.best[belief]
            elif found := self._find(key):
                yield found[0].worths_at(found[1]), found[0].best_at(found[1])
            else:
                yield (), ()

    @cached_property
    def index(self) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
        """All the keys in rising order, and the row of each, counted through all the sheets."""
        keys = np.concatenate([np.zeros(0, np.uint64), *(sheet.keys for sheet in self.sheets)])
        return keys[order := np.argsort(keys)], order

    def _find(self, key: int) -> tuple[Sheet, int] | None:
        keys, rows = self.index
        at = int(keys.searchsorted(np.uint64(key)))
        if at == len(keys) or int(keys[at]) != key:
            return None
        row = int(rows[at])
        number = int(self._firsts.searchsorted(row, "right")) - 1
        return self.sheets[number], row - int(self._firsts[number])

    @cached_property
    def _firsts(self) -> NDArray[np.int64]:
        return np.cumsum([0, *map(len, self.sheets)])

    @property
    def summary(self) -> str:
        value = self.worth_text(self.mean, 4) if self.is_chance else wording.number(self.mean, 7)
        fraction = wording.fraction_text(self.fraction)
        sides = " on both sides" if len({sheet.player for sheet in self.sheets}) > 1 else ""
        value += f" ({fraction})" * bool(fraction) + " on average" * (not self.is_chance)
        return f"{self.label}, with the best play{sides}: {value}."

    def __repr__(self) -> str:
        return f"Strategy({' '.join(filter(None, [*self.words, self.summary, self.note]))})"
