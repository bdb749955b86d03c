"""Refuses rules that take their randomness from anywhere but `trial`."""

import ast
from collections.abc import Iterator, Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

from chancelab.errors import RulesError
from chancelab.model.puzzle import Puzzle
from chancelab.model.remarks import CELLS
from chancelab.runners.source_code import (
    functions_behind,
    module_text,
    parsed,
    references,
    scope_of,
    syntax_of,
)

_FOREIGN = ("random", "_random", "secrets", "numpy.random")


@lru_cache(maxsize=4)
def refuse_other_randomness(puzzle: Puzzle) -> None:
    """Raise `RulesError` at the first line at which the rules use a generator other than `trial`."""
    functions = functions_behind(puzzle.play, puzzle.prepare, methods=True)
    parts: list[tuple[ast.AST, Mapping[str, Any], str]] = [
        (node, scope_of(each), each.__code__.co_filename) for each in functions if (node := syntax_of(each))
    ]
    used = {name.id for node, *_ in parts for name in ast.walk(node) if isinstance(name, ast.Name)}
    for scope in {id(each.__globals__): each.__globals__ for each in functions}.values():
        # A constant drawn as the file loads would differ between one process and the next.
        for statement in [] if CELLS in scope else parsed(module_text(scope)).body:
            if isinstance(statement, ast.Assign | ast.AnnAssign | ast.Expr) and any(
                isinstance(name, ast.Name) and name.id in used and not _is_shared(scope.get(name.id))
                for name in ast.walk(statement)
            ):
                parts.append((statement, scope, scope["__file__"]))
    for part, names, file in parts:
        _refuse_lost_shuffle(part, file)
        for line, source in _foreign_uses(part, names):
            cause = (
                f"this takes randomness from {source.lstrip('_')}, so the trial could not be replayed or "
                "counted. Take it from trial instead: trial.die(), trial.integer(low, high), "
                "trial.chance(p), trial.uniform(), trial.shuffle(items) and so on."
            )
            raise RulesError(cause, file, line)


def _refuse_lost_shuffle(node: ast.AST, file: str) -> None:
    """`random.shuffle` works in place, and the same habit here would quietly leave the items in order."""
    for statement in ast.walk(node):
        call = statement.value if isinstance(statement, ast.Expr) else None
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "trial.shuffle":
            cause = (
                "trial.shuffle gives a new array and leaves the old order as it was. "
                f"Keep its result: shuffled = {ast.unparse(call)[:80]}."
            )
            raise RulesError(cause, file, call.lineno)


def _is_shared(value: Any) -> bool:
    """Modules and functions turn up in statements that have nothing to do with the rules."""
    return value is None or isinstance(value, ModuleType) or callable(value)


def _foreign_uses(node: ast.AST, scope: Mapping[str, Any]) -> Iterator[tuple[int, str]]:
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
