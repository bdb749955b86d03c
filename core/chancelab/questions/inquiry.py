"""What is asked of an experiment: as text, and bound to its measures and parameters."""

import copy
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from chancelab.errors import QuestionError
from chancelab.model.measures import Amount, Count, Measure, YesNo
from chancelab.model.params import Params
from chancelab.model.puzzle import Puzzle
from chancelab.parsing import normal_name
from chancelab.questions.binding import bind, value_of
from chancelab.questions.formula import Formula, Value, Values, Within, substituted
from chancelab.questions.syntax import parse

MAX_QUESTIONS = 8


class Inquiry(NamedTuple):
    """The first of the `questions` is the headline. Trials that do not meet `given` are set aside."""

    questions: tuple[str, ...] = ()
    given: str = ""

    def __bool__(self) -> bool:
        return bool(self.questions or self.given)

    def adding(self, *questions: str, given: str = "") -> "Inquiry":
        """New questions come first, and a new condition must hold as well as the old."""
        for text in (*questions, given):
            if not isinstance(text, str):
                raise QuestionError(f'A question is text, such as "rounds >= 10", not {text!r:.40}.')
        conditions = list(dict.fromkeys(filter(None, [self.given, given.strip()])))
        for text in conditions[1:]:
            parse(text)  # By itself, as brackets round it could hide a mistake.
        both = " and ".join(f"({each})" for each in conditions) if conditions[1:] else "".join(conditions)
        return Inquiry(tuple(dict.fromkeys([*map(str.strip, questions), *self.questions])), both)


class Asked:
    """Attributes:
    added: A measure for each question that is more than the name of one of the puzzle's.
    formulas: What each measure is, the puzzle's own too.
    leading: The names of the measures that the questions stand for, in their order.
    given: The condition, if there is one.
    """

    def __init__(self, puzzle: Puzzle, values: Params, inquiry: Inquiry) -> None:
        if len(inquiry.questions) > MAX_QUESTIONS:
            raise QuestionError(f"An experiment may be asked {MAX_QUESTIONS} questions at once, and no more.")
        self.inquiry, self.added, self.leading = inquiry, list[Measure](), list[str]()
        self.formulas: dict[str, Formula] = {each.name: value_of(each) for each in puzzle.measures}
        self._bind = partial(bind, puzzle=puzzle, values=values)
        self._written: dict[str, Formula] = {}
        for text in inquiry.questions:
            term = bind(text, puzzle, values)
            if isinstance(term.formula, Value) and normal_name(text) == normal_name(term.formula.name):
                self.leading.append(term.formula.name)
                continue
            kind = YesNo if term.truth else Count if term.formula.whole else Amount
            self.added.append(kind(text))
            self.leading.append(text)
            self.formulas[text] = term.formula
            self._written[text] = term.formula
            if term.truth and inquiry.questions[1:]:  # It may be about the values of another question.
                written = bind(text, puzzle, values, as_written=True).formula
                others = (bind(other, puzzle, values).formula for other in inquiry.questions)
                if isinstance(written, Within) and written.subject in others:
                    self._written[text] = written
        self.given = bind(inquiry.given, puzzle, values, truth=True).formula if inquiry.given else None

    def ranged(self, name: str) -> tuple[str, Within | None]:
        """For a question that asks whether another measure is in some ranges: its name, and those."""
        formula = self._written.get(name)
        if not isinstance(formula, Within):
            return "", None
        subject = next((other for other, each in self.formulas.items() if each == formula.subject), "")
        return subject, formula if subject else None

    def adding(self, measure: Measure, formula: Formula) -> "Asked":
        """With one more question, which has no text."""
        more = copy.copy(self)
        more.added, more.formulas = [*self.added, measure], {**self.formulas, measure.name: formula}
        return more

    def in_terms_of(self, texts: Mapping[str, str]) -> "Asked":
        """With each of these measures replaced by its formula."""
        formulas, other = {name: self._bind(text).formula for name, text in texts.items()}, copy.copy(self)
        other.formulas = {name: substituted(each, formulas) for name, each in self.formulas.items()}
        other.given = self.given and substituted(self.given, formulas)
        return other

    def answer(
        self, values: Values, exact: bool = False, trial: int | None = None
    ) -> Mapping[str, Any] | None:
        """One trial's measures with the answers added. None if it is set aside."""
        if self.given and not worked_out(self.inquiry.given, self.given, values, exact, trial):
            return None
        names = (each.name for each in self.added)
        return {**values, **{n: worked_out(n, self.formulas[n], values, exact, trial) for n in names}}


def worked_out(text: str, formula: Formula, values: Values, exact: bool, trial: int | None = None) -> Any:
    """Raises `QuestionError` where the formula has no value."""
    try:
        value = formula.value(values, exact)
        if not exact:
            float(value)
    except ArithmeticError as error:
        is_zero = isinstance(error, ZeroDivisionError)
        what = "divides by zero" if is_zero else "makes a number that is too large"
        where = " and ".join(f"{name} is {values[name]!s:.20}" for name in sorted(formula.names))
        advice = " A condition can set such trials aside." if is_zero else ""
        raise QuestionError(
            f"“{text}” {what} {f'in trial {trial:,}, ' if trial else ''}where {where}.{advice}"
        ) from None
    return value
