"""Checks that a user's rules depend on `trial` alone, as replays, runs and counting all assume."""

import ast
import time
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from chancelab.errors import RulesError
from chancelab.model import stream
from chancelab.model.ending import Played
from chancelab.model.puzzle import Puzzle
from chancelab.model.trial import DRAWS, Trial
from chancelab.runners.rules import Rules
from chancelab.runners.source_code import functions_behind, syntax_of

_CHANGERS = {"append", "add", "pop", "remove", "extend", "update", "clear", "insert", "sort", "reverse"}

_CHECKED_TRIALS = 200
_CHECKED_DRAWS = 5_000
_CHECK_SECONDS = 1.0

NOT_REPEATABLE = (
    "the same draws gave two different results. A trial must depend on trial and game alone: "
    "keep nothing from one trial to the next, and use trial.display only for show."
)


_checked: WeakKeyDictionary[Rules, dict[int, int]] = WeakKeyDictionary()


def check_rules(rules: Rules, seed: int) -> int:
    """Raise `RulesError` if a user's rules do not go the same way each time in their first trials.

    Gives the number of trials checked. It stops at a trial that fails, which is for a run to report.
    """
    rules = rules.unasked
    checked = _checked.setdefault(rules, {})
    if seed not in checked:
        checked[seed] = 0 if rules.puzzle.origin.trusted else _check_first_trials(rules, seed)
    return checked[seed]


def _check_first_trials(rules: Rules, seed: int) -> int:
    puzzle, _ = rules.puzzle, rules.game
    trials: list[Played] = []
    draws, deadline = 0, time.monotonic() + _CHECK_SECONDS
    while len(trials) < _CHECKED_TRIALS and draws < _CHECKED_DRAWS and time.monotonic() < deadline:
        number = len(trials) + 1
        try:
            trials.append(rules.trial(seed, number))
        except RulesError:
            break
        draws += check_repeatable(rules, seed, number) if trials[-1].finished else _CHECKED_DRAWS
    for number, played in enumerate(trials, 1):
        if played.finished and rules.trial(seed, number) != played:
            raise not_repeatable(puzzle, number)
    return len(trials)


def check_repeatable(rules: Rules, seed: int, number: int, shown: Trial | None = None) -> int:
    """Raise `RulesError` unless a trial goes the same way each time, shown or not. Gives its draws.

    `shown` is the trial as it has just been replayed.
    """
    puzzle, state = rules.puzzle, stream.trial_state(seed, number)
    first, second = Trial(state, puzzle.draw_cap), Trial(state, puzzle.draw_cap)
    second._start += 1  # Another display stream must change nothing.
    played = rules.play(first, number)
    if not played.finished:
        return first._draws
    if (played, first._draws) != (rules.play(second, number), second._draws):
        raise not_repeatable(puzzle, number)
    again = _Unheard(state, puzzle.draw_cap)
    if (played, first._draws) != (rules.play(again, number), again._draws):
        place = _draw_while_showing(puzzle)
        if place is None:
            raise not_repeatable(puzzle, number)
        cause = (
            "the trial goes differently when it is shown. Under 'if trial.showing:', change nothing "
            "that the result depends on, and draw only from trial.display."
        )
        raise RulesError(cause, *place, number)
    if shown and shown._draws != first._draws:
        raise not_repeatable(puzzle, number)
    return first._draws


class _Unheard(Trial):
    """Takes the branches of a replay, but keeps no steps."""

    showing = True


def _statements(puzzle: Puzzle) -> Iterator[tuple[Any, ast.AST]]:
    for function in functions_behind(puzzle.play):
        if node := syntax_of(function):
            yield from ((function, part) for part in ast.walk(node))


def _draw_while_showing(puzzle: Puzzle) -> tuple[str, int] | None:
    """The first draw under `if trial.showing:`, or else the first such test."""
    tests = []
    for function, node in _statements(puzzle):
        file = function.__code__.co_filename
        if isinstance(node, ast.Attribute) and node.attr == "showing":
            tests.append((file, node.lineno))
        if isinstance(node, ast.If) and ".showing" in ast.unparse(node.test):
            for part in ast.walk(node):
                if (
                    isinstance(part, ast.Attribute)
                    and part.attr in DRAWS
                    and isinstance(part.value, ast.Name)
                ):
                    return file, part.lineno
    return tests[0] if tests else None


def not_repeatable(puzzle: Puzzle, number: int | None = None) -> RulesError:
    """Placed at the first line that changes something outside the trial, if one can be seen."""
    for function, node in _statements(puzzle):
        changes = (isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)) or (
            isinstance(node, ast.Attribute) and node.attr in _CHANGERS
        )
        owner = getattr(getattr(node, "value", None), "id", None)
        if isinstance(node, ast.Global) or (changes and owner not in (None, *function.__code__.co_varnames)):
            return RulesError(
                NOT_REPEATABLE, function.__code__.co_filename, getattr(node, "lineno", None), number
            )
    return RulesError(NOT_REPEATABLE, puzzle.file, puzzle.line, number)
