"""Works with lessons in a window, as a teacher does."""

from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

import chancelab
from chancelab.lessons import Slide


def duel(title="", **fields):
    return Slide.of(chancelab.experiment("duel", p=fields.pop("p", 0.2)), title=title, **fields)


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    # Over a text field, which would take the drop for itself if it could.
    place = app.window.sidebar.seed.mapTo(app.window, QPoint(5, 5))
    entry = place.toPointF() if __version_info__ >= (6, 12) else place  # Before, only whole pixels.
    for kind, at in ((QDragEnterEvent, entry), (QDropEvent, place.toPointF())):
        event = kind(at, Qt.CopyAction | Qt.MoveAction, data, Qt.LeftButton, Qt.NoModifier)
        QApplication.sendEvent(app.window.windowHandle(), event)
        assert event.isAccepted() and event.dropAction() == Qt.CopyAction
    QApplication.processEvents()


def choose_file(app, path):
    dialog = app.dialog
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def answer(app, text):
    app.click(app.dialog.buttons[text])


def asking(app):
    return any(dialog.isVisible() for dialog in app.window.findChildren(QDialog))


def titles(app):
    rows = app.window.lessons.panel.list
    return [rows.item(row).text() for row in range(rows.count())]
