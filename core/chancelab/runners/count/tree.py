"""The tree of all draws. The rules cannot be paused, so each branch is reached by playing from the start."""

import heapq
import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chancelab.model.roll import MAX_DICE, MAX_SIDES, Roll
from chancelab.model.trial import NO_LIMIT, Unfinished
from chancelab.runners.conditions import WatchedTrial
from chancelab.runners.count import outcomes
from chancelab.runners.count.outcomes import Outcome, Outcomes

_PATIENCE = math.log(1e4)
"""A play is put off once it is this much less likely than the likeliest branch that is waiting."""

_FRESH_DRAWS = 64
_BRANCH_BYTES = 600
_LAST_DIGITS = 1e-12

Draw: TypeAlias = tuple[Any, ...]
"""The function that lists a draw's outcomes, then its arguments."""

Path: TypeAlias = "tuple[Path, Draw, Any] | None"
"""The earlier draws, and the last one with its value."""


class Halt(BaseException):
    """Ends a play early. Like `Unfinished`, it is not an `Exception`."""


class Postponed(Halt):
    pass


class Continuous(Halt):
    pass


class Diverged(Halt):
    """The rules did not make the same draws as before, given the same outcomes."""


class Branch(NamedTuple):
    """Outcome number `rank` of a draw, and all later ones. `top / bottom` is the chance of `path`."""

    cost: float
    order: int
    path: Path
    top: int
    bottom: int
    path_cost: float
    draw: Draw
    listing: Outcomes
    rank: int

    @property
    def bytes(self) -> int:
        return _BRANCH_BYTES + self.bottom.bit_length() // 4


class Frontier:
    """The branches not yet played."""

    def __init__(self) -> None:
        self.bytes = 0
        self.endless = False
        self._heap: list[Branch] = []
        self._order = itertools.count(0, -1)  # Among equals the newest first, which keeps the heap small.

        @lru_cache(maxsize=1024)
        def listing(draw: Draw) -> Outcomes:
            return draw[0](*draw[1:])  # type: ignore[no-any-return]

        self.listing = listing

    def __bool__(self) -> bool:
        return bool(self._heap)

    def push(self, trial: "CountingTrial", draw: Draw, listing: Outcomes, rank: int) -> None:
        cost = trial.cost + listing.at(rank).cost
        branch = Branch(
            cost, next(self._order), trial.path, trial.top, trial.bottom, trial.cost, draw, listing, rank
        )
        self.bytes += branch.bytes
        heapq.heappush(self._heap, branch)

    def clear(self) -> None:
        self._heap.clear()
        self.bytes = 0

    def pop(self) -> Branch | None:
        if not self._heap:
            return None
        branch = heapq.heappop(self._heap)
        self.bytes -= branch.bytes
        return branch


