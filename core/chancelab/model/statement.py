"""An experiment in words."""

from collections.abc import Mapping
from typing import NamedTuple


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
