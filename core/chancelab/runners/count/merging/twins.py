"""Lets a rising count be a counter although it is compared with constants, as in `flips < 3`.

The comparison is given a twin of the count, which stops just past the largest constant.
"""

import ast
import math
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from chancelab.runners.count.merging.constants import MARK, Constants
from chancelab.runners.count.merging.graph import Kind, Node, assign, assigned, load, variables

_HIGHEST = 10_000


class _Rise(NamedTuple):
    """A node that sets a variable to a constant, or to another count plus a constant that is not negative."""

    node: Node
    source: str
    amount: int


def twin_of(name: str) -> str:
    return name + "c" if MARK * 2 in name else name.replace(MARK, f"{MARK}{MARK}c")


def add_twins(nodes: list[Node], constants: Constants) -> dict[str, int]:
    """Gives each count that now has a twin, with the value at which that stops."""
    rises, tops = _rises(nodes, constants), dict[str, int]()
    for test in (part for node in nodes if node.code for part in ast.walk(node.code)):
        name, limit = _threshold(test, constants) if isinstance(test, ast.Compare) else ("", 0)
        family = [name] if name in rises and limit < _HIGHEST else []
        for each in family:
            family += {rise.source for rise in rises[each] if rise.source}.difference(family)
        if isinstance(test, ast.Compare) and any(
            r.source and r.amount for each in family for r in rises[each]
        ):
            tops |= {each: max(math.floor(limit) + 1, tops.get(each, -_HIGHEST)) for each in family}
            operands = [test.left, *test.comparators]
            test.left, *test.comparators = (load(twin_of(name)) if variables(o) else o for o in operands)
    for name, top in tops.items():
        for node, source, amount in rises[name]:
            value: ast.expr = constants.name(amount)
            value = ast.BinOp(load(twin_of(source)), ast.Add(), value) if source else value
            code = assign(twin_of(name), constants.call(min, value, constants.name(top)))
            node.next = [Node(Kind.DO, node.place, code, next=node.next)]
    return tops


def _rises(nodes: list[Node], constants: Constants) -> dict[str, list[_Rise]]:
    """The variables that are set in no other way."""
    rises: dict[str, list[_Rise]] = defaultdict(list)
    others: set[str] = set()
    for node in nodes:
        name, value = assigned(node) or ("", None)
        parts = (
            [value.left, value.right]
            if isinstance(value, ast.BinOp) and isinstance(value.op, ast.Add)
            else [value]
        )
        sources = [part.id for part in parts if isinstance(part, ast.Name) and variables(part)]
        amounts = [amount for part in parts if type(amount := constants.value(part)) is int]
        if (
            len(sources) + len(amounts) == len(parts)
            and not sources[1:]
            and (sum(amounts) >= 0 or not sources)
        ):
            rises[name].append(_Rise(node, "".join(sources), sum(amounts)))
        elif node.method != "forget":
            names = (part for part in ast.walk(node.code or ast.Pass()) if isinstance(part, ast.Name))
            others.update([part.id for part in names if not isinstance(part.ctx, ast.Load)], node.targets)
    others.add("")
    while others:
        rises = {name: found for name, found in rises.items() if name not in others}
        others = {
            name for name, found in rises.items() if any(r.source and r.source not in rises for r in found)
        }
    return dict(rises)


def _threshold(test: ast.Compare, constants: Constants) -> tuple[str, float]:
    operands = [test.left, *test.comparators]
    names = [each.id for each in operands if isinstance(each, ast.Name) and variables(each)]
    limits = [value for each in operands if type(value := constants.value(each)) in (int, float, Fraction)]
    is_numeric = not any(isinstance(each, ast.Is | ast.IsNot) for each in test.ops)
    if (
        is_numeric
        and len(names) == 1
        and len(limits) == len(operands) - 1
        and all(map(math.isfinite, limits))
    ):
        return names[0], max(limits)
    return "", 0
