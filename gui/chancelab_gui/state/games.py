"""The games that the user plays. They are counted by themselves, and never join the tally."""

from collections import defaultdict
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from chancelab import Replay
from chancelab.lessons.model import MAX_GAME, SIDES
from chancelab.model.decisions import MAX_CHOICES, By, Decided
from chancelab.workers import games
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.player import END, Player
from chancelab_gui.state.settings import Settings

_SETTING = "games_dealt"


class Result(NamedTuple):
    """One finished game: the goal's value, and what each player's choices gave away, if that is known."""

    value: float
    costs: tuple[float, float] | None

    @classmethod
    def of(cls, replay: Replay) -> "Result":
        assert replay.match
        costs = [
            [d.cost for d in replay.decisions if d.player == side and d.by is By.PERSON] for side in (0, 1)
        ]
        is_known = replay.match.best is not None and None not in costs[0] + costs[1]
        first, second = (sum(filter(None, each), 0.0) for each in costs)
        return cls(float(replay.measures[replay.match.goal.measure]), (first, second) if is_known else None)


class Games(QObject):
    """The game itself is in the lab's view, so that it is saved and exported like all else."""

    changed = Signal()
    """The `results` have."""

    def __init__(self, lab: Lab, player: Player, settings: Settings, parent: QObject) -> None:
        super().__init__(parent)
        self._lab, self._player, self._settings = lab, player, settings
        self._results: defaultdict[Any, list[Result]] = defaultdict(list)
        self._shown: tuple[Any, ...] | None = None
        self._left = 1, False
        self._uncounted: Any = None
        player.games = self
        lab.view_changed.connect(self._follow_view)
        lab.restarted.connect(self._forget_trial)
        player.changed.connect(self._follow_player)
        player.moved.connect(self._follow_player)

    @property
    def _table(self) -> Any:
        lab = self._lab
        return lab.puzzle.entry.ref, lab.puzzle.version, tuple(lab.experiment.params.values()), self._people

    @property
    def _people(self) -> tuple[int, ...]:
        players = self._lab.puzzle.players
        return SIDES[self._lab.view.sides] if players[1:] else players

    @property
    def _game(self) -> tuple[Any, ...]:
        view = self._lab.view
        return self._lab.seed, view.game, view.choices, self._people

    @property
    def results(self) -> list[Result]:
        """Those with the present parameters and sides."""
        return self._results[self._table]

    @property
    def waiting(self) -> Decided | None:
        """The decision on offer, once the step before it can be seen."""
        scene, replay = self._player.scene, self._player.replay
        is_there = scene and replay and scene.revealed(self._player.position) == replay.end
        return replay.waiting if replay and is_there and self._lab.is_playing else None

    def choose(self, option: int) -> None:
        view, waiting = self._lab.view, self.waiting
        if waiting and option < len(waiting.options) and len(view.choices) < MAX_CHOICES:
            self._change(choices=(*view.choices, waiting.options[option]))
            self._uncounted = self._table

    def start_another(self, sides: str = "") -> None:
        self._change(game=0, choices=(), sides=sides or self._lab.view.sides)

    def forget(self) -> None:
        self.results.clear()
        self.changed.emit()

    def _change(self, **changes: Any) -> None:
        self._count()
        self._lab.view = self._lab.changed_view(changes)
        self.show(None)
        self._lab.view_changed.emit()

    def show(self, position: float | None) -> None:
        """At rest at `position`, or else playing on from the last choice."""
        self._count()
        self._uncounted = None  # One that is opened again has been counted, or was never played here.
        if not self._lab.view.game:
            dealt = self._settings.get(_SETTING, 0) % MAX_GAME + 1
            self._settings.set(_SETTING, dealt)
            self._lab.view = self._lab.changed_view({"game": dealt})
            self._uncounted = None if self._lab.view.choices else self._table
        self._shown = self._game
        self._player.load(games.play, self._lab.experiment, *self._game, position=position)

    def _follow_view(self) -> None:
        if self._lab.is_playing and self._shown != self._game:
            self.show(END if self._lab.view.game else None)
        elif self._shown and not self._lab.is_playing:
            self._count()
            self._shown = None
            if not self._player.trial:
                self._player.show(self._left[0], 0, self._left[1])

    def _forget_trial(self) -> None:
        self._left = 1, True

    def _follow_player(self) -> None:
        if self._player.trial:
            self._left = self._player.trial, self._player.is_new
        elif self._player.at_end:
            self._count()

    def _count(self) -> None:
        """A game that has ended counts even if its last steps are not watched."""
        replay = self._player.replay
        if self._uncounted and replay and replay.match and replay.measures:
            table, self._uncounted = self._uncounted, None
            self._results[table].append(Result.of(replay))
            self.changed.emit()
