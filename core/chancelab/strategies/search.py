"""From a puzzle's rules to its best strategy. A strategy may use only the place, the options and `sees`."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from chancelab import wording
from chancelab.errors import NeverMet, NoStrategy
from chancelab.model.decisions import worth_text
from chancelab.model.measures import Amount, YesNo
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.model.sheet import Sheet
from chancelab.model.strategy import Memory, Strategy
from chancelab.questions.inquiry import Asked, Inquiry
from chancelab.runners.count.merging.decks import Deck
from chancelab.runners.count.merging.findings import fraction, why_so_many
from chancelab.runners.count.merging.flow import Work
from chancelab.runners.count.merging.graph import Kind
from chancelab.runners.count.merging.planning import Planner
from chancelab.runners.count.merging.signals import ContinuousDraw, Retry, TooMany, Unmergeable
from chancelab.runners.count.meter import Meter, Spent
from chancelab.runners.deciding import Site
from chancelab.strategies import tabling
from chancelab.strategies.beliefs import Beliefs, spread
from chancelab.strategies.exploring import Exploration
from chancelab.strategies.forgetting import best_table, visits_under
from chancelab.strategies.process import Process
from chancelab.strategies.situations import Situations, decisions_of, sees_everything, situations_at
from chancelab.strategies.solving import solved

_STRETCH = 5_000
_STILL = "It can still be played."
_ADVICE = "If nothing is meant to be hidden, give all that the rules keep in sees."


class Search:
    """`states` and `stage` tell how far `work` has come, and `is_open` is known before it ends."""

    def __init__(
        self, puzzle: Puzzle, values: Params, game: Any, sites: Mapping[int, Site], label: str
    ) -> None:
        self._puzzle, self._sites, self._label = puzzle, sites, label
        self._measure = puzzle.measure(puzzle.aim.measure)
        self._planner = Planner(puzzle, game, Asked(puzzle, values, Inquiry()), None)
        self.states, self.stage, self.is_open = 0, "Finding the states", False
        self._too_big = "This game is too big to solve."

    def work(self, meter: Meter) -> Work[Strategy]:
        """Raises `NoStrategy`, or `RulesError` for a mistake in any state that some play comes to."""
        memory = meter.bytes
        try:
            while True:
                try:
                    return (yield from self._attempt(meter))
                except Retry as retry:
                    self._planner.heed(retry)
                finally:
                    meter.bytes = memory
        except Spent as spent:
            raise NoStrategy(
                f"{self._too_big} The search stopped at its budget of {spent.stop}. {_STILL}", True
            ) from None
        except ContinuousDraw as draw:
            cause = f"line {draw.line} draws a continuous number"
        except TooMany:
            cause = "a draw has too many outcomes"
        except Unmergeable as refusal:
            cause = refusal.cause
        raise NoStrategy(f"This game cannot be solved, as {cause}. {_STILL}")

    def _attempt(self, meter: Meter) -> Work[Strategy]:
        process, groups, rejections = yield from self._explored(meter)
        goal, kept, self.stage = self._puzzle.aim, Fraction(1), "Weighing the choices"
        self._too_big = (
            f"This game is too big to solve: its {self.states:,} states lead to each other in too many ways."
        )
        for group in groups:
            process.signs[group.states] = goal.sign(group.offer.player)
        if rejections:
            kept = self._kept(process, rejections, meter)
        keys = np.sort(np.concatenate([np.zeros(0, np.uint64), *(group.keys for group in groups)]))
        made = partial(Strategy, goal, self._label, isinstance(self._measure, YesNo), states=self.states)
        if (keys[1:] == keys[:-1]).any():
            self.is_open = False
            strategy: Strategy = yield from self._hidden(process, groups, made, kept, meter)
        else:
            found = yield from solved(process, meter)
            sheets = (self._sheet(g, tabling.verdicts_at(process, found, g.states)) for g in groups)
            bounds = found.bounds[0] / kept, found.bounds[1] / kept
            strategy = made(bounds, tuple(sheets), is_open=self.is_open)
        return replace(strategy, rejected=1 - kept)

    def _explored(self, meter: Meter) -> Work[tuple[Process, list[Situations], list[int]]]:
        machine = self._planner.machine(meter, self._measure.name, counting=isinstance(self._measure, Amount))
        self.is_open, found = sees_everything(machine), Exploration(machine)
        try:
            while not found.done:
                found.explore(_STRETCH)
                self.states = len(found.states)
                yield
        except Spent:
            self._too_big = f"This game is too big to solve. {why_so_many(found)}".strip()
            raise
        found.numbers.clear()
        at, groups, has_deck = found.by_stop(), list[Situations](), False
        endings = {
            kind: [
                state for n, stop in enumerate(machine.stops) if stop.kind is kind for state in at.get(n, ())
            ]
            for kind in (Kind.END, Kind.REJECT)
        }
        process = found.process(self._measure, endings)
        for stop in decisions_of(machine):
            if numbers := at.get(machine.layouts[stop].number):
                yield
                groups += situations_at(machine, stop, numbers, found.states)
                # Its cards are drawn here as they are read, but in a real trial they have been all along.
                has_deck |= any(type(form) is tuple and form[0] is Deck for form in found.states[numbers[0]])
        self.is_open = not has_deck
        return process, tabling.joined(groups), endings[Kind.REJECT]

    def _kept(self, process: Process, rejections: list[int], meter: Meter) -> Fraction:
        backwards = replace(process, ends=dict.fromkeys(rejections, 0))
        distances = backwards.distances(np.ones(len(process.targets), bool))
        if (distances[process.signs != 0] < len(process)).any():
            raise NoStrategy(
                "This game cannot be solved, as trial.given comes after a decision. A player could then gain "
                f"by having the bad trials set aside. Put the condition before the first decision. {_STILL}"
            )
        stops = spread(process, {0: 1}, meter).stops
        kept = 1 - sum(fraction(stops.get(state, 0)) for state in rejections)
        if not kept:
            raise NeverMet(
                "no trial can meet the conditions, so there is no game to play.", self._puzzle.file
            )
        return Fraction(kept)

    def _sheet(self, group: Situations, verdicts: tabling.Verdicts) -> Sheet:
        return tabling.sheet_of(group, self._sites.get(group.offer.place), verdicts)

    def _hidden(
        self, game: Process, groups: list[Situations], made: Any, kept: Fraction, meter: Meter
    ) -> Work[Any]:
        if len({group.offer.player for group in groups}) > 1:
            raise NoStrategy(
                "This game cannot be solved, as one of its two players cannot see all that matters. The best "
                f"play may then be a mixed strategy, which chooses at random. {_ADVICE} {_STILL}"
            )
        self.stage = "Working out what the player can tell"
        self._too_big = f"This game is too big to solve, as too much is hidden from the player. {_ADVICE}"
        seen = {s: key for g in groups for s, key in zip(g.states.tolist(), g.keys.tolist(), strict=True)}
        beliefs = Beliefs(game, seen, meter)
        process = yield from beliefs.process(self._puzzle.aim.sign(groups[0].offer.player))
        remembering = yield from solved(process, meter, exactly=True)
        most = self._text(remembering.bounds[0] / kept)
        helps = f"A player who remembered all that had been seen could get {most}"
        self._too_big = (
            f"Remembering more might help. {helps}, and no strategy on sees alone has been found that does."
        )
        if not (table := (yield from best_table(process, beliefs.keys, remembering, meter))):
            raise NoStrategy(
                f"Remembering more would help. {helps}, but on sees alone the game may never end. {_STILL}"
            )
        visits = yield from visits_under(process, beliefs.keys, table.choices, meter)
        weights = defaultdict[int, dict[int, Any]](dict)
        for state, key in beliefs.keys.items():
            if visits[state] if key in table.choices else not weights[key]:
                weights[key][state] = visits[state] or 1
        sheets = []
        for group in groups:
            keys, rows = np.unique(group.keys, return_index=True)
            if (group := group.only(np.sort(rows[[key in weights for key in keys.tolist()]]))).keys.size:
                own = (
                    [weights[key] for key in group.keys.tolist()],
                    list(map(table.choices.get, group.keys.tolist())),
                )
                sheets.append(self._sheet(group, tabling.averaged(process, table.solved, *own)))
        mean, note = table.solved.bounds[0] / kept, ""
        if table.solved.bounds != remembering.bounds:
            note = (
                f"Remembering more would help. {helps}, but the best from sees alone is {self._text(mean)}."
            )
        return made(
            (mean, mean),
            tuple(sheets),
            is_open=False,
            note=note,
            memory=_memory(process, beliefs, remembering),
        )

    def _text(self, mean: Fraction) -> str:
        exactly = wording.fraction_text(mean)
        return worth_text(float(mean), isinstance(self._measure, YesNo)) + f" ({exactly})" * bool(exactly)


def _memory(process: Process, beliefs: Beliefs, found: Any) -> Memory:
    worths, best = {}, {}
    for state in beliefs.keys:
        arrows = process.arrows(state)
        worths[state] = tuple(None if each is None else float(each) for each in found.fractions[arrows])
        best[state] = tuple(np.flatnonzero(found.is_best[arrows]).tolist())
    return Memory(beliefs.onward, worths, best)
