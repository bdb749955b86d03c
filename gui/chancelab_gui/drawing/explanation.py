"""One step of an explanation, and how it is painted."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtSvg import QSvgRenderer

from chancelab import wording
from chancelab.parsing import Number
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.typeset import INK

SMALLEST = (440.0, 330.0)
LARGEST = (560.0, 420.0)
"""A picture's area has a width and a height between these."""

_WIDE_PAGE = ((960.0, 420.0), (1180.0, 560.0))
_SQUARE_PAGE = ((780.0, 440.0), (860.0, 600.0))
_GAP = 16


class Page(NamedTuple):
    """`text` is plain, with a blank line between paragraphs. Each of `formulas` is one line of LaTeX."""

    title: str
    text: str
    formulas: Sequence[str]
    picture: Callable[[Canvas], None]


def _vanishing(value: Number) -> bool:
    """Whether a number is not 0, yet too small for its digits to be trusted."""
    return value != 0 and -1e-300 < value < 1e-300


def tex(value: Number, digits: int = 4) -> str:
    """A number for a formula: a short fraction if it is one, else `digits` significant digits."""
    if isinstance(value, Fraction) and 1 < value.denominator < 10**6 and abs(value.numerator) < 10**7:
        return rf"{'-' * (value < 0)}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    return tex_decimal(value, digits)


def tex_decimal(value: Number, digits: int = 4) -> str:
    """A number for a formula, as a decimal without trailing zeros. End a formula with `tex_result`."""
    if _vanishing(value):
        return "0^{+}" if value > 0 else "0^{-}"
    text = wording.number(value, digits).replace("−", "-")
    if 0 < value < 1 and text.startswith("1.") and "e" not in text:
        return f"1 - {tex_decimal(1 - value, 2)}"
    lead, _, power = text.partition("e")
    lead = (lead.rstrip("0").rstrip(".") if "." in lead else lead).replace(",", "{,}")
    lead = f"{{{lead}}}" if value < 0 else lead  # Braces keep a minus sign close to its number.
    return rf"{lead} \times 10^{{{power}}}" if power else lead


def tex_factor(value: Number, digits: int = 4) -> str:
    """A decimal to multiply, subtract or raise to a power: in brackets if it is more than one numeral."""
    text = tex_decimal(value, digits)
    return rf"\left({text}\right)" if "^" in text or " - " in text else text


def tex_result(value: Number, digits: int = 4) -> str:
    """The end of a formula: "= 2/3 ≈ 0.6667", "= 0.25" or "≈ 0.3679"."""
    if _vanishing(value) and value > 0:
        return "< 10^{-300}"
    fraction, decimal = tex(value, digits), tex_decimal(value, digits)
    is_exact = not isinstance(value, float) and Fraction(f"{float(value):.{digits}g}") == value
    ending = f"= {decimal}" if is_exact or value == round(value) else rf"\approx {decimal}"
    return ending if fraction == decimal else f"= {fraction} {ending}"


@lru_cache(maxsize=64)
def _renderer(svg: str, colour: str) -> QSvgRenderer:
    # On a vector device Qt would otherwise outline every glyph, which makes formulas bold.
    return QSvgRenderer(svg.replace(INK, colour).replace("<svg ", '<svg stroke-width="0" ', 1).encode())


def _panel_height(formulas: Sequence[QSvgRenderer], width: float) -> float:
    sizes = [formula.viewBoxF().size() for formula in formulas]
    heights = [size.height() * min(1.0, (width - 2 * _GAP) / size.width()) for size in sizes]
    return sum(heights) + _GAP * (len(heights) + 1) if formulas else 0


def _paint_formulas(c: Canvas, box: Box, formulas: Sequence[QSvgRenderer]) -> None:
    """Each shrinks to the box's width, and all together to its height."""
    if not formulas:
        return
    c.rect(box, c.theme.field, radius=10)
    squeeze, y = box.h / _panel_height(formulas, box.w), box.y
    for formula in formulas:
        size = formula.viewBoxF().size()
        size *= min(1.0, (box.w - 2 * _GAP) / size.width()) * squeeze
        y += _GAP * squeeze
        formula.render(c.painter, QRectF(box.cx - size.width() / 2, y, size.width(), size.height()))
        y += size.height()


def _paint_wide(c: Canvas, page: Page, formulas: Sequence[QSvgRenderer]) -> Box:
    """Words above formulas on the left. Gives the box that is left for the picture."""
    left, right = c.area.inset(28, 20).columns(1, 1, gap=36)
    panel = min(_panel_height(formulas, left.w), 0.5 * left.h)
    words = min(len(c.wrap(page.text, left.w, 16)) * 16 * 1.45, left.h - 44 - panel - _GAP)
    y = left.y + (left.h - 44 - words - _GAP - panel) * 0.4
    c.text(left.x, y + 14, page.title, 22, bold=True, align="left", room=left.w)
    text = Box(left.x, y + 44, left.w, words)
    y += 44 + _GAP + c.paragraph(text, page.text, 16, align="left", top=True, leading=1.45)
    _paint_formulas(c, Box(left.x, y, left.w, panel), formulas)
    return right


def _paint_square(c: Canvas, page: Page, formulas: Sequence[QSvgRenderer]) -> Box:
    """Words in a narrow column, and formulas under the picture, which so gets most of the width."""
    left, right = c.area.inset(16, 10).columns(35, 65, gap=18)
    title = len(c.wrap(page.title, left.w, 21, True)) * 21 * 1.2 + 12
    words = min(len(c.wrap(page.text, left.w, 16)) * 16 * 1.35, left.h - title)
    y = left.y + (left.h - title - words) * 0.3
    c.paragraph(Box(left.x, y, left.w, title), page.title, 21, bold=True, align="left", top=True, leading=1.2)
    c.paragraph(Box(left.x, y + title, left.w, words), page.text, 16, align="left", top=True)
    panel = min(_panel_height(formulas, right.w), 0.3 * right.h)
    _paint_formulas(c, Box(right.x, right.bottom - panel, right.w, panel), formulas)
    return right.inset(0, 0, 0, panel + 6)


def paint_page(canvas: Canvas, page: Page, svgs: Mapping[str, str]) -> None:
    """Fill the canvas's area: words on the left, the picture on the right."""
    formulas = [_renderer(svgs[latex], canvas.theme.ink.name()) for latex in page.formulas if latex in svgs]
    has_room = canvas.area.w >= _WIDE_PAGE[0][0]
    is_wide = canvas.area.w > (1.4 if has_room else 1.75) * canvas.area.h
    with canvas.fitted(canvas.area, *(_WIDE_PAGE if is_wide else _SQUARE_PAGE)) as c:
        box = (_paint_wide if is_wide else _paint_square)(c, page, formulas)
        with c.fitted(box, SMALLEST, LARGEST) as picture:
            page.picture(picture)
