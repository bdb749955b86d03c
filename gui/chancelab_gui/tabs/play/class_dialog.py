"""Where the class's results are typed, pasted or opened. It says how it reads them as they come."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from chancelab import Category, Count, InputError, YesNo
from chancelab.lessons import Observed
from chancelab.observed.reading import Reading, as_text, read_guesses, read_results
from chancelab.observed.results import impossible
from chancelab.observed.sheet import read_file
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.asking import written
from chancelab_gui.widgets.basics import STRETCH, Picker, button, column, label, row

_PAUSE_MS = 200
_SHOWN_PROBLEMS = 4


class ClassDialog(QDialog):
    """It stays open while anything cannot be read. Call `open`: nothing waits."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self._lab = lab = session.lab
        self._layout = ""
        self.setWindowTitle("The class’s results")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        names = {each.name: lab.statement.labels[each.name] for each in lab.puzzle.measures}
        self.measure = Picker("What the class recorded", self._pick_measure, names)
        self.text, self.guesses = QPlainTextEdit(tabChangesFocus=True), QLineEdit()
        self.text.setAccessibleName("The results")
        self.text.setMinimumHeight(130)
        self.guesses.setAccessibleName("Guesses")
        self.guesses.setPlaceholderText("Any guesses to mark on the plot, with spaces between them")
        self.layouts = Picker("How to read the text", self._pick_layout)
        self.how, self.problems = label(role="muted", wrap=True), label(role="error", wrap=True)
        self.how.setMinimumHeight(2 * self.how.fontMetrics().lineSpacing())
        self.how.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.confirm, self.remove = button("Show", self.accept, "primary"), button("Remove", self._remove)
        self.confirm.setDefault(True)
        self.remove.setVisible(lab.observed is not None)
        head = row(
            label("What did the class record?"),
            (self.measure, 1),
            button("Open a CSV…", self._choose_file),
            gap=8,
        )
        parts = (
            head,
            (self.text, 1),
            self.layouts,
            self.how,
            self.problems,
            row(label("Guesses"), (self.guesses, 1), gap=8),
        )
        buttons = row(self.remove, STRETCH, button("Cancel", self.reject), self.confirm)
        self.setLayout(column(*parts, 4, buttons, gap=10, margins=(18,)))
        self.resize(560, 420)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read)
        self._begin(lab.observed)
        self.text.textChanged.connect(self._pause.start)
        self.guesses.textChanged.connect(self._pause.start)
        self.text.setFocus()

    def _begin(self, observed: Observed | None) -> None:
        lab = self._lab
        name = observed.measure if observed else lab.measure
        self.measure.select(
            name if self.measure.findData(name) >= 0 else lab.puzzle.measure(lab.puzzle.histogram).name
        )
        if observed and observed.measure == self.measure.currentData():
            self.text.setPlainText(as_text(observed.values, observed.counts, lab.puzzle.measure(name)))
            self.guesses.setText("; ".join(map(written, observed.guesses)))
        if not self.guesses.text() and self._is_at_headline(lab.guess):
            with suppress(InputError):
                self.guesses.setText(lab.guess if read_guesses(lab.guess) else "")
        self._pick_measure()

    def _pick_measure(self, _: str = "") -> None:
        measure = self._lab.puzzle.measure(self.measure.currentData())
        words = (
            ("yes", "no")
            if isinstance(measure, YesNo)
            else tuple(measure.names[:2])
            if isinstance(measure, Category)
            else ("3", "4")
        )
        first, last = words[0], words[-1]
        self.text.setPlaceholderText(
            f"Type each result:  {first}, {last}, {last}, {first}\n"
            f"Or a value and its count on each line:  {first}: 7\n"
            "Or paste cells from a spreadsheet."
        )
        self._pick_layout("")

    def _pick_layout(self, layout: str) -> None:
        self._layout = layout
        self._read()

    def _read(self) -> tuple[Reading, tuple[float, ...]] | None:
        """None while something cannot be read."""
        self._pause.stop()
        lab, name, text = self._lab, self.measure.currentData(), self.text.toPlainText()
        measure, solution = lab.puzzle.measure(name), lab.solution
        if isinstance(measure, Count) and name in solution.axes:
            measure = replace(measure, names=solution.axes[name].names)
        try:
            found = read_results(text, measure, lab.statement.labels[name], self._layout)
            guesses = read_guesses(self.guesses.text()) if self.guesses.text().strip() else ()
        except InputError as error:
            self._say("", str(error))
            return None
        self.layouts.offer(found.layouts)
        self.layouts.select(found.layout)
        self.layouts.setVisible(len(found.layouts) > 1)
        law = None if lab.hidden or self._given(name) != lab.asked.inquiry.given else solution.laws.get(name)
        more = len(found.problems) - _SHOWN_PROBLEMS
        problems = [*found.problems[:_SHOWN_PROBLEMS], *["There are more after these."] * (more > 0)]
        never = impossible(found.values, measure, solution.axes.get(name), law)
        how = [found.how if text.strip() else "They will stand beside the simulation, and never join it."]
        if self._given(name) and self._given(name) == lab.asked.inquiry.given:
            how.append(f"Enter only those {lab.statement.given}.")
        if guesses and self._is_at_headline(self.guesses.text()):
            how.append(f"The guesses are at “{lab.statement.labels[lab.asked.headline.name]}”.")
        self._say(" ".join(how), "\n".join(filter(None, [*problems, never])))
        return None if found.problems else (found, guesses)

    def _is_at_headline(self, guesses: str) -> bool:
        """Numbers are no guesses at a name, and percentages are guesses at the chance that is asked for."""
        measure, headline = self._lab.puzzle.measure(self.measure.currentData()), self._lab.asked.headline
        is_chance = "%" in guesses and isinstance(headline, YesNo)
        return measure is not headline and (isinstance(measure, Category) or is_chance)

    def _say(self, how: str, problem: str) -> None:
        self.how.setText(how)
        self.problems.setText(problem)
        self.problems.setVisible(bool(problem))

    def _given(self, measure: str) -> str:
        """Results are taken to meet a condition on other measures. One on their own can sift them."""
        lab, given = self._lab, self._lab.asked.rules.asked.given
        if lab.observed and lab.observed.measure == measure and lab.observed.values:
            return lab.observed.given
        return "" if given is None or given.names <= {measure} else lab.asked.inquiry.given

    def _choose_file(self) -> None:
        dialog = QFileDialog(
            self, "Open the class’s results", "", "Tables (*.csv *.tsv *.txt);;All files (*)"
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(self.load)
        dialog.open()

    def load(self, path: str) -> None:
        """Undo brings back what was typed."""
        try:
            text = read_file(path)
        except InputError as error:
            self._say(self.how.text(), str(error))
            return
        self.text.selectAll()
        self.text.insertPlainText(text)
        self._pick_layout("")

    def _remove(self) -> None:
        self._lab.set_observed(None, "Removal of the Class’s Results")
        super().accept()

    def accept(self) -> None:
        if (read := self._read()) is None:
            return
        (found, guesses), name = read, self.measure.currentData()
        if guesses and self._is_at_headline(self.guesses.text()):
            self._lab.set_guess(self.guesses.text())
            guesses = ()
        observed = Observed(name, found.values, found.counts, self._given(name), guesses)
        self._lab.set_observed(observed if found.values or guesses else None, "Class’s Results")
        if found.values or guesses:
            self._lab.set_view(measure=name, tab="play")
        super().accept()
