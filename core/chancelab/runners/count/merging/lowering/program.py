"""Lowers a puzzle's `play`."""

import ast
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from chancelab.model.decisions import Offer
from chancelab.model.puzzle import Puzzle
from chancelab.questions.inquiry import Asked
from chancelab.runners.count.merging.constants import MARK, Constants
from chancelab.runners.count.merging.graph import Kind, Place, Program
from chancelab.runners.count.merging.lowering.answers import add_answers
from chancelab.runners.count.merging.lowering.building import Sink
from chancelab.runners.count.merging.lowering.scopes import Scope, TheTrial
from chancelab.runners.count.merging.lowering.statements import Statements
from chancelab.runners.count.merging.signals import Hints, Unmergeable
from chancelab.runners.game import read_outcome
from chancelab.runners.source_code import functions_behind, references, scope_of, syntax_of


def lowered(
    puzzle: Puzzle,
    game: Any,
    asked: Asked,
    choose: Callable[[Offer], int] | None,
    hints: Hints,
    labels: dict[Hashable, int],
) -> Program:
    """Raises `Retry` or `Unmergeable`."""
    constants = Constants()
    for function in functions_behind(puzzle.play, methods=True):
        if node := syntax_of(function):
            constants.share([value for _, value in references(node, scope_of(function))])
    builder = Statements(constants, hints, labels, Place(puzzle.file, puzzle.line or 0, ""))
    builder.choose = choose
    definition = builder.definition_of(puzzle.play)
    names = [each.arg for each in definition.args.posonlyargs + definition.args.args] if definition else []
    if not definition or len(names) < 2:
        raise Unmergeable("play is not a plain function")
    play: Any = puzzle.play
    constants.namespace["__builtins__"] |= play.__builtins__
    results = {measure.name: f"_{MARK}{MARK}m{at}" for at, measure in enumerate(puzzle.measures)}
    arguments = builder.defaults_of(play, definition) | {
        names[0]: TheTrial(),
        names[1]: builder.constant(game),
    }
    sink = Sink(partial(_store_results, builder, puzzle, results))
    try:
        builder.run(definition, Scope(play, builder.label(None, definition)), arguments, sink)
    except RecursionError:
        raise Unmergeable("the rules are nested too deeply") from None
    results |= add_answers(builder, puzzle, asked, results)
    builder.add(Kind.END, keep=True)
    return Program(builder.start, constants, results)


def _store_results(builder: Statements, puzzle: Puzzle, results: dict[str, str], value: ast.expr) -> None:
    """Each measure gets a statement of its own if it can, so that a slice may leave out the others."""
    parts = _parts(builder, value, list(results))
    if parts is None:
        measures = builder.held(builder.constants.call(partial(read_outcome, puzzle), value))
        parts = {name: ast.Subscript(measures, builder.constant(name), ast.Load()) for name in results}
    for name, part in parts.items():
        builder.set(results.get(name) or builder.temp(), part)


def _parts(builder: Statements, value: ast.expr, names: list[str]) -> dict[str, ast.expr] | None:
    """In the order in which they are worked out."""
    if any(isinstance(part, ast.Starred) for part in ast.iter_child_nodes(value)):
        return None
    if isinstance(value, ast.Tuple):
        return dict(zip(names, value.elts, strict=True)) if len(value.elts) == len(names) else None
    kind = builder.constants.value(value.func) if isinstance(value, ast.Call) else None
    if isinstance(value, ast.Call) and isinstance(kind, type) and kind.__bases__ == (tuple,):
        fields = list(getattr(kind, "_fields", ()))
        given = fields[: len(value.args)] + [str(each.arg) for each in value.keywords]
        parts = [*value.args, *(each.value for each in value.keywords)]
        fits = sorted(given) == sorted(fields) and len(parts) == len(given) and set(names) <= set(fields)
        return dict(zip(given, parts, strict=True)) if fits else None
    return {names[0]: value} if len(names) == 1 else None
