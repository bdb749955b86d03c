"""Reads what a source holds, as people type it: `5 red, 3 blue`, `1-50`, `hit 70%, miss`."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from chancelab.building.design import MAX_NAME, MAX_THINGS, one_line
from chancelab.errors import InputError
from chancelab.parsing import number_text, parse_number, quoted

Span = tuple[int, int]

_WHOLE = r"[+\-−]?[0-9]{1,12}"
_RANGE = re.compile(rf"({_WHOLE}) ?(?:-|–|—|\.\.\.?|…|to) ?({_WHOLE})")
_SHARE = r"[+\-−]?(?:[0-9.,]+ ?%|[0-9]+/[0-9]+|0?[.,][0-9]+)"
_COUNT = r"[+\-−]?[0-9][0-9,.]*"
_FORMS = [
    (re.compile(rf"(?P<amount>{_COUNT}) ?[×*xX] ?(?P<name>[+\-−]?[0-9.][0-9./]*)"), False),
    (re.compile(rf"(?P<name>.+?):? (?P<amount>{_SHARE})"), True),
    (re.compile(rf"(?P<amount>{_SHARE}) (?P<name>.+)"), True),
    (re.compile(rf"(?P<amount>{_COUNT})(?: ?[×*] ?| [xX] | of |[xX](?=[0-9])| )(?P<name>.+)"), False),
    (re.compile(rf"(?P<name>.+?)(?: ?[×*:=] ?| [xX] ?)(?P<amount>{_COUNT})"), False),
]
_PLAIN = re.compile(r"([+-]?(?:0|[1-9][0-9]{0,17}))(?:\.([0-9]{1,20}))?")
_NUMERAL = re.compile(r"[+\-−]?[0-9.][0-9.,/]*(?:[eE][+-]?[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_IN_QUOTES = r'"(?:[^"\n]|"")*+"'
_FINEST = 10**60


class Item(NamedTuple):
    """One entry of a list: a thing with perhaps a count or a chance, or a range from `thing` to `last`.

    The spans say where in the text each is written.
    """

    thing: Fraction | int | str
    span: Span
    amount: Fraction | int = 1
    amount_span: Span | None = None
    is_share: bool = False
    last: int = 0
    last_span: Span | None = None

    @property
    def name(self) -> str:
        return self.thing if isinstance(self.thing, str) else number_text(self.thing)

    @property
    def things(self) -> Sequence[Fraction | int | str]:
        return range(int(self.thing), self.last + 1) if self.last_span else [self.thing]


class Contents(NamedTuple):
    """The different things in a source, in the order written.

    Attributes:
        things: Words, and numbers as whole multiples of 1 / `scale`.
        amounts: How many there are of each; or with `shares` its chance, and None for a part of the rest.
        places: For each item, the place of its first thing.
    """

    things: tuple[int | str, ...]
    scale: int
    amounts: tuple[Fraction | int | None, ...]
    shares: bool
    places: tuple[int, ...]

    def name(self, place: int) -> str:
        thing = self.things[place]
        return thing if isinstance(thing, str) else number_text(Fraction(thing, self.scale))


def entries(text: str) -> Iterator[tuple[str, int]]:
    """Each entry of a list, with where it starts. A comma stays in a number where it cannot part two."""
    bare = re.sub(_IN_QUOTES, '"', text)
    is_strict = bool(re.search(r"[;\n\t]", bare.strip()))
    is_spaced = is_strict or ", " in bare
    inner = r"(?<=[0-9]),(?=[0-9])" if is_spaced else r"(?<=[0-9]),(?=0[0-9]{2}\b|[0-9]{3}(?:,[0-9]{3})* \D)"
    for found in re.finditer(rf"(?:{_IN_QUOTES}|[^,;\n\t]|{inner})++", text):
        entry = found[0].strip()
        start = found.start() + len(found[0]) - len(found[0].lstrip())
        if "," in entry and not is_strict and entry[0] != '"':
            for number in re.findall(r"[0-9.]+(?:,[0-9.]+)+", entry):
                if not (_THOUSANDS.fullmatch(number) or (re.fullmatch(r"0,[0-9]+", number) and " " in entry)):
                    raise InputError(
                        f"{quoted(number)} could be one number or several. Put a space after each comma "
                        "between entries, and write decimals with a point."
                    )
        words = entry.split() if " " in entry else ()
        if words and all(map(_NUMERAL.fullmatch, words)) and not (words[2:] == [] and "/" in words[1]):
            yield from ((word[0], start + word.start()) for word in re.finditer(r"\S+", entry))
        elif entry:
            yield entry, start


def thing_of(text: str) -> Fraction | int | str:
    """A number if it reads as one, and else a word. 00 is a word, as on a roulette wheel."""
    if plain := _PLAIN.fullmatch(text):
        return Fraction(int(plain[1] + plain[2]), 10 ** len(plain[2])) if plain[2] else int(plain[1])
    if _NUMERAL.fullmatch(text) and not re.fullmatch(r"0[0-9]+|\.+", text):
        try:
            return parse_number(text)
        except InputError as error:
            raise InputError(f"{error}. To use it as a name, put it in quotes.") from None
    name = one_line(text[1:-1].replace('""', '"') if re.fullmatch(_IN_QUOTES, text) else text)
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(
            f"A name needs from 1 to {MAX_NAME} characters, and {quoted(text)} has {len(name):,}."
        )
    return name


def as_entry(value: str) -> str:
    """Text that reads back as this one value."""
    is_safe = _PLAIN.fullmatch(value) or not re.search(r'[,;"\t\n]|^[+\-−.]?[0-9]', value)
    return value if is_safe else '"' + one_line(value).replace('"', '""') + '"'


@lru_cache(maxsize=32)
def read_items(text: str, literal: bool = False) -> tuple[Item, ...]:
    """Raises `InputError`. In `literal` text, as in data, each entry is one value and no more."""
    return tuple(_item(entry, start, literal) for entry, start in entries(text))


def _item(entry: str, start: int, literal: bool) -> Item:
    def span(found: re.Match[str], group: int | str) -> Span:
        return start + found.start(group), start + found.end(group)

    if not (literal or entry[0] == '"' == entry[-1]):
        if ends := _RANGE.fullmatch(entry):
            low, high = (int(parse_number(end)) for end in ends.groups())
            return Item(low, span(ends, 1), last=high, last_span=span(ends, 2))
        for form, is_share in _FORMS if len(entry) < 4 * MAX_NAME else ():
            if found := form.fullmatch(entry):
                amount, thing = _amount(found["amount"], is_share), thing_of(found["name"].strip())
                return Item(thing, span(found, "name"), amount, span(found, "amount"), is_share)
    return Item(thing_of(entry), (start, start + len(entry)))


def _amount(text: str, is_share: bool) -> Fraction | int:
    try:
        amount = parse_number(text, whole=not is_share)
    except InputError as error:
        raise InputError(f"{error}.") from None
    if is_share and not 0 <= amount <= 1:
        raise InputError(f"A chance must be from 0% to 100%, not {text}.")
    if not is_share and (amount < 0 or amount.denominator != 1):
        raise InputError(f"A count must be a whole number from 0 up, not {text}. For a chance, add %.")
    return amount if is_share else int(amount)


@lru_cache(maxsize=32)
def read_contents(text: str, literal: bool = False, apart: frozenset[int] = frozenset()) -> Contents:
    """Raises `InputError`. Equal things become one, but for those of the items whose indices are `apart`."""
    items = read_items(text, literal)
    _check(items, text)
    scale, shares = 1, any(item.is_share for item in items)
    for bottom in {item.thing.denominator for item in items if not isinstance(item.thing, str)}:
        if (scale := math.lcm(scale, bottom)) > _FINEST:
            raise InputError("These fractions have too many different denominators. Write them as decimals.")
    known: dict[int | str, int] = {}
    things: list[int | str] = []
    amounts: list[Fraction | int | None] = []
    places: list[int] = []
    for at, item in enumerate(items):
        for thing in item.things:
            unit = thing if isinstance(thing, str) else thing.numerator * (scale // thing.denominator)
            key = unit.casefold() if isinstance(unit, str) else unit
            place = len(things) if at in apart else known.setdefault(key, len(things))
            if len(places) == at:
                places.append(place)
            if place == len(things):
                things.append(unit)
                amounts.append(item.amount if item.is_share or not shares else None)
            elif shares:
                raise InputError(f"{quoted(thing)} is listed twice. With chances, list each kind once.")
            else:
                amounts[place] = (amounts[place] or 0) + item.amount
    return Contents(tuple(things), scale, tuple(amounts), shares, tuple(places))


def _check(items: Sequence[Item], text: str) -> None:
    size = 0
    for item in items:
        if item.last_span and not item.things:
            entry = text[item.span[0] : item.last_span[1]]
            raise InputError(f"A range runs upwards: write {item.last}-{item.thing} in place of {entry}.")
        if (size := size + len(item.things) * max(math.ceil(item.amount), 1)) > MAX_THINGS:
            raise InputError(
                f"A source may hold {MAX_THINGS:,} things at most. For more, give each kind’s chance, "
                "as in “red 40%, blue”."
            )
    if len({item.is_share for item in items if item.amount_span}) > 1:
        raise InputError("Give counts, as in “7 hit, 3 miss”, or chances, as in “hit 70%, miss”; not both.")
