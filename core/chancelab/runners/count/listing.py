"""Lists every outcome of a small experiment. It gives up at the first sign that there are too many."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

from chancelab import wording
from chancelab.errors import RulesError
from chancelab.model.ending import Ending
from chancelab.model.listing import MAX_WAYS, Branch, Listing, Way
from chancelab.model.measures import Category, Count, Measure, YesNo, given
from chancelab.model.params import Params
from chancelab.model.plain_data import plain
from chancelab.model.rational import rational
from chancelab.runners.count.stages import StagedTrial
from chancelab.runners.count.tree import Frontier, Halt
from chancelab.runners.failures import blaming
from chancelab.runners.game import build_game
from chancelab.runners.repeatability import check_rules, not_repeatable
from chancelab.runners.rules import Rules

_CHECKED_SEED = 1


def list_outcomes(rules: Rules) -> Listing | None:
    """None beyond the limits in `model.listing`, and if there is no choice of outcomes, or none is kept.

    Raises `RulesError` for a mistake in the rules.
    """
    floats, puzzle = rules.game, rules.puzzle
    with blaming(puzzle.file):
        fractions = build_game(puzzle, rules.values, exact=True)
    try:
        ways = _ways(rules, fractions)
    except RulesError:  # As in counting: some code takes floats but not fractions.
        ways = _ways(rules, floats)
    if len(ways) < 2 or not any(way.kept for way in ways):
        return None
    check_rules(rules, _CHECKED_SEED)
    if sum(way.chance for way in ways) != 1:
        raise not_repeatable(puzzle)
    with blaming(puzzle.file):
        words = {
            plain(m.name): {
                value: plain(_value_text(m, value, rules.values))
                for value in {way.measures[m.name] for way in ways if way.kept}
            }
            for m in rules.measures
        }
    return Listing(tuple(sorted(ways, key=lambda way: way.branches)), words)


def _ways(rules: Rules, game: Any) -> list[Way]:
    """Nothing if they cannot all be listed."""
    frontier, ways = Frontier(), list[Way]()
    forks, at_least = set[tuple[Branch, ...]](), 1
    while frontier or not ways:
        trial, played = StagedTrial(frontier, rules.puzzle.draw_cap, rules.values), None
        try:
            with suppress(Halt):
                played = rules.play(trial, game=game)
        except RulesError:
            if trial.halt is None:
                raise
        if trial.halt or not (played and trial.retraced) or played.ending is Ending.UNFINISHED:
            return []
        branches = tuple(trial.branches)
        for depth, width in enumerate(trial.widths):  # Each branch seen leads to one outcome at least.
            at_least += 0 if branches[:depth] in forks else width - 1
            forks.add(branches[:depth])
        if at_least > MAX_WAYS or len(ways) == at_least:
            return []
        measures = {plain(name): rational(value) for name, value in played.measures.items()}
        ways.append(
            Way(branches, Fraction(trial.top, trial.bottom), played.ending, measures, tuple(trial.script))
        )
    return ways


def _value_text(measure: Measure, value: Fraction, params: Params) -> str:
    if isinstance(measure, YesNo):
        return measure.yes if value else measure.no
    if isinstance(measure, Category):
        return measure.names[int(value)]
    if isinstance(measure, Count):
        if name := given(measure.names, params).get(int(value)):
            return name
        if measure.sides:
            return f"{measure.sides[value >= 0]}: {abs(int(value)):,}"
    if (value * 1000).denominator == 1:
        return wording.signed(f"{float(value):,.3f}".rstrip("0").rstrip("."))
    return wording.signed(str(value)) if value.denominator < 1000 else wording.number(value, 4)
