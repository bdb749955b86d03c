"""Colours and type, shared by widgets, stages, plots and exported figures."""

import tomllib
from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF

from chancelab.disk.resources import resource

THEMES = ("light", "dark")


@dataclass(frozen=True, eq=False)
class Theme:
    """`card` is the ground of stages and plots. From it to `ink`, the greys run `faint`, `ghost`, `muted`.

    `warm` is the first player or the event asked about, `cool` the second player or simulated data,
    and `good` is success or an exact value. `on_colour` is for marks on any of the hues.
    """

    name: str
    window: QColor
    card: QColor
    field: QColor
    border: QColor
    faint: QColor
    ghost: QColor
    muted: QColor
    ink: QColor
    on_colour: QColor
    cool: QColor
    warm: QColor
    good: QColor
    gold: QColor
    purple: QColor
    sky: QColor

    def series(self, index: int) -> QColor:
        """The colour of one of several groups or curves."""
        hues = (self.cool, self.warm, self.good, self.purple, self.gold, self.sky)
        return hues[index % len(hues)]

    def tint(self, colour: QColor, strength: float = 0.16) -> QColor:
        """An opaque wash of `colour` on the card."""
        return blend(self.card, colour, strength)


@cache
def load_theme(name: str) -> Theme:
    colours = tomllib.loads(resource("themes", f"{name}.toml").read_text(encoding="utf-8"))
    return Theme(name, **{role: QColor(colour) for role, colour in colours.items()})


def blend(start: QColor, end: QColor, t: float) -> QColor:
    t = min(max(t, 0.0), 1.0)
    return QColor.fromRgbF(
        start.redF() * (1 - t) + end.redF() * t,
        start.greenF() * (1 - t) + end.greenF() * t,
        start.blueF() * (1 - t) + end.blueF() * t,
        start.alphaF() * (1 - t) + end.alphaF() * t,
    )


def translucent(colour: QColor, alpha: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * min(max(alpha, 0.0), 1.0)))


@cache
def font_family() -> str:
    """The bundled typeface, so that figures look the same on every machine."""
    for path in sorted(resource("fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(path))
    return "Inter"


@cache
def font(size: int, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that text scales exactly with the drawing around it."""
    face = QFont(font_family())
    face.setPixelSize(max(size, 1))
    face.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    face.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    face.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return face


@cache
def metrics(size: int, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(size, bold))
