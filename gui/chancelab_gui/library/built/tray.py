"""What has been drawn, in its lanes, with empty places for what is to come."""

import math
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from chancelab.building.telling import Teller
from chancelab.wording import capitalised
from chancelab_gui.drawing.kit import Box, Canvas, ease, lerp, phase
from chancelab_gui.drawing.stage import Moment
from chancelab_gui.library.built.history import History, Indices
from chancelab_gui.library.built.key import Entry, key_lines, paint_key
from chancelab_gui.library.built.lanes import MOST_BESIDE_PATH, Lane, Placed, lanes_of, named, pages_of
from chancelab_gui.library.built.looks import Looks, colours
from chancelab_gui.library.built.marks import Marks
from chancelab_gui.library.built.path import Path
from chancelab_gui.library.built.pieces import corner, paint_piece, paint_place
from chancelab_gui.library.built.sources.base import LEAVES
from chancelab_gui.library.built.words import LINE, width_of, write

_RINGED = 26
"""Smaller pieces have no room for a ring, so those that do not match are made pale instead."""


class Tray:
    def __init__(self, history: History, looks: Looks, marks: Marks) -> None:
        self._history, self._looks, self._marks = history, looks, marks
        self._teller = Teller(history.plan, history.params)
        self.lanes = lanes_of(history, looks)
        self._pages = lru_cache(maxsize=4)(partial(pages_of, self.lanes))
        self._paths = {lane: Path(history, lane) for lane in self.lanes if lane.has_path}
        self._wanted = {lane: self._first_sights(lane) for lane in self.lanes if lane.foot}

    def lane_at(self, index: int) -> Lane:
        return next((lane for lane in self.lanes if index in lane.span), self.lanes[0])

    def _first_sights(self, lane: Lane) -> tuple[Indices, Indices]:
        """The kinds that a lane waits for, and the step at which each is first seen."""
        table, by = self._history.plan.table, lane.site.action.by
        held = self._looks.amounts[lane.site.supply]
        kinds = np.fromiter(
            dict.fromkeys(table.alike(k, by) for k in held) if lane.shape == "card" else held, np.int64
        )
        indices, firsts = (
            self._history.indices((lane.site,)),
            np.full(len(table), len(self._history.steps) + 1),
        )
        np.minimum.at(firsts, self._marks.likenesses(indices, by), indices)
        return kinds, firsts[kinds]

    def paint(self, c: Canvas, box: Box, m: Moment) -> tuple[Box, str, bool] | None:
        """All but a draw on its way. Gives the latest one's place and label, and whether that is on top."""
        current, target = self.lane_at(m.at), None
        page = next(page for page in self._pages(box) if any(each.lane is current for each in page))
        for placed in page:
            lane = placed.lane
            found = self._paint_path(c, placed, m) if lane.has_path else self._paint_lane(c, placed, m)
            if lane is current and m.at >= 0:
                target = found, self._label(placed, m.at), found.y - page[0].box.y < found.h + placed.head
        return target

    def _label(self, placed: Placed, index: int) -> str:
        look = self._looks.of(placed.lane.site.supply, float(self._history.things[index]))
        return named(look.name) if placed.grid.is_named else look.short

    def _title(self, lane: Lane, m: Moment) -> str:
        action, supply, branch = lane.site
        if len(self.lanes) == 1:
            return ""
        if action.groups:
            return f"Group {branch + 1}"
        if action.kind == "if":
            assert action.match
            condition = f"If {self._teller.match(action.match)}"
            if self._history.decided(lane.site, m.at + m.t) < 0.5:
                return condition
            return f"{'Otherwise' if branch else condition}: {supply.title if lane.span else 'skipped'}"
        if action.until:
            return f"Until {self._teller.stop(action)}".replace("Until you get", "Until", 1)
        is_shared = sum(other.site.supply is supply for other in self.lanes) > 1
        return f"Step {action.index + 1}" if is_shared else supply.title

    def _paint_head(self, c: Canvas, placed: Placed, m: Moment, earlier: int, drop: float = 0) -> None:
        box, theme, is_current = placed.box, c.theme, m.at in placed.lane.span and not m.ending
        y, title = box.y + drop + LINE / 2 - 2, self._title(placed.lane, m)
        note = f"{earlier:,} earlier" * (earlier > 0)
        room = box.w - (width_of(note) + 10) * bool(note)
        if title and room > 30:
            colour = theme.ink if is_current else theme.muted
            x = box.x if note else box.cx
            write(c, x, y, title, room, 13, colour, bold=is_current, align="left" if note else "center")
        write(
            c,
            box.right if title else box.cx,
            y,
            note,
            box.w,
            colour=theme.muted,
            align="right" if title else "center",
        )

    def _paint_path(self, c: Canvas, placed: Placed, m: Moment) -> Box:
        lane, grid, path = placed.lane, placed.grid, self._paths[placed.lane]
        self._paint_head(c, placed, m, 0)
        box = placed.box.inset(0, placed.head, 0, 0)
        landed = min(max(m.at + ease(phase(m.t, LEAVES, 1)) - lane.span.start, 0), len(lane.span))
        if len(lane.span) <= min(MOST_BESIDE_PATH, grid.columns) and box.h >= 100:
            path.paint(c, box.inset(0, grid.height + 2, 0, 0), landed)
            return self._paint_pieces(c, placed, box._replace(h=grid.height), m)[0]
        path.paint(c, box, landed)
        return Box.around(*path.point(box, math.ceil(landed)), 12 * grid.width / grid.size, 12)

    def _paint_lane(self, c: Canvas, placed: Placed, m: Moment) -> Box:
        lane = placed.lane
        room = placed.box.inset(0, placed.head, 0, lane.foot)
        is_skipped = not lane.span and lane.site.action.kind == "if"
        with c.faded(1 - 0.6 * self._history.decided(lane.site, m.at + m.t) * is_skipped):
            target, earlier, slack = self._paint_pieces(c, placed, room, m)
        self._paint_head(c, placed, m, earlier)
        if lane.foot:
            self._paint_missing(c, placed.box.inset(0, 0, 0, slack), lane, m)
        return target

    def _paint_pieces(self, c: Canvas, placed: Placed, room: Box, m: Moment) -> tuple[Box, int, float]:
        """Gives the latest draw's place, how many are out of sight, and the room that is spare below."""
        lane, grid = placed.lane, placed.grid
        begun = min(max(m.at + 1 - lane.span.start, 0), len(lane.span))
        is_moving = m.at in lane.span and m.t < 1
        making = ease(phase(m.t, 0, LEAVES)) if is_moving else 1
        before, after = max(1, begun - 1), max(1, begun)
        reach = lerp(math.ceil(before / grid.columns), math.ceil(after / grid.columns), making)
        columns = min(lerp(before, after, making), grid.columns) if lane.is_open else grid.columns
        rows, scrolled = min(reach, grid.rows) if lane.is_open else grid.rows, max(0, reach - grid.rows)
        across, down = grid.width + grid.gap, grid.size + grid.gap
        left, top = room.cx - (columns - 1) * across / 2, room.cy - ((rows - 1) / 2 + scrolled) * down

        def cell(place: int) -> Box:
            row, column = divmod(place, grid.columns)
            return Box.around(left + column * across, top + row * down, grid.width, grid.size)

        first, landed = int(scrolled) * grid.columns, begun - is_moving
        last = min(after if lane.is_open else lane.places, (math.ceil(scrolled) + grid.rows) * grid.columns)
        fading = min(first + grid.columns, landed) if scrolled % 1 else first
        with c.faded(1 - 2 * (scrolled % 1)):
            self._paint_drawn(c, placed, {at: cell(at) for at in range(first, fading)}, m)
        with c.faded(making if (lane.is_open and begun > 1) or scrolled % 1 else 1):
            for place in range(landed, last):
                paint_place(c, lane.shape, cell(place))
        self._paint_drawn(c, placed, {at: cell(at) for at in range(fading, landed)}, m)
        return cell(after - 1), round(scrolled) * grid.columns, (room.h - rows * down) / 2

    def _paint_drawn(self, c: Canvas, placed: Placed, cells: dict[int, Box], m: Moment) -> None:
        lane, grid, theme = placed.lane, placed.grid, c.theme
        start, matched = lane.span.start, self._marks.matched
        picked, pad = self._marks.picked(m.at + (m.t == 1)), 0.46 * grid.gap + 0.5
        for place, cell in cells.items():
            if picked[start + place] and not (
                place % grid.columns and place - 1 in cells and picked[start + place - 1]
            ):
                end = place
                while (end + 1) % grid.columns and end + 1 in cells and picked[start + end + 1]:
                    end += 1
                band = cell._replace(w=cells[end].right - cell.x).inset(-pad, -pad)
                c.rect(band, theme.tint(theme.gold, 0.4), theme.gold, 1.5, corner(lane.shape, cell.h) + pad)
        is_sifted = grid.size < _RINGED and bool(cells) and matched[start : lane.span.stop].any()
        for place, cell in cells.items():
            index = start + place
            look = self._looks.of(lane.site.supply, float(self._history.things[index]))
            if is_sifted and not matched[index] and not picked[index]:
                look = look._replace(shade=-1)
            elif matched[index] and not picked[index] and grid.size >= _RINGED:
                hue, _, rim = colours(theme, "gold" if lane.shape == "card" else look.hue, look.shade)
                out = 0.3 * grid.gap + 0.8
                c.rect(
                    cell.inset(-out, -out),
                    None,
                    rim or hue,
                    min(2, out / 2),
                    corner(lane.shape, cell.h) + out,
                )
            paint_piece(c, look, cell, named(look.name) if grid.is_named else look.short)

    def _paint_missing(self, c: Canvas, box: Box, lane: Lane, m: Moment) -> None:
        kinds, firsts = self._wanted[lane]
        missing, theme = kinds[firsts >= m.at + (m.t == 1)], c.theme
        table, supply, y = self._history.plan.table, lane.site.supply, box.bottom - LINE / 2
        if not len(missing):
            write(c, box.cx, y, f"All {len(kinds):,} seen", box.w, 13, theme.good, bold=True)
            return
        entries = (
            Entry(None, capitalised(table.likeness(kind, lane.site.action.by)))
            if lane.shape == "card"
            else Entry.of(self._looks.of(supply, kind))
            for kind in missing[:40].tolist()
        )
        lines = key_lines(chain([Entry(None, "Still missing:")], entries), len(missing) + 1, box.w, 1)
        if lines and len(lines[0]) > min(len(missing), 2):
            paint_key(c, box, lines)
        else:
            write(c, box.cx, y, f"{len(missing):,} missing", box.w, 13, theme.muted)
