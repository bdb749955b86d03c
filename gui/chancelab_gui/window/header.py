"""The puzzle's title, rules and question."""

import html

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from chancelab.building.storing import is_built_ref
from chancelab.questions.sentences import plain_question
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import column, label, row, set_tip


class _Note(QLabel):
    """Two lines at most, so that it never pushes the cards down. Its tip has all of it."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._text = ""
        self.setProperty("role", "hint")
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_text(self, text: str) -> None:
        self._text = text
        set_tip(self, text)
        metrics, room = self.fontMetrics(), 2 * self.width()
        wrapped = QRect(0, 0, self.width(), 1000), Qt.TextFlag.TextWordWrap
        while metrics.boundingRect(*wrapped, text).height() > 2.5 * metrics.lineSpacing() and room > 0:
            text, room = metrics.elidedText(self._text, Qt.TextElideMode.ElideRight, room), room - 20
        by_sentence = text.replace(". ", ".\n", 1)
        heights = {metrics.boundingRect(*wrapped, each).height() for each in (text, by_sentence)}
        self.setText(by_sentence if len(heights) == 1 else text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_text(self._text)


class Header(QWidget):
    """The window fills `buttons` through a slot, and lays out `note`, the credit, beside the tabs."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title, self.words = label(role="title"), label(role="muted", wrap=True)
        self.note = _Note()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.words.setTextFormat(Qt.TextFormat.RichText)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.buttons = row(gap=8)
        self.setLayout(column(row((self.title, 1), self.buttons), self.words, gap=2))
        for signal in (session.lab.solved, session.appearance.changed, session.room.changed):
            signal.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        lab, ink = self._session.lab, self._session.appearance.theme.ink.name()
        statement, puzzle = lab.statement, lab.puzzle
        self.title.setText(puzzle.title)
        self.words.setHidden(self._session.room.crowded)
        asks = statement.question
        if not (asks or statement.story):
            asks = f"{plain_question(puzzle.headline, statement.labels[puzzle.headline.name])}?"
        story, question = (html.escape(text[:1200]) for text in (statement.story, asks))
        one_line = self.words.fontMetrics().horizontalAdvance(statement.story) < self.width()
        gap = "<br>" if story and one_line else " "
        self.words.setText(f'{story}{gap}<span style="color: {ink}; font-weight: 600">{question}</span>')
        self.words.setAccessibleName(f"{statement.story} {asks}")
        # Two lines are kept, so that the cards stay put while a slider changes the wording.
        self.words.setMinimumHeight(2 * self.words.fontMetrics().lineSpacing() + 2)
        self.note.show_text(" ".join(filter(None, [puzzle.credit, puzzle.note]))[:600])
        set_tip(self.title, "" if is_built_ref(puzzle.entry.ref) else puzzle.entry.ref)
