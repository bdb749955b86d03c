"""The stage of a built experiment."""

from chancelab_gui.drawing.kit import Canvas, readout
from chancelab_gui.drawing.stage import Moment, Stage
from chancelab_gui.library.built.history import History


class BuiltStage(Stage):
    smallest, largest = (420.0, 200.0), (840.0, 460.0)

    def prepare(self) -> None:
        self._history = History(self.replay)

    def so_far(self, done: int) -> list[str]:
        """Each measure after `done` steps, or "" while it is unknown. Beyond the last step they are final."""
        return [self._history.so_far(reading, done) for reading in self._history.plan.readings]

    def paint(self, c: Canvas, m: Moment) -> None:
        drawn, below = c.area.rows(1, 1)
        c.text(drawn.cx, drawn.cy, m.step.name if m.step else "", 40, room=drawn.w)
        readings, values = self._history.plan.readings, self.so_far(m.at + 1 + (m.ending > 0))
        for reading, value, box in zip(readings, values, below.columns(*[1] * len(values)), strict=True):
            readout(c, box.cx, box.cy, reading.label, value or "–", room=box.w - 8)
