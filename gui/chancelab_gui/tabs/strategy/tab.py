"""The best strategy in words, above its table or its map."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QBoxLayout, QScrollBar, QWidget

from chancelab import NoStrategy
from chancelab.model.sheet_view import Cut, Overview
from chancelab.model.strategy import Progress
from chancelab.workers import games
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.strategy import pictures
from chancelab_gui.tabs.strategy.figures import AS_TABLE, strategy_figure
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, Picker, button, column, frame, label, row
from chancelab_gui.widgets.picture import Picture, Spots

_LANE = "strategy"
_MOST_RULES, _MOST_PICKERS = 4, 6


class StrategyTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.found: Overview | None = None
        self._asked: tuple[str, ...] = ()
        self.rule, self.summary = label(role="heading", wrap=True), label(role="muted", wrap=True)
        budget = f"Up to {games.LONGER['seconds'] // 60} minutes and {games.LONGER['megabytes'] / 1000} GB"
        self.longer = button("Search for longer", partial(self._ask, longer=True), "primary", budget)
        self.stop = button("Stop", self._stop)
        self.play = button("Play it yourself", partial(session.lab.set_view, tab="game"))
        words = column(self.rule, self.summary, gap=3)
        head = frame("card", row((words, 1), 12, self.longer, self.stop, self.play, margins=(16, 11)))
        self.picture = Picture(
            session, "The strategy", "Point at a situation to see what each option is worth."
        )
        self.scroller = QScrollBar(Qt.Orientation.Vertical)
        self.scroller.setAccessibleName("Rows of the table")
        self.scroller.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.scroller.valueChanged.connect(lambda: self.picture.update())
        self.sheet = Picker("Decision", partial(self._set, "decision"))
        self.axes = [Picker(name, partial(self._set_axis, name.lower())) for name in ("Across", "Up")]
        self.fixed = [Picker("A fixed value", partial(self._set_fixed, at)) for at in range(_MOST_PICKERS)]
        self._names = {each: label(role="muted") for each in (*self.axes, *self.fixed)}
        self.table = button(
            "Table", lambda: self._set("as", "table" if self.table.isChecked() else ""), "small"
        )
        self.table.setCheckable(True)
        self.tools = QWidget()
        axes, fixed = (
            [part for each in group for part in (self._names[each], each)]
            for group in (self.axes, self.fixed)
        )
        self._pickers = row(row(self.sheet, *axes, STRETCH), row(*fixed, STRETCH))
        self.tools.setLayout(row(self._pickers, STRETCH, column(self.table, STRETCH)))
        self.tools.setMinimumWidth(1)
        body = column(self.tools, (row((self.picture, 1), self.scroller), 1), gap=6, margins=(16, 10, 16, 6))
        self.setLayout(column(head, (frame("card", body), 1), gap=10))
        session.lab.view_changed.connect(self._follow_view)

    def load(self) -> None:
        self._ask()

    def _ask(self, longer: bool = False) -> None:
        lab = self.session.lab
        self.found, self._asked = None, lab.view.strategy
        self._tell("Looking for the best strategy…", "", searching=longer)
        self.picture.show_picture(None)
        self._request(longer)

    def _request(self, longer: bool = False) -> None:
        done = self.session.lab.solve_again if longer else None
        self.session.lanes[_LANE].request(
            games.strategy,
            self.session.lab.experiment,
            self._asked,
            longer,
            on_value=self._take,
            on_error=self._fail,
            on_done=done,
        )

    def leave(self) -> None:
        if _LANE in self.session.lanes.busy():
            self.session.lanes.cancel(_LANE)
            self.invalidate()

    def _follow_view(self) -> None:
        if self.found and self.isVisible() and self._asked != self.session.lab.view.strategy:
            self._asked = self.session.lab.view.strategy
            self._request()

    def _tell(self, rule: str, summary: str, searching: bool = False, may_go_on: bool = False) -> None:
        self.rule.setText(rule)
        self.summary.setText(summary or " ")
        self.stop.setVisible(searching)
        self.longer.setVisible(may_go_on)
        self.tools.setVisible(bool(self.found and self.found.cut))
        self.scroller.hide()

    def _stop(self) -> None:
        self.session.lanes.cancel(_LANE)
        self._fail(NoStrategy("The search was stopped.", may_go_on=True))

    def _fail(self, error: Exception) -> None:
        self.found = None
        self._tell("No strategy is known", str(error), may_go_on=getattr(error, "may_go_on", False))
        self.picture.show_picture(_nothing)

    def _take(self, found: Progress | Overview) -> None:
        if isinstance(found, Progress):
            self._tell("Looking for the best strategy…", f"{found}.", searching=True)
            return
        self.found = found
        size = f"It has a choice for each of {found.situations:,} situations."
        rules = "\n".join(found.words[:_MOST_RULES]) or "No simple rule is as good as the best strategy."
        self._tell(rules, " ".join(filter(None, [found.summary, size * (found.situations > 1), found.note])))
        if found.cut:
            self._offer(found, found.cut)
        self.scroller.setValue(0)
        self.picture.show_picture(partial(self._paint, found))

    def _paint(self, found: Overview, c: Canvas) -> Spots:
        as_table = AS_TABLE in self._asked or not pictures.has_picture(found)
        rows, fit = (
            len(found.cut.choices) if found.cut else len(found.lines),
            pictures.rows_that_fit(c.area.h),
        )
        self.scroller.setRange(0, max(0, rows - fit) * as_table)
        self.scroller.setPageStep(fit)
        self.scroller.setVisible(self.scroller.maximum() > 0)
        return pictures.paint_strategy(c, found, as_table, self.scroller.value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.found and self.found.cut:
            self._offer(self.found, self.found.cut)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.scroller.setValue(self.scroller.value() - event.angleDelta().y() // 40)

    def _offer(self, found: Overview, cut: Cut) -> None:
        self.sheet.offer({str(at): each for at, each in enumerate(found.sheets, 1)})
        self.sheet.select(str(found.place + 1))
        self.sheet.setVisible(len(found.sheets) > 1)
        names = {each.name: each.name for each in cut.dimensions if each.texts[1:]}
        shown = {}
        for picker, at in zip(self.axes, cut.free if len(names) > 2 else (), strict=False):
            picker.offer(names)
            picker.select(cut.dimensions[at].name)
            shown[picker] = picker.accessibleName()
        for picker, at in zip(self.fixed, self._adjustable(cut), strict=False):
            dimension = cut.dimensions[at]
            picker.offer({each: each for each in dimension.texts})
            picker.select(dimension.texts[cut.fixed[at]])
            picker.setAccessibleName(dimension.name)
            shown[picker] = dimension.name
        for picker, name in self._names.items():
            name.setText(shown.get(picker, ""))
            for part in (picker, name):
                part.setVisible(picker in shown)
        for picker in (self.sheet, *shown):
            picker.fit_to_choice(220)
        wanted = sum(each.width() + self._names[each].sizeHint().width() + 12 for each in shown)
        is_wide = wanted + self.sheet.width() * len(found.sheets[1:2]) + 120 < self.width()
        self._pickers.setDirection(
            QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom
        )
        self.table.setVisible(pictures.has_picture(found))
        self.table.setChecked(AS_TABLE in self._asked)

    def _adjustable(self, cut: Cut) -> list[int]:
        return [at for at in cut.fixed if cut.dimensions[at].texts[1:]]

    def _set(self, key: str, value: str, **more: str) -> None:
        lab = self.session.lab
        settings = (
            {k: v for k, _, v in (each.rpartition("=") for each in lab.view.strategy)} | more | {key: value}
        )
        lab.set_view(strategy=tuple(f"{k}={v}" for k, v in settings.items() if v))

    def _set_axis(self, key: str, name: str) -> None:
        """Choosing the other axis's dimension swaps the two."""
        if self.found and (cut := self.found.cut):
            now = dict(zip(("across", "up"), (cut.dimensions[at].name for at in cut.free), strict=False))
            self._set(key, name, **{other: now[key] if was == name else was for other, was in now.items()})

    def _set_fixed(self, place: int, value: str) -> None:
        if self.found and (cut := self.found.cut):
            self._set(f"at {cut.dimensions[self._adjustable(cut)[place]].name}", value)

    def figures(self) -> list[Figure]:
        return [strategy_figure(self.now, self.found)] if self.found else []


def _nothing(c: Canvas) -> None:
    c.paragraph(c.area, "You can still play it yourself.", 14, c.theme.muted)
