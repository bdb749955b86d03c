"""Works out the LaTeX of the Explain pages, and checks that each `a = b ≈ c` in it holds.

`names` gives every symbol its value, from a letter to a phrase such as `P(\\text{heads})`. A function
takes the arguments or the subscript that follow it, or else the variables that its parameters name.
A label, `\\text{grass: }`, is the name `grass` and an equals sign.
"""

import inspect
import math
import operator
import re
from decimal import Decimal
from itertools import pairwise

ENDLESS = 120
"""Where a sum with no last term stops."""

_NUMBER = re.compile(r"\d+(\.\d+)?")
_RELATIONS = ("=", r"\approx", r"\geq", r"\leq", "<", ">")
_PRODUCTS = {
    r"\times": operator.mul,
    r"\cdot": operator.mul,
    r"\div": operator.truediv,
    "/": operator.truediv,
}
_ENDS = (*_RELATIONS, "+", "-", "{-", ")", "}", ",", r"\rceil")


def choose(n, k):
    return math.comb(n, k) if 0 <= k <= n else 0


_COMMANDS = {
    r"\frac": (2, operator.truediv),
    r"\binom": (2, choose),
    r"\sqrt": (1, math.sqrt),
    r"\ln": (1, math.log),
}


def squeezed(latex):
    """Without what only spaces things out."""
    return re.sub(r"\\left|\\right|\\quad|\\[,; ]|\{,\}|\s", "", latex)


def _applied(function, *parts):
    return lambda scope: function(*(part(scope) for part in parts))


class _Parser:
    """Each method reads a piece of the text, and gives a function from the variables to its value."""

    def __init__(self, text, names):
        self.rest, self.names = text, names
        self.roundings = []
        """How far each number read so far may lie from the one that it stands for."""

    def take(self, *options):
        found = max((option for option in options if self.rest.startswith(option)), key=len, default="")
        self.rest = self.rest[len(found) :]
        return found

    def closed(self, part, bracket):
        assert self.take(bracket), f"expected {bracket} at {self.rest!r}"
        return part

    def expression(self):
        total = (lambda scope: 0) if self.rest.startswith("-") else self.term()
        while (sign := self.take("+", "-")) or self.rest.startswith("{-"):
            total = _applied(operator.sub if sign == "-" else operator.add, total, self.term())
        return total

    def term(self):
        product = self.factor()
        while self.rest and not self.rest.startswith(_ENDS):
            product = _applied(_PRODUCTS.get(self.take(*_PRODUCTS), operator.mul), product, self.factor())
        return product

    def factor(self):
        base = self.atom()
        if self.take("^"):
            return _applied(operator.pow, base, self.atom())
        return _applied(math.factorial, base) if self.take("!") else base

    def atom(self):
        if command := self.take(*_COMMANDS):
            count, function = _COMMANDS[command]
            return _applied(function, *(self.atom() for _ in range(count)))
        if name := self.take(*self.names):
            return self.named(name)
        if bracket := self.take("(", "{"):
            return self.closed(self.expression(), ")" if bracket == "(" else "}")
        if self.take(r"\lceil"):
            return _applied(math.ceil, self.closed(self.expression(), r"\rceil"))
        if self.take(r"\sum_{"):
            return self.sum()
        if found := _NUMBER.match(self.rest):
            return self.number(self.take(found[0]))
        assert self.rest[:1].isalpha(), f"cannot read {self.rest!r}"
        return self.named(self.take(self.rest[0]))

    def number(self, digits):
        leads_power = self.rest.startswith(r"\times10^")
        if "." not in digits and not leads_power:
            return lambda scope: int(digits)
        # Trailing zeros are left off, so 0.38 has three digits at least. Before a power of ten it has two.
        shown, fewest = Decimal(digits), 2 if leads_power else 3
        index = len(self.roundings)
        self.roundings.append(0.5 * 10.0 ** min(shown.as_tuple().exponent, shown.adjusted() + 1 - fewest))
        return lambda scope: float(digits) + self.roundings[index] * (scope.get("nudged") == index)

    def named(self, name):
        function = self.names.get(name)
        if not callable(function):
            return lambda scope: scope[name]
        if self.take("_"):
            return _applied(function, self.atom())
        if self.take("("):
            arguments = [self.expression()]
            while self.take(","):
                arguments.append(self.expression())
            return _applied(function, *self.closed(arguments, ")"))
        return _applied(function, *map(operator.itemgetter, inspect.signature(function).parameters))

    def sum(self):
        letter = self.take(self.rest[0])
        first = self.closed(self.expression() if self.take("=", r"\geq") else lambda scope: 0, "}")
        last = self.atom() if self.take("^") else lambda scope: ENDLESS
        term = self.term()
        return lambda scope: sum(term(scope | {letter: n}) for n in range(first(scope), last(scope) + 1))

    def side(self):
        """The value of one side of a relation, and how far the rounding of its numbers could move it."""
        first, side = len(self.roundings), self.expression()
        value = side(self.names)
        nudged = (side(self.names | {"nudged": index}) for index in range(first, len(self.roundings)))
        return value, 1.01 * sum(abs(other - value) for other in nudged) + 1e-9 * abs(value)


def _chain(text, names):
    """Its sides, and the relations between them."""
    parser = _Parser(text, names)
    sides, relations = [parser.side()], []
    while relation := parser.take(*_RELATIONS):
        is_whole = relation == r"\approx" and parser.rest.isdigit()
        value, error = parser.side()
        relations.append(relation)
        sides.append((value, min(0.5, value / 2000) if is_whole else error))
    assert not parser.rest, f"cannot read {parser.rest!r}"
    return sides, relations


def _holds(sides, relations, within=0):
    """Sides that are called equal must all agree, neighbours or not."""
    equal = [sides[0]]
    for relation, ((before, _), (value, error)) in zip(relations, pairwise(sides), strict=True):
        if relation in ("=", r"\approx"):
            error += within * abs(value) * (relation != "=")
            if any(abs(value - other) > error + more for other, more in equal):
                return False
            equal.append((value, error))
            continue
        lead = before - value if relation in (">", r"\geq") else value - before
        if not (lead > 0 if relation in "<>" else lead >= -1e-9 * abs(value)):
            return False
        equal = [(value, error)]
    return True


def assert_holds(formula, names, equals=None, within=0):
    """`equals` is the value of a chain that has no name. `within` is the share by which ≈ may miss.

    Gives the statements that were passed over, because the condition in brackets after them is not met.
    """
    passed_over = set()
    constants = {r"\pi": math.pi, "e": math.e, r"\infty": ENDLESS}
    names = constants | {squeezed(name): value for name, value in names.items()}
    formula = re.sub(r"\\text\{([^}]*): ?\}", r"\1 =", formula).removesuffix(r"\text{ s}")
    formula, *conditions = re.split(r"\\qquad (?=\()", formula)
    for statement in re.split(r",? ?\\qquad|\\Rightarrow|[,:] \\quad", formula):
        statement, *own = re.split(r"\\quad (?=\()", statement)
        if all(_holds(*_chain(squeezed(condition)[1:-1], names)) for condition in conditions + own):
            sides, relations = _chain(squeezed(statement), names)
            if equals is not None:
                sides, relations = [(equals, 1e-9 * abs(equals)), *sides], ["=", *relations]
            values = [float(value) for value, _ in sides]
            assert relations and _holds(sides, relations, within), f"{statement} has the sides {values}"
        else:
            passed_over.add(statement)
    return passed_over
