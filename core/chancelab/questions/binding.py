"""Gives the names in a question their meaning for one experiment, and checks that its parts fit together."""

import operator
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from chancelab.errors import InputError, QuestionError, unknown
from chancelab.model.measures import Category, Measure, YesNo, is_whole
from chancelab.model.params import Choice, Params
from chancelab.model.puzzle import Puzzle
from chancelab.parsing import normal_name, parse_number
from chancelab.questions import syntax
from chancelab.questions.formula import (
    LARGEST,
    TURNED,
    Constant,
    Formula,
    Product,
    Quotient,
    Sum,
    Value,
    Within,
    compared,
    joined,
    solved_for,
)
from chancelab.questions.syntax import Part

_ARITHMETIC = {"+": (Sum, operator.add), "*": (Product, operator.mul), "/": (Quotient, operator.truediv)}
_MINUS_ONE = Constant(Fraction(-1))


class Term(NamedTuple):
    """A `truth` is yes or no. `words` name its values from 0 up. One that is `named` is no number."""

    formula: Formula
    truth: bool = False
    words: Sequence[str] = ()
    named: bool = False


def bind(text: str, puzzle: Puzzle, values: Params, truth: bool = False, as_written: bool = False) -> Term:
    """Raises `QuestionError`, also if the answer is to be a `truth` and is not.

    Comparisons are rearranged, unless they are wanted `as_written`.
    """
    binder, tree = _Binder(text, puzzle, values, compared if as_written else solved_for), syntax.parse(text)
    if truth:
        return Term(binder.truth(tree), True)
    term = binder.number(tree)
    return Term(binder.truth(tree), True) if term.truth and isinstance(term.formula, Constant) else term


def value_of(measure: Measure) -> Value:
    return Value(measure.name, is_whole(measure))


