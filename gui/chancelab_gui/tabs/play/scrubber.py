"""The trial's timeline, with the exact chance of winning drawn along it."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSizePolicy

from chancelab_gui.drawing.kit import Canvas, Point, Scale, clamp, translucent
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.surface import Surface

_INSET = 9
_MOST_POINTS = 120


class Scrubber(Surface):
    """Drag to any instant; it settles on the nearest step. The arrow keys step from anywhere."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Position in the trial")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumSize(70, 40)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (
            session.player.moved,
            session.player.ticked,
            session.player.changed,
            session.lab.view_changed,
        ):
            signal.connect(self.update)

    def _along(self, scene: Scene) -> Scale:
        return Scale(0, scene.timeline.duration, _INSET, self.width() / self.zoom - _INSET)

    def paint(self, c: Canvas) -> None:
        player, theme = self.session.player, c.theme
        scene = player.scene
        lab = self.session.lab
        charted = (
            bool(lab.puzzle.outlook or lab.puzzle.follows_rules) and lab.shows_outlook and not lab.is_playing
        )
        y = c.area.bottom - 9 if charted else c.area.cy
        c.line((_INSET, y), (c.area.right - _INSET, y), theme.border, 4)
        x: float = _INSET
        if scene:
            x = self._along(scene)(player.elapsed)
            if charted and scene.replay.outlook:
                self._paint_outlook(c, scene, x, Scale(0, 1, y - 5, 2))
            c.line((_INSET, y), (x, y), theme.cool, 4)
        c.circle(x, y, 7, theme.card, theme.cool, 2)

    def _paint_outlook(self, c: Canvas, scene: Scene, x: float, height: Scale) -> None:
        """What is still to come is faint, and is left out for a new trial, whose ending it would spoil."""
        along, outlook, player = self._along(scene), scene.replay.outlook, self.session.player
        instants = np.linspace(0, scene.timeline.duration, _MOST_POINTS)
        many = len(outlook) > _MOST_POINTS
        positions = (
            sorted({int(scene.timeline.position(at)) for at in instants}) if many else range(len(outlook))
        )
        points: list[Point] = [(along(scene.timeline.time(at)), height(outlook[at])) for at in positions]
        c.line((_INSET, height(0.5)), (along.end, height(0.5)), c.theme.faint, 1, dashed=True)
        if not player.is_new:
            c.polyline(points, translucent(c.theme.good, 0.3), 1.2)
        seen = scene.revealed(player.position)
        past = [point for at, point in zip(positions, points, strict=True) if at < seen and point[0] < x]
        past.append((x, height(outlook[seen])))
        c.polygon([(_INSET, height(0)), *past, (x, height(0))], translucent(c.theme.good, 0.14))
        c.polyline(past, c.theme.good, 1.6)
        c.circle(*past[-1], 2.2, c.theme.good)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        player = self.session.player
        if player.scene and not player.loading:
            along = self._along(player.scene)
            share = clamp((event.position().x() / self.zoom - along.start) / (along.end - along.start))
            player.scrub(share * along.high)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.session.player.seek(round(self.session.player.position))
