"""Making a slider of a number, and changing its name and range."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QMenu, QWidget

from chancelab import Experiment, InputError
from chancelab.building import sliding
from chancelab.building.design import MAX_NAME, MAX_SLIDERS, Design, Flaw, Slider, one_line
from chancelab.building.plan import plan_of
from chancelab.building.slots import Slot, slots_of
from chancelab.questions.sentences import sentence_of
from chancelab.wording import capitalised
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import STRETCH, button, column, label, literal, row

_MOST_OFFERED = 24
"""On one page of the menu."""


def fill_menu(menu: QMenu, session: Session, part: str, index: int) -> None:
    """An entry for each number of one sentence."""
    for more in menu.findChildren(QMenu):
        more.deleteLater()
    menu.clear()
    page = menu
    sentence = session.workbench.design.part(part)[index]
    sliders = {each.slot: each for each in sentence.sliders}
    for at, (key, slot) in enumerate(slots_of(sentence).items()):
        if at and not at % _MOST_OFFERED:
            page = page.addMenu("More")
        if slider := sliders.get(key):
            page.addAction(_changing(slider), partial(_change, menu, session, part, index, slider))
        else:
            text = f"Make a slider of the {one_line(slot.text(sentence))[:12]} ({slot.name[:30]})"
            page.addAction(literal(text), partial(_make, session, partial(_in_sentence, part, index, key)))


def fill_question_menu(menu: QMenu, session: Session) -> None:
    """An entry for each number of the question and its condition."""
    menu.clear()
    design = session.workbench.design
    for index, threshold in enumerate(design.thresholds):
        for slider in threshold.sliders:
            menu.addAction(_changing(slider), partial(_change, menu, session, "thresholds", index, slider))
    for number in sliding.numbers_asked(design):
        text = f"Make a slider of the {number.name[:12]}" + " (given)" * (number.field == "given")
        menu.addAction(text, partial(_make, session, partial(_in_question, session.lab.experiment, number)))


def _changing(slider: Slider) -> str:
    return literal(f"Change the slider “{capitalised(one_line(slider.name))}”…")


def _in_sentence(part: str, index: int, key: str, design: Design) -> tuple[Design, Slider]:
    slider = sliding.usual_slider(design, design.part(part)[index], key)
    return sliding.with_slider(design, part, index, key, slider), slider


def _in_question(experiment: Experiment, number: Slot, design: Design) -> tuple[Design, Slider]:
    """In a sentence, it runs over the bars of the measure."""
    sentence, reach = sentence_of(getattr(design, number.field), experiment.puzzle), None
    if sentence:
        axis = experiment.axes[sentence.measure.name]
        reach = axis.low, axis.low + axis.bars * axis.width - axis.step
    design = sliding.asking_by_slider(design, number, reach)
    return design, design.sliders[-1]


def _make(session: Session, making: Callable[[Design], tuple[Design, Slider]]) -> None:
    bench = session.workbench
    try:
        if len(session.lab.puzzle.parameters) >= MAX_SLIDERS:
            raise InputError(f"An experiment may have {MAX_SLIDERS} sliders at most")
        design, slider = making(bench.design)
    except InputError as error:
        session.notices.report(InputError(f"{capitalised(str(error))}."))
        return
    bench.edit(design, "New Slider")
    if not bench.flaw:
        session.offer_undo(
            f"“{capitalised(slider.name)}” is now a slider under Parameters, and can be swept."
        )


def _change(menu: QMenu, session: Session, part: str, index: int, slider: Slider) -> None:
    SliderDialog(menu.parentWidget(), session, part, index, slider).open()


class SliderDialog(QDialog):
    def __init__(
        self, parent: QWidget | None, session: Session, part: str, index: int, slider: Slider
    ) -> None:
        super().__init__(parent)
        self._bench, self._place, self._slider = session.workbench, (part, index, slider.slot), slider
        self.setWindowTitle("Slider")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name, self.low, self.high = map(QLineEdit, (capitalised(slider.name), slider.low, slider.high))
        for field, name in ((self.name, "Name"), (self.low, "Lowest value"), (self.high, "Highest value")):
            field.setAccessibleName(name)
            field.setMaxLength(MAX_NAME)
        self.name.selectAll()
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        confirm = button("OK", self.accept, "primary")
        confirm.setDefault(True)
        self.fix = button("No slider", self._remove, tip="Keep the number as it is now")
        self.setLayout(
            column(
                row(label("Call it"), (self.name, 1), gap=8),
                row(label("It runs from"), self.low, label("to"), self.high, gap=8),
                self.problem,
                row(self.fix, STRETCH, button("Cancel", self.reject), confirm),
                gap=12,
                margins=(18,),
            )
        )
        self.setMinimumWidth(360)

    def _remove(self) -> None:
        self._bench.edit(sliding.with_slider(self._bench.design, *self._place, None), "Removal of a Slider")
        super().accept()

    def accept(self) -> None:
        slider = replace(self._slider, name=self.name.text(), low=self.low.text(), high=self.high.text())
        design = sliding.with_slider(self._bench.design, *self._place, slider)
        try:
            plan_of(design)
        except Flaw as flaw:
            if not self._bench.flaw:
                self.problem.setText(flaw.cause)
                self.problem.show()
                self.adjustSize()
                return
        self._bench.edit(design, "Change of a Slider")
        super().accept()
