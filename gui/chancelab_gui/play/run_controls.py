"""How many trials there are, and the buttons that add more."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from chancelab import wording
from chancelab.parsing import MAX_TRIALS, parse_trials
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.runner import Runner
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import column, label, row, set_tip
from chancelab_gui.widgets.field import Field
from chancelab_gui.window.actions import Actions


def tally_words(runner: Runner) -> tuple[str, str]:
    """The trials so far, and how the run is going."""
    count = wording.plural(runner.trials, "trial") if runner.trials else "No trials yet"
    if runner.run and runner.run.unfinished:
        count += f", {runner.run.unfinished:,} unfinished"
    if runner.preparing:
        return count, "Preparing the rules…"
    if not runner.running or not runner.rate:
        return count, ""
    return count, wording.rate_text(runner.rate)


class RunControls(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._runner = session, session.runner
        self.count, self.rate = label(), label(role="hint")
        for words in (self.count, self.rate):
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.exactly = Field("Run exactly this many trials", self._run_exactly, self._complain)
        self.exactly.setPlaceholderText("Exactly…")
        self.exactly.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.exactly.setFixedWidth(92)
        set_tip(self.exactly, "Type a number of trials, such as 5000 or 1e6, and press Enter")
        self.full_speed = actions.button("full-speed", "Full speed")
        self.full_speed.setFixedWidth(92)
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setAccessibleName("Progress of the run")
        policy = self.progress.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.progress.setSizePolicy(policy)
        self.adders = [actions.button(f"add-{count}", f"+{count:,}") for count in (1, 10, 1000)]
        self.run, self.reset = actions.button("run", "Run", "primary"), actions.button("reset", "Reset")
        status = row((column(self.count, self.rate, gap=0), 1), self.exactly, self.full_speed)
        buttons = row(*self.adders, (self.run, 1), self.reset, gap=5)
        self.setLayout(column(status, self.progress, buttons, gap=3, margins=(14, 6, 14, 11)))
        self._runner.changed.connect(self._refresh)
        self._refresh()

    def _run_exactly(self, text: str) -> None:
        if text.strip():
            self._runner.run_to(parse_trials(text))
            self.exactly.clear()

    def _complain(self, problem: str) -> None:
        self._session.notices.show(Notice(problem, is_error=True) if problem else None)

    def _refresh(self) -> None:
        runner = self._runner
        count, rate = tally_words(runner)
        self.count.setText(count)
        idle = f"from seed {self._session.lab.seed}" if runner.trials else ""
        self.rate.setText(rate or idle or "Press Run, or add them one by one")
        self.run.setText("Pause" if runner.pausable else "Run")
        self.exactly.setVisible(not runner.paced)
        self.full_speed.setVisible(runner.paced)
        bounded = runner.pausable and runner.goal < MAX_TRIALS
        self.progress.setVisible(bounded)
        self.progress.setValue(1000 * runner.trials // runner.goal if bounded else 0)
