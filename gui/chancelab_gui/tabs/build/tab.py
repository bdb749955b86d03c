"""The cards of the Build tab."""

from typing import Protocol, runtime_checkable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from chancelab_gui.drawing.figure import Figure
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.build.answer import Answer
from chancelab_gui.tabs.build.form import Form
from chancelab_gui.tabs.play.plot_cards import HistogramCard
from chancelab_gui.tabs.play.stage_view import StageView
from chancelab_gui.tabs.tab_list import PLAY
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, frame, label, row, scrolling

_TALL = 640
"""From this height on there is room for the histogram."""
_SENTENCES_WIDTH, _MOST_SHARE = 620, 0.58
_BATCH = 1000


@runtime_checkable
class _Counting(Protocol):
    def so_far(self, done: int) -> list[str]: ...


class BuildTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self._bench = session.workbench
        self.form = Form(session, actions)
        self._scroller = scrolling(column(self.form), reflows=True)
        self.keep = actions.button("keep", "Keep in My puzzles")
        self.rename, self.discard = (
            actions.button("rename", "Name and story…", "link"),
            actions.button("discard", "Discard", "link"),
        )
        foot = row(self.rename, self.discard, STRETCH, self.keep, gap=14, margins=(18, 7, 14, 8))
        left = frame("card", column(row(self._scroller, margins=(1, 2, 2, 0)), frame("rule"), foot, gap=0))
        self.stage, self.answer = StageView(session), Answer(session)
        self.stage.setMinimumSize(300, 150)
        self.waiting = label("Showing the experiment as it last made sense.", "waiting")
        self.waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.another = actions.button("next-trial", "Another trial")
        self.run = button(f"Run {_BATCH:,}", self._run, "primary", "Add so many trials to the histogram")
        buttons = column(STRETCH, self.another, self.run, STRETCH, margins=(0, 0, 14, 0))
        result = row((self.answer, 1), buttons, margins=(3, 0, 0, 3))
        picture = column(self.waiting, (self.stage, 1), gap=0, margins=(3, 3, 3, 0))
        self._right = column((frame("card", column((picture, 1), frame("rule"), result, gap=0)), 5))
        self.histogram: HistogramCard | None = None
        self._cards = row(left, self._right)
        self.setLayout(self._cards)
        self.setFocusProxy(self.stage)
        self._bench.changed.connect(self._refresh)
        self._bench.listed.connect(self._refresh_keeping)
        session.lab.restarted.connect(self._play)
        for signal in (session.player.moved, session.player.changed):
            signal.connect(self._show_so_far)
        for key in ("ask", "formula"):
            actions[key].triggered.connect(self._ask if key == "ask" else self._type_formula)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def load(self) -> None:
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.session.lab.set_tracing(True)
        self._refresh()
        self.answer.refresh()

    def leave(self) -> None:
        self.session.lab.set_tracing(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for layout in (self._cards, self._right):
            layout.setSpacing(self.session.room.gap)
        wanted = min(max(_SENTENCES_WIDTH, self.width() // 2), int(_MOST_SHARE * self.width()))
        self._cards.setStretch(0, wanted)
        self._cards.setStretch(1, self.width() - wanted)
        is_tall = self.height() >= _TALL
        if is_tall and self.histogram is None:
            self.histogram = HistogramCard(self.session, self.commands)
            self.histogram.ask.hide()
            self._right.addWidget(self.histogram, 3)
        if self.histogram:
            self.histogram.setVisible(is_tall)

    def _refresh(self) -> None:
        if self.isVisible() and self._bench.is_open:
            self.form.refresh()
            self.waiting.setVisible(self._bench.flaw is not None)
            self._refresh_keeping()
            self._show_so_far()

    def _refresh_keeping(self) -> None:
        if self.isVisible() and self._bench.is_open:
            bench = self._bench
            self.keep.setText(
                "Kept" if bench.is_kept else "Keep the changes" if bench.home else "Keep in My puzzles"
            )
            self.discard.setVisible(bench.can_discard)

    def _play(self) -> None:
        if self.isVisible() and self._bench.is_open and not self.session.lab.veiled:
            self.session.player.play()

    def _show_so_far(self) -> None:
        player, values = self.session.player, list[str]()
        if not self.isVisible():
            return
        if player.scene and isinstance(player.scene.stage, _Counting) and not self._bench.flaw:
            if player.loading:
                return
            values = player.scene.stage.so_far(player.scene.revealed(player.position))
        for at, each in enumerate(self.form.rows["records"]):
            value = values[at][:14] if at < len(values) else ""
            each.show_note(value and f"{'' if player.at_end else 'so far '}{value}")

    def _run(self) -> None:
        self.session.tally.add(_BATCH)
        if not (self.histogram and self.histogram.isVisible()):
            self.session.lab.set_view(tab=PLAY.key)

    def _ask(self) -> None:
        if self.isVisible():
            self.form.question.take_keys()

    def _type_formula(self) -> None:
        if self.isVisible():
            self.form.question.take_keys(formula=True)

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused and self.form.isAncestorOf(focused):
            self._scroller.ensureWidgetVisible(focused, 0, 40)

    def figures(self) -> list[Figure]:
        from chancelab_gui.tabs.play.figures import play_figures

        return play_figures(self.session)
