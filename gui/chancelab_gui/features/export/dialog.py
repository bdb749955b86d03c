"""The Export dialog: what, in which format, how large, and a preview."""

import csv
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from chancelab import ChancelabError, InputError, wording
from chancelab.tables import MAX_TRIAL_ROWS, Table
from chancelab.tables.trials import parse_rows, trial_rows
from chancelab_gui.features.export.exporter import FORMATS, Exporter
from chancelab_gui.features.export.options import (
    LOOKS,
    MAX_TITLE,
    STILLS,
    TRIALS,
    Options,
    parse_side,
    parse_title,
)
from chancelab_gui.features.export.preview import Preview
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.subjects import Subject, subjects
from chancelab_gui.features.export.writing import LANE, table_of
from chancelab_gui.state.notices import Notice
from chancelab_gui.widgets.basics import STRETCH, Item, Picker, button, column, frame, label, row
from chancelab_gui.widgets.style import set_style_property
from chancelab_gui.window.frame import Window

_STEPS = "steps"
"""Marks a format as one numbered picture for each step."""

_SIZES = {
    "x": "The figure's own",
    "1920x1080": "Slide, 16:9",
    "1600x1200": "Slide, 4:3",
    "3840x2160": "4K screen",
    "2100x": "Page width in print",
    "1200x1200": "Square",
}
_CUSTOM = "custom"
_TYPING_MS, _UNSETTLED_MS = 150, 500
_USUAL_ROWS, _PREVIEW_ROWS = 1000, 40


