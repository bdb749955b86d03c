"""The question as a sentence to fill in."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QSizePolicy, QWidget

from chancelab import Amount, InputError, YesNo
from chancelab.questions.sentences import AVERAGE_OF, CHANCE_OF, often
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play import asking
from chancelab_gui.tabs.play.clause import Clause
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, label, row, word_picker

OFTEN, AVERAGE = "often", "average"
_NARROWEST_NAME = 105


class QuestionBar(QFrame):
    """With nothing asked, it reads as the puzzle's own question.

    If it is `folded`, the condition waits behind the button `unfold`, which its owner lays out.
    """

    dismissed = Signal()

    def __init__(self, session: Session, actions: Actions, folded: bool = False) -> None:
        super().__init__()
        self._session, self._lab = session, session.lab
        self._shown: object = None
        self.setAccessibleName("Your question")
        self.lead = word_picker("The kind of question", self._pick_lead)
        self.lead.setProperty("role", "lead")
        self.question = Clause(session, self._ask, condition=False)
        self.condition = Clause(session, self._give, condition=True)
        self.clear = actions.button("clear-question", "Clear", "link")
        self.dismiss = button("Close", self.dismissed.emit, "link", "Give this room back to the story")
        self.dismiss.hide()
        self._given, self._folds = label("given"), folded
        self.unfold = button("+ Given that…", self._add_condition, "link")
        self.unfold.setParent(self)
        self.unfold.hide()
        self._first = row(self.lead, self.question)
        self._second = row(self._given, self.condition, STRETCH, self.clear, self.dismiss)
        self._first.addStretch(0)
        self._rows = row(self._first, (self._second, 1), margins=(8, 5, 14, 5))
        self._rows.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(self._rows)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.question.reshaped.connect(self._show_lead)
        for clause in (self.question, self.condition):
            clause.reshaped.connect(self._fit)
        self._lab.puzzle_changed.connect(self._forget)
        for signal in (self._lab.solved, self._lab.dragged):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def stops(self) -> list[QWidget]:
        """In the order that Tab should meet them."""
        return [self.lead, *self.question.stops, *self.condition.stops, self.clear, self.unfold]

    def _add_condition(self) -> None:
        """It starts from another measure than the one asked about, if there is one."""
        lab = self._lab
        about = lab.asked.rules.asked.formulas[lab.asked.headline.name].names
        others = [each for each in lab.puzzle.measures if each.name not in about]
        measure = (others or lab.puzzle.measures)[0]
        self._give(self.condition.usual(measure).text)
        self.condition.measure.setFocus(Qt.FocusReason.TabFocusReason)

    def take_keys(self, formula: bool = False) -> None:
        self.question.type_formula() if formula else self.question.measure.setFocus(
            Qt.FocusReason.TabFocusReason
        )

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # Before Qt 6.10, a layout cannot fix the height alone.
            self.setFixedHeight(self.sizeHint().height())
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = None  # Its type may have been enlarged meanwhile.
        self._refresh()

    def _forget(self) -> None:
        self._shown = None
        self.question.forget()
        self.condition.forget()

    def _refresh(self) -> None:
        lab, headline = self._lab, self._lab.asked.headline
        questions, given = lab.asked.inquiry
        labels = [lab.statement.labels[each.name] for each in lab.puzzle.measures]
        if self._shown == (shown := (lab.asked.inquiry, labels, self.width())):
            return
        self._shown = shown
        self.clear.setVisible(bool(lab.inquiry) and not self._folds)
        usual = headline.name if isinstance(headline, Amount | YesNo) else self.question.usual(headline).text
        self.question.show_text(questions[0] if questions else usual)
        self.condition.show_text(given)
        self._show_lead()
        if self._folds:
            self.unfold.setVisible(not given)
            for each in (self._given, self.condition):
                each.setVisible(bool(given))
        self._fit()

    def _show_lead(self) -> None:
        asked, sentence = self._lab.asked, self.question.sentence
        has_numbers = any(isinstance(each, Amount) for each in asked.measures)
        if sentence and sentence.relation in CHANCE_OF:
            chances, chosen = CHANCE_OF, sentence.relation
        else:
            chances, chosen = {OFTEN: often(sentence)}, OFTEN
        self.lead.offer(chances | ({AVERAGE: AVERAGE_OF} if has_numbers else {}))
        self.lead.select(AVERAGE if isinstance(asked.headline, Amount) else chosen)
        self.lead.fit_to_choice(1000)

    def _fit(self) -> None:
        """The measures' names give way first, and then the condition takes a line of its own."""
        clauses, margins = (self.question, self.condition), self._rows.contentsMargins()
        room = self.width() - margins.left() - margins.right() - 8 * self._rows.spacing()
        first = self.lead.width() + self.question.other_width
        second = self.fontMetrics().horizontalAdvance("given") + self.condition.other_width
        second += sum(each.sizeHint().width() for each in (self.clear, self.dismiss) if not each.isHidden())
        wanted = [each.name_width * each.isVisibleTo(self) for each in clauses]
        left = room - first - second * self.condition.isVisibleTo(self)
        least = _NARROWEST_NAME * self.fontMetrics().height() // 16
        wraps = self.isVisible() and left < sum(min(each, least) for each in wanted)
        wraps = wraps and self.condition.isVisibleTo(self)
        widths = (
            (room - first, room - second)
            if wraps
            else [max(left // 2, left - other) for other in wanted[::-1]]
        )
        for clause, width in zip(clauses, widths, strict=True):
            clause.measure.fit_to_choice(max(width, 60))
        self._rows.setDirection(
            QBoxLayout.Direction.TopToBottom if wraps else QBoxLayout.Direction.LeftToRight
        )
        self._second.setContentsMargins(8 * wraps, 0, 0, 0)
        self._first.setStretch(1, int(self.question.is_formula))
        self._first.setStretch(2, int(wraps and not self.question.is_formula))
        self._second.setStretch(1, 30 * self.condition.is_formula)
        self._rows.setStretch(0, 30 * self.question.is_formula)
        self._rows.setStretch(1, 20 if self.condition.is_formula else 1)

    def _ask(self, text: str) -> None:
        asking.ask(self._lab, text if text.strip() else self._lab.puzzle.headline.name)

    def _give(self, text: str) -> None:
        self._lab.ask(*self._lab.asked.inquiry.questions, given=text)

    def _pick_lead(self, lead: str) -> None:
        lab, headline = self._lab, self._lab.asked.headline
        if lead not in CHANCE_OF and (lead == AVERAGE) == isinstance(headline, Amount):
            return
        try:
            if lead in CHANCE_OF and (sentence := self.question.sentence):
                self._ask(sentence._replace(relation=lead).text)
            elif lead == OFTEN:
                self._ask(self.question.usual(headline).text)
            else:
                numbers = (
                    each
                    for each in (lab.asked.measure(lab.measure), *lab.asked.measures)
                    if isinstance(each, Amount)
                )
                self._ask(next(numbers).name)
        except InputError as error:
            self._session.notices.report(error)
