"""The part of the Count tab that shows how: every outcome, or the chain of states."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent

from chancelab import Experiment
from chancelab.model.diagram import Route
from chancelab.workers import ways
from chancelab_gui.drawing.chain.layout import Layout
from chancelab_gui.drawing.chain.scene import ChainScene
from chancelab_gui.drawing.chain.words import spelled_out
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.drawing.outcomes.marking import Marking
from chancelab_gui.state.lanes import Stopped
from chancelab_gui.state.session import Session
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.count import finding, views
from chancelab_gui.tabs.count.finding import Found
from chancelab_gui.widgets.picture import Picture, Spot, Spots

LANE = "tab2"
_LOST = "This trial cannot be followed through the states."
_FOOT = 26


class Finder(QObject):
    """Has a worker find the pictures, and then the trial's way through the chain."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._found: dict[str, Found] = {}
        self._experiment: Experiment | None = None
        self._route: tuple[object, Route] = None, ()
        self._asked: object = None

    @property
    def found(self) -> Found | None:
        """None until it is known."""
        return self._found.get(self._measure) if self._experiment == self._session.lab.asked else None

    @property
    def route(self) -> Route | None:
        """None until it is known, and empty if the trial cannot be followed."""
        if not self._session.player.trial:
            return ()
        return self._route[1] if self._route[0] == self._trial else None

    @property
    def _measure(self) -> str:
        return views.chain_measure(Situation.of(self._session))

    @property
    def _trial(self) -> tuple[Experiment, str, int, int]:
        lab = self._session.lab
        return lab.asked, self._measure, lab.seed, self._session.player.trial

    def ask(self) -> None:
        """For whatever is missing."""
        experiment, found = self._session.lab.asked, self.found
        if experiment != self._experiment:
            self._experiment, self._found = experiment, {}
        if found is None:
            self._request(finding.find, (experiment, self._measure), self._take_found)
        elif found.chain and self.route is None:
            self._request(finding.follow, self._trial, self._take_route)

    def cancel(self) -> None:
        if self._asked:
            self._asked = None
            self._session.lanes.cancel(LANE)

    def give_up(self) -> None:
        """Make do with the bars."""
        if self.found is None:
            self.cancel()
            self._take_found(Found(self._measure))

    def _request(self, job: Callable[..., Any], args: tuple[Any, ...], take: Callable[[Any], None]) -> None:
        if args != self._asked:
            self._asked = args
            self._session.lanes[LANE].request(job, *args, on_value=take, on_error=self._fail)

    def _take_found(self, found: Found) -> None:
        self._found[found.measure], self._asked = found, None
        self.changed.emit()

    def _take_route(self, route: Route) -> None:
        self._route, self._asked = (self._asked, route), None
        self.changed.emit()

    def _fail(self, error: Exception) -> None:
        self._take_route(()) if self.found else self._take_found(Found(self._measure))
        if not isinstance(error, Stopped):
            self._session.notices.report(error)


class HowPicture(Picture):
    """A click on an outcome, or Enter, replays it on the stage."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "How it is counted")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.marking: Marking | None = None
        self.scene: ChainScene | None = None
        self._shown: tuple[object, ...] = ()
        self.picked.connect(self.replay)
        session.player.moved.connect(self._follow_trial)

    def show_view(self, now: Situation, found: Found | None, view: str, route: Route | None) -> None:
        shown = found, view, now.measure, now.statement, route, now.scene and now.scene.replay
        if shown == self._shown:
            return
        if shown[:2] != self._shown[:2]:
            self.pointed, self.spots = None, {}
        self._shown, self.marking, self.scene, self.hint = shown, None, None, ""
        if found and found.listing and view in views.LISTINGS:
            self.marking = views.marking_of(now, found.listing)
            self.hint = "Click an outcome to watch it. It is not counted."
            readings = list(map(self.marking.reading, found.listing.ways))
            self.show_picture(partial(self._paint_listing, view, self.marking, readings))
        elif found and found.chain and view == views.STATES:
            is_chance = views.is_chance(now, found)
            scene = self.session.player.scene
            if scene:  # While the next trial is on its way, the last stays with nothing lit.
                self.scene = ChainScene(scene, found.chain, (now.scene and route) or (), is_chance)
            self.show_picture(partial(self._paint_chain, found.chain, is_chance, route == ()))
        else:
            self.show_picture(None)
        self._follow_trial()

    def _paint_listing(self, view: str, marking: Marking, readings: list[str], c: Canvas) -> Spots:
        places = views.paint_listing(c, view, marking, self.pointed)
        return {at: Spot(box, readings[at], 7) for at, box in places.items()}

    def _paint_chain(self, layout: Layout, is_chance: bool, is_lost: bool, c: Canvas) -> Spots:
        player = self.session.player
        words = "" if self.pointed is None else state_words(layout, self.pointed)
        if self.scene:
            words = words or (_LOST if is_lost else "")
            standing = "" if player.loading else player.standing
            boxes = self.scene.paint_pointed(
                c, c.area.inset(4, 0), player.position, standing, self.pointed, words
            )
        else:
            foot = Box(0, c.area.bottom - _FOOT, c.area.w, _FOOT)
            c.paragraph(foot, words, 13)
            above = Canvas(c.painter, c.area.inset(0, 0, 0, _FOOT), c.theme, c.audit)
            boxes = views.paint_states(above, layout, is_chance, self.pointed)
        return {
            at: Spot(box.inset(-3, -3), state_words(layout, at), box.h * (0.26 if state.is_ending else 1))
            for at, (box, state) in enumerate(zip(boxes, layout.shown.states, strict=True))
        }

    def _follow_trial(self) -> None:
        if self.scene and self.isVisible():
            position = self.session.player.position
            if self.pointed is None:
                move = self.scene.move(self.scene.revealed(position))
                here = f" Now: {spelled_out(self.scene.layout.shown.states[move.target])}." if move else ""
                self.setAccessibleDescription(self.scene.caption(position) + here)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        clickable = self.marking is not None and self.pointed is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor)

    def replay(self, index: int) -> None:
        if self.marking:
            session = self.session
            session.player.set_repeating(False)
            session.player.load(ways.replay, session.lab.asked, self.marking.listing, index)
            session.lab.set_view(tab="play")


def state_words(layout: Layout, at: int) -> str:
    """A state, and where it leads."""
    onward = [
        f"{' '.join(filter(None, layout.names[arrow.target][::-1]))} with {chance}"
        for arrow, chance in zip(layout.shown.arrows, layout.chances, strict=True)
        if arrow.source == at
    ]
    return f"{spelled_out(layout.shown.states[at])}." + (f" Next: {'; '.join(onward)}." if onward else "")
