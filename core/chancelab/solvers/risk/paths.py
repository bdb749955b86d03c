"""A path of territories as a player types it: `3 4c 1 10`, or in full `3 4:capital 1 10:wall+zombies`."""

import re
from collections.abc import Mapping
from itertools import starmap
from typing import Any, NamedTuple

from chancelab.errors import InputError
from chancelab.model.params import Params
from chancelab.parsing import parse_whole, quoted, split_list
from chancelab.solvers.risk.dice import MAX_ARMIES
from chancelab.solvers.risk.rule_sets import LETTERS, MAX_TERRITORIES, held_by, own_set, own_sets, written

_NAMED = {letter: name for name, letter in LETTERS.items()}
_RULES = re.compile(r"(?<=[0-9])(?!e[-+]?[0-9])([a-z]*:[^\s,;]*|[a-z]+)")
_THOUSANDS = re.compile(r"\s*[0-9],[0-9]{3}\s*")
_LONGEST = 5000
_ARMIES = ("defenders", "territories", "own_rules")


class Path(NamedTuple):
    """Each territory's defenders, and its own rule sets joined by +."""

    held: tuple[int, ...]
    own: tuple[str, ...]

    @classmethod
    def of(cls, p: Params) -> "Path":
        return cls(held_by(p), tuple(own_sets(p)))

    @classmethod
    def read(cls, text: str) -> "Path":
        """Raises `InputError`."""
        if len(text) > _LONGEST:
            raise InputError(f"A path may be {_LONGEST:,} characters long at most.")
        entries: list[tuple[str, str]] = []
        parts = [*_RULES.split(text.lower()), ""]
        for numbers, rules in zip(parts[::2], parts[1::2], strict=True):
            counts = [numbers.strip()] if _THOUSANDS.fullmatch(numbers) else split_list(numbers, whole=True)
            entries += ((count, rules * (place == len(counts))) for place, count in enumerate(counts, 1))
        if not 1 <= len(entries) <= MAX_TERRITORIES:
            raise InputError(f"A path must have 1 to {MAX_TERRITORIES} territories, not {len(entries):,}.")
        held, own = zip(*starmap(_territory, entries), strict=True)
        return cls(held, own)

    def __str__(self) -> str:
        letters = ("".join(LETTERS[name] for name in sets.split("+") if name) for sets in self.own)
        return " ".join(f"{defenders}{own}" for defenders, own in zip(self.held, letters, strict=True))

    @property
    def puzzle(self) -> str:
        """The id of the simplest puzzle that holds it."""
        return "risk-campaign" if self.held[1:] or any(self.own) else "risk"

    def params(self, others: Mapping[str, Any], puzzle: str) -> dict[str, Any]:
        """For an experiment of that puzzle, with the attackers and the rules of `others`."""
        kept = {name: value for name, value in others.items() if name not in _ARMIES}
        if puzzle == "risk":
            return kept | {"defenders": self.held[0]}
        return kept | {"territories": self.held, "own_rules": written(self.own)}


def _territory(count: str, rules: str) -> tuple[int, str]:
    letters, colon, sets = rules.partition(":")
    if not set(letters) <= _NAMED.keys():
        known = ", ".join(f"{letter} {name}" for letter, name in _NAMED.items())
        raise InputError(f"In {quoted(count + rules)}, each letter must stand for a rule: {known}.")
    names = [_NAMED[letter] for letter in letters] + [sets] * bool(colon)
    return parse_whole(count, "The defenders", 1, MAX_ARMIES), own_set(names)
