"""Comprehensions and generators as functions of their own, which draw exactly where Python does."""

import ast
from typing import Any

from chancelab.runners.simulate.rewriting.building import (
    Comprehension,
    bound_in,
    call,
    names,
    refuse,
    statements,
)

_LOOPS = {
    "list": ("$result = []", "$result.append(ITEM)", "return $result"),
    "dict": ("$result = {}", "$key = KEY\n$result[$key] = ITEM", "return $result"),
    "sum": (
        "$result, $lost = 0, 0.0",
        "$result, $lost = $add_up($result, $lost, ITEM)",
        "return $summed($result, $lost)",
    ),
    "any": ("pass", "if ITEM: return True", "return False"),
    "all": ("pass", "if not ITEM: return False", "return True"),
    "next": ("pass", "return ITEM", "raise ValueError"),
    "next or": ("pass", "return ITEM", "return $otherwise"),
}


def as_function(
    kind: str,
    node: Comprehension,
    name: str,
    owner: ast.FunctionDef,
    variables: set[str],
    *otherwise: ast.expr,
) -> tuple[Any, Any]:
    """The function `name` that works out `node` for the consumer `kind`, and the call of it."""
    for part in ast.walk(node):
        if isinstance(part, ast.NamedExpr) and any(
            isinstance(other, ast.Name) and other.id == part.target.id and not _lies_in(other, node)
            for other in ast.walk(owner)
        ):
            refuse(part, ":= in a comprehension sets a variable outside it. Use a for loop")
    start, step, end = _LOOPS[kind]
    parts = {"KEY": node.key, "ITEM": node.value} if isinstance(node, ast.DictComp) else {"ITEM": node.elt}
    body = statements(step, node, **parts)
    for loop in reversed(node.generators):
        for test in reversed(loop.ifs):
            body = [ast.copy_location(ast.If(test, body, []), test)]
        body = [ast.copy_location(ast.For(loop.target, loop.iter, body, []), loop.iter)]
    given = sorted(names(node) & variables - bound_in(node))
    (definition,) = statements(
        f"def {name}({', '.join(given + ['$otherwise'] * len(otherwise))}): pass", node
    )
    definition.body = [*statements(start, node), *body, *statements(end, node)]
    return definition, call(
        name, node, *(ast.copy_location(ast.Name(each, ast.Load()), node) for each in given), *otherwise
    )


def _lies_in(part: Any, node: Any) -> bool:
    return bool(
        (node.lineno, node.col_offset)
        <= (part.lineno, part.col_offset)
        <= (node.end_lineno, node.end_col_offset)
    )