class _Binder:
    def __init__(self, text: str, puzzle: Puzzle, values: Params, compare: Callable[..., Within]) -> None:
        self._text, self._puzzle, self._values, self._compare = text, puzzle, values, compare

    def _mistake(self, part: Part, cause: str) -> QuestionError:
        return syntax.mistake(self._text, part.place, cause)

    def truth(self, part: Part) -> Formula:
        term = self.number(part)
        if not term.truth:
            name = part.text if part.kind == syntax.NAME else "…"
            raise self._mistake(part, f"This is a number, where yes or no is needed. Try {name} >= 1.")
        if isinstance(term.formula, Constant):
            return Within(value_of(self._puzzle.measures[0]), (), bool(term.formula.number))
        return compared(term.formula, ">=", Fraction(1)) if isinstance(term.formula, Value) else term.formula

    def number(self, part: Part) -> Term:
        term = self._term(part)
        if term.named:
            example = f"{part.text} == {syntax.in_quotes(term.words[0])}"
            raise self._mistake(part, f"{part.text} has names for its values. Compare it, as in {example}.")
        return term

    def _term(self, part: Part) -> Term:
        match part.kind:
            case syntax.NAME:
                return self._name(part)
            case syntax.NUMBER:
                try:
                    return Term(Constant(parse_number(part.text)))
                except InputError as error:
                    raise self._mistake(part, f"{error}.") from None
            case syntax.WORD:
                raise self._mistake(part, "A name in quotes can only be compared with a measure that has it.")
            case syntax.NEGATIVE:
                return Term(self._arithmetic(part, "*", _MINUS_ONE, self.number(part.parts[0]).formula))
            case syntax.COMPARISON:
                pairs = zip(part.parts, part.text.split(), part.parts[1:], strict=False)
                found = [self._comparison(*each) for each in pairs]
                return Term(reduce(lambda left, right: joined(left, right, both=True), found), True)
            case "not":
                inner = self.truth(part.parts[0])
                return Term(inner.denied() if isinstance(inner, Within) else Within(inner, (1,), True), True)
            case "and" | "or":
                left, right = map(self.truth, part.parts)
                return Term(joined(left, right, both=part.kind == "and"), True)
        left, right = (self.number(each).formula for each in part.parts)
        return Term(self._arithmetic(part, part.kind, left, right))

    def _arithmetic(self, part: Part, sign: str, left: Formula, right: Formula) -> Formula:
        if sign == "-":
            sign, right = "+", self._arithmetic(part, "*", _MINUS_ONE, right)
        if sign == "/" and right == Constant(Fraction(0)):
            raise self._mistake(part, "This divides by zero.")
        kind, work_out = _ARITHMETIC[sign]
        if not (isinstance(left, Constant) and isinstance(right, Constant)):
            return kind(left, right)
        number = work_out(left.number, right.number)
        if number and not Fraction(1, LARGEST) < abs(number) < LARGEST:
            raise self._mistake(
                part, f"This makes a number that is too {'large' if abs(number) > 1 else 'small'}."
            )
        return Constant(number)

    def _comparison(self, first: Part, sign: str, second: Part) -> Formula:
        if first.kind == syntax.WORD and second.kind != syntax.WORD:
            return self._comparison(second, TURNED.get(sign, sign), first)
        left = self._term(first)
        right = (
            Term(Constant(self._place_of(second, left))) if second.kind == syntax.WORD else self._term(second)
        )
        if left.named and right.named and tuple(left.words) != tuple(right.words):
            raise self._mistake(
                second, f"{first.text} and {second.text} have different names for their values."
            )
        if second.kind != syntax.WORD and left.named != right.named:
            self.number(first if left.named else second)
        subject, number = left.formula, right.formula
        if isinstance(subject, Constant):
            subject, sign, number = number, TURNED.get(sign, sign), subject
        if not isinstance(number, Constant):
            subject, number = self._arithmetic(first, "-", subject, number), Constant(Fraction(0))
        found = self._compare(subject, sign, number.number)
        if isinstance(subject, Constant):
            return Within(value_of(self._puzzle.measures[0]), (), found.holds(subject.number))
        return found

    def _place_of(self, word: Part, term: Term) -> Fraction:
        if not term.words:
            raise self._mistake(word, "A number cannot be compared with a name in quotes.")
        for spell in (str, normal_name):
            if spell(word.text) in (spelled := list(map(spell, term.words))):
                return Fraction(spelled.index(spell(word.text)))
        nearest = get_close_matches(word.text, term.words, n=1, cutoff=0.55)
        choices = ", ".join(map(syntax.in_quotes, nearest or term.words[:14])) + ", …" * bool(term.words[14:])
        advice = f"Did you mean {syntax.in_quotes(nearest[0])}?" if nearest else f"Choose from {choices}."
        raise self._mistake(word, f"There is no value of this name. {advice}")

    def _name(self, part: Part) -> Term:
        measures = {each.name: each for each in self._puzzle.measures}
        names = [*measures, *(each.name for each in self._puzzle.parameters)]
        alike = (
            [part.text]
            if part.text in names
            else [n for n in names if normal_name(n) == normal_name(part.text)]
        )
        if not alike and part.text.lower() in ("true", "false"):
            return Term(Constant(Fraction(part.text.lower() == "true")), True)
        if not alike:
            raise self._mistake(part, self._no_such(part.text, names))
        if (measure := measures.get(alike[0])) is None:
            return self._parameter(part, alike[0])
        if isinstance(measure, YesNo):
            return Term(value_of(measure), True, (measure.no, measure.yes))
        words = measure.names if isinstance(measure, Category) else ()
        return Term(value_of(measure), words=words, named=bool(words))

    def _no_such(self, name: str, names: list[str]) -> str:
        categories = (each for each in self._puzzle.measures if isinstance(each, Category))
        for word in (word for each in categories for word in each.names):
            if normal_name(word) == normal_name(name):
                return f"The name of a value goes in quotes: {syntax.in_quotes(word)}."
        nearest = unknown("measure", name, names)
        return (
            nearest
            if nearest.endswith("?")
            else unknown("measure", name, names[: len(self._puzzle.measures)])
        )

    def _parameter(self, part: Part, name: str) -> Term:
        value, parameter = (
            getattr(self._values, name),
            next(p for p in self._puzzle.parameters if p.name == name),
        )
        if isinstance(value, str) and isinstance(parameter, Choice):
            words = list(map(str, parameter.options))
            return Term(Constant(Fraction(words.index(value))), words=words, named=True)
        if not isinstance(value, int | float | Fraction):
            raise self._mistake(part, f"The parameter {name} is not one number.")
        return Term(
            Constant(Fraction(value) if isinstance(value, bool) else parse_number(value)),
            isinstance(value, bool),
        )
