"""The odds desk. Its battle or campaign is the lab's experiment, so it and the sidebar always agree."""

from contextlib import suppress
from functools import partial
from itertools import pairwise
from types import SimpleNamespace
from typing import Any

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from chancelab import InputError, Params, experiment
from chancelab.library.featured._risk_panels import Result, desk_answers, map_window
from chancelab.model.labelling import with_labels
from chancelab.parsing import parse_whole
from chancelab.solvers.risk import desk
from chancelab.solvers.risk.armies import counted, reserve, spent
from chancelab.solvers.risk.battle import route
from chancelab.solvers.risk.dice import MAX_ARMIES, Ruleset, defending_dice
from chancelab.solvers.risk.explained import Position
from chancelab.solvers.risk.paths import Path
from chancelab.solvers.risk.rule_sets import battle_at
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.library.featured.risk.desk import answers
from chancelab_gui.library.featured.risk.desk.entry import LOSS_KEYS, UNDO_KEY, ArmyField, Entry
from chancelab_gui.library.featured.risk.desk.fight import Fight, Stand
from chancelab_gui.library.featured.risk.desk.figures import POLICIES, chart_of, desk_figures
from chancelab_gui.library.featured.risk.desk.odds_map import Chart, MapView
from chancelab_gui.library.featured.risk.desk.passages import Passages, PassagesView
from chancelab_gui.library.featured.risk.desk.policy import paint_policy, policy_words
from chancelab_gui.library.featured.risk.desk.rules import RuleBar
from chancelab_gui.library.featured.risk.panel import WAITING, Panel, ZoomingView, card
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, column, frame, label, row, scrolling

_TWO_COLUMNS = 890
_LEAST_SIDE = 550


