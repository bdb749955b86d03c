"""A session with no window, in which an export works out what it needs."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import chancelab
from chancelab import Experiment, Puzzle
from chancelab.lessons import Slide
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab_gui.features.export.steps import Steps
from chancelab_gui.library import exhibit_of
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.session import Session
from chancelab_gui.state.settings import Settings
from chancelab_gui.state.situation import Work

T = TypeVar("T")

_STAND_IN = "duel"
"""The puzzle on show while a worker runs a puzzle file."""

_LANE = "tab"


class _Wanted(BaseException):
    """Carries a job whose answers are not there yet."""


class Backstage:
    """What a window would report goes into `errors`, and its steps raise the first. Close it when done."""

    def __init__(self, lanes: Lanes, first: str) -> None:
        """Nothing else may be using the `lanes`. `first` is the puzzle that will be wanted first."""
        self._lanes, self.errors = lanes, list[BaseException]()
        self._puzzles: dict[str, Puzzle] = {}
        settings = Settings(persistent=False)
        settings.set("theme", "light")
        settings.set("reduced_motion", True)
        experiment = chancelab.experiment(_STAND_IN if is_puzzle_file(first) else first)
        self.session = Session(experiment, exhibit_of, lanes, settings)
        self.session.tally.warms_up = False
        self.session.notices.failed.connect(self.errors.append)

    def close(self) -> None:
        self.session.close()
        self.session.deleteLater()

    def puzzle(self, ref: str) -> Steps[Puzzle]:
        """A puzzle file is run, in a worker."""
        if ref not in self._puzzles:
            self.session.find_puzzle(ref, lambda found: self._puzzles.update({ref: found}))
            yield from self.until(lambda: ref in self._puzzles)
        return self._puzzles[ref]

    def showing(self, slide: Slide) -> Steps[None]:
        """Put it on show, as far as its trial. Its tally goes on filling."""
        session, experiment = self.session, Experiment((yield from self.puzzle(slide.puzzle)), slide.params)
        session.restore(slide, experiment)
        yield from self.until(lambda: not session.player.loading)
        if session.tally.goal != slide.trials:  # A new trial shown at its last step has counted itself.
            session.tally.run_to(slide.trials, long_run=False)

    def settling(self) -> Steps[None]:
        while not self.session.settled:
            self.check()
            yield self.session.tally.trials / max(self.session.tally.goal, 1)
            yield None
        self.check()

    def answers(self, function: Callable[..., Any], *args: Any) -> Steps[list[Any]]:
        """All that a worker's job yields. A float among them is the share done."""
        lane, values = self._lanes[_LANE], list[Any]()
        lane.request(function, *args, on_value=values.append, on_error=self.errors.append)
        while lane.busy:
            if values and isinstance(values[-1], float):
                yield values[-1]
            yield None
        self.check()
        return values

    def working_out(self, function: Callable[[Work], T]) -> Steps[T]:
        """Call a function that would wait for workers. It starts again each time that it has to."""
        known: list[list[Any]] = []
        while True:
            ready = iter(known)

            def work(*job: Any, ready: Any = ready) -> Iterable[Any]:
                if (values := next(ready, None)) is None:
                    raise _Wanted(*job)
                return list(values)

            try:
                return function(work)
            except _Wanted as wanted:
                job = wanted.args
            known.append((yield from self.answers(*job)))

    def until(self, is_done: Callable[[], bool]) -> Steps[None]:
        while not is_done():
            self.check()
            yield None

    def check(self) -> None:
        if self.errors:
            raise self.errors[0]
