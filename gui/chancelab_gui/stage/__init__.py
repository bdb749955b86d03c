"""Draws a trial. A picture is a pure function of the replay, the position, the size and the theme."""

from chancelab_gui.stage.base import Moment, Poster, Stage

__all__ = ["Moment", "Poster", "Stage"]
