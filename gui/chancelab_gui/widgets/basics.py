"""Makers of plain widgets. Their text is never read as HTML or as a keyboard mnemonic."""

import html
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QWidget,
)

STRETCH = None
"""Stands for empty, elastic space in a `row` or `column`."""

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None


def literal(text: str) -> str:
    """`text` for a menu, tab or button, where & would mark a mnemonic."""
    return text.replace("&", "&&")


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else "")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def button(
    text: str, pressed: Callable[[], object] | None = None, role: str = "", tip: str = ""
) -> QPushButton:
    """A click leaves the keyboard where it was, so that Space goes on playing the trial."""
    made = QPushButton(literal(text))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.setAutoDefault(False)
    set_tip(made, tip)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def menu_button(text: str, role: str = "", tip: str = "") -> tuple[QPushButton, QMenu]:
    made = button(text, role=role, tip=tip)
    made.setProperty("menu", bool(text))
    menu = QMenu(made)
    made.setMenu(menu)
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return made, menu


class Picker(QComboBox):
    """A drop-down list of labelled keys. `picked` hears the user's choices only."""

    def __init__(
        self, name: str, picked: Callable[[str], object], options: Mapping[str, str] | None = None
    ) -> None:
        super().__init__()
        self.setView(QListView())
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(16)
        self.activated.connect(lambda: picked(self.currentData()))
        self._options: Mapping[str, str] = {}
        self.offer(options or {})

    def offer(self, options: Mapping[str, str]) -> None:
        if list(options.items()) != list(self._options.items()):
            self._options = dict(options)
            self.clear()
            for key, text in options.items():
                self.addItem(text, key)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 36)

    def select(self, key: str | None) -> None:
        self.setCurrentIndex(self.findData(key))

    def width_of_choice(self) -> int:
        self.ensurePolished()
        trim = round(40 * max(1, self.font().pixelSize() / 13))
        return self.fontMetrics().horizontalAdvance(self.currentText() or self.placeholderText()) + trim

    def fit_to_choice(self, widest: int) -> None:
        """Be as wide as the current label, and not as the longest."""
        self.setFixedWidth(min(self.width_of_choice(), widest))

    def paintEvent(self, event: QPaintEvent) -> None:
        """A label that is too long ends in dots, where Qt would cut through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        kind, part = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(kind, option, part, self).width()
        text = self.currentText() if self.currentIndex() >= 0 else self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room + 2)
        with QPainter(self) as painter:
            self.style().drawComplexControl(kind, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a control must not change it.


def word_picker(name: str, picked: Callable[[str], object]) -> Picker:
    """One that stands as a word in a sentence."""
    made = Picker(name, picked)
    made.setProperty("role", "word")
    return made


def frame(role: str, layout: QLayout | None = None) -> QFrame:
    """A "card", "rule", "notice" or "sidebar"."""
    made = QFrame()
    made.setProperty("role", role)
    if layout:
        made.setLayout(layout)
    return made


def scrolling(layout: QLayout, reflows: bool = False) -> QScrollArea:
    """`layout` as it is where it fits, and otherwise with a scroll bar down its side.

    It `reflows` if some widget in it changes its own height when it is resized. The bar's room is then always
    kept, or Qt could go between the widths with it and without it until the stack overflows.
    """
    page, made = QWidget(), QScrollArea(widgetResizable=True)
    if reflows:
        made.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    page.setLayout(layout)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setWidget(page)
    return made


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int, margins: tuple[int, ...]
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*(margins * 4)[:4])
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def row(*items: Item, gap: int = 6, margins: tuple[int, ...] = (0,)) -> QBoxLayout:
    """Widgets, layouts, (either, stretch) pairs, spaces and `STRETCH`, from left to right."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins)


def column(*items: Item, gap: int = 6, margins: tuple[int, ...] = (0,)) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins)
