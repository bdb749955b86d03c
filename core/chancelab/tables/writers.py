"""Tables as text. Numbers keep every digit, and words can never turn into formulas or markup."""

import csv
import io
import json
import re
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path

from chancelab.disk.saving import save_bytes
from chancelab.errors import InputError
from chancelab.tables.table import Cell, Table

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")

_LATEX = {letter: "\\" + letter for letter in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≈": r"$\approx$",
    "π": r"$\pi$",
}


def _plain(value: Cell) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def spreadsheet_text(value: Cell) -> str:
    """Words that a spreadsheet would run as a formula get an apostrophe in front."""
    return "'" + value if isinstance(value, str) and _FORMULA.match(value) else _plain(value)


def spreadsheet_encoding(text: str) -> str:
    """Excel reads UTF-8 only after a byte-order mark, which other readers are better off without."""
    return "utf-8" if text.isascii() else "utf-8-sig"


def _delimited(table: Table, dialect: str) -> str:
    text = io.StringIO()
    csv.writer(text, dialect).writerows(map(spreadsheet_text, row) for row in (table.columns, *table.rows))
    return text.getvalue()


def to_csv(table: Table) -> str:
    return _delimited(table, "excel")


def to_tsv(table: Table) -> str:
    """The form that pastes into a spreadsheet."""
    return _delimited(table, "excel-tab")


def to_json(table: Table) -> str:
    """One object with `title`, `columns` and `rows`, a row to a line."""
    title, columns = json.dumps(table.title), json.dumps(table.columns)
    rows = ",".join(f"\n    {json.dumps(row, allow_nan=False)}" for row in table.rows)
    return f'{{\n  "title": {title},\n  "columns": {columns},\n  "rows": [{rows}\n  ]\n}}\n'


def _numeric_columns(table: Table) -> list[bool]:
    return [not any(isinstance(row[i], str | bool) for row in table.rows) for i in range(len(table.columns))]


def _markdown(value: Cell) -> str:
    if not isinstance(value, str):
        return _plain(value)
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", " ".join(value.split()))


def to_markdown(table: Table) -> str:
    right = _numeric_columns(table)
    cells = [list(map(_markdown, row)) for row in (table.columns, *table.rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    rule = [(":" if flag else "").rjust(width, "-") for width, flag in zip(widths, right, strict=True)]
    cells.insert(1, rule)
    pads = [str.rjust if flag else str.ljust for flag in right]
    lines = (
        " | ".join(pad(x, width) for x, pad, width in zip(row, pads, widths, strict=True)) for row in cells
    )
    title = f"**{_markdown(table.title)}**\n\n" if table.title.strip() else ""
    return title + "".join(f"| {line} |\n" for line in lines)


def _latex(value: Cell) -> str:
    if isinstance(value, str | bool | None):
        return "".join(_LATEX.get(letter, letter) for letter in " ".join(_plain(value).split()))
    lead, _, power = str(value).partition("e")
    return rf"${lead} \times 10^{{{int(power)}}}$" if power else f"${lead}$"


def to_latex(table: Table) -> str:
    """A `table` that needs no packages."""
    head, *body = ("    " + " & ".join(map(_latex, row)) + r" \\" for row in (table.columns, *table.rows))
    alignment = "".join("lr"[flag] for flag in _numeric_columns(table))
    caption = [rf"  \caption{{{_latex(table.title)}}}"] if table.title.strip() else []
    rule = r"    \hline"
    tabular = [rf"  \begin{{tabular}}{{{alignment}}}", rule, head, rule, *body, rule, r"  \end{tabular}"]
    return "\n".join([r"\begin{table}", r"  \centering", *caption, *tabular, r"\end{table}", ""])


WRITERS: Mapping[str, Callable[[Table], str]] = {
    ".csv": to_csv,
    ".json": to_json,
    ".tsv": to_tsv,
    ".md": to_markdown,
    ".tex": to_latex,
}


def writer_for(path: Path) -> Callable[[Table], str]:
    if path.suffix.lower() not in WRITERS:
        raise InputError(f"Cannot write a table to {path}: its name must end in one of {', '.join(WRITERS)}.")
    return WRITERS[path.suffix.lower()]


def save_table(table: Table, path: str | PathLike[str]) -> None:
    """The format follows the extension."""
    writer = writer_for(Path(path))
    text = writer(table)
    encoding = spreadsheet_encoding(text) if writer in (to_csv, to_tsv) else "utf-8"
    save_bytes(Path(path), text.encode(encoding, "replace"))
