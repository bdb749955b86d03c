"""Plays one trial in plain Python, under the guards that a user's rules need."""

import time
from collections.abc import Callable
from typing import Any

from chancelab.model.decisions import Offer, chooser
from chancelab.model.ending import Ending, Played
from chancelab.model.puzzle import Puzzle
from chancelab.model.trial import SetAside, Trial, Unfinished, Waiting
from chancelab.runners.endless import Patience, Stuck, clock
from chancelab.runners.failures import blaming
from chancelab.runners.game import for_python, read_outcome
from chancelab.runners.printing import printing
from chancelab.runners.watch import Watch


class Player:
    def __init__(self, puzzle: Puzzle, game: Any, patience: Patience, choose: Callable[[Offer], int]) -> None:
        self.game, self._puzzle, self._patience, self._choose = game, puzzle, patience, choose
        self._played_game = for_python(puzzle, game)
        self._watch = None if puzzle.origin.trusted else Watch(puzzle, self._played_game)

    def play(self, trial: Trial, number: int | None, heard: bool) -> Played:
        if self._watch and self._watch.stores:
            return self._watch.play(self._play, trial, number, heard)
        return self._play(trial, number, heard)

    def _play(self, trial: Trial, number: int | None = None, heard: bool = False) -> Played:
        puzzle, patience, began = self._puzzle, self._patience, time.monotonic()
        timer = patience.clock_for(trial, number)
        was_heard, was_timed, chose = printing.set(heard), clock.set(timer), chooser.set(self._choose)
        try:
            try:
                outcome = puzzle.play(trial, self._played_game)
            except SetAside:
                outcome = None
            except Waiting:
                trial._waiting = True
            # A bare `except:` in the rules may have swallowed any of these four.
            if trial._waiting:
                return Played(Ending.WAITING)
            if timer.place:
                raise Stuck
            if trial._set_aside:
                patience.ends = True
                return Played(Ending.SET_ASIDE)
            if trial._draws > trial._cap:
                return Played(Ending.UNFINISHED)
            patience.ends = True
            return Played(Ending.FINISHED, read_outcome(puzzle, outcome))
        except Stuck:
            raise patience.stuck(trial, timer, number) from None
        except Unfinished as stop:
            if not puzzle.origin.trusted:
                printing.set(False)
                patience.unfinished(trial, stop, began, number, lambda t: puzzle.play(t, self._played_game))
            return Played(Ending.UNFINISHED)
        except BaseException:
            with blaming(puzzle.file, number):
                raise
        finally:
            printing.reset(was_heard)
            clock.reset(was_timed)
            chooser.reset(chose)
