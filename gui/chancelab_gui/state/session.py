"""All the state of one window."""

import math
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from chancelab import ChancelabError, Experiment, Puzzle
from chancelab.experiments import DEFAULT_SEED
from chancelab.lessons import Slide
from chancelab.sources import catalogue
from chancelab.sources.puzzle_files import is_puzzle_file
from chancelab.workers import jobs
from chancelab_gui.state.appearance import Appearance
from chancelab_gui.state.exhibit import Exhibits
from chancelab_gui.state.history import History
from chancelab_gui.state.lab import Lab, Pinned
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.notices import Notice, Notices
from chancelab_gui.state.player import END, Player
from chancelab_gui.state.settings import Settings
from chancelab_gui.state.tally import LiveTally
from chancelab_gui.state.watchdog import Watchdog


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
        self.history = History(self)
        self.appearance = Appearance(settings, self)
        self.lab = Lab(experiment, seed, exhibits, lanes, settings, self.notices, self)
        self.tally = LiveTally(self.lab, lanes, self.notices, self)
        self.player = Player(self.lab, self.tally, lanes, self.appearance, self.notices, self)
        self.watchdog = Watchdog(self.lab, self.tally, self.player, lanes, self.notices, self)
        self.sought = ""
        self.history.changed.connect(self._withdraw_undo)

    @property
    def settled(self) -> bool:
        """Whether nothing on show is still being worked out, tallied or played."""
        waiting = set(self.lanes.busy()) - {"engine"}
        return self.tally.settled and not waiting and not self.player.moving

    def find_puzzle(self, ref: str, then: Callable[[Puzzle], object]) -> None:
        """Call `then` with a built-in puzzle at once, or with a file's outline once a worker has run it.

        What goes wrong, in `then` too, becomes a notice.
        """

        def deliver(puzzle: Callable[[], Puzzle]) -> None:
            try:
                then(puzzle())
            except ChancelabError as error:
                self.notices.report(error)

        self.lanes.cancel("loader")
        ref = self.sought = catalogue.usual_ref(ref)
        self.seeking.emit(ref)
        if is_puzzle_file(ref):
            self.lanes["loader"].request(
                jobs.load, ref, on_value=lambda puzzle: deliver(lambda: puzzle), on_error=self.notices.report
            )
        else:
            deliver(lambda: catalogue.built_in(ref))

    def offer_undo(self, words: str) -> None:
        """Confirm the last edit, with a button that takes it back. Any other edit withdraws the offer."""
        self.notices.show(Notice(words, action=("Undo", self.history.undo), brief=True))

    def _withdraw_undo(self) -> None:
        if (notice := self.notices.current) and notice.action == ("Undo", self.history.undo):
            self.notices.clear()

    def reset(self) -> None:
        self.tally.reset()
        self.player.restart()

    def capture(self, title: str = "", notes: str = "") -> Slide:
        """What is on show, as an experiment of a lesson."""
        lab, player = self.lab, self.player
        position = player.resting_position
        step = None if player.at_end or position == END else math.floor(position)
        return Slide.of(
            lab.experiment,
            title=title,
            notes=notes,
            seed=lab.seed,
            trials=self.tally.counted,
            trial=player.trial or 1,
            step=step if player.trial else 0,
            hidden=lab.hidden,
            view=lab.view,
            pinned=lab.saved_pin,
        )

    def restore(self, slide: Slide, experiment: Experiment) -> None:
        """Show a saved experiment. A long run refills in the background."""
        pinned = None
        if pin := slide.pinned:
            pinned = Pinned(Experiment(experiment.puzzle, pin.params), jobs.Solution(), None, pin, True)
        self.lab.set_hidden(slide.hidden)
        self.lab.guess = ""
        self.lab.open(experiment, slide.seed, slide.view)
        if pinned or (self.lab.pinned and self.lab.pinned.from_lesson):  # The user's own pin stays.
            self.lab.set_pinned(pinned)
        if slide.trials:
            self.tally.run_to(slide.trials, long_run=False)
        new = slide.trial == slide.trials + 1 and slide.step is not None
        self.player.show(slide.trial, END if slide.step is None else slide.step, new)

    def close(self) -> None:
        self.watchdog.close()
        self.player.close()
        self.tally.close()
        self.lanes.cancel()
