"""What is on show, as plain data. Every figure is a function of this and of what a worker finds."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from chancelab import Experiment, Puzzle, Run, Unknown
from chancelab.lessons import Observed, View
from chancelab.model.statement import Statement
from chancelab.model.two_way import TwoWay
from chancelab.workers.jobs import Solution
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.state.exhibit import Exhibit
from chancelab_gui.state.games import Result
from chancelab_gui.state.pinned import Pinned
from chancelab_gui.state.session import Session

Work = Callable[..., Iterable[Any]]
"""Calls a top-level function in a worker, and gives each value that it yields, or its one result."""


class Situation(NamedTuple):
    """At one moment: the attributes of the `Lab` by the same names, the run, the trial and the record."""

    experiment: Experiment
    exhibit: Exhibit
    seed: int
    statement: Statement
    solution: Solution
    view: View
    measure: str
    followed: str
    pinned: Pinned | None
    hidden: bool
    guess: str
    asked: Experiment
    exact_hidden: bool
    observed: Observed | None
    pair: tuple[str, str] | None
    exact_table: TwoWay | Unknown | None
    shows_outlook: bool
    run: Run | None
    scene: Scene | None
    position: float
    games: tuple[Result, ...]

    @classmethod
    def of(cls, session: Session) -> "Situation":
        player = session.player
        scene, games = player.scene if player.replay else None, tuple(session.games.results)
        rest = session.tally.run, scene, player.resting_position, games
        now = cls._make([*(getattr(session.lab, name) for name in cls._fields[: -len(rest)]), *rest])
        if now.pinned and now.exact_hidden:
            return now._replace(pinned=now.pinned._replace(solution=now.pinned.solution.veiled))
        return now

    @property
    def puzzle(self) -> Puzzle:
        return self.experiment.puzzle


def last(values: Iterable[Any]) -> Any:
    """The fullest of a worker's answers."""
    return deque(values, maxlen=1)[0]
