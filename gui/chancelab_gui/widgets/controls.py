"""The control for each kind of parameter."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QSlider, QStyle, QWidget

from chancelab import InputError
from chancelab.model.labelling import as_typed
from chancelab.model.params import Choice, Flag, Integer, Numeric, Parameter, Probability
from chancelab.parsing import parse_number
from chancelab_gui.drawing.kit.graphs import tick_step
from chancelab_gui.widgets.basics import STRETCH, Picker, column, label, literal, row, set_tip
from chancelab_gui.widgets.field import Field

Setter = Callable[[str, object], None]
"""Sets a parameter by name, or raises `InputError`."""


def slider_stops(parameter: Numeric, high: Fraction | int | None = None) -> list[Fraction]:
    """The round values that a slider stops at. Wide ranges have more of them at the small end."""
    low, high = parse_number(parameter.low), parse_number(parameter.high if high is None else high)
    return _stops(low, high, isinstance(parameter, Integer), isinstance(parameter, Probability))


@lru_cache(maxsize=256)
def _stops(low: Fraction, high: Fraction, whole: bool, even: bool) -> list[Fraction]:
    finest = Fraction(1) if whole else low or max(high / 10**4, min(Fraction(1, 10), high / 100))
    if even or low < 0 or high <= 60 * finest:
        grain = parse_number(tick_step(float(high - low), 100, whole))
        counts: Iterable[int] = range(math.floor(low / grain), math.ceil(high / grain))
    else:
        grain = Fraction(10) ** math.floor(math.log10(finest))
        leads, decades = [*range(10, 30), *range(30, 100, 5)], math.ceil(math.log10(high / grain))
        counts = [*range(1, 10), *(lead * 10**power for power in range(decades) for lead in leads)]
    first, last = math.floor(low / grain), math.ceil(high / grain)
    inner = [count * grain for count in counts if first < count < last]
    return [low, *inner, high] if high > low else [low]


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Jump to the click, where Qt would move by a page."""
        place, span = round(event.position().x()) - 8, self.width() - 16
        if event.button() == Qt.MouseButton.LeftButton:
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, span))
        super().mousePressEvent(event)


class Control(QWidget):
    """A parameter's label, editor, hint and complaint."""

    def __init__(self, parameter: Parameter, setter: Setter) -> None:
        super().__init__()
        self.parameter, self._setter = parameter, setter
        self.hint, self.problem = label(role="hint", wrap=True), label(role="error", wrap=True)
        self.problem.hide()
        self.slider: QSlider | None = None
        self._stops: list[Fraction] = []
        title = label(parameter.title, wrap=True)
        self.editor: QCheckBox | Picker | Field
        parts: list[Any]
        if isinstance(parameter, Flag):
            self.editor = QCheckBox(literal(parameter.title))
            self.editor.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.editor.clicked.connect(self._try)
            parts = [self.editor]
        elif isinstance(parameter, Choice):
            self.editor = Picker(parameter.title, self._try, parameter.labels)
            parts = [choice_row(parameter.title, self.editor)]
        else:
            self.editor = Field(parameter.title, lambda text: setter(parameter.name, text), self._complain)
            parts = [title, self.editor]
        if isinstance(parameter, Numeric):
            assert isinstance(self.editor, Field)
            self.editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self.editor.setFixedWidth(66)
            self.slider = _Slider(Qt.Orientation.Horizontal)
            self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.slider.setAccessibleName(f"{parameter.title} slider")
            self.slider.valueChanged.connect(lambda index: self._try(self._stops[index]))
            parts = [row((title, 1), self.editor), self.slider]
        self.setLayout(column(*parts, self.hint, self.problem, gap=2))
        set_tip(self, "\n".join(filter(None, [parameter.help, f"{parameter.name}: {parameter.allowed}"])))

    def show_value(self, values: dict[str, Any], hint: str) -> None:
        value, parameter = values[self.parameter.name], self.parameter
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        self._complain("")
        if isinstance(self.editor, QCheckBox):
            self.editor.setChecked(value)
        elif isinstance(self.editor, Picker):
            self.editor.select(value)
        else:
            self.editor.show_value(as_typed(parameter, value))
        if self.slider and isinstance(parameter, Numeric):
            bound = parameter.at_most or parameter.below
            high = min(parse_number(parameter.high), values[bound] - bool(parameter.below)) if bound else None
            self._stops = slider_stops(parameter, high)
            self.slider.blockSignals(True)
            self.slider.setRange(0, len(self._stops) - 1)
            self.slider.setValue(bisect_left(self._stops, value))
            self.slider.blockSignals(False)

    def _try(self, value: object) -> None:
        try:
            self._setter(self.parameter.name, value)
        except InputError as error:
            if isinstance(self.editor, Field):
                self.editor.setText(as_typed(self.parameter, value))
                self.editor.mark(str(error))
            self._complain(str(error))

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))


def choice_row(title: str, picker: Picker) -> Any:
    """The label beside its list, or above it where both would not fit the sidebar."""
    name = label(title)
    longest = max(
        (picker.fontMetrics().horizontalAdvance(picker.itemText(i)) for i in range(picker.count())), default=0
    )
    picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    if name.sizeHint().width() + longest > 165:
        return column(name, picker, gap=4)
    picker.setMinimumWidth(longest + 40)
    return row(name, STRETCH, picker)
