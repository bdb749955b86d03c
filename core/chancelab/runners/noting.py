"""Gathers the notes about a user's rules from plays in plain Python."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from chancelab.errors import ChancelabError
from chancelab.model import stream
from chancelab.model.ending import Played
from chancelab.model.notes import Note, Topic, distinct
from chancelab.model.remarks import listening
from chancelab.model.trial import Trial
from chancelab.runners.rounding import Rounding
from chancelab.runners.rules import Rules
from chancelab.runners.tracing import giving_up_after

PATIENCE = 1.0
"""The seconds after which a search for notes is given up. Only very slow rules come near it."""


class Notebook:
    def __init__(self, rules: Rules) -> None:
        rules.prepare_choices()
        self.rounding = Rounding(rules)
        self._rules = rules
        self._twin = Rules(rules.puzzle, rules.values, rules.adviser)  # One is slow to switch between games.
        if rules.unasked is not rules:
            self._twin = self._twin.asking(rules.asked)
        self._remarks: tuple[Note, ...] = ()
        self._draws = 0

    @property
    def notes(self) -> tuple[Note, ...]:
        return self._remarks + self.rounding.notes + self._rules.adviser.notes

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Keep the remarks on rules that are played in this block."""
        with listening() as heard:
            try:
                yield
            finally:
                found = (Note(Topic.MEANING, each.cause, each.file, each.line) for each in heard)
                self._remarks = distinct([*self._remarks, *found])

    def try_trials(self, seed: int, numbers: Iterable[int], draws: int, seconds: float = PATIENCE) -> None:
        """Play these trials, until they have made so many draws."""
        enough = self._draws + draws
        with self.listening(), giving_up_after(seconds):
            for number in numbers:
                play = partial(self._play, stream.trial_state(seed, number))
                if self.rounding.open:
                    self.rounding.compare(play)
                else:
                    play(self._rules.game)
                if self._draws >= enough:
                    break

    def play(self, trial: Trial, game: Any) -> Played | None:
        """None if the rules fail, which is for a runner to report."""
        try:
            return (self._twin if game is self._rules.game else self._rules).play(trial, game=game)
        except ChancelabError:
            return None

    def _play(self, state: int, game: Any) -> Played | None:
        trial = Trial(state, self._rules.puzzle.draw_cap)
        played = self.play(trial, game)
        self._draws += trial._draws
        return played
