"""What the sentences of a random design mean, worked out slowly from whole lists of draws.

It shares no code with the builder, and reads only the spellings that `random_builds` writes.
"""

import itertools
import re
import statistics
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

RANKS = ["ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king"]
COLOURS = {"spades": "black", "hearts": "red", "diamonds": "red", "clubs": "black"}


class TooMany(Exception):
    pass


class Card(NamedTuple):
    rank: str
    suit: str

    def __str__(self):
        return f"{self.rank} of {self.suit}"


class Drawn(NamedTuple):
    step: int
    group: int
    thing: object


def thing_of(text):
    if " of " in text:
        return Card(*text.split(" of "))
    return text if text.isalpha() else Fraction(text.replace("−", "-"))


def worth(thing):
    if isinstance(thing, Card):
        return Fraction(RANKS.index(thing.rank) + 1)
    return None if isinstance(thing, str) else Fraction(thing)


def likeness(thing, by):
    if not isinstance(thing, Card):
        return thing
    return Card(
        by, {"rank": thing.rank, "suit": thing.suit, "colour": COLOURS[thing.suit], "card": str(thing)}[by]
    )


def _is_called(thing, name):
    if isinstance(thing, Card):
        names = [thing.rank, f"{thing.rank}s", thing.suit, COLOURS[thing.suit], str(thing)]
        return name in names or (name == "face cards" and worth(thing) > 10)
    return not isinstance(thing, float) and " " not in name and thing == thing_of(name)


