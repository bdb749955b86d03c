"""Reads a puzzle's code: the text of its functions, and what they refer to."""

import ast
import linecache
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeAlias

from chancelab.model.puzzle import Puzzle
from chancelab.model.remarks import CELLS, SOURCE

Located: TypeAlias = ast.expr | ast.stmt


class Excerpt(NamedTuple):
    """The text of one function, which starts at `line` of `file`."""

    name: str
    file: str
    line: int
    text: str


def rules_source(puzzle: Puzzle) -> list[Excerpt]:
    """`play`, then the functions that it calls. Needs the real puzzle, not its outline."""
    excerpts = []
    for function in functions_behind(puzzle.play):
        node = syntax_of(function)
        if node:
            lines = text_behind(function).split("\n")
            first = function.__code__.co_firstlineno
            text = "\n".join(lines[first - 1 : node.end_lineno]) + "\n"
            excerpts.append(Excerpt(function.__name__, function.__code__.co_filename, first, text))
    return excerpts


def module_text(scope: Mapping[str, Any]) -> str:
    """The text of the module with these globals; for a puzzle file, as it was when it was run."""
    return str(scope.get(SOURCE) or "".join(linecache.getlines(scope.get("__file__") or "")))


def file_text(scope: Mapping[str, Any], file: str) -> str:
    """The text in which the lines of a module's code are counted: its own, or that of one of its cells."""
    return str(scope[CELLS].get(file, "")) if CELLS in scope else module_text(scope)


def text_behind(function: Any) -> str:
    return file_text(function.__globals__, function.__code__.co_filename)


def scope_of(function: Any) -> Mapping[str, Any]:
    """Its globals, and over them what it has from the functions around it."""
    around = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # It has no value yet.
            around[name] = cell.cell_contents
    scope: dict[str, Any] = function.__globals__
    return scope | around if around else scope


@lru_cache(maxsize=16)
def parsed(text: str) -> ast.Module:
    """Shared between callers, so copy a node before changing it."""
    return ast.parse(text)


def first_line(node: ast.FunctionDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def syntax_of(function: Any, unambiguous: bool = False) -> ast.FunctionDef | ast.Lambda | None:
    """Lambdas on one line cannot be told apart: gives the first, or if `unambiguous` none."""
    code = function.__code__
    found = definitions_in(text_behind(function)).get((code.co_name, code.co_firstlineno), [])
    return found[0] if found and not (unambiguous and found[1:]) else None


@lru_cache(maxsize=16)
def definitions_in(text: str) -> dict[tuple[str, int], list[ast.FunctionDef | ast.Lambda]]:
    found: dict[tuple[str, int], list[ast.FunctionDef | ast.Lambda]] = {}
    for node in ast.walk(parsed(text)):
        if isinstance(node, ast.FunctionDef):
            found.setdefault((node.name, first_line(node)), []).append(node)
        elif isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
    return found


def is_puzzle_code(scope: Mapping[str, Any]) -> bool:
    """Whether a module's globals are those of a user's file, or of a part of a built-in puzzle."""
    return SOURCE in scope or scope.get("__name__", "").startswith(
        ("chancelab.library.", "chancelab.solvers.")
    )


def references(node: ast.AST, scope: Mapping[str, Any]) -> Iterator[tuple[ast.expr, Any]]:
    """Each global name or `module.name` under `node` with its value, in the order written."""
    local = set()
    for part in ast.walk(node):
        if isinstance(part, ast.arg):
            local.add(part.arg)
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            local.add(part.id)

    def value(part: ast.AST) -> Any:
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load) and part.id not in local:
            return scope.get(part.id)
        if isinstance(part, ast.Attribute) and isinstance(module := value(part.value), ModuleType):
            return vars(module).get(part.attr, sys.modules.get(f"{module.__name__}.{part.attr}"))
        return None

    parts = [part for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute)]
    for part in sorted(parts, key=lambda part: (part.lineno, part.col_offset)):
        if (found := value(part)) is not None:
            yield part, found


def method_calls(node: ast.AST) -> Iterator[tuple[str, str]]:
    """The owner and the method of each `owner.method(...)`."""
    for part in ast.walk(node):
        if (
            isinstance(part, ast.Call)
            and isinstance(part.func, ast.Attribute)
            and isinstance(part.func.value, ast.Name)
        ):
            yield part.func.value.id, part.func.attr


def functions_behind(*roots: Any, methods: bool = False) -> list[FunctionType]:
    """`roots` and the puzzle's functions that they call, at any remove; optionally its classes' too."""
    found: list[FunctionType] = []
    waiting = list(roots)
    while waiting:
        each = waiting.pop(0)
        kind = each if isinstance(each, type) else type(each)
        module = sys.modules.get(kind.__module__)
        if methods and module and is_puzzle_code(vars(module)):
            waiting += [member for member in vars(kind).values() if isinstance(member, FunctionType)]
        each = getattr(each, "__wrapped__", each)
        if isinstance(each, FunctionType) and each not in found and is_puzzle_code(each.__globals__):
            found.append(each)
            node = syntax_of(each)
            waiting += [value for _, value in references(node, scope_of(each))] if node else []
    return found
