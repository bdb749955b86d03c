"""Shows the very function that is replayed, compiled and counted."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.rules.listing import listing
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, column, frame, label, row

_GUIDE = (
    "This is all there is to the rules. The same code is replayed for the stage, and compiled for the "
    "histograms.\n\nAll chance comes from trial, whose draws are marked. trial.show tells the stage what "
    "happened, and a simulation skips it."
)


class RulesTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._pieces: list[tuple[str, str]] = []
        self._puzzle: object = None
        self.code = QTextEdit(readOnly=True, lineWrapMode=QTextEdit.LineWrapMode.NoWrap)
        self.code.setAccessibleName("The rules in Python")
        self.code.setStyleSheet("QTextEdit { border: none; }")
        self.code.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextBrowserInteraction | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.given, self.returned = label(wrap=True), label(wrap=True)
        self.edit = actions.button("edit-puzzle", "Edit this puzzle", "primary")
        self.copy = actions.button("copy-puzzle", "Copy and edit")
        self.tools = column(self.edit, self.copy)
        side = column(
            label("How to read it", "heading"),
            label(_GUIDE, "muted", wrap=True),
            8,
            label("PARAMETERS NOW", "section"),
            self.given,
            8,
            label("MEASURES RETURNED", "section"),
            self.returned,
            STRETCH,
            self.tools,
            gap=4,
            margins=(16, 14),
        )
        self.side = frame("card", side)
        self.side.setFixedWidth(250)
        self.setLayout(row((frame("card", column(self.code, margins=(10, 8, 4, 4))), 1), self.side, gap=14))
        session.appearance.changed.connect(self._write)

    def load(self) -> None:
        lab = self.session.lab
        puzzle = lab.puzzle
        self.edit.setVisible(puzzle.origin.file is not None)
        self.given.setText(
            ", ".join(
                f"{p.name}\u00a0=\u00a0{p.text(lab.experiment.params[p.name])[:40]}"
                for p in puzzle.parameters
            )
            or "none"
        )
        self.returned.setText(", ".join(measure.name for measure in puzzle.measures))
        if puzzle is not self._puzzle:
            self._pieces = []
            self._write()
            report = self.session.notices.report
            self.session.lanes["explain"].request(
                listing, puzzle.entry.ref, on_value=self._accept, on_error=report
            )

    def leave(self) -> None:
        if not self._pieces:
            self.invalidate()

    def _accept(self, pieces: list[tuple[str, str]]) -> None:
        self._pieces, self._puzzle = pieces, self.session.lab.puzzle
        self._write()

    def _write(self) -> None:
        """Text goes in through a cursor, so none of it is ever read as HTML."""
        theme = self.session.appearance.theme
        face = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        face.setPixelSize(13)
        colours = {"plain": theme.ink, "draw": theme.ink, "comment": theme.muted, "keyword": theme.purple}
        colours |= {"function": theme.cool, "builtin": theme.cool, "number": theme.warm, "string": theme.good}
        looks = {name: QTextCharFormat() for name in colours}
        for name, look in looks.items():
            look.setFont(face)
            look.setForeground(colours[name])
        looks["draw"].setBackground(theme.tint(theme.gold, 0.25))
        looks["function"].setFontWeight(QFont.Weight.Bold)
        self.code.clear()
        cursor = QTextCursor(self.code.document())
        spacing = QTextBlockFormat()
        spacing.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(spacing)
        cursor.beginEditBlock()
        for name, text in self._pieces:
            cursor.insertText(text, looks[name])
        cursor.endEditBlock()
        self.code.moveCursor(QTextCursor.MoveOperation.Start)
