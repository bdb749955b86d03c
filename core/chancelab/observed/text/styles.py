"""The ways to take a text's commas and points: between numbers, or within them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chancelab.model.measures import Measure, is_whole
from chancelab.observed import sheet
from chancelab.observed.text.cells import Cells, words_of
from chancelab.observed.text.headings import COUNT_HEADER, heading_of
from chancelab.observed.text.numerals import (
    COMMA_DECIMAL,
    EITHER,
    PLAIN,
    THOUSANDS,
    has_decimal_commas,
    number_of,
)
from chancelab.observed.text.quoting import excerpt
from chancelab.observed.text.rows import Rows, rows_in


class _Style(NamedTuple):
    """One way to take the commas and points."""

    key: str
    label: str
    note: str = ""


def styles_of(text: str, measure: Measure, label: str) -> Iterator[tuple[_Style, Rows, Cells]]:
    """The rows under each sensible reading of the commas and points, the likeliest first."""
    text = sheet.kept_whole(text, [*words_of(measure), label.strip()])
    cells = Cells(measure, label)
    splits = _splits(text, cells)
    for index, (separator, style) in enumerate(splits):
        rows = rows_in(text, separator, cells)
        style = style._replace(note=style.note + _spacing_note(text, rows, cells))
        may_be_unsure = not cells.words and re.search(r"[.,][0-9]{3}(?![0-9])", text)
        texts = list(dict.fromkeys(cell.text for row in rows for cell in row)) if may_be_unsure else []
        texts = [side for t in texts if "," in t or "." in t for side in (cells.pair(t) or [t])[:1]]
        unsure = [each for each in texts if EITHER.fullmatch(each)]
        if not unsure:
            yield style, rows, cells
            continue
        example = next((each for each in unsure if "," in each), unsure[0])
        points = any("." in t and PLAIN.fullmatch(t) and not EITHER.fullmatch(t) for t in texts)
        commas = has_decimal_commas(texts)
        if points or commas:
            comma = commas and ("," in example or not points)
        elif is_whole(measure):
            # Where every number ends in three zeros, a spreadsheet is showing three decimal places.
            padded = len(unsure) > 2 and all(each.endswith(".000") for each in unsure)
            comma = "." in example and not padded
        else:
            comma = "," in example and separator != "," and not all(t.endswith(",000") for t in unsure)
        if "." in example and not comma and not is_whole(measure) and separator != ";":
            yield style, rows, cells
            continue
        for each in (comma, not comma)[: 1 if index else 2]:
            meaning = f"{excerpt(example)} as {number_of(example, each):.10g}"
            key = style.key if index else "decimal-comma" if each else "decimal-point"
            other = _Style(key, f"with {meaning}", f"{style.note} Read {meaning}.")
            yield other, rows, Cells(measure, label, each)


def _spacing_note(text: str, rows: Rows, cells: Cells) -> str:
    """A space may have parted one number, or joined two."""
    texts = [cell.text for row in rows for cell in row]
    mixed = re.search(r"(?<![\w/.,])[1-9][0-9]{0,9} ([0-9]/[0-9]+)", text) if "/" in text else None
    if mixed and mixed[1] in texts and cells.reads(mixed[1]):
        return f" {excerpt(mixed[0])} is two numbers."
    joined = (each for each in texts if " " in each and re.search("[0-9] [1-9]", each))
    example = next((each for each in joined if cells.number(each) is not None), "")
    return f" {excerpt(example)} is one number." if example else ""


def _splits(text: str, cells: Cells) -> list[tuple[str, _Style]]:
    """The separators to try. Commas between digits may part two numbers or lie within one."""
    separator = sheet.separator_of(text)
    only = [(separator, _Style("", ""))]
    if separator != "," or cells.words or sheet.is_declared(text):
        return only
    bare = sheet.unquoted(text)
    runs = [run for each in re.split(r"[\s:×]+|(?<=[0-9])x", bare) if "," in (run := each.rstrip(","))]
    numbers = [run for run in runs if COMMA_DECIMAL.fullmatch(run) or THOUSANDS.fullmatch(run)]
    lines = bare.strip().split("\n")
    if 2 * len(numbers) <= len(runs) - (len(lines) > 1) or not numbers:
        return only
    example = excerpt(numbers[0])
    apart = ",", _Style("apart", "with commas between numbers", f" Commas separate numbers, as in {example}.")
    within = "", _Style("within", "with commas inside numbers", f" {example} is one number.")
    first = next((line for line in lines if "," in line), "")
    if re.search(r'[^\W\d_]{2}|"|^[^\W\d]', first) and not re.search("[0-9],[0-9]", first):
        headers = [heading_of(each) for each in first.split(",")]
        if ", " not in first:
            return only
        if any(map(COUNT_HEADER.fullmatch, headers)) or headers[-1] in cells.titles:
            return [apart, within]
    if any(re.search(",0[0-9]", each) for each in numbers):
        return [within, apart]
    if is_whole(cells.measure):
        grouped = len(bare.split()) > 1 and all(map(THOUSANDS.fullmatch, runs))
        stray = 2 * len(runs) < len(lines) == len(bare.split())
        return [within, apart] if grouped or stray else [apart, within]
    several = any("." in run and not THOUSANDS.fullmatch(run) and run not in numbers for run in runs[:50])
    return [apart, within] if several or (len(runs) == 1 and runs[0].count(",") > 1) else [within, apart]
