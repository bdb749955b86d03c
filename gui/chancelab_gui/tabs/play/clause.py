"""One half of the question bar: a sentence about one measure, or a formula."""

import math
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from chancelab import Category, InputError, QuestionError, YesNo
from chancelab.model.measures import Measure
from chancelab.parsing import normal_name, number_text, parse_number
from chancelab.questions import sentences
from chancelab.questions.sentences import Sentence
from chancelab.questions.syntax import MAX_LENGTH
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.asking import written
from chancelab_gui.widgets.basics import label, row, set_tip, word_picker
from chancelab_gui.widgets.field import Field

ANYTHING, FORMULA = "", "="
_WIDEST_VALUE = 200
_HELP = 'Measures, parameters, numbers, "names" in quotes, + - * /, comparisons, and, or, not.'


class Clause(QWidget):
    """`chosen` gets the text of each new choice, and may raise `InputError`. A `condition` may be empty."""

    reshaped = Signal()

    def __init__(self, session: Session, chosen: Callable[[str], object], condition: bool) -> None:
        super().__init__()
        self._session, self._chosen, self._condition = session, chosen, condition
        self._text, self._typing = "", False
        self.name_width = self.other_width = 0
        self._sentence: Sentence | None = None
        what = "condition" if condition else "question"
        self.measure = word_picker(f"The measure of the {what}", self._pick_measure)
        self.relation = word_picker(f"What the {what} asks of it", self._pick_relation)
        self.value = word_picker(f"The value in the {what}", lambda name: self._choose(first=name))
        self.first = Field(f"The number in the {what}", lambda text: self._enter(first=text), self._complain)
        self.second = Field(
            f"The second number in the {what}", lambda text: self._enter(second=text), self._complain
        )
        self.formula = Field(f"The {what} as a formula", self._enter_formula, self._complain)
        self.formula.setMaxLength(20 * MAX_LENGTH)  # One that is too long is refused, and not cut short.
        self.formula.setMinimumWidth(110)
        for field in (self.first, self.second):
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._and = label("and")
        self.setLayout(
            row(
                self.measure, self.relation, self.value, self.first, self._and, self.second, (self.formula, 1)
            )
        )

    @property
    def stops(self) -> list[QWidget]:
        return [self.measure, self.relation, self.value, self.first, self.second, self.formula]

    @property
    def is_formula(self) -> bool:
        return self._typing or (bool(self._text) and self._sentence is None)

    @property
    def sentence(self) -> Sentence | None:
        """None while it shows a formula, or nothing."""
        return None if self.is_formula else self._sentence

    def show_text(self, text: str) -> None:
        """This sets `name_width`, which the measure's name would like, and `other_width` for the rest."""
        lab = self._session.lab
        self._typing = self._typing and (text == self._text or self.formula.hasFocus())
        is_new, self._text = text != self._text, text
        self._sentence = sentences.sentence_of(text, lab.puzzle) if text else None
        labels = {each.name: lab.statement.labels[each.name] for each in lab.puzzle.measures}
        names = {each.name: sentences.mentioned(each, labels[each.name]) for each in lab.puzzle.measures}
        self.measure.offer(
            {**({ANYTHING: "anything"} if self._condition else {}), **names, FORMULA: "a formula"}
        )
        sentence = self.sentence
        self.measure.select(FORMULA if self.is_formula else sentence.measure.name if sentence else ANYTHING)
        is_named = sentence is not None and isinstance(sentence.measure, Category)
        operands = sentences.operands(sentence.relation) if sentence and not is_named else 0
        in_the_lead = (sentences.AVERAGE, *(() if self._condition else sentences.CHANCE_OF))
        has_relation = sentence is not None and sentence.relation not in in_the_lead
        if sentence and has_relation:
            relations = (
                each for each in sentences.relations_of(sentence.measure) if each != sentences.AVERAGE
            )
            self.relation.offer(
                {
                    each: sentences.relation_words(sentence.measure, each, self._condition)
                    for each in relations
                }
            )
            self.relation.select(sentence.relation)
        if sentence and isinstance(sentence.measure, Category):
            self.value.offer({name: name for name in sentence.measure.names})
            self.value.select(sentence.first)
        for field, value in (
            (self.first, sentence and sentence.first),
            (self.second, sentence and sentence.second),
            (self.formula, text),
        ):
            if is_new or not (field.invalid or field.isModified()):
                field.show_value(value or "")
        for field in (self.first, self.second):
            field.ensurePolished()
            field.setFixedWidth(
                max(field.fontMetrics().horizontalAdvance(each) for each in (field.text()[:12], "0000")) + 24
            )
        for picker in (self.measure, self.relation, self.value):
            picker.fit_to_choice(_WIDEST_VALUE if picker is self.value else 1000)
        shown = {
            self.relation: has_relation,
            self.value: is_named,
            self.first: operands > 0,
            self._and: operands > 1,
            self.second: operands > 1,
            self.formula: self.is_formula,
        }
        for widget, is_shown in shown.items():
            if widget.isHidden() == is_shown:
                widget.setVisible(is_shown)
        widths = (each.minimumWidth() or each.sizeHint().width() for each in shown if shown[each])
        self.name_width, self.other_width = self.measure.width(), sum(width + 6 for width in widths)
        if self.is_formula:
            set_tip(self.formula, f"{_HELP}\nMeasures: {', '.join(labels)}")
            self.formula.setPlaceholderText(", ".join(labels))

    def forget(self) -> None:
        """Drop whatever is half typed."""
        self._typing, self._text = False, "\n"

    def type_formula(self) -> None:
        self._typing = True
        self._show_again()
        self.formula.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def usual(self, measure: Measure) -> Sentence:
        """A sentence to start from: that a number is past its middle."""
        if isinstance(measure, YesNo | Category):
            return Sentence(
                measure,
                sentences.relations_of(measure)[0],
                measure.names[0] if isinstance(measure, Category) else "",
            )
        lab, run = self._session.lab, self._session.tally.run
        axis, law = lab.solution.axes.get(measure.name), lab.solution.laws.get(measure.name)
        if axis is None:
            return Sentence(measure, sentences.AT_LEAST, "1", "2")
        middle = axis.low + axis.width * (axis.bars // 3)
        if law and not lab.hidden:
            middle = law.percentiles.get(50, middle)
        elif run and run[measure.name].finished and not lab.hidden:
            middle = run[measure.name].median
        start = axis.low + axis.width * min(
            math.floor((middle - axis.low) / axis.width + 1e-9) + 1, axis.bars - 1
        )
        return Sentence(measure, sentences.AT_LEAST, written(start), written(start + axis.width))

    def _pick_measure(self, name: str) -> None:
        if name == FORMULA:
            self.type_formula()
            return
        self._typing = False
        sentence = self.usual(self._session.lab.puzzle.measure(name)) if name else None
        is_average = self._sentence and self._sentence.relation == sentences.AVERAGE
        if sentence and is_average and sentences.AVERAGE in sentences.relations_of(sentence.measure):
            sentence = sentence._replace(relation=sentences.AVERAGE)
        self._say(sentence.text if sentence else "")

    def _pick_relation(self, relation: str) -> None:
        assert self._sentence
        second, axis = self._sentence.second, self._session.lab.solution.axes.get(self._sentence.measure.name)
        with suppress(InputError):
            second = second or written(
                float(parse_number(self._sentence.first)) + (axis.width if axis else 1)
            )
        self._choose(relation=relation, second=second or self._sentence.first)

    def _choose(self, **parts: str) -> None:
        assert self._sentence
        self._say(self._sentence._replace(**parts).text)  # type: ignore[arg-type]

    def _say(self, text: str) -> None:
        try:
            self._chosen(text)
        except InputError as error:
            self._complain(str(error))
        self._show_again()

    def _show_again(self) -> None:
        self.show_text(self._text)
        self.reshaped.emit()

    def _enter(self, **typed: str) -> None:
        """A number, or the name of a parameter."""
        if self._sentence is None:
            return
        ((key, text),) = typed.items()
        puzzle = self._session.lab.puzzle
        names = {normal_name(each.name) for some in (puzzle.parameters, puzzle.measures) for each in some}
        if not (text.strip().isidentifier() and normal_name(text.strip()) in names):
            try:
                text = number_text(parse_number(text))
            except InputError as error:
                raise InputError(f"The question needs a number here: {error}.") from None
        sentence = self._sentence._replace(**{key: text.strip()})  # type: ignore[arg-type]
        ends = [sentence.first, sentence.second]
        is_range = sentences.operands(sentence.relation) == 2 and not any(
            each.isidentifier() for each in ends
        )
        if is_range and parse_number(ends[0]) > parse_number(ends[1]):  # The other end gives way.
            sentence = sentence._replace(first=text, second=text)
        self._chosen(sentence.text)

    def _enter_formula(self, text: str) -> None:
        try:
            self._chosen(text)
        except QuestionError as error:
            if error.place is not None:
                self.formula.setCursorPosition(error.place + len(text) - len(text.lstrip()))
            lab = self._session.lab
            for each in lab.puzzle.measures:
                words = lab.statement.labels[each.name]
                if " " in words and words.casefold() in text.casefold():
                    raise QuestionError(f"In a formula, “{words}” is written {each.name}.") from None
            raise

    def _complain(self, problem: str) -> None:
        self._session.notices.show(Notice(problem, is_error=True) if problem else None)
