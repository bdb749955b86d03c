"""Gives each picture its slot on the stage, where it replaces the one before."""

from collections import Counter
from collections.abc import Sequence

from chancelab.errors import RulesError
from chancelab.model.pictures import Picture, Scores
from chancelab.model.snapshots import ScoresSnapshot, Showing, WalkSnapshot

MAX_PICTURES = 3
"""How many may be on the stage beside the scores."""


class Slots:
    def __init__(self) -> None:
        self._slots: dict[tuple[type, str, int], int] = {}
        self._dimensions: dict[int, int] = {}

    def place(self, pictures: Sequence[Picture], position: int) -> list[Showing]:
        """Those of one call. Several of a kind in it are told apart by their order."""
        showings = []
        seen: Counter[tuple[type, str]] = Counter()
        for picture in pictures:
            snapshot = picture.snapshot()
            name = type(picture), snapshot.title
            if isinstance(snapshot, ScoresSnapshot) and seen[name]:
                raise RulesError("trial.show takes one Scores. Put all the scores in its dictionary.")
            slot = self._slots.setdefault((*name, seen[name]), len(self._slots))
            seen[name] += 1
            if sum(not issubclass(kind, Scores) for kind, _, _ in self._slots) > MAX_PICTURES:
                raise RulesError(
                    f"the stage has room for Scores and {MAX_PICTURES} other pictures. "
                    "A picture replaces an earlier one only if it has the same kind and title."
                )
            if isinstance(snapshot, WalkSnapshot) and snapshot.points:
                size = len(snapshot.points[0])
                if self._dimensions.setdefault(slot, size) != size:
                    raise RulesError("the points of a Walk must all be numbers, or all be pairs of numbers.")
            showings.append(Showing(position, slot, snapshot))
        return showings
