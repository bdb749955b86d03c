"""A puzzle's rules with their parameters set: all that a runner needs."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.axis import Axis, declared_axis, fitted_axis, spanned_axis
from chancelab.model.ending import Condition, Ending, Played
from chancelab.model.measures import Amount, Count, Measure
from chancelab.model.params import Params, fill
from chancelab.model.plain_data import plain, without_code
from chancelab.model.puzzle import Puzzle
from chancelab.model.trial import Trial
from chancelab.questions.formula import Cell
from chancelab.questions.inquiry import Asked, Inquiry
from chancelab.questions.sentences import in_words
from chancelab.runners.deciding import Adviser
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
    """Making one runs none of the puzzle's code. Each part is worked out when first wanted.

    What is `asked` adds to the puzzle's `measures`, and may set trials aside. `unasked` plays the same trials
    without it.
    """

    def __init__(self, puzzle: Puzzle, values: Params, adviser: Adviser) -> None:
        self.puzzle, self.values, self.adviser = puzzle, values, adviser
        self.asked, self.measures = Asked(puzzle, values, Inquiry()), puzzle.measures
        self._unasked: Rules | None = None
        self._player: Player | None = None
        self._patience = Patience(puzzle.draw_cap)

    @property
    def unasked(self) -> "Rules":
        return self._unasked or self

    def asking(self, asked: Asked) -> "Rules":
        rules = Rules(self.puzzle, self.values, self.adviser)
        rules.asked, rules.measures, rules._unasked = (
            asked,
            (*self.puzzle.measures, *asked.added),
            self.unasked,
        )
        return rules

    def paired(self, rows: str, columns: str) -> tuple["Rules", Measure]:
        """With one more measure: the number of a trial's cell in the table of these two."""
        axes, formulas = (self.axes[rows], self.axes[columns]), self.asked.formulas
        cell = Count("the cell of the table", limits=(0, (axes[0].bars + 2) * (axes[1].bars + 2) - 1))
        return self.asking(self.asked.adding(cell, Cell(formulas[rows], formulas[columns], axes))), cell

    def measure(self, name: str) -> Measure:
        """A question is found by its text."""
        return next(
            (each for each in self.asked.added if each.name == name.strip()), None
        ) or self.puzzle.measure(name)

    @property
    def headline(self) -> Measure:
        return self.measure(self.asked.leading[0]) if self.asked.leading else self.puzzle.headline

    @cached_property
    def game(self) -> Any:
        """What `play` receives."""
        if self._unasked:
            return self._unasked.game
        if not self.puzzle.origin.trusted:
            refuse_other_randomness(self.puzzle)
            put_back(self.puzzle)
        with blaming(self.puzzle.file):
            return build_game(self.puzzle, self.values)

    def prepare_choices(self) -> None:
        """Solve the game if a run needs that, before any guard takes the time for an endless loop."""
        _ = self.adviser.is_needed and self.adviser.known

    def trial(self, seed: int, number: int) -> Played:
        return self.play(Trial(stream.trial_state(seed, number), self.puzzle.draw_cap), number)

    def play(self, trial: Trial, number: int | None = None, game: Any = None, heard: bool = False) -> Played:
        """Play in plain Python. `number` goes into any `RulesError`. Prints are silent unless `heard`."""
        is_usual = game is None or game is self.game
        game = self.game if game is None else game
        if self._unasked:
            return self.answered(
                self._unasked.play(trial, number, game, heard), trial, number, exact=not is_usual
            )
        self.prepare_choices()
        player = self._player
        if player is None or player.game is not game:
            player = self._player = Player(self.puzzle, game, self._patience, self.adviser.choose)
        return player.play(trial, number, heard)

    def answered(self, played: Played, trial: Trial, number: int | None, exact: bool = False) -> Played:
        """What becomes of a trial of the unasked rules."""
        if not played.finished:
            return played
        measures = self.asked.answer(played.measures, exact, number)
        if measures is None and hasattr(trial, "unmet"):
            trial.unmet = Condition(self.asked.inquiry.given)
        return Played(Ending.SET_ASIDE) if measures is None else Played(Ending.FINISHED, measures)

    @cached_property
    def labels(self) -> dict[str, str]:
        """Those of the measures."""
        if self._unasked:
            own = self._unasked.labels
            return own | {each.name: in_words(each.name, self.puzzle, own) for each in self.asked.added}
        with blaming(self.puzzle.file):
            return {
                plain(m.name): plain(fill(m.label, self.values)) or capitalised(m.name.replace("_", " "))
                for m in self.puzzle.measures
            }

    @cached_property
    def axes(self) -> dict[str, Axis]:
        """The bars of each measure's histogram. A condition leaves those of the puzzle's own as they are."""
        if self._unasked:
            return self._unasked.axes | {each.name: self._added_axis(each) for each in self.asked.added}
        with blaming(self.puzzle.file):
            return {measure.name: without_code(self._axis(measure)) for measure in self.puzzle.measures}

    def _axis(self, measure: Measure) -> Axis:
        """Saved counts depend on the bars of built-in puzzles, which are therefore never made snug."""
        axis, snug = declared_axis(measure, self.values), not self.puzzle.origin.proven
        if axis and (axis.step or not snug):
            return axis
        assert isinstance(measure, Amount)
        values = [seen[measure.name] for seen in self._pilot]
        if axis:
            return spanned_axis(measure, self.values, values)
        return fitted_axis(measure, self.values, values, snug)

    def _added_axis(self, measure: Measure) -> Axis:
        if axis := declared_axis(measure, self.values):
            return axis
        assert isinstance(measure, Amount)
        given, formula = self.asked.given, self.asked.formulas[measure.name]
        values, kept = list[float](), list[float]()
        for seen in self.unasked._pilot:
            with suppress(ArithmeticError):
                values.append(float(formula.value(seen)))
                kept += values[-1:] if given is None or given.value(seen) else []
        return fitted_axis(measure, self.values, kept if len(kept) >= _PILOT_KEPT else values)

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
