"""The stage of a built experiment."""

from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.stage import Moment, Stage


class BuiltStage(Stage):
    def paint(self, c: Canvas, m: Moment) -> None:
        c.text(c.area.cx, c.area.cy, m.step.name if m.step else "", 40)
