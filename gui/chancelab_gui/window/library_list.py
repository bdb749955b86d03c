"""The searchable list of puzzles in the sidebar, in groups that fold."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from chancelab.model.puzzle import Entry
from chancelab.sources.search import best_match, matching
from chancelab_gui.state.settings import Settings
from chancelab_gui.widgets.basics import column, row
from chancelab_gui.widgets.slot import Slot
from chancelab_gui.window.folding_list import (
    ROW_HEIGHT,
    FoldingList,
    Heading,
    set_heading,
    set_notice,
    set_plain,
)

_SETTING = "folded_groups"
_FOLDED_AT_FIRST = ("Classroom", "Digital Dice", "Examples")


class _Row(NamedTuple):
    """A puzzle, or with no `entry` the heading of its group."""

    group: str
    entry: Entry | None = None

    @property
    def key(self) -> tuple[str, str]:
        """What stays the same through an edit, which may change a ref."""
        return self.group, self.entry.id if self.entry else ""


def _grouped(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.group, []).append(entry)
    return groups


class LibraryList(QWidget):
    """`tools` is beside the search field, and `foot` under the list."""

    chosen = Signal(str)
    """Carries the `ref` of an entry."""

    offered = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._settings = settings
        saved: list[object] = settings.get(_SETTING, [*_FOLDED_AT_FIRST])
        self._folded = {group for group in saved if isinstance(group, str)}
        self._folded_in_search: set[str] = set()
        self._found: dict[str, list[Entry]] = {}
        self._rows: list[_Row] = []
        self._on_show = self._selected = ""  # They differ while a file loads, or if it fails to.
        self._revealed: tuple[str, str] | None = None
        self.search = QLineEdit(placeholderText="Find a puzzle")
        self.search.setProperty("role", "search")
        self.search.setAccessibleName("Find a puzzle")
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._open_best)
        self.list = FoldingList()
        self.list.setAccessibleName("Puzzles")
        self.list.currentRowChanged.connect(self._choose)
        self.list.toggled.connect(self._toggle)
        self.chosen.connect(self._follow_choice)
        self.tools = Slot(row((self.search, 1), margins=(14, 0)), self.search)
        self.foot = Slot(row(margins=(18, 0, 14, 0)), self.list)
        rows = row(self.list, margins=(9, 0, 4, 0))
        self.setLayout(column(self.tools.layout, rows, self.foot.layout, gap=2, margins=(0, 0, 0, 2)))

    @property
    def calm_height(self) -> int:
        """The height that shows the first group and every heading."""
        groups = _grouped(self.entries)
        rows = len(groups) + len(next(iter(groups.values()), ()))
        return self.sizeHint().height() - self.list.sizeHint().height() + rows * ROW_HEIGHT

    def offer(self, entries: Sequence[Entry]) -> None:
        """List these. The row at the top stays there."""
        at = self.list.indexAt(self.list.viewport().rect().topLeft()).row()
        top = self._rows[at].key if 0 <= at < len(self._rows) else None
        self.entries = entries
        self._fill()
        if (place := self._place_of(top)) is not None:
            self.list.scrollToItem(self.list.item(place), QListWidget.ScrollHint.PositionAtTop)
        self._reveal()
        self.offered.emit()

    def select(self, ref: str) -> None:
        """Mark the puzzle on show. If it is another than before, its group unfolds."""
        if not ref == self._on_show == self._selected:
            self._on_show = self._selected = ref
            self._dress()
            self._reveal()

    @property
    def _shut(self) -> set[str]:
        """The groups that are folded now. A search starts with none, and leaves the usual ones alone."""
        return self._folded_in_search if self.search.text().strip() else self._folded

    def _place_of(self, key: tuple[str, str] | None) -> int | None:
        return next((place for place, each in enumerate(self._rows) if each.key == key), None)

    def _fill(self) -> None:
        self._found = _grouped(matching(self.entries, self.search.text()))
        self._dress()

    def _dress(self, cursor: int | None = None) -> None:
        """Bring the rows up to date. The keyboard's place goes to `cursor`, or else to the selected puzzle.

        Folded rows are left out, as Qt scrolls wrongly past hidden ones.
        """
        self._rows = [
            _Row(group, entry)
            for group, entries in self._found.items()
            for entry in (None, *(() if group in self._shut else entries))
        ]
        self.list.set_length(max(len(self._rows), 1))
        if not self._rows:
            set_notice(self.list.item(0), "No puzzle matches")
        selected = None
        for place, (group, entry) in enumerate(self._rows):
            item, members = self.list.item(place), self._found[group]
            if entry:
                set_plain(item, f"{entry.number}  {entry.title}".strip(), entry.ref == self._on_show)
                selected = place if entry.ref == self._selected else selected
            else:
                folded = group in self._shut
                marked = folded and any(each.ref == self._selected for each in members)
                set_heading(item, Heading(group, len(members), folded, marked))
                cursor = place if marked and cursor is None else cursor
        self.list.put_marks(selected, selected if cursor is None else cursor)

    def _reveal(self) -> None:
        """Bring the selected puzzle into sight, once."""
        entry = next((entry for entry in self.entries if entry.ref == self._selected), None)
        if entry is None or (key := _Row(entry.group, entry).key) == self._revealed:
            return
        self._revealed = key
        self._folded.discard(entry.group)
        self._folded_in_search.discard(entry.group)
        self._remember()
        self._dress()
        self.list.scrollTo(self.list.currentIndex())

    def _remember(self) -> None:
        if set(map(str, self._settings.get(_SETTING, [*_FOLDED_AT_FIRST]))) != self._folded:
            self._settings.set(_SETTING, sorted(self._folded))

    def _toggle(self, place: int) -> None:
        group = self._rows[place].group
        self._shut.symmetric_difference_update({group})
        self._remember()
        self._dress(place)
        if group not in self._shut:
            last = max(at for at, each in enumerate(self._rows) if each.group == group)
            self.list.scrollToItem(self.list.item(last))
        self.list.scrollToItem(self.list.item(place))

    def _search(self) -> None:
        self._folded_in_search.clear()
        self._fill()
        self.list.scrollToTop()
        if not self.search.text().strip():
            self.list.scrollTo(self.list.currentIndex())

    def _choose(self, place: int) -> None:
        entry = self._rows[place].entry if 0 <= place < len(self._rows) else None
        if entry and entry.ref != self._selected:
            self.chosen.emit(entry.ref)

    def _follow_choice(self, ref: str) -> None:
        self._selected, self._revealed = ref, None
        self._reveal()

    def _open_best(self) -> None:
        query = self.search.text()
        if found := matching(self.entries, query):
            self.search.clear()
            self.search.clearFocus()
            self.chosen.emit(best_match(found, query).ref)
