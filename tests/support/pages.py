"""Makes web pages, and holds their frames to the exported pictures."""

import time
from contextlib import closing

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from chancelab.lessons import Lesson
from chancelab_gui.features.export.backstage import Backstage
from chancelab_gui.features.export.options import Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import carried_out
from chancelab_gui.features.web.film import PICTURE
from chancelab_gui.features.web.options import Detail, PageOptions
from chancelab_gui.features.web.saving import saving_page
from support.exports import worst_difference

BRIEF = Detail(trials=1100, watched=2, marks=1)
"""The lowest frame rate, for all but the first trial."""

ALIKE = 48
"""Qt draws small type a little bolder than a browser does. A wrong digit or a missing pip gives over 100."""


def _breathe(share):
    if share is None:
        time.sleep(0.002)
        QApplication.processEvents()


def save_page(lanes, path, *slides, title="", detail=BRIEF, **options):
    with closing(Backstage(lanes, slides[0].puzzle)) as backstage:
        steps = saving_page(Lesson(title, slides), PageOptions(detail=detail, **options), path, backstage)
        carried_out(steps, _breathe)
    return path


def difference(reader, figure, position, look="light", zoom=2):
    """Between the stage in the browser and its part of the PNG of `figure` at a position."""
    sheet = Sheet(figure, Options(width=800 * zoom, look=look, title="")).at(position)
    image = sheet.image().convertToFormat(QImage.Format.Format_RGBA8888)
    exported = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4).astype(np.int16)
    drawn = reader.picture(zoom * PICTURE.w, sheet.theme.card.name())
    left, top = zoom * 18, zoom * 32
    return worst_difference(drawn, exported[top : top + len(drawn), left : left + drawn.shape[1]], 4 * zoom)
