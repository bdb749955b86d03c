"""The best strategy of one experiment, found when it is first wanted."""

import gc
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from chancelab.errors import ChancelabError, NoStrategy, RulesError
from chancelab.model.decisions import Offer, value_text
from chancelab.model.exact import Exact
from chancelab.model.measures import YesNo
from chancelab.model.notes import Note, Topic
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.model.strategy import Progress, Strategy
from chancelab.runners.count.meter import Meter, fixed_meter
from chancelab.runners.deciding import Site, sites_of
from chancelab.runners.failures import blaming
from chancelab.runners.game import build_game
from chancelab.runners.rules import Rules
from chancelab.strategies import keeping

_REMEMBERED = 20_000


class Strategist:
    """An `Adviser`."""

    def __init__(self, puzzle: Puzzle, values: Params) -> None:
        self._puzzle, self._values = puzzle, values
        self._found: Strategy | None = None
        self._failure: ChancelabError | None = None
        self._is_open = False
        self.is_rescued = False
        """Whether the strategy was found after a search had failed."""

    @cached_property
    def is_needed(self) -> bool:
        return bool(self._puzzle.players and sites_of(self._puzzle.play, playing=False))

    @cached_property
    def sites(self) -> Mapping[int, Site]:
        return sites_of(self._puzzle.play, playing=True)

    @property
    def known(self) -> Strategy | None:
        if not (self._found or self._failure):
            deque(self.trying(), maxlen=0)
        return self._found

    def trying(self) -> Iterator[Progress]:
        """The search within the fixed amount of work, unless it has been made. A failure is kept."""
        with suppress(ChancelabError):
            yield from () if self._failure else self.solving(fixed_meter())

    def strategy(self) -> Strategy:
        if found := self.known:
            return found
        assert self._failure
        raise self._failure.with_traceback(None)

    def look_again(self) -> None:
        """Another worker may have solved the game since."""
        if self._failure and (found := keeping.kept(self._puzzle, self._values)):
            self._found, self._failure, self.is_rescued = found, None, True

    @property
    def excuse(self) -> str:
        return "" if self.known else str(self._failure)

    @property
    def is_open(self) -> bool:
        return found.is_open if (found := self.known) else self._is_open

    @property
    def notes(self) -> tuple[Note, ...]:
        found = self._found if self.is_needed else None
        if not (found and found.note):
            return ()
        return (Note(Topic.STRATEGY, found.note, self._puzzle.file, found.sheets[-1].line),)

    def choose(self, offer: Offer) -> int:
        try:
            hash(offer)
        except TypeError:
            return self._choose(offer)
        return self._remembering(offer)

    @cached_property
    def _remembering(self) -> Callable[[Offer], int]:
        return lru_cache(_REMEMBERED)(self._choose)

    def _choose(self, offer: Offer) -> int:
        if (choice := self.strategy().choose(offer)) is None:
            raise RulesError(
                f"the strategy has no choice for a player who sees {value_text(offer.sees)}, as in fractions "
                "the rules never come to that. Use whole numbers for sees, and for what steers the play."
            )
        return choice

    def solving(self, meter: Meter) -> Iterator[Progress]:
        if self._found:
            return
        try:
            if not self._puzzle.players:
                raise NoStrategy(
                    "This puzzle has no decisions, so it has no strategy. Its rules never call trial.decide."
                )
            self._found = self._from_solver() or keeping.kept(self._puzzle, self._values)
            self._found = self._found or (yield from self._from_rules(meter))
        except ChancelabError as error:
            self._failure = error
            raise
        self._failure, self.is_rescued = None, bool(self._failure)

    @cached_property
    def _label(self) -> str:
        goal = self._puzzle.aim
        return goal.label or Rules(self._puzzle, self._values, self).labels[goal.measure]

    def _from_solver(self) -> Strategy | None:
        """Only our own solvers give one."""
        puzzle, goal = self._puzzle, self._puzzle.aim
        exact = puzzle.solve(self._values).get(goal.measure) if puzzle.solve and self.is_needed else None
        if not (isinstance(exact, Exact) and exact.strategy):
            return None
        from chancelab.strategies.tabling import solver_sheet

        ((place, site),) = self.sites.items()
        sheets = tuple(solver_sheet(place, site, goal.sign(told[0]), told) for told in exact.strategy())
        bounds = Fraction(exact.mean) - Fraction(exact.error), Fraction(exact.mean) + Fraction(exact.error)
        return Strategy(goal, self._label, isinstance(puzzle.measure(goal.measure), YesNo), bounds, sheets, 0)

    def _from_rules(self, meter: Meter) -> Any:
        """Some code takes floats but not fractions. A real mistake shows itself again."""
        floats = Rules(self._puzzle, self._values, self).game
        with suppress(RulesError):
            with blaming(self._puzzle.file):
                game = build_game(self._puzzle, self._values, exact=True)
            return (yield from self._searching(game, meter))
        return (yield from self._searching(floats, meter))

    def _searching(self, game: Any, meter: Meter) -> Any:
        from chancelab.strategies.search import Search

        search = Search(self._puzzle, self._values, game, self.sites, self._label)
        work, collects = search.work(meter), gc.isenabled()
        while True:
            gc.disable()  # States hold no cycles, and the collector would go through them again and again.
            try:
                next(work)
            except StopIteration as end:
                return end.value
            finally:
                self._is_open = search.is_open
                if collects:
                    gc.enable()
            yield Progress(search.stage, search.states)
