"""A puzzle's rules with their parameters set: all that a runner needs."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.axis import Axis, declared_axis, fitted_axis
from chancelab.model.ending import Ending, Played
from chancelab.model.measures import Amount
from chancelab.model.params import Params, fill
from chancelab.model.plain_data import plain, without_code
from chancelab.model.puzzle import Puzzle
from chancelab.model.trial import SetAside, Trial, Unfinished
from chancelab.runners.failures import blaming
from chancelab.runners.game import build_game, read_outcome
from chancelab.runners.other_randomness import refuse_other_randomness
from chancelab.runners.printing import printing
from chancelab.wording import capitalised

# The pilot that fits an axis. Saved counts depend on these.
_PILOT_SEED = 0x5EED
_PILOT_TRIALS = (8, 2000)
_PILOT_DRAWS = 60_000


class Rules:
    """Making one runs none of the puzzle's code. Each part is worked out when first wanted."""

    def __init__(self, puzzle: Puzzle, values: Params) -> None:
        self.puzzle, self.values = puzzle, values

    @cached_property
    def game(self) -> Any:
        """What `play` receives."""
        if not self.puzzle.origin.trusted:
            refuse_other_randomness(self.puzzle)
        with blaming(self.puzzle.file):
            return build_game(self.puzzle, self.values)

    def trial(self, seed: int, number: int) -> Played:
        return self.play(Trial(stream.trial_state(seed, number), self.puzzle.draw_cap), number)

    def play(self, trial: Trial, number: int | None = None, game: Any = None, heard: bool = False) -> Played:
        """Play in plain Python. `number` goes into any `RulesError`. Prints are silent unless `heard`."""
        puzzle, game = self.puzzle, self.game if game is None else game
        before = printing.set(heard)
        try:
            outcome = puzzle.play(trial, game)
            # A bare `except:` in the rules may have swallowed either of these two.
            if trial._set_aside:
                return Played(Ending.SET_ASIDE)
            if trial._draws > trial._cap:
                return Played(Ending.UNFINISHED)
            return Played(Ending.FINISHED, read_outcome(puzzle, outcome))
        except SetAside:
            return Played(Ending.SET_ASIDE)
        except Unfinished:
            return Played(Ending.UNFINISHED)
        except BaseException:
            with blaming(puzzle.file, number):
                raise
        finally:
            printing.reset(before)

    @cached_property
    def labels(self) -> dict[str, str]:
        """Those of the measures."""
        with blaming(self.puzzle.file):
            return {
                plain(m.name): plain(fill(m.label, self.values)) or capitalised(m.name.replace("_", " "))
                for m in self.puzzle.measures
            }

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """The bars of each measure's histogram."""
        axes = {}
        for measure in self.puzzle.measures:
            with blaming(self.puzzle.file):
                axis = declared_axis(measure, self.values)
                if axis is None:
                    assert isinstance(measure, Amount)
                    axis = fitted_axis(measure, self.values, [seen[measure.name] for seen in self._pilot])
            axes[measure.name] = without_code(axis)
        return axes

    @cached_property
    def _pilot(self) -> list[Mapping[str, Any]]:
        seen, draws = [], 0
        fewest, most = _PILOT_TRIALS
        for number in range(1, most + 1):
            trial = Trial(stream.trial_state(_PILOT_SEED, number), self.puzzle.draw_cap)
            with suppress(RulesError):  # The run itself reports this, at a trial that can be replayed.
                if (played := self.play(trial)).finished:
                    seen.append(played.measures)
            draws += trial._draws
            if draws > _PILOT_DRAWS * (1 if number >= fewest else fewest):
                break
        return seen
