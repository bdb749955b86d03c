"""Saving and copying from the window, for the menus and the dialog alike."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDir, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialog, QFileDialog, QProgressBar, QWidget

from chancelab import InputError, wording
from chancelab.tables import WRITERS
from chancelab_gui.features.export import raster
from chancelab_gui.features.export.command_line import command_for
from chancelab_gui.features.export.options import Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps, T
from chancelab_gui.features.export.subjects import Subject
from chancelab_gui.features.export.task import Task
from chancelab_gui.features.export.writing import saving, table_of, targets
from chancelab_gui.state.notices import Notice
from chancelab_gui.widgets.basics import STRETCH, button, column, label, row
from chancelab_gui.window.frame import Window

FORMATS = {
    ".png": "PNG image",
    ".svg": "SVG drawing",
    ".pdf": "PDF drawing",
    ".gif": "Animated GIF",
    ".html": "Web page",
    ".csv": "CSV table",
    ".tsv": "Tab-separated table",
    ".json": "JSON table",
    ".md": "Markdown table",
    ".tex": "LaTeX table",
}
_FOLDER = "export.folder"
_PROGRESS_STEPS = 1000
_NOTICED_MS = 250


class Exporter(QObject):
    """Outcomes become notices. `saved` and `said` let a dialog that covers the window show them too."""

    saved = Signal()
    said = Signal(object)

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._session, self.task = window.session, Task(self)
        if app := QGuiApplication.instance():
            app.aboutToQuit.connect(self.task.cancel)

    def ask_and_save(self, parent: QWidget, subject: Subject, options: Options) -> None:
        self.ask_where(parent, subject.file_name(options), partial(self._chosen, parent, subject, options))

    def ask_where(self, parent: QWidget, name: str, chosen: Callable[[str], object]) -> None:
        folder, suffix = Path(self._session.settings.get(_FOLDER, "")), Path(name).suffix
        folder = folder if folder.is_absolute() and folder.is_dir() else Path(QDir.homePath())
        chooser = QFileDialog(parent, "Export", str(folder), f"{FORMATS[suffix]} (*{suffix})")
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix(suffix)
        chooser.selectFile(name)
        chooser.accepted.connect(lambda: chosen(chooser.selectedFiles()[0]))
        chooser.open()

    def save(self, parent: QWidget, subject: Subject, options: Options, path: Path) -> None:
        def naming(files: list[Path]) -> str:
            return f"{files[0]} to {files[-1].name}" if options.frames else str(path)

        self.write(parent, path, saving(subject, options, path, self._session.lanes), naming, subject.caveat)

    def write(
        self, parent: QWidget, path: Path, steps: Steps[T], naming: Callable[[T], str], caveat: str = ""
    ) -> None:
        """Carry out an export to `path`. `naming` says from its result what was saved."""

        def done(result: T) -> None:
            self._session.settings.set(_FOLDER, str(path.parent))
            self.saved.emit()
            self._confirm(f"Saved {naming(result)}.", caveat)

        self._run(parent, f"Saving {path.name}…", steps, done)

    def copy(self, parent: QWidget, subject: Subject, options: Options) -> None:
        """A table as text, in cells if it is for a spreadsheet; any picture as an image."""

        def working() -> Steps[tuple[QImage, bytes] | str]:
            subject.check(options)
            if options.is_table:
                return WRITERS[".tsv" if options.suffix == ".csv" else options.suffix](
                    table_of(subject, options)
                )
            return (yield from raster.image_and_png(Sheet(subject.figure, options._replace(suffix=".png"))))

        def done(made: tuple[QImage, bytes] | str) -> None:
            clipboard = QGuiApplication.clipboard()
            clipboard.setText(made) if isinstance(made, str) else _offer_picture(*made)
            self._confirm(f"Copied the {'table' if options.is_table else 'picture'}.")

        self._run(parent, "Copying…", working(), done)

    def copy_command(self, subject: Subject, options: Options) -> None:
        QGuiApplication.clipboard().setText(command_for(subject, options))
        self._confirm("Copied the command.", subject.caveat)

    def _chosen(self, parent: QWidget, subject: Subject, options: Options, name: str) -> None:
        """The file dialog has asked about replacing `name`, but not about any other file."""
        path = Path(name)
        if path.suffix.lower() in subject.suffixes:
            options = options._replace(suffix=path.suffix.lower())
        else:
            path = path.with_name(path.name + options.suffix)
        save = partial(self.save, parent, subject, options, path)
        taken = [file for file in targets(subject, options, path) if file != Path(name) and file.exists()]
        ask_to_replace(parent, taken, save)

    def _run(self, parent: QWidget, words: str, steps: Steps[Any], done: Callable[[Any], object]) -> None:
        if self.task.running:
            self._fail(InputError("Another export is still under way. Try again when it is done."))
            return
        self.task.start(steps, done, self._fail)
        if self.task.running:
            Waiting(parent, words, self.task)

    def _confirm(self, words: str, caveat: str = "") -> None:
        notice = Notice(f"{words} {caveat}".strip(), brief=not caveat)
        self._session.notices.show(notice)
        self.said.emit(notice)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, MemoryError):
            error = InputError("There is not enough memory for this export. Choose a smaller size.")
        self._session.notices.report(error)
        self.said.emit(self._session.notices.current)


def _offer_picture(image: QImage, png: bytes) -> None:
    """With the PNG ready-made, which Qt would otherwise encode on the window's thread at each paste.

    Qt must make the `QMimeData`: it may free that after Python has ended, and would crash on one of ours.
    """
    clipboard = QGuiApplication.clipboard()
    clipboard.setImage(image)
    if data := clipboard.mimeData():
        data.setData("image/png", png)


class Waiting(QDialog):
    """Progress of a task that takes a while. It comes and goes by itself, and closing it cancels the task."""

    def __init__(self, parent: QWidget, words: str, task: Task) -> None:
        super().__init__(parent)
        self._task = task
        self.bar = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress of the export")
        self.cancel = _furnish(self, label(words, wrap=True), self.bar)
        self.rejected.connect(task.cancel)
        task.changed.connect(self._follow)
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self.open)
        self._delay.start(_NOTICED_MS)

    def _follow(self) -> None:
        self.bar.setValue(int(self._task.share * _PROGRESS_STEPS))
        if not self._task.running:
            self._task.changed.disconnect(self._follow)
            self._delay.stop()
            self.accept()
            self.deleteLater()


def ask_to_replace(parent: QWidget, taken: list[Path], save: Callable[[], object]) -> None:
    """With no file `taken`, there is nothing to ask."""
    if not taken:
        save()
        return
    words = f"This would replace {wording.plural(len(taken), 'file')}, starting with {taken[0].name}."
    question = QDialog(parent)
    _furnish(question, label(words, wrap=True), verb="Replace")
    question.accepted.connect(save)
    question.open()


def _furnish(dialog: QDialog, *parts: QWidget, verb: str = "") -> QWidget:
    """Lay out `parts` above a Cancel button, which is returned."""
    dialog.setWindowTitle("Export")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setMinimumWidth(380)
    cancel = button("Cancel", dialog.reject)
    buttons = row(STRETCH, cancel, *([button(verb, dialog.accept, "primary")] if verb else []))
    dialog.setLayout(column(*parts, buttons, gap=14, margins=(18,)))
    return cancel
