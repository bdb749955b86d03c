"""Replays one outcome of a listing, as a play that belongs to no run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from chancelab.errors import ChancelabError
from chancelab.model.listing import Way
from chancelab.model.replay import Replay
from chancelab.model.roll import Roll
from chancelab.model.trial import NO_LIMIT, Unfinished
from chancelab.runners.replay.recording import RecordingTrial
from chancelab.runners.replay.retelling import answered, plain_numbers, record
from chancelab.runners.replay.shown import ShownTrial
from chancelab.runners.rules import Rules

_OTHERWISE = (
    "This outcome cannot be replayed. It was counted in fractions, "
    "and the rules go another way in floating point."
)


class ScriptedTrial(ShownTrial):
    """Takes the answer to each draw from `script`, and is unfinished if that runs out."""

    script: Iterator[Any]

    def _next(self) -> Any:
        self._draws += 1
        answer = next(self.script, None)
        if answer is None:
            self._cap = -1
            raise Unfinished
        return answer

    def _below(self, bound: int) -> int:
        return int(self._next())

    def _under(self, p: float) -> bool:
        return bool(self._next())

    def _pick(self, weights: Sequence[float] | NDArray[Any]) -> int:
        return int(self._next())

    def streak(self, p: float, limit: int = NO_LIMIT) -> int:
        return int(self._next())

    def sorted_dice(self, count: int, sides: int = 6) -> Roll:
        return Roll(self._next())


class _RecordedScript(RecordingTrial, ScriptedTrial):
    pass


def replay_way(rules: Rules, way: Way, outlook: bool = False, answers: bool = True) -> Replay:
    puzzle = rules.puzzle
    trial = (
        ScriptedTrial(0, puzzle.draw_cap)
        if puzzle.origin.exhibit
        else _RecordedScript(0, puzzle.draw_cap, rules.values, keep_own=outlook and bool(puzzle.outlook))
    )
    trial.script = iter(way.script)
    with plain_numbers():
        told = record(rules.unasked, trial, 0, 0, outlook)
    replay = answered(rules, told)
    alike = (math.isclose(value, way.measures[name], abs_tol=1e-9) for name, value in replay.measures.items())
    if replay.ending is not way.ending or list(trial.script) or not all(alike):
        raise ChancelabError(_OTHERWISE)
    return replace(replay if answers else told, title=f"Outcome {way.name}")
