"""All the state of one window."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from chancelab import ChancelabError, Experiment, Puzzle, Run
from chancelab.experiments import DEFAULT_SEED
from chancelab.lessons import Observed, Slide, View
from chancelab.lessons.checking import fitted_results
from chancelab.sources import catalogue
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab.workers import jobs
from chancelab_gui.state.appearance import Appearance
from chancelab_gui.state.carrying import fitting
from chancelab_gui.state.exhibit import Exhibits
from chancelab_gui.state.games import Games
from chancelab_gui.state.history import History
from chancelab_gui.state.lab import Lab
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.notices import Notice, Notices
from chancelab_gui.state.pinned import Pinned
from chancelab_gui.state.player import END, Player
from chancelab_gui.state.room import Room
from chancelab_gui.state.settings import Settings
from chancelab_gui.state.tally import LiveTally
from chancelab_gui.state.watchdog import Watchdog
from chancelab_gui.state.workbench import Workbench

_DRAG_SECONDS = 1.5


class _Shown(NamedTuple):
    """What was on show. `run` holds only while the puzzle is still at `version`."""

    slide: Slide
    version: str
    run: Run | None


class Session(QObject):
    """Controls change the `lab`; the `tally` and the `player` follow it; widgets observe all three."""

    seeking = Signal(str)
    """`find_puzzle` is about to look for this ref, which stays in `sought`."""

    def __init__(
        self,
        experiment: Experiment,
        exhibits: Exhibits,
        lanes: Lanes,
        settings: Settings,
        seed: int = DEFAULT_SEED,
    ) -> None:
        super().__init__()
        self.lanes, self.settings = lanes, settings
        self.notices = Notices(self)
        self.history, self.room = History(self), Room(self)
        self.appearance = Appearance(settings, self)
        self.lab = Lab(experiment, seed, exhibits, lanes, settings, self.notices, self)
        self.tally = LiveTally(self.lab, lanes, self.notices, self)
        self.player = Player(self.lab, self.tally, lanes, self.appearance, self.notices, self)
        self.games = Games(self.lab, self.player, settings, self)
        self.watchdog = Watchdog(self.lab, self.tally, self.player, lanes, self.notices, self)
        self.workbench = Workbench(self.lab, self.history, settings, self)
        self.sought = ""
        self._from_lesson: Observed | None = None
        self._dragged_at = -math.inf
        self.lab.editing.connect(self._record)
        self.history.changed.connect(self._withdraw_undo)

    @property
    def settled(self) -> bool:
        """Whether nothing on show is still being worked out, tallied or played."""
        waiting = set(self.lanes.busy()) - {"engine"}
        return self.tally.settled and not waiting and not (self.player.moving or self.lab.pending)

    def find_puzzle(self, ref: str, then: Callable[[Puzzle], object]) -> None:
        """Call `then` with the puzzle at once, or with a puzzle file's outline once a worker has run it.

        What goes wrong, in `then` too, becomes a notice.
        """

        self.lanes.cancel("loader")
        ref = self.sought = catalogue.usual_ref(ref)
        self.seeking.emit(ref)
        if is_puzzle_file(ref):
            self.lanes["loader"].request(
                jobs.load,
                ref,
                on_value=lambda puzzle: self._deliver(then, lambda: puzzle),
                on_error=self.notices.report,
            )
        else:
            self._deliver(then, lambda: catalogue.find_puzzle(ref))

    def _deliver(self, then: Callable[[Puzzle], object], puzzle: Callable[[], Puzzle]) -> None:
        try:
            then(puzzle())
        except ChancelabError as error:
            self.notices.report(error)

    def offer_undo(self, words: str) -> None:
        """Confirm the last edit, with a button that takes it back. Any other edit withdraws the offer."""
        self.notices.show(Notice(words, action=("Undo", self.history.undo), brief=True))

    def _withdraw_undo(self) -> None:
        if (notice := self.notices.current) and notice.action == ("Undo", self.history.undo):
            self.notices.clear()

    def reset(self) -> None:
        if self.tally.counted:
            self.history.record("Reset", self)
        self.tally.reset()
        self.player.restart()

    def restore_defaults(self) -> None:
        before = self.lab.experiment
        self.lab.restore_defaults()
        if self.lab.experiment is not before:
            self.offer_undo("The parameters are back at their defaults.")

    def snapshot(self) -> _Shown:
        return _Shown(self.capture(), self.lab.puzzle.version, self.tally.run)

    def revert(self, state: _Shown) -> None:
        """The tally comes back at once. The view stays, unless the puzzle or the question changes."""
        lab, slide = self.lab, state.slide

        def put_back(puzzle: Puzzle) -> None:
            run = state.run if puzzle.version == state.version else None
            self._put_on_show(slide, Experiment(puzzle, slide.params), run)
            lab.set_observed(slide.observed)

        if slide.puzzle == lab.puzzle.entry.ref:
            view = slide.view if slide.inquiry != lab.inquiry else lab.view
            view = replace(view, tab=lab.view.tab, game=slide.view.game, choices=slide.view.choices)
            slide = replace(slide, view=replace(view, sides=slide.view.sides) if view.game else view)
            self._deliver(put_back, lambda: lab.puzzle)
        else:
            self.find_puzzle(slide.puzzle, put_back)

    def _record(self, edit: str) -> None:
        """One drag of a slider is one edit."""
        now, is_dragging = time.monotonic(), bool(QGuiApplication.mouseButtons())
        self.history.record(edit, self, ongoing=is_dragging and now - self._dragged_at < _DRAG_SECONDS)
        self._dragged_at = now if is_dragging else -math.inf

    def capture(self, title: str = "", notes: str = "") -> Slide:
        """What is on show, as an experiment of a lesson."""
        lab, player = self.lab, self.player
        position = player.resting_position
        step = None if player.at_end or position == END else math.floor(position)
        view = lab.view if lab.is_playing else replace(lab.view, game=0, choices=(), sides=View.sides)
        view = view if view.tab == "strategy" else replace(view, strategy=())
        unsaid = lab.asked.asking(lab.inquiry)
        return Slide.of(
            lab.asked if lab.observed or fitting(view, unsaid) != view else unsaid,
            title=title,
            notes=notes,
            seed=lab.seed,
            trials=self.tally.counted,
            trial=player.trial or 1,
            step=step if player.trial or lab.is_playing else 0,
            hidden=lab.hidden,
            view=view,
            pinned=lab.saved_pin,
            exact_hidden=lab.exact_hidden,
            observed=lab.observed,
        )

    def restore(self, slide: Slide, experiment: Experiment) -> None:
        """Show a saved experiment. A long run refills in the background."""
        pinned, asked = None, experiment.asking(slide.inquiry)
        slide = replace(slide, observed=slide.observed and fitted_results(slide.observed, asked))
        if pin := slide.pinned:
            pinned = Pinned(
                Experiment(experiment.puzzle, pin.params).asking(pin.inquiry),
                jobs.Solution(),
                None,
                pin,
                True,
            )
        self.lab.set_hidden(slide.hidden, slide.exact_hidden)
        self.lab.guess = ""
        self._put_on_show(slide, experiment)
        if slide.observed or self.lab.observed == self._from_lesson:  # What the user has typed stays.
            self._from_lesson = slide.observed
            self.lab.set_observed(slide.observed)
        if pinned or (self.lab.pinned and self.lab.pinned.from_lesson):  # The user's own pin stays.
            self.lab.set_pinned(pinned)

    def _put_on_show(self, slide: Slide, experiment: Experiment, run: Run | None = None) -> None:
        self.lab.show(experiment.asking(slide.inquiry), slide.seed, slide.view)
        if run is not None and run.trials:
            self.tally.begin(self.lab.asked, slide.seed, run, self.lab.pair)
        if slide.trials != self.tally.trials:
            self.tally.run_to(slide.trials, long_run=False)
        new = slide.trial == slide.trials + 1 and slide.step is not None
        self.player.show(slide.trial, END if slide.step is None else slide.step, new)

    def close(self) -> None:
        self.workbench.close()
        self.watchdog.close()
        self.player.close()
        self.tally.close()
        self.lanes.cancel()
