"""The painted parts of the presentation: the heading, the numbers, and any tab but Play."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPixmap, QResizeEvent, QShowEvent, QTransform
from PySide6.QtWidgets import QWidget

from chancelab import wording
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.features.lessons.feature import Lessons
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.base import Tab
from chancelab_gui.tabs.play import marks
from chancelab_gui.tabs.play.results import HIDDEN, Line, paint_headline, result_lines
from chancelab_gui.tabs.play.run_controls import tally_words
from chancelab_gui.tabs.tab_list import SWEEP
from chancelab_gui.widgets.surface import Surface
from chancelab_gui.window.tab_host import TabHost

_REDRAW_MS = 120
_PAGE = (1000, 680)
_ROW = 22
_HEADLINE = (250, 84)


class Heading(Surface):
    """The title that the lesson gives, or else the question. Never the teacher's notes."""

    def __init__(self, session: Session, lessons: Lessons) -> None:
        super().__init__(session, "Heading")
        self._lessons = lessons
        self.title = self.story = self.place = ""
        for signal in (session.lab.solved, session.lab.view_changed, lessons.document.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lab, slide, document = self.session.lab, self._lessons.opener.on_show, self._lessons.document
        is_as_saved = slide and slide.inquiry in (lab.inquiry, lab.asked.inquiry)
        title = (slide and is_as_saved and slide.title.strip()) or lab.statement.question or lab.puzzle.title
        # The story gives one value for each parameter, which a sweep does not keep to.
        story = lab.puzzle.title if lab.view.tab == SWEEP.key else lab.statement.story
        self.title, self.story = (" ".join(words.split())[:400] for words in (title, story))
        self.place = f"{document.index + 1} / {len(document.slides)}" if len(document.slides) > 1 else ""
        self.setAccessibleDescription(f"{self.title} {self.story}")
        self.update()

    def paint(self, c: Canvas) -> None:
        c.rect(c.area.inset(-1, -1), c.theme.window)
        box = c.area.inset(6, 0)
        taken = c.text(box.right, 17, self.place, 14, c.theme.muted, align="right")
        room = box.w - taken - 14
        if c.text_width(self.title, 17, True) < room:
            c.text(box.x, 17, self.title, 24, bold=True, align="left", room=room)
            c.paragraph(box.inset(0, 35, 0, 0), self.story, 13, align="left", top=True, leading=1.2)
        else:
            c.paragraph(box._replace(w=room), self.title, 22, bold=True, align="left", leading=1.2)


class Numbers(Surface):
    """The measure that the view follows comes first and large, with the class's guess."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Results")
        self.lines: list[Line] = []
        for signal in (session.tally.changed, session.lab.solved, session.lab.view_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lab = self.session.lab
        lines = result_lines(lab, self.session.tally.run)
        self.lines = sorted(lines, key=lambda line: line.measure != lab.followed)
        first = self.lines[0]
        guess = f" Our guess: {lab.guess}." if lab.guess else ""
        self.setAccessibleDescription(
            f"{first.label}: simulated {first.estimate}, exact {first.exact}.{guess}"
        )
        self.update()

    def paint(self, c: Canvas) -> None:
        theme, guess = c.theme, self.session.lab.guess
        headline, *others = self.lines
        box = c.area.inset(12, 8, 12, 6)
        count, state = tally_words(self.session)
        words = state if self.session.tally.preparing else count
        if self.session.lab.hidden:
            self._paint_question(c, box, words)
            return
        c.text(box.x, box.bottom - 10, words, 15, theme.muted, align="left", room=box.w)
        tall = min(box.w * _HEADLINE[1] / _HEADLINE[0], box.h - 24 - (32 if guess else 0))
        with c.fitted(box._replace(h=tall), _HEADLINE, (1000, _HEADLINE[1])) as large:
            # "1 in N" helps a class. A long fraction only makes the type smaller.
            remark = "" if "/" in headline.remark else headline.remark
            paint_headline(large, large.area, headline._replace(remark=remark))
        rest = box.inset(0, tall + 2, 0, 22)
        if guess:
            band = rest._replace(h=30 if rest.h < 70 else 38)
            c.rect(band, theme.tint(theme.warm, 0.12), radius=7)
            taken = c.text(band.x + 9, band.cy, "Our guess", 15, align="left")
            room = band.w - taken - 28
            c.text(
                band.right - 9, band.cy, guess, band.h - 8, theme.warm, bold=True, align="right", room=room
            )
            rest = rest.inset(0, band.h + 4, 0, 0)
        ours = marks.comparison(Situation.of(self.session))
        about = (
            self.session.lab.statement.labels[ours.about] if ours and ours.about != headline.measure else ""
        )
        notes = [
            (wording.capitalised(self.session.lab.statement.given), theme.muted),
            (f"Our class{about and f', for “{about}”'}: {ours.seen}" if ours else "", theme.purple),
        ]
        for note, colour in notes:
            if note and rest.h >= _ROW - 4:
                c.text(box.x, rest.y + _ROW / 2, note, 15, colour, bold=True, align="left", room=box.w)
                rest = rest.inset(0, _ROW, 0, 0)
        for index, line in enumerate(others[: max(0, int(rest.h // _ROW))]):
            y = rest.y + (index + 0.5) * _ROW
            c.text(box.x, y, line.label, 15, align="left", room=0.42 * box.w)
            c.text(box.x + 0.7 * box.w, y, line.estimate, 15, align="right", room=0.27 * box.w)
            c.text(box.right, y, line.exact, 15, theme.good, align="right", room=0.28 * box.w)

    def _paint_question(self, c: Canvas, box: Box, count: str) -> None:
        """One wide line, which leaves the rest of the screen to the stage."""
        theme, guess = c.theme, self.session.lab.guess
        left, right = box.inset(6, 0).columns(1, 1, gap=20)
        c.text(left.x, box.cy, HIDDEN, 48, theme.good, bold=True, align="left")
        c.text(
            left.x + 42,
            box.cy - 11,
            f"{self.session.lab.statement.titled(self.lines[0].label)}?",
            20,
            bold=True,
            align="left",
            room=left.w - 42,
        )
        c.text(left.x + 42, box.cy + 14, count, 15, theme.muted, align="left", room=left.w - 42)
        words, colour = (f"Our guess: {guess}", theme.warm) if guess else ("What is your guess?", theme.muted)
        c.text(
            right.right, box.cy, words, 32 if guess else 22, colour, bold=True, align="right", room=right.w
        )


class TabBoard(Surface):
    """The tab's main figure without its controls, or else the tab itself, enlarged.

    The tab goes on working out of sight, and this draws it afresh whenever it may have changed.
    """

    def __init__(self, session: Session, tabs: TabHost) -> None:
        super().__init__(session, "Figure")
        self._tabs, self._picture = tabs, QPixmap()
        self._figure: tuple[Box, QTransform] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._draw)
        for signal in (session.lanes.answered, session.tally.changed, session.lab.solved):
            signal.connect(self._draw_soon)
        for signal in (session.lab.view_changed, session.appearance.changed):
            signal.connect(self._draw_now)
        for signal in (session.player.moved, session.player.changed):
            signal.connect(self._follow_trial)

    def showEvent(self, event: QShowEvent) -> None:
        self._picture = QPixmap()
        self._draw_now()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if page := self._tabs.parentWidget():  # So that the tab has about the shape of this board.
            width, height = _PAGE
            page.resize(max(width, round(0.8 * height * self.width() / max(self.height(), 1))), height)
        self._draw_now()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tab = self._tabs.currentWidget()
        if self._figure and isinstance(tab, Tab) and event.button() == Qt.MouseButton.LeftButton:
            area, from_screen = self._figure
            point = from_screen.map(event.position())
            tab.click_figure(area, (point.x(), point.y()))
        event.ignore()

    def _draw_now(self) -> None:
        self._timer.start(0)

    def _follow_trial(self) -> None:
        if self.session.lab.shows_trial and self.isVisible():
            self._draw_now()

    def _draw_soon(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start(_REDRAW_MS)

    def _draw(self) -> None:
        if not self.isVisible():
            return
        theme, ratio = self.session.appearance.theme, self.devicePixelRatioF()
        picture, self._figure = QPixmap(self.size() * ratio), None
        picture.setDevicePixelRatio(ratio)
        picture.fill(theme.card)
        with QPainter(picture) as painter:
            painter.scale(self.zoom, self.zoom)
            area = Box(0, 0, self.width() / self.zoom, self.height() / self.zoom)
            self.setAccessibleDescription(self._paint_tab(Canvas(painter, area, theme)))
        self._picture = picture
        self.update()

    def _paint_tab(self, c: Canvas) -> str:
        """Gives a description of what it has painted."""
        lab, tab, area = self.session.lab, self._tabs.currentWidget(), c.area
        if not isinstance(tab, Tab):  # It is veiled.
            words = f"Our guess: {lab.guess}" if lab.guess else "What do you expect?"
            c.text(area.cx, area.cy - 40, HIDDEN, 130, c.theme.good, bold=True)
            c.text(area.cx, area.cy + 70, words, 30, c.theme.warm, bold=True, room=area.w - 40)
            return words
        figure = next((each for each in tab.figures() if each.paint), None)
        if lab.guess:
            c.text(area.cx, 18, f"Our guess: {lab.guess}", 22, c.theme.warm, bold=True, room=area.w - 40)
            area = area.inset(0, 32, 0, 0)
        if figure and figure.paint:
            # A figure with much in it gets more room, and so smaller type, on a narrow screen.
            least = (max(area.w, 0.8 * figure.size[0]), max(area.h, 0.8 * figure.size[1]))
            with c.fitted(area, least, (4000, 4000)) as fitted:
                self._figure = fitted.area, fitted.painter.transform().inverted()[0]
                if figure.scene:
                    figure.scene.paint(fitted, self.session.player.position, self.session.player.standing)
                else:
                    figure.paint(fitted)
            return figure.title
        if set(self.session.lanes.busy()) - {"engine"}:
            c.text(area.cx, area.cy, "Working it out…", 20, c.theme.muted)
            return ""
        size = (tab.width(), tab.height())
        with c.fitted(area, size, size):
            tab.render(c.painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)
        return self._tabs.spec.title

    def paint(self, c: Canvas) -> None:
        c.painter.scale(1 / self.zoom, 1 / self.zoom)
        c.painter.drawPixmap(0, 0, self._picture)
