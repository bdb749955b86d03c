"""Shows what an export will be."""

import math
import time
from collections.abc import Sequence

from PySide6.QtCore import QRectF, QTimer
from PySide6.QtGui import QHideEvent, QImage, QPainter, QResizeEvent

from chancelab import wording
from chancelab.tables import Cell, Table
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.theme import blend
from chancelab_gui.features.export import raster
from chancelab_gui.features.export.options import WINDOW
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps
from chancelab_gui.features.export.task import Task
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.surface import Surface

_MARGIN, _CHECK, _PITCH = 14, 10, 26
_NARROWEST_COLUMN = 78
_SLIDE_MS = 900


class Preview(Surface):
    """A picture, a table or some words. An animation plays, unless motion is reduced."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Preview")
        self.setMinimumSize(420, 260)
        self.shown: Sheet | Table | str = ""
        self.image = QImage()
        self._rows, self._started = 0, 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._draw)
        self._task = Task(self)

    def present(self, shown: Sheet | Table | str, rows: int = 0) -> None:
        """`rows` is the length of a table of which only the start is given."""
        self.shown, self._rows, self._started = shown, rows, time.monotonic()
        self.image = QImage()
        self.setAccessibleDescription(shown if isinstance(shown, str) else shown.title)
        self._draw()

    def _draw(self) -> None:
        """Outside of painting, because a picture of the window repaints widgets."""
        self._timer.stop()
        self._task.cancel()
        if isinstance(sheet := self.shown, Sheet) and self.isVisible():
            zoom = self._place(sheet).w / sheet.width * self.devicePixelRatioF()
            if sheet.figure.view == WINDOW:
                self._draw_window(sheet, zoom)
            else:
                self.image = self._moment(sheet).image(zoom)
        self.update()

    def _draw_window(self, sheet: Sheet, zoom: float) -> None:
        """This takes a few frames."""

        def drawing() -> Steps[QImage]:
            with sheet.figure.readied(sheet.theme):
                yield None
                image = sheet.image(zoom)
                yield None
            return image

        def show(image: QImage) -> None:
            self.image = image
            self.update()

        self._task.start(drawing(), show, self.session.notices.report)

    def _moment(self, sheet: Sheet) -> Sheet:
        scene, options = sheet.figure.scene, sheet.options
        if (
            not scene
            or not (options.frames or options.suffix == ".gif")
            or self.session.appearance.reduced_motion
        ):
            return sheet
        elapsed = (time.monotonic() - self._started) * 1000
        self._timer.start(_SLIDE_MS if options.frames else raster.FRAME_MS)
        if options.frames:
            return sheet.at(round(elapsed / _SLIDE_MS) % (scene.replay.end + 1))
        loop = raster.FIRST_MS + scene.timeline.duration * 1000 + raster.LAST_MS
        return sheet.at(scene.timeline.position((elapsed % loop - raster.FIRST_MS) / 1000))

    def _place(self, sheet: Sheet) -> Box:
        room = Box(0, 0, self.width(), self.height()).inset(_MARGIN, _MARGIN)
        scale = min(room.w / sheet.width, room.h / sheet.height)
        return Box(*map(round, Box.around(room.cx, room.cy, sheet.width * scale, sheet.height * scale)))

    def paint(self, c: Canvas) -> None:
        c.rect(c.area, c.theme.window)
        c.rect(c.area, blend(c.theme.window, c.theme.ghost, 0.4), radius=10)
        if isinstance(self.shown, Sheet):
            self._paint_picture(c, self.shown)
        elif isinstance(self.shown, Table):
            self._paint_table(c, self.shown)
        else:
            c.paragraph(c.area.inset(40, 20), self.shown, 14, c.theme.muted)

    def _paint_picture(self, c: Canvas, sheet: Sheet) -> None:
        box = self._place(sheet)
        if sheet.options.transparent:
            c.rect(box, sheet.theme.card)
            with c.clipped(box):
                for row in range(math.ceil(box.h / _CHECK)):
                    for column in range(row % 2, math.ceil(box.w / _CHECK), 2):
                        square = QRectF(box.x + column * _CHECK, box.y + row * _CHECK, _CHECK, _CHECK)
                        c.painter.fillRect(square, sheet.theme.faint)
        c.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        c.painter.drawImage(QRectF(*box), self.image)
        c.rect(box.inset(-0.5, -0.5), None, c.theme.ghost, 1)

    def _paint_table(self, c: Canvas, table: Table) -> None:
        room, theme = c.area.inset(_MARGIN, _MARGIN), c.theme
        rows = table.rows[: max(1, int((room.h - 20) // _PITCH) - 2)]
        names = table.columns[: max(1, int((room.w - 32) // _NARROWEST_COLUMN))]
        left_out = (
            (max(self._rows, len(table.rows)) - len(rows), "row"),
            (len(table.columns) - len(names), "column"),
        )
        more = " and ".join(wording.plural(count, f"more {word}") for count, word in left_out if count)
        card = Box.around(room.cx, room.cy, room.w, (len(rows) + 1 + bool(more)) * _PITCH + 20)
        c.rect(card, theme.card, theme.ghost, 1, radius=8)
        box = card.inset(16, 10)
        texts = [names, *([_short(cell) for cell in row[: len(names)]] for row in rows)]
        widths = [max(c.text_width(line[at], 12, True) for line in texts) + 1 for at in range(len(names))]
        columns: Sequence[Box] = box.columns(*(min(width, 220) for width in widths), gap=12)
        for at, column in enumerate(columns):
            words = any(isinstance(row[at], str) for row in rows)
            for index, line in enumerate(texts):
                x, y = column.x if words else column.right, box.y + (index + 0.5) * _PITCH
                c.text(x, y, line[at], 12, bold=not index, align="left" if words else "right", room=column.w)
        c.line((box.x, box.y + _PITCH), (box.right, box.y + _PITCH), theme.border, 1)
        c.text(box.cx, box.bottom - _PITCH / 2, more, 12, theme.muted)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._timer.start(0 if self.image.isNull() else 100)

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
        self._task.cancel()


def _short(cell: Cell) -> str:
    """The file has every digit."""
    return wording.number(cell, 5) if isinstance(cell, float) else "" if cell is None else str(cell)
