"""Random designs, with every kind of sentence. Many are impossible, as what people build may be."""

import dataclasses
import random

from chancelab.building.design import (
    COMPARED,
    CONTINUOUS,
    EMPTIED,
    LIKENESSES,
    MATCHING,
    PARTS,
    RECORDS,
    SOURCES,
    STOPS,
    Design,
    Record,
    Slider,
    Source,
    Step,
)

_POOLS = [
    ["red", "blue", "green"],
    ["red", "blue", "green"],
    ["1", "2", "3", "5"],
    ["0", "1", "2", "6"],
    ["-1", "1", "2", "-3"],
    ["0.1", "0.2", "0.7", "-0.3"],
    ["1/3", "2", "2.5", "2000"],
    ["0.1234567890123457", "1", "2"],
    ["1", "2", "red"],
]
_CARDS = ["hearts", "red", "aces", "face cards", "10", "2 of clubs", "king"]
JUNK = [
    *["", " ", "0", "-1", "1", "2", "1.5", "1/0", "1/3", "20000", "20001", "1e12", "-1e12", "1e40", "1e-40"],
    *["nan", "inf", "50%", "1,000", "1-", "6-1", "1-1", "0 red", "red", "rest", "1, rest", "2 2", ",", "."],
    *[
        '"',
        '""',
        '"""',
        "'",
        "\\",
        "{",
        "{0}",
        "\0",
        "\0" + "0\0",
        "\n",
        "a\nb",
        "\ud800",
        "\uffff",
        "²",
        "٣",
    ],
    *[
        "True",
        "None",
        "lambda",
        "trial",
        "seed",
        "total",
        "m1",
        "s1",
        "m1 / 0",
        "m1 +",
        "_",
        "🎲",
        "ß",
        "x" * 70,
    ],
    *[
        "0.33333333333333333333333",
        "m1 * 1e-30",
        "1e40, 1e-40",
        "a 0%, b 0%",
        "a 100%, b",
        "9" * 60,
        "x" * 2500,
    ],
]


def design(seed):
    """Its measures are called m1, m2 and so on, and its sliders s1, s2."""
    return _Builder(random.Random(seed)).design()


def moved(design, seed):
    """Another value for each slider."""
    rng = random.Random(seed)
    return {each.name: rng.choice([each.low, each.high]) for each in design.sliders if rng.random() < 0.7}


def spoilt(design, seed):
    """With junk in one field."""
    rng = random.Random(seed)

    def spoil(whole):
        field = rng.choice([each for each in dataclasses.fields(whole) if each.name != "tags"])
        value = getattr(whole, field.name)
        choices = {"until": STOPS, "by": LIKENESSES, "relation": [*COMPARED, "same", "among", "odd", "not"]}
        choices["kind"] = {Source: SOURCES, Record: RECORDS}.get(
            type(whole), ["draw", "until", "if", "groups"]
        )
        if isinstance(value, tuple):
            at = rng.randrange(len(value) or 1)
            value = (*value[:at], *map(spoil, value[at : at + 1]), *value[at + 1 :])
        elif isinstance(value, str):
            value = rng.choice(list(choices.get(field.name, JUNK)))
        else:
            value = not value if isinstance(value, bool) else rng.choice([0, 1, 2, 3, 99])
        return dataclasses.replace(whole, **{field.name: value})

    if rng.random() < 0.1:
        return spoil(design)
    part = rng.choice(list(PARTS))
    sentences = list(design.part(part))
    sentences[at] = spoil(sentences[(at := rng.randrange(len(sentences)))])
    return dataclasses.replace(design, **{part: tuple(sentences)})


