"""The four parts of the builder: what is there, what happens, what is recorded and what is asked."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QLayout, QPushButton, QVBoxLayout, QWidget

from chancelab.building import editing, sliding
from chancelab.building.design import CONTINUOUS, MOST, PARTS, SOURCES, Design
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.build.pieces import LINE, Flow
from chancelab_gui.tabs.build.sentence import SentenceRow
from chancelab_gui.tabs.build.sliders import fill_question_menu
from chancelab_gui.tabs.play.question_bar import QuestionBar
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, frame, label, menu_button, row

_HEADINGS = {"sources": "What is there?", "steps": "What happens?", "records": "What do you record?"}
_ADDED = {
    "coin": "Coin",
    "die": "Die",
    "spinner": "Spinner",
    "bag": "Bag",
    "cards": "Cards",
    "data": "My data",
}
_TYPING = {
    "coin": "For a bent coin, type “heads 60%, tails”.",
    "die": "Type any faces, such as “1-20”, “1, 1, 2, 2, 3, 3” or “star, moon, sun”.",
    "spinner": "Type things like “hit 70%, miss”, “3 red, 1 blue” or “1-50”.",
    "bag": "Type things like “5 red, 3 blue”, “1-50” or “hit 70%, miss”.",
    "cards": "It has 52. As numbers, an ace is 1 and a king 13.",
}
_ADVICE = "Any number can become a slider. Every change plays at once."
_HEADING_WIDTH = 176
_PATIENCE_MS = 700
"""A sentence that is still being typed is not complained of until the keys have rested this long."""


def _heading(number: int, text: str) -> QBoxLayout:
    badge = label(str(number), "badge")
    badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
    badge.setFixedSize(24, 24)
    return row(badge, label(text, "heading"), gap=8)


def _add_spaced(layout: QBoxLayout, *items: QLayout | int) -> None:
    """A number is a space of up to that height, which is given only where there is room to spare."""
    for item in items:
        if isinstance(item, int):
            space = QWidget()
            space.setMaximumHeight(item)
            layout.addWidget(space, 10 * item)
        else:
            layout.addLayout(item)


class Form(QWidget):
    """`rows` and `adders` go by part, and the adders of sources by kind."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._bench = session, session.workbench
        self.rows: dict[str, list[SentenceRow]] = {part: [] for part in PARTS}
        self._lists = {part: QVBoxLayout() for part in PARTS}
        self.adders = {
            kind: button(f"+ {text}", partial(self._add, "sources", kind), "link")
            for kind, text in _ADDED.items()
        }
        self.adders["number"], numbers = menu_button("", "link")
        self.adders["number"].setText("+ Number")
        for kind in CONTINUOUS:
            numbers.addAction(SOURCES[kind], partial(self._add, "sources", kind))
        self._source_adders, self._kinds = list(self.adders.values()), Flow()
        for each in self._source_adders:
            each.setParent(self._kinds)
        self.adders["steps"] = button("+ Another step", partial(self._add, "steps"), "link")
        self.adders["records"] = button("+ Another measure", partial(self._add, "records"), "link")
        self.hints = {part: label(role="hint", wrap=True) for part in PARTS}
        self.question = QuestionBar(session, actions, folded=True)
        self.sliders, menu = menu_button("", "slide", "Make a number a slider")
        self.sliders.setAccessibleName("Sliders of the question")
        self.sliders.setFixedHeight(LINE)
        menu.aboutToShow.connect(self._offer_sliders)
        self.problem = label(role="error", wrap=True)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_flaw)
        self._chain: list[QWidget] = []
        headings = {part: _heading(at, text) for at, (part, text) in enumerate(_HEADINGS.items(), 1)}
        self._beside, self._below = headings["sources"], row(margins=(32, 0, 0, 0))
        self._beside.addWidget(self._kinds, 1)
        self._beside.addStretch(0)
        layout = column(gap=5, margins=(16, 10, 0, 4))
        for part, heading in headings.items():
            if part != "sources":
                heading.addLayout(row(STRETCH, self.adders[part], 6))
            self._lists[part].setSpacing(5)
            hint = row(self.hints[part], margins=(32, 0, 0, 0))
            rule = row(frame("rule"), margins=(0, 2, 6, 0))
            _add_spaced(
                layout,
                heading,
                6,
                self._lists[part],
                hint,
                *[self._below] * (part == "sources"),
                12,
                rule,
                12,
            )
        heading = _heading(len(PARTS) + 1, "What do you want to know?")
        heading.addLayout(row(STRETCH, self.question.unfold, 6))
        advice = row(label(_ADVICE, "hint", wrap=True), margins=(32, 0, 0, 0))
        question = row((self.question, 1), self.sliders, gap=0, margins=(18, 0, 0, 0))
        _add_spaced(layout, heading, 4, question, row(self.problem, margins=(32, 0, 0, 0)), advice)
        layout.addStretch(1)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The buttons that add sources stand beside their heading if they fit there."""
        fits = self.width() >= _HEADING_WIDTH + sum(
            each.sizeHint().width() + 8 for each in self._source_adders
        )
        if fits != (self._beside.indexOf(self._kinds) >= 0):
            (self._below if fits else self._beside).removeWidget(self._kinds)
            self._beside.insertWidget(2, self._kinds, 1) if fits else self._below.addWidget(self._kinds)
        self._kinds.set_items(
            [(each, each.sizeHint().width() + 2) for each in self._source_adders], right=fits
        )

    def refresh(self) -> None:
        design = self._bench.design
        for part, rows in self.rows.items():
            while len(rows) > len(design.part(part)):
                gone = rows.pop()
                gone.hide()
                gone.deleteLater()
            while len(rows) < len(design.part(part)):
                rows.append(SentenceRow(self._session, part, len(rows)))
                rows[-1].removing.connect(partial(self._remove, part, len(rows) - 1))
                rows[-1].show_flaw(None)
                self._lists[part].addWidget(rows[-1])
                rows[-1].show()
            for each in rows:
                each.show_design(design)
            for adder in self._adders_of(part):
                adder.setEnabled(len(rows) < MOST[part])
            self.hints[part].setText(hint := _hint(design, part))
            self.hints[part].setVisible(bool(hint))
        self.sliders.setVisible(bool(design.thresholds or sliding.numbers_asked(design)))
        is_typing = any(each.is_typing for rows in self.rows.values() for each in rows)
        self._patience.start() if is_typing and self._bench.flaw else self._show_flaw()
        self._chain_stops()

    def _adders_of(self, part: str) -> list[QPushButton]:
        return self._source_adders if part == "sources" else [self.adders[part]]

    def _chain_stops(self) -> None:
        chain: list[QWidget] = []
        for part, rows in self.rows.items():
            chain += [*(stop for each in rows for stop in each.stops), *self._adders_of(part)]
        chain += [*self.question.stops, self.sliders]
        if chain != self._chain:
            # Into the place in the window's chain where the first heading's buttons were made.
            QWidget.setTabOrder(self, chain[0])
            for before, after in pairwise(chain):
                QWidget.setTabOrder(before, after)
            self._chain = chain

    def _show_flaw(self) -> None:
        self._patience.stop()
        flaw = self._bench.flaw
        self.problem.setText(flaw.cause if flaw and flaw.part == "thresholds" else "")
        self.problem.setVisible(bool(self.problem.text()))
        for part, rows in self.rows.items():
            for each in rows:
                each.show_flaw(
                    flaw if flaw and (flaw.part, max(flaw.index, 0)) == (part, each.index) else None
                )

    def _offer_sliders(self) -> None:
        fill_question_menu(self.sliders.menu(), self._session)

    def _add(self, part: str, kind: str = "") -> None:
        by_keyboard = QApplication.focusWidget() in self._adders_of(part)
        self._bench.edit(editing.added(self._bench.design, part, kind), f"New {PARTS[part]}")
        new = self.rows[part][-1]
        if field := new.controls.get("holds"):
            field.setFocus(Qt.FocusReason.TabFocusReason)
        elif by_keyboard:
            new.stops[0].setFocus(Qt.FocusReason.TabFocusReason)

    def _remove(self, part: str, index: int) -> None:
        if QApplication.focusWidget() is self.rows[part][index].remove:
            self._adders_of(part)[0].setFocus(Qt.FocusReason.TabFocusReason)
        self._bench.edit(
            editing.removed(self._bench.design, part, index), f"Removal of {PARTS[part]} {index + 1}"
        )


def _hint(design: Design, part: str) -> str:
    if part == "sources":
        used = editing.drawn_from(design, 0)
        if any(not any(each is other for other in used) for each in design.sources):
            return "To draw from a new one, choose it below or add another step."
        return _TYPING.get(design.sources[0].kind, "") if len(design.sources) == 1 else ""
    if part == "steps" and [each.kind for each in design.steps] == ["draw"]:
        return "Or: keep drawing until…,  shuffle into groups,  if … then draw from…"
    return ""
