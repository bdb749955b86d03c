"""Draws a puzzle's stage, or its Explain pages, on one sheet to look at.

python tests/contact_sheet.py OUT.png PUZZLE [name=value ...] [--trial N] [--at 0,2.5,9] [--explain] [--ends]
"""

import argparse
import os

from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from support.parameters import boundary_experiments
from support.pictures import explain_pages, render, text_faults

import chancelab
from chancelab_gui.drawing.explanation import paint_page
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.theme import THEMES
from chancelab_gui.drawing.typeset import typeset
from chancelab_gui.library import exhibit_of


def stage_cells(experiment, trial, positions, remark=""):
    scene = Scene(exhibit_of(experiment.puzzle).stage, experiment.replay(1, trial))
    end = scene.replay.end
    chosen = positions(end)
    return [lambda c, at=at: scene.paint(c, at, remark) for at in chosen]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out")
    parser.add_argument("puzzle")
    parser.add_argument("params", nargs="*")
    parser.add_argument("--trial", type=int, default=1)
    parser.add_argument("--at", help="positions, separated by commas")
    parser.add_argument("--explain", action="store_true")
    parser.add_argument("--ends", action="store_true", help="one late frame for each end of each parameter")
    args = parser.parse_intermixed_args()
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QGuiApplication([])
    experiment = chancelab.experiment(args.puzzle, **dict(given.split("=") for given in args.params))
    size = (960, 440) if args.explain else (720, 330)
    if args.explain:
        pages = explain_pages(experiment)
        cells = [lambda c, page=page: paint_page(c, page, typeset(page.formulas)) for page in pages]
    elif args.ends:
        cells = []
        for other in boundary_experiments(args.puzzle):
            changed = ", ".join(
                f"{k}={v}" for k, v in other.plain_params().items() if other.params[k] != experiment.params[k]
            )
            cells += stage_cells(other, args.trial, lambda end: [end - 1], changed)
    elif args.at:
        cells = stage_cells(experiment, args.trial, lambda end: map(float, args.at.split(",")))
    else:
        cells = stage_cells(
            experiment, args.trial, lambda end: [0, 0.4, end // 2, end // 2 + 0.5, end - 1, end]
        )
    sheet = QImage(2 * size[0] + 6, (len(cells) + 1) // 2 * (size[1] + 6), QImage.Format.Format_RGB32)
    sheet.fill(QColor("grey"))
    with QPainter(sheet) as painter:
        for index, cell in enumerate(cells):
            row, column = divmod(index, 2)
            image, texts = render(cell, size, THEMES[(row + column) % 2])
            painter.drawImage(column * (size[0] + 6), row * (size[1] + 6), image)
            for fault in text_faults(texts, size):
                print(f"picture {index + 1}: {fault}")
    sheet.save(args.out)
    app.quit()


if __name__ == "__main__":
    main()
