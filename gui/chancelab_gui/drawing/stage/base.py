"""What each puzzle's stage must provide."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from chancelab import Params, Replay
from chancelab.model.decisions import Decided
from chancelab_gui.drawing.kit import Canvas, clamp

SMALLEST = (660.0, 240.0)
LARGEST = (840.0, 340.0)
"""A stage's area usually has a width and a height between these. Its type should be 12 or larger."""


class Moment(NamedTuple):
    """A position in a trial.

    Attributes:
        at: The index of the step under way or just done; −1 before the first.
        t: How far that step has come, above 0 and up to 1. A trial at rest has 1.
        step: That step, or None before the first.
        ending: From 0 to 1 while the result is announced, after the last step.
        hurried: Whether steps fly by too fast for their own motion to be followed.
    """

    at: int
    t: float
    step: Any
    ending: float
    hurried: bool = False

    @classmethod
    def of(cls, replay: Replay, position: float, hurried: bool = False) -> "Moment":
        steps = len(replay.steps)
        reached = clamp(position, 0, steps)
        at = math.ceil(reached) - 1
        return cls(at, reached - at, replay.steps[at] if at >= 0 else None, clamp(position - steps), hurried)

    def progress(self, index: int) -> float:
        """How far step `index` has come: 0 before it, 1 after it."""
        return clamp(self.at + self.t - index)


class Poster(NamedTuple):
    """What a stage's thumbnail in the gallery shows.

    Attributes:
        at: The share of the trial's steps that are done.
        crop: The left, top, right and bottom of the part to show, as shares of the area.
        params: Values that make a better small picture than the defaults do.
    """

    at: float = 1.0
    crop: tuple[float, float, float, float] = (0, 0, 1, 1)
    params: Mapping[str, Any] = {}


class Stage:
    """One trial's picture. Work out what is costly in `prepare`; `paint` runs for every frame.

    The heading and the captions are drawn around the stage, not by it. `measures` is empty for an
    unfinished trial, and the steps of a very long one stop early.
    """

    continuous = False
    """True if the steps are instants of one unbroken motion, so that play never rests between them."""

    answers_shown = True
    """False while the class is guessing. Draw nothing then that gives the exact answer away."""

    poster = Poster()

    smallest, largest = SMALLEST, LARGEST
    """The sizes of area that it can lay itself out in."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.p: Params = replay.params
        self.steps = replay.steps
        self.measures = replay.measures
        self.prepare()

    def prepare(self) -> None:
        """Called once, with `p`, `steps` and `measures` set."""

    def seconds(self, index: int) -> float:
        """How long a step deserves at normal speed. Long trials are squeezed to fit, in the middle."""
        return 1.2

    def place(self, m: Moment) -> str:
        """Where the trial stands, for the heading."""
        return f"step {m.at + 1:,}{self.out_of(len(self.steps))}" if m.step is not None else ""

    def out_of(self, count: int) -> str:
        """How long a played game will be is not known."""
        return "" if self.replay.match else f" of {count:,}"

    def prompt(self, decision: Decided) -> str:
        """What stands beside the options of a game that waits."""
        return f"You see: {decision.seen_text}" if decision.seen else ""

    def paint(self, c: Canvas, m: Moment) -> None:
        raise NotImplementedError
