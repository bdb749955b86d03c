"""How many trials there are, and the buttons that add more."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from chancelab import wording
from chancelab.parsing import MAX_TRIALS, parse_trials
from chancelab_gui.state.notices import Notice
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import column, label, row, set_tip
from chancelab_gui.widgets.field import Field


def tally_words(session: Session) -> tuple[str, str]:
    """The trials so far, and how the run is going."""
    tally = session.tally
    if tally.unanswered and not tally.trials:
        return "No answer", "Change the question, or clear it"
    count = wording.plural(tally.trials, "trial") if tally.trials else "No trials yet"
    if tally.run and tally.run.rejected and not session.lab.hidden:
        count += f", {tally.run.rejected:,} set aside"
    if tally.run and tally.run.unfinished:
        count += f", {tally.run.unfinished:,} unfinished"
    if tally.preparing:
        return count, "Preparing the rules…"
    if not tally.running or not tally.rate:
        return count, ""
    return count, wording.rate_text(tally.rate)


class RunControls(QWidget):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._tally = session, session.tally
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
        for signal in (self._tally.changed, session.lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _run_exactly(self, text: str) -> None:
        if text.strip():
            self._tally.run_to(parse_trials(text))
            self.exactly.clear()

    def _complain(self, problem: str) -> None:
        self._session.notices.show(Notice(problem, is_error=True) if problem else None)

    def _refresh(self) -> None:
        tally = self._tally
        count, rate = tally_words(self._session)
        idle = f"from seed {self._session.lab.seed}" if tally.trials else ""
        if "set aside" in count:  # One line is too short for both numbers.
            count, _, idle = count.partition(", ")
            rate = rate if tally.preparing else ""
        self.count.setText(count)
        self.rate.setText(rate or idle or "Press Run, or add them one by one")
        self.run.setText("Pause" if tally.pausable else "Run")
        self.exactly.setVisible(not tally.paced)
        self.full_speed.setVisible(tally.paced)
        bounded = tally.pausable and tally.goal < MAX_TRIALS
        self.progress.setVisible(bounded)
        self.progress.setValue(1000 * tally.trials // tally.goal if bounded else 0)
