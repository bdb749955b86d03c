"""The fields for the two armies, and the buttons that subtract their losses."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from chancelab import InputError, Params
from chancelab.library.featured._risk import losses_text
from chancelab.parsing import parse_number
from chancelab.solvers.risk.armies import counted
from chancelab.solvers.risk.dice import defending_dice
from chancelab.solvers.risk.paths import Path
from chancelab.solvers.risk.rule_sets import LETTERS, battle_at, own_words
from chancelab_gui.library.featured.risk.desk.fight import Fight
from chancelab_gui.widgets.basics import button, label, row, set_tip
from chancelab_gui.widgets.style import set_style_property

LOSS_KEYS = {(1, 0): "A", (2, 0): "Shift+A", (1, 1): "E", (0, 1): "D", (0, 2): "Shift+D"}
UNDO_KEY = "U"
_DESK_KEYS = {QKeySequence(key) for key in (*LOSS_KEYS.values(), UNDO_KEY)}
_LOSSES = ((1, 0), (2, 0), (3, 0), (1, 1), (0, 1), (0, 2), (0, 3))


class ArmyField(QLineEdit):
    """Takes all but the desk's keys, as dropping the space of 3 4 would make 34. It counts as it is typed."""

    def __init__(self, name: str, edited: Callable[[], object], role: str = "") -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self.setAccessibleName(name)
        self.setProperty("role", role)
        self.textEdited.connect(self._separate)
        self.textEdited.connect(lambda: edited())
        self.returnPressed.connect(self.selectAll)

    def show_value(self, armies: int | Path) -> None:
        with suppress(InputError):
            typed = (
                Path.read(self.text()) if isinstance(armies, Path) else parse_number(self.text(), whole=True)
            )
            if typed == armies:
                return
        self.setText(str(armies))
        if self.hasFocus():
            self.selectAll()

    def _separate(self, text: str) -> None:
        """Between armies a slash does not divide: 12/4 is two numbers."""
        if "/" in text:
            self.setText(text.replace("/", ";"))

    def mark(self, invalid: bool) -> None:
        if invalid != bool(self.property("invalid")):
            set_style_property(self, "invalid", invalid)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.ShortcutFocusReason:
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if QKeySequence(event.keyCombination()) in _DESK_KEYS or event.matches(QKeySequence.StandardKey.Undo):
            event.ignore()
        else:
            super().keyPressEvent(event)


class Entry(QWidget):
    edited = Signal()
    lost = Signal(int, int)
    undone = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.attackers = ArmyField("Attackers", self.edited.emit, "big")
        self.defenders = ArmyField("Defenders", self.edited.emit, "big")
        self.defenders.setStyleSheet("QLineEdit { word-spacing: 9px; }")  # Or 1 10 would read as 110.
        letters = ", ".join(f"{letter} {own_words(name)}" for name, letter in LETTERS.items())
        set_tip(self.defenders, f"One number for each territory. Letters give it its own rules: {letters}.")
        self.losses = {}
        for loss in _LOSSES:
            words, key = losses_text(*loss).capitalize(), LOSS_KEYS.get(loss)
            text = f"−{max(loss)}{' each' if all(loss) else ''}"
            made = button(text, partial(self.lost.emit, *loss), tip=f"{words} ({key})" if key else words)
            made.setAccessibleName(words)
            self.losses[loss] = made
        self.undo = button("Undo", self.undone.emit, tip=f"Take back the last loss ({UNDO_KEY})")
        self._title = label(role="section")
        keys = label("Losses by key: A attacker, D defender (Shift for two), E one each, U undo", "hint")
        paths = label(
            "For a path, type the defenders of each territory: 3  4c  1  10, where c is a capital", "hint"
        )
        buttons = list(self.losses.values())
        grid = self._grid = QGridLayout(self)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(5)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, title in ((0, self._title), (2, label("DEFENDERS", "section"))):
            grid.addWidget(title, 0, place, Qt.AlignmentFlag.AlignCenter)
            grid.setColumnStretch(place, 1)
            grid.setColumnMinimumWidth(place, 176)
        grid.addWidget(self.attackers, 1, 0)
        grid.addWidget(label("against", "muted"), 1, 1, Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(self.defenders, 1, 2)
        for place, group in enumerate((buttons[:3], [buttons[3], self.undo], buttons[4:])):
            grid.addLayout(row(*group, gap=5), 2, place)
        grid.addWidget(keys, 3, 0, 1, 3, Qt.AlignmentFlag.AlignCenter)
        grid.addWidget(paths, 4, 0, 1, 3, Qt.AlignmentFlag.AlignCenter)
        self.in_order = [self.attackers, self.defenders, *buttons[:4], self.undo, *buttons[4:]]

    def show_armies(self, fight: Fight) -> None:
        self.attackers.show_value(fight.now.attackers)
        self.defenders.show_value(fight.now.path)
        for field in (self.attackers, self.defenders):
            field.mark(False)
        self._grid.setColumnStretch(2, 1 if len(str(fight.now.path)) < 8 else 4)

    def offer(self, p: Params, fight: Fight, usable: bool) -> None:
        self._title.setText(f"attackers {counted(p)}".upper())
        for loss, made in self.losses.items():
            made.setVisible(sum(loss) <= max(2, min(p.attack_dice, defending_dice(battle_at(p, 0)))))
        for made, enabled in [
            *((made, usable and fight.can_lose(*loss)) for loss, made in self.losses.items()),
            (self.undo, fight.left is not None),
        ]:
            if made.hasFocus() and not enabled:  # Or the keyboard would leave the desk.
                self.attackers.setFocus(Qt.FocusReason.ShortcutFocusReason)
            made.setEnabled(enabled)
