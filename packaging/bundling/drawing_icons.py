"""Run by a bundle's Python: draws an SVG file as a Windows icon, and as the installer's side panel."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

SIDES = (256, 64, 48, 40, 32, 24, 20, 16)
PANEL, PANEL_COLOUR, PANEL_ICON = (328, 628), "#e6f1f7", 200


def drawn(svg: str, side: int) -> Image.Image:
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    painter = QPainter(image)
    QSvgRenderer(svg).render(painter)
    painter.end()
    return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))


def main(svg: str, folder: str) -> None:
    largest, *smaller = (drawn(svg, side) for side in SIDES)
    sizes = [(side, side) for side in SIDES]
    largest.save(Path(folder, "chancelab.ico"), sizes=sizes, append_images=smaller)
    panel, icon = Image.new("RGB", PANEL, PANEL_COLOUR), drawn(svg, PANEL_ICON)
    margin = (PANEL[0] - PANEL_ICON) // 2
    panel.paste(icon, (margin, margin), icon)
    panel.save(Path(folder, "panel.bmp"))


if __name__ == "__main__":
    main(*sys.argv[1:])
