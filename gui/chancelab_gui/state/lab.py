"""The experiment on show: its parameters, seed, exact answers and view."""

import dataclasses
import secrets
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from chancelab import Experiment, InputError, Puzzle, Replay, Run, Unknown
from chancelab.lessons import Observed, Pin, View
from chancelab.lessons.checking import fitted_results
from chancelab.model.measures import is_averaged
from chancelab.model.statement import Statement
from chancelab.model.two_way import TwoWay
from chancelab.questions.inquiry import Inquiry
from chancelab.questions.sentences import restated
from chancelab.workers import pins
from chancelab.workers.jobs import Solution
from chancelab_gui.state.carrying import (
    as_remembered,
    as_shown,
    declared_names,
    fitting,
    reopened,
    users_inquiry,
)
from chancelab_gui.state.exhibit import Exhibits
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.notices import Notice, Notices
from chancelab_gui.state.pinned import Pinned
from chancelab_gui.state.settings import Settings
from chancelab_gui.state.solver import Solver

_REST_MS = 150
REMEMBERED_PUZZLES = 100
"""So many reopen as they were left. Each holds its rules in memory, and every new build counts as one."""


class Lab(QObject):
    """`experiment` is the puzzle with its parameters, and `asked` is that with the user's questions.

    `solution` is that of `asked`. While the exact answer alone is hidden, it has none.
    `edited` says whether the last change of puzzle was the editing of a built one.
    While it is `asking`, `solved` or `dragged` is about to follow, and whoever hears those can wait.
    """

    editing = Signal(str)
    """The user is about to make the change of this name, which they may want to undo."""
    puzzle_changed = Signal()
    experiment_changed = Signal()
    """The puzzle or a parameter changed. Follows `puzzle_changed`."""
    restarted = Signal()
    """The experiment or the seed changed, so earlier trials no longer count. Comes last."""
    reasked = Signal(float)
    """The same trials are to answer something else. Carries the seconds that slow work should wait."""
    dragged = Signal()
    """The question has followed the mouse. `view_changed` and `solved` wait until that rests."""
    solved = Signal()
    view_changed = Signal()
    """The view, the pin or the hiding of the answer changed."""
    tracing_changed = Signal()

    def __init__(
        self,
        experiment: Experiment,
        seed: int,
        exhibits: Exhibits,
        lanes: Lanes,
        settings: Settings,
        notices: Notices,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._lanes, self._settings, self._notices = lanes, settings, notices
        self.exhibits, self.exhibit = exhibits, exhibits(experiment.puzzle)
        self._visited: dict[str, Experiment] = {}
        self._classes: dict[str, Observed] = {}
        self.asked, self.seed = as_shown(experiment), seed
        self._solver = Solver(experiment, lanes, notices, self)
        self._solver.found.connect(self._take_solution)
        self._restated: tuple[Statement, Experiment, Statement] | None = None
        self._resting = QTimer(self, singleShot=True)
        self._resting.timeout.connect(self._rest)
        self.view = View()
        self.pinned: Pinned | None = None
        self.hidden = self.exact_hidden = self.asking = self.edited = self._tracing = False
        self.guess = ""
        self._solve()

    @property
    def experiment(self) -> Experiment:
        return self.asked.unasked

    @property
    def veiled(self) -> bool:
        """Whether the exact answer is hidden, with the rest or alone."""
        return self.hidden or self.exact_hidden

    @property
    def solution(self) -> Solution:
        return self._solver.solution.veiled if self.exact_hidden else self._solver.solution

    @property
    def exact_table(self) -> TwoWay | Unknown | None:
        table = self._solver.table
        return None if self.veiled or (isinstance(table, TwoWay) and table.names != self.pair) else table

    @property
    def pair(self) -> tuple[str, str] | None:
        """The measures of the two-way table, if one is on show."""
        with suppress(InputError):
            return self.asked.pair(self.view.table)
        return None

    @property
    def observed(self) -> Observed | None:
        """The class's results. They stay with their puzzle."""
        found = self._classes.get(self.puzzle.entry.ref)
        return found if found and found.measure in self.asked.rules.asked.formulas else None

    @property
    def pending(self) -> bool:
        """Whether a question waits for the hand to rest before it is solved."""
        return self._resting.isActive()

    @property
    def shows_outlook(self) -> bool:
        """The chance from here is that of the puzzle's own question."""
        return not (self.veiled or self.asked.inquiry.given) and self.asked.headline is self.puzzle.headline

    def measures_of(self, replay: Replay) -> Mapping[str, Any] | None:
        """Those of a finished trial with the answers. None if it is set aside, or has no answer."""
        with suppress(InputError):
            return self.asked.rules.asked.answer(replay.measures) if replay.measures else None
        return None

    @property
    def inquiry(self) -> Inquiry:
        """What the user has asked."""
        return users_inquiry(self.asked)

    @property
    def puzzle(self) -> Puzzle:
        return self.experiment.puzzle

    @property
    def statement(self) -> Statement:
        """For a user's puzzle, the words that need its code arrive from a worker."""
        plain = self._solver.solution.statement or self.experiment.statement
        if not self.asked.inquiry:
            return plain
        if not (self._restated and self._restated[0] is plain and self._restated[1] is self.asked):
            self._restated = plain, self.asked, restated(plain, self.puzzle, self.asked.rules.asked)
        return self._restated[2]

    @property
    def measure(self) -> str:
        """The measure in the histogram."""
        with suppress(InputError):
            return self.asked.measure(self.view.measure).name
        return self.puzzle.measure(self.puzzle.histogram).name

    @property
    def followed(self) -> str:
        """The measure in the convergence plot: the question, else the one chosen, else the headline."""
        chosen = self.view.measure and is_averaged(self.asked.measure(self.measure))
        return self.measure if chosen and not self.asked.inquiry.questions else self.asked.headline.name

    @property
    def shows_trial(self) -> bool:
        """Whether the trial is in sight, on the stage or in another tab, and so has the keys that play it."""
        return self.view.tab == "play" or self.is_playing or self._tracing

    @property
    def is_playing(self) -> bool:
        """Whether the stage has the user's own game, in place of a trial."""
        return self.view.tab == "game" and bool(self.puzzle.players)

    def set_tracing(self, tracing: bool) -> None:
        """For a tab other than Play, while it shows the trial."""
        if tracing != self._tracing:
            self._tracing = tracing
            self.tracing_changed.emit()

    def open_puzzle(self, puzzle: Puzzle) -> None:
        """Open a puzzle as it was last left, or else at its defaults and the user's remembered choices."""
        experiment = self._visited.get(puzzle.entry.ref)
        if puzzle.entry.ref == self.puzzle.entry.ref:
            experiment = self.asked
        inquiry = users_inquiry(experiment) if experiment else Inquiry(*puzzle.origin.opening)
        first = self.exhibits(puzzle).first
        if first and self.view.tab == "play" and puzzle is not self.puzzle:
            self.view = View(tab=first.key)
        if experiment is None or experiment.puzzle is not puzzle:
            experiment = reopened(experiment, puzzle) if experiment else Experiment(puzzle, {})
        self._show_asking(as_remembered(experiment.unasked, self.exhibits(puzzle), self._settings), inquiry)

    def _show_asking(self, experiment: Experiment, inquiry: Inquiry, seed: int | None = None) -> None:
        try:
            asked = experiment.asking(inquiry)
        except InputError as error:
            self.show(experiment.unasked, seed)
            self._notices.show(Notice(f"Your question no longer fits, and has been taken off. {error}"))
        else:
            self.show(asked, seed)

    def restore_defaults(self) -> None:
        defaults = as_remembered(Experiment(self.puzzle, {}), self.exhibit, self._settings)
        if defaults != self.experiment:
            self.editing.emit("Defaults")
            self._show_asking(defaults, self.asked.inquiry)

    def open(self, experiment: Experiment, seed: int | None = None) -> None:
        """As `show`, for a change that can be undone. What is asked stays."""
        changed = [
            p.title
            for p in self.puzzle.parameters
            if experiment.params.get(p.name) != self.experiment.params[p.name]
        ]
        self.editing.emit(f"Change of {changed[0]}" if len(changed) == 1 else "Change of Parameters")
        self._show_asking(
            experiment, self.asked.inquiry if experiment.puzzle is self.puzzle else Inquiry(), seed
        )

    def show(
        self, experiment: Experiment, seed: int | None = None, view: View | None = None, edited: bool = False
    ) -> None:
        experiment = as_shown(experiment)
        switched, self.edited = experiment.puzzle is not self.puzzle, edited
        before, ref = self.puzzle.entry.ref, experiment.puzzle.entry.ref
        if switched:
            self.exhibit = self.exhibits(experiment.puzzle)
        if not edited:
            others = [each for each in self._visited.items() if each[0] != before]
            self._visited = dict([*others[1 - REMEMBERED_PUZZLES :], (before, self.asked)])
        elif observed := self._classes.get(before):
            with suppress(InputError):
                self._classes[ref] = fitted_results(observed, experiment)
        if ref != before and not edited:
            self.pinned, self.guess = None, ""
            self.view = View(tab=self.view.tab)
        elif declared_names(experiment.puzzle) != declared_names(self.puzzle):  # It has been edited.
            self.pinned, self.view = None, View(tab=self.view.tab)
        elif edited:
            self.view = dataclasses.replace(fitting(self.view, experiment), bar_width=0, zoom=())
        if self.pinned is None:
            self._lanes.cancel("pin")
        self.asked, self.seed = experiment, self.seed if seed is None else seed
        self.view = view or self._without_game()
        self._solver.begin(experiment)
        self._notices.start_afresh()
        self._solve()
        if switched:
            self.puzzle_changed.emit()
        self.experiment_changed.emit()
        self.restarted.emit()
        self.solved.emit()
        self.view_changed.emit()

    def change(self, /, **params: object) -> None:
        """Set parameters from values or text. Raises `ParameterError` and changes nothing if they are bad."""
        experiment = self.experiment.changed(**params)
        for name in params.keys() & set(self.exhibit.remembered):
            self._settings.set(f"choice.{name}", experiment.params[name])
        if experiment != self.experiment:
            self.open(experiment)

    def ask(self, *questions: str, given: str | None = None, dragging: bool = False, **view: Any) -> None:
        """Ask these of the same trials, under the present condition unless another is `given`.

        Raises `QuestionError` and changes nothing if one is bad. `view` changes in the same step.
        """
        before = self.asked.inquiry
        wanted = Inquiry().adding(*questions, given=before.given if given is None else given)
        asked = as_shown(self.asked.asking(wanted))
        if asked.inquiry == before:
            self.set_view(**view)
            return
        shown = self.measure
        same_trials = asked.inquiry.given == before.given
        self.editing.emit("Question" if same_trials else "Condition")
        if not same_trials or asked.headline.name != self.asked.headline.name:
            self.guess = ""
        self.asked, self.view = asked, fitting(self.changed_view(view), asked)
        self._solver.carry(asked)
        if self._notices.current and self._notices.current.is_error:
            self._notices.clear()
        self._resting.start(_REST_MS) if dragging else self._solve()
        self.asking, is_light = True, dragging and self.measure == shown
        try:
            self.reasked.emit(_REST_MS / 1000 * dragging)
            if not is_light:
                self.view_changed.emit()
        finally:
            self.asking = False
        (self.dragged if is_light else self.solved).emit()

    def _rest(self) -> None:
        self._solve()
        self.view_changed.emit()
        self.solved.emit()

    def set_observed(self, observed: Observed | None, edit: str = "") -> None:
        """An `edit` can be undone."""
        ref = self.puzzle.entry.ref
        if observed != self._classes.get(ref):
            if edit:
                self.editing.emit(edit)
            self._classes.pop(ref, None)
            self._classes |= {ref: observed} if observed else {}
            self.view_changed.emit()

    def set_seed(self, seed: int) -> None:
        if seed != self.seed:
            self.editing.emit("Change of Seed")
            self.seed, self.view = seed, self._without_game()
            self.restarted.emit()

    def new_seed(self) -> None:
        """Another seed, short enough to read out to a class."""
        self.set_seed((self.seed + secrets.randbelow(999_998)) % 999_999 + 1)

    def _without_game(self) -> View:
        """Its choices were made for other draws."""
        return dataclasses.replace(self.view, game=0, choices=())

    def solve_again(self) -> None:
        """Start afresh with the same experiment, as the workers now know its strategy."""
        self.show(self.asked, view=self.view)

    def changed_view(self, changes: dict[str, Any]) -> View:
        if changes.get("measure", self.measure) != self.measure:  # These are in the units of the measure.
            changes = {"bar_width": 0, "zoom": ()} | changes
        return dataclasses.replace(self.view, **changes)

    def set_view(self, **changes: Any) -> None:
        view = self.changed_view(changes)
        if view != self.view:
            pair, self.view = self.pair, view
            if pair != self.pair:
                self._solver.solve_table(self.pair)
                self.reasked.emit(0)
            self.view_changed.emit()

    def set_hidden(self, hidden: bool, exact: bool = False) -> None:
        """Hide all of the answer, or else only the `exact` one, or nothing."""
        exact = exact and not hidden
        if (hidden, exact) != (self.hidden, self.exact_hidden):
            self.guess = "" if (hidden or exact) and not self.veiled else self.guess
            self.hidden, was_exact, self.exact_hidden = hidden, self.exact_hidden, exact
            self.view_changed.emit()
            if exact != was_exact:
                self.solved.emit()

    def set_guess(self, guess: str) -> None:
        self.guess = guess.strip()
        self.view_changed.emit()

    def pin(self, run: Run | None) -> None:
        saved = Pin(
            self.experiment.plain_params(), self.seed, 0 if run is None else run.trials, *self.asked.inquiry
        )
        self.set_pinned(Pinned(self.asked, self._solver.solution, run, saved))

    def unpin(self) -> None:
        self.set_pinned(None)

    def set_pinned(self, pinned: Pinned | None) -> None:
        """A worker fills in whatever it lacks."""
        self._lanes.cancel("pin")
        self.pinned = pinned
        if pinned and pinned.from_lesson:
            wanted = pinned.experiment, pinned.saved.seed, pinned.saved.trials, self.measure
            self._lanes["pin"].request(
                pins.refill, *wanted, on_value=self._fill_pin, on_error=self._notices.report
            )
        self.view_changed.emit()

    @property
    def saved_pin(self) -> Pin | None:
        """The pinned result for a lesson. One of rules that have since been edited cannot be made again."""
        is_current = self.pinned and self.pinned.experiment.puzzle.version == self.puzzle.version
        return self.pinned.saved if self.pinned and is_current else None

    def _fill_pin(self, found: tuple[Solution, Run | None]) -> None:
        if self.pinned:
            self.pinned = self.pinned._replace(solution=found[0], run=found[1])
            self.view_changed.emit()

    def _solve(self) -> None:
        self._resting.stop()
        self._notices.parameters = self.puzzle.parameters
        self._solver.solve(self.measure, self.exhibit.highlights)
        self._solver.solve_table(self.pair)

    def add_counted(self, counted: Solution) -> None:
        self._solver.add_counted(counted)

    def _take_solution(self) -> None:
        if self.pinned and self.pinned.experiment == self.asked:
            self.pinned = self.pinned._replace(solution=self._solver.solution)
        self.solved.emit()
