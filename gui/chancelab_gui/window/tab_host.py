"""Shows the tab that the view names."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar

from chancelab_gui.state.exhibit import TabSpec
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.tab_list import PLAY, tabs_for
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, frame, label, literal, row


class TabHost(QStackedWidget):
    """`bar` is laid out by the window."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._actions, lab = session, actions, session.lab
        self._specs: list[TabSpec] = []
        self._built: dict[TabSpec, Tab] = {}
        self.bar = QTabBar(expanding=False, usesScrollButtons=False)
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.setAccessibleName("Tabs")
        self.bar.currentChanged.connect(lambda index: lab.set_view(tab=self._specs[index].key))
        words = label("This tab would give the answer away.", "heading")
        reveal = button("Reveal the answer", lambda: lab.set_hidden(False), "primary")
        rows = (row(STRETCH, part, STRETCH) for part in (words, reveal))
        self.veil = frame("card", column(STRETCH, *rows, STRETCH, gap=14))
        self.addWidget(self.veil)
        lab.puzzle_changed.connect(self._list_tabs)
        self._list_tabs()

    def follow_view(self) -> None:
        """Start showing tabs. Their buttons need the commands, so call this once all have been added."""
        self._session.lab.view_changed.connect(self._show_current)
        self._show_current()

    @property
    def spec(self) -> TabSpec:
        return next((spec for spec in self._specs if spec.key == self._session.lab.view.tab), PLAY)

    def tab(self, key: str) -> Tab:
        """The current puzzle's tab with this key, built if need be."""
        spec = next(spec for spec in self._specs if spec.key == key)
        if spec not in self._built:
            self._built[spec] = spec.build(self._session, self._actions)
            self.addWidget(self._built[spec])
        return self._built[spec]

    def cycle(self, steps: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + steps) % self.bar.count())

    def _list_tabs(self) -> None:
        self._specs = tabs_for(self._session.lab.exhibit)
        for spec in [spec for spec in self._built if spec not in self._specs]:
            gone = self._built.pop(spec)
            if gone is self.currentWidget():
                self.setCurrentWidget(self.veil)
            self.removeWidget(gone)
            gone.retire()
        self.bar.blockSignals(True)
        while self.bar.count():
            self.bar.removeTab(0)
        for spec in self._specs:
            self.bar.addTab(literal(spec.title))
        self.bar.blockSignals(False)

    def _show_current(self) -> None:
        spec, lab = self.spec, self._session.lab
        if spec.key != lab.view.tab:
            lab.set_view(tab=spec.key)
            return
        self.bar.blockSignals(True)
        self.bar.setCurrentIndex(self._specs.index(spec))
        self.bar.blockSignals(False)
        shown = self.veil if spec.tells and lab.veiled else self.tab(spec.key)
        had_focus = shown.isAncestorOf(self.focusWidget() or self)
        self.setCurrentWidget(shown)
        focused = shown.focusWidget()
        if not had_focus and focused and focused.hasFocus():
            shown.setFocus()  # Qt hands the keyboard to the first control, which would swallow the shortcuts.
