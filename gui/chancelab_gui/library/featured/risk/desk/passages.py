"""A path's territories, one to a line: their own rules, the chance of getting past, and the survivors."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QMenu

from chancelab.solvers.risk.desk import Passage, mean_text
from chancelab.solvers.risk.paths import Path
from chancelab.solvers.risk.rule_sets import LETTERS, own_words, toggled_own
from chancelab.tables import Table
from chancelab.wording import percent
from chancelab_gui.drawing.kit import Box, Canvas, meter
from chancelab_gui.library.featured.risk.desk.odds_map import PICKS
from chancelab_gui.library.featured.risk.desk.rules import offer_sets, tick_sets
from chancelab_gui.library.featured.risk.panel import WAITING, ZoomingView, paint_heading
from chancelab_gui.state.session import Session

LINE = 25
_HEAD = 22
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class Passages(NamedTuple):
    """`found` is empty while it is unknown, and `blank` then stands in."""

    path: Path
    found: Sequence[Passage]
    blank: str = WAITING

    @property
    def height(self) -> int:
        return _HEAD + LINE * len(self.path.held)

    def _cells(self, index: int) -> tuple[str, str]:
        if not self.found:
            return self.blank, self.blank
        return percent(*self.found[index].past), mean_text(self.found[index].attackers_given_past)

    def words(self) -> str:
        lines = []
        for index, each in enumerate(self.found):
            own, (past, left) = each.own_rules and f" ({own_words(each.own_rules)})", self._cells(index)
            lines.append(f"Territory {index + 1}{own}: {past} get past, with {left} attackers.")
        return " ".join(lines)

    def table(self, title: str) -> Table:
        heads = (
            "Territory",
            "Defenders",
            "Own rules",
            "Gets past",
            "Falls short",
            "Mean attackers left then",
        )
        rows = [(place, *each[:2], *each.past, each[3]) for place, each in enumerate(self.found, 1)]
        return Table(title, heads, rows)

    @staticmethod
    def rule_box(area: Box, index: int) -> Box:
        return Box(area.x + 96, area.y + _HEAD + index * LINE + 2.5, 0.27 * area.w, LINE - 5)

    def paint(self, c: Canvas, choosing: bool = False, pointed: int | None = None) -> None:
        """While `choosing`, each territory's rules look like the button that they are."""
        theme, box = c.theme, c.area.inset(1, 0)
        rules, chances = self.rule_box(box, 0), box.right - 96
        paint_heading(c, box.x, box.y + 8, "Defenders")
        c.text(rules.x + 9, box.y + 8, "own rules", 12, theme.muted, align="left")
        c.text(chances, box.y + 8, "gets past", 12, theme.muted, align="right")
        c.text(box.right, box.y + 8, "attackers left", 12, theme.muted, align="right")
        for index, (defenders, own) in enumerate(zip(*self.path, strict=True)):
            chip = self.rule_box(box, index)
            y, ink = chip.cy, theme.good if self.found else theme.ghost
            c.line((box.x, y - LINE / 2), (box.right, y - LINE / 2), theme.faint, 1)
            c.text(box.x, y, f"{index + 1}.", 12, theme.muted, align="left")
            c.text(box.x + 72, y, f"{defenders:,}", 15, theme.cool, bold=True, align="right")
            if choosing:
                edge = theme.cool if index == pointed else None
                c.rect(chip, theme.tint(theme.cool, 0.14) if own else theme.faint, edge, 1.2, radius=6)
                x = chip.right - 11
                c.polyline([(x - 3.5, y - 1.5), (x, y + 2), (x + 3.5, y - 1.5)], theme.muted, 1.3)
            words, colour = (own_words(own), theme.cool) if own else ("none", theme.muted)
            c.text(chip.x + 9, y, words, 12, colour, bold=bool(own), align="left", room=chip.w - 28)
            bar = Box(chip.right + 12, y - 3, chances - chip.right - 94, 6)
            if bar.w > 24:
                meter(c, bar, self.found[index].past.value if self.found else 0, theme.good)
            for x, text in zip((chances, box.right), self._cells(index), strict=True):
                c.text(x, y, text, 14, ink, bold=True, align="right", room=76)


class PassagesView(ZoomingView):
    """A click on a line, or Enter, offers that territory's own rules."""

    edited = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "The territories of the path", (1, 1))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.passages = Passages(Path((1,), ("",)), ())
        self.pointed: int | None = None
        self._chosen = 0
        self.menu = QMenu(self)
        offer_sets(self.menu, LETTERS, self._toggle)

    def show_passages(self, passages: Passages) -> None:
        if passages.path != self.passages.path:
            self.menu.hide()
        self.passages = passages
        self.setFixedHeight(passages.height)
        self.setAccessibleDescription(passages.words())
        self._point(self.pointed)

    def paint(self, c: Canvas) -> None:
        self.passages.paint(c, choosing=True, pointed=self.pointed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Its height follows its lines, so it is never zoomed."""

    def _point(self, index: int | None) -> None:
        self.pointed = None if index is None else max(0, min(index, len(self.passages.path.held) - 1))
        self.update()

    def _offer(self) -> None:
        if self.pointed is not None:
            self._chosen = self.pointed
            tick_sets(self.menu, self.passages.path.own[self._chosen].split("+"))
            chip = Passages.rule_box(Box(1, 0, self.width(), self.height()), self._chosen)
            self.menu.popup(self.mapToGlobal(QPoint(round(chip.x), round(chip.bottom) + 2)))

    def _toggle(self, key: str) -> None:
        path = self.passages.path
        own = (
            toggled_own(sets, key) if index == self._chosen else sets for index, sets in enumerate(path.own)
        )
        self.edited.emit(path._replace(own=tuple(own)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        down = event.position().y() - _HEAD
        self._point(int(down // LINE) if down >= 0 else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._offer()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.FocusIn):
            self._point(self._chosen if self.hasFocus() else None)
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._point((self.pointed or 0) + step)
            self._chosen = self.pointed or 0
        elif event.key() in PICKS:
            self._offer()
        else:
            super().keyPressEvent(event)
