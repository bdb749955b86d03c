"""Wires lessons into the window: the File and Lesson menus, the sidebar's switch and the first offer."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QTabBar

from chancelab import InputError
from chancelab_gui.features.lessons.document import Document, slide_name
from chancelab_gui.features.lessons.drops import Drops
from chancelab_gui.features.lessons.slide_opener import SlideOpener
from chancelab_gui.features.lessons.sources import BUNDLED, bundled_path
from chancelab_gui.features.lessons.storage import Storage
from chancelab_gui.state.notices import Notice
from chancelab_gui.widgets.basics import STRETCH, button, frame, label, literal, row
from chancelab_gui.widgets.prompt import Prompt
from chancelab_gui.window.frame import Window

if TYPE_CHECKING:
    from chancelab_gui.features.lessons.panel import LessonPanel

_OFFERED = 3
"""So many lessons fit beside the menus."""

_PUZZLES, _LESSON = range(2)


class Lessons(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session, self._actions = window, window.session, window.commands
        self.document = Document(self._session.history, self)
        self.opener = SlideOpener(window, self._session, self.document)
        self.storage = Storage(window, self._session, self.document, self.opener, window.open_puzzle)
        Drops(window, self.storage.open)
        self._panel: LessonPanel | None = None
        self._locked = self._given_up = False
        self.switch = QTabBar(expanding=False, usesScrollButtons=False)
        self.switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.switch.setProperty("role", "switch")
        self.switch.setAccessibleName("Show the puzzles or the lesson")
        for title in ("Puzzles", "Lesson"):
            self.switch.addTab(title)
        self.switch.currentChanged.connect(self._show_side)
        window.slots.sidebar_head.add(self.switch)
        self._add_file_commands()
        self._add_lesson_commands()
        self._actions["find"].triggered.connect(self._find_puzzle)
        window.close_guards.append(self.may_close)
        self._session.history.travelled.connect(self._follow_undo)
        self.document.changed.connect(self._refresh)
        self.document.opened.connect(self._follow_document)
        self._refresh()

    @property
    def panel(self) -> "LessonPanel":
        if self._panel is None:
            from chancelab_gui.features.lessons.panel import LessonPanel

            self._panel = LessonPanel(self._session, self._actions, self.document, self.opener)
        return self._panel

    @property
    def has_unsaved_work(self) -> bool:
        return self.document.modified and not self._given_up

    def may_close(self) -> bool:
        """If not, the user is asked, and the window closes after any answer but Cancel."""

        def close() -> None:
            self._given_up = True
            self._window.close()

        if not self.has_unsaved_work:
            return True
        self.storage.after_saving(close)
        return False

    def lock(self, locked: bool) -> None:
        """While the list is out of sight, a stray key must not change it, and no question may come up."""
        self._locked = self.opener.quiet = locked
        self._refresh()

    def offer_bundled(self) -> None:
        """A slim bar beside the menus, which goes when it is dismissed or any lesson opens."""
        bar = frame("notice")
        bar.setAccessibleName("Lessons on offer")
        offers = (
            self._actions.button(f"lesson-{name}", title, "small")
            for name, title in [*BUNDLED.items()][:_OFFERED]
        )
        words = label("New here? Take a ten-minute lesson:")
        dismiss = button("Not now", bar.deleteLater, "link", "They are always in the Lesson menu")
        bar.setLayout(row(words, 4, *offers, STRETCH, 6, dismiss, margins=(12, 1)))
        self.document.opened.connect(bar.deleteLater)
        self._window.offer(bar)

    def _add_file_commands(self) -> None:
        add, storage = self._actions.add, self.storage
        add("new", ("File", 0), "&New Lesson", storage.new, "Ctrl+N")
        add("open", ("File", 0), "&Open…", storage.choose, "Ctrl+O")
        self.recent = QMenu("Open &Recent", self._window)
        self.recent.aboutToShow.connect(self._list_recent)
        self._actions.insert(("File", 0), self.recent.menuAction())
        add("save", ("File", 0), "&Save", storage.save, "Ctrl+S")
        add("save-as", ("File", 0), "Save &As…", storage.save_as, "Ctrl+Shift+S")
        add("close-lesson", ("File", 0), "Close &Lesson", storage.close, "Ctrl+W")

    def _add_lesson_commands(self) -> None:
        add = self._actions.add
        add("lesson-next", ("Lesson", 2), "&Next Experiment", partial(self._go_by, 1), "Ctrl+PgDown")
        add("lesson-previous", ("Lesson", 2), "Pre&vious Experiment", partial(self._go_by, -1), "Ctrl+PgUp")
        add("lesson-add", ("Lesson", 3), "&Add What Is on Show", self._add, "Ctrl+D")
        add("lesson-update", ("Lesson", 3), "&Update from What Is on Show", self._update, "Ctrl+U")
        add("lesson-rename", ("Lesson", 4), "Rena&me…", self._rename, "F2")
        add("lesson-up", ("Lesson", 4), "Move &Earlier", partial(self._move_by, -1), "Alt+Up")
        add("lesson-down", ("Lesson", 4), "Move &Later", partial(self._move_by, 1), "Alt+Down")
        add("lesson-remove", ("Lesson", 4), "&Remove", self._remove, "Del")
        for number, (name, title) in enumerate(BUNDLED.items(), 1):
            open_copy = partial(self.storage.open, bundled_path(name))
            add(f"lesson-{name}", ("Lesson", 6), f"Lesson &{number}: {title}", open_copy)

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = self.storage.recent
        for number, path in enumerate(paths, 1):
            entry = self.recent.addAction(f"&{number}  {literal(f'{path.name}  ({path.parent.name})')}")
            entry.triggered.connect(lambda _=False, path=path: self.storage.open(path))
        self.recent.addSeparator()
        clear = self.recent.addAction("&Clear the List" if paths else "No Recent Files")
        clear.triggered.connect(self.storage.forget_recent)
        clear.setEnabled(bool(paths))

    def _go_by(self, steps: int) -> None:
        self.opener.go(self.document.index + steps)

    def _move_by(self, steps: int) -> None:
        self.document.move(self.document.index, self.document.index + steps)

    def _add(self) -> None:
        try:
            self.document.add(self._session.capture())
        except InputError as error:
            self._session.notices.report(error)
        else:
            self._confirm(f"Added as experiment {self.document.index + 1} of the lesson.")

    def _confirm(self, words: str, undoable: bool = False) -> None:
        """Say that what is on show has been kept, and what of it could not be."""
        lab, lost = self._session.lab, []
        if lab.pinned and not lab.saved_pin:
            lost.append("the result pinned under earlier rules")
        if not self._session.player.trial:
            lost.append("a trial that you entered yourself")
        if lost:
            self._session.notices.show(Notice(f"{words} A lesson cannot keep {' or '.join(lost)}."))
        elif undoable:
            self._session.offer_undo(words)
        else:
            self._session.notices.confirm(words)

    def _update(self) -> None:
        before = self.document.lesson
        self.document.update(self._session.capture())
        words = f"Experiment {self.document.index + 1} now holds what is on show."
        self._confirm(words, undoable=self.document.lesson is not before)

    def _rename(self) -> None:
        if slide := self.document.current:
            question = "The title, which the class sees when you present"
            Prompt(self._window, "Rename", question, self.document.rename, slide.title, "Rename").open()

    def _remove(self) -> None:
        if slide := self.document.current:
            self.document.remove()
            self.opener.go(self.document.index)
            self._session.offer_undo(f"Removed “{slide_name(slide)}”.")

    def _follow_undo(self, edit: str) -> None:
        if edit == "Remove":
            self.opener.go(self.document.index)

    def _find_puzzle(self) -> None:
        self.switch.setCurrentIndex(_PUZZLES)
        self._window.sidebar.library.search.setFocus()

    def _follow_document(self) -> None:
        self.switch.setCurrentIndex(_LESSON if self.document.is_open else _PUZZLES)

    def _show_side(self, side: int) -> None:
        self._window.sidebar.show_instead(self.panel if side == _LESSON else None)

    def _refresh(self) -> None:
        document, self._given_up = self.document, False
        self._window.name_document(document.name if document.is_open else "", document.modified)
        editable = document.current is not None and not self._locked
        enabled = {
            "close-lesson": document.is_open,
            "lesson-next": document.following is not None,
            "lesson-previous": document.index > 0,
            "lesson-update": editable,
            "lesson-rename": editable,
            "lesson-up": editable and document.index > 0,
            "lesson-down": editable and document.following is not None,
            "lesson-remove": editable,
        }
        for key, on in enabled.items():
            self._actions[key].setEnabled(on)
