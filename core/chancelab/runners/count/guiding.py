"""What counting can tell of one replay: the chance from each position, and the way through a small chain."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from typing import Any, TypeVar

from chancelab.errors import ChancelabError
from chancelab.model import stream
from chancelab.model.diagram import Diagram, Route
from chancelab.model.measures import Amount
from chancelab.model.replay import Replay
from chancelab.model.trial import DRAWS, Trial
from chancelab.runners.count.counting import Count
from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.following import Follower, chances_from
from chancelab.runners.count.merging.picturing import Picture
from chancelab.runners.count.merging.signals import ContinuousDraw, Retry, TooMany, Unmergeable
from chancelab.runners.count.meter import Meter, Spent, fixed_meter
from chancelab.runners.count.results import TOLERANCE
from chancelab.runners.count.tree import CountingTrial, Frontier
from chancelab.runners.count.walk import TreeCount, Walk
from chancelab.runners.noting import Notebook

T = TypeVar("T")

_MOST_STEPS = 5_000
_PICTURE_SHARE = 0.1
_GIVING_UP = (Spent, Unmergeable, TooMany, ContinuousDraw, ChancelabError)


class Guide:
    """Gives nothing where it cannot tell. A mistake in the rules is for a count to report."""

    def __init__(self, count: Count) -> None:
        self._count, self._rules = count, count.rules
        self._pictures: dict[str, tuple[Follower, Picture] | None] = {}
        self._followed: tuple[Follower, Chain] | None = None

    def _attempt(self, work: Callable[[], T]) -> T | None:
        with suppress(*_GIVING_UP):
            while True:
                try:
                    return work()
                except Retry as retry:
                    self._count.planner.heed(retry)
                    self._followed = None
        return None

    def _trial(self, replay: Replay) -> Trial:
        return Trial(stream.trial_state(replay.seed, replay.trial), self._rules.puzzle.draw_cap)

    def _picture(self, name: str) -> tuple[Follower, Picture] | None:
        def make() -> tuple[Follower, Picture]:
            measure = self._rules.measure(name)
            follower = Follower(
                self._count.planner, fixed_meter(_PICTURE_SHARE), name, isinstance(measure, Amount)
            )
            return follower, Picture(follower.machine, measure, self._rules.labels[name])

        if name not in self._pictures:
            self._pictures[name] = self._attempt(make)
        return self._pictures[name]

    def diagram(self, measure: str) -> Diagram | None:
        found = self._picture(measure)
        return found[1].diagram if found else None

    def trail(self, measure: str, replay: Replay) -> tuple[int, ...]:
        """The state of the diagram at each position."""
        return tuple(
            accumulate(self.route(measure, replay), lambda at, reached: (at, *reached)[-1], initial=0)
        )[1:]

    def route(self, measure: str, replay: Replay) -> Route:
        found = self._picture(measure)
        if not (found and found[1].diagram and _can_follow(replay)):
            return ()
        follower, picture = found
        follower.machine.setting.meter.renew()
        with suppress(Retry, *_GIVING_UP):
            states = follower.states(self._trial(replay))
            if len(places := picture.places(list(states.values()))) == len(states):
                reached: list[list[int]] = [[] for _ in replay.drawn]
                for drawn, place in zip(states, places, strict=True):
                    if place is not None:
                        reached[max(1, bisect_left(replay.drawn, drawn))].append(place)
                return tuple(map(tuple, reached))
        return ()

    def outlook(self, replay: Replay, first: Any) -> list[Any]:
        """The chance of the headline at each position but the last, given that at the start."""
        way = self._by_tree if self._count.cause else self._by_chain
        chances = self._attempt(lambda: way(replay)) if _can_follow(replay) else None
        return _at_each_position(replay, first, chances)[:-1] if chances else []

    def _by_chain(self, replay: Replay) -> dict[int, Any]:
        if self._followed is None:
            follower = Follower(self._count.planner, fixed_meter(), self._rules.headline.name, False)
            self._followed = follower, Chain(follower.machine, [])
        (follower, chain), self._followed = self._followed, None  # Work that is cut short leaves it unsound.
        follower.machine.setting.meter.renew()
        try:
            states = follower.states(self._trial(replay))
            chances = dict(zip(states, chances_from(chain, list(states.values())), strict=False))
        except Unmergeable:
            return self._by_tree(replay)
        self._followed = follower, chain
        return chances

    def _by_tree(self, replay: Replay) -> dict[int, Any]:
        meter = fixed_meter()
        return {drawn: self._after(replay, drawn, meter) for drawn in dict.fromkeys(replay.drawn) if drawn}

    def _after(self, replay: Replay, drawn: int, meter: Meter) -> Any:
        rules = self._rules

        def resumed(frontier: Frontier, cap: int) -> CountingTrial:
            return _Resumed(frontier, cap, self._trial(replay), drawn)

        tree = TreeCount(Walk(rules, self._count.game, Notebook(rules), resumed), TOLERANCE)
        for _ in tree.run(meter):
            pass
        if tree.walk.unmet():
            return None
        tree.ledger.settle()
        found = tree.ledger.finding(rules.headline.name)
        if found.unresolved > TOLERANCE or not found.bounds:
            raise TooMany
        return found.bounds[0] if not found.unresolved else float(found.bounds[0])


def _at_each_position(replay: Replay, first: T, after: dict[int, T | None]) -> list[T]:
    """`after` goes by the random numbers used. Where it has None, or nothing, what was before still holds."""
    marks = {0: first} | {drawn: value for drawn, value in after.items() if value is not None}
    used, values = list(marks), list(marks.values())
    return [values[bisect_right(used, drawn) - 1] for drawn in replay.drawn]


def _can_follow(replay: Replay) -> bool:
    is_whole = not (replay.skipped or replay.unfinished)
    return bool(replay.trial and replay.drawn) and is_whole and len(replay.steps) <= _MOST_STEPS


class _Resumed(CountingTrial):
    """Makes the draws of a real trial until that has used so many random numbers, and counts the rest."""

    def __init__(self, frontier: Frontier, cap: int, real: Trial, drawn: int) -> None:
        super().__init__(frontier, cap)
        self._real, self._drawn = real, drawn


def _resuming(name: str) -> Callable[..., Any]:
    def draw(self: _Resumed, *given: Any, **named: Any) -> Any:
        if self._real._draws < self._drawn:
            return getattr(self._real, name)(*given, **named)
        return getattr(CountingTrial, name)(self, *given, **named)

    return draw


for _name in DRAWS:
    setattr(_Resumed, _name, _resuming(_name))
