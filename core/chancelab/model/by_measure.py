"""The base of results that are looked up by a measure's name."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from chancelab.errors import unknown

T = TypeVar("T")


class ByMeasure(Mapping[str, T]):
    """A view of `measures` that answers a misspelt name with a suggestion."""

    measures: Mapping[str, T]

    def __getitem__(self, name: str) -> T:
        if name not in self.measures:
            raise KeyError(unknown("measure", str(name), self.measures))
        return self.measures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.measures)

    def __len__(self) -> int:
        return len(self.measures)
