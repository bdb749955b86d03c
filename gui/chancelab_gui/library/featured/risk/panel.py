"""What the RISK puzzles' own tabs share."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from chancelab import Experiment
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas, Point, clamp
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import Item, column, frame
from chancelab_gui.widgets.surface import Surface

WAITING = "…"
_LEAST_ZOOM, _MOST_ZOOM = 0.78, 1.7


class ZoomingView(Surface):
    """Shows whatever it is given to `draw`, zoomed to fill more or less room than its `natural` size."""

    def __init__(self, session: Session, name: str, natural: Point) -> None:
        super().__init__(session, name)
        self._natural = natural
        self._painter: Callable[[Canvas], object] | None = None

    def draw(self, painter: Callable[[Canvas], object], words: str = "") -> None:
        """`words` say the same to a screen reader."""
        self._painter = painter
        self.setAccessibleDescription(words)
        self.update()

    def paint(self, c: Canvas) -> None:
        if self._painter:
            self._painter(c)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.zoom = clamp(
            min(self.width() / self._natural[0], self.height() / self._natural[1]), _LEAST_ZOOM, _MOST_ZOOM
        )


def card(*items: Item) -> QFrame:
    return frame("card", column(*items, gap=6, margins=(16, 10)))


def paint_heading(c: Canvas, x: float, y: float, words: str, room: float | None = None) -> None:
    c.text(x, y, words.upper(), 11, c.theme.muted, bold=True, align="left", room=room)


def _with_margins(figure: Figure, c: Canvas) -> None:
    """Pictures fill their cards, and count from (0, 0)."""
    assert figure.paint
    least = (figure.size[0] - 36, figure.size[1] - 80)
    with c.fitted(c.area.inset(18, 6, 18, 12), least, (1.5 * least[0], 1.5 * least[1])) as page:
        figure.paint(page)


def noted(experiment: Experiment, figures: list[Figure], *shown: str) -> list[Figure]:
    """With margins, and the rules in small print, less the parameters that are `shown` anyway."""
    values = experiment.params
    changed = (p for p in experiment.puzzle.parameters if p.name not in shown and values[p.name] != p.default)
    note = ", ".join(f"{p.name} = {p.text(values[p.name])}" for p in changed) or "Classic rules"
    return [
        each._replace(
            note=" · ".join(filter(None, [note, each.note])), paint=partial(_with_margins, each), margin=0
        )
        for each in figures
    ]


class Panel(Tab):
    """A tab that is filled in by a worker. `problem` is why that failed, if it did."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.problem = ""
        self._asking = False

    def ask(self, function: Callable[..., Any], *args: Any) -> None:
        self.problem, self._asking = "", True
        self.session.lanes["tab"].request(
            function, *args, on_value=self.accept, on_error=self._fail, on_done=self._finish
        )

    def accept(self, value: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        if self._asking:
            self._asking = False
            self.session.lanes.cancel("tab")
            self._stale = True

    def _finish(self) -> None:
        self._asking = False
        self.refresh()

    def _fail(self, error: Exception) -> None:
        self.problem = str(error)
        self._finish()