class _Builder:
    def __init__(self, rng):
        self.rng, self.pick, self.names = rng, rng.choice, []
        self.sources, self.things, self.steps, self.records = [], [], [], []

    def design(self):
        for _ in range(self.pick([1, 1, 2, 2, 3])):
            self.sources.append(self.source())
        for _ in range(self.pick([1, 1, 2, 2, 3])):
            self.steps.append(self.step())
        for _ in range(self.pick([1, 2, 3, 4])):
            self.records.append(self.record(f"m{len(self.records) + 1}"))
        return Design(sources=tuple(self.sources), steps=tuple(self.steps), records=tuple(self.records))

    def slider(self, slot, low, high, often=0.25):
        if self.rng.random() > often:
            return ()
        self.names.append(f"s{len(self.names) + 1}")
        return (Slider(slot, self.names[-1], low, high),)

    def source(self):
        kind = self.pick([*SOURCES, "bag", "bag", "bag", "die", "die", "data", "spinner"])
        things = self.rng.sample(self.pick(_POOLS), 2 if kind == "coin" else self.pick([2, 3]))
        self.things.append(_CARDS if kind == "cards" else things)
        if kind == "cards":
            return Source(kind)
        if kind in CONTINUOUS:
            first, second = self.pick(["0.5", "1"]), self.pick(["2", "3.5"])
            return Source(kind, first=first, second=second, sliders=self.slider("first", "0.25", "1.5"))
        if kind == "data":
            listed = things + self.rng.choices(things, k=self.pick([1, 2, 3]))
            return Source(kind, ", ".join(listed), sliders=self.values(listed))
        form = self.pick(["range", "list", "counts", "counts" if kind == "bag" else "chances"])
        if form == "range" and kind != "coin":
            low = self.pick([-1, 0, 1, 1, 2])
            self.things[-1] = [str(low), str(low + 1)]
            holds, more = f"{low} to {low + self.pick([1, 2, 3])}", self.pick(["", "", ", 2", ", 5 25%"])
            more = more.replace("5 25%", "2 x 5" if kind == "bag" else "9 25%")
            top, bottom = ("top 1", "bottom 1") if more else ("top", "bottom")
            sliders = self.slider(top, str(low), "6", 0.4) + self.slider(bottom, "-2", str(low + 1), 0.4)
            sliders += self.slider("value 2", "0", "3") if more else ()
            return Source(kind, holds + more, sliders=sliders)
        sliders = self.values(things)
        slot = "amount 1" if any(each.slot == "value 1" for each in sliders) else f"of {things[0]}"
        if form == "counts":
            holds = ", ".join(f"{self.pick([1, 2, 3])} x {each}" for each in things)
            return Source(kind, holds, sliders=sliders + self.slider(slot, "0", "4"))
        if form == "chances":
            holds = ", ".join([f"{things[0]} {self.pick(['0%', '30%', '50%', '100%'])}", *things[1:]])
            return Source(kind, holds, sliders=sliders + self.slider(slot, "0", "1"))
        return Source(kind, ", ".join(things), sliders=sliders)

    def values(self, things):
        """Sliders whose ends are often the values of other things. Later sentences may name them."""
        sliders = ()
        for at, thing in enumerate(things, 1):
            if not thing.isalpha():
                ends = self.pick([("1", "2"), ("0", "5"), ("-1", "2.5"), ("0.2", "2"), ("1/3", "2000")])
                sliders += self.slider(f"value {at}", *ends, 0.2)
        self.things[-1] = self.things[-1] + [each.name for each in sliders]
        return sliders

    def match(self, source, same=False):
        things = self.things[source - 1]
        relations = [*COMPARED, "even", "odd"] if things[0][-1].isdigit() or things is _CARDS else []
        relation = self.pick([*relations, "is", "is", "not", "among", *["same"] * 3 * same])
        if self.sources[source - 1].kind in CONTINUOUS:
            relation = self.pick(["at-least", "at-most"])
        if relation in COMPARED:
            sliders = self.slider("value", *self.pick([("0", "3"), ("0.1", "2.5")]))
            return {"relation": relation, "value": self.pick(["1", "2", "0.2"]), "sliders": sliders}
        value = ", ".join(self.rng.sample(things, 1 + (relation == "among")))
        if relation == "among" and things is _CARDS:
            value = self.pick([value, "1 to 4"])
        sliders = ()
        if relation == "among" and things[0][-1].isdigit() and self.rng.random() < 0.4:
            value = f"{things[0]}, 1 to 2"
            sliders = self.slider("bottom 2", "0", "2", 0.5) + self.slider("top 2", "1", "5", 0.5)
        if relation == "among" and value[0] in "-0123456789" and " " not in value.split(", ")[0]:
            sliders += self.slider("value 1", *self.pick([("1", "2"), ("0.2", "2.5")]), 0.5)
        return {"relation": relation, "value": value, "sliders": sliders}

    def step(self):
        source = self.rng.randint(1, len(self.sources))
        kinds = ["draw"] * 3 + ["until"] * 3 + ["if"] * 3 * bool(self.steps)
        kind = self.pick(kinds + ["groups"] * 2 * (self.sources[source - 1].kind in EMPTIED))
        fields = {"count": self.pick("1122"), "put_back": self.rng.random() < 0.5, "sliders": ()}
        fields |= {"by": self.pick(list(LIKENESSES)), "until": self.pick(list(STOPS))}
        if kind == "groups":
            groups = self.pick(["1, 1", "2, 1", "1, rest", "2, rest", "1, 1, rest"])
            return Step(kind, source, groups=groups, sliders=self.slider("group 1", "1", "3"))
        if kind == "until" and fields["until"] == "total":
            fields |= {"start": self.pick("001"), "low": self.pick(["", "-1", "-0.6", "-2"])}
            fields |= {"high": self.pick(["", "2", "1.3", "4", "4"])}
            fields["sliders"] = self.slider("start", "-1", "1")
            fields["sliders"] += self.slider("high", "1", "5") if fields["high"] else ()
        elif kind != "until" or fields["until"] in ("shows", "row"):
            if kind == "if":
                fields["after"] = self.rng.randint(1, len(self.steps))
                fields["otherwise"] = self.rng.randint(0, len(self.sources))
                fields |= self.match(self.steps[fields["after"] - 1].source)
            elif kind == "until":
                fields |= self.match(source, same=fields["until"] == "row")
            else:
                fields["count"] = self.pick("12234")
            fields["sliders"] += self.slider("count", "1", "3")
        return Step(kind, source, **fields)

    def record(self, name):
        if self.records and self.rng.random() < 0.3:
            return self.formula(name)
        step = self.rng.randint(0, len(self.steps))
        about = self.steps[step - 1] if step else self.pick(self.steps)
        kinds = [kind for kind in RECORDS if kind not in ("gap", "top", "formula")]
        is_total = about.kind == "until" and about.until == "total"
        kind = self.pick(kinds + ["gap"] * 5 * bool(about.groups) + ["top"] * 5 * is_total)
        fields = {"step": step, "by": self.pick(list(LIKENESSES))}
        if step and about.groups and kind != "gap":
            fields["group"] = self.rng.randint(0, about.groups.count(",") + 1)
        if kind in MATCHING:
            fields |= self.match(about.source, same=kind == "run")
        if kind in ("best", "draw"):
            fields |= {"count": self.pick("112"), "sliders": self.slider("count", "1", "3")}
        return Record(kind, name, **fields)

    def formula(self, name):
        """It has brackets only here and there, so its meaning often rests on precedence."""
        names = [each.name for each in self.records] * 3 + self.names
        truths = [each.name for each in self.records if each.kind in ("any", "top")]
        picks = [each.name for each in self.records if each.kind in ("draw", "last")]

        def number(depth):
            form = self.pick(["{} + {}", "{} - {}", "{} * {}", "{} / {}", "-{}", "({})", "({})", "truth"])
            if depth <= 0:
                return self.pick([*names, "2", "3", "0.1"])
            if form == "truth":
                return f"({truth(depth - 1)})"
            return form.format(*(number(depth - self.pick([1, 1, 2])) for _ in range(form.count("{}"))))

        def truth(depth):
            form = self.pick(["{} and {}", "{} or {}", "not {}", "({})"])
            if depth > 0 and self.rng.random() < 0.6:
                return form.format(*(truth(depth - 1) for _ in range(form.count("{}"))))
            if truths and self.rng.random() < 0.4:
                return self.pick(truths)
            if picks and self.rng.random() < 0.5:
                return f'{self.pick(picks)} {self.pick(["==", "!="])} "{self.pick(["red", "blue"])}"'
            signs = self.rng.choices(["<", "<=", "==", "!=", ">=", ">"], k=self.pick([1, 1, 2]))
            return number(depth) + "".join(f" {sign} {number(depth - 1)}" for sign in signs)

        text = self.pick([number, truth])(self.pick([1, 2, 3]))
        has_number = any(word.strip("-()") in ("2", "3", "0.1") for word in text.split())
        sliders = self.slider("number 1", *self.pick([("1", "4"), ("0.5", "3.25")])) if has_number else ()
        return Record("formula", name, formula=text, sliders=sliders)
