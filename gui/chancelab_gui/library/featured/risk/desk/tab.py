"""The odds desk. Its battle is the lab's experiment, so it and the sidebar always agree."""

from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from chancelab import InputError, Params
from chancelab.library.featured._risk import COUNTING
from chancelab.library.featured._risk_panels import desk_answers, map_size
from chancelab.parsing import parse_whole
from chancelab.solvers.risk import desk
from chancelab.solvers.risk.armies import counted, reserve
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset
from chancelab.solvers.risk.explained import Position
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.library.featured.risk.desk import answers
from chancelab_gui.library.featured.risk.desk.entry import LOSS_KEYS, UNDO_KEY, ArmyField, Entry
from chancelab_gui.library.featured.risk.desk.fight import Fight
from chancelab_gui.library.featured.risk.desk.figures import POLICIES, desk_figures
from chancelab_gui.library.featured.risk.desk.odds_map import Chart, MapView
from chancelab_gui.library.featured.risk.desk.policy import paint_policy, policy_words
from chancelab_gui.library.featured.risk.panel import WAITING, Panel, ZoomingView, card
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Picker, column, frame, label, row, scrolling

_TWO_COLUMNS = 890


class DeskTab(Panel):
    """`found` holds the worker's answers by name. One is dropped the moment that it stops being true."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.fight = Fight(self.p)
        self.found: dict[str, Any] = {}
        self._basis: dict[str, object] = {}
        self._size, self._keep_size = map_size(self.p), False
        self._untyped = ""
        self.entry = Entry()
        self.entry.edited.connect(self._read_armies)
        self.entry.lost.connect(self._lose)
        self.entry.undone.connect(self._undo)
        self.counting = Picker(COUNTING.title, self._count, COUNTING.labels)
        self.answer = ZoomingView(session, "The chance of conquest", (500, 124))
        self.details = ZoomingView(session, "Fewest attackers, and survivors", (500, 84))
        self.luck = ZoomingView(session, "How unlucky that was", (500, 62))
        self.policy = ZoomingView(session, "The defender's policy", (400, 150))
        for picture, height in ((self.answer, 118), (self.details, 84), (self.luck, 60)):
            picture.setMinimumHeight(height)
        self.map = MapView(session)
        self.map.picked.connect(self._open)
        self.result = [
            ArmyField(f"{side} left at the end", self.refresh) for side in ("Attackers", "Defenders")
        ]
        self._began = label(role="muted")
        self._policy_card = card(self.policy)
        self._lay_out()
        self._keys = {QKeySequence(key): self.entry.losses[loss] for loss, key in LOSS_KEYS.items()}
        for key in (QKeySequence(UNDO_KEY), *QKeySequence.keyBindings(QKeySequence.StandardKey.Undo)):
            self._keys[key] = self.entry.undo
        session.lab.solved.connect(self._hear_solver)

    def _lay_out(self) -> None:
        for field in self.result:
            field.setFixedWidth(54)
        ended = row(
            self._began,
            self.result[0],
            label("attackers and", "muted"),
            self.result[1],
            label("defenders", "muted"),
            STRETCH,
        )
        counting = row(label(COUNTING.title, "muted"), self.counting, STRETCH, gap=8)
        left = column(
            (card(self.entry, frame("rule"), (self.answer, 1)), 5),
            (card(self.details), 2),
            (card(label("HOW UNLUCKY WAS THAT?", "section"), ended, (self.luck, 1)), 3),
            gap=10,
        )
        right = column((card(counting, (self.map, 1)), 5), (self._policy_card, 2), gap=10)
        self._columns = row((left, 11), (right, 9), gap=10)
        self.setLayout(column(scrolling(self._columns)))
        for before, after in pairwise([*self.entry.in_order, *self.result, self.counting, self.map]):
            QWidget.setTabOrder(before, after)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.entry.attackers)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where two columns will not fit, the map goes under the answers."""
        stacked, directions = self.width() < _TWO_COLUMNS, QBoxLayout.Direction
        self._columns.setDirection(directions.TopToBottom if stacked else directions.LeftToRight)
        self.map.setMinimumHeight(380 if stacked else 200)
        self.policy.setMinimumHeight(150 if stacked else 100)

    @property
    def p(self) -> Params:
        return self.session.lab.experiment.values

    @property
    def start(self) -> Params:
        """The battle before any losses."""
        attackers, defenders = self.fight.trail[0]
        return SimpleNamespace(**vars(self.p) | {"attackers": attackers, "defenders": defenders})

    def load(self) -> None:
        p = self.p
        if not self.fight.fits(p):
            self._begin()
        if not self._keep_size:
            self._size = map_size(p)
        rules, battle = (Ruleset.of(p), reserve(p)), (p.attackers, p.defenders)
        basis = {
            "odds": battle,
            "policy": battle,
            "needed": p.defenders,
            "map": self._size,
            "endings": self.fight.trail[0],
        }
        before, self._basis = self._basis, {name: (rules, each) for name, each in basis.items()}
        self.found = {name: value for name, value in self.found.items() if before[name] == self._basis[name]}
        self._untyped = ""
        self.entry.show_armies(self.fight)
        self.ask(desk_answers, p, self.start, self._size)
        self.refresh()

    def accept(self, value: tuple[str, object]) -> None:
        self.found[value[0]] = value[1]
        self.refresh()

    def _hear_solver(self) -> None:
        if self.isVisible():
            self.refresh()

    def _begin(self) -> None:
        self.fight = Fight(self.p)
        for field in self.result:
            field.clear()

    def _go(self, battle: Position, keep_size: bool = False) -> None:
        """With `keep_size`, the map stays put under the pointer."""
        self._keep_size = keep_size and all(a <= b for a, b in zip(battle, self._size, strict=True))
        before = self.session.lab.experiment
        try:
            self.session.lab.change(attackers=battle[0], defenders=battle[1])
            if self.session.lab.experiment is before:
                self.load()
        finally:
            self._keep_size = False

    def _read_armies(self) -> None:
        sides = (
            (self.entry.attackers, f"attackers {counted(self.p)}", reserve(self.p) + 1),
            (self.entry.defenders, "defenders", 1),
        )
        armies, problems = [], []
        for field, name, least in sides:
            try:
                armies.append(parse_whole(field.text(), f"The {name}", least, MAX_ARMIES))
                field.mark(False)
            except InputError as error:
                problems.append(str(error) if field.text() else f"Type the number of {name}.")
                field.mark(bool(field.text()))
        if problems:
            self._untyped = problems[0]
            self.refresh()
        else:
            self._open(armies[0], armies[1], keep_size=False)

    def _open(self, attackers: int, defenders: int, keep_size: bool = True) -> None:
        self._begin()
        self._go((attackers, defenders), keep_size)

    def _count(self, counting: str) -> None:
        try:
            self.session.lab.change(counting=counting)
        except InputError as error:
            self.session.notices.report(error)
            self.refresh()

    def _lose(self, attackers: int, defenders: int) -> None:
        self.fight.lose(attackers, defenders)
        if self.fight.over:
            for field, armies in zip(self.result, self.fight.now, strict=True):
                field.show_value(armies)
        self._go(self.fight.fought, keep_size=True)

    def _undo(self) -> None:
        for field in self.result if self.fight.over else ():
            field.clear()
        self.fight.undo()
        self._go(self.fight.fought, keep_size=True)

    def _chance(self) -> desk.Chance | None:
        """From whichever worker answers first."""
        if odds := self.found.get("odds"):
            return desk.Chance(*odds.conquest)
        lab = self.session.lab
        exact = None if lab.asked.inquiry.given else lab.solution.exact.get("conquered")
        return desk.Chance(exact.mean, exact.complement or 0.0) if exact else None

    def _margin(self) -> int | None:
        """The result that has been entered, if any. Raises `InputError`."""
        typed = [field.text() for field in self.result]
        return desk.margin_of(self.start, *desk.read_result(self.start, *typed)) if any(typed) else None

    def _chart(self) -> Chart | None:
        if "map" not in self.found:
            return None
        trail = [] if self._untyped else list(self.fight.trail)
        return Chart(self.found["map"], trail, reserve(self.p), counted(self.p), self.fight.over)

    def refresh(self) -> None:
        p, fight = self.p, self.fight
        self.entry.offer(p, fight, usable=not self._untyped)
        self.counting.select(p.counting)
        message = self._untyped or ("" if fight.over or "odds" in self.found else self.problem)
        if message:
            self.answer.draw(partial(answers.paint_message, words=message), message)
        elif fight.over:
            words = ". ".join(answers.ending_words(fight.trail[0], fight.now))
            self.answer.draw(partial(answers.paint_ending, start=fight.trail[0], end=fight.now), words)
        else:
            chance = self._chance()
            self.answer.draw(partial(answers.paint_chance, chance=chance), answers.chance_words(chance))
        idle = bool(message or fight.over)
        blank = "–" if idle or self.problem else WAITING
        odds, needed, replies = (
            None if idle else self.found.get(name) for name in ("odds", "needed", "policy")
        )
        details = partial(answers.paint_details, odds=odds, needed=needed, blank=blank)
        self.details.draw(details, answers.detail_words(odds, needed))
        self._policy_card.setVisible(p.defence in POLICIES)
        self.policy.setMinimumHeight(170 if p.defence_dice > 2 or p.attack_sides > 6 else 130)
        heading = POLICIES.get(p.defence, "")
        policy = partial(paint_policy, replies=replies, sides=p.attack_sides, heading=heading, blank=blank)
        self.policy.draw(policy, policy_words(replies) if replies else "")
        self.map.show_chart(self._chart(), "There is no map of this battle." if self.problem else WAITING)
        self._show_luck()

    def _show_luck(self) -> None:
        start, endings = self.start, None if self._untyped else self.found.get("endings")
        self._began.setText(f"{start.attackers:,} against {start.defenders:,} ended with")
        for field, implied in zip(self.result, (reserve(start), 0), strict=True):
            field.setPlaceholderText(str(implied))
        margin, words = None, "Type the armies that the winner had left."
        try:
            margin = self._margin()
        except InputError as error:
            words = str(error)
        if margin is not None:
            words = (
                answers.luck_words(desk.luck_among(endings, margin))
                if endings
                else "–"
                if self._untyped or self.problem
                else WAITING
            )
        self.luck.draw(partial(answers.paint_luck, endings=endings, margin=margin, words=words), words)

    def figures(self) -> list[Figure]:
        return desk_figures(self.session.lab.experiment, self.found, self._chart())

    def showEvent(self, event: QShowEvent) -> None:
        """Digits that miss the field would add trials, so it takes the keyboard unless Tab led elsewhere."""
        super().showEvent(event)
        focused = self.window().focusWidget()
        if not event.spontaneous() and not (focused and focused.hasFocus() and focused.isVisible()):
            self.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def event(self, event: QEvent) -> bool:
        """The desk's keys come before the window's, wherever in the desk the keyboard is."""
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            pressed = self._keys.get(QKeySequence(event.keyCombination()))
            if pressed is not None:
                if event.type() == QEvent.Type.KeyPress:
                    pressed.click()
                event.accept()
                return True
        return super().event(event)