class ExportDialog(QDialog):
    """Play and the run pause while it is open, so that what is previewed is what is saved."""

    def __init__(self, window: Window, exporter: Exporter) -> None:
        super().__init__(window)
        self._window, self._exporter, self._session = window, exporter, window.session
        self._subjects: dict[str, Subject] = {}
        self._titles: dict[str, str] = {}
        self._view, self._wanted_format = "", ".png"
        self._job: tuple[Subject, Options] | None = None
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._refresh)
        self._waiting = QTimer(self, singleShot=True, interval=_UNSETTLED_MS)
        self._waiting.timeout.connect(self._gather)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._build()
        self.resize(min(1120, window.width() - 60), min(640, window.height() - 40))
        exporter.saved.connect(self.accept)
        exporter.said.connect(self._tell)
        tally, player = self._session.tally, self._session.player
        self._was_running, self._was_playing = tally.pausable, player.playing
        if self._was_running:
            tally.pause()
        if self._was_playing and not player.loading:
            player.pause()
        self._gather()
        self.views.setFocus()

    def _build(self) -> None:
        self.views = QListWidget()
        self.views.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.views.setAccessibleName("What to export")
        self.views.currentRowChanged.connect(self._pick_view)
        self.format = Picker("Format", self._pick_format)
        self.preset = Picker("Size", self._pick_size, _SIZES | {_CUSTOM: "Custom"})
        self.wide, self.tall = self._entry("Width"), self._entry("Height")
        self.look = Picker("Theme", lambda _: self._refresh(), LOOKS)
        self.look.select(self._session.appearance.theme.name)
        self.title = self._entry("Title", "No title")
        self.title.setMaxLength(MAX_TITLE)
        self.title.textEdited.connect(lambda text: self._titles.update({self._view: text}))
        self.rows = self._entry("Number of trials")
        self.rows.setText(f"{min(self._session.tally.counted or _USUAL_ROWS, MAX_TRIAL_ROWS):,}")
        sides = row(self.wide, label("×", "muted"), self.tall)
        self._groups = {
            "format": titled_group("FORMAT", self.format),
            "size": titled_group("SIZE", self.preset, sides),
            "look": titled_group("THEME", self.look),
            "title": titled_group("TITLE", self.title),
            "rows": titled_group("TRIALS", self.rows, label(f"Up to {MAX_TRIAL_ROWS:,}", "hint")),
        }
        what = column(label("EXPORT", "section"), (self.views, 1), gap=5)
        side = frame("sidebar", column((what, 1), *self._groups.values(), gap=12, margins=(18, 16, 18, 18)))
        side.setFixedWidth(276)
        self.preview, self.status = Preview(self._session), label(role="muted", wrap=True)
        self.status.setMinimumHeight(36)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.command = button("Copy as command", self._copy_command, tip="The command that makes this again")
        self.copy, self.save = button("Copy", self._copy), button("Save…", self._save, "primary")
        self.save.setDefault(True)
        self.save.setMinimumWidth(96)
        self.page = button("Web page…", self._export_page, tip="A page that plays in any browser")
        buttons = row(
            self.command, self.page, STRETCH, button("Close", self.reject), self.copy, self.save, gap=8
        )
        main = column((self.preview, 1), self.status, buttons, gap=10, margins=(18,))
        self.setLayout(row(side, (main, 1), gap=0))

    def _entry(self, name: str, placeholder: str = "") -> QLineEdit:
        entry = QLineEdit(placeholderText=placeholder, maxLength=48)
        entry.setAccessibleName(name)
        entry.textEdited.connect(lambda: self._typing.start())
        return entry

    def _gather(self) -> None:
        """Take the figures anew, and again later if some are still being worked out."""
        if not self._session.settled:
            self._waiting.start()
        before, self._subjects = list(self._subjects), {s.figure.view: s for s in subjects(self._window)}
        views = list(self._subjects)
        if views == before:
            self._refresh()
            return
        self.views.blockSignals(True)
        self.views.clear()
        self.views.addItems([subject.figure.name for subject in self._subjects.values()])
        self.views.blockSignals(False)
        self.views.setCurrentRow(views.index(self._view) if self._view in views else 0)

    def _pick_view(self, index: int) -> None:
        self._view = list(self._subjects)[max(index, 0)]
        self.title.setText(self._titles.get(self._view, self._subjects[self._view].figure.title))
        self.title.setCursorPosition(0)
        self._refresh()

    def _pick_format(self, key: str) -> None:
        self._wanted_format = key
        self._refresh()

    def _pick_size(self, key: str) -> None:
        if key == _CUSTOM:
            self.wide.setFocus()
            return
        for entry, text in zip((self.wide, self.tall), key.split("x"), strict=True):
            entry.setText(text)
        self._refresh()

    def _offer_formats(self, subject: Subject) -> Options:
        """Fit the controls to the subject, and give the format chosen."""
        formats = {suffix: FORMATS[suffix] for suffix in subject.suffixes or (".csv",)}
        if subject.figure.scene:
            formats |= {_STEPS + suffix: f"One {suffix[1:].upper()} for each step" for suffix in STILLS}
        key = self._wanted_format if self._wanted_format in formats else next(iter(formats))
        self.format.offer(formats)
        self.format.select(key)
        options = Options(key.removeprefix(_STEPS), frames=key.startswith(_STEPS))
        size = f"{self.wide.text()}x{self.tall.text()}"
        self.preset.select(size if size in _SIZES else _CUSTOM)
        self._groups["size"].setEnabled(not options.is_table)
        self._groups["look"].setEnabled(not options.is_table)
        self._groups["title"].setEnabled(options.suffix not in (".csv", ".tsv"))
        self._groups["title"].setVisible(self._view != TRIALS)
        self._groups["rows"].setVisible(self._view == TRIALS)
        return options

    def _read(self) -> tuple[Subject, Options]:
        subject = self._subjects[self._view]
        options = self._offer_formats(subject)
        if self._view in self._titles and self.title.isEnabled():
            options = options._replace(title=parse_title(self.title.text()))
        if self._view == TRIALS:
            subject = subject._replace(slide=replace(subject.slide, trials=parse_rows(self.rows.text())))
        if not options.is_table:
            width, height = (
                parse_side(entry.text(), name) if entry.text().strip() else None
                for entry, name in ((self.wide, "width"), (self.tall, "height"))
            )
            if height and not width:
                raise InputError("Give a width as well, or leave the height empty.")
            options = options._replace(width=width, height=height, look=self.look.currentData())
        subject.check(options)
        return subject, options

    def _refresh(self) -> None:
        self._typing.stop()
        if not self._exporter.task.running:
            self._session.lanes.cancel(LANE)
        try:
            self._job = subject, options = self._read()
            words = self._show(subject, options)
        except ChancelabError as error:
            self._job = None
            self.preview.present("Nothing to preview")
            self._tell(Notice(str(error), is_error=True))
        else:
            unsettled = "Still working it out…" if self._waiting.isActive() else ""
            self._tell(Notice(" ".join(filter(None, [words, subject.caveat, unsettled]))))
        moving = self._job is not None and (self._job[1].frames or self._job[1].suffix == ".gif")
        self.copy.setEnabled(self._job is not None and not moving and self._view != TRIALS)
        for control in (self.save, self.command):
            control.setEnabled(self._job is not None)

    def _show(self, subject: Subject, options: Options) -> str:
        """Fill the preview, and describe the export."""
        if self._view == TRIALS:
            self._ask_for_rows(subject)
            return f"The measures of trials 1 to {subject.slide.trials:,} of seed {subject.slide.seed}."
        if options.is_table:
            self.preview.present(table := table_of(subject, options))
            pasted = " A copy pastes into a spreadsheet." if options.suffix in (".csv", ".tsv") else ""
            return f"{wording.plural(len(table.rows), 'row')}, with every digit kept.{pasted}"
        sheet, scene = Sheet(subject.figure, options), subject.figure.scene
        self.preview.present(sheet)
        self.wide.setPlaceholderText(str(sheet.width))
        self.tall.setPlaceholderText(str(sheet.height))
        size = f"{sheet.width:,} × {sheet.height:,} {'points' if options.suffix == '.pdf' else 'pixels'}"
        if scene and options.frames:
            return f"{scene.replay.end + 1:,} numbered pictures of {size}, from the start to the result."
        if scene and options.suffix == ".gif":
            return (
                f"{size}. The trial plays for {scene.timeline.duration:.0f} seconds, rests and starts again."
            )
        carried = "" if subject.lost else " Drop the file on the window to bring this experiment back."
        return f"{size}.{'' if options.suffix == '.pdf' else carried}"

    def _ask_for_rows(self, subject: Subject) -> None:
        slide, text = subject.slide, bytearray()

        def arrived() -> None:
            names, *rows = csv.reader(text.decode("utf-8-sig").splitlines())
            self.preview.present(Table("", names, rows), slide.trials)

        self.preview.present("Playing the first trials…")
        if not self._exporter.task.running:
            self._session.lanes[LANE].request(
                trial_rows,
                subject.experiment,
                slide.seed,
                min(slide.trials, _PREVIEW_ROWS),
                on_value=lambda answer: text.extend(answer[1]),
                on_error=lambda error: self.preview.present(str(error)),
                on_done=arrived,
            )

    def _tell(self, notice: Notice) -> None:
        set_style_property(self.status, "role", "error" if notice.is_error else "muted")
        self.status.setText(notice.text)

    def _current(self) -> tuple[Subject, Options] | None:
        if self._typing.isActive():
            self._refresh()
        return self._job

    def _save(self) -> None:
        if job := self._current():
            self._exporter.ask_and_save(self, *job)

    def _copy(self) -> None:
        if job := self._current():
            self._exporter.copy(self, *job)

    def _copy_command(self) -> None:
        if job := self._current():
            self._exporter.copy_command(*job)

    def _export_page(self) -> None:
        self.reject()
        self._window.commands["export-page"].trigger()

    def done(self, result: int) -> None:
        self._typing.stop()
        self._waiting.stop()
        self._exporter.task.cancel()
        self._session.lanes.cancel(LANE)
        tally, player = self._session.tally, self._session.player
        if self._window.isVisible():
            if self._was_running and not tally.running:
                tally.toggle()
            if self._was_playing and not player.playing and (player.repeating or not player.at_end):
                player.play()
        super().done(result)


def titled_group(name: str, *controls: Item) -> QWidget:
    group = QWidget()
    group.setLayout(column(label(name, "section"), *controls, gap=5))
    return group
