"""Runs the lines that no measure depends on, so that slicing hides no mistake."""

from collections.abc import Callable, Iterator

from chancelab.runners.count.merging.chain import Chain
from chancelab.runners.count.merging.graph import Node
from chancelab.runners.count.merging.planning import Planner
from chancelab.runners.count.merging.signals import Retry
from chancelab.runners.count.meter import Meter

_STRETCH = 3_000


class Checks:
    """`unchecked` has the lines that have not been run in every state that they can be in."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self.unchecked: set[int] = set()
        self.done = False

    def run(self, meter: Meter, work: Callable[[], float]) -> Iterator[None]:
        """Does no more than so much work for any one line. Raises `RulesError` at a mistake."""
        while not self.done:
            try:
                yield from self._each(self._planner.unchecked(), meter, work)
                self.done = True
            except Retry as retry:
                self._planner.heed(retry)

    def _each(self, waiting: list[Node], meter: Meter, work: Callable[[], float]) -> Iterator[None]:
        failed: list[Node] = []
        while waiting:
            self.unchecked = {node.place.line for node in waiting + failed}
            chain = Chain(self._planner.machine(meter, also=waiting[-1:]))
            while not chain.done and chain.work < work() / (1 + len(failed)):
                chain.explore(_STRETCH)
                yield
            meter.bytes -= chain.bytes
            if chain.done and not chain.blocked:
                covered = self._planner.behind(waiting[-1])
                waiting = [node for node in waiting if node not in covered]
            else:
                failed.append(waiting.pop())
        self.unchecked = {node.place.line for node in failed}
