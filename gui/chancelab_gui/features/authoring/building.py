"""The File menu's commands for built experiments."""

from PySide6.QtCore import QObject

from chancelab import InputError
from chancelab_gui.tabs.tab_list import BUILD
from chancelab_gui.window.frame import Window

_PLACE = ("File", 2)
_AFTER_DISCARDING = "marbles"


class Building(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._session, self._bench = window, window.session, window.session.workbench
        add = window.commands.add
        add("new-experiment", _PLACE, "New E&xperiment", self._start, "Ctrl+B")
        add("keep", _PLACE, "&Keep in My Puzzles", self._ask_and_keep, "Ctrl+Shift+B")
        add("rename", _PLACE, "Name and Story…", self._rename)
        add("discard", _PLACE, "Dis&card This Experiment", self._discard)
        window.slots.library_foot.add(window.commands.button("new-experiment", "+ New experiment", "link"))
        for signal in (self._session.lab.puzzle_changed, self._bench.changed, self._bench.listed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        bench, commands = self._bench, self._window.commands
        commands["keep"].setEnabled(bench.is_open and not bench.is_kept)
        commands["rename"].setEnabled(bench.is_open)
        commands["discard"].setEnabled(bench.is_open and bench.can_discard)

    def _start(self) -> None:
        self._window.jumping.emit()
        self._session.lanes.cancel("loader")
        self._session.lab.set_hidden(False)
        self._bench.start()
        self._session.lab.set_view(tab=BUILD.key)
        self._session.player.play()

    def _rename(self) -> None:
        from chancelab_gui.tabs.build.naming import NameDialog

        NameDialog(self._window, self._bench).open()

    def _ask_and_keep(self) -> None:
        from chancelab_gui.tabs.build.naming import NameDialog

        if self._bench.home or self._bench.flaw:
            self._keep()
        else:
            NameDialog(self._window, self._bench, "Keep", self._keep).open()

    def _keep(self) -> None:
        try:
            path = self._bench.keep()
        except InputError as error:
            self._session.notices.report(error)
        else:
            self._session.notices.confirm(f"It is kept under My puzzles, as {path.name}.")

    def _discard(self) -> None:
        title = self._session.lab.puzzle.title
        self._bench.discard(_AFTER_DISCARDING)
        self._session.offer_undo(f"Your changes to “{title}” are discarded.")
