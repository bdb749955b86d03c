"""What a step that waits for every kind has yet to see."""

import numpy as np

from chancelab.wording import capitalised
from chancelab_gui.drawing.kit import Box, Canvas
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.key import Entry, key_lines, paint_key
from chancelab_gui.library.built.lanes import Lane
from chancelab_gui.library.built.looks import Looks
from chancelab_gui.library.built.words import LINE, write

_MOST_LISTED = 24


class Missing:
    def __init__(self, history: History, looks: Looks, lane: Lane) -> None:
        self._table, self._looks, self._site = history.plan.table, looks, lane.site
        by, indices = lane.site.action.by, history.indices((lane.site,))
        self._kinds = np.unique(history.alike(by)[list(looks.amounts[lane.site.supply])])
        firsts = np.full(len(self._table), len(history.steps) + 1)
        np.minimum.at(firsts, history.alike(by)[history.kinds(indices)], indices)
        self._first_seen = firsts[self._kinds]

    def _entry(self, kind: int) -> Entry:
        if self._site.supply.kind == "cards":
            return Entry(None, capitalised(self._table.likeness(kind, self._site.action.by)))
        return Entry.of(self._looks.of(self._site.supply, kind))

    def paint(self, c: Canvas, box: Box, done: int) -> None:
        """Along the foot of `box`."""
        missing, y = self._kinds[self._first_seen >= done], box.bottom - LINE / 2
        if not len(missing):
            write(c, box.cx, y, f"All {len(self._kinds):,} seen", box.w, 13, c.theme.good, bold=True)
            return
        entries = [Entry(None, "Still missing:"), *map(self._entry, missing[:_MOST_LISTED].tolist())]
        lines = key_lines(entries, len(missing) + 1, box.w, 1)
        if lines and len(lines[0]) > min(len(missing), 2) and lines[0][1].name[:1] != "+":
            paint_key(c, box, lines)
        else:
            write(c, box.cx, y, f"{len(missing):,} missing", box.w, 13, c.theme.muted)
