"""Renders stages and Explain pages off screen, and checks the text in them."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from chancelab.workers.facts import gather_facts
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.theme import load_theme
from chancelab_gui.library import exhibit_of
from support.claims import plain


def render(paint, size, theme="light"):
    """The image that `paint(canvas)` makes, and each text in it with its place."""
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(load_theme(theme).card)
    texts = []
    with QPainter(image) as painter:
        paint(Canvas(painter, Box(0, 0, *size), load_theme(theme), texts))
    return image, texts


def painted_words(paint, size):
    """All the texts in the order of painting, with a bar between each and the next."""
    return plain("|".join(text for text, _ in render(paint, tuple(map(int, size)))[1]))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)


def inked_share(image):
    """The share of pixels that differ from the top left one."""
    colours = pixels(image).view(np.uint32)
    return np.count_nonzero(colours != colours[0, 0]) / colours.size


def text_faults(texts, size):
    """Texts that are cut short, leave the picture or run into each other."""
    frame = QRectF(-0.5, -0.5, size[0] + 1, size[1] + 1)
    faults = [f"{text!r} is clipped" for text, place in texts if not frame.contains(place)]
    faults += [
        f"{text!r} is cut short" for text, _ in texts if text[-1] == "…" and text[:-1].strip()[-1:].isdigit()
    ]
    for (one, here), (other, there) in combinations(texts, 2):
        shared = here.intersected(there)
        if min(shared.width(), shared.height()) > 0.75 and (one, here) != (other, there):
            faults.append(f"{one!r} overlaps {other!r}")
    return faults


def explain_pages(experiment):
    puzzle = experiment.puzzle
    return exhibit_of(puzzle).explain(gather_facts(experiment, exhibit_of(puzzle).explain_data))
