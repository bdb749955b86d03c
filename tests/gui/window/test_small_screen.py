"""The window works at 1024×600."""

from functools import partial

import pytest
from PySide6.QtCore import QEvent, QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QWidget,
)
from support.pictures import render, text_faults

import chancelab
from chancelab.workers.jobs import solve
from chancelab_gui.drawing.plots.bars import Bars
from chancelab_gui.drawing.plots.base import paint_chart
from chancelab_gui.drawing.plots.histogram import HistogramChart
from chancelab_gui.drawing.plots.histogram_data import HistogramData
from chancelab_gui.tabs.tab_list import tabs_for
from chancelab_gui.widgets.surface import Surface

SCREEN = (1024, 600)


def lay_out(app):
    """A change of size reaches one level of widgets further with each turn of the event loop."""
    app.qtbot.wait(10)
    for _ in range(20):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def shrink(app, size=SCREEN):
    app.window.resize(*size)
    app.until(lambda: app.window.size().toTuple() == size)
    lay_out(app)


def squeezed(root):
    """The controls that are smaller than their words need, or stick out sideways or outside any scrolling."""
    found = []
    for widget in root.findChildren(QWidget):
        if widget.isVisible() and isinstance(
            widget, QAbstractButton | QComboBox | QLineEdit | QLabel | Surface
        ):
            place = QRect(widget.mapTo(root, QPoint()), widget.size())
            if any(area.isAncestorOf(widget) for area in root.findChildren(QScrollArea)):
                place.moveTop(0)
                place.setHeight(1)
            needs = widget.minimumSizeHint() if isinstance(widget, QAbstractButton) else widget.minimumSize()
            is_fixed = widget.minimumWidth() > 0
            too_small = widget.height() < needs.height() or (widget.width() < needs.width() and not is_fixed)
            if too_small or not root.rect().contains(place):
                found.append(
                    (type(widget).__name__, widget.accessibleName() or getattr(widget, "text", str)())
                )
    return found


@pytest.mark.parametrize(
    "puzzle", ["duel", "wirefly", "risk-round", "risk", "risk-campaign", "deli-queue", "penney"]
)
def test_every_tab_fits(open_window, puzzle):
    app = open_window(puzzle)
    shrink(app)
    for spec in tabs_for(app.lab.exhibit):
        app.lab.set_view(tab=spec.key, sweep_trials=0)
        lay_out(app)
        needs = app.window.minimumSizeHint()
        assert needs.width() <= SCREEN[0] and needs.height() <= SCREEN[1] - 40, spec.key
        assert not squeezed(app.window), spec.key


def test_a_lesson_and_the_dialogs_fit(open_window):
    app = open_window()
    shrink(app)
    app.window.commands["lesson-duel"].trigger()
    app.settle()
    assert app.window.size().toTuple() == SCREEN and not squeezed(app.window)
    for key in ("export", "gallery", "exactly", "about"):
        app.window.commands[key].trigger()
        lay_out(app)
        assert app.dialog.width() <= SCREEN[0] and app.dialog.height() <= SCREEN[1] - 30, key
        app.dialog.reject()


def test_what_is_folded_away_is_in_a_menu_and_comes_back_with_the_room(open_window):
    app = open_window()
    transport, commands = app.play.transport, app.window.commands
    shrink(app)
    assert not transport.end.isVisible()
    menus = [
        each.menu() for each in app.play.findChildren(QAbstractButton) if each.isVisible() and each.menu()
    ]
    offered = {action for menu in menus for action in menu.actions()}
    assert {commands[key] for key in ("end", "faster", "slower", "log", "cumulative", "pin")} <= offered
    shrink(app, (1440, 900))
    assert transport.end.isVisible() and transport.speed.isVisible()


@pytest.mark.parametrize("size", [(420, 130), (620, 190), (730, 280)])
@pytest.mark.parametrize("puzzle", ["duel", "risk", "wirefly", "coupon-collector"])
def test_the_hint_of_an_empty_histogram_covers_no_ring(qapp, puzzle, size):
    experiment = chancelab.experiment(puzzle)
    measure, hint = experiment.puzzle.histogram, "Press Run, or +1 to watch one trial land here"
    *_, solution = solve(experiment, measure, None)
    bars = Bars.of(measure, solution, None)
    bare, _ = render(partial(paint_chart, HistogramChart, HistogramData(bars)), size)
    image, texts = render(partial(paint_chart, HistogramChart, HistogramData(bars, hint=hint)), size)
    assert hint in " ".join(text for text, _ in texts) and not text_faults(texts, size)
    ink = [
        (x, y) for x in range(size[0]) for y in range(24, size[1]) if bare.pixelColor(x, y).lightness() < 90
    ]
    assert ink and all(image.pixel(x, y) == bare.pixel(x, y) for x, y in ink)
