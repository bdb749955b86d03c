"""The shape, the colour and the letters by which each thing is known, wherever it is on the stage."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from PySide6.QtGui import QColor

from chancelab import Params, wording
from chancelab.building.meaning import Supply
from chancelab.building.plan import Plan
from chancelab_gui.drawing.theme import Theme, blend

_SERIES = ("cool", "warm", "good", "purple", "gold", "sky")
_ROLES = {"blue": "cool", "green": "good", "gold": "gold", "purple": "violet", "gray": "grey"}
_PAINTS = {
    "red": ("#d03b26", "#f4685a"),
    "yellow": ("#f5cf2e", "#f5d84a"),
    "black": ("#22262e", "#05070a"),
    "white": ("#ffffff", "#f4f6fa"),
    "grey": ("#737c8c", "#98a1b0"),
    "orange": ("#f5921e", "#f9a03f"),
    "silver": ("#c6ccd6", "#c6ccd6"),
    "violet": ("#7d4fb8", "#b08ce6"),
    "pink": ("#f3a0c4", "#f3a0c4"),
    "brown": ("#8a5a32", "#96643a"),
}
"""On a light ground and on a dark one."""
_NEAREST = {"red": "warm", "yellow": "gold", "orange": "warm", "violet": "purple", "pink": "purple"}
_SHAPES = {"die": "die", "cards": "card", "coin": "coin", "bag": "marble"}
_MOST_ABBREVIATED = 200
PALE = -1
"""The shade of a thing that is to recede."""
_WAYS: tuple[Callable[[str], str], ...] = (
    lambda word: word[0].upper(),
    lambda word: word.split()[-1][:2].capitalize(),
    lambda word: word[:2].strip().capitalize(),
    lambda word: (word[0] + word[-1]).capitalize(),
    lambda word: word[:3].strip().capitalize(),
)


class Look(NamedTuple):
    """`hue` is a colour of the theme or a paint. `face` is a die's pips, or a card's place in the pack."""

    shape: str
    hue: str
    short: str
    name: str
    shade: int = 0
    face: int = 0

    @property
    def is_coloured(self) -> bool:
        """Whether its name is just that of its colour."""
        return " " not in self.name and bool(_hue(self.name))


def abbreviations(words: Sequence[str]) -> list[str]:
    """The fewest letters that tell them all apart, and failing that a letter with a number."""
    shorts = [""] * len(words)
    for way in _WAYS if len(words) <= _MOST_ABBREVIATED else ():
        tried = [short or way(word) for short, word in zip(shorts, words, strict=True)]
        times = Counter(tried)
        shorts = [short or new * (times[new] == 1) for short, new in zip(shorts, tried, strict=True)]
    return [
        short or f"{word[0].upper()}{at + 1}"
        for at, (short, word) in enumerate(zip(shorts, words, strict=True))
    ]


@cache
def colours(theme: Theme, hue: str, shade: int = 0) -> tuple[QColor, QColor, QColor | None]:
    """A fill, the ink that reads on it, and a rim if it would be lost on the ground."""
    is_dark = theme.card.lightnessF() < 0.5
    fill = QColor(_PAINTS[hue][is_dark]) if hue in _PAINTS else getattr(theme, hue)
    is_lost = hue == ("black" if is_dark else "white")
    if shade == PALE:
        return theme.tint(fill, 0.25), theme.ink, theme.ghost if is_lost else None
    fill = blend(fill, theme.ink, 0.28 * shade)
    brightness = 0.3 * fill.redF() + 0.59 * fill.greenF() + 0.11 * fill.blueF()
    ink = QColor("#11151c" if brightness > (0.48 if is_dark else 0.58) else "white")
    return fill, ink, theme.muted if is_lost else None


def _hue(word: str) -> str:
    """That of the one colour which it names, as "red" and "red sock" do."""
    named = [each for each in word.casefold().split() if each in _ROLES or each in _PAINTS]
    return _ROLES.get(named[0], named[0]) if len(named) == 1 else ""


class Looks:
    """A word looks alike in all the sources that hold it."""

    def __init__(self, plan: Plan, params: Params) -> None:
        self._table = table = plan.table.at(params)
        self.amounts = {each: each.amounts(params) for each in plan.supplies}
        self._pipped = {
            supply
            for supply, held in self.amounts.items()
            if supply.kind == "die"
            and all(kind < table.numbers and table.value(kind) in range(1, 7) for kind in held)
        }
        self.of = lru_cache(maxsize=2048)(self._look)

    @cached_property
    def _shorts(self) -> list[str]:
        return abbreviations(self._table.words)

    @cached_property
    def _free(self) -> list[str]:
        """The hues that could not be taken for a colour that is named."""
        named = {_NEAREST.get(hue, hue) for hue in map(_hue, self._table.words[:_MOST_ABBREVIATED])}
        return [hue for hue in _SERIES if hue not in named] or list(_SERIES)

    def _series(self, place: int) -> tuple[str, int]:
        rounds, at = divmod(place, len(self._free))
        return self._free[at], rounds % 3

    def _look(self, supply: Supply, thing: float) -> Look:
        table, shape = self._table, _SHAPES.get(supply.kind, "chip")
        own = _SERIES[supply.index % 4]
        if supply.continuous:
            return Look(shape, own, text := wording.number(thing, 3), text)
        kind = int(thing)
        name, held = table.name(kind), self.amounts[supply]
        if supply.kind == "cards":
            return Look(shape, own, "", name, face=kind - table.cards.start)
        if supply in self._pipped:
            return Look(shape, own, name, name, face=int(name))
        word = kind - len(table.units)
        short = self._shorts[word] if word >= 0 else name
        if word >= 0 and (hue := _hue(name)):
            return Look(shape, hue, short, name)
        if supply.kind == "coin":
            return Look(shape, "gold" if kind == table.same(supply.kinds[0]) else "silver", short, name)
        if word >= 0:
            hue, shade = self._series(word)
        elif supply.kind in ("bag", "spinner") and len(held) <= 12 and kind in held:
            hue, shade = self._series(list(held).index(kind))
        else:
            hue, shade = ("cool", "sky")[kind % 2] if supply.kind == "spinner" else own, 0
        return Look(shape, hue, short, name, shade)
