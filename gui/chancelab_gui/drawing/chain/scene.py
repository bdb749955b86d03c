"""A chain in place of the stage: the same trial, told by the states that it goes through."""

import math

from chancelab.model.diagram import Route
from chancelab_gui.drawing.chain.layout import Layout
from chancelab_gui.drawing.chain.painting import Move, paint_chain
from chancelab_gui.drawing.kit import Box, Canvas, phase
from chancelab_gui.drawing.stage.scene import Scene

HEADING, CAPTION = 24, 34
_ARRIVED = 0.7
"""How far a step has come when the next state is lit, which is about when its caption appears."""


class ChainScene(Scene):
    """`route` is empty if the trial cannot be followed."""

    def __init__(self, scene: Scene, layout: Layout, route: Route, is_chance: bool) -> None:
        self.replay, self.stage, self.timeline = scene.replay, scene.stage, scene.timeline
        self.layout, self.is_chance = layout, is_chance
        self._moves = _moves(layout, route) if len(route) == self.replay.end + 1 else []

    def move(self, position: float) -> Move | None:
        if not self._moves:
            return None
        at = min(math.ceil(position), self.replay.end)
        move = self._moves[at]
        if at == position or (at and move is self._moves[at - 1]):
            return move
        return move._replace(t=1 if self.timeline.hurried(position) else phase(position % 1, 0, _ARRIVED))

    def paint(self, c: Canvas, position: float, remark: str = "", zoom: float = 1) -> None:
        self.paint_pointed(c, c.area.inset(18, 4), position, remark)

    def paint_pointed(
        self, c: Canvas, box: Box, position: float, remark: str, pointed: int | None = None, words: str = ""
    ) -> list[Box]:
        """Gives each state's place. `words` take the place of the caption."""
        theme, y, third = c.theme, box.y + HEADING / 2, box.w / 3
        heading = " · ".join(filter(None, [self.heading(position), remark]))
        c.text(box.x, y, heading, 13, theme.muted, align="left", room=third)
        c.text(box.cx, y, self.layout.key, 13, theme.muted, room=third - 16)
        c.text(box.right, y, self.chance(position), 13, theme.good, bold=True, align="right", room=third)
        foot = Box(box.x, box.bottom - CAPTION, box.w, CAPTION)
        is_verdict = not words and self.revealed(position) == self.replay.end
        c.paragraph(foot, words or self.caption(position), 13 if words else 15, bold=is_verdict, leading=1.2)
        picture = box.inset(0, HEADING, 0, CAPTION)
        return paint_chain(c, picture, self.layout, self.is_chance, self.move(position), pointed)


def _moves(layout: Layout, route: Route) -> list[Move]:
    """The last move made by each position. A step that takes no arrow repeats the one before."""
    arrows = {arrow[:2]: at for at, arrow in enumerate(layout.diagram.arrows)}
    moves, state = [Move(0, 0)], 0
    for reached in route[1:]:
        move = moves[-1]
        for target in reached:
            arrow = arrows.get((state, target))
            move = Move(state, target if arrow is None else layout.shown.arrows[arrow].target, arrow)
            state = target
        moves.append(move)
    return moves
