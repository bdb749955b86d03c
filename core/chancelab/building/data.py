"""Finds the columns in a pasted table or a CSV file, and writes one of them as a source's contents."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from chancelab.building.contents import as_entry, entries, read_contents
from chancelab.building.design import MAX_THINGS, one_line
from chancelab.errors import InputError
from chancelab.observed import sheet
from chancelab.observed.sheet import Cell
from chancelab.parsing import number_text, parse_number, quoted
from chancelab.wording import number, plural

_MOST_COLUMNS = 200
_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,20})?")
_MEASURED = re.compile(
    r"([$€£¥]?) ?([+\-−]?[.,]?[0-9][0-9.,/ '’\xa0\u202f]*?(?:[eE][+-]?[0-9]+)?) ?([%$€£¥]?)"
)
_ONE_NUMBER = re.compile(r"[+\-−]?[0-9]+(?:,[0-9]+)?")


class Column(NamedTuple):
    name: str
    cells: Sequence[Cell]


class Table(NamedTuple):
    """`columns` are the ways to read it, and `usual` is the place of the likeliest."""

    columns: list[Column]
    usual: int
    headed: bool


def read_table(text: str, headed: bool | None = None) -> Table:
    """Whether the first line is `headed` is guessed unless it is given. Raises `InputError`."""
    text = sheet.tidied(text)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if not lines:
        raise InputError("Paste or type some values, or open a CSV file.")
    if not lines[1:]:
        found = (re.sub(r'^"(.*)"$', r"\1", entry).replace('""', '"') for entry, _ in entries(lines[0]))
        return Table(
            [Column("All values", [Cell(each, 1, at) for at, each in enumerate(found, 1)])], 0, False
        )
    separator = sheet.separator_of(text)
    may_be_decimals = (
        separator == "," and all(map(_ONE_NUMBER.fullmatch, lines[1:])) and not sheet.is_declared(text)
    )
    if may_be_decimals and not all("," in line for line in lines):
        separator, may_be_decimals = "", False
    rows = sheet.rows_of(text, separator)
    if not separator:
        rows = [_parted_at_spaces(row[0]) for row in rows]
    if not rows:
        raise InputError("All the cells are empty.")
    headed = _is_headed(rows) if headed is None else headed
    columns = _columns(rows, headed)
    usual = next(
        (at for at, each in enumerate(columns) if _are_numbers(each.cells) and not _counts_up(each)), 0
    )
    if columns[1:]:
        usual = usual if headed or not all(_are_numbers(each.cells) for each in columns) else len(columns)
        columns.append(Column("All columns together", [cell for each in columns for cell in each.cells]))
    if may_be_decimals and not headed:
        columns.append(Column("Numbers with a decimal comma", [row[0] for row in sheet.rows_of(text, "")]))
        usual = len(columns) - 1 if re.search(",0[0-9]", text) else usual
    return Table(columns, usual, headed)


def _parted_at_spaces(cell: Cell) -> list[Cell]:
    words = cell.text.split(" ")
    if not all(_PLAIN.fullmatch(word) for word in words if word):
        return [cell]
    return [Cell(word, cell.line, at) for at, word in enumerate(filter(None, words), 1)]


def _are_numbers(cells: Sequence[Cell]) -> bool:
    return 2 * sum(bool(_MEASURED.fullmatch(cell.text)) for cell in cells[:200]) > len(cells[:200])


def _counts_up(column: Column) -> bool:
    return len(column.cells) > 2 and all(cell.text == str(at) for at, cell in enumerate(column.cells, 1))


def _is_headed(rows: list[list[Cell]]) -> bool:
    """A word stands over numbers, or one that never comes again over words that do."""
    for head in rows[0][:_MOST_COLUMNS]:
        below = [cell for row in rows[1:300] for cell in row if cell.column == head.column]
        seen = {cell.text.casefold() for cell in below}
        is_odd = _are_numbers(below) or (head.text.casefold() not in seen and 2 * len(seen) <= len(below))
        if below and is_odd and not _MEASURED.fullmatch(head.text):
            return True
    return False


def _columns(rows: list[list[Cell]], headed: bool) -> list[Column]:
    names = {cell.column: one_line(cell.text)[:40] for cell in rows[0]} if headed else {}
    cells: dict[int, list[Cell]] = {}
    for row in rows[headed:]:
        for cell in row:
            cells.setdefault(cell.column, []).append(cell)
    if not 0 < len(cells) <= _MOST_COLUMNS:
        raise InputError(
            f"A table needs values, in {_MOST_COLUMNS} columns at most, and this has {len(cells):,}."
        )
    return [Column(names.get(at) or f"Column {at}", cells[at]) for at in sorted(cells)]


def contents_text(cells: Sequence[Cell]) -> str:
    """Raises `InputError` naming a cell that is not a number among numbers. A shared $ or % is dropped."""
    if len(cells) > MAX_THINGS:
        raise InputError(f"Your data may have {MAX_THINGS:,} values at most, not {len(cells):,}.")
    found = [_MEASURED.fullmatch(cell.text) for cell in cells]
    if 2 * sum(map(bool, found)) <= len(cells):
        text = ", ".join(as_entry(cell.text) for cell in cells)
    else:
        units = Counter(each[1] + each[3] for each in found if each).most_common(1)[0][0]
        has_commas = any(each and re.search(r",(?:[0-9]{1,2}|[0-9]{4,})$|^0,", each[2]) for each in found)
        text = ", ".join(
            _number(cell, each, units, has_commas) for cell, each in zip(cells, found, strict=True)
        )
    read_contents(text, True)
    return text


def _number(cell: Cell, found: re.Match[str] | None, units: str, has_commas: bool) -> str:
    """Where some cells plainly have a decimal comma, 1,250 has one too."""
    if found and found[1] + found[3] == units:
        digits = found[2]
        if _PLAIN.fullmatch(digits):
            return digits
        try:
            is_decimal = has_commas and digits.count(",") == 1
            return number_text(
                parse_number(digits.replace(".", "").replace(",", ".") if is_decimal else digits)
            )
        except InputError as error:
            raise InputError(f"{cell.place}: {error}.") from None
    raise InputError(
        f"{cell.place}: {quoted(cell.text)} is not a number like the others. Mend it or clear it."
    )


def summary(text: str) -> str:
    """Such as "12 values, from 21 to 34". Raises `InputError`."""
    held = read_contents(text, True)
    count = plural(int(sum(each or 0 for each in held.amounts)), "value")
    numbers = [each / held.scale for each in held.things if isinstance(each, int)]
    if numbers and len(numbers) == len(held.things):
        return f"{count}, from {number(min(numbers), 4)} to {number(max(numbers), 4)}"
    return f"{count} of {plural(len(held.things), 'kind')}"
