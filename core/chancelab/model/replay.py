"""One trial with its steps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from chancelab.errors import RulesError
from chancelab.model.decisions import Decided, Match
from chancelab.model.displayed import Tabular
from chancelab.model.ending import Condition, Ending
from chancelab.model.notes import Note
from chancelab.model.params import Params
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.snapshots import Showing

MAX_STEPS = 200_000


@dataclass(frozen=True)
class Replay(Tabular):
    """One trial. Position 0 is before its first step, and `len(steps) + 1` announces the result.

    Attributes:
        trial: Its number, or 0 for a play that belongs to no run, such as flips typed in.
        measures: Name → value; empty unless the trial has finished.
        skipped: How many steps beyond `MAX_STEPS` were played but not kept.
        outlook: The exact chance of the headline event at each position, if asked for and known.
        labels: Those of the measures, which the outline of a puzzle may lack.
        failure: The mistake that a failed trial ended in.
        unmet: The condition for which it was set aside.
        notes: What this trial shows about a user's rules.
        drawn: How far into its stream of random numbers it is at each position.
        title: What to call a play that has no number.
        pictures: Those that the rules showed, in order.
        decisions: Each call of `trial.decide`. In a replay that is `waiting`, the last has no choice yet.
        match: Only for a game that was played with choices, and so is no trial of a run.
    """

    seed: int
    trial: int
    params: Params
    steps: tuple[Any, ...]
    measures: Mapping[str, Any]
    opening: str
    verdict: str
    skipped: int = 0
    outlook: tuple[float, ...] = ()
    ending: Ending = Ending.FINISHED
    labels: Mapping[str, str] = field(default_factory=dict)
    failure: RulesError | None = None
    unmet: Condition | None = None
    notes: tuple[Note, ...] = ()
    drawn: tuple[int, ...] = field(default=(), compare=False, repr=False)
    title: str = ""
    pictures: tuple[Showing, ...] = field(default=(), repr=False)
    decisions: tuple[Decided, ...] = field(default=(), repr=False)
    match: Match | None = None

    @property
    def unfinished(self) -> bool:
        return self.ending in (Ending.UNFINISHED, Ending.FAILED, Ending.WAITING)

    @property
    def waiting(self) -> Decided | None:
        """The decision that it has stopped at."""
        return self.decisions[-1] if self.ending is Ending.WAITING else None

    @property
    def rejected(self) -> bool:
        """Whether `trial.given` set it aside."""
        return self.ending is Ending.SET_ASIDE

    @property
    def end(self) -> int:
        """The last position. A game that is waiting has no result to announce."""
        return len(self.steps) + (self.ending is not Ending.WAITING)

    def caption(self, position: int) -> str:
        """What happened on the way to `position`, in plain words."""
        if position <= 0:
            return self.opening
        return (
            self.verdict
            if position > len(self.steps)
            else step_caption(self.steps[position - 1], self.params)
        )


def step_caption(step: Any, params: Params) -> str:
    """A step's own `caption(params)`, or else the step as text."""
    if callable(getattr(step, "caption", None)):
        return str(step.caption(params))
    if is_named_tuple(step):
        fields = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in step._asdict().items())
        return f"{type(step).__name__}: {fields}" if fields else type(step).__name__
    return str(step)
