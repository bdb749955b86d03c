"""The stage of a built experiment: its sources, what has been drawn from them, and its running measures."""

from chancelab.building.telling import drawn_noun
from chancelab_gui.drawing.kit import Box, Canvas, phase
from chancelab_gui.drawing.stage import Moment, Poster, Stage
from chancelab_gui.library.built.flight import paint_flight
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.layout import layout_of
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.marks import Marks
from chancelab_gui.library.built.readouts import paint_readouts
from chancelab_gui.library.built.shelf import Shelf
from chancelab_gui.library.built.tray import Tray

_TOLD = 0.6
"""How far a step has come when the measures take it in, as its caption does."""


class BuiltStage(Stage):
    smallest, largest = (420.0, 200.0), (840.0, 460.0)
    poster = Poster(at=0.8)

    def prepare(self) -> None:
        self._history = history = History(self.replay)
        self._looks, self._marks = Looks(history.plan, self.p), Marks(history)
        self._shelf, self._tray = Shelf(history, self._looks), Tray(history, self._looks, self._marks)
        lanes = self._tray.lanes
        places = sum(lane.places for lane in lanes)
        self._is_crowded = len(lanes) > 2 or places > 9 or any(lane.has_path for lane in lanes)
        pace = 1.9 if len(self.steps) <= 6 else 1.4 if len(self.steps) <= 12 else 1.0
        self._paces = [0.8 if site.action.groups else pace for site in history.plan.sites]

    def seconds(self, index: int) -> float:
        pace: float = self._paces[self.steps[index].at]
        return pace

    def place(self, m: Moment) -> str:
        if m.step is None:
            return ""
        lane, actions = self._tray.lane_at(m.at), self._history.plan.actions
        action, supply, branch = lane.site
        parts = [f"step {action.index + 1}"] if len(actions) > 1 else []
        parts += [f"group {branch + 1}"] if action.groups else []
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
            has_trail = plan.supplies[0].kind == "bag" and len(plan.supplies) == 1 and not self._is_crowded
            paint_flight(c, m, spot, target, has_trail and layout.draws.x > layout.sources.right)

    def _paint_measures(self, c: Canvas, box: Box, m: Moment) -> None:
        done = m.at + (m.t >= _TOLD) + (m.ending > 0)
        values, before = self.so_far(done), self.so_far(done - 1)
        swell = phase(m.ending, 0, 0.6) if m.ending else phase(m.t, _TOLD, 1)
        swells = [swell * (bool(m.ending) or old != new) for old, new in zip(before, values, strict=True)]
        paint_readouts(c, box, self._history.plan.readings, values, swells, m.ending, self._marks.picker)
