"""A finished new trial flies from the stage into its bar."""

from PySide6.QtCore import QEasingCurve, QPoint, QPropertyAnimation, Qt
from PySide6.QtWidgets import QLabel, QWidget

from chancelab import Replay
from chancelab_gui.drawing.plots.histogram_view import HistogramPlot
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play.charts import slot_of

_FLIGHT_MS = 650


class Flight(QLabel):
    def __init__(self, session: Session, stage: QWidget, plot: HistogramPlot, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._stage, self._plot = session, stage, plot
        self.setProperty("role", "chip")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._motion = QPropertyAnimation(self, b"pos", self)
        self._motion.setDuration(_FLIGHT_MS)
        self._motion.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._motion.finished.connect(self.hide)
        session.player.joined.connect(self._launch)

    def _launch(self, replay: Replay) -> None:
        bars, parent = self._plot.data.bars, self.parentWidget()
        if not (bars and parent and self._plot.isVisible()) or self._session.appearance.reduced_motion:
            return
        slot = slot_of(self._session.lab, replay, bars)
        top = None if slot is None else self._plot.bar_top(slot)
        if top is None:
            return
        self.setText(f"trial {replay.trial:,}")
        self.adjustSize()
        corner = QPoint(self.width() // 2, self.height())
        self._motion.stop()
        self._motion.setStartValue(self._stage.mapTo(parent, self._stage.rect().center()) - corner)
        self._motion.setEndValue(self._plot.mapTo(parent, QPoint(round(top[0]), round(top[1]))) - corner)
        self._motion.start()
        self.show()
        self.raise_()
