"""One sentence of the builder, with its complaint and its buttons."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from chancelab.building import editing
from chancelab.building.design import PARTS, Design, Flaw
from chancelab.building.slots import slots_of
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.build import phrasing, sliders
from chancelab_gui.tabs.build.data_dialog import DataDialog
from chancelab_gui.tabs.build.phrasing import Choice, DataLink, Entry, Words
from chancelab_gui.tabs.build.pieces import LINE, Flow, LiveField
from chancelab_gui.widgets.basics import Picker, button, column, label, menu_button, row, set_tip, word_picker
from chancelab_gui.widgets.style import set_style_property

_WIDEST_CHOICE = 330


class SentenceRow(QWidget):
    """`controls` go by the field that each changes, and last from one edit to the next, as the focus must."""

    removing = Signal()

    def __init__(self, session: Session, part: str, index: int) -> None:
        super().__init__()
        self._session, self._bench, self.part, self.index = session, session.workbench, part, index
        self._title = f"{PARTS[part]} {index + 1}"
        self.controls: dict[str, QWidget] = {}
        self._choices: dict[str, Choice] = {}
        self._before_typing: Design | None = None
        self._is_editing = False
        self._flow, self.note = Flow(), label(role="muted")
        self.problem = label(role="error", wrap=True)
        self.sliders, self._menu = menu_button("", "slide", "Make a number a slider")
        self.remove = button("", self.removing.emit, "remove", f"Remove this {PARTS[part].lower()}")
        self.sliders.setAccessibleName(f"Sliders of {self._title.lower()}")
        self.remove.setAccessibleName(f"Remove {self._title.lower()}")
        self._menu.aboutToShow.connect(self._offer_sliders)
        self.number = label(role="muted")
        ends = [self.note, self.sliders, self.remove]
        for each in (self.number, *ends):
            each.setFixedHeight(LINE)
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.note.setContentsMargins(0, 0, 6, 0)
        self.number.setFixedWidth(24)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        line = row(self.number, 8, (self._flow, 1), 4, *ends, gap=0)
        for each in (self.number, self._flow, *ends):
            line.setAlignment(each, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(line, row(self.problem, margins=(32, 0, 0, 0)), gap=2))

    @property
    def is_typing(self) -> bool:
        return self._before_typing is not None

    @property
    def stops(self) -> list[QWidget]:
        """In the order that Tab meets them."""
        return [
            *(each for each in self.controls.values() if not isinstance(each, QLabel)),
            self.sliders,
            self.remove,
        ]

    def show_design(self, design: Design) -> None:
        if not self._is_editing:
            self._before_typing = None
        sentence, items = design.part(self.part)[self.index], []
        slots = slots_of(sentence)
        sliding = {slots[each.slot].field for each in sentence.sliders if each.slot in slots}
        old, self.controls, self._choices = self.controls, {}, {}
        for at, part in enumerate(phrasing.parts_of(design, self.part, self.index)):
            key = (
                part.field
                if isinstance(part, Choice | Entry)
                else "data"
                if isinstance(part, DataLink)
                else str(at)
            )
            widget = self.controls[key] = old.pop(key) if key in old else self._make(key, part)
            if isinstance(part, Entry):
                assert isinstance(widget, LiveField)
                widget.takes_tables = sentence.kind == "data" and key == "holds"
                set_style_property(widget, "sliding", key in sliding)
                self._fill(widget, part, getattr(sentence, key))
            items.append((widget, self._dress(widget, part)))
        for widget in old.values():
            widget.hide()
            widget.deleteLater()
        self._flow.set_items(items)
        self.number.setText(f"{self.index + 1}." if self.part == "steps" and design.steps[1:] else "")
        self.sliders.setVisible(bool(slots))
        self.remove.setVisible(len(design.part(self.part)) > 1)

    def show_note(self, text: str) -> None:
        """Its room only ever grows, so that the sentence stays put while the trial plays."""
        self.note.setText(text)
        self.note.setMinimumWidth(max(self.note.minimumWidth(), self.note.sizeHint().width(), 56))

    def show_flaw(self, flaw: Flaw | None) -> None:
        self.problem.setText(flaw.cause if flaw else "")
        self.problem.setVisible(flaw is not None)
        for key, widget in self.controls.items():
            is_wrong = flaw is not None and flaw.field == key
            if not isinstance(widget, QLabel) and (is_wrong or widget.property("invalid")):
                set_style_property(widget, "invalid", is_wrong)
                widget.setAccessibleDescription(self.problem.text() * is_wrong)

    def _make(self, key: str, part: phrasing.Part) -> QWidget:
        widget: QWidget
        if isinstance(part, Words):
            widget = label()
        elif isinstance(part, DataLink):
            widget = button("", self.ask_for_data, "link")
        elif isinstance(part, Choice):
            widget = word_picker("", partial(self._choose, key))
            widget.setPlaceholderText("choose…")
            widget.setMaxVisibleItems(20)
        else:
            widget = LiveField(self._session.history)
            widget.typed.connect(partial(self._type, key))
            widget.finished.connect(self._stop_typing)
            widget.table_pasted.connect(self.ask_for_data)
        widget.setParent(self._flow)
        widget.show()
        return widget

    def _fill(self, field: LiveField, part: Entry, text: str) -> None:
        field.setPlaceholderText(part.hint)
        field.setAlignment(Qt.AlignmentFlag.AlignCenter if part.is_number else Qt.AlignmentFlag.AlignLeft)
        set_style_property(field, "named", part.field == "name")
        if text != field.text() and not field.is_ahead:
            field.setText(text)
            field.setCursorPosition(len(text) if field.hasFocus() else 0)

    def _dress(self, widget: QWidget, part: phrasing.Part) -> int:
        """Gives the width that it would like."""
        if isinstance(part, Words | DataLink):
            assert isinstance(widget, QLabel | QPushButton)
            widget.setText(part.text)
            return widget.sizeHint().width()
        widget.setAccessibleName(f"{self._title}: {part.name}")
        if isinstance(widget, LiveField):
            assert isinstance(part, Entry)
            return widget.fit_to_text("00" if part.is_number else "00000")
        assert isinstance(widget, Picker) and isinstance(part, Choice)
        self._choices[part.field] = part
        widget.offer(part.options)
        widget.select(part.current)
        set_tip(widget, widget.currentText() * (len(widget.currentText()) > 40))
        return min(widget.width_of_choice(), _WIDEST_CHOICE)

    def _edit(self, design: Design, fields: dict[str, Any], ongoing: bool = False) -> None:
        self._is_editing = True
        try:
            changed = editing.changed(design, self.part, self.index, **fields)
            self._bench.edit(changed, f"Change of {self._title}", ongoing)
        finally:
            self._is_editing = False

    def _choose(self, key: str, option: str) -> None:
        if option != self._choices[key].current:
            self._edit(self._bench.design, self._choices[key].fields(option))

    def _type(self, key: str) -> None:
        """Each text is applied to the design as it was before the first key, so that no half word sticks."""
        field, was_typing = self.controls.get(key), self.is_typing
        if isinstance(field, LiveField) and self._bench.is_open:
            self._before_typing = self._before_typing or self._bench.design
            self._edit(self._before_typing, {key: field.text()}, ongoing=was_typing)

    def _stop_typing(self) -> None:
        if self.is_typing:
            self._before_typing = None
            self._bench.changed.emit()

    def ask_for_data(self, pasted: str = "") -> None:
        def use(holds: str) -> None:
            self._edit(self._bench.design, {"holds": holds})

        DataDialog(self, pasted or self._bench.design.sources[self.index].holds, use).open()

    def _offer_sliders(self) -> None:
        sliders.fill_menu(self._menu, self._session, self.part, self.index)
