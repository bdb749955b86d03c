"""The two-way table in a card with its controls."""

from functools import partial

from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from chancelab import Unknown
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.live_plots import LiveTable
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import (
    STRETCH,
    button,
    column,
    label,
    menu_button,
    row,
    set_tip,
    word_picker,
)

_WAYS = {"counts": "Counts", "shares": "Shares", "thousand": "Out of 1,000", "scatter": "Scatter Plot"}
_GAPS = 48


class TableCard(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, lab = session, session.lab
        self.setProperty("role", "card")
        self.plot = LiveTable(session)
        self.rows = word_picker("The measure in the rows", partial(self._pick, 0))
        self.columns = word_picker("The measure in the columns", partial(self._pick, 1))
        self.view, menu = menu_button(
            "View", "small", "Counts, shares, out of 1,000, a scatter plot, or the exact table"
        )
        group, self.ways = QActionGroup(self), {}
        for way, text in _WAYS.items():
            self.ways[way] = menu.addAction(text, partial(self._show_as, way))
            self.ways[way].setCheckable(True)
            group.addAction(self.ways[way])
        menu.addSeparator()
        self.exact = menu.addAction("Exact Chances")
        self.exact.setCheckable(True)
        self.exact.triggered.connect(self._show_exact)
        self.close_button = button("×", actions["table"].trigger, "small", "Back to the convergence plot (T)")
        self.close_button.setAccessibleName("Close the table")
        self._against = label("against")
        head = row(
            self.rows,
            self._against,
            self.columns,
            STRETCH,
            self.view,
            self.close_button,
            gap=5,
            margins=(10, 0, 10, 2),
        )
        self.setLayout(column(head, (self.plot, 1), gap=0, margins=(2, 8, 2, 6)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(200)
        for signal in (lab.solved, lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        lab = self._session.lab
        if not lab.pair:
            return
        others = sum(each.sizeHint().width() for each in (self._against, self.view, self.close_button))
        room = max(self.width() - others - _GAPS, 100)
        for picker, name in zip((self.rows, self.columns), lab.pair, strict=True):
            picker.offer(lab.statement.labels)
            picker.select(name)
            picker.fit_to_choice(1000)
        self.rows.fit_to_choice(max(room // 2, room - self.columns.width()))
        self.columns.fit_to_choice(room - self.rows.width())
        self.ways[lab.view.table_as].setChecked(True)
        self.exact.setChecked(lab.view.table_exact)
        self.exact.setEnabled(not lab.veiled and not isinstance(lab.exact_table, Unknown))
        set_tip(
            self.plot,
            f"There is no exact table. {lab.exact_table.reason}"
            if isinstance(lab.exact_table, Unknown)
            else "",
        )

    def _pick(self, side: int, name: str) -> None:
        """The other measure changes places with this one, if it is the same."""
        lab = self._session.lab
        if lab.pair:
            other = lab.pair[side] if name == lab.pair[1 - side] else lab.pair[1 - side]
            lab.set_view(table=(other, name) if side else (name, other))

    def _show_as(self, way: str) -> None:
        """Natural frequencies are meant to be the true ones."""
        self._session.lab.set_view(table_as=way, table_exact=way == "thousand")

    def _show_exact(self, exact: bool) -> None:
        view = self._session.lab.view
        self._session.lab.set_view(
            table_exact=exact, table_as="shares" if view.table_as == "scatter" else view.table_as
        )
