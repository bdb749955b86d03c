"""The named sets of rules, and those that one territory of a campaign may have for itself."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from chancelab.errors import InputError, ParameterError
from chancelab.model.params import Parameter, Params, Presets
from chancelab.parsing import parse_whole, quoted
from chancelab.solvers.risk.dice import MAX_DICE, defending_dice

MAX_TERRITORIES = 42
MAX_DEFENDERS = 42_000
"""In all the territories of a campaign."""

RULE_SETS = Presets(
    "rules",
    "Rules",
    {
        "classic": ("Classic", {}),
        "capital": ("Capital or Risiko", {"defence_dice": 3}),
        "zombies-defending": ("Zombies defending", {"ties": "attacker"}),
        "zombies-attacking": ("Zombies attacking", {"attack_dice": 2}),
        "bunker": ("Legacy: bunker", {"modifier": "bunker"}),
        "ammo-shortage": ("Legacy: ammo shortage", {"modifier": "ammo-shortage"}),
        "fortification": ("Legacy: fortification", {"modifier": "fortification"}),
        "space-station": ("Space station", {"defence_sides": 8}),
        "wall": ("Wall", {"wall": True}),
    },
    aliases={"zombies": "zombies-defending"},
)

LETTERS = {
    "capital": "c",
    "zombies-defending": "z",
    "bunker": "b",
    "ammo-shortage": "m",
    "fortification": "f",
    "space-station": "s",
    "wall": "w",
}
"""The sets that a territory may have, and the letter that stands for each in a path."""


def own_set(names: Iterable[str]) -> str:
    """One territory's sets joined by +, in their usual order. Raises `ParameterError`."""
    chosen = {each for name in names for each in RULE_SETS.choice.parse(name).split("+")}
    if foreign := sorted(chosen - LETTERS.keys()):
        raise ParameterError(f"{foreign[0]} is no rule of one territory, as {', '.join(LETTERS)} are.")
    joined = "+".join(name for name in LETTERS if name in chosen)
    RULE_SETS.changes(joined or "classic")
    return joined


def toggled_own(sets: str, key: str) -> str:
    """With one set added, in place of any that it conflicts with, or taken out if it is there."""
    names, changes = set(filter(None, sets.split("+"))), RULE_SETS.sets[key][1].keys()
    kept = {name for name in names if not changes & RULE_SETS.sets[name][1].keys()}
    return own_set(kept if key in names else kept | {key})


def own_words(sets: str) -> str:
    """As in a sentence: "capital + zombies"."""
    return sets.replace("-defending", "").replace("-", " ").replace("+", " + ")


def written(sets: Sequence[str]) -> str:
    """The value of `OwnRules` that gives each territory these sets."""
    return ", ".join(f"{place}:{each}" for place, each in enumerate(sets, 1) if each)


@dataclass(frozen=True)
class OwnRules(Parameter):
    """Territories, by their places from 1, with their own sets: "2:capital, 4:wall+zombies"."""

    @property
    def allowed(self) -> str:
        return "empty, or places with their rule sets, such as 2:capital, 4:wall+zombies"

    def _convert(self, value: object) -> Any:
        if not isinstance(value, str) or len(value) > 10_000:
            return None
        names: list[list[str]] = [[] for _ in range(MAX_TERRITORIES)]
        for entry in filter(str.strip, re.split(r"[,;]|\s(?=[0-9]+\s*:)", value)):
            place, colon, sets = entry.partition(":")
            if not colon:
                raise InputError(f"{quoted(entry.strip())} has no colon")
            try:
                mine = names[parse_whole(place, "a place", 1, MAX_TERRITORIES) - 1]
                mine[:] = [own_set([*mine, sets])]
            except InputError as error:
                raise InputError(str(error).removesuffix(".")) from None
        return written(["".join(each) for each in names])


def held_by(p: Params) -> tuple[int, ...]:
    """The defenders of each territory. A battle has one."""
    return tuple(p.territories) if hasattr(p, "territories") else (p.defenders,)


def _by_place(p: Params) -> dict[int, str]:
    entries = (entry.split(":") for entry in getattr(p, "own_rules", "").split(", ") if entry)
    return {int(place): sets for place, sets in entries}


def own_sets(p: Params) -> list[str]:
    """Each territory's own sets, or nothing for one that has none."""
    sets = _by_place(p)
    return [sets.get(place, "") for place in range(1, len(held_by(p)) + 1)]


def battle_at(p: Params, territory: int) -> Params:
    """The parameters of a battle between all the attackers and one territory, counted from 0."""
    sets = _by_place(p).get(territory + 1)
    shared = {name: value for name, value in vars(p).items() if name not in ("territories", "own_rules")}
    own = RULE_SETS.changes(sets) if sets else {}
    return SimpleNamespace(**shared | own | {"defenders": held_by(p)[territory]})


def battles(p: Params) -> list[Params]:
    return [battle_at(p, territory) for territory in range(len(held_by(p)))]


def check_rules(p: Params) -> None:
    count, last = len(held_by(p)), max(_by_place(p), default=0)
    if last > count:
        raise ParameterError(f"own_rules names territory {last}, and the campaign has only {count}.")
    if (defenders := sum(held_by(p))) > MAX_DEFENDERS:
        raise ParameterError(f"territories may hold {MAX_DEFENDERS:,} armies in all, not {defenders:,}.")
    if any(defending_dice(each) > MAX_DICE for each in battles(p)):
        raise ParameterError(f"A wall adds a die, so with one defence_dice must be at most {MAX_DICE - 1}.")
