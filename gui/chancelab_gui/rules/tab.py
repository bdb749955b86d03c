"""Shows the very function that is replayed, compiled and counted."""

from pathlib import Path

from pygments.lexers.python import PythonLexer
from pygments.token import Token, is_token_subtype
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontDatabase, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from chancelab.files.source import Excerpt
from chancelab.workers import jobs
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import STRETCH, column, frame, label, row
from chancelab_gui.window.actions import Actions
from chancelab_gui.window.tab import Tab

_MOST_LINES = 600
_GUIDE = (
    "This is all there is to the rules. The same code is replayed for the stage, and compiled for the "
    "histograms.\n\nAll chance comes from trial, whose draws are marked. trial.show tells the stage what "
    "happened, and a simulation skips it."
)


class RulesTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.excerpts: list[Excerpt] = []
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
        self.edit.setVisible(not puzzle.entry.built_in)
        self.given.setText(
            ", ".join(
                f"{p.name}\u00a0=\u00a0{p.text(lab.experiment.params[p.name])[:40]}"
                for p in puzzle.parameters
            )
            or "none"
        )
        self.returned.setText(", ".join(measure.name for measure in puzzle.measures))
        if puzzle is not self._puzzle:
            self.excerpts = []
            self._write()
            report = self.session.notices.report
            self.session.lanes["explain"].request(
                jobs.source, puzzle.entry.ref, on_value=self._accept, on_error=report
            )

    def leave(self) -> None:
        if not self.excerpts:
            self.invalidate()

    def _accept(self, excerpts: list[Excerpt]) -> None:
        self.excerpts, self._puzzle = excerpts, self.session.lab.puzzle
        self._write()

    def _write(self) -> None:
        """Text goes in through a cursor, so none of it is ever read as HTML."""
        theme = self.session.appearance.theme
        face = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        face.setPixelSize(13)
        colours = {
            Token.Keyword: theme.purple,
            Token.Operator.Word: theme.purple,
            Token.Name.Function: theme.cool,
            Token.Name.Builtin: theme.cool,
            Token.Literal.Number: theme.warm,
            Token.Literal.String: theme.good,
            Token.Comment: theme.muted,
        }
        self.code.clear()
        cursor = QTextCursor(self.code.document())
        spacing = QTextBlockFormat()
        spacing.setLineHeight(125, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        cursor.setBlockFormat(spacing)
        cursor.beginEditBlock()
        file = None
        for excerpt in self.excerpts:
            heading = f"# {Path(excerpt.file).name}\n" if excerpt.file != file else ""
            file = excerpt.file
            text = heading + "".join(excerpt.text.splitlines(keepends=True)[:_MOST_LINES]) + "\n"
            tokens = list(PythonLexer(stripnl=False).get_tokens(text))
            for index, (kind, word) in enumerate(tokens):
                look = QTextCharFormat()
                look.setFont(face)
                look.setForeground(
                    next(
                        (colour for family, colour in colours.items() if is_token_subtype(kind, family)),
                        theme.ink,
                    )
                )
                if _is_draw([each for _, each in tokens[max(index - 2, 0) : index + 3]]):
                    look.setBackground(theme.tint(theme.gold, 0.25))
                if is_token_subtype(kind, Token.Name.Function):
                    look.setFontWeight(QFont.Weight.Bold)
                cursor.insertText(word, look)
        cursor.endEditBlock()
        self.code.moveCursor(QTextCursor.MoveOperation.Start)


def _is_draw(around: list[str]) -> bool:
    """Whether the middle of five tokens is part of a draw such as `trial.die`."""
    return any(
        around[start : start + 2] == ["trial", "."]
        and around[start + 2] not in ("show", "showing", "display")
        for start in range(len(around) - 2)
    )
