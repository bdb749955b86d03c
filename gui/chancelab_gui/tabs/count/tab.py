"""Counts the ways through the rules in a worker. Shows the bounds closing in, or how they come about."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QProgressBar, QSizePolicy, QTabBar, QWidget

from chancelab import Experiment
from chancelab.errors import NeverMet, NotCountable
from chancelab.runners.count.results import Counted, Enclosure, Stop
from chancelab.runners.count.walk import Budget
from chancelab.workers import counts
from chancelab.workers.counts import Progress
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Box, Canvas, Point, Scale
from chancelab_gui.state.lanes import Stopped
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.count import pictures, report, views
from chancelab_gui.tabs.count.figures import FIRST_BUDGET, all_figures, count_figure, solver_shares
from chancelab_gui.tabs.count.how import Finder, HowPicture
from chancelab_gui.tabs.play.transport import Transport
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import Picker, button, column, frame, label, row, scrolling
from chancelab_gui.widgets.surface import Surface

_LAST_BUDGET = Budget(3600, 1024, 1e-96)
_WIDEST_PICKER = 460
_IDEA = (
    "Counting plays the rules through every outcome of every draw, with no chance involved. "
    "A game with finitely many states gives exact fractions, and any other gives proven bounds."
)


def longer(budget: Budget, stop: Stop) -> Budget:
    """More of whatever ran out."""
    if stop is Stop.TOLERANCE:
        return Budget(budget.seconds, budget.megabytes, max(budget.tolerance**2, _LAST_BUDGET.tolerance))
    megabytes = min(budget.megabytes * (2 if stop is Stop.MEMORY else 1), _LAST_BUDGET.megabytes)
    if stop is Stop.MEMORY and megabytes == budget.megabytes:
        return budget
    return Budget(min(6 * budget.seconds, _LAST_BUDGET.seconds), megabytes, budget.tolerance)


def _left_over(counted: Counted) -> tuple[Fraction, ...]:
    return counted.unresolved, sum(found.unresolved + found.tail for found in counted.values()) + Fraction(0)


class Answers(Surface):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Counted answers")
        self.lines: list[report.Line] = []

    def show_lines(self, lines: list[report.Line]) -> None:
        self.lines = lines
        self.setVisible(bool(lines))
        self.setFixedHeight(round(self.zoom * pictures.answers_height(lines)))
        self.setAccessibleDescription(" ".join(f"{n.label}: {n.found.text} {n.fraction}." for n in lines))
        self.update()

    def paint(self, c: Canvas) -> None:
        pictures.paint_answers(c, c.area, self.lines)


class Distribution(Surface):
    """`slot` is the bar under the pointer, or the one reached with the arrow keys."""

    pointed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Counted distribution")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumHeight(120)
        self.found: Enclosure | None = None
        self.solver: Sequence[float] | None = None
        self.slot: int | None = None
        self.hint = ""
        self._places = Scale(0, 1, 0, 1)

    def paint(self, c: Canvas) -> None:
        if self.found:
            self._places = pictures.paint_distribution(c, c.area, self.found, self.solver, self.slot)
        else:
            c.paragraph(c.area.inset(c.area.w / 5, 0), self.hint, 15, c.theme.muted)

    def _point(self, place: int | None) -> None:
        slots = report.shown_slots(self.found) if self.found else []
        self.slot = slots[min(max(place, 0), len(slots) - 1)] if slots and place is not None else None
        self.pointed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        low, high, start, end = self._places
        self._point(round(Scale(start, end, low, high)(event.position().x() / self.zoom)))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if step and self.found:
            slots = report.shown_slots(self.found)
            self._point(slots.index(self.slot) + step if self.slot in slots else 0)
        else:
            super().keyPressEvent(event)


class Switch(QTabBar):
    """Between the views that apply. It is out of sight if there is only one."""

    def __init__(self) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setProperty("role", "switch")
        self.setAccessibleName("View of the count")
        self.setVisible(False)
        self.views: list[str] = []

    def offer(self, offered: list[str], current: str) -> None:
        self.blockSignals(True)
        if offered != self.views:
            self.views = offered
            while self.count():
                self.removeTab(0)
            for view in offered:
                self.addTab(view.capitalize())
        self.setCurrentIndex(offered.index(current))
        self.blockSignals(False)
        self.setVisible(len(offered) > 1)


def _measure_picker(session: Session, name: str) -> Picker:
    picker = Picker(name, lambda measure: session.lab.set_view(measure=measure))
    picker.setProperty("role", "heading")
    picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToContents)
    picker.setMaximumWidth(_WIDEST_PICKER)
    return picker


def _holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class CountTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.progress: Progress | None = None
        self.counting = False
        self._experiment: Experiment | None = None
        session.lab.reasked.connect(self._follow_question)
        self._problem: Exception | None = None
        self._budget = FIRST_BUDGET
        self.heading, self.status = label(role="heading"), label(role="muted", wrap=True)
        self.stop, self.more = (
            button("Stop", self._stop_all, tip="Stop counting (Esc)"),
            button("Count for longer", self._go_on, "primary"),
        )
        self.share = QProgressBar(maximum=1000, textVisible=False)
        self.share.setAccessibleName("Share of the probability resolved")
        self.answers, self.plot = Answers(session), Distribution(session)
        self.measure = _measure_picker(session, "Measure in the plot")
        self.reading = label()
        self.reading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.reading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.finder, self.switch = Finder(session, self), Switch()
        self.switch.currentChanged.connect(self._choose_view)
        self.subject, self.answer = _measure_picker(session, "Measure in the picture"), label(role="exact")
        self.picture, self.transport = HowPicture(session), Transport(session, actions)
        self.view = ""
        self._lay_out()
        for signal in (session.lab.solved, self.plot.pointed):
            signal.connect(self._draw)
        for signal in (session.lab.view_changed, self.finder.changed):
            signal.connect(self._draw_all)
        session.player.changed.connect(self._follow_player)

    def _lay_out(self) -> None:
        """The first card holds the answers or the picture, so that the switch between them stays put."""
        for words in (self.heading, self.answer):
            words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            words.setMinimumHeight(30)
        titles = row(
            self.subject, (self.answer, 1), 6, (self.heading, 1), self.switch, margins=(10, 8, 16, 0)
        )
        progress = row((self.status, 1), self.stop, self.more, gap=8)
        table = _holding(column(progress, self.share, self.answers, gap=8, margins=(16, 0, 16, 10)))
        picture = _holding(column(self.picture, margins=(12, 0, 12, 3)))
        self._foot = _holding(column(frame("rule"), self.transport, gap=0))
        top = frame("card", column(titles, table, (picture, 1), self._foot, gap=0))
        chart = column(row(self.measure, (self.reading, 1)), (self.plot, 1), gap=0, margins=(10, 8, 16, 12))
        bars = frame("card", chart)
        self._for_bars, self._for_pictures = (self.heading, table, bars), (self.subject, self.answer, picture)
        self.setLayout(column(scrolling(column(top, (bars, 1), gap=14))))

    def _follow_question(self) -> None:
        if self._experiment != self.session.lab.asked:
            self.invalidate()

    def load(self) -> None:
        self.progress, self.plot.slot, self._budget = None, None, FIRST_BUDGET
        self._start()
        self._draw_all()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.window().installEventFilter(self)
        self._draw_all()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Esc stops the count, unless it is for leaving a field or the presentation."""
        offered = event.type() == QEvent.Type.ShortcutOverride and self.isVisible()
        if offered and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            window = self.window()
            if not (window.isFullScreen() or isinstance(window.focusWidget(), QLineEdit)):
                self._stop_all()
        return False

    def leave(self) -> None:
        self.finder.cancel()
        self.session.lab.set_tracing(False)
        if self.counting:
            self._halt()
            self.invalidate()

    def figures(self) -> list[Figure]:
        now, found = self.now, self.finder.found
        bars = [count_figure(now, self.progress, self._budget)] if self.progress else []
        if found is None:
            return bars if self.view == views.BARS else []
        return all_figures(now, found, self.finder.route or (), bars)

    def click_figure(self, area: Box, point: Point) -> None:
        if marking := self.picture.marking:
            places = views.places_in(area, self.view, marking)
            for index in (index for index, box in places.items() if box.holds(point)):
                self.picture.replay(index)
                return

    def _choose_view(self, index: int) -> None:
        """The best one goes unsaid, which keeps a lesson in the first format."""
        self.session.lab.set_view(count=self.switch.views[index] if index else "")

    def _stop_all(self) -> None:
        if self.counting:
            self._halt()
        self.finder.give_up()

    def _follow_player(self) -> None:
        if self.view == views.STATES:
            self._draw_all()

    def _draw_all(self) -> None:
        """Until the pictures of a new experiment are known, the cards stay as they are."""
        if not self.isVisible():
            return
        self.finder.ask()
        now, found = self.now, self.finder.found
        if found:
            self.view = views.chosen(now, found)
            self.switch.offer(views.offered(found), self.view)
        for parts, wanted in sorted(
            [(self._for_bars, self.view == views.BARS), (self._for_pictures, self.view != views.BARS)],
            key=lambda each: each[1],
        ):
            for part in parts:
                part.setVisible(wanted)
        self._foot.setVisible(self.view == views.STATES)
        self.session.lab.set_tracing(self.view == views.STATES)
        self.picture.show_view(now, found, self.view, self.finder.route)
        self._draw()

    def _start(self) -> None:
        self.counting, self._problem, self._experiment = True, None, self.session.lab.asked
        self.session.lanes["tab"].request(
            counts.count,
            self._experiment,
            self._budget,
            on_value=self._accept,
            on_error=self._fail,
            on_done=self._finish,
        )
        self._draw()

    def _next_budget(self) -> Budget | None:
        """None if counting again would find no more."""
        stop = self.progress.counted.stop if self.progress else Stop.RUNNING
        if stop is Stop.COMPLETE and self.progress and report.has_gaps(self.progress.counted):
            stop = Stop.TIME
        if isinstance(self._problem, NotCountable | NeverMet) or stop in (Stop.COMPLETE, Stop.UNFINISHED):
            return None
        if self.progress is None:
            return self._budget
        budget = longer(self._budget, stop)
        return budget if budget != self._budget or stop is Stop.RUNNING else None

    def _go_on(self) -> None:
        self._budget = self._next_budget() or self._budget
        self._start()

    def _halt(self) -> None:
        self.session.lanes.cancel("tab")
        self._finish()

    def _accept(self, progress: Progress) -> None:
        """A longer count starts from the top. The bounds already proved stay until it has passed them."""
        counted, before = progress.counted, self.progress
        if counted.notes:
            self.session.notices.note("count", counted.notes)
        if before is None or _left_over(counted) <= _left_over(before.counted):
            self.progress = progress
        elif counted.stop is not Stop.RUNNING:
            self.progress = before._replace(counted=replace(before.counted, stop=counted.stop))
        if progress.solution and self._experiment == self.session.lab.asked:
            self.session.lab.add_counted(progress.solution)
        self._draw()

    def _finish(self) -> None:
        self.counting = False
        self._draw()

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, Stopped):
            self.progress, self._problem = None, error
        self._finish()
        if not isinstance(error, NotCountable | NeverMet):
            self.session.notices.report(error)

    def _draw(self) -> None:
        lab = self.session.lab
        if self._experiment != lab.asked:
            self.progress = None
        progress, measure = self.progress, lab.measure
        self.stop.setEnabled(self.counting)
        self.more.setEnabled(not self.counting and self._next_budget() is not None)
        self.more.setText("Count for longer" if progress or self.counting else "Count")
        self.measure.offer(lab.statement.charts)
        self.measure.select(measure)
        self.plot.update()
        subject = views.chain_measure(self.now) if self.view == views.STATES else measure
        self.subject.offer(lab.statement.labels)
        self.subject.select(subject)
        self.subject.fit_to_choice(_WIDEST_PICKER)
        self.answer.setText(
            report.answer_text(lab.asked.measure(subject), progress.counted[subject]) if progress else ""
        )
        if progress is None:
            self._draw_nothing()
            return
        counted = progress.counted
        self.heading.setText(report.resolved_text(counted))
        self.status.setText(report.status_text(counted, self._budget, self.counting))
        self.share.setValue(int(1000 * (1 - counted.unresolved)))
        self.answers.show_lines(report.lines_of(lab.asked, counted, lab.statement.labels, lab.solution))
        self.plot.found, self.plot.solver = counted[measure], solver_shares(self.now)
        slot = self.plot.slot if self.plot.slot in report.shown_slots(counted[measure]) else None
        self.reading.setText("" if slot is None else report.slot_text(progress, measure, slot))
        self.plot.setAccessibleDescription(self.reading.text())

    def _draw_nothing(self) -> None:
        if isinstance(self._problem, NotCountable):
            self.heading.setText("This puzzle cannot be counted")
            self.status.setText(str(self._problem).partition(": ")[2].replace("its", "Its", 1))
        elif isinstance(self._problem, NeverMet):
            self.heading.setText("Every trial is set aside")
            self.status.setText(f"Line {self._problem.line}: {self._problem.cause}")
        else:
            self.heading.setText("Counting…" if self.counting else "Nothing is counted")
            self.status.setText(
                str(self._problem or ("Likeliest ways first." if self.counting else "Stopped by you."))
            )
        self.share.setValue(0)
        self.answers.show_lines([])
        self.reading.clear()
        self.plot.found, self.plot.hint = None, _IDEA
