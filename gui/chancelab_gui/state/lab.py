"""The experiment on show: its parameters, seed, exact answers and view."""

import dataclasses
import secrets
from contextlib import suppress
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from chancelab import Experiment, InputError, Puzzle, Run
from chancelab.lessons import Pin, View
from chancelab.model.measures import is_averaged
from chancelab.model.statement import Statement
from chancelab.workers import jobs, pins
from chancelab.workers.jobs import Solution
from chancelab_gui.state.exhibit import Exhibit, Exhibits
from chancelab_gui.state.lanes import Lanes, Stopped
from chancelab_gui.state.notices import Notices
from chancelab_gui.state.settings import Settings


class Pinned(NamedTuple):
    """A result kept as a ghost in the plots. `solution` and `run` fill in if it comes from a lesson."""

    experiment: Experiment
    solution: Solution
    run: Run | None
    saved: Pin
    from_lesson: bool = False

    def label(self, current: Experiment) -> str:
        """How its parameters differ from the current ones."""
        mine = self.experiment.params
        differing = (
            p for p in self.experiment.puzzle.parameters if mine[p.name] != current.params.get(p.name)
        )
        edited = ["earlier rules"] if self.experiment.puzzle.version != current.puzzle.version else []
        return (
            ", ".join([*edited, *(f"{p.name}={p.text(mine[p.name])}" for p in differing)])
            or "same parameters"
        )


def _names(puzzle: Puzzle) -> list[tuple[type, str]]:
    return [(type(p), p.name) for p in puzzle.parameters] + [(type(m), m.name) for m in puzzle.measures]


def _carried(old: Experiment, puzzle: Puzzle) -> Experiment:
    """A file opened again, with the parameters that the user changed, as far as they still fit."""
    changed = {
        p.name: p.plain(old.params[p.name])
        for p in old.puzzle.parameters
        if old.params[p.name] != p.parse(p.default)
    }
    with suppress(InputError):
        return Experiment(puzzle, changed)
    experiment = Experiment(puzzle, {})
    for name, value in [*changed.items()] * 2:  # One may fit only once its bound has been set.
        with suppress(InputError):
            experiment = experiment.changed(**{name: value})
    return experiment


def as_remembered(experiment: Experiment, exhibit: Exhibit, settings: Settings) -> Experiment:
    """With the choices that the user last made, wherever they fit."""
    for name in exhibit.remembered:
        with suppress(InputError):
            experiment = experiment.changed(**{name: settings.get(f"choice.{name}", experiment.params[name])})
    return experiment


