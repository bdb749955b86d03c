"""The controls that write a sweep's ranges, and the ranges that they start from."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from chancelab import Experiment, InputError
from chancelab.model.params import Choice, Integer, Numeric, Probability
from chancelab.parsing import normal_name, number_text, parse_number
from chancelab.sweep import sweepable
from chancelab_gui.widgets.basics import Picker, label, row, set_tip
from chancelab_gui.widgets.field import Field

_USUAL_POINTS = 30


def usual_values(experiment: Experiment, name: str) -> str:
    """A telling range around a parameter's present value."""
    parameter = next(each for each in sweepable(experiment.puzzle) if each.name == name)
    if not isinstance(parameter, Numeric):
        return ",".join(parameter.options) if isinstance(parameter, Choice) else "false,true"
    values = experiment.params
    low, high = parse_number(parameter.low), parse_number(parameter.high)
    low = max(low, values.get(parameter.at_least, low))
    high = min(high, values.get(parameter.at_most, high), values.get(parameter.below, high + 1) - 1)
    if not isinstance(parameter, Probability):
        high = min(high, max(2 * values[name], low + (19 if isinstance(parameter, Integer) else 1)))
    stride = next(
        step
        for lead in range(19)
        for step in (10**lead, 2 * 10**lead, 5 * 10**lead)
        if (high - low) / step <= 2 * _USUAL_POINTS
    )
    step = f":{stride}" if isinstance(parameter, Integer) and stride > 1 else ""
    return f"{number_text(low)}..{number_text(high)}{step}"


class RangeRow(QWidget):
    """Which parameter varies, which other moves with it, and over what values."""

    def __init__(
        self, word: str, optional: bool, changed: Callable[[], object], complain: Callable[[str], object]
    ) -> None:
        """`changed` may raise `InputError`."""
        super().__init__()
        self._optional, self._changed = optional, changed
        self._experiment: Experiment | None = None
        which = "Second" if optional else "First"
        self.name = Picker(f"{which} parameter to sweep", self._pick_name)
        self.partner = Picker(f"Parameter that moves with the {which.lower()}", lambda _: self._apply())
        self.values = Field(f"Values of the {which.lower()} parameter", lambda _: changed(), complain)
        self.values.setMinimumWidth(110)
        set_tip(self.values, "A range such as 1..30, with a step such as 0..1:0.05, or a list such as 2,3,5")
        for picker in (self.name, self.partner):
            picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        lead, self._over = label(word), label("over", "muted")
        lead.setFixedWidth(32)
        self.setLayout(row(lead, (self.name, 4), (self.partner, 4), self._over, (self.values, 4), gap=8))

    @property
    def text(self) -> str:
        """The range as on the command line, or nothing."""
        if not self.name.currentData():
            return ""
        names = filter(None, [self.name.currentData(), self.partner.currentData()])
        return f"{','.join(names)}={self.values.text()}"

    def show_range(self, experiment: Experiment, text: str) -> None:
        self._experiment = experiment
        parameters = sweepable(experiment.puzzle)
        known = {normal_name(each.name): each.name for each in parameters}
        written, _, values = text.partition("=")
        name, *partners = [known.get(normal_name(each), each.strip()) for each in written.split(",")]
        nothing = {"": "Nothing else"} if self._optional else {}
        self.name.offer(nothing | {each.name: each.title for each in parameters})
        self.name.select(name)
        self._offer_partners(partners)
        self.values.show_value(values.strip())

    def _offer_partners(self, chosen: Sequence[str]) -> None:
        assert self._experiment
        parameters = sweepable(self._experiment.puzzle)
        first = next((each for each in parameters if each.name == self.name.currentData()), None)
        alike = [
            each
            for each in parameters
            if type(each) is type(first) and each is not first and isinstance(each, Numeric)
        ]
        options = {"": "alone"} | {each.name: f"with {each.title}" for each in alike}
        key = ",".join(chosen)
        self.partner.offer(options | {key: options.get(key, f"with {', '.join(chosen)}")})
        self.partner.select(key)
        self.partner.setEnabled(self.partner.count() > 1)
        for widget in (self._over, self.values):
            widget.setEnabled(first is not None)

    def _pick_name(self, name: str) -> None:
        assert self._experiment
        self._offer_partners([])
        self.values.setText(usual_values(self._experiment, name) if name else "")
        self._apply()

    def _apply(self) -> None:
        try:
            self._changed()
        except InputError as error:
            self.values.mark(str(error))
