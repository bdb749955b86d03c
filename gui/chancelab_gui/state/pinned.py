"""A result that is kept for comparing."""

from typing import NamedTuple

from chancelab import Experiment, Run
from chancelab.lessons import Pin
from chancelab.workers.jobs import Solution


class Pinned(NamedTuple):
    """A result kept as a ghost in the plots. `solution` and `run` fill in if it comes from a lesson."""

    experiment: Experiment
    solution: Solution
    run: Run | None
    saved: Pin
    from_lesson: bool = False

    def label(self, current: Experiment) -> str:
        """How its parameters and its condition differ from the current ones."""
        mine = self.experiment.params
        differing = (
            p for p in self.experiment.puzzle.parameters if mine[p.name] != current.params.get(p.name)
        )
        edited = ["earlier rules"] if self.experiment.puzzle.version != current.puzzle.version else []
        given = self.experiment.inquiry.given
        kept = [f"given {given}" if given else "all trials"] * (given != current.inquiry.given)
        return (
            ", ".join([*edited, *(f"{p.name}={p.text(mine[p.name])}" for p in differing), *kept])
            or "same parameters"
        )
