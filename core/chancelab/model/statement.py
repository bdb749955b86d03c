"""An experiment in words."""

from collections.abc import Mapping
from typing import NamedTuple


class Statement(NamedTuple):
    """An experiment in words, with its parameters filled in. The mappings go by measure or parameter."""

    story: str
    question: str
    labels: Mapping[str, str]
    charts: Mapping[str, str]
    hints: Mapping[str, str]
