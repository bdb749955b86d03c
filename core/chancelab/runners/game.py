"""The `game` that the rules receive, and the outcome that they give back."""

import ast
from collections import namedtuple
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from chancelab.errors import RulesError
from chancelab.model.hand import hand
from chancelab.model.measures import expectation
from chancelab.model.params import Params
from chancelab.model.plain_data import is_named_tuple
from chancelab.model.puzzle import Puzzle
from chancelab.runners.source_code import syntax_of


@cache
def _game_class(names: tuple[str, ...]) -> Any:
    return namedtuple("Game", names)


def build_game(puzzle: Puzzle, params: Params, exact: bool = False) -> Any:
    """What `play` receives: the result of `prepare`, or else the parameters.

    Lists become arrays, read-only so that no trial can leave a mark on the next. `Fraction`s become
    floats, unless the game is to be `exact`.
    """
    values = vars(params)
    game = puzzle.prepare(params) if puzzle.prepare else _game_class(tuple(values))(**values)
    return _lowered(game, exact)


def _lowered(value: Any, exact: bool) -> Any:
    if is_named_tuple(value):
        return type(value)(*(_lowered(field, exact) for field in value))
    if isinstance(value, Fraction):
        return value if exact else float(value)
    if isinstance(value, tuple | list) and all(isinstance(item, int | float | Fraction) for item in value):
        value = np.array([_lowered(item, exact) for item in value])
    if isinstance(value, np.ndarray):
        value = np.ascontiguousarray(value).view()
        value.flags.writeable = False
    return value


def for_python(puzzle: Puzzle, game: Any) -> Any:
    """Built-in rules are written for NumPy's own arrays, which are quicker."""
    return game if puzzle.origin.exhibit and puzzle.origin.proven else with_hands(game)


def with_hands(game: Any) -> Any:
    """`game` for plain Python, in which its arrays give Python's own numbers."""
    if is_named_tuple(game):
        return type(game)(*map(with_hands, game))
    if type(game) is tuple:
        return tuple(map(with_hands, game))
    if isinstance(game, np.integer | np.bool_):
        return game.item()
    return hand(game) if type(game) is np.ndarray and not game.dtype.names else game


def read_outcome(puzzle: Puzzle, outcome: Any) -> dict[str, Any]:
    """The checked measures in what `play` returned: a `NamedTuple`, a tuple in order, or a lone value."""
    names = [measure.name for measure in puzzle.measures]
    if is_named_tuple(outcome) and set(names) <= set(outcome._fields):
        values = [getattr(outcome, name) for name in names]
    elif isinstance(outcome, tuple) and not is_named_tuple(outcome) and len(outcome) == len(names):
        values = list(outcome)
    elif len(names) == 1 and not isinstance(outcome, tuple):
        values = [outcome]
    else:
        wanted = f"one value for each measure ({', '.join(names)})"
        given = "nothing" if outcome is None else f"{outcome!r:.80}"
        raise RulesError(
            f"play must return {wanted}, but it returned {given}.", puzzle.file, returns_at(puzzle)
        )
    measures = {}
    for measure, value in zip(puzzle.measures, values, strict=True):
        measures[measure.name] = measure.accept(value)
        if measures[measure.name] is None:
            given = "nothing" if value is None else f"{value!r:.80}"
            cause = f"play returned {given} for {measure.name}, which must be {expectation(measure)}."
            raise RulesError(cause, puzzle.file, returns_at(puzzle))
    return measures


def returns_at(puzzle: Puzzle) -> int | None:
    """The line of the last statement of `play` if that is its only way out, or else its first line."""
    node = syntax_of(puzzle.play) if puzzle.line else None
    if isinstance(node, ast.FunctionDef):
        returns = [part for part in ast.walk(node) if isinstance(part, ast.Return)]
        if returns == node.body[-1:]:
            return returns[0].lineno
    return puzzle.line
