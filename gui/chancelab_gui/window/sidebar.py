"""The library, the parameters and the seed."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from chancelab.parsing import parse_seed
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.basics import STRETCH, column, frame, label, row, scrolling
from chancelab_gui.widgets.field import Field
from chancelab_gui.widgets.parameters import ParameterPanel
from chancelab_gui.widgets.slot import Slot
from chancelab_gui.window.library_list import LibraryList

WIDTH = 252
_LIBRARY_SHARE = 0.47
"""The most of the height that the library takes from the parameters to show all its headings."""


class Sidebar(QFrame):
    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._lab = lab = session.lab
        self.setProperty("role", "sidebar")
        self.setFixedWidth(WIDTH)
        self.library, self.parameters = LibraryList(session.settings), ParameterPanel(lab)
        self.parameters.setContentsMargins(18, 0, 14, 6)
        scroller = scrolling(column(self.parameters))
        self.seed = Field("Seed", lambda text: lab.set_seed(parse_seed(text)), self._complain)
        self.seed_problem = label(role="error", wrap=True)
        self.seed_problem.hide()
        self.new_seed = actions.button("new-seed", "New")
        seed = row(label("Seed"), 8, (self.seed, 1), self.new_seed)
        self._defaults = actions.button("defaults", "Defaults", "link")
        self.head = Slot(row(label("Chancelab", "brand"), STRETCH, gap=0, margins=(18, 14, 12, 8)))
        self._upper = column(self.library)
        self.setLayout(
            column(
                self.head.layout,
                (self._upper, 9),
                frame("rule"),
                row(label("PARAMETERS", "section"), STRETCH, self._defaults, margins=(18, 8, 14, 4)),
                (scroller, 11),
                frame("rule"),
                column(self.seed_problem, seed, margins=(18, 10, 14, 12)),
                gap=0,
            )
        )
        self.library.offered.connect(self._share_height)
        lab.restarted.connect(self._refresh)
        self._refresh()

    def show_instead(self, panel: QWidget | None) -> None:
        """Put a panel in the library's place, with more of the height. None brings the library back."""
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        if panel and panel.parentWidget() is not self:
            self._upper.addWidget(panel)
        for index in range(self._upper.count()):
            if (item := self._upper.itemAt(index)) and (widget := item.widget()):
                widget.setVisible(widget is (panel or self.library))
        layout.setStretchFactor(self._upper, 28 if panel else 9)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_height()

    def _share_height(self) -> None:
        self.library.setMinimumHeight(min(self.library.calm_height, int(_LIBRARY_SHARE * self.height())))

    def _refresh(self) -> None:
        self.seed.show_value(str(self._lab.seed))
        self.library.select(self._lab.puzzle.entry.ref)
        self._defaults.setVisible(bool(self._lab.puzzle.parameters))

    def _complain(self, problem: str) -> None:
        self.seed_problem.setText(problem)
        self.seed_problem.setVisible(bool(problem))