class Oracle:
    def __init__(self, design, params):
        self.design, self.params = design, params

    def number(self, sentence, slot, text=None):
        for slider in sentence.sliders:
            if slider.slot == slot:
                return Fraction(self.params[slider.name])
        text = text or getattr(sentence, slot)
        return Fraction(text.rstrip("%")) / (100 if "%" in text else 1)

    def contents(self, source):
        """Thing → its count or its chance. None for a random number."""
        if source.kind == "cards":
            return {Card(rank, suit): 1 for rank in RANKS for suit in COLOURS}
        if not source.holds:
            return None
        entries, held, sharing = source.holds.split(", "), Counter(), []
        for at, entry in enumerate(entries, 1):
            count, _, name = entry.rpartition(" x ")
            name, chance = name.split() if "%" in name else (name, "")
            things = self.things(source, at, name, len(entries) == 1)
            slot = f"amount {at}" if self.slides(source, f"value {at}") else f"of {name}"
            if "%" in source.holds and not chance:
                sharing += things
                continue
            for thing in things:
                held[thing] += self.number(source, slot, chance or count or "1")
        rest = 1 - sum(held.values())
        for thing in sharing:
            held[thing] += rest / len(sharing)
        return +held

    @staticmethod
    def slides(sentence, slot):
        return any(each.slot == slot for each in sentence.sliders)

    def things(self, sentence, at, name, is_alone):
        """Those of one entry in a list."""
        if " to " in name:
            slots = ("bottom", "top") if is_alone else (f"bottom {at}", f"top {at}")
            low, high = (
                int(self.number(sentence, *end)) for end in zip(slots, name.split(" to "), strict=True)
            )
            return list(map(Fraction, range(low, high + 1)))
        return [name if name.isalpha() else self.number(sentence, f"value {at}", name)]

    def is_named(self, sentence, thing):
        names, is_list = sentence.value.split(", "), sentence.relation == "among"
        for at, name in enumerate(names, 1):
            if name in self.params:
                numbers = [self.params[name]]
            elif is_list and re.fullmatch(r"[-0-9./]+( to [0-9]+)?", name):
                numbers = self.things(sentence, at, name, len(names) == 1)
            elif _is_called(thing, name):
                return True
            else:
                continue
            if isinstance(thing, (Fraction, Card) if is_list else Fraction) and worth(thing) in numbers:
                return True
        return False

    def matches(self, sentence, thing):
        relation, value = sentence.relation, worth(thing)
        if relation in ("even", "odd"):
            return value is not None and not isinstance(thing, float) and value % 2 == (relation == "odd")
        if relation in ("is", "not", "among"):
            return self.is_named(sentence, thing) != (relation == "not")
        mark = self.number(sentence, "value")
        return value is not None and {"exactly": value == mark, "at-least": value >= mark}.get(
            relation, value <= mark
        )

    def runs(self, sentence, things):
        """The length of each stretch of things: 0 if they are not what is looked for."""
        if sentence.relation == "same":
            return [len(list(run)) for _, run in itertools.groupby(likeness(t, sentence.by) for t in things)]
        return [
            fits * len(list(run))
            for fits, run in itertools.groupby(self.matches(sentence, t) for t in things)
        ]

    def stops(self, step, things):
        kinds = [likeness(thing, step.by) for thing in things]
        if step.until == "shows":
            return sum(self.matches(step, thing) for thing in things) >= self.number(step, "count")
        if step.until == "row":
            return max(self.runs(step, things), default=0) >= self.number(step, "count")
        if step.until == "repeat":
            return len(set(kinds)) < len(kinds)
        if step.until == "all":
            return set(kinds) == {
                likeness(t, step.by) for t in self.contents(self.design.sources[step.source - 1])
            }
        total = self.number(step, "start") + sum(map(worth, things))
        return bool(step.low and total <= self.number(step, "low")) or self.is_at_top(step, things)

    def is_at_top(self, step, things):
        return bool(step.high) and self.number(step, "start") + sum(map(worth, things)) >= self.number(
            step, "high"
        )

    def play(self, pick):
        """`pick` is given the numbers of the step and the source, and what is in that, and gives a thing."""
        left, draws = list(map(self.contents, self.design.sources)), []

        def take(at, source, keep, group=0):
            held = left[source - 1]
            assert held is None or held, f"Step {at} draws from an empty source."
            draws.append(Drawn(at, group, thing := pick(at, source, held)))
            if keep and self.design.sources[source - 1].kind in ("bag", "cards", "data"):
                left[source - 1] = Counter(held) - Counter([thing])

        for at, step in enumerate(self.design.steps, 1):
            source = step.source
            if step.kind == "groups":
                for group, size in enumerate(step.groups.split(", "), 1):
                    rest = sum(left[source - 1].values())
                    for _ in range(
                        int(rest if size == "rest" else self.number(step, f"group {group}", size))
                    ):
                        take(at, source, True, group)
            elif step.kind == "until":
                first = len(draws)
                while not self.stops(step, [each.thing for each in draws[first:]]) and left[source - 1] != {}:
                    take(at, source, not step.put_back)
            else:
                earlier = [each.thing for each in draws if each.step == step.after]
                if step.kind == "if" and not (earlier and self.matches(step, earlier[-1])):
                    source = step.otherwise
                for _ in range(int(self.number(step, "count")) if source else 0):
                    take(at, source, not step.put_back)
        return draws

    def measures(self, draws):
        """Name → value. A draw that is no number is given as it is. Raises `ZeroDivisionError`."""
        found = {}
        for record in sorted(self.design.records, key=lambda each: each.kind == "formula"):
            is_formula = record.kind == "formula"
            found[record.name] = self.formula(record, found) if is_formula else self.measure(record, draws)
        return found

    def measure(self, record, draws):
        kind, steps = record.kind, dict(enumerate(self.design.steps, 1))
        steps = {at: step for at, step in steps.items() if record.step in (0, at)}
        things = [each.thing for each in draws if each.step in steps and record.group in (0, each.group)]
        numbers = sorted(value for value in map(worth, things) if value is not None)
        totals = {at: step for at, step in steps.items() if step.kind == "until" and step.until == "total"}
        kinds, count = (
            Counter(likeness(thing, record.by) for thing in things),
            int(self.number(record, "count")),
        )
        if kind == "gap":
            at = min(at for at, step in steps.items() if step.kind == "groups")
            one, two = (
                [worth(d.thing) for d in draws if (d.step, d.group) == (at, group)] for group in (1, 2)
            )
            return statistics.mean(one) - statistics.mean(two)
        if kind == "top":
            at = max(at for at, step in totals.items() if step.high)
            return self.is_at_top(totals[at], [each.thing for each in draws if each.step == at])
        if kind in ("draw", "last"):
            thing = likeness(things[count - 1 if kind == "draw" else -1], record.by)
            return (
                thing.suit if isinstance(thing, Card) else thing if isinstance(thing, str) else worth(thing)
            )
        assert kind != "best" or len(numbers) >= count
        return {
            "count": lambda: sum(self.matches(record, thing) for thing in things),
            "share": lambda: Fraction(sum(self.matches(record, thing) for thing in things), len(things)),
            "any": lambda: any(self.matches(record, thing) for thing in things),
            "total": lambda: sum(numbers) + sum(self.number(step, "start") for step in totals.values()),
            "mean": lambda: statistics.mean(numbers),
            "median": lambda: statistics.median(numbers),
            "highest": lambda: numbers[-1],
            "lowest": lambda: numbers[0],
            "best": lambda: sum(numbers[-count:]),
            "different": lambda: len(kinds),
            "alike": lambda: max(kinds.values(), default=0),
            "run": lambda: max(self.runs(record, things), default=0),
            "draws": lambda: len(things),
        }[kind]()

    def formula(self, record, found):
        """Python's own precedence is that of formulas. A truth counts as 1 or 0."""
        places = itertools.count(1)

        def exact(number):
            return repr(self.number(record, f"number {next(places)}", number[0]))

        text = re.sub(r"(?<![\w.])[0-9.]+", exact, record.formula).replace(" / ", " / Fraction(1) / ")
        return eval(text, {"Fraction": Fraction, **self.params, **found})

    def every_way(self, most):
        """Each list of draws with its chance. Raises `TooMany` past `most` draws, or at a random number."""
        waiting, ways, work = [((), Fraction(1))], [], itertools.count()
        while waiting:
            script, chance = waiting.pop()
            taken = []

            def pick(_step, _source, held, script=script, taken=taken):
                nonlocal chance
                if held is None or next(work) > most or len(taken) > 30:
                    raise TooMany
                if len(taken) < len(script):
                    taken.append(script[len(taken)])
                    return taken[-1]
                (first, amount), *others = held.items()
                share = chance / sum(held.values())
                waiting.extend(((*taken, thing), share * each) for thing, each in others)
                chance = share * amount
                taken.append(first)
                return first

            ways.append((self.play(pick), chance))
        return ways
