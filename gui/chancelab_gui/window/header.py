"""The puzzle's title, rules and question."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import column, label, row, set_tip


class Header(QWidget):
    """The window fills `buttons` through a slot, and lays out `note`, the credit, beside the tabs."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.title, self.words = label(role="title"), label(role="muted", wrap=True)
        self.note = label(role="hint", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.words.setTextFormat(Qt.TextFormat.RichText)
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.buttons = row(gap=8)
        self.setLayout(column(row((self.title, 1), self.buttons), self.words, gap=2))
        for signal in (session.lab.solved, session.appearance.changed):
            signal.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        lab, ink = self._session.lab, self._session.appearance.theme.ink.name()
        statement, puzzle = lab.statement, lab.puzzle
        self.title.setText(puzzle.title)
        story, question = (html.escape(text[:1200]) for text in (statement.story, statement.question))
        one_line = self.words.fontMetrics().horizontalAdvance(statement.story) < self.width()
        gap = "<br>" if story and one_line else " "
        self.words.setText(f'{story}{gap}<span style="color: {ink}; font-weight: 600">{question}</span>')
        self.words.setAccessibleName(f"{statement.story} {statement.question}")
        # Two lines are kept, so that the cards stay put while a slider changes the wording.
        self.words.setMinimumHeight(2 * self.words.fontMetrics().lineSpacing() + 2)
        self.note.setText(" ".join(filter(None, [puzzle.credit, puzzle.note]))[:600])
        set_tip(self.title, puzzle.entry.ref)
