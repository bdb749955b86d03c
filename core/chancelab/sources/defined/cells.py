"""Finds the text that a live function was made from, and compiles it again as a puzzle file would be."""

import __future__

import ast
import dis
import inspect
import sys
from bisect import bisect_left
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from chancelab.runners.adjusting import Adjuster
from chancelab.runners.source_code import definitions_in, parsed

_FUTURE = __future__.annotations.compiler_flag
_FILLERS = {"PUSH_NULL", "NOP", "EXTENDED_ARG", "NOT_TAKEN"}
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


class Written(NamedTuple):
    """Where a function is written. `place` tells it from others of its name that start on the same line."""

    text: str
    nodes: list[ast.FunctionDef | ast.Lambda]
    place: int


def cell_name(file: str) -> str:
    """What IPython's own messages call a cell, such as "Cell In[3]". Any other file keeps its name."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    naming = getattr(getattr(shell, "compile", None), "format_code_name", None)
    return " ".join((naming and naming(file)) or [file])


def written(code: CodeType) -> Written | None:
    """None if Python has kept no text, or if the text is no longer that of `code`."""
    with suppress(OSError, SyntaxError, ValueError, IndexError, RecursionError):
        text = "".join(inspect.findsource(code)[0])
        nodes = definitions_in(text).get((code.co_name, code.co_firstlineno), [])
        asserts = {
            line
            for node in nodes
            for part in ast.walk(node)
            if isinstance(part, ast.Assert) and "@pytest_ar" in _names_in(code)  # pytest rewrites them.
            for line in range(part.lineno, (part.end_lineno or 0) + 1)
        }
        for place, each in enumerate(_namesakes(code, _plain(text, code.co_flags & _FUTURE))):
            if nodes and _doings(each, asserts) == _doings(code, asserts):
                return Written(text, nodes, place)
    return None


def adjusted_code(code: CodeType, found: Written, file: str, module: str) -> CodeType:
    """`code` as it would be in a puzzle file with the text `module`. Messages place it in `file`."""
    try:
        whole = _adjusted(found.text, file, module, code.co_flags & _FUTURE)
    except RecursionError:  # As for a file that is nested too deeply to be rewritten.
        whole = _compile(found.text, file, code.co_flags & _FUTURE)
    return _namesakes(code, whole)[found.place]


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """With those of the functions inside it."""
    return (each for part in _within(code) for each in dis.get_instructions(part))


def renamed(code: CodeType, file: str) -> CodeType:
    inner = (renamed(each, file) if isinstance(each, CodeType) else each for each in code.co_consts)
    return code.replace(co_filename=file, co_consts=tuple(inner))


def _compile(source: str | ast.Module, file: str, flags: int) -> CodeType:
    code: CodeType = compile(source, file, "exec", flags | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    return code


@lru_cache(maxsize=16)
def _plain(text: str, flags: int) -> CodeType:
    return _compile(text, "<cell>", flags)


@lru_cache(maxsize=16)
def _adjusted(text: str, file: str, module: str, flags: int) -> CodeType:
    return _compile(ast.fix_missing_locations(Adjuster(parsed(module)).visit(ast.parse(text))), file, flags)


def _within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for part in code.co_consts:
        yield from _within(part) if isinstance(part, CodeType) else ()


def _names_in(code: CodeType) -> set[str]:
    return {name for part in _within(code) for name in part.co_names}


def _namesakes(code: CodeType, whole: CodeType) -> list[CodeType]:
    key = code.co_qualname, code.co_firstlineno
    return [each for each in _within(whole) if (each.co_qualname, each.co_firstlineno) == key]


def _doings(code: CodeType, skipped: Container[int]) -> list[Any]:
    """Its instructions, without what depends on whether a cell is compiled whole or in pieces."""
    kept = [
        each
        for each in dis.get_instructions(code)
        if each.opname not in _FILLERS and not (each.positions and each.positions.lineno in skipped)
    ]
    offsets = [each.offset for each in kept]

    def argument(each: dis.Instruction) -> Any:
        if each.opcode in _JUMPS:
            return bisect_left(offsets, each.argval)
        if isinstance(each.argval, CodeType):
            return _doings(each.argval, skipped)
        return each.argval if isinstance(each.argval, frozenset) else repr(each.argval)

    steps = [(each.opname.replace("LOAD_METHOD", "LOAD_ATTR"), argument(each)) for each in kept]
    return [code.co_varnames[: code.co_argcount + code.co_kwonlyargcount], code.co_freevars, *steps]
