"""The question as a sentence to fill in."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QSizePolicy

from chancelab import Amount, InputError, YesNo
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play import asking
from chancelab_gui.tabs.play.clause import Clause, word_picker
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, label, row

OFTEN, AVERAGE = "often", "average"
_LEADS = {OFTEN: "How often is", AVERAGE: "What is the average of"}
_FIXED = 720
"""About the width of all but the measures' names, in the longest sentence."""


class QuestionBar(QFrame):
    """With nothing asked, it reads as the puzzle's own question."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._lab = session, session.lab
        self._shown: object = None
        self.setAccessibleName("Your question")
        self.lead = word_picker("The kind of question", self._pick_lead)
        self.lead.setProperty("role", "lead")
        self.question = Clause(session, self._ask, condition=False)
        self.condition = Clause(session, self._give, condition=True)
        self.clear = actions.button("clear-question", "Clear", "link")
        self._row = row(
            self.lead,
            self.question,
            label("given"),
            self.condition,
            STRETCH,
            self.clear,
            margins=(8, 5, 14, 5),
        )
        self._row.setSizeConstraints(
            QLayout.SizeConstraint.SetNoConstraint, QLayout.SizeConstraint.SetFixedSize
        )
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._lab.puzzle_changed.connect(self._forget)
        self._lab.solved.connect(self._refresh)
        self._refresh()

    def take_keys(self, formula: bool = False) -> None:
        self.question.type_formula() if formula else self.question.measure.setFocus(
            Qt.FocusReason.TabFocusReason
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _forget(self) -> None:
        self._shown = None
        self.question.forget()
        self.condition.forget()

    def _refresh(self) -> None:
        lab, headline = self._lab, self._lab.asked.headline
        questions, given = lab.asked.inquiry
        zoom = self.fontMetrics().horizontalAdvance("0") / 8.2
        widest = round(min(max((self.width() / zoom - _FIXED) / 2, 0) + (118 if given else 170), 300) * zoom)
        labels = [lab.statement.labels[each.name] for each in lab.puzzle.measures]
        if self._shown == (shown := (lab.asked.inquiry, labels, widest)):
            return
        self._shown = shown
        has_numbers = any(isinstance(each, Amount) for each in lab.asked.measures)
        self.lead.offer(_LEADS if has_numbers else {OFTEN: _LEADS[OFTEN]})
        self.lead.select(AVERAGE if isinstance(headline, Amount) else OFTEN)
        self.lead.fit_to_choice(1000)
        usual = headline.name if isinstance(headline, Amount | YesNo) else self.question.usual(headline).text
        self.question.show_text(questions[0] if questions else usual, widest)
        self.condition.show_text(given, widest)
        self.clear.setVisible(bool(lab.asked.inquiry))
        self._row.setStretchFactor(self.question, 30 * self.question.is_formula)
        self._row.setStretchFactor(self.condition, 20 * self.condition.is_formula)

    def _ask(self, text: str) -> None:
        asking.ask(self._lab, text if text.strip() else self._lab.puzzle.headline.name)

    def _give(self, text: str) -> None:
        self._lab.ask(*self._lab.asked.inquiry.questions, given=text)

    def _pick_lead(self, lead: str) -> None:
        lab, headline = self._lab, self._lab.asked.headline
        if (lead == AVERAGE) == isinstance(headline, Amount):
            return
        try:
            if lead == OFTEN:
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
