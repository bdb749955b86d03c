"""A figure with its title, laid out for a size. Every format paints the same sheet."""

import itertools
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QRawFont, QTransform

from chancelab import InputError
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.theme import font, load_theme
from chancelab_gui.features.export.options import MAX_TITLE, WINDOW, Options, check_size, parse_title
from chancelab_gui.features.export.steps import Steps, awaiting, start

_HEADING, _NOTE = 42, 18
_MOST_STRETCH = 2.5
"""How much wider or taller than its own shape a figure may become. Beyond that it is centred."""

_BAND_PIXELS = 750_000
_WHOLE_PIXELS = 2880 * 1800
"""A run may move on between bands, so the window at its usual size is drawn in one go. Only the dialog,
which pauses the run, offers more."""


_unused_scales = itertools.cycle(1 + step / 64 for step in range(1, 64))


def _clear_glyph_shift() -> None:
    """Qt leaves the last glyph's subpixel shift in FreeType, and large type drawn next inherits it.

    Loading a glyph at a scale that is not in the cache clears it, so a figure always has the same pixels.
    """
    scale = next(_unused_scales)
    for bold in (False, True):
        face = QRawFont.fromFont(font(2, bold))
        face.alphaMapForGlyph(
            1, QRawFont.AntialiasingType.PixelAntialiasing, QTransform.fromScale(scale, scale)
        )


def _wipe(image: QImage) -> None:
    """Make it clear. The first touch of fresh memory costs more than painting, and needs no Qt."""
    np.frombuffer(image.bits(), np.uint32).fill(0)


class Sheet:
    """`width` by `height` on the device. The figure keeps its own size in units, and `scale` enlarges it."""

    def __init__(self, figure: Figure, options: Options) -> None:
        self.figure, self.options, self.theme = figure, options, load_theme(options.theme)
        self.title = parse_title(figure.title[:MAX_TITLE] if options.title is None else options.title)
        heading = _HEADING + (_NOTE if figure.note else 0) + (10 if figure.view == WINDOW else 0)
        self._heading = heading if self.title else 0
        self._top = self._heading + (figure.margin / 3 if self.title else figure.margin)
        wide, tall = figure.size[0] + 2 * figure.margin, round(figure.size[1] + self._top + figure.margin)
        self._natural = wide, tall
        self.width = options.width or wide * (2 if options.suffix == ".png" else 1)
        self.height = options.height or round(self.width * tall / wide)
        check_size(self.width, self.height, options.suffix)
        self.scale = min(self.width / wide, self.height / tall)

    def at(self, position: float) -> "Sheet":
        """The same sheet, at another position of the figure's trial."""
        assert self.figure.scene
        paint = partial(self.figure.scene.paint, position=position)
        return Sheet(self.figure._replace(paint=paint), self.options)

    def paint(self, painter: QPainter) -> None:
        """Fill `width` by `height` of the painter's units."""
        assert self.figure.paint
        _clear_glyph_shift()
        theme, (wide, tall) = self.theme, self._natural
        if not self.options.transparent:
            ground = theme.window if self.figure.view == WINDOW else theme.card
            painter.fillRect(QRectF(0, 0, self.width + 1, self.height + 1), ground)
        width, height = self.width / self.scale, self.height / self.scale
        size = round(min(width, _MOST_STRETCH * wide)), round(min(height, _MOST_STRETCH * tall))
        area = Box(0, 0, *size)
        c = Canvas(painter, area, theme)
        spare = self.width - area.w * self.scale, self.height - area.h * self.scale
        left, top = (room // 2 if room > self.scale else 0 for room in spare)
        with c.moved(left, top, scale=self.scale):
            if self.title:
                c.text(18, 26, self.title, 18, bold=True, align="left", room=area.w - 36)
                if self.figure.note:
                    c.text(18, 48, self.figure.note, 12, theme.muted, align="left", room=area.w - 36)
            inner = area.inset(self.figure.margin, self._top, None, self.figure.margin)
            with c.moved(inner.x, inner.y):
                self.figure.paint(Canvas(painter, Box(0, 0, inner.w, inner.h), theme))

    def drawing(self, take: Callable[[int, QImage], object], zoom: float = 1) -> Steps[None]:
        """Draw band by band. On a thread, `take` gets the top row and the picture of each."""
        width, height = self._size(zoom)
        whole = self.figure.view == WINDOW and width * height <= _WHOLE_PIXELS
        rows = height if whole else _BAND_PIXELS // width
        with self.figure.readied(self.theme):
            for top in range(0, height, rows):
                band = self._blank(width, min(rows, height - top))
                yield from awaiting(start(_wipe, band))
                yield None  # So that the painting has a frame to itself.
                self._draw(band, zoom, top)
                yield None
                yield from awaiting(start(take, top, band))
                yield min(1, (top + rows) / height)

    def image(self, zoom: float = 1) -> QImage:
        """The picture at once, with `zoom` pixels for each of its own."""
        image = self._blank(*self._size(zoom))
        _wipe(image)
        self._draw(image, zoom, 0)
        return image

    def _size(self, zoom: float) -> tuple[int, int]:
        return max(1, round(self.width * zoom)), max(1, round(self.height * zoom))

    def _blank(self, width: int, height: int) -> QImage:
        clear = self.options.transparent
        image = QImage(
            width, height, QImage.Format.Format_ARGB32_Premultiplied if clear else QImage.Format.Format_RGB32
        )
        if image.isNull():
            raise InputError(f"There is not enough memory for a picture of {width:,} × {height:,}.")
        return image

    def _draw(self, image: QImage, zoom: float, top: int) -> None:
        """`image` gets the picture from its row `top` down."""
        # Widgets choose their icons' resolution by the device's ratio.
        ratio = max(1.0, self.scale * zoom) if self.figure.view == WINDOW else 1.0
        image.setDevicePixelRatio(ratio)
        with QPainter(image) as painter:
            painter.translate(0, -top / ratio)
            painter.scale(zoom / ratio, zoom / ratio)
            self.paint(painter)
        image.setDevicePixelRatio(1)
