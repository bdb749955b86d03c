"""Checks that a user's rules depend on `trial` alone, as replays, runs and counting all assume."""

import ast
import time
from collections.abc import Iterator
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from chancelab import stream
from chancelab.errors import RulesError
from chancelab.files.source import functions_behind, module_text, parsed, references, syntax_of
from chancelab.puzzle import Puzzle
from chancelab.replay import play_out
from chancelab.trial import Trial

if TYPE_CHECKING:
    from chancelab.experiments import Experiment

_FOREIGN = ("random", "_random", "secrets", "numpy.random")
_DRAWS = {name for name in vars(Trial) if name[0] != "_"} - {"show", "showing", "display"}
_CHANGERS = {"append", "add", "pop", "remove", "extend", "update", "clear", "insert", "sort", "reverse"}

_CHECKED_TRIALS = 200
_CHECKED_DRAWS = 5_000
_CHECK_SECONDS = 1.0

NOT_REPEATABLE = (
    "the same draws gave two different results. A trial must depend on trial and game alone: "
    "keep nothing from one trial to the next, and use trial.display only for show."
)


@lru_cache(maxsize=4)
def refuse_other_randomness(puzzle: Puzzle) -> None:
    """Raise `RulesError` at the first line at which the rules use a generator other than `trial`."""
    functions = functions_behind(puzzle.play, puzzle.prepare, methods=True)
    parts = [(node, each.__globals__) for each in functions if (node := syntax_of(each))]
    used = {name.id for node, _ in parts for name in ast.walk(node) if isinstance(name, ast.Name)}
    for scope in {id(scope): scope for _, scope in parts}.values():
        # A constant drawn as the file loads would differ between one process and the next.
        for statement in parsed(module_text(scope)).body:
            if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr) and any(
                isinstance(name, ast.Name) and name.id in used and not _is_shared(scope.get(name.id))
                for name in ast.walk(statement)
            ):
                parts.append((statement, scope))  # type: ignore[arg-type]
    for node, scope in parts:
        _refuse_lost_shuffle(node, scope)
        for line, source in _foreign_uses(node, scope):
            cause = (
                f"this takes randomness from {source.lstrip('_')}, so the trial could not be replayed or "
                "counted. Take it from trial instead: trial.die(), trial.integer(low, high), "
                "trial.chance(p), trial.uniform(), trial.shuffle(items) and so on."
            )
            raise RulesError(cause, scope["__file__"], line)


def _refuse_lost_shuffle(node: ast.AST, scope: dict[str, Any]) -> None:
    """`random.shuffle` works in place, and the same habit here would quietly leave the items in order."""
    for statement in ast.walk(node):
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "trial.shuffle":
            cause = (
                "trial.shuffle gives a new array and leaves the old order as it was. "
                f"Keep its result: shuffled = {ast.unparse(call)[:80]}."
            )
            raise RulesError(cause, scope["__file__"], call.lineno)


def _is_shared(value: Any) -> bool:
    """Modules and functions turn up in statements that have nothing to do with the rules."""
    return value is None or isinstance(value, ModuleType) or callable(value)


def _foreign_uses(node: ast.AST, scope: dict[str, Any]) -> Iterator[tuple[int, str]]:
    found = []
    for part, value in references(node, scope):
        if isinstance(value, ModuleType):
            found.append((part.lineno, value.__name__))
        else:
            owner = getattr(value, "__self__", value)
            found += [(part.lineno, getattr(each, "__module__", None) or "") for each in (value, type(owner))]
    for inner in ast.walk(node):
        if isinstance(inner, ast.Import | ast.ImportFrom):
            package = f"{inner.module}." if isinstance(inner, ast.ImportFrom) else ""
            found += [(inner.lineno, package + alias.name) for alias in inner.names]
        elif isinstance(inner, ast.Attribute) and inner.attr == "random":
            # NumPy loads this submodule only when it is first used.
            package = getattr(scope.get(ast.unparse(inner.value)), "__name__", "")
            found.append((inner.lineno, package and f"{package}.random"))
    for line, module in sorted(found):
        yield from ((line, name) for name in _FOREIGN if f"{module}.".startswith(f"{name}."))


def check_first_trials(experiment: "Experiment", seed: int) -> int:
    """Check the first trials, up to one that fails, and give their number."""
    puzzle, _ = experiment.puzzle, experiment.game
    outcomes: list[dict[str, Any]] = []
    draws, deadline = 0, time.monotonic() + _CHECK_SECONDS
    while len(outcomes) < _CHECKED_TRIALS and draws < _CHECKED_DRAWS and time.monotonic() < deadline:
        number = len(outcomes) + 1
        try:
            outcomes.append(experiment.outcome(seed, number))
        except RulesError:
            break
        draws += check_repeatable(experiment, seed, number) if outcomes[-1] else _CHECKED_DRAWS
    for number, outcome in enumerate(outcomes, 1):
        if outcome and experiment.outcome(seed, number) != outcome:
            raise not_repeatable(puzzle, number)
    return len(outcomes)


def check_repeatable(experiment: "Experiment", seed: int, number: int, shown: Trial | None = None) -> int:
    """Raise `RulesError` unless a trial goes the same way each time, shown or not. Gives its draws.

    `shown` is the trial as it has just been replayed.
    """
    puzzle, state = experiment.puzzle, stream.trial_state(seed, number)
    first, second = Trial(state, puzzle.draw_cap), Trial(state, puzzle.draw_cap)
    second._start += 1  # Another display stream must change nothing.
    measures = play_out(experiment, first, number)
    if not measures:
        return first._draws
    if (measures, first._draws) != (play_out(experiment, second, number), second._draws):
        raise not_repeatable(puzzle, number)
    again = _Unheard(state, puzzle.draw_cap)
    if (measures, first._draws) != (play_out(experiment, again, number), again._draws):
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
                    and part.attr in _DRAWS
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
