"""An experiment in words."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from chancelab.model.params import Parameter


class Statement(NamedTuple):
    """An experiment in words, with its parameters filled in. The mappings go by measure or parameter.

    `given` is the user's condition, such as "given “No tie”", if there is one.
    """

    story: str
    question: str
    labels: Mapping[str, str]
    charts: Mapping[str, str]
    hints: Mapping[str, str]
    given: str = ""

    def titled(self, title: str) -> str:
        return f"{title}, {self.given}" if self.given else title


def shown_settings(
    parameters: Iterable[Parameter], values: Mapping[str, Any], played: bool = False
) -> list[str]:
    """Such as "sides = 6", for each that has a value. Advanced ones appear only if changed.

    A game that is `played`, by a person or the best strategy, has none of those that would choose for them.
    """
    return [
        f"{p.name} = {p.text(values[p.name])}"
        for p in parameters
        if p.name in values and (not p.advanced or values[p.name] != p.parse(p.default))
        if not (played and p.strategy)
    ]
