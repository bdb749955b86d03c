"""What a tab of the window is."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Point
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.widgets.actions import Actions


class Tab(QWidget):
    """Built when first shown. A tab out of sight does no work: it catches up in `load`.

    Connect the session's signals to methods of the tab or of its widgets, never to lambdas, which
    would outlive it.
    """

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self.session, self.commands = session, actions
        self._stale = True
        session.lab.experiment_changed.connect(self.invalidate)

    @property
    def now(self) -> Situation:
        return Situation.of(self.session)

    def load(self) -> None:
        """Show the current experiment. Called when it has changed and the tab is in sight."""

    def figures(self) -> list[Figure]:
        """What this tab can export just now, the main thing first. They must hold nothing of the tab."""
        return []

    def click_figure(self, area: Box, point: Point) -> None:
        """Its first figure, painted into `area` in place of the tab, has been clicked."""

    def leave(self) -> None:
        """The tab has gone out of sight. Cancel long work here, and call `invalidate` to have it redone."""

    def retire(self) -> None:
        """Go for good. Until Qt deletes it, a puzzle's own panel must not hear of another puzzle."""
        for source in (self.session.lab, self.session.tally, self.session.player):
            for listener in (self, *self.findChildren(QObject)):
                QObject.disconnect(source, None, listener, None)  # type: ignore[call-overload]
        self.deleteLater()

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.load()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.leave()
