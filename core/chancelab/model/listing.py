"""Every outcome of a small experiment, as plain data to draw as a tree, a grid or a list."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from chancelab.model.ending import Ending

MAX_WAYS = 400
MAX_STAGES = 12
MAX_POOL = 1000
"""The items of one choice, sample or shuffle."""


class Branch(NamedTuple):
    """One result of one stage. Its chance is `top / bottom`, not reduced, as in "2 of the 4 that are left".

    Attributes:
        place: Tells it from the other results of its stage, and puts them in order.
        stage: What is drawn, such as "Die", or the variable that receives it.
    """

    place: int
    label: str
    top: int
    bottom: int
    stage: str


class Way(NamedTuple):
    """One outcome. `script` has the answers to the rules' draws, with which it can be replayed."""

    branches: tuple[Branch, ...]
    chance: Fraction
    ending: Ending
    measures: Mapping[str, Fraction]
    script: tuple[Any, ...]

    @property
    def kept(self) -> bool:
        return self.ending is Ending.FINISHED

    @property
    def name(self) -> str:
        """Such as "HHT", or "red, blue"."""
        labels = [branch.label for branch in self.branches]
        if all(len(label) == 1 and label.isalpha() for label in labels):
            return "".join(labels)
        return (" · " if any("," in label for label in labels) else ", ").join(labels)


class Listing(NamedTuple):
    """`ways` are in the order of their branches. `words` has the text of each value of each measure."""

    ways: tuple[Way, ...]
    words: Mapping[str, Mapping[Fraction, str]]

    @property
    def stages(self) -> list[str]:
        """A name for each stage. Those that share one are numbered."""
        names = []
        for depth in range(max(len(way.branches) for way in self.ways)):
            found = {way.branches[depth].stage for way in self.ways if way.branches[depth:]}
            names.append(found.pop() if len(found) == 1 else "")
        return [
            f"{name} {names[: at + 1].count(name)}"
            if name and names.count(name) > 1
            else name or f"Stage {at + 1}"
            for at, name in enumerate(names)
        ]

    @property
    def grid(self) -> tuple[list[Branch], list[Branch]] | None:
        """The rows and the columns, if there are two independent stages. `ways` then go row by row."""
        if any(len(way.branches) != 2 for way in self.ways):
            return None
        rows, columns = (list(dict.fromkeys(way.branches[at] for way in self.ways)) for at in (0, 1))
        return (rows, columns) if len(rows) * len(columns) == len(self.ways) else None

    @property
    def is_even(self) -> bool:
        """Whether all the outcomes are equally likely."""
        return all(way.chance == self.ways[0].chance for way in self.ways)

    @property
    def kept(self) -> Fraction:
        """The chance of not being set aside."""
        return sum((way.chance for way in self.ways if way.kept), Fraction(0))

    def with_value(self, measure: str, value: Fraction) -> list[Way]:
        return [way for way in self.ways if way.kept and way.measures[measure] == value]

    def mean(self, measure: str) -> Fraction:
        """Over the outcomes that are not set aside."""
        return sum(way.chance * way.measures[measure] for way in self.ways if way.kept) / self.kept

    def means_along(self, way: Way, measure: str) -> list[Fraction]:
        """The mean given each beginning of its script. Once all that is left is set aside, the last holds."""
        means = [self.mean(measure)]
        for known in range(1, len(way.script) + 1):
            rest = self._replace(ways=tuple(w for w in self.ways if w.script[:known] == way.script[:known]))
            means.append(rest.mean(measure) if rest.kept else means[-1])
        return means
