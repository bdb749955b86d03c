"""The controls of the current puzzle, generated from its declared parameters."""

from collections.abc import Sequence

from PySide6.QtWidgets import QLayout, QWidget

from chancelab import InputError, ParameterError
from chancelab.model.labelling import with_labels
from chancelab.sources.built import Built
from chancelab_gui.state.lab import Lab
from chancelab_gui.widgets.basics import STRETCH, Picker, button, column, label
from chancelab_gui.widgets.controls import Control, choice_row

_NONE = "This puzzle has no parameters."
_NO_SLIDERS = "None yet. In Build, the button at the end of a sentence makes a slider of a number."


class ParameterPanel(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self.controls: dict[str, Control] = {}
        self.presets: Picker | None = None
        self._waiting: dict[str, object] = {}
        self._body: QWidget | None = None
        self._layout = column()
        self.setLayout(self._layout)
        lab.puzzle_changed.connect(self._build)
        lab.experiment_changed.connect(self._refresh)
        lab.solved.connect(self._show_hints)
        self._build()
        self._refresh()

    def arrange(self, parts: Sequence[QWidget]) -> QLayout:
        return column(*parts, gap=9)

    def _build(self) -> None:
        puzzle = self._lab.puzzle
        if self._body:
            self._body.hide()
            self._body.deleteLater()
        self._waiting = {}
        self.controls = {}
        parts = self._add_controls(advanced=False)
        self.presets = None
        if presets := puzzle.presets:
            names = {key: title for key, (title, _) in presets.sets.items()}
            self.presets = Picker(presets.label, self._choose, names)
            self.presets.setPlaceholderText("Custom")
            parts.append(QWidget())
            parts[-1].setLayout(choice_row(presets.label, self.presets))
        layout = column(self.arrange(parts), gap=9)
        self._folded = QWidget()
        self.more = button("More rules…", lambda: self._unfold(self._folded.isHidden()), "link")
        layout.addLayout(column(self.more, self._folded, STRETCH, gap=8))
        if not puzzle.parameters:
            layout.insertWidget(
                0, label(_NO_SLIDERS if isinstance(puzzle.origin, Built) else _NONE, "muted", wrap=True)
            )
        self._body = QWidget()
        self._body.setLayout(layout)
        self._layout.addWidget(self._body)
        self.more.setVisible(any(parameter.advanced for parameter in puzzle.parameters))
        self._unfold(False)

    def _add_controls(self, advanced: bool) -> list[QWidget]:
        wanted = (p for p in self._lab.puzzle.parameters if p.advanced == advanced)
        added = {parameter.name: Control(parameter, self._set) for parameter in wanted}
        self.controls |= added
        return [*added.values()]

    def _unfold(self, shown: bool) -> None:
        """The folded controls are built only when first wanted, which keeps switching puzzles quick."""
        if shown and self._folded.layout() is None:
            self._folded.setLayout(self.arrange(self._add_controls(advanced=True)))
            lab = self._lab
            for name, control in self.controls.items():
                if control.parameter.advanced:
                    control.show_value(dict(lab.experiment.params), lab.statement.hints.get(name, ""))
        self._folded.setVisible(shown)
        self.more.setText("Fewer rules" if shown else "More rules…")

    def _choose(self, rule_set: str) -> None:
        puzzle = self._lab.puzzle
        assert puzzle.presets
        self._lab.change(**puzzle.presets.rules(rule_set, puzzle.parameters))

    def _set(self, name: str, value: object) -> None:
        try:
            self._change(name, value)
        except InputError as error:
            raise ParameterError(with_labels(str(error), self._lab.puzzle.parameters)) from None

    def _change(self, name: str, value: object) -> None:
        """A value that conflicts with another parameter waits, and applies once that one has changed."""
        self._waiting.pop(name, None)
        self._lab.puzzle.parameter(name).parse(value)
        try:
            self._lab.change(**self._waiting, **{name: value})
        except InputError:
            try:
                self._lab.change(**{name: value})
            except InputError:
                self._waiting[name] = value
                raise
        self._refresh()

    def _refresh(self) -> None:
        lab = self._lab
        self._waiting = {}
        values = dict(lab.experiment.params)
        for name, control in self.controls.items():
            control.show_value(values, lab.statement.hints.get(name, ""))
        preset = lab.puzzle.presets.matching(values, lab.puzzle.parameters) if lab.puzzle.presets else None
        if self.presets and lab.puzzle.presets:
            self.presets.setPlaceholderText(
                lab.puzzle.presets.choice.label_of(preset) if preset else "Custom"
            )
            self.presets.select(preset)
        changed = (p for p in lab.puzzle.parameters if p.advanced and values[p.name] != p.parse(p.default))
        named = lab.puzzle.presets.changes(preset) if preset and lab.puzzle.presets else {}
        if any(p.name not in named for p in changed):
            self._unfold(True)  # A rule that differs from the usual must not be out of sight.

    def _show_hints(self) -> None:
        for name, control in self.controls.items():
            hint = self._lab.statement.hints.get(name, "")
            control.hint.setText(hint)
            control.hint.setVisible(bool(hint))
