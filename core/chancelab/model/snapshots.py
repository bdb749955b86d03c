"""Pictures as a replay keeps them: plain data that cannot change, with every item already in words."""

from typing import NamedTuple, TypeAlias


class ScoresSnapshot(NamedTuple):
    labels: tuple[str, ...]
    values: tuple[str, ...]
    title: str = ""


class RowSnapshot(NamedTuple):
    """`hidden` and `marks` name things by their places, from 0. `labels` is empty if there are none."""

    doors: bool
    things: tuple[str, ...]
    labels: tuple[str, ...]
    hidden: frozenset[int]
    marks: tuple[tuple[int, str], ...]
    title: str


class GridSnapshot(NamedTuple):
    """Cells are named by their places in reading order, from 0.

    Attributes:
        cells: How many there are.
        texts: What is written in each; empty if they are numbered from 1.
        rows: The length of each row; empty if the stage may choose.
        row_names: A name for each row, or none.
    """

    cells: int
    texts: tuple[str, ...]
    rows: tuple[int, ...]
    row_names: tuple[str, ...]
    lit: frozenset[int]
    marked: frozenset[int]
    title: str


class BoardSnapshot(NamedTuple):
    """A token has a name, which may be empty, and a square. On a `folded` board 0 is off the board."""

    folded: bool
    squares: range
    tokens: tuple[tuple[str, int], ...]
    jumps: tuple[tuple[int, int], ...]
    title: str


class WalkSnapshot(NamedTuple):
    """`points` have one number each, or two. They are the `whole` path, or else go on the end of it."""

    points: tuple[tuple[float, ...], ...]
    whole: bool
    levels: tuple[tuple[str, float], ...]
    title: str


Snapshot: TypeAlias = ScoresSnapshot | RowSnapshot | GridSnapshot | BoardSnapshot | WalkSnapshot


class Showing(NamedTuple):
    """A picture that stands in its `slot` from this position of the replay, until the slot's next one."""

    position: int
    slot: int
    picture: Snapshot


def room_taken(value: object) -> int:
    """In numbers, or eighths of characters."""
    if isinstance(value, tuple | frozenset):
        return 1 + sum(map(room_taken, value))
    return 1 + len(value) // 8 if isinstance(value, str) else 1
