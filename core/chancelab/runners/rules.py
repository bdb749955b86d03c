"""A puzzle's rules with their parameters set: all that a runner needs."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.axis import Axis, declared_axis, fitted_axis, spanned_axis
from chancelab.model.ending import Ending, Played
from chancelab.model.measures import Amount, Measure
from chancelab.model.params import Params, fill
from chancelab.model.plain_data import plain, without_code
from chancelab.model.puzzle import Puzzle
from chancelab.model.trial import Trial
from chancelab.runners.endless import Patience
from chancelab.runners.failures import blaming
from chancelab.runners.game import build_game
from chancelab.runners.other_randomness import refuse_other_randomness
from chancelab.runners.player import Player
from chancelab.runners.watch import put_back
from chancelab.wording import capitalised

# The pilot that fits an axis. Saved counts depend on these.
_PILOT_SEED = 0x5EED
_PILOT_TRIALS = (8, 2000)
_PILOT_DRAWS = 60_000
# It goes on for this many trials that are not set aside. Starting a trial costs about as much as five draws.
_PILOT_KEPT = 500
_PILOT_MORE_DRAWS = 500_000
_TRIAL_COST = 5


class Rules:
    """Making one runs none of the puzzle's code. Each part is worked out when first wanted."""

    def __init__(self, puzzle: Puzzle, values: Params) -> None:
        self.puzzle, self.values = puzzle, values
        self._player: Player | None = None
        self._patience = Patience(puzzle.draw_cap)

    @cached_property
    def game(self) -> Any:
        """What `play` receives."""
        if not self.puzzle.origin.trusted:
            refuse_other_randomness(self.puzzle)
            put_back(self.puzzle)
        with blaming(self.puzzle.file):
            return build_game(self.puzzle, self.values)

    def trial(self, seed: int, number: int) -> Played:
        return self.play(Trial(stream.trial_state(seed, number), self.puzzle.draw_cap), number)

    def play(self, trial: Trial, number: int | None = None, game: Any = None, heard: bool = False) -> Played:
        """Play in plain Python. `number` goes into any `RulesError`. Prints are silent unless `heard`."""
        game = self.game if game is None else game
        player = self._player
        if player is None or player.game is not game:
            player = self._player = Player(self.puzzle, game, self._patience)
        return player.play(trial, number, heard)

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
        with blaming(self.puzzle.file):
            return {measure.name: without_code(self._axis(measure)) for measure in self.puzzle.measures}

    def _axis(self, measure: Measure) -> Axis:
        """Saved counts depend on the bars of built-in puzzles, which are therefore never made snug."""
        axis, snug = declared_axis(measure, self.values), not self.puzzle.origin.trusted
        if axis and (axis.step or not snug):
            return axis
        assert isinstance(measure, Amount)
        values = [seen[measure.name] for seen in self._pilot]
        if axis:
            return spanned_axis(measure, self.values, values)
        return fitted_axis(measure, self.values, values, snug)

    @cached_property
    def _pilot(self) -> list[Mapping[str, Any]]:
        seen: list[Mapping[str, Any]] = []
        number = draws = set_aside = 0
        fewest, most = _PILOT_TRIALS
        while (number < most and draws <= _PILOT_DRAWS * (1 if number >= fewest else fewest)) or (
            set_aside and len(seen) < _PILOT_KEPT and draws + _TRIAL_COST * number < _PILOT_MORE_DRAWS
        ):
            number += 1
            trial = Trial(stream.trial_state(_PILOT_SEED, number), self.puzzle.draw_cap)
            with suppress(RulesError):  # The run itself reports this, at a trial that can be replayed.
                played = self.play(trial)
                set_aside += played.ending is Ending.SET_ASIDE
                if played.finished:
                    seen.append(played.measures)
            draws += trial._draws
        return seen
