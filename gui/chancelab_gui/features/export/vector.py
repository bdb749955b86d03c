"""SVG and PDF, which look the same on a machine that lacks the typeface."""

from collections.abc import Iterator
from xml.etree import ElementTree

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFont, QPageSize, QPainter, QPainterPath, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from chancelab_gui.drawing.theme import font
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps

_SVG = "http://www.w3.org/2000/svg"
_LETTERS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def pdf(sheet: Sheet) -> bytes:
    """One page, with a point for each of the sheet's pixels. Qt embeds the typeface."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    size = QSizeF(sheet.width, sheet.height)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(72)
    writer.setTitle(sheet.title)
    writer.setCreator("Chancelab")
    with QPainter(writer) as painter:
        sheet.paint(painter)
    return bytes(buffer.data().data())


def svg(sheet: Sheet) -> Steps[str]:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version has no clipping.
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(sheet.width, sheet.height))
    generator.setViewBox(QRect(0, 0, sheet.width, sheet.height))
    generator.setTitle(sheet.title or sheet.figure.name)
    generator.setDescription(sheet.figure.note)
    with QPainter(generator) as painter:
        sheet.paint(painter)
    yield 0.2
    root = ElementTree.fromstring(bytes(buffer.data().data()))
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
    root.attrib |= {"xmlns": _SVG, "width": str(sheet.width), "height": str(sheet.height)}
    for _ in _tidying(root):
        yield 0.5
    yield 0.9
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _tidying(parent: ElementTree.Element) -> Iterator[None]:
    """Drop the empty group that Qt writes for each change of state, and draw text as outlines."""
    kept = []
    for child in parent:
        yield from _tidying(child)
        if child.tag == "text" and child.text:
            kept.append(_outlines(child))
            child.set("fill-opacity", "0")  # It can still be searched, selected and read aloud.
            yield
        if child.tag not in ("g", "defs") or len(child):
            kept.append(child)
    parent[:] = kept


def path_data(shape: QPainterPath, places: int = 2) -> str:
    """As SVG writes a path."""
    points = (shape.elementAt(index) for index in range(shape.elementCount()))
    return "".join(f"{_LETTERS[at.type]}{round(at.x, places):g},{round(at.y, places):g}" for at in points)


def _outlines(text: ElementTree.Element) -> ElementTree.Element:
    weight = text.get("font-weight", "400")
    bold = weight.isdigit() and int(weight) > QFont.Weight.Medium.value
    shape = QPainterPath()
    face = font(round(float(text.attrib["font-size"])), bold)
    shape.addText(float(text.attrib["x"]), float(text.attrib["y"]), face, text.text or "")
    paint: dict[str, str] = {
        name: text.attrib[name] for name in ("fill", "fill-opacity") if name in text.attrib
    }
    return ElementTree.Element(
        "path", {"d": path_data(shape), "stroke": "none", "fill-rule": "nonzero", **paint}
    )
