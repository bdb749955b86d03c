"""What has been drawn, in its lanes, with empty places for what is to come."""

import math
from functools import lru_cache, partial

from chancelab.building.telling import Teller, value_text
from chancelab_gui.drawing.kit import Box, Canvas, clamp, ease, phase
from chancelab_gui.drawing.measuring import width_of
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.library.built.flight import Target
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.lanes import Lane, Placed, lanes_of, pages_of
from chancelab_gui.library.built.laying import Laying
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.marks import Marks
from chancelab_gui.library.built.missing import Missing
from chancelab_gui.library.built.path import Path
from chancelab_gui.library.built.sources.base import LEAVES
from chancelab_gui.library.built.words import LINE, fitting, write


class Tray:
    def __init__(self, history: History, looks: Looks, marks: Marks) -> None:
        self._history, self._laying = history, Laying(history, looks, marks)
        self._teller = Teller(history.plan, history.params)
        self.lanes = lanes_of(history, looks)
        self._pages = lru_cache(maxsize=4)(partial(pages_of, self.lanes))
        self._paths = {lane: Path(history, lane) for lane in self.lanes if lane.has_path}
        self._missing = {lane: Missing(history, looks, lane) for lane in self.lanes if lane.foot}

    def lane_at(self, index: int) -> Lane:
        return next((lane for lane in self.lanes if index in lane.span), self.lanes[0])

    def paint(self, c: Canvas, box: Box, m: Moment) -> Target | None:
        """All but a draw on its way. Gives where the latest one goes."""
        current, target = self.lane_at(m.at), None
        page = next(page for page in self._pages(box) if any(each.lane is current for each in page))
        for placed in page:
            lane = placed.lane
            place = self._paint_path(c, placed, m) if lane.has_path else self._paint_lane(c, placed, m)
            if lane is current and m.at >= 0:
                is_clear = len(self.lanes) == 1 and m.at - lane.span.start < placed.grid.columns
                target = Target(*self._laying.piece(placed, m.at), place, is_clear)
        return target

    def _titles(self, lane: Lane, m: Moment) -> list[str]:
        """From the fullest to the briefest."""
        action, supply, branch = lane.site
        step = f"Step {action.index + 1}"
        if len(self.lanes) == 1:
            return [""]
        if action.groups:
            group, mean = f"Group {branch + 1}", self._mean(lane, m)
            return [f"{group}: mean {mean}", f"Mean {mean}", group] if mean else [group]
        if action.kind == "if":
            assert action.match
            condition = f"If {self._teller.match(action.match)}"
            if self._history.decided(lane.site, m.at + m.t) < 0.5:
                return [condition, step]
            way, taken = "Otherwise" if branch else condition, supply.title if lane.span else "skipped"
            return [f"{way}: {taken}", *([taken, way] if lane.span else ["Skipped"]), step]
        if action.until:
            return [f"Until {self._teller.stop(action).removeprefix('you get ')}", step]
        is_shared = sum(other.site.supply is supply for other in self.lanes) > 1
        return [step] if is_shared else [supply.title, step]

    def _mean(self, lane: Lane, m: Moment) -> str:
        """That of a group which has been dealt, if a measure compares it with another's."""
        gaps = [
            each for each in self._history.plan.readings if each.kind == "gap" and lane.site in each.sites
        ]
        if not gaps or not lane.span or len(lane.span) < lane.places or m.at + m.t < lane.span.stop:
            return ""
        return value_text(gaps[0], float(self._history.values(lane.site).mean()))

    def _paint_head(self, c: Canvas, placed: Placed, m: Moment, earlier: int) -> None:
        box, theme, is_current = placed.box, c.theme, m.at in placed.lane.span and not m.ending
        y = box.y + LINE / 2 - 2
        colour, note = theme.ink if is_current else theme.muted, f"{earlier:,} earlier"
        room = box.w - width_of(note) - 8
        title = fitting(self._titles(placed.lane, m), room if earlier else box.w)
        if not earlier:
            write(c, box.cx, y, title, box.w, 13, colour, bold=is_current)
        elif title and room >= width_of(title, bold=True):
            write(c, box.x, y, title, room, 13, colour, bold=is_current, align="left")
            write(c, box.right, y, note, box.w, colour=theme.muted, align="right")
        else:
            write(c, box.cx, y, note, box.w, colour=theme.muted)

    def _paint_path(self, c: Canvas, placed: Placed, m: Moment) -> Box:
        """With its draws above it, if they are few."""
        lane, grid, path = placed.lane, placed.grid, self._paths[placed.lane]
        self._paint_head(c, placed, m, 0)
        box = placed.box.inset(0, placed.head, 0, 0)
        landed = clamp(m.at + ease(phase(m.t, LEAVES, 1)) - lane.span.start, 0, len(lane.span))
        if len(lane.span) <= grid.columns and box.h >= 110:
            path.paint(c, box.inset(0, grid.height + 2, 0, 0), landed)
            return self._laying.paint(c, placed, box._replace(h=grid.height), m).place
        path.paint(c, box, landed)
        return Box.around(*path.point(box, math.ceil(landed)), 16 * grid.width / grid.size, 16)

    def _paint_lane(self, c: Canvas, placed: Placed, m: Moment) -> Box:
        lane = placed.lane
        is_skipped = not lane.span and lane.site.action.kind == "if"
        with c.faded(1 - 0.6 * self._history.decided(lane.site, m.at + m.t) * is_skipped):
            laid = self._laying.paint(c, placed, placed.box.inset(0, placed.head, 0, lane.foot), m)
        self._paint_head(c, placed, m, laid.earlier)
        if lane.foot:
            self._missing[lane].paint(c, placed.box.inset(0, 0, 0, laid.spare), m.at + (m.t == 1))
        return laid.place
