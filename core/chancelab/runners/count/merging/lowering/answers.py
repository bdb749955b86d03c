"""Lowers what is asked of the rules, as a few more lines after their end."""

import ast
from collections.abc import Mapping
from typing import Any

from chancelab.errors import RulesError
from chancelab.model.measures import expectation
from chancelab.model.puzzle import Puzzle
from chancelab.questions.formula import Both, Either, Formula, Within
from chancelab.questions.inquiry import Asked, worked_out
from chancelab.runners.count.merging.constants import MARK
from chancelab.runners.count.merging.graph import Kind, load
from chancelab.runners.count.merging.lowering.building import Builder
from chancelab.runners.game import returns_at


def add_answers(builder: Builder, puzzle: Puzzle, asked: Asked, results: Mapping[str, str]) -> dict[str, str]:
    """Gives the variable of each question. `results` has those of the puzzle's measures."""

    def written(text: str, formula: Formula) -> ast.expr:
        """A count is compared with constants in the open, so that it can have a twin."""
        if isinstance(formula, Within) and formula.measure and formula.subject.whole:
            subject = results[formula.measure]
            passed = (
                ast.Compare(load(subject), [ast.GtE()], [builder.constant(cut)]) for cut in formula.cuts
            )
            return builder.constants.call(_turned, builder.constant(formula.below), *passed)
        if isinstance(formula, Both | Either):
            sign = ast.And() if isinstance(formula, Both) else ast.Or()
            return ast.BoolOp(sign, [written(text, part) for part in formula.parts])
        names = sorted(formula.names)

        def answer(*returned: Any) -> Any:
            values = {name: _accepted(puzzle, name, each) for name, each in zip(names, returned, strict=True)}
            return worked_out(text, formula, values, True)

        return builder.constants.call(answer, *(load(results[name]) for name in names))

    if asked.given and builder.ends:
        test = written(asked.inquiry.given, asked.given)
        builder.either(test, tuple, lambda: builder.add(Kind.REJECT, keep=True))
    added = {each.name: f"_{MARK}{MARK}q{at}" for at, each in enumerate(asked.added)}
    for text, variable in added.items():
        builder.set(variable, written(text, asked.formulas[text]))
    return added


def _turned(below: bool, *passed: Any) -> int:
    return (below + sum(map(bool, passed))) % 2


def _accepted(puzzle: Puzzle, name: str, returned: Any) -> Any:
    if type(returned) is int:  # A far state may hold one that is too large for a float.
        return returned
    measure = puzzle.measure(name)
    if (value := measure.accept(returned)) is None:
        cause = f"play returned {returned!r:.80} for {name}, which must be {expectation(measure)}."
        raise RulesError(cause, puzzle.file, returns_at(puzzle))
    return int(value) if isinstance(value, bool) else value
