"""The code of a measure that is a formula. It keeps tops and bottoms apart, so that a tie is a tie."""

from collections.abc import Mapping
from itertools import pairwise

from chancelab.building.code.things import Ratio, Things, enclosed, product
from chancelab.building.meaning import Number, Reading
from chancelab.parsing import normal_name
from chancelab.questions import syntax
from chancelab.questions.syntax import Part

_DIVISOR = """\
def divisor(number):
    if number == 0:
        raise ZeroDivisionError()
    return number
"""


class FormulaWriter:
    """`known` has the code of each measure so far, by its index."""

    def __init__(self, things: Things, reading: Reading, known: Mapping[int, Ratio]) -> None:
        self._things, self._page, self._reading, self._known = things, things.page, reading, known
        self._plan = things.plan
        self._is_count = reading.sort == "count"

    def ratio(self, part: Part) -> Ratio:
        match part.kind:
            case syntax.NAME:
                return self._name(part.text)
            case syntax.NUMBER:
                return self._number(self._reading.numbers[part.place])
            case syntax.NEGATIVE:
                inner = self._operand(part.parts[0])
                return inner._replace(top=f"-{enclosed(inner.top, '+-*')}")
            case syntax.COMPARISON:
                pairs = zip(pairwise(part.parts), part.text.split(), strict=True)
                return Ratio(
                    " and ".join(f"{self._side(a, b)} {sign} {self._side(b, a)}" for (a, b), sign in pairs)
                )
            case "not":
                return Ratio(f"not {enclosed(self.ratio(part.parts[0]).top, '+-*')}")
            case "and" | "or":
                return Ratio(f" {part.kind} ".join(enclosed(self.ratio(p).top, "+-*") for p in part.parts))
        left, right = map(self._operand, part.parts)
        if part.kind == "*":
            return Ratio(product(left.top, right.top), product(left.bottom, right.bottom))
        if part.kind == "/":
            self._page.helpers["divisor"] = _DIVISOR
            return Ratio(product(left.top, right.bottom), product(left.bottom, f"divisor({right.top})"))
        top = f"{product(left.top, right.bottom)} {part.kind} {product(right.top, left.bottom)}"
        return Ratio(top, product(left.bottom, right.bottom))

    def _operand(self, part: Part) -> Ratio:
        """A truth counts as 1 or 0. NumPy's own would not add up."""
        named = self._reading_of(part.text) if part.kind == syntax.NAME else None
        is_truth = named.sort == "yes-no" if named else part.kind in (syntax.COMPARISON, "and", "or")
        ratio = self.ratio(part)
        return Ratio(f"int({ratio.top})") if is_truth else ratio

    def _side(self, part: Part, other: Part) -> str:
        """One side of a comparison. A name in quotes stands for its place among those of the other side."""
        if part.kind == syntax.NUMBER:
            return self._page.field("mark", f"float({self._page.hole(self._reading.numbers[part.place])})")
        if part.kind != syntax.WORD:
            was_count, self._is_count = self._is_count, False
            value, self._is_count = self.ratio(part).value, was_count
            return enclosed(value, "/" if part.kind == syntax.NAME else "+-*/")
        named = self._reading_of(other.text)
        names = named.names if named and named.names else ("No", "Yes")
        exact = part.text in names
        place = (
            names.index(part.text) if exact else list(map(normal_name, names)).index(normal_name(part.text))
        )
        return self._page.field("value", self._page.hole(place), part.text)

    def _reading_of(self, name: str) -> Reading | None:
        return next(
            (each for each in self._plan.readings if normal_name(each.name) == normal_name(name)), None
        )

    def _name(self, name: str) -> Ratio:
        if reading := self._reading_of(name):
            return self._known[reading.index]
        for parameter in self._plan.parameters:
            if normal_name(parameter.name) == normal_name(name):
                return self._number(Number(parameter.default, parameter.name))
        return Ratio(str(name.lower() == "true"))

    def _number(self, number: Number) -> Ratio:
        """Only in a count is it sure to be whole. Elsewhere 2 and 2.5 have the same code."""
        page = self._page
        if self._is_count:
            return Ratio(page.field("number", page.hole(number)))
        if number.slider:
            top, bottom = (f"{page.hole(number)}.{part}" for part in ("numerator", "denominator"))
        else:
            top, bottom = map(page.hole, number.value.as_integer_ratio())
        return Ratio(page.field("top", top), page.field("bottom", bottom))