class DeskTab(Panel):
    """`found` holds the worker's answers by name. One is dropped the moment that it stops being true."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.fight = Fight(self.p)
        self.found: dict[str, Any] = {}
        self._basis: dict[str, object] = {}
        self._window, self._keep_window = map_window(self.p), False
        self._untyped = ""
        self.entry = Entry()
        self.entry.edited.connect(self._read_armies)
        self.entry.lost.connect(self._lose)
        self.entry.undone.connect(self._undo)
        self.rules = RuleBar(session)
        self.path = PassagesView(session)
        self.path.edited.connect(self._set_path)
        self.answer = ZoomingView(session, "The chance of conquest", (500, 124))
        self.details = ZoomingView(session, "Fewest attackers, and survivors", (500, 84))
        self.luck = ZoomingView(session, "How unlucky that was", (500, 62))
        self.policy = ZoomingView(session, "The defender's policy", (400, 150))
        for picture, height in ((self.answer, 118), (self.details, 84), (self.luck, 60)):
            picture.setMinimumHeight(height)
        self.map = MapView(session)
        self.map.picked.connect(self._pick)
        self.result = [ArmyField(f"{side} left", self._ask) for side in ("Attackers", "Defenders")]
        self._began = label(role="muted")
        self._policy_card = card(self.policy)
        self._path_card = card(self.path)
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
        left = column(
            (card(self.entry, frame("rule"), (self.answer, 1)), 5),
            (card(self.details), 2),
            self._path_card,
            (card(label("HOW UNLUCKY WAS THAT?", "section"), ended, (self.luck, 1)), 3),
            gap=10,
        )
        self._side = QWidget()
        self._side.setLayout(
            column(card(self.rules), (card((self.map, 1)), 5), (self._policy_card, 2), gap=10)
        )
        right = column((self._side, 1), gap=0)
        right.addStretch(0)
        self._columns = row((left, 11), (right, 9), gap=10)
        self.setLayout(column(scrolling(self._columns)))
        for before, after in pairwise(
            [*self.entry.in_order, self.path, *self.result, *self.rules.in_order, self.map]
        ):
            QWidget.setTabOrder(before, after)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.entry.attackers)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where two columns will not fit, the map goes under the answers. A long path does not stretch it."""
        stacked, directions = self.width() < _TWO_COLUMNS, QBoxLayout.Direction
        self._columns.setDirection(directions.TopToBottom if stacked else directions.LeftToRight)
        self._side.setMaximumHeight(max(self.height(), 2 * _LEAST_SIDE if stacked else _LEAST_SIDE))
        self.map.setMinimumHeight(380 if stacked else 260)
        self.policy.setMinimumHeight(150 if stacked else 100)

    @property
    def p(self) -> Params:
        return self.session.lab.experiment.values

    @property
    def start(self) -> Params:
        """The battle of the latest loss, before it had any."""
        began = self.fight.began
        values = began.path.params(vars(self.p), "risk-campaign") | {"attackers": began.attackers}
        return battle_at(SimpleNamespace(**values), 0)

    def load(self) -> None:
        p = self.p
        if not self.fight.fits(p):
            self._begin()
        if not self._keep_window:
            self._window = map_window(p)
        self._untyped = ""
        self.entry.show_armies(self.fight)
        self.rules.show_rules()
        self._ask()

    def _ask(self) -> None:
        p, start = self.p, self.start
        left = None
        with suppress(InputError):
            left = self._left()
        rules, attackers, held = route(p)
        began = Ruleset.of(start), start.attackers, start.defenders
        basis = {
            "odds": (rules, attackers, Path.of(p)),
            "policy": (rules, attackers, held[0]),
            "needed": (rules, held),
            "map": (rules, held[1:], self._window),
            "endings": began,
            "judgement": (began, left),
        }
        before, self._basis = self._basis, {name: (reserve(p), each) for name, each in basis.items()}
        self.found = {name: value for name, value in self.found.items() if before[name] == self._basis[name]}
        self.ask(desk_answers, p, self._window, Result(start, left), tuple(self.found))
        self.refresh()

    def accept(self, value: tuple[str, object]) -> None:
        self.found[value[0]] = value[1]
        self.refresh()

    def _hear_solver(self) -> None:
        if self.isVisible() and "odds" not in self.found:
            self.refresh()

    def _begin(self) -> None:
        self.fight = Fight(self.p)
        for field in self.result:
            field.clear()

    def _go(self, stand: Stand, puzzle: str, keep_window: bool) -> None:
        """With `keep_window`, the map stays put if it can."""
        lab = self.session.lab
        params = stand.path.params(lab.experiment.params, puzzle) | {"attackers": stand.attackers}
        try:
            wanted = experiment(puzzle, **params)
        except InputError as error:
            self._untyped = with_labels(str(error), lab.puzzle.parameters)
            self._begin()
            self.refresh()
            return
        in_sight = all(armies in axis for armies, axis in zip(stand.battle, self._window, strict=True))
        self._keep_window = keep_window and in_sight and self.map.chart is not None
        try:
            self.load() if wanted == lab.experiment else lab.open(wanted)
        finally:
            self._keep_window = False

    def _read_armies(self) -> None:
        who = f"attackers {counted(self.p)}"
        attackers = partial(parse_whole, what=f"The {who}", low=spent(self.p) + 1, high=MAX_ARMIES)
        sides = ((self.entry.attackers, who, attackers), (self.entry.defenders, "defenders", Path.read))
        typed: list[Any] = []
        problems = []
        for field, name, read in sides:
            try:
                typed.append(read(field.text()))
                field.mark(False)
            except InputError as error:
                problems.append(str(error) if field.text().strip() else f"Type the number of {name}.")
                field.mark(bool(field.text().strip()))
        if problems:
            self._untyped = problems[0]
            self.refresh()
        else:
            self._open(Stand(*typed))

    def _open(self, stand: Stand, keep_window: bool = False) -> None:
        self._begin()
        self._go(stand, stand.path.puzzle, keep_window)

    def _pick(self, attackers: int, defenders: int) -> None:
        self._open(Stand.of(self.p).at(attackers, defenders), keep_window=True)

    def _set_path(self, path: Path) -> None:
        self._open(Stand(self.p.attackers, path))

    def _lose(self, attackers: int, defenders: int) -> None:
        self.fight.lose(attackers, defenders)
        self._follow_fight()

    def _undo(self) -> None:
        self.fight.undo()
        self._follow_fight()

    def _follow_fight(self) -> None:
        for side, field in enumerate(self.result):
            field.setText(str(self.fight.left[side]) if self.fight.left else "")
        # A campaign stays one to its last territory, whose own rules must not become those of all.
        stand, puzzle = self.fight.fought, self.session.lab.puzzle.id
        same_path = stand.path.held[1:] == Path.of(self.p).held[1:]
        self._go(stand, stand.path.puzzle if puzzle == "risk" else puzzle, keep_window=same_path)

    def _chance(self) -> desk.Chance | None:
        """From whichever worker answers first."""
        if "odds" in self.found:
            return desk.Chance(*self.found["odds"][0].conquest)
        lab = self.session.lab
        exact = None if lab.asked.inquiry.given else lab.solution.exact.get("conquered")
        return desk.Chance(exact.mean, exact.complement or 0.0) if exact else None

    def _left(self) -> Position | None:
        """The armies that have been entered as the result, if any. Raises `InputError`."""
        typed = [field.text() for field in self.result]
        if not any(typed):
            return None
        left = desk.read_result(self.start, *typed)
        desk.goes_on(self.start, *left)
        return left

    def _chart(self) -> Chart | None:
        return chart_of(self.p, self.found, [] if self._untyped else self.fight.trail, self.fight.over)

    def refresh(self) -> None:
        p, fight = self.p, self.fight
        path, front = Path.of(p), battle_at(p, 0)
        self.entry.offer(p, fight, usable=not self._untyped)
        message = self._untyped or ("" if fight.over or "odds" in self.found else self.problem)
        if message:
            self.answer.draw(partial(answers.paint_message, words=message), message)
        elif fight.over:
            start, end, beyond = fight.began.battle, fight.now.battle, len(path.held) - 1
            words = ". ".join(answers.ending_words(start, end, beyond))
            self.answer.draw(partial(answers.paint_ending, start=start, end=end, beyond=beyond), words)
        else:
            chance, several = self._chance(), len(path.held) > 1
            words = answers.chance_words(chance, several)
            self.answer.draw(partial(answers.paint_chance, chance=chance, several=several), words)
        found = {} if message or fight.over else self.found
        blank = "–" if message or fight.over or self.problem else WAITING
        (odds, passages), needed = found.get("odds", (None, ())), found.get("needed")
        details = partial(answers.paint_details, odds=odds, needed=needed, blank=blank)
        self.details.draw(details, answers.detail_words(odds, needed))
        self._path_card.setVisible(hasattr(p, "territories"))
        self.path.show_passages(Passages(path, passages, blank))
        self._policy_card.setVisible(p.defence in POLICIES)
        self.policy.setMinimumHeight(170 if defending_dice(front) > 2 or p.attack_sides > 6 else 130)
        heading, replies = POLICIES.get(p.defence, ""), found.get("policy")
        policy = partial(paint_policy, replies=replies, sides=p.attack_sides, heading=heading, blank=blank)
        self.policy.draw(policy, policy_words(replies) if replies else "")
        self.map.show_chart(self._chart(), "There is no map of this battle." if self.problem else WAITING)
        self._show_luck()

    def _show_luck(self) -> None:
        start, found = self.start, {} if self._untyped else self.found
        self._began.setText(f"{start.attackers:,} against {start.defenders:,} became")
        for field, implied in zip(self.result, (spent(start), 0), strict=True):
            field.setPlaceholderText(str(implied))
        judged, words = found.get("judgement"), "Type the armies left, at the end or on the way."
        try:
            if self._left():
                words = (
                    answers.luck_words(judged)
                    if judged
                    else "–"
                    if self._untyped or self.problem
                    else WAITING
                )
        except InputError as error:
            words = str(error)
        paint = partial(answers.paint_luck, endings=found.get("endings"), judged=judged, words=words)
        self.luck.draw(paint, words)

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
