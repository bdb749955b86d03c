"""Takes counters out of the state.

A counter is only ever added to, multiplied by what is in the state, or copied to another. While a step runs
it holds an `Affine`, which records what was done to it.
"""

import ast
import math
from fractions import Fraction
from typing import Any

import numpy as np
from gmpy2 import mpq

from chancelab.model.rational import rational
from chancelab.runners.count.merging.graph import Kind, Node, assigned, variables
from chancelab.runners.count.merging.signals import Caution, Hints, Retry

ONE = -1
"""The place of the constant term."""

_REMEMBERED = 64


def exactly(number: Any) -> Any:
    """As a whole number or an `mpq`. Raises `Retry` for what does not add up as numbers do."""
    if type(number) is int:
        return number
    if not isinstance(number, int | float | Fraction | np.int64) or not math.isfinite(number):
        raise Retry(Caution.STATE)
    value = rational(number)
    return value.numerator if value.denominator == 1 else mpq(value.numerator, value.denominator)


class Affine:
    """`terms` maps the place of each counter in the last state, and `ONE`, to its factor."""

    __slots__ = ("_sums", "terms")
    __array_ufunc__ = None

    def __init__(self, terms: dict[int, Any]) -> None:
        self.terms = {place: factor for place, factor in terms.items() if factor}
        self._sums: dict[int, Affine] = {}

    def __add__(self, other: Any) -> "Affine":
        if type(other) is int and other in self._sums:
            return self._sums[other]
        more = terms_of(other)
        total = Affine({place: self.terms.get(place, 0) + more.get(place, 0) for place in self.terms | more})
        if type(other) is int and len(self._sums) < _REMEMBERED:
            self._sums[other] = total
        return total

    def _scaled(self, factor: Any) -> "Affine":
        return Affine({place: each * factor for place, each in self.terms.items()})

    def __mul__(self, other: Any) -> "Affine":
        return self._scaled(exactly(other))

    def __truediv__(self, other: Any) -> "Affine":
        if not other:
            raise Retry(Caution.STATE)  # To fail in Python's own words.
        return self._scaled(1 / mpq(exactly(other)))

    def __neg__(self) -> "Affine":
        return self._scaled(-1)

    def __sub__(self, other: Any) -> "Affine":
        return self.__add__(-other if type(other) in (int, Affine) else Affine({ONE: -exactly(other)}))

    def __rsub__(self, other: Any) -> "Affine":
        return (-self).__add__(other)

    __radd__, __rmul__ = __add__, __mul__


def terms_of(value: Any) -> dict[int, Any]:
    return value.terms if type(value) is Affine else {ONE: exactly(value)}


def find_counters(nodes: list[Node], hints: Hints) -> set[str]:
    """The variables that are only read to set counters, as a sum of multiples."""
    found = {name for node in nodes for name in node.writes if not hints.forbid(Caution.STATE, name)}
    size = -1
    while size != (size := len(found)):
        for node in nodes:
            name, value = assigned(node) or ("", None)
            if value and name in found:
                found -= _in_the_way(value, found, name)
            elif node.kind is not Kind.END:
                found -= node.reads
    return found


def _in_the_way(node: ast.expr, counters: set[str], target: str) -> set[str]:
    """The variables that cannot be counters if `node` is to be a sum of multiples of the rest."""
    match node:
        case ast.Name():
            return set()
        case ast.UnaryOp(op=ast.USub()):
            return _in_the_way(node.operand, counters, target)
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            return _in_the_way(node.left, counters, target) | _in_the_way(node.right, counters, target)
        case ast.BinOp(op=ast.Mult()) if (
            target in variables(node.right) or not variables(node.left) & counters
        ):
            return variables(node.left) | _in_the_way(node.right, counters, target)
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            return _in_the_way(node.left, counters, target) | variables(node.right)
        case ast.IfExp():
            return variables(node.test).union(
                *(_in_the_way(each, counters, target) for each in (node.body, node.orelse))
            )
    return variables(node)
