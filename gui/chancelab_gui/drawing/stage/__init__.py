"""Draws a trial. A picture is a pure function of the replay, the position, the size and the theme."""

from chancelab_gui.drawing.stage.base import Moment, Poster, Stage

__all__ = ["Moment", "Poster", "Stage"]
