"""The sidebar's Lesson side: the experiments in order, and the notes of the current one."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QSizePolicy, QStackedWidget, QWidget

from chancelab_gui.features.lessons.document import Document, slide_name
from chancelab_gui.features.lessons.rows import NumberedRows
from chancelab_gui.features.lessons.slide_opener import SlideOpener
from chancelab_gui.features.lessons.sources import BUNDLED
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, label, menu_button, row, set_tip
from chancelab_gui.widgets.field import Field

_EDITS = ("lesson-rename", "lesson-up", "lesson-down", "lesson-remove")


class _Experiments(QListWidget):
    """A click or Enter shows an experiment again even if it is the current one."""

    def __init__(self, go: Callable[[int], object]) -> None:
        super().__init__()
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._go = go
        self.setAccessibleName("Experiments of the lesson")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setMinimumHeight(60)
        self.setItemDelegate(NumberedRows(self))
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.currentRowChanged.connect(go)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        again = self.indexAt(event.position().toPoint()).row() == self.currentRow()
        super().mousePressEvent(event)
        if again and event.button() == Qt.MouseButton.LeftButton:
            self._go(self.currentRow())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._go(self.currentRow())
        else:
            super().keyPressEvent(event)


class _Notes(QPlainTextEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clearFocus()
        else:
            super().keyPressEvent(event)


class LessonPanel(QStackedWidget):
    """Notes often hold the answer, so they are folded away while it is hidden."""

    def __init__(self, session: Session, actions: Actions, document: Document, opener: SlideOpener) -> None:
        super().__init__()
        self._lab, self._document = session.lab, document
        self._peeking_at: int | None = None
        self.title = Field("Title of the lesson", document.retitle, session.notices.confirm)
        self.title.setPlaceholderText("Title of the lesson")
        self.title.textChanged.connect(self._type_title)
        self.status = label(role="hint")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.list = _Experiments(opener.go)
        self.list.model().rowsMoved.connect(self._dragged)
        self.list.doubleClicked.connect(actions["lesson-rename"].trigger)
        self.list.customContextMenuRequested.connect(self._pop_up)
        self.empty = label(
            "Set up an experiment, then press Add. It is kept just as it looks.", "muted", True
        )
        self.empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.empty.setContentsMargins(9, 6, 9, 0)
        self.add = actions.button("lesson-add", "Add", "small")
        self.renew = actions.button("lesson-update", "Update", "small")
        more, self.menu = menu_button("Edit", "small", "Rename, move or remove this experiment")
        self.menu.addActions([actions[key] for key in _EDITS])
        self.notes = _Notes(placeholderText="Notes for the teacher", tabChangesFocus=True)
        self.notes.setAccessibleName("Notes for the teacher")
        self.notes.setMinimumHeight(56)
        self.notes.textChanged.connect(lambda: document.write_notes(self.notes.toPlainText()))
        self.peek = button("Show the notes", self._peek, "link", "They may give the answer away")
        save = actions.button("save", "Save", "small")
        for each in (self.add, self.renew, more, save):
            each.setProperty("snug", True)
        self._editor = QWidget()
        self._editor.setLayout(
            column(
                column(self.title, row(self.status, margins=(4, 0)), gap=3, margins=(14, 0)),
                (column(self.list, self.empty, margins=(9, 0, 4, 0)), 5),
                row(self.add, self.renew, more, STRETCH, save, gap=5, margins=(14, 0)),
                (column(self.notes, self.peek, margins=(14, 0)), 4),
                gap=5,
                margins=(0, 0, 0, 9),
            )
        )
        self._welcome = _welcome(actions)
        self.addWidget(self._welcome)
        self.addWidget(self._editor)
        document.changed.connect(self._refresh)
        document.opened.connect(self._fold)
        self._lab.view_changed.connect(self._show_notes)
        self._refresh()

    def _type_title(self, text: str) -> None:
        """It counts as it is typed, so that neither Save nor a crash can miss it."""
        if self.title.hasFocus() and self.title.isVisible():
            self._document.retitle(text)

    def _refresh(self) -> None:
        document, rows = self._document, self.list
        self.setCurrentWidget(self._editor if document.is_open else self._welcome)
        if not self.title.hasFocus():
            self.title.show_value(document.lesson.title)
        status = ["Unsaved changes"] if document.modified else []
        if document.path:
            status.append(document.path.name)
        untouched = "Save keeps a copy of your own" if document.slides else "Nothing in it yet"
        self.status.setText(" · ".join(status) or untouched)
        set_tip(self.status, str(document.path or ""))
        rows.blockSignals(True)
        while rows.count() > len(document.slides):
            rows.takeItem(rows.count() - 1)
        rows.addItems([""] * (len(document.slides) - rows.count()))
        for index, slide in enumerate(document.slides):
            rows.item(index).setText(slide_name(slide))
        rows.setCurrentRow(document.index)
        rows.blockSignals(False)
        rows.setVisible(bool(document.slides))
        self.empty.setVisible(not document.slides)
        self._show_notes()

    def _show_notes(self) -> None:
        slide = self._document.current
        if self._peeking_at != self._document.index or not self._lab.veiled:
            self._peeking_at = None
        if self.notes.hasFocus() and self.notes.document().isModified():
            self._peeking_at = self._document.index
        folded = bool(slide and slide.notes and self._lab.veiled and self._peeking_at is None)
        notes = slide.notes if slide and not folded else ""
        if notes != self.notes.toPlainText():
            self.notes.blockSignals(True)
            self.notes.setPlainText(notes)
            self.notes.blockSignals(False)
        self.notes.setEnabled(slide is not None and not folded)
        self.notes.setPlaceholderText(
            "The notes are hidden with the answer." if folded else "Notes for the teacher"
        )
        self.peek.setVisible(folded)

    def _peek(self) -> None:
        self._peeking_at = self._document.index
        self._show_notes()

    def _fold(self) -> None:
        self._peeking_at = None
        self.title.blockSignals(True)
        self.title.show_value(self._document.lesson.title)
        self.title.blockSignals(False)
        self._show_notes()

    def _dragged(self, _: QModelIndex, start: int, __: int, ___: QModelIndex, before: int) -> None:
        self._document.move(start, before - (before > start))

    def _pop_up(self, place: QPoint) -> None:
        self.menu.popup(self.list.mapToGlobal(place))


def _welcome(actions: Actions) -> QWidget:
    words = "A lesson is a list of experiments, each saved with its trials, its view and your notes."
    page = QWidget()
    page.setLayout(
        column(
            label(words, "muted", wrap=True),
            row(actions.button("new", "New"), actions.button("open", "Open…")),
            6,
            label("TEN-MINUTE LESSONS", "section"),
            *(actions.button(f"lesson-{name}", title, "link") for name, title in BUNDLED.items()),
            STRETCH,
            margins=(18, 4, 14, 8),
        )
    )
    return page
