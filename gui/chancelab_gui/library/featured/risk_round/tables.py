"""The tables of one throw, found in three ways, and whether to defend with one die or two."""

from fractions import Fraction
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from chancelab.library.featured._risk import dice
from chancelab.library.featured._risk_panels import Tables, throw_tables
from chancelab.solvers.risk.desk import Throw
from chancelab.solvers.risk.explained import Position
from chancelab.tables import Table
from chancelab.wording import percent
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Canvas, die
from chancelab_gui.library.featured.risk.chances import share_texts
from chancelab_gui.library.featured.risk.panel import WAITING, Panel, ZoomingView, card, noted, paint_heading
from chancelab_gui.library.featured.risk_round.one_or_two import choice_table, choice_words, paint_choice
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation, Work, last
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import button, label, row

FIRST_TRIALS, USUAL_TRIALS, MOST_TRIALS = 10, 1_000_000, 100_000_000
_HEAD, _PADDING = 40, 0.45


def _rows(area: Box, tables: Tables) -> list[Box]:
    return area.inset(1, _HEAD, 1, 1).rows(*(len(throw.ways) + _PADDING for throw in tables.throws))


def paint_tables(
    c: Canvas, tables: Tables, current: Position | None = None, pointed: int | None = None
) -> None:
    theme = c.theme
    names, loses, formula, counting, simulated = c.area.inset(8, 0).columns(21, 8, 26, 18, 25, gap=8)
    tally = f"{tables.trials:,} trials, 95%" if tables.trials else "preparing…"
    paint_heading(c, names.x, 10, "Dice")
    for box, head, note in (
        (loses, "DEFENDER", "loses"),
        (formula, "BY FORMULA", "from the highest dice"),
        (counting, "BY COUNTING", "of all throws"),
        (simulated, "BY SIMULATION", tally),
    ):
        c.text(box.right, 10, head, 11, theme.muted, bold=True, align="right")
        c.text(box.right, 26, note, 11, theme.muted, align="right")
    for index, (throw, box) in enumerate(zip(tables.throws, _rows(c.area, tables), strict=True)):
        pairing = (throw.attack_dice, throw.defence_dice)
        c.line((box.x, box.y), (box.right, box.y), theme.border, 1)
        if pairing == current or index == pointed:
            fill = theme.tint(theme.cool, 0.1) if pairing == current else None
            c.rect(box.inset(0, 2), fill, theme.cool if index == pointed else None, 1.2, 6)
        _paint_dice(c, Box(names.x, box.y, names.w, box.h), throw, pairing == current)
        pitch = min(box.h / (len(throw.ways) + _PADDING), 24)
        for losses, ways in enumerate(throw.ways):
            y, chance = box.cy + (losses - (len(throw.ways) - 1) / 2) * pitch, tables.formula[pairing][losses]
            c.text(loses.right, y, str(losses), 13, bold=True, align="right")
            c.text(formula.right - 62, y, str(chance), 13, theme.muted, align="right", room=formula.w - 62)
            c.text(formula.right, y, percent(chance), 13, theme.good, bold=True, align="right", room=56)
            c.text(counting.right, y, f"{ways:,} of {sum(throw.ways):,}", 13, align="right", room=counting.w)
            if tables.trials:
                estimate, reach = share_texts(tables.simulated[pairing][losses], tables.trials)
                c.text(simulated.right - 66, y, estimate, 13, theme.cool, bold=True, align="right")
                c.text(simulated.right, y, reach, 12, theme.muted, align="right", room=62)


def _paint_dice(c: Canvas, box: Box, throw: Throw, current: bool) -> None:
    words = f"{throw.attack_dice} against {throw.defence_dice}"
    c.text(box.x, box.cy - 12, words, 13, bold=current, align="left")
    for side, (count, colour) in enumerate(
        ((throw.attack_dice, c.theme.warm), (throw.defence_dice, c.theme.cool))
    ):
        for number in range(count):
            die(
                c,
                box.x + 9 + 20 * (number + side * (throw.attack_dice + 0.4)),
                box.cy + 9,
                18,
                number + 1,
                colour,
            )


def throw_table(title: str, tables: Tables) -> Table:
    rows = []
    for throw in tables.throws:
        pairing = (throw.attack_dice, throw.defence_dice)
        for losses, (chance, ways) in enumerate(zip(tables.formula[pairing], throw.ways, strict=True)):
            share = Fraction(tables.simulated[pairing][losses], tables.trials) if tables.trials else None
            rows.append((*pairing, losses, chance, ways, sum(throw.ways), share, tables.trials))
    heads = ("By formula", "Throws counted", "Out of", "Simulated", "Trials")
    return Table(title, ("Attacking dice", "Defending dice", "Defender loses", *heads), rows)


