"""The stage of a built experiment: its sources, what has been drawn from them, and its running measures."""

from chancelab.building.telling import drawn_noun
from chancelab_gui.drawing.kit import Box, Canvas, Point, ease, lerp, phase
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.layout import layout_of
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.marks import Marks
from chancelab_gui.library.built.pieces import paint_piece
from chancelab_gui.library.built.readouts import paint_readouts
from chancelab_gui.library.built.shelf import Shelf
from chancelab_gui.library.built.sources.base import LEAVES, Spot
from chancelab_gui.library.built.tray import Tray

_TOLD = 0.6
"""How far a step has come when the measures take it in, as its caption does."""
_TRAIL = 28


class BuiltStage(Stage):
    smallest, largest = (420.0, 200.0), (840.0, 460.0)
    poster = Poster(at=0.8)

    def prepare(self) -> None:
        self._history = history = History(self.replay)
        self._looks, self._marks = Looks(history.plan, self.p), Marks(history)
        self._shelf, self._tray = Shelf(history, self._looks), Tray(history, self._looks, self._marks)
        lanes = self._tray.lanes
        self._is_crowded = len(lanes) > 2 or any(each.places > 8 or each.has_path for each in lanes)
        self._paces = [
            0.7
            if site.action.groups
            else 1.9
            if len(self.steps) <= 6
            else 1.4
            if len(self.steps) <= 12
            else 1.0
            for site in history.plan.sites
        ]

    def seconds(self, index: int) -> float:
        pace: float = self._paces[self.steps[index].at]
        return pace

    def place(self, m: Moment) -> str:
        if m.step is None:
            return ""
        lane, actions = self._tray.lane_at(m.at), self._history.plan.actions
        action, supply, branch = lane.site
        parts = [f"step {action.index + 1}"] * (len(actions) > 1) + [f"group {branch + 1}"] * bool(
            action.groups
        )
        if lane.is_open or lane.places > 1 or not parts:
            number = f"{drawn_noun(supply)} {m.at - lane.span.start + 1:,}"
            return ", ".join([*parts, number if lane.is_open else f"{number} of {lane.places:,}"])
        return ", ".join(parts) if action.groups else f"{parts[0]} of {len(actions)}"

    def so_far(self, done: int) -> list[str]:
        """Each measure after `done` steps, or "" while it is unknown. Beyond the last step they are final."""
        return [self._history.so_far(reading, done) for reading in self._history.plan.readings]

    def paint(self, c: Canvas, m: Moment) -> None:
        m, plan = m._replace(t=1) if m.hurried else m, self._history.plan
        layout = layout_of(c.area.inset(1, 1), len(plan.supplies), len(plan.readings), self._is_crowded)
        spot = self._shelf.paint(c, layout.sources, m)
        target = self._tray.paint(c, layout.draws, m)
        self._paint_measures(c, layout.measures, m)
        if spot and target:
            self._paint_flight(c, m, spot, *target)

    def _paint_measures(self, c: Canvas, box: Box, m: Moment) -> None:
        done = m.at + (m.t >= _TOLD) + (m.ending > 0)
        values, before = self.so_far(done), self.so_far(done - 1)
        swell = phase(m.ending, 0, 0.6) if m.ending else phase(m.t, _TOLD, 1)
        swells = [swell * (bool(m.ending) or old != new) for old, new in zip(before, values, strict=True)]
        paint_readouts(c, box, self._history.plan.readings, values, swells, m.ending, self._marks.picker)

    def _paint_flight(self, c: Canvas, m: Moment, spot: Spot, place: Box, label: str, is_clear: bool) -> None:
        """`is_clear` if no other draw lies above the place."""
        supply, flown = m.step.site.supply, ease(phase(m.t, LEAVES, 1))
        ceiling = c.area.y + max(spot.size, place.h) / 2
        lift = max(min(spot.y, place.cy) - 0.2 * abs(place.cx - spot.x), min(ceiling, spot.y, place.cy) - 8)

        def at(u: float) -> Point:
            across = lerp(spot.x, place.cx, (u + u * u * (3 - 2 * u)) / 2)
            return across, (1 - u) ** 3 * spot.y + 3 * u * (1 - u) * lift + u**3 * place.cy

        view, is_alone = self._shelf.views[supply.index], len(self._shelf.views) == len(self._tray.lanes) == 1
        if view.has_trail and is_alone and is_clear and not self._is_crowded and flown:
            points = (at(flown * piece / _TRAIL) for piece in range(_TRAIL + 1))
            with c.faded(1 - phase(m.ending, 0, 0.4)):
                trail = [(x, y) for x, y in points if x < place.x - 5 or y < place.y - 5]
                c.polyline(trail, c.theme.ghost, 1.8, dashed=True)
        if LEAVES < m.t < 1:
            with c.moved(*at(flown), scale=lerp(spot.size / place.h, 1, flown)):
                look = self._looks.of(supply, m.step.thing)
                paint_piece(c, look, Box.around(0, 0, place.w, place.h), label)
