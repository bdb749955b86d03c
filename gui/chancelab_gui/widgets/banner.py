"""Shows the current notice without getting in the way: no dialog to dismiss in front of a class."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QMainWindow

from chancelab_gui.state.notices import Notices
from chancelab_gui.widgets.basics import button, label, literal, row
from chancelab_gui.widgets.style import enlarge_style, set_style_property

_BRIEF_MS = 4000
_WIDEST = 760
_LONGEST_TEXT = 900


class Banner(QFrame):
    """Floats at the foot of the window, so that nothing moves. A brief one tries beside the menus."""

    def __init__(self, notices: Notices, parent: QMainWindow) -> None:
        super().__init__(parent)
        self._notices, self._zoom, self._menus = notices, 1.0, parent.menuBar()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.action = button("", self._act, "small")
        dismiss = button("Dismiss", notices.clear, "small")
        self._row = row((self.text, 1), self.action, dismiss, gap=10)
        self.setLayout(self._row)
        self.setAccessibleName("Message")
        self._timer = QTimer(self, singleShot=True, interval=_BRIEF_MS)
        self._timer.timeout.connect(notices.clear)
        notices.changed.connect(self._refresh)
        parent.installEventFilter(self)
        self._refresh()

    def set_zoom(self, zoom: float) -> None:
        """Enlarge it for a presentation, in the present theme. 1 brings back its own size."""
        self._zoom = zoom
        self.setStyleSheet("") if zoom == 1 else enlarge_style(self, zoom)
        self._place()

    def _refresh(self) -> None:
        notice = self._notices.current
        self._timer.stop()
        self.setVisible(notice is not None)
        if notice is None:
            return
        self.text.setText(notice.text[:_LONGEST_TEXT] + "…" * (len(notice.text) > _LONGEST_TEXT))
        self.setAccessibleDescription(notice.text)
        set_style_property(self, "role", "problem" if notice.is_error else "notice")
        self.action.setVisible(notice.action is not None)
        self.action.setText(literal(notice.action[0]) if notice.action else "")
        if notice.brief:
            self._timer.start()
        self._place()

    def _place(self) -> None:
        parent = self.parentWidget()
        assert parent
        self.text.ensurePolished()
        buttons = round(120 * self._zoom) + (
            self.action.sizeHint().width() + 10 if self.action.isVisibleTo(self) else 0
        )
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + buttons
        notice = self._notices.current
        is_slim = bool(notice and notice.brief) and wanted <= self._beside_menus()
        self._row.setContentsMargins(*((14, 0, 6, 0) if is_slim else (14, 9, 10, 9)))
        if is_slim:
            self.setGeometry(parent.width() - wanted - 4, 0, wanted, self.heightForWidth(wanted))
        else:
            width = min(wanted, round(_WIDEST * self._zoom), parent.width() - 40)
            height = max(self.heightForWidth(width), 44)
            self.setGeometry((parent.width() - width) // 2, parent.height() - height - 26, width, height)
        self.raise_()

    def _beside_menus(self) -> int:
        menus, offer = self._menus, self._menus.cornerWidget()
        if menus.isNativeMenuBar() or not menus.isVisible() or (offer and offer.isVisible()):
            return 0
        return menus.width() - menus.actionGeometry(menus.actions()[-1]).right() - 20

    def _act(self) -> None:
        notice = self._notices.current
        self._notices.clear()
        if notice and notice.action:
            notice.action[1]()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False
