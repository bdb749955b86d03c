"""A puzzle's own stage tool: a row under the stage, opened by a button in the stage's heading."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from chancelab_gui.state.session import Session
from chancelab_gui.widgets.basics import STRETCH, button, column, literal, row


class StageTool(QWidget):
    """Takes no room until it is opened. On a narrow stage, `action` stands in for its button."""

    def __init__(self, session: Session, stage: QWidget) -> None:
        super().__init__()
        self._session, self._stage = session, stage
        self.tool: QWidget | None = None
        self.toggle = button("", role="small")
        self.toggle.setCheckable(True)
        self.toggle.toggled.connect(self._open)
        self.action = QAction(self, checkable=True)
        self.action.toggled.connect(self.toggle.setChecked)
        self.toggle.toggled.connect(self.action.setChecked)
        heading = row(self.toggle)
        heading.insertStretch(0, 3)
        heading.addStretch(2)
        stage.setLayout(column(heading, STRETCH, margins=(0, 6, 0, 0)))
        self._row = row(margins=(15, 0, 15, 0))
        self.setLayout(self._row)
        self.hide()
        session.lab.puzzle_changed.connect(self._swap)
        session.room.changed.connect(self._fit)
        self._swap()

    def _fit(self) -> None:
        has_tool, narrow = self._session.lab.exhibit.stage_tool is not None, self._session.room.narrow
        self.toggle.setVisible(has_tool and not narrow)
        self.action.setVisible(has_tool and narrow)

    def _swap(self) -> None:
        self.toggle.setChecked(False)
        if self.tool:
            self.tool.hide()
            self.tool.deleteLater()
        self.tool, spec = None, self._session.lab.exhibit.stage_tool
        self.toggle.setText(literal(spec.title) if spec else "Tool")
        self.action.setText(self.toggle.text())
        self._fit()

    def _open(self, wanted: bool) -> None:
        if wanted and self.tool is None and (spec := self._session.lab.exhibit.stage_tool):
            self.tool = spec.build(self._session)
            self._row.addWidget(self.tool)
        if self.tool and (wanted or self.tool.hasFocus()):
            (self.tool if wanted else self._stage).setFocus()
        self.setVisible(wanted)
