"""The buttons under the stage."""

from PySide6.QtWidgets import QWidget

from chancelab_gui.state.player import SPEEDS
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.scrubber import Scrubber
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import Picker, menu_button, row, set_tip


class Transport(QWidget):
    def __init__(self, session: Session, actions: Actions, of_game: bool = False) -> None:
        super().__init__()
        self._player = player = session.player
        self._room = session.room
        self.back, self.step = actions.button("step-back", "Back"), actions.button("step", "Step")
        self.play = actions.button("play", "Play", "primary")
        self.play.setFixedWidth(66)
        self.end, self.next = (
            actions.button("end", "End"),
            actions.button("next-trial", "New game" if of_game else "Next trial"),
        )
        self.scrubber = Scrubber(session)
        speeds = {str(speed): f"{speed:g}×" for speed in SPEEDS}
        self.speed = Picker("Speed", lambda speed: player.set_speed(float(speed)), speeds)
        self.speed.setFixedWidth(70)
        set_tip(self.speed, "Speed ([ and ])")
        more, menu = menu_button("", "arrow", "More" if of_game else "Other trials")
        more.setFixedWidth(26)
        more.setAccessibleName("More" if of_game else "Other trials")
        menu.addActions(
            [actions[key] for key in (("start",) if of_game else ("go-to", "previous-trial", "repeat"))]
        )
        self.menu, self._folded = menu, [actions[key] for key in ("end", "faster", "slower")]
        parts = (
            self.back,
            self.play,
            self.step,
            self.end,
            4,
            (self.scrubber, 1),
            4,
            self.speed,
            self.next,
            more,
        )
        self.setLayout(row(*parts, gap=5, margins=(14, 5, 14, 6)))
        player.changed.connect(self._refresh)
        session.watchdog.changed.connect(self._refresh)
        session.room.changed.connect(self._fit)
        self._fit()
        self._refresh()

    def _fit(self) -> None:
        """In a narrow window, two controls move into the menu."""
        for control in (self.end, self.speed):
            control.setVisible(not self._room.narrow)
        for action in self._folded:
            self.menu.addAction(action) if self._room.narrow else self.menu.removeAction(action)

    def _refresh(self) -> None:
        self.play.setText("Pause" if self._player.playing or self._player.stuck else "Play")
        self.speed.select(str(self._player.speed))
