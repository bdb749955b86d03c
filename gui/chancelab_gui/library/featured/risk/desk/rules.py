"""The desk's own controls for the rules."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from chancelab import Choice, InputError
from chancelab.model.labelling import with_labels
from chancelab.solvers.risk.rule_sets import RULE_SETS, own_words
from chancelab.wording import capitalised
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import Picker, label, literal, menu_button, set_tip
from chancelab_gui.widgets.field import Field


def offer_sets(menu: QMenu, keys: Iterable[str], toggled: Callable[[str], object]) -> None:
    for key in keys:
        action = menu.addAction(literal(RULE_SETS.sets[key][0]))
        action.setCheckable(True)
        action.setData(key)
        action.triggered.connect(partial(lambda key, _checked=False: toggled(key), key))


def tick_sets(menu: QMenu, chosen: Collection[str]) -> None:
    for action in menu.actions():
        action.setChecked(action.data() in chosen)


class _KeepingField(Field):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The keyboard stays in the desk, where letters subtract losses."""
        if event.text().isalpha():
            event.ignore()
            return
        super().keyPressEvent(event)
        if not self.hasFocus():
            self.setFocus(Qt.FocusReason.ShortcutFocusReason)


class RuleBar(QWidget):
    """Its rules hold in every territory."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, puzzle = session, session.lab.puzzle
        self.sets, self.menu = menu_button("Classic", tip="Tick as many as apply in every territory")
        self.sets.setProperty("role", "list")
        self.sets.setAccessibleName("Rules")
        offer_sets(self.menu, RULE_SETS.sets, self._toggle)
        self.pickers: dict[str, Picker] = {}
        for name in ("defence", "counting"):
            choice = puzzle.parameter(name)
            assert isinstance(choice, Choice)
            self.pickers[name] = Picker(choice.title, partial(self._pick, name), choice.labels)
        retreat = puzzle.parameter("retreat_at")
        self.retreat = _KeepingField(retreat.title, self._retreat, self._complain)
        set_tip(self.retreat, retreat.help)
        self.problem = label(role="error", wrap=True)
        self.in_order = [self.sets, self.pickers["defence"], self.retreat, self.pickers["counting"]]
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(3)
        for place, control in enumerate(self.in_order):
            line, side = divmod(place, 2)
            grid.addWidget(label(control.accessibleName(), "muted"), 2 * line, side)
            grid.addWidget(control, 2 * line + 1, side)
            grid.setColumnStretch(side, 1)
            control.setMinimumWidth(120)
        grid.addWidget(self.problem, 4, 0, 1, 2)

    def show_rules(self) -> None:
        lab = self._session.lab
        values, chosen = lab.experiment.params, RULE_SETS.in_force(lab.experiment.params)
        usual = RULE_SETS.values("+".join(chosen) or "classic", lab.puzzle.parameters)
        custom = ["custom"] * (values["attack_sides"] != 6 or not usual.items() <= values.items())
        words = capitalised(own_words("+".join(chosen + custom)) or "classic")
        self.sets.setText(self.sets.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, 170))
        self.sets.setAccessibleDescription(words)
        tick_sets(self.menu, chosen + custom or ["classic"])
        for name, picker in self.pickers.items():
            picker.select(values[name])
        self.retreat.show_value(str(values["retreat_at"]))
        self._complain("")

    def _change(self, **params: object) -> None:
        lab = self._session.lab
        try:
            lab.change(**params)
        except InputError as error:
            raise InputError(with_labels(str(error), lab.puzzle.parameters)) from None

    def _try(self, **params: object) -> None:
        problem = ""
        try:
            self._change(**params)
        except InputError as error:
            problem = str(error)
        self.show_rules()
        self._complain(problem)

    def _pick(self, name: str, value: str) -> None:
        self._try(**{name: value})

    def _retreat(self, text: str) -> None:
        self._change(retreat_at=text.strip() or 0)

    def _toggle(self, key: str) -> None:
        lab = self._session.lab
        changes = RULE_SETS.toggled(key, lab.experiment.params, lab.puzzle.parameters)
        self._try(**changes | ({"attack_sides": 6} if key == "classic" else {}))

    def _complain(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
