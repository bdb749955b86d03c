"""The exact answers on show, as workers find them."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from chancelab import Experiment, InputError, Unknown
from chancelab.model.two_way import TwoWay
from chancelab.workers import jobs
from chancelab.workers.jobs import Highlights, Solution
from chancelab_gui.state.lanes import Lanes, Stopped
from chancelab_gui.state.notices import Notices


class Solver(QObject):
    """`solution` and the two-way `table` are those of the experiment last given."""

    found = Signal()

    def __init__(self, experiment: Experiment, lanes: Lanes, notices: Notices, parent: QObject) -> None:
        super().__init__(parent)
        self._lanes, self._notices = lanes, notices
        self.begin(experiment)

    def begin(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self.solution = self._counted = self._carried = Solution()
        self.table: TwoWay | Unknown | None = None

    def carry(self, asked: Experiment) -> None:
        """Keep what still holds for other questions about the same experiment."""
        same_trials = asked.inquiry.given == self._experiment.inquiry.given
        self._experiment = asked
        self.solution = self._carried = self.solution.carried(asked.rules.asked, same_trials)
        self._counted = self._counted.carried(asked.rules.asked, same_trials)
        self.table = self.table if same_trials else None
        self._lanes.cancel("solver", "table")

    def solve(self, first: str, highlights: Highlights | None) -> None:
        """With the bars of the measure `first` ahead of the others."""
        self._lanes["solver"].request(
            jobs.solve, self._experiment, first, highlights, on_value=self._accept, on_error=self._fail
        )

    def solve_table(self, pair: tuple[str, str] | None) -> None:
        self._lanes.cancel("table")
        if not (isinstance(self.table, TwoWay) and self.table.names == pair):
            self.table = None
        if pair and self.table is None:
            self._lanes["table"].request(
                jobs.two_way,
                self._experiment,
                pair,
                on_value=self._take_table,
                on_error=lambda error: self._take_table(Unknown(str(error))),
            )

    def add_counted(self, counted: Solution) -> None:
        """Take from a longer count the answers that the first, fixed amount of work does not reach."""
        self._counted = counted.filled_from(self._counted)
        self._accept(self.solution)

    def _take_table(self, table: TwoWay | Unknown) -> None:
        self.table = table
        self.found.emit()

    def _accept(self, solution: Solution) -> None:
        missing = self._counted.exact.keys() & {*solution.unsolved, *solution.exact} - solution.from_solver
        self.solution = (solution.filled_from(self._counted) if missing else solution).over(self._carried)
        self._notices.note("rules", solution.notes)
        self.found.emit()

    def _fail(self, error: Exception) -> None:
        reason = "The solver failed." if self._experiment.puzzle.solve else "The rules could not be run."
        reason = (
            str(error)
            if isinstance(error, InputError)
            else "Stopped."
            if isinstance(error, Stopped)
            else reason
        )
        missing = {m.name: reason for m in self._experiment.measures if m.name not in self.solution.exact}
        self._accept(replace(self.solution, unsolved=missing | dict(self.solution.unsolved)))
        self._notices.report(error)
