"""What a question means: a small tree over one trial's measures, which every runner works out alike.

Floats stand for the numbers that were meant, so two that agree to 13 digits are equal: 0.1 + 0.2 is 0.3.
Whole numbers are compared as they are.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, TypeAlias

from chancelab.model.axis import Axis
from chancelab.model.rational import rational

ROUNDING = 1e-13
MOST_ROUNDING = 0.25
LARGEST = 10**300
TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}

Values: TypeAlias = Mapping[str, Any]


def blur(number: Any) -> float:
    """How far from `number` another may be, and still be equal to it."""
    return min(ROUNDING * abs(float(number)), MOST_ROUNDING)


class Formula:
    """`value` raises `ArithmeticError` where there is none. If `exact`, it works in fractions."""

    @property
    def parts(self) -> tuple["Formula", ...]:
        return ()

    @cached_property
    def whole(self) -> bool:
        return all(part.whole for part in self.parts)

    @property
    def names(self) -> frozenset[str]:
        """Those of the measures that it reads."""
        return frozenset().union(*(part.names for part in self.parts))

    def value(self, values: Values, exact: bool = False) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Value(Formula):
    name: str
    is_whole: bool

    @cached_property
    def whole(self) -> bool:
        return self.is_whole

    @property
    def names(self) -> frozenset[str]:
        return frozenset([self.name])

    def value(self, values: Values, exact: bool = False) -> Any:
        value = values[self.name]
        return rational(value) if exact and isinstance(value, float) else value


@dataclass(frozen=True)
class Constant(Formula):
    number: Fraction

    @cached_property
    def whole(self) -> bool:
        return self.number.denominator == 1

    def value(self, values: Values, exact: bool = False) -> Any:
        return self.number.numerator if self.whole else self.number if exact else float(self.number)


@dataclass(frozen=True)
class Operation(Formula):
    left: Formula
    right: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return self.left, self.right


def _finite(number: Any) -> Any:
    if isinstance(number, float) and not math.isfinite(number):
        raise OverflowError
    return number


class Sum(Operation):
    def value(self, values: Values, exact: bool = False) -> Any:
        added = self.right.value(values, exact)
        total = _finite(self.left.value(values, exact) + added)
        return total if self.whole or abs(total) > blur(added) else total - total


class Product(Operation):
    def value(self, values: Values, exact: bool = False) -> Any:
        return _finite(self.left.value(values, exact) * self.right.value(values, exact))


class Quotient(Operation):
    @cached_property
    def whole(self) -> bool:
        return False

    def value(self, values: Values, exact: bool = False) -> Any:
        top, bottom = self.left.value(values, exact), self.right.value(values, exact)
        return _finite((Fraction(top) if exact and isinstance(top, int) else top) / bottom)


class Both(Operation):
    """The right side is not looked at where the left decides, so the left may guard a division."""

    def value(self, values: Values, exact: bool = False) -> Any:
        return self.left.value(values, exact) and self.right.value(values, exact)


class Either(Operation):
    def value(self, values: Values, exact: bool = False) -> Any:
        return self.left.value(values, exact) or self.right.value(values, exact)


@dataclass(frozen=True)
class Within(Formula):
    """Whether a number is in a set of ranges. The answer is `below` at first, and turns at each of `cuts`.

    Every comparison is one of these, so a changed threshold or sign changes no more than numbers.
    """

    subject: Formula
    cuts: tuple[float, ...]
    below: bool

    @property
    def parts(self) -> tuple[Formula, ...]:
        return (self.subject,)

    @cached_property
    def whole(self) -> bool:
        return True

    @property
    def measure(self) -> str:
        """The name of the subject, if that is a measure and no more."""
        return self.subject.name if isinstance(self.subject, Value) else ""

    def holds(self, number: Any) -> bool:
        return self.below != bool(bisect_right(self.cuts, number) % 2)

    def value(self, values: Values, exact: bool = False) -> Any:
        return int(self.holds(self.subject.value(values, exact and not self.measure)))

    @property
    def ranges(self) -> list[tuple[float, float]]:
        """Where it holds: from each first number up to, but without, the second."""
        ends = [-math.inf, *self.cuts, math.inf][not self.below :]
        return list(zip(ends[::2], ends[1::2], strict=False))

    def among(self, others: list[tuple[float, float]] | None) -> list[tuple[float, float]]:
        """The parts of `ranges` that lie within the others, if there are any."""
        if others is None:
            return self.ranges
        shared = ((max(low, start), min(high, end)) for low, high in self.ranges for start, end in others)
        return [(low, high) for low, high in shared if low < high]

    def denied(self) -> "Within":
        return Within(self.subject, self.cuts, not self.below)


@dataclass(frozen=True)
class Cell(Operation):
    """The number of the cell of a two-way table, row by row. It is for counting, and is not compiled."""

    axes: tuple[Axis, Axis]

    @cached_property
    def whole(self) -> bool:
        return True

    def value(self, values: Values, exact: bool = False) -> Any:
        pairs = zip(self.axes, self.parts, strict=True)
        row, column = (
            axis.slot(float(part.value(values, exact and not isinstance(part, Value))))
            for axis, part in pairs
        )
        return row * (self.axes[1].bars + 2) + column


def compared(subject: Formula, sign: str, number: Fraction) -> Within:
    """`subject sign number`."""
    if subject.whole:
        first, past = math.ceil(number), math.floor(number) + 1
        cuts: tuple[float, float] = first, past
    else:
        cuts = float(number) - blur(number), math.nextafter(float(number) + blur(number), math.inf)
    wanted = {"<": cuts[:1], ">=": cuts[:1], "<=": cuts[1:], ">": cuts[1:]}.get(sign)
    return Within(subject, wanted or (cuts if cuts[0] < cuts[1] else ()), sign in ("<", "<=", "!="))


def solved_for(subject: Formula, sign: str, number: Fraction) -> Within:
    """As `compared`, with a sum of multiples rearranged so that nothing is rounded that need not be."""
    terms = linear_terms(subject) or {}
    factors = {leaf: terms[leaf.name] for leaf in _leaves(subject) if terms.get(leaf.name)}
    rest = number - terms.get("", 0)
    if len(factors) == 1:
        ((leaf, factor),) = factors.items()
        if abs(rest / factor) < LARGEST:
            return compared(leaf, sign if factor > 0 else TURNED.get(sign, sign), rest / factor)
    scale = math.lcm(*(factor.denominator for factor in factors.values()))
    if factors and not subject.whole and all(leaf.whole for leaf in factors) and scale < 2**32:
        products: list[Formula] = [
            Product(Constant(factor * scale), leaf) for leaf, factor in factors.items()
        ]
        return compared(reduce(Sum, products), sign, rest * scale)
    return compared(subject, sign, number)


def _leaves(formula: Formula) -> list[Value]:
    return (
        [formula]
        if isinstance(formula, Value)
        else [leaf for part in formula.parts for leaf in _leaves(part)]
    )


def joined(left: Formula, right: Formula, both: bool) -> Formula:
    """`left and right`, or `left or right`. Two sets of ranges of one number become one."""
    for fixed, other in ((left, right), (right, left)):
        if isinstance(fixed, Within) and not fixed.cuts and isinstance(other, Within):
            return other if fixed.below == both else Within(other.subject, (), fixed.below)
    if not (isinstance(left, Within) and isinstance(right, Within) and left.subject == right.subject):
        return Both(left, right) if both else Either(left, right)
    combine = all if both else any
    below = before = combine((left.below, right.below))
    cuts = []
    for cut in sorted({*left.cuts, *right.cuts}):
        if before != (before := combine((left.holds(cut), right.holds(cut)))):
            cuts.append(cut)
    return Within(left.subject, tuple(cuts), below)


def substituted(formula: Formula, others: Mapping[str, Formula]) -> Formula:
    """With other formulas in place of some measures."""
    parts = [substituted(part, others) for part in formula.parts]
    if isinstance(formula, Within):
        no, yes = formula.holds(0), formula.holds(1)
        if isinstance(inner := parts[0], Within):
            return Within(inner.subject, inner.cuts if no != yes else (), yes if inner.below else no)
        return replace(formula, subject=inner)
    if isinstance(formula, Both | Either):
        return joined(parts[0], parts[1], both=isinstance(formula, Both))
    if isinstance(formula, Operation):
        return replace(formula, left=parts[0], right=parts[1])
    return others.get(formula.name, formula) if isinstance(formula, Value) else formula


def linear_terms(formula: Formula) -> dict[str, Fraction] | None:
    """Measure → factor, with the constant under "", if the formula is a sum of multiples."""
    if isinstance(formula, Value):
        return {formula.name: Fraction(1)}
    if isinstance(formula, Constant):
        return {"": formula.number}
    if not isinstance(formula, Sum | Product | Quotient):
        return None
    left, right = map(linear_terms, formula.parts)
    if left is None or right is None:
        return None
    if isinstance(formula, Sum):
        return {name: left.get(name, Fraction(0)) + right.get(name, 0) for name in left | right}
    if isinstance(formula, Product) and set(left) == {""}:
        left, right = right, left
    if set(right) != {""} or (isinstance(formula, Quotient) and not right[""]):
        return None
    factor = right[""] if isinstance(formula, Product) else 1 / right[""]
    return {name: each * factor for name, each in left.items()}
