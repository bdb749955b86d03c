"""Plays one trial, and keeps all that a stage needs to tell it."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from numbers import Rational
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from chancelab import wording
from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.decisions import Decided
from chancelab.model.ending import Condition, Ending, Played
from chancelab.model.exact import TINY
from chancelab.model.measures import Category, YesNo
from chancelab.model.params import fill
from chancelab.model.plain_data import plain
from chancelab.model.replay import Replay
from chancelab.runners.failures import blaming
from chancelab.runners.noting import Notebook
from chancelab.runners.repeatability import check_repeatable
from chancelab.runners.replay.recording import RecordingTrial
from chancelab.runners.replay.shown import ShownTrial
from chancelab.runners.rules import Rules


def replay_trial(rules: Rules, seed: int, number: int, outlook: bool = False) -> Replay:
    """Raises `RulesError` if the trial fails."""
    if rules.unasked is not rules:
        return answered(rules, replay_trial(rules.unasked, seed, number))
    trial = _shown_trial(rules, seed, number, outlook)
    if rules.puzzle.origin.trusted:
        return record(rules, trial, seed, number, outlook)
    notebook = Notebook(rules)
    with notebook.listening(), plain_numbers():
        replay = record(rules, trial, seed, number, outlook)
    if not replay.unfinished:
        check_repeatable(rules, seed, number, trial)
        if notebook.rounding.open:
            notebook.try_trials(seed, [number], 0)
    return replace(replay, notes=notebook.notes)


def answered(rules: Rules, replay: Replay) -> Replay:
    """A replay of the unasked rules with the answers added, or else set aside."""
    if rules.unasked is rules or replay.ending is not Ending.FINISHED:
        return replay
    measures = rules.asked.answer(replay.measures, trial=replay.trial)
    if measures is not None:
        return replace(replay, measures=measures, labels=rules.labels, outlook=())
    unmet = Condition(rules.asked.inquiry.given)
    verdict = f"{replay.verdict} Set aside: this trial does not meet the condition “{unmet.text}”."
    return replace(replay, measures={}, ending=Ending.SET_ASIDE, unmet=unmet, verdict=verdict, outlook=())


def plain_numbers() -> AbstractContextManager[object]:
    """So that a caption reads [5, 2], and not [np.int64(5), np.int64(2)] or array([5, 2])."""
    return np.printoptions(legacy="1.25", override_repr=lambda array: repr(array.tolist()))


def replay_to_the_end(rules: Rules, seed: int, number: int) -> Replay:
    """A trial that fails is told up to its mistake. Raises only for one outside it, as in `prepare`."""
    try:
        return replay_trial(rules, seed, number)
    except RulesError as error:
        if error.trial is None or rules.puzzle.origin.exhibit:  # Only the general stage can show a mistake.
            raise
        failure = RulesError(error.cause, error.file, error.line, error.trial)
    trial = _shown_trial(rules, seed, number)
    with suppress(RulesError), plain_numbers():
        rules.play(trial, number, heard=True)
    words = "This trial ends in a mistake.", "The rules fail here, so the trial has no result."
    steps = tuple(trial.steps)
    replay = Replay(seed, number, rules.values, steps, {}, *words, trial.skipped, ending=Ending.FAILED)
    return replace(replay, failure=failure, pictures=tuple(trial.pictures))


def _shown_trial(rules: Rules, seed: int, number: int, outlook: bool = False) -> ShownTrial:
    puzzle, state = rules.puzzle, stream.trial_state(seed, number)
    if puzzle.origin.exhibit:
        return ShownTrial(state, puzzle.draw_cap)
    return RecordingTrial(state, puzzle.draw_cap, rules.values, keep_own=outlook and bool(puzzle.outlook))


def record(rules: Rules, trial: ShownTrial, seed: int, number: int, outlook: bool) -> Replay:
    """Play the rules on `trial`. Number 0 is a play that belongs to no run."""
    puzzle, params = rules.puzzle, rules.values
    if puzzle.players:
        trial.sites, trial.has_two_players = rules.adviser.sites, len(puzzle.players) > 1
    played = rules.play(trial, number or None, heard=True)
    steps = tuple(trial.steps)
    with blaming(puzzle.file, number or None):
        opening = fill(puzzle.opening, params) or "The trial is ready to begin."
        verdict = _verdict(rules, played, trial.unmet)
        chances: tuple[float, ...] = ()
        if outlook and puzzle.outlook:
            chances = trial.spread(list(map(_chance, puzzle.outlook(params, trial.own_steps()))))
    if trial.skipped:
        verdict = f"{wording.plural(trial.skipped, 'more step')} follow, not shown. {verdict}"
    if chances:
        result = float(played.measures.get(puzzle.headline.name, chances[-1]))
        chances = (*chances[:-1], result if math.isclose(chances[-1], result) else chances[-1], result)
    measures = {name: plain(value) for name, value in played.measures.items()}
    told = plain(opening), plain(verdict), trial.skipped, chances
    replay = Replay(seed, number, params, steps, measures, *told, played.ending, rules.labels)
    drawn = (0, *trial.drawn, trial._draws)
    decisions = _judged(rules, trial) if trial.decisions else ()
    return replace(
        replay, unmet=trial.unmet, drawn=drawn, pictures=tuple(trial.pictures), decisions=decisions
    )


def _judged(rules: Rules, trial: ShownTrial) -> tuple[Decided, ...]:
    """A decision that is still to be made has no worths, as they would give it away."""
    made = [each for each in trial.decisions if each.choice is not None]
    if strategy := rules.adviser.known:
        found = strategy.judged(
            [(key, each.choice or 0) for key, each in zip(trial.keys, made, strict=False)]
        )
        made = [
            each._replace(worths=worths, best=best) for each, (worths, best) in zip(made, found, strict=True)
        ]
    return (*made, *trial.decisions[len(made) :])


def with_outlook(rules: Rules, replay: Replay, chances: Sequence[Any]) -> Replay:
    """`chances` are those at each position but the last."""
    if not chances:
        return replay
    told = tuple(map(_chance, chances))
    return replace(replay, outlook=(*told, float(replay.measures.get(rules.puzzle.headline.name, told[-1]))))


def _chance(value: Any) -> float:
    """Only a whole number or a `Fraction` vouches for certainty. A float may have been rounded up to 1."""
    if isinstance(value, Rational) and value in (0, 1):
        return float(value)
    return min(float(value) or (TINY if value else 0.0), math.nextafter(1, 0))


def _verdict(rules: Rules, played: Played, unmet: Condition | None) -> str:
    puzzle, measures = rules.puzzle, played.measures
    if unmet:
        other = "" if unmet.file == puzzle.file else f" of {Path(unmet.file).name}"
        return (
            f"Set aside: this trial does not meet the condition on line {unmet.line}{other}, “{unmet.text}”."
        )
    if played.ending is Ending.WAITING:
        return "The game waits for a choice."
    if not played.finished:
        return f"Unfinished: this trial passed the cap of {puzzle.draw_cap:,} draws."
    if puzzle.verdict:
        return puzzle.verdict(rules.values, SimpleNamespace(**measures))
    parts = []
    for measure in puzzle.measures:
        value = measures[measure.name]
        if isinstance(measure, YesNo):
            shown = wording.mid_sentence(measure.yes if value else measure.no)
        else:
            shown = measure.names[value] if isinstance(measure, Category) else wording.number(value, 4)
        parts.append(f"{rules.labels[measure.name]}: {shown}.")
    return " ".join(parts)
