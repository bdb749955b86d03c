"""From text to rows of cells, where spaces may part values too."""

import re
from typing import TypeAlias

from chancelab.observed import sheet
from chancelab.observed.sheet import Cell
from chancelab.observed.text.cells import SIMPLE_PAIR, Cells, without_quotes

Rows: TypeAlias = list[list[Cell]]

_GAP = re.compile(r"\s|,(?![0-9])|(?<![0-9]),")
_WITHIN_NUMBER = r"(?<=[0-9])(?:,(?=[0-9])|[\xa0\u202f\u2009](?=[0-9]{3}\b)| (?=0[0-9]{2}\b))"
_ATOM = rf'(?:"[^"]*"|[^\s,]|{_WITHIN_NUMBER})++'
_JOINT = r"(?<=[:×/])\s++|\s++(?=[:×/%]|[xX][0-9])|\s++[xX]\s++(?=\S)|(?<=[0-9][xX])\s++"
_TOKEN = re.compile(rf"{_ATOM}(?:(?:{_JOINT}){_ATOM})*+")


def rows_in(text: str, separator: str, cells: Cells) -> Rows:
    """As a spreadsheet has them, but where values were typed with spaces between, those part them too."""
    rows = sheet.rows_of(text, separator)
    if rows and (not separator or not cells.is_label(sheet.shown(rows[0][0].text)) or len(rows) == 1):
        lines = text.split("\n")
        typed = [_typed(row, lines[row[0].line - 1], separator, cells) for row in rows]
        sheet.check_size(sum(map(len, typed)))
        rows = [row for row in typed if row] if separator else _with_phrases(typed, lines, cells)
    if text.isascii():
        return rows
    return [[Cell(sheet.shown(cell.text), cell.line, cell.column) for cell in row] for row in rows]


def _typed(row: list[Cell], line: str, separator: str, cells: Cells) -> list[Cell]:
    if separator == "\t" or not _GAP.search(line) or (len(row) == 1 and SIMPLE_PAIR.fullmatch(line)):
        return row
    found: list[Cell] = []
    added = 0
    for cell in row:
        parts = [cell.text]
        if _GAP.search(cell.text) and f'"{cell.text}"' not in line[:2000]:
            parts = _TOKEN.findall(cell.text)
            sheet.check_size(len(found) + len(parts))
            parts = (
                [without_quotes(part) for part in parts] if '"' in cell.text or "“" in cell.text else parts
            )
            if separator and not any(cells.holds_data(sheet.shown(part)) for part in parts):
                parts = [cell.text]
        found += [Cell(part, cell.line, cell.column + added + at) for at, part in enumerate(parts)]
        added += len(parts) - 1
    return found


def _with_phrases(rows: Rows, lines: list[str], cells: Cells) -> Rows:
    """Rows that were split at spaces, with the words of a name or a title put together again."""

    def is_plain_word(cell: Cell) -> bool:
        return cell.text[0].isalpha() and not cells.holds_data(sheet.shown(cell.text))

    rows = [row for row in rows if row]
    joined = []
    for row in rows:
        lead = next((at for at, cell in enumerate(row) if not is_plain_word(cell)), len(row))
        if lead > 1:
            texts = [" ".join(cell.text for cell in row[:lead]), *(cell.text for cell in row[lead:])]
            row = [Cell(text, row[0].line, column) for column, text in enumerate(texts, 1)]
        joined.append(row)
    if len(rows) > 1 and is_plain_word(rows[0][0]) and not is_plain_word(rows[1][0]):
        if len(rows[0]) == len(joined[1]) and all(map(is_plain_word, rows[0])):
            joined[0] = rows[0]
        elif not cells.words and (
            (len(joined[0]) < 3 and all(len(row) == 1 for row in joined[1:])) or is_plain_word(rows[0][-1])
        ):
            joined[0] = [rows[0][0]._replace(text=lines[rows[0][0].line - 1].strip())]
    elif len(rows) > 1 and len(rows[0]) == len(joined[1]) and all(map(is_plain_word, rows[0])):
        joined[0] = rows[0]
    return joined
