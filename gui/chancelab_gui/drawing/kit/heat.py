"""Heat maps. The colours run from dark to light in one direction, so they read without colour vision too."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPaintEngine

from chancelab_gui.drawing.kit.canvas import Box, Canvas
from chancelab_gui.drawing.kit.graphs import Scale, ticks

_RAMP = np.array([(16, 42, 92), (0, 114, 178), (86, 180, 233), (196, 222, 200), (250, 226, 130)], dtype=float)
_KEY_STEPS = 48


def _channels(shares: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Red, green, blue and alpha for each share from 0 to 1. NaN is clear."""
    stops = np.linspace(0, 1, len(_RAMP))
    known = np.nan_to_num(shares)
    colours = [np.interp(known, stops, _RAMP[:, channel]) for channel in range(3)]
    return np.ascontiguousarray(
        np.stack([*colours, 255 * ~np.isnan(shares)], axis=-1).round(), dtype=np.uint8
    )


def heat_ink(share: float) -> QColor:
    """A colour for text on a cell of that share."""
    return QColor("#ffffff" if share < 0.36 else "#10203c")


def heat_map(c: Canvas, box: Box, shares: NDArray[np.float64]) -> None:
    """Cells for `shares[x, y]`, with x running right and y running up."""
    paint_cells(c, box, _channels(shares.T[::-1]))


def paint_cells(c: Canvas, box: Box, pixels: NDArray[np.uint8]) -> None:
    """Rows of red, green, blue and alpha, from the top."""
    rows, columns, pixels = len(pixels), len(pixels[0]), np.ascontiguousarray(pixels)
    if c.painter.paintEngine().type() == QPaintEngine.Type.Raster:
        image = QImage(pixels.data, columns, rows, 4 * columns, QImage.Format.Format_RGBA8888)
        c.painter.drawImage(QRectF(*box), image)
        return
    wide, high = box.w / columns, box.h / rows
    for row, column in np.argwhere(pixels[:, :, 3]).tolist():
        # Each cell reaches under the next, or viewers would draw hairlines between them.
        cell = QRectF(box.x + column * wide, box.y + row * high, wide + 0.5, high + 0.5)
        c.painter.fillRect(cell.intersected(QRectF(*box)), QColor(*pixels[row, column].tolist()))


def heat_key(c: Canvas, box: Box, low: float, high: float, text: Callable[[float], str]) -> None:
    """An upright colour bar 12 wide at the left of `box`, with its values beside it."""
    heat_map(c, box._replace(w=12), np.linspace(0, 1, _KEY_STEPS)[None, :])
    scale = Scale(low, high, box.bottom, box.y)
    for value in ticks(low, high, box.h / 40) if high > low else [low]:
        c.text(box.x + 18, scale(value), text(value), 12, c.theme.muted, align="left", room=box.w - 18)
