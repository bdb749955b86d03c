"""The dialog for an experiment's name and story."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from chancelab import InputError
from chancelab.building.design import MAX_STORY, MAX_TITLE
from chancelab.building.plan import plan_of
from chancelab.building.telling import Teller
from chancelab.sources.built import title_of
from chancelab_gui.state.workbench import Workbench
from chancelab_gui.widgets.basics import STRETCH, button, column, label, row


class NameDialog(QDialog):
    """`then` follows the button called `verb`."""

    def __init__(
        self, parent: QWidget, bench: Workbench, verb: str = "OK", then: Callable[[], object] | None = None
    ) -> None:
        super().__init__(parent)
        self._bench, self._then, design = bench, then, bench.design
        self._usual = ""
        with suppress(InputError):
            self._usual = Teller(plan_of(design)).story()
        self.setWindowTitle("Name and story")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.title = QLineEdit(title_of(design), maxLength=MAX_TITLE)
        self.story = QPlainTextEdit(design.story or self._usual, tabChangesFocus=True)
        self.title.setAccessibleName("Name")
        self.story.setAccessibleName("Story")
        self.title.selectAll()
        self.rewrite = button(
            "Write it from the sentences", lambda: self.story.setPlainText(self._usual), "link"
        )
        self.hint = label(role="hint", wrap=True)
        self._confirm = button(verb, self.accept, "primary")
        self._confirm.setDefault(True)
        self.story.textChanged.connect(self._refresh)
        self.setLayout(
            column(
                label("Name"),
                self.title,
                6,
                row(label("Story"), STRETCH, self.rewrite),
                (self.story, 1),
                self.hint,
                6,
                row(STRETCH, button("Cancel", self.reject), self._confirm),
                margins=(18,),
            )
        )
        self.resize(480, 320)
        self._refresh()

    @property
    def _own_story(self) -> str:
        story = " ".join(self.story.toPlainText().split())
        return "" if story == self._usual else story

    def _refresh(self) -> None:
        own = self._own_story
        hint = (
            "Your own story stays as it is when the sentences change."
            if own
            else "It follows the sentences until you edit it."
        )
        hint += " A slider’s name in braces stands for its number." * bool(self._bench.design.sliders)
        too_long = len(own) > MAX_STORY
        self.hint.setText(
            f"A story may have {MAX_STORY:,} characters, and this has {len(own):,}." if too_long else hint
        )
        self._confirm.setEnabled(not too_long)
        self.rewrite.setEnabled(bool(own))

    def accept(self) -> None:
        if self._confirm.isEnabled():
            design = replace(self._bench.design, title=self.title.text().strip(), story=self._own_story)
            self._bench.edit(design, "Change of Name and Story")
            super().accept()
            if self._then:
                self._then()
