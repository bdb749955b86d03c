"""A seeded monkey: random but possible things that a user might do to the window."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QSlider,
    QWidget,
)
from shiboken6 import isValid

import chancelab
from chancelab import lessons
from chancelab.disk.resources import resource
from chancelab_gui.drawing.plots.views import Plot
from chancelab_gui.features.export.options import LOOKS, STILLS, SUFFIXES, TRIALS, WINDOW, Options
from chancelab_gui.features.export.subjects import subjects
from chancelab_gui.features.web.options import Detail, PageOptions
from chancelab_gui.features.web.saving import saving_apart
from chancelab_gui.tabs.play import asking
from chancelab_gui.widgets.surface import Surface
from support.driving import drag
from support.garbage import live_garbage

ENTRIES = (
    "0",
    "1",
    "2",
    "3",
    "7",
    "12",
    "50",
    "1000",
    "1e6",
    "-1",
    "20%",
    "1/3",
    "0.999",
    "nan",
    "",
    "x",
    "2,3",
    "1..9",
    "HTH",
    "<b>&",
    "score_a - score_b",
    "rounds / margin > 1",
    "not tie",
    "5 red, 3 blue",
    "hit 70%, miss",
    "1-50",
    '"{a}", b\\',
)
KEYS = (
    Qt.Key.Key_Left,
    Qt.Key.Key_Right,
    Qt.Key.Key_Up,
    Qt.Key.Key_PageDown,
    Qt.Key.Key_PageUp,
    Qt.Key.Key_Escape,
    Qt.Key.Key_Tab,
)
EXPORTS = (*SUFFIXES, "steps", WINDOW, TRIALS, "copy", "page")
SMALL = ("monty-hall", "steves-elevator", "penney", "umbrella")
BRIEF = Detail(trials=100, watched=1, marks=1)
_LOOK_EVERY = 50


class Monkey:
    """Files go to `folder`. Whoever uses it must see to it that no other program can be started.

    It works inside `keeping_garbage`. `exported` counts the finished exports of each kind in `EXPORTS`.
    """

    def __init__(self, window, seed, folder):
        self.window, self.session, self.folder = window, window.session, folder
        self.random = random.Random(seed)
        self.bugs = []
        self.done = []
        self.garbage = []
        self.exported = Counter()
        self._within = None
        self._exporting, self._patient = None, False
        window.export.exporter.said.connect(self._hear_exporter)
        self.session.notices.changed.connect(self._watch)

    def _watch(self):
        notice = self.session.notices.current
        if notice and any(
            words in notice.text for words in ("went wrong", "unexpectedly", "could not be read")
        ):
            self.bugs.append((notice.text, self.done[-5:]))

    def _hear_exporter(self, notice):
        if self._exporting and notice and notice.text.startswith(("Saved", "Copied the p", "Copied the t")):
            self.exported[self._exporting] += 1
        self._exporting = None

    @property
    def ready(self):
        """It sees most of its exports through, and disturbs the rest."""
        return not (self._patient and self.window.export.exporter.task.running)

    def look_at_garbage(self):
        if found := live_garbage():
            self.garbage.append((found, self.done[-_LOOK_EVERY:]))

    def act(self):
        if not self.window.export.exporter.task.running:
            self._exporting, self._patient = None, False
        moves = {
            self.command: 6,
            self.click: 5,
            self.point: 4,
            self.drag: 2,
            self.ask: 2,
            self.type: 4,
            self.slide: 2,
            self.choose: 2,
            self.key: 2,
        }
        moves |= {self.switch: 2, self.tab: 2, self.resize: 0.5, self.open_lesson: 0.3}
        moves |= {self.theme: 0.7, self.export: 1, self.count_view: 1, self.build: 3, self.game: 3}
        moves |= {self.page: 0.08}
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog | QMessageBox) or (dialog and self.random.random() < 0.3):
            moves = {self.answer: 1}
        elif dialog:
            moves = {self.click: 2, self.type: 2, self.choose: 2, self.point: 1}
        (move,) = self.random.choices(list(moves), list(moves.values()))
        self.done.append(f"{move.__name__} in {self.session.lab.asked!r}, {self.session.lab.view.tab}")
        move()
        if popup := QApplication.activePopupWidget():
            popup.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if len(self.done) % _LOOK_EVERY == 0:
            self.look_at_garbage()

    def calm_down(self):
        """Come back to one and the same state, so that memory can be compared."""
        self.window.export.exporter.task.cancel()
        self.session.lanes.cancel("lessons", "loader")  # A file may still be on its way.
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        QApplication.clipboard().clear()  # It may hold a large picture.
        self.window.presenter.leave()
        self.window.resize(1440, 900)
        self.session.lab.set_view(tab="play")
        self.session.lab.open(chancelab.experiment("duel"))
        self.session.player.set_repeating(False)

    def _any(self, *kinds, unless=lambda widget: False):
        root = QApplication.activeModalWidget() or self._within or self.window
        found = [
            w for w in root.findChildren(QWidget) if isinstance(w, kinds) and w.isVisible() and w.isEnabled()
        ]
        found = [widget for widget in found if not unless(widget)]
        return self.random.choice(found) if found else None

    def command(self):
        key = self.random.choice([key for key in self.window.commands if key != "quit"])
        self.done[-1] += f": {key}"
        self.window.commands[key].trigger()

    def click(self):
        # A button with a menu would block until the menu closes.
        if button := self._any(
            QAbstractButton, unless=lambda button: getattr(button, "menu", lambda: None)()
        ):
            self.done[-1] += f": {button.text()}"
            button.click()

    def point(self):
        if widget := self._any(Plot, Surface):
            target = widget.viewport() if isinstance(widget, Plot) else widget
            place = QPoint(
                self.random.randrange(max(target.width(), 1)), self.random.randrange(max(target.height(), 1))
            )
            QTest.mouseMove(target, place)
            if isValid(target):  # The move lets events through, and a new puzzle may retire its tab.
                QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=place)

    def drag(self):
        if plot := self._any(Plot):
            target, button = (
                plot.viewport(),
                self.random.choice([Qt.MouseButton.LeftButton] * 3 + [Qt.MouseButton.RightButton]),
            )
            places = [
                QPoint(self.random.randrange(-20, target.width() + 20), target.height() // 2)
                for _ in range(3)
            ]
            drag(target, places, button)

    def ask(self):
        lab, names = self.session.lab, [each.name for each in self.session.lab.puzzle.measures]
        forms = ("{} >= 2", "{} - {}", "{} / {}", "{} > {}", "0.5 < {} < 1e9", "not {}", "{}")
        question, given = (
            self.random.choice(forms).format(*self.random.choices(names, k=2)) for _ in range(2)
        )
        self.done[-1] += f": {question} given {given}"
        with suppress(chancelab.QuestionError):
            lab.ask(*lab.asked.inquiry.questions, given=given) if self.random.random() < 0.4 else asking.ask(
                lab, question
            )
        if self.random.random() < 0.3:
            lab.set_observed(
                lessons.Observed(lab.measure, (0, 1), (3, self.random.choice([1, 900])), guesses=(0.5, 7))
            )

    def type(self):
        if field := self._any(QLineEdit):
            text = self.random.choice(ENTRIES)
            self.done[-1] += f": {text!r} in {field.accessibleName()}"
            field.clear()
            QTest.keyClicks(field, text)
            QTest.keyClick(field, Qt.Key.Key_Return)

    def slide(self):
        if slider := self._any(QSlider):
            slider.setValue(
                self.random.choice(
                    [
                        slider.minimum(),
                        slider.maximum(),
                        self.random.randint(slider.minimum(), slider.maximum()),
                    ]
                )
            )

    def choose(self):
        if (box := self._any(QComboBox)) and box.count():
            box.setCurrentIndex(index := self.random.randrange(box.count()))
            box.activated.emit(index)

    def key(self):
        QTest.keyClick(QApplication.focusWidget() or self.window, self.random.choice(KEYS))

    def switch(self):
        self.window.open_puzzle(self.random.choice(self.window.sidebar.library.entries).ref)

    def tab(self):
        self.window.tabs.cycle(self.random.randint(1, 4))

    def count_view(self):
        """Any view of the count. Few puzzles are small enough to have more than one."""
        switch = self.window.tabs.tab("count").switch
        if switch.isVisible():
            switch.setCurrentIndex(self.random.randrange(switch.count()))
        else:
            self.window.open_puzzle(self.random.choice(SMALL))
            self.session.lab.set_view(tab="count")

    def game(self):
        """Make a choice in a game, or come to one."""
        lab, games = self.session.lab, self.session.games
        if not lab.puzzle.players:
            self.window.open_puzzle(self.random.choice(["monty-hall", "pig-turn", "optimal-stopping"]))
        elif not lab.is_playing:
            lab.set_view(tab=self.random.choice(["game", "game", "strategy"]))
        elif games.waiting:
            games.choose(self.random.randrange(len(games.waiting.options)))
        else:
            self.window.commands[self.random.choice(["end", "end", "next-trial"])].trigger()

    def build(self):
        """Work one control of the builder's sentences, or come to them."""
        tab = self.window.tabs.currentWidget()
        if self.session.lab.view.tab != "build" or not tab.isVisible():
            self.window.commands["new-experiment"].trigger()
        elif self.random.random() < 0.15:
            rows = [tab.form, *(row for rows in tab.form.rows.values() for row in rows)]
            menu = self.random.choice(rows).sliders.menu()
            menu.aboutToShow.emit()
            for action in self.random.sample(menu.actions(), min(len(menu.actions()), 1)):
                action.trigger()
        else:
            self._within = tab.form
            self.random.choice([self.click, self.type, self.choose, self.choose])()
            self._within = None

    def resize(self):
        self.window.resize(self.random.randint(600, 1900), self.random.randint(400, 1050))

    def theme(self):
        self.session.appearance.choose("dark" if self.session.appearance.theme.name == "light" else "light")

    def export(self):
        """Whichever kind it has made least of, among those on offer."""
        exporter, look = self.window.export.exporter, self.random.choice(list(LOOKS))
        jobs = [(kind, each) for each in subjects(self.window) for kind in EXPORTS if _offers(each, kind)]
        if exporter.task.running or not jobs:
            return
        self.random.shuffle(jobs)
        kind, subject = min(jobs, key=lambda job: self.exported[job[0]])
        self.done[-1] += f": {subject.figure.view} as {kind}"
        suffix = self.random.choice(STILLS if kind == "steps" else subject.suffixes)
        options = Options(kind if kind in SUFFIXES else suffix, frames=kind == "steps", look=look)
        if options.suffix == ".gif" or options.frames:
            options = options._replace(width=160, look=options.theme)
        if kind == TRIALS:
            subject = subject._replace(slide=replace(subject.slide, trials=20))
        self._exporting, self._patient = kind, self.random.random() < 0.8
        if kind == "copy":
            exporter.copy(self.window, subject, options)
        else:
            exporter.save(self.window, subject, options, self.folder / f"exported{options.suffix}")

    def page(self):
        """A brief web page of what is on show. It may be dropped on the window later, like any saved file."""
        exporter, path = self.window.export.exporter, self.folder / "exported.html"
        if not exporter.task.running:
            lesson = lessons.Lesson("", (replace(self.session.capture(), trials=10),))
            self._exporting, self._patient = "page", self.random.random() < 0.6
            exporter.write(self.window, path, saving_apart(lesson, PageOptions(detail=BRIEF), path), str)

    def open_lesson(self):
        slide = self.random.choice(
            lessons.load(self.random.choice(sorted(resource("lessons").glob("*.toml")))).slides
        )
        self.session.restore(slide, slide.experiment())

    def answer(self):
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog) and self.random.random() < 0.8:
            saved = sorted(self.folder.glob("*.*"))
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                suffix = dialog.selectedFiles()[0].rpartition(".")[2] if dialog.selectedFiles() else "toml"
                path = self.folder / f"{len(self.done)}.{suffix if len(suffix) < 5 else 'toml'}"
            elif saved:
                path = self.random.choice(saved)
            else:
                dialog.reject()
                return
            dialog.setDirectory(str(self.folder))
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            # Qt's own complaints and questions about a file name block until they are closed.
            QTimer.singleShot(
                0,
                dialog,
                lambda: [box.done(QMessageBox.StandardButton.No) for box in dialog.findChildren(QMessageBox)],
            )
            dialog.accept()
        else:
            dialog.reject()


def _offers(subject, kind):
    """Only short trials are filmed."""
    view, scene = subject.figure.view, subject.figure.scene
    if kind in ("steps", ".gif"):
        return bool(scene) and scene.replay.end < 20
    if view in (WINDOW, TRIALS):
        return kind == view and bool(subject.suffixes)
    return kind == "copy" or kind in subject.suffixes