class TablesView(ZoomingView):
    """`picked` gives the row that is clicked, or reached with the arrow keys and entered."""

    picked = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Tables of one throw", (600, 440))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.tables: Tables | None = None
        self.pointed: int | None = None

    @property
    def rows(self) -> list[Box]:
        """In the units of the canvas."""
        area = Box(0, 0, self.width() / self.zoom, self.height() / self.zoom)
        return _rows(area, self.tables) if self.tables else []

    def paint(self, c: Canvas) -> None:
        p = self.session.lab.experiment.values
        if self.tables:
            paint_tables(c, self.tables, (p.attack_dice, p.defence_dice), self.pointed)
        else:
            c.paragraph(c.area, "Working it out…", 14, c.theme.muted)

    def _point(self, index: int | None) -> None:
        self.pointed, words = index, ""
        if self.tables and index is not None:
            throw = self.tables.throws[index]
            chances = ", ".join(
                f"{losses} in {percent(chance)}" for losses, chance in enumerate(throw.chances)
            )
            words = f"{dice(throw.attack_dice)} against {throw.defence_dice}: the defender loses {chances}."
        self.setAccessibleDescription(words)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        y = event.position().y() / self.zoom
        self._point(next((index for index, box in enumerate(self.rows) if box.y <= y < box.bottom), None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self.pointed is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(self.pointed)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut):
            self._point(None)
        elif event.type() == QEvent.Type.FocusIn:
            p = self.session.lab.experiment.values
            self._point(min(p.attack_dice, 3) - 1 + 3 * (p.defence_dice > 1))
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.tables:
            step = 1 if key == Qt.Key.Key_Down else -1
            self._point(((self.pointed or 0) + step) % len(self.rows))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.pointed is not None:
            self.picked.emit(self.pointed)
        else:
            super().keyPressEvent(event)


class TablesTab(Panel):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._goal = USUAL_TRIALS
        self.view = TablesView(session)
        self.view.picked.connect(self._open)
        self.choice = ZoomingView(session, "One defending die or two?", (300, 480))
        self.status = label(role="muted", wrap=True)
        self.again = button("Simulate again", session.lab.new_seed, tip="Start afresh with a new seed")
        self.more = button("Ten times as many", self._run_more)
        foot = row((self.status, 1), self.again, self.more)
        self.setLayout(row((card((self.view, 1), foot), 13), (card(self.choice), 7), gap=10))
        # Every change of the experiment is followed by this signal, and so is a change of seed.
        session.lab.experiment_changed.disconnect(self.invalidate)
        session.lab.restarted.connect(self.invalidate)

    def load(self) -> None:
        self.view.tables = None
        self._run(FIRST_TRIALS, USUAL_TRIALS)

    def _run(self, first: int, last: int) -> None:
        self._goal = last
        self.ask(throw_tables, self.session.lab.experiment, self.session.lab.seed, first, last)
        self.refresh()

    def _run_more(self) -> None:
        self._run(self.view.tables.trials if self.view.tables else FIRST_TRIALS, 10 * self._goal)

    def accept(self, value: Tables) -> None:
        if self.view.tables is None or value.trials > self.view.tables.trials:
            self.view.tables = value
            self.refresh()

    def refresh(self) -> None:
        tables = self.view.tables
        self.view.update()
        self.status.setText(self.problem or "Click a row to watch that throw.")
        self.more.setEnabled(bool(tables and tables.trials) and self._goal < MOST_TRIALS)
        if tables:
            self.choice.draw(
                partial(paint_choice, table=tables.counted), " ".join(choice_words(tables.counted))
            )
        else:
            self.choice.draw(lambda c: c.paragraph(c.area, WAITING, 14, c.theme.muted))

    def _open(self, index: int) -> None:
        if self.view.tables:
            throw, lab = self.view.tables.throws[index], self.session.lab
            lab.set_view(tab="play")
            lab.change(attack_dice=throw.attack_dice, defence_dice=throw.defence_dice)

    def figures(self) -> list[Figure]:
        return table_figures(self.now, self.view.tables) if self.view.tables else []


def table_figures(now: Situation, tables: Tables) -> list[Figure]:
    title, question = "RISK: what one throw costs the defender", "RISK: one defending die or two?"
    table, choice = partial(throw_table, title, tables), partial(choice_table, question, tables.counted)
    paint, paint_answer = (
        partial(paint_tables, tables=tables),
        partial(paint_choice, table=tables.counted),
    )
    figures = [
        Figure("tables", "Tables", title, (720, 540), paint, table, f"seed {now.seed}"),
        Figure("tables-choice", "One die or two", question, (440, 540), paint_answer, choice),
    ]
    return noted(now.experiment, figures, "attack_dice", "defence_dice")


def work_out(now: Situation, work: Work) -> list[Figure]:
    return table_figures(now, last(work(throw_tables, now.experiment, now.seed, FIRST_TRIALS, USUAL_TRIALS)))