class Lab(QObject):
    editing = Signal(str)
    """The user is about to make the change of this name, which they may want to undo."""
    puzzle_changed = Signal()
    experiment_changed = Signal()
    """The puzzle or a parameter changed. Follows `puzzle_changed`."""
    restarted = Signal()
    """The experiment or the seed changed, so earlier trials no longer count. Comes last."""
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
        self.experiment, self.seed = experiment, seed
        self.solution = self._counted = Solution()
        self.view = View()
        self.pinned: Pinned | None = None
        self.hidden = self._tracing = False
        self.guess = ""
        self._solve()

    @property
    def puzzle(self) -> Puzzle:
        return self.experiment.puzzle

    @property
    def statement(self) -> Statement:
        """For a user's puzzle, the words that need its code arrive from a worker."""
        return self.solution.statement or self.experiment.statement

    @property
    def measure(self) -> str:
        """The measure in the histogram."""
        with suppress(InputError):
            return self.puzzle.measure(self.view.measure).name
        return self.puzzle.measure(self.puzzle.histogram).name

    @property
    def followed(self) -> str:
        """The measure in the convergence plot: the one that the user chose, else the headline."""
        chosen = self.view.measure and is_averaged(self.puzzle.measure(self.measure))
        return self.measure if chosen else self.puzzle.headline.name

    @property
    def shows_trial(self) -> bool:
        """Whether the trial is in sight, on the stage or in another tab, and so has the keys that play it."""
        return self.view.tab == "play" or self._tracing

    def set_tracing(self, tracing: bool) -> None:
        """For a tab other than Play, while it shows the trial."""
        if tracing != self._tracing:
            self._tracing = tracing
            self.tracing_changed.emit()

    def open_puzzle(self, puzzle: Puzzle) -> None:
        """Open a puzzle as it was last left, or else at its defaults and the user's remembered choices."""
        experiment = self._visited.get(puzzle.entry.ref)
        if puzzle.entry.ref == self.puzzle.entry.ref:
            experiment = self.experiment
        if experiment is None or experiment.puzzle is not puzzle:
            experiment = _carried(experiment, puzzle) if experiment else Experiment(puzzle, {})
        self.show(as_remembered(experiment, self.exhibits(puzzle), self._settings))

    def restore_defaults(self) -> None:
        defaults = as_remembered(Experiment(self.puzzle, {}), self.exhibit, self._settings)
        if defaults != self.experiment:
            self.editing.emit("Defaults")
            self.show(defaults)

    def open(self, experiment: Experiment, seed: int | None = None) -> None:
        """As `show`, for a change that can be undone."""
        changed = [
            p.title
            for p in self.puzzle.parameters
            if experiment.params.get(p.name) != self.experiment.params[p.name]
        ]
        self.editing.emit(f"Change of {changed[0]}" if len(changed) == 1 else "Change of Parameters")
        self.show(experiment, seed)

    def show(self, experiment: Experiment, seed: int | None = None, view: View | None = None) -> None:
        switched = experiment.puzzle is not self.puzzle
        if switched:
            self.exhibit = self.exhibits(experiment.puzzle)
        self._visited[self.puzzle.entry.ref] = self.experiment
        if experiment.puzzle.entry.ref != self.puzzle.entry.ref:
            self.pinned, self.guess = None, ""
            self.view = View(tab=self.view.tab)
        elif _names(experiment.puzzle) != _names(self.puzzle):  # Its file has been edited.
            self.pinned, self.view = None, View(tab=self.view.tab)
        if self.pinned is None:
            self._lanes.cancel("pin")
        self.experiment, self.seed = experiment, self.seed if seed is None else seed
        self.view = view or self.view
        self.solution = self._counted = Solution()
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

    def set_seed(self, seed: int) -> None:
        if seed != self.seed:
            self.editing.emit("Change of Seed")
            self.seed = seed
            self.restarted.emit()

    def new_seed(self) -> None:
        """Another seed, short enough to read out to a class."""
        self.set_seed((self.seed + secrets.randbelow(999_998)) % 999_999 + 1)

    def set_view(self, **changes: Any) -> None:
        view = dataclasses.replace(self.view, **changes)
        if view != self.view:
            self.view = view
            self.view_changed.emit()

    def set_hidden(self, hidden: bool) -> None:
        if hidden != self.hidden:
            self.hidden = hidden
            self.guess = "" if hidden else self.guess
            self.view_changed.emit()

    def set_guess(self, guess: str) -> None:
        self.guess = guess.strip()
        self.view_changed.emit()

    def pin(self, run: Run | None) -> None:
        saved = Pin(self.experiment.plain_params(), self.seed, 0 if run is None else run.trials)
        self.set_pinned(Pinned(self.experiment, self.solution, run, saved))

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
        self._notices.parameters = self.puzzle.parameters
        self._lanes["solver"].request(
            jobs.solve,
            self.experiment,
            self.measure,
            self.exhibit.highlights,
            on_value=self._accept,
            on_error=self._fail,
        )

    def add_counted(self, counted: Solution) -> None:
        """Take from a longer count the answers that the first, fixed amount of work does not reach."""
        self._counted = counted.filled_from(self._counted)
        self._accept(self.solution)

    def _accept(self, solution: Solution) -> None:
        missing = self._counted.exact.keys() & {*solution.unsolved, *solution.exact} - solution.from_solver
        self.solution = solution = solution.filled_from(self._counted) if missing else solution
        self._notices.note("rules", solution.notes)
        if self.pinned and self.pinned.experiment == self.experiment:
            self.pinned = self.pinned._replace(solution=solution)
        self.solved.emit()

    def _fail(self, error: Exception) -> None:
        reason = "The solver failed." if self.puzzle.solve else "The rules could not be run."
        reason = (
            str(error)
            if isinstance(error, InputError)
            else "Stopped."
            if isinstance(error, Stopped)
            else reason
        )
        missing = {m.name: reason for m in self.puzzle.measures if m.name not in self.solution.exact}
        self._accept(dataclasses.replace(self.solution, unsolved=missing | dict(self.solution.unsolved)))
        self._notices.report(error)
