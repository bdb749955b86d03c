"""A chain in place of the stage: the same trial, told by the states that it goes through."""

import math
from collections.abc import Sequence

from chancelab.model.steps import Shown
from chancelab_gui.drawing.chain.layout import Layout
from chancelab_gui.drawing.chain.painting import Move, paint_chain
from chancelab_gui.drawing.kit import Box, Canvas, phase
from chancelab_gui.drawing.stage.scene import Scene

HEADING, CAPTION = 24, 34
_ARRIVED = 0.7
"""How far a step has come when the next state is lit, which is about when its caption appears."""


class ChainScene(Scene):
    """`trail` has the state at each position of the trial, or nothing if it cannot be followed."""

    def __init__(self, scene: Scene, layout: Layout, trail: Sequence[int], is_chance: bool) -> None:
        self.replay, self.stage, self.timeline = scene.replay, scene.stage, scene.timeline
        self.layout, self.is_chance = layout, is_chance
        self._moves = _moves(layout, trail, self.replay.steps) if len(trail) == self.replay.end + 1 else []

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


def _moves(layout: Layout, trail: Sequence[int], steps: Sequence[object]) -> list[Move]:
    """The last move made by each position. A step that only tells the story repeats the one before."""
    arrows = {arrow[:2]: at for at, arrow in enumerate(layout.diagram.arrows)}
    moves = [Move(trail[0], trail[0])]
    for position in range(1, len(trail)):
        source, target = trail[position - 1 : position + 1]
        arrow, is_telling = (
            arrows.get((source, target)),
            position > len(steps) or type(steps[position - 1]) is Shown,
        )
        if source == target and (arrow is None or is_telling):
            moves.append(moves[-1])
        else:
            moves.append(Move(source, target if arrow is None else layout.shown.arrows[arrow].target, arrow))
    return moves
