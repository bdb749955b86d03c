"""What the painter of each kind of picture must provide."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from chancelab_gui.drawing.kit import Box, Canvas

S = TypeVar("S")


class Painter(Generic[S]):
    """Paints one slot. It knows all that the slot will hold, so that its layout can stay still."""

    tall = False
    """Whether it needs height more than width."""

    def __init__(self, history: Sequence[S]) -> None:
        self.history = history
        self.prepare()

    def prepare(self) -> None:
        """Called once, with `history` set."""

    def seconds(self, before: int, now: int) -> float:
        """How long the change between these two entries of the history deserves."""
        return 1.3

    def paint(self, c: Canvas, box: Box, before: int, now: int, t: float) -> None:
        """One entry turning into another as `t` goes to 1. Entry −1 is the slot while it is still empty."""
        raise NotImplementedError
