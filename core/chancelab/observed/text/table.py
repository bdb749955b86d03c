"""Tells the results in some rows from their titles, header and totals."""

import re
from collections.abc import Sequence

from chancelab.observed.sheet import Cell
from chancelab.observed.text.cells import Cells, folded
from chancelab.observed.text.headings import COUNT_HEADER, INDEX_HEADER, SUMMARY, VALUE_HEADER, heading_of
from chancelab.observed.text.quoting import excerpt
from chancelab.observed.text.rows import Rows

MOST_COLUMNS = 40
_MOST_TITLES = 6


class Table:
    """Rows sorted into titles, a header, results and totals. Lying `sideways`, its columns are lines."""

    def __init__(self, rows: Rows, cells: Cells, sideways: bool = False, headed: bool = True) -> None:
        self.cells, self.sideways = cells, sideways
        self.noun = "line" if sideways else "column"
        start = self._start(rows) if headed else 0
        self.titles = rows[: max(0, start - 1)]
        self.header = {self.key(cell): cell.text for cell in rows[start - 1]} if start else {}
        self.body: Rows = []
        self.totals: Rows = []
        # Max is a pupil, unless Min is there too.
        ends = {"min", "max"} if {"min", "max"} <= {row[0].text.lower() for row in rows[-9:]} else set()
        for row in rows[start:]:
            first = row[0].text
            is_label = first[0].isalpha() and not cells.reads(first)
            is_total = is_label and (first.lower() in ends or SUMMARY.fullmatch(heading_of(first)))
            is_total = is_total and (self.body or not cells.is_title(first)) and len(rows) > 1
            (self.totals if is_total else self.body).append(row)
        columns: dict[int, list[str]] = {key: [] for key in self.header}
        for row in self.body:
            for cell in row:
                columns.setdefault(self.key(cell), []).append(cell.text)
        if len(self.header) == 1 and sum(map(bool, columns.values())) > 1 and not sideways:
            self.titles, self.header = rows[:start], {}
        self.headings = {key: heading_of(text) for key, text in self.header.items()}
        kept = (key for key in columns if columns[key] or self.is_named(key) or self.is_(key, COUNT_HEADER))
        self.columns = {key: columns[key] for key in sorted(kept)}

    def key(self, cell: Cell) -> int:
        return cell.line if self.sideways else cell.column

    def _start(self, rows: Rows) -> int:
        """How many rows come before the results."""
        cells, start = self.cells, 0
        for at, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
            if len(row) > 10 * MOST_COLUMNS and not self._numbers_columns(row, rows[at + 1]):
                break
            if self._is_header(row, rows[at + 1 : at + 30]):
                return at + 1
            texts = [cell.text for cell in row]
            if any(map(cells.holds_data, texts)):
                if cells.holds_data(texts[0]):
                    break
                if len(rows[at + 1]) >= len(row) and not self._names_measure(rows[at + 1]):
                    break
            elif start == at and any(map(cells.is_label, texts)):
                # Under a header, a pupil with no result is no second header.
                if at and len(row) < len(rows[at - 1]):
                    break
                start = at + 1
        below = (cell.text for row in rows[start : start + 200] for cell in row)
        if (
            len(rows) == 1
            and self._names_measure(rows[0])
            and not any(cells.holds_data(c.text) for c in rows[0])
        ):
            return 1
        return start if any(map(cells.holds_data, below)) else 0

    def _names_measure(self, row: list[Cell]) -> bool:
        return any(self.cells.is_title(cell.text) and not self.cells.reads(cell.text) for cell in row[:99])

    def _numbers_columns(self, row: list[Cell], following: list[Cell]) -> bool:
        """As "Pupil 1 2 3" does, or "1 2 3" with an empty corner over the names."""
        texts = [cell.text for cell in row]
        corner = self.key(row[0]) > self.key(following[0])
        if self.sideways or not (corner or INDEX_HEADER.fullmatch(heading_of(texts[0]))):
            return False
        numbers = [text for text in texts[not corner :] if not SUMMARY.fullmatch(heading_of(text))]
        return len(numbers) > 1 and runs_up(numbers) and self.cells.is_label(following[0].text)

    def _is_header(self, row: list[Cell], below: Rows) -> bool:
        """Whether the row is surely the header, even if some of it could be read as results."""
        cells = self.cells
        if self._numbers_columns(row, below[0]):
            return True
        if 2 * sum(cells.number(cell.text) is not None for cell in row) >= len(row):
            return False
        sure = False
        for cell in row:
            is_title, heading = cells.is_title(cell.text), heading_of(cell.text)
            known = is_title or COUNT_HEADER.fullmatch(heading) or VALUE_HEADER.fullmatch(heading)
            if not known and not cells.is_word(cell.text):
                continue
            under = [each.text for line in below for each in line if self.key(each) == self.key(cell)]
            if not cells.is_word(cell.text):
                sure = sure or (any(map(cells.holds_data, under[:3])) and not self._names_measure(below[0]))
            elif any(folded(text) in cells.own if is_title else cells.is_word(text) for text in under):
                return False
            elif is_title and under and all(map(cells.reads, under)):
                sure = sure or all(folded(each.text) not in cells.own for each in row if each != cell)
        if sure:
            return True
        return len(row) > 1 and row[0].text == "trial" and below[0][0].text == "1"

    def is_named(self, key: int) -> bool:
        return self.headings.get(key) in self.cells.titles

    def has_named(self) -> bool:
        return any(map(self.is_named, self.header))

    def has_counts(self) -> bool:
        return any(self.is_(key, COUNT_HEADER) for key in self.header)

    def is_(self, key: int, kind: re.Pattern[str]) -> bool:
        return bool(kind.fullmatch(re.sub(r"-?\(.*\)$", "", self.headings.get(key, ""))))

    def name(self, key: int) -> str:
        return f"{self.noun} {excerpt(self.header[key]) if key in self.header else key}"

    def holds_results(self, key: int) -> bool:
        """False for pupils' names, remarks, and whatever a header shows to be something else."""
        cells, texts = self.cells, self.columns[key][:50]
        if self.is_named(key):
            return True
        if self.is_(key, INDEX_HEADER):
            return False
        if key in self.header:
            return 3 * sum(map(cells.reads, texts)) >= len(texts)
        return len(texts) < 2 or 3 * sum(map(cells.is_label, texts[:12])) <= 2 * len(texts[:12])

    def holds_counts(self, key: int) -> bool:
        texts = self.columns[key][:50]
        if any(map(self.cells.is_word, texts)):
            return False
        return 2 * sum(self.cells.count(text) is not None for text in texts) >= len(texts)


def runs_up(texts: Sequence[str]) -> bool:
    return all(text.rstrip(".)") == str(number) for number, text in enumerate(texts, 1))
