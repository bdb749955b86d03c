"""The window with all its features."""

from chancelab_gui.features.authoring.feature import Authoring
from chancelab_gui.features.export.feature import Exporting
from chancelab_gui.features.gallery.feature import Browsing
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.features.present.feature import PRESENTING_KEYS, Presenter
from chancelab_gui.features.web.feature import WebPages
from chancelab_gui.library import SHORTCUTS
from chancelab_gui.state.session import Session
from chancelab_gui.window.frame import Window
from chancelab_gui.window.game_keys import GAME_KEYS
from chancelab_gui.window.help import add_help

_MOVING_KEYS = {"Next Control": "Tab", "Leave the Control": "Esc"}


class MainWindow(Window):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        for shortcut in SHORTCUTS:
            self.add_shortcut(shortcut)
        self.lessons = Lessons(self)
        self.presenter = Presenter(self, self.lessons)
        self.export = Exporting(self)
        self.web = WebPages(self, self.lessons, self.export)
        self.gallery = Browsing(self)
        self.authoring = Authoring(self)
        add_help(
            self,
            self.commands,
            {"While presenting": PRESENTING_KEYS, "Your turn": GAME_KEYS, "Controls": _MOVING_KEYS},
        )
        self.tabs.follow_view()
        self.play.stage.setFocus()
