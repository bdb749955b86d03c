"""The Explain tab: one page at a time, with the current parameters' numbers in it."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton

from chancelab.workers.facts import Facts, gather_facts
from chancelab_gui.drawing.explanation import Page, paint_page
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.kit import Canvas
from chancelab_gui.drawing.typeset import typeset
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.explain.figures import page_figure
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, button, column, frame, row, set_tip
from chancelab_gui.widgets.surface import Surface

_FADE_MS = 260
_MOST_PAGES = 12


class PageView(Surface):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Explanation")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._page: Page | None = None
        self._svgs: Mapping[str, str] = {}
        self._fade = QVariantAnimation(self, startValue=0.15, endValue=1.0, duration=_FADE_MS)
        self._fade.valueChanged.connect(self._repaint)

    def show_page(self, page: Page | None, svgs: Mapping[str, str]) -> None:
        turned = page and self._page and page.title != self._page.title
        if turned and not self.session.appearance.reduced_motion:
            self._fade.stop()
            self._fade.start()
        self._page, self._svgs = page, svgs
        self.setAccessibleDescription(f"{page.title}. {page.text}" if page else "")
        self.update()

    def _repaint(self) -> None:
        self.update()

    def paint(self, c: Canvas) -> None:
        if self._page is None:
            c.paragraph(c.area, "Working it out…", 14, c.theme.muted)
            return
        with c.faded(
            self._fade.currentValue() if self._fade.state() == QVariantAnimation.State.Running else 1
        ):
            paint_page(c, self._page, self._svgs)


class ExplainTab(Tab):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session, actions)
        self.pages: Sequence[Page] = ()
        self._svgs: Mapping[str, str] = {}
        self._loading = False
        self.view = PageView(session)
        self.back = button("Back", partial(self.turn, -1), tip="The step before (Left)")
        self.next = button("Next", partial(self.turn, 1), "primary", "The next step (Right or Space)")
        self.next.setFixedWidth(80)
        self.numbers: list[QPushButton] = []
        for number in range(1, _MOST_PAGES + 1):
            self.numbers.append(button(str(number), partial(session.lab.set_view, page=number), "small"))
            self.numbers[-1].setCheckable(True)
            self.numbers[-1].clicked.connect(self._show)
        foot = row(self.back, STRETCH, *self.numbers, STRETCH, self.next, margins=(14, 10))
        self.setLayout(
            column(frame("card", column((column(self.view, margins=(3,)), 1), frame("rule"), foot, gap=0)))
        )
        self.setFocusProxy(self.view)
        for keys, steps in (("Left", -1), ("Right", 1), ("Space", 1)):
            QShortcut(QKeySequence(keys), self).activated.connect(partial(self.turn, steps))
        session.lab.view_changed.connect(self._show)
        session.lab.puzzle_changed.connect(self._forget)
        self._show()

    @property
    def page_count(self) -> int:
        return len(self.pages)

    @property
    def number(self) -> int:
        """The page on show, from 1."""
        return max(1, min(self.session.lab.view.page, self.page_count))

    def turn(self, steps: int) -> None:
        if 1 <= self.number + steps <= self.page_count:
            self.session.lab.set_view(page=self.number + steps)

    def load(self) -> None:
        """The old pages stay until the new ones are typeset, so that a slider does not make them flash."""
        lab = self.session.lab
        if lab.exhibit.explain is None:
            return
        self._loading = True
        self.session.lanes["explain"].request(
            gather_facts, lab.experiment, lab.exhibit.explain_data, on_value=self._write, on_error=self._fail
        )

    def leave(self) -> None:
        if self._loading:
            self.session.lanes.cancel("explain")
            self._forget()
            self.invalidate()

    def figures(self) -> list[Figure]:
        return [page_figure(self.now, self.pages[self.number - 1], self._svgs)] if self.pages else []

    def _write(self, facts: Facts) -> None:
        explain = self.session.lab.exhibit.explain
        pages = explain(facts) if explain else ()
        formulas = [formula for page in pages for formula in page.formulas]
        self.session.lanes["explain"].request(
            typeset, formulas, on_value=partial(self._accept, pages), on_error=self._fail
        )

    def _accept(self, pages: Sequence[Page], svgs: Mapping[str, str]) -> None:
        self.pages, self._svgs, self._loading = pages, svgs, False
        self._show()

    def _fail(self, error: Exception) -> None:
        self._forget()
        self.session.notices.report(error)

    def _forget(self) -> None:
        self._accept((), {})

    def _show(self) -> None:
        self.view.show_page(self.pages[self.number - 1] if self.pages else None, self._svgs)
        for number, shown in enumerate(self.numbers, 1):
            shown.setVisible(number <= self.page_count)
            shown.setChecked(number == self.number)
            set_tip(shown, self.pages[number - 1].title if number <= self.page_count else "")
        self.back.setEnabled(self.number > 1)
        self.next.setEnabled(self.number < self.page_count)
