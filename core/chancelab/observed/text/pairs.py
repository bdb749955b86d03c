"""Rows that list pairs, such as "3: 7", as two columns."""

from collections.abc import Sequence

from chancelab.observed.sheet import Cell
from chancelab.observed.text.cells import Cells
from chancelab.observed.text.headings import SUMMARY, heading_of
from chancelab.observed.text.rows import Rows


def unpaired(rows: Rows, cells: Cells) -> tuple[Rows, bool]:
    """A list of pairs such as "3: 7" or "Heads 7" as two columns, and whether it was one."""
    table: Rows = []
    for row in rows:
        texts = [cell.text for cell in row]
        pairs: Sequence[tuple[str, str] | None] = (
            [*map(cells.pair, texts)] if cells.pair(texts[0]) else [None]
        )
        if len(row) == 2 and texts[0].endswith(":") and len(texts[0]) > 1:
            pairs = [(texts[0][:-1].strip(), texts[1])]
        elif cells.words and len(row) % 2 == 0 and len(row) > 2:
            for names, counts in ((texts[::2], texts[1::2]), (texts[1::2], texts[::2])):
                if all(map(cells.is_word, names)) and all(map(str.isdigit, counts)):
                    pairs = list(zip(names, counts, strict=True))
        if all(pair and (cells.reads(pair[0]) or not cells.is_title(pair[0])) for pair in pairs):
            for at, pair in enumerate(pairs):
                table.append([_Side(text, row[0].line, n, at + 1) for n, text in enumerate(pair or (), 1)])
        elif not table or not isinstance(table[-1][0], _Side):
            if any(map(cells.holds_data, texts)):
                break
            table.append(row)
        elif SUMMARY.fullmatch(heading_of(texts[0])):
            table.append(row)
        else:
            break
    else:
        if any(isinstance(row[0], _Side) for row in table):
            return table, True
    return [_without_colon(row, cells) for row in rows], False


class _Side(Cell):
    """Half of a pair. Its column is 1 or 2, but its place is that of the pair on its line."""

    entry: int

    def __new__(cls, text: str, line: int, column: int, entry: int) -> "_Side":
        side = super().__new__(cls, text, line, column)
        side.entry = entry
        return side

    @property
    def place(self) -> str:
        return Cell(self.text, self.line, self.entry).place


def _without_colon(row: list[Cell], cells: Cells) -> list[Cell]:
    """In "Ann: 3 4 4" the colon makes no pair."""
    pair = cells.pair(row[0].text) if ":" in row[0].text else None
    if not pair or not cells.is_data(pair[1]) or not cells.is_label(pair[0]):
        return row
    if any(cells.pair(cell.text) for cell in row[1:]):
        return row
    rest = [cell._replace(column=cell.column + 1) for cell in [row[0]._replace(text=pair[1]), *row[1:]]]
    return [row[0]._replace(text=pair[0] + ":"), *rest]
