"""The dialog for a web page: what goes in, and what its reader may change."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit

from chancelab import ChancelabError, wording
from chancelab.lessons import Lesson
from chancelab.model.labelling import with_labels
from chancelab.sweep import sweepable
from chancelab_gui.features.export.dialog import titled_group
from chancelab_gui.features.export.exporter import Exporter, ask_to_replace
from chancelab_gui.features.export.options import LOOKS, PAGE_SUFFIXES
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.features.web.options import PageOptions, suggested_values, variants
from chancelab_gui.features.web.saving import saving_apart
from chancelab_gui.state.notices import Notice
from chancelab_gui.widgets.basics import STRETCH, Picker, button, column, label, row
from chancelab_gui.widgets.style import set_style_property
from chancelab_gui.window.frame import Window

_LESSON, _EXPERIMENT = "lesson", "experiment"
_PURPOSE = (
    "One file that plays in any browser, on a phone too, with no connection and nothing to install. "
    "Send it, or put it on a website."
)


class PageDialog(QDialog):
    def __init__(self, window: Window, lessons: Lessons, exporter: Exporter) -> None:
        super().__init__(window)
        self._session, self._lessons, self._exporter = window.session, lessons, exporter
        self._experiment, self._slide = window.session.lab.experiment, window.session.capture()
        self.setWindowTitle("Export as a web page")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._build()
        exporter.saved.connect(self.accept)
        exporter.said.connect(self._tell)
        self._refresh()

    def _build(self) -> None:
        document, slide = self._lessons.document, self._slide
        kinds = {_LESSON: f"The lesson “{document.name}”"} if document.slides else {}
        self.what = Picker("What goes in", self._refresh, kinds | {_EXPERIMENT: "The experiment on show"})
        self.notes = QCheckBox("Include my notes, for anyone to read")
        self.guess = QCheckBox("Ask for a guess before showing the exact answer")
        self.guess.setChecked(True)
        self.tally = QCheckBox(f"Start with the {wording.plural(slide.trials, 'trial')} in the tally")
        titles = {each.name: each.title for each in sweepable(self._experiment.puzzle)}
        self.parameter = Picker("Parameter", self._suggest, {"": "Nothing"} | titles)
        self.values = QLineEdit(placeholderText="A few values", maxLength=200)
        self.values.setAccessibleName("Its values")
        self.values.textEdited.connect(self._refresh)
        self.theme = Picker("Theme", self._refresh, {name: LOOKS[name] for name in ("light", "dark")})
        self.theme.select(self._session.appearance.theme.name)
        self.status = label(role="muted", wrap=True)
        self.status.setMinimumHeight(52)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.save = button("Save…", self._save, "primary")
        self.save.setDefault(True)
        self.save.setMinimumWidth(96)
        changing = titled_group("THE READER MAY CHANGE", row((self.parameter, 1), (self.values, 1)))
        self.setLayout(
            column(
                label(_PURPOSE, wrap=True),
                titled_group("WHAT GOES IN", self.what, 2, self.notes, self.guess, self.tally),
                changing,
                titled_group("THEME", self.theme),
                (self.status, 1),
                row(STRETCH, button("Close", self.reject), self.save, gap=8),
                gap=16,
                margins=(22, 18),
            )
        )
        changing.setVisible(bool(titles))
        self.setFixedWidth(520)

    @property
    def _is_lesson(self) -> bool:
        return bool(self.what.currentData() == _LESSON)

    def _options(self) -> PageOptions:
        name = self.parameter.currentData()
        vary = f"{name}={self.values.text()}" if name else ""
        return PageOptions(self.theme.currentData(), self.notes.isChecked(), vary)

    def _lesson(self) -> Lesson:
        if self._is_lesson:
            return self._lessons.document.lesson
        slide, guessing = self._slide, self.guess.isChecked()
        slide = slide if self.tally.isChecked() else replace(slide, trials=0, trial=1)
        slide = replace(slide, hidden=guessing and slide.hidden, exact_hidden=guessing and not slide.hidden)
        return Lesson("", (slide if slide.view.tab == "game" else replace(slide, step=0),))

    def _suggest(self, name: str) -> None:
        self.values.setText(suggested_values(self._experiment, name) if name else "")
        self._refresh()

    def _refresh(self, _: object = None) -> None:
        is_lesson, options, slides = self._is_lesson, self._options(), self._lesson().slides
        self.notes.setVisible(is_lesson)
        self.guess.setVisible(not is_lesson)
        self.tally.setVisible(not is_lesson and self._slide.trials > 0)
        self.values.setEnabled(bool(options.vary))
        try:
            offered = variants(self._slide, self._experiment.puzzle, options.vary)
        except ChancelabError as error:
            words = with_labels(str(error), self._experiment.puzzle.parameters)
            self._tell(Notice(words if self.values.text().strip() else "Type a few values.", is_error=True))
            self.save.setEnabled(False)
            return
        said = [
            f"{wording.plural(len(slides), 'experiment')}, each as the lesson has it." * is_lesson,
            f"Readers can watch trials, and add up to {options.detail.trials:,}.",
            f"They can choose from {wording.listed(offered.labels)}." * bool(offered.title),
            "Drop the page on this window to open it again.",
        ]
        self._tell(Notice(" ".join(filter(None, said))))
        self.save.setEnabled(True)

    def _tell(self, notice: Notice) -> None:
        set_style_property(self.status, "role", "error" if notice.is_error else "muted")
        self.status.setText(notice.text)

    def _save(self) -> None:
        title = self._lessons.document.name if self._is_lesson else self._experiment.puzzle.id
        name = "-".join(re.findall(r"\w+", title.lower())) or "lesson"
        choose = partial(self._exporter.ask_where, self, name + PAGE_SUFFIXES[0], self._chosen)
        refusal = Notice("The page cannot be recorded without running the lesson’s puzzle files.", True)
        self._lessons.opener.ask_ahead(choose, partial(self._tell, refusal)) if self._is_lesson else choose()

    def _chosen(self, name: str) -> None:
        """The file dialog has asked about replacing `name`, but not about any other file."""
        path = Path(name if Path(name).suffix.lower() in PAGE_SUFFIXES else name + PAGE_SUFFIXES[0])
        ask_to_replace(self, [path] * (path != Path(name) and path.exists()), partial(self._write, path))

    def _write(self, path: Path) -> None:
        steps = saving_apart(self._lesson(), self._options(), path)
        self._exporter.write(self, path, steps, lambda size: f"{path} ({size / 1e6:.1f} MB)")

    def done(self, result: int) -> None:
        self._exporter.task.cancel()
        super().done(result)
