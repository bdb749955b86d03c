"""The report on a game, on screen."""

from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.game import report
from chancelab_gui.widgets.surface import Surface


class GamePanel(Surface):
    """Its accessible description tells the worth of the last choice, and the record."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Your choices and your record")
        self.setMinimumSize(230, 120)
        self._position = 0
        for signal in (session.player.changed, session.games.changed, session.lab.view_changed):
            signal.connect(self._refresh)
        session.player.moved.connect(self._follow)

    def _follow(self) -> None:
        if int(self.session.player.position) != self._position:
            self._refresh()

    def _refresh(self) -> None:
        player, veiled = self.session.player, self.session.lab.veiled
        self._position, replay = int(player.position), player.replay
        if replay and (match := replay.match):
            last = [] if veiled else report.made_by_people(replay, self._position)[-1:]
            told = [f"{each.chosen}: {report.verdict_on(match, each)}." for each in last]
            rate, count, best, cost = report.record_words(match, self.session.games.results, veiled)
            self.setAccessibleDescription(
                " ".join(
                    [*told, f"{match.label}: {rate}, {count}. With the best play: {best}.", cost]
                ).strip()
            )
        self.update()

    def paint(self, c: Canvas) -> None:
        session = self.session
        if (scene := session.player.scene) and scene.replay.match:
            box = c.area.inset(14, 10)
            report.paint_report(
                c, box, scene.replay, session.player.position, session.games.results, session.lab.veiled
            )
