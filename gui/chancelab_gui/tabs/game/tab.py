"""The stage with the options under it, beside what the choices were worth."""

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.stage.options import keys_of
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.game.figures import work_out
from chancelab_gui.tabs.game.panel import GamePanel
from chancelab_gui.tabs.play.stage_view import StageView
from chancelab_gui.tabs.play.transport import Transport
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Picker, button, column, frame, row

_SIDES = {"first": "You are player 1", "second": "You are player 2", "both": "Two people"}


class GameTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        games = session.games
        self.stage, self.transport = StageView(session), Transport(session, actions, of_game=True)
        self.panel = GamePanel(session)
        self.sides = Picker("Who plays", games.start_another, _SIDES)
        self.options = Picker("All the options", lambda place: games.choose(int(place)))
        self.options.setPlaceholderText("Choose…")
        self.forget = button("Clear the record", games.forget, "link")
        table = column(column((self.stage, 1), margins=(3, 3, 3, 0)), frame("rule"), self.transport, gap=0)
        table.setStretch(0, 1)
        foot = row(self.sides, self.options, STRETCH, self.forget, margins=(14, 7, 14, 8))
        side = column((column(self.panel, margins=(3,)), 1), frame("rule"), foot, gap=0)
        self._row = row((frame("card", table), 26), (frame("card", side), 12))
        self.setLayout(self._row)
        self.setFocusProxy(self.stage)
        for signal in (session.player.changed, games.changed, session.lab.view_changed, session.room.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        """Options that have no key of their own are also in a list."""
        lab, games, replay = self.session.lab, self.session.games, self.session.player.replay
        self._row.setSpacing(self.session.room.gap)
        if replay:
            waiting = replay.waiting
            has_more = waiting is not None and len(waiting.options) > len(keys_of(waiting))
            self.options.offer(
                {str(at): each for at, each in enumerate(waiting.options)} if waiting and has_more else {}
            )
            self.options.select(None)
        self.options.setVisible(self.options.count() > 0)
        self.sides.setVisible(len(lab.puzzle.players) > 1)
        self.sides.select(lab.view.sides)
        self.forget.setEnabled(bool(games.results))

    def figures(self) -> list[Figure]:
        return work_out(self.now)