class CountingTrial(WatchedTrial):
    """Retraces the path to a branch, then takes the likeliest outcomes and leaves the others for later.

    Attributes:
        top, bottom: The probability of this play so far.
        halt: Why the play was ended, kept in case the rules swallow the exception.
    """

    def __init__(self, frontier: Frontier, cap: int) -> None:
        super().__init__(0, cap)
        self._frontier = frontier
        self.halt: BaseException | None = None
        self.path: Path = None
        self.top = self.bottom = 1
        self.cost = 0.0
        if branch := frontier.pop():
            self.path, self.top, self.bottom, self.cost = (
                branch.path,
                branch.top,
                branch.bottom,
                branch.path_cost,
            )
            self._take(branch.draw, branch.listing, branch.rank)
        self._script = _unwound(self.path)
        self._too_unlikely = self.cost + _PATIENCE
        self._fresh = _FRESH_DRAWS + len(self._script)

    @property
    def retraced(self) -> bool:
        return not self._script

    def _take(self, draw: Draw, listing: Outcomes, rank: int) -> Any:
        if rank + 1 < listing.size:
            self._frontier.push(self, draw, listing, rank + 1)
        outcome: Outcome = listing.at(rank)
        self.path = self.path, draw, outcome.value
        self.top *= outcome.top
        self.bottom *= outcome.bottom
        self.cost += outcome.cost
        return outcome.value

    def _stop(self, reason: BaseException) -> BaseException:
        self.halt = self.halt or reason
        self._cap = -1
        return self.halt

    def _choose(self, *draw: Any) -> Any:
        self._draws += 1
        if self._draws > self._cap:
            raise self._stop(Unfinished())
        if self._script and self._script[-1][1] == draw:
            return self._script.pop()[2]
        listing = self._frontier.listing(draw)
        if listing.size == 1:
            return listing.at(0).value
        if self._script:
            raise self._stop(Diverged())
        self._fresh -= 1
        if self.cost > self._too_unlikely or self._fresh < 0:
            self._frontier.push(self, draw, listing, 0)
            raise self._stop(Postponed())
        return self._take(draw, listing, 0)

    # `Trial` builds its other whole-number draws on `_below`, and its continuous ones on `_unit`.
    # Arguments that it would refuse are passed on to it, to be refused in the same words.

    def _below(self, bound: int) -> int:
        if bound != int(bound):
            return super()._below(bound)
        return self._choose(outcomes.Even, int(bound))  # type: ignore[no-any-return]

    def _unit(self) -> float:
        raise self._stop(Continuous())

    def chance(self, p: float) -> bool:
        if not 0 <= p <= 1:
            return super().chance(p)
        return self._choose(outcomes.chance, p)  # type: ignore[no-any-return]

    def _pick(self, weights: Sequence[float] | NDArray[Any]) -> int:
        given = weights.tolist() if isinstance(weights, np.ndarray) else list(weights)
        if not (any(given) and all(0 <= weight < math.inf for weight in given)):
            return super()._pick(given)
        return self._choose(outcomes.weighted, *given)  # type: ignore[no-any-return]

    def streak(self, p: float, limit: int = NO_LIMIT) -> int:
        if not 0 <= p <= 1:
            return super().streak(p)
        if limit >= NO_LIMIT:
            self._frontier.endless = True
        length: int = self._choose(outcomes.streak, p, int(limit))
        self._draws += max(length - 1, 0) // 4  # As many draws as `Trial` needs for it.
        if self._draws > self._cap:
            raise self._stop(Unfinished())
        return length

    def sorted_dice(self, count: int, sides: int = 6) -> Roll:
        if not (1 <= count <= MAX_DICE and 1 <= sides <= MAX_SIDES):
            return super().sorted_dice(count, sides)
        faces: tuple[int, ...] = ()
        while len(faces) < count:
            faces += self._choose(outcomes.highest_dice, int(count) - len(faces), int(sides))
            sides -= 1
        return Roll(faces)


class Follower(CountingTrial):
    """Makes the draws of a path again, with chances that may differ from its own in their last digits."""

    def __init__(self, frontier: Frontier, cap: int, path: Path) -> None:
        WatchedTrial.__init__(self, 0, cap)
        self._frontier, self.halt, self._script = frontier, None, _unwound(path)

    def _choose(self, *draw: Any) -> Any:
        self._draws += 1
        if self._draws > self._cap:
            raise self._stop(Unfinished())
        if self._script and _is_near(self._script[-1][1], draw):
            return self._script.pop()[2]
        likeliest = self._frontier.listing(draw).at(0)
        if likeliest.cost > _LAST_DIGITS:
            raise self._stop(Diverged())
        return likeliest.value  # A path leaves out the draws that are certain.


def _is_near(one: Draw, other: Draw) -> bool:
    if one[0] is not other[0] or len(one) != len(other):
        return False
    for at in range(1, len(one)):
        if one[at] is not other[at] and not math.isclose(one[at], other[at], abs_tol=_LAST_DIGITS):
            return False
    return True


def _unwound(path: Path) -> list[tuple[Path, Draw, Any]]:
    """Its draws, the first one last."""
    script = []
    while path:
        script.append(path)
        path = path[0]
    return script
