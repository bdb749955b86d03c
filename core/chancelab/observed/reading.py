"""A class's results from typed or pasted text, with an account of how they were read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from chancelab.errors import InputError
from chancelab.model.measures import Category, Measure, YesNo, is_whole
from chancelab.observed import sheet
from chancelab.observed.sheet import Cell
from chancelab.parsing import normal_name, parse_number, quoted, split_list
from chancelab.wording import capitalised, listed, plural

MAX_VALUES = 10_000
"""Distinct ones."""
MAX_RESULTS = 1_000_000
MAX_PROBLEMS = 20
MAX_GUESSES = 60

_MOST_COLUMNS = 40
_MOST_TITLES = 6
_MOST_FACES = 12
"""A column that runs 1, 2, 3 past this is more likely to number trials than to list values."""

Rows: TypeAlias = list[list[Cell]]

# Headers, as `normal_name` gives them.
_COUNT_HEADER = re.compile(
    r"counts?|freq(uency|uencies|\.)?|tally|times|n|f|how-(many|often).*|occurrences|anzahl|häufigkeit"
    r"|effectifs?|frecuencia|((number|no\.?)-of-)?(pupils|students|people|groups|results|trials|times)"
)
_VALUE_HEADER = re.compile(r"(value|result|outcome|score|face|x)s?")
_INDEX_HEADER = re.compile(
    r"(trial|pupil|student|group|team|pair|table)(-(no\.?|number|#|id|name))?|((first|last)-|sur)?name"
    r"|id|no\.|nr\.?|#|index|date|timestamp|class|set-aside"
)
_SUMMARY = re.compile(
    r"((grand-|sub-?)?totals?|sum|summe|gesamt|altogether|mean|average|avg|median|mode|m(in|ax)imum)(-.*)?"
)

_PLAIN = re.compile(r"[+-]?(?:[0-9]{1,24}(?:\.[0-9]{0,24})?|\.[0-9]{1,24})(?:[eE][+-]?[0-9]{1,2})?")
_COMMA_DECIMAL = re.compile(r"[+−-]?(?:[0-9]+|[1-9][0-9]{0,2}(?:[.\s'’][0-9]{3})+),[0-9]+(?:[eE].+|\s?%)?")
_EITHER = re.compile(r"[+−-]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:\s?%)?")
_THOUSANDS = re.compile(r"[+−-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")
_GAP = re.compile(r"\s|,(?![0-9])|(?<![0-9]),")
_PAIR_MARK = re.compile("[:×xX]")
_SIMPLE_PAIR = re.compile(r"([-+.0-9e]+): ([0-9]+)")
_PAIR = re.compile(r"(.*\S)\s*[:×]\s*([^:×]+)|(.*\S)\s+[xX]\s*([0-9].*)|(.*[0-9%])\s?[xX](\s.+|[0-9].*)")
_WITHIN_NUMBER = r"(?<=[0-9])(?:,(?=[0-9])|[\xa0\u202f\u2009](?=[0-9]{3}\b)| (?=0[0-9]{2}\b))"
_ATOM = rf'(?:"[^"]*"|[^\s,]|{_WITHIN_NUMBER})++'
_JOINT = r"(?<=[:×/])\s++|\s++(?=[:×/%]|[xX][0-9])|\s++[xX]\s++(?=\S)|(?<=[0-9][xX])\s++"
_TOKEN = re.compile(rf"{_ATOM}(?:(?:{_JOINT}){_ATOM})*+")


class Reading(NamedTuple):
    """Distinct sorted `values` with their `counts`. `layout` is the key in `layouts` that was used."""

    values: tuple[float, ...]
    counts: tuple[int, ...]
    problems: tuple[str, ...]
    how: str
    layouts: Mapping[str, str]
    layout: str


def read_results(text: str, measure: Measure, label: str = "", layout: str = "") -> Reading:
    """Reads in the given layout if it applies, else in the likeliest. Raises `InputError` past a limit."""
    offered: dict[str, tuple[str, _Plan, str]] = {}
    for index, (style, rows, cells) in enumerate(_styles(sheet.tidied(text), measure, label)):
        for plan in _plans(rows, cells):
            key = f"{style.key}/{plan.key}" if index else plan.key
            offered[key] = (f"{plan.label}, {style.label}" if index else plan.label, plan, style.note)
    if layout not in offered:
        layout = next(iter(offered))
    _, plan, note = offered[layout]
    tally, problems, how = _carry_out(plan)
    values = tuple(sorted(tally))
    layouts = {key: each[0] for key, each in offered.items()}
    return Reading(values, tuple(map(tally.__getitem__, values)), problems, how + note, layouts, layout)


def as_text(values: Sequence[float], counts: Sequence[int], measure: Measure) -> str:
    """Text that `read_results` reads back to the same results."""

    def lines(texts: Sequence[str], between: str = ": ") -> str:
        return "\n".join(f"{text}{between}{count}" for text, count in zip(texts, counts, strict=True))

    words = _words(measure)
    if not words:
        return lines([_number_text(float(value), measure, len(values) < 200) for value in values])
    names = [words[int(value)] for value in values]
    in_quotes = ['"' + name.replace('"', '""') + '"' for name in names]
    for text in (lines(names), "Value\tCount\n" + lines(in_quotes, "\t")):
        with suppress(InputError):
            if read_results(text, measure)[:3] == (tuple(values), tuple(counts), ()):
                return text
    # Names that are blank or alike can only be told apart by their places.
    return lines([_by_place(words, int(value)) for value in values])


def _number_text(value: float, measure: Measure, fractions: bool) -> str:
    text = repr(value).removesuffix(".0")
    if fractions and len(text) > 12 and float(simple := Fraction(value).limit_denominator(1000)) == value:
        return min(text, str(simple), key=len)
    return text + "0" if is_whole(measure) and _EITHER.fullmatch(text) else text


def read_guesses(text: str) -> tuple[float, ...]:
    """Numbers in a list, in their order. Raises `InputError` for an entry that is not one."""
    too_many = InputError(f"There may be {MAX_GUESSES} guesses at most.")
    if len(text) > 100 * MAX_GUESSES:
        raise too_many
    text = re.sub(r"\s*[\n\t]\s*", ";", sheet.tidied(text).strip())
    text = re.sub(r" */ *", "/", re.sub(r"\s+%", "%", text))
    if re.fullmatch(r"0,[0-9]+%?(?: +0,[0-9]+%?)*|[0-9]+,[0-9]+%", text):
        text = text.replace(" ", ";") + ";"
    try:
        if re.fullmatch(r"[+−-]?[0-9]+,[0-9]+", text) and not re.search(",0[0-9]", text):
            raise InputError(f"{quoted(text)} could be one number or two, so use a point or a semicolon")
        entries = split_list(text, whole=False)
        if len(entries) <= MAX_GUESSES:
            comma = _has_decimal_commas(entries)
            return tuple(_number(entry, comma and "," in entry) for entry in entries)
    except InputError as error:
        raise InputError(f"{error}.") from None
    raise too_many


# What one cell means


def _words(measure: Measure) -> Sequence[str]:
    if isinstance(measure, YesNo):
        return measure.no, measure.yes
    return measure.names if isinstance(measure, Category) else ()


def _by_place(words: Sequence[str], index: int) -> str:
    """Such as #3, with more marks if that is itself a name."""
    text = f"#{index + 1}"
    while any(word.strip() == text for word in words if "#" in word):
        text = "#" + text
    return text


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return " ".join(text.replace("’", "'").replace("−", "-").casefold().split())


def _has_decimal_commas(texts: Sequence[str]) -> bool:
    return any("," in t and _COMMA_DECIMAL.fullmatch(t) and not _EITHER.fullmatch(t) for t in texts)


def _number(text: str, comma: bool) -> float:
    """`comma` settles what 1,234 and 1.234 mean: it says that the decimal mark is a comma."""
    plain = text
    if _EITHER.fullmatch(text):
        plain = text.replace(".", "").replace(",", ".") if comma else text.replace(",", "")
    elif "," in text and _COMMA_DECIMAL.fullmatch(text):
        plain = text.replace(".", "").replace(",", ".")
    if _PLAIN.fullmatch(plain) and ((number := float(plain)) == 0 or 1e-99 <= abs(number) < 1e99):
        return number + 0.0
    if re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]{1,15})?%", plain):
        return float(plain[:-1] + "e-2")
    if len(text) > 48:
        raise InputError(f"{quoted(text)} is not a number")
    return float(parse_number(plain))


class _Cells:
    """Reads single cells for one measure, and remembers them."""

    def __init__(self, measure: Measure, label: str, comma: bool = False) -> None:
        self.measure, self.comma, self.words = measure, comma, _words(measure)
        own = measure.label if isinstance(measure.label, str) else ""
        self.titles = [normal_name(each) for each in (measure.name, label, own) if each.strip()]
        marked = [word for word in self.words if "#" in word]
        self._exact = {_by_place(marked, index): float(index) for index in range(len(self.words))}
        self._exact |= {word.strip(): float(index) for index, word in enumerate(self.words)}
        self._loose: dict[str, float] = {}
        if isinstance(measure, YesNo):
            self._loose = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
        alike = Counter(map(_folded, self.words))
        self.own = {_folded(word): float(i) for i, word in enumerate(self.words) if alike[_folded(word)] == 1}
        self._loose |= self.own
        self._numbers: dict[str, float | None] = {}
        self._values: dict[str, float | None] = {}
        self._pairs: dict[str, tuple[str, str] | None] = {}

    def number(self, text: str) -> float | None:
        if text not in self._numbers:
            try:
                self._numbers[text] = None if text[:1].isalpha() else _number(text.lstrip("'"), self.comma)
            except InputError:
                self._numbers[text] = None
        return self._numbers[text]

    def value(self, text: str) -> float | None:
        if not self.words:
            return self.number(text)
        if text not in self._values:
            # Spreadsheets are given an apostrophe before words that look like a formula.
            forms = (text, text.removeprefix("'"))
            found = [*map(self._exact.get, forms), *(self._loose.get(_folded(form)) for form in forms)]
            if isinstance(self.measure, YesNo) and self.number(text) in (0, 1):
                found.append(self.number(text))
            self._values[text] = next((each for each in found if each is not None), None)
        return self._values[text]

    def count(self, text: str) -> int | None:
        if text.isascii() and text.isdigit() and len(text) < 20:
            return int(text) if text == "0" or text[0] != "0" else None  # 2:05 is a time.
        number = None if "%" in text or "/" in text else self.number(text)
        if number is not None and not number.is_integer() and _EITHER.fullmatch(text):
            number = float(re.sub("[.,]", "", text).replace("−", "-"))
        return int(number) if number is not None and number >= 0 and number.is_integer() else None

    def reads(self, text: str) -> bool:
        return self.value(text) is not None

    def is_word(self, text: str) -> bool:
        """Whether this is a result that is not a number."""
        return self.reads(text) and self.number(text) is None

    def is_data(self, text: str) -> bool:
        return self.reads(text) or self.number(text) is not None

    def pair(self, text: str) -> tuple[str, str] | None:
        """The two sides of "3: 7" or "3 × 7", with a result in words first."""
        if not _PAIR_MARK.search(text):
            return None
        if text not in self._pairs:
            self._pairs[text] = self._sides(text)
        return self._pairs[text]

    def _sides(self, text: str) -> tuple[str, str] | None:
        if not self.words and (simple := _SIMPLE_PAIR.fullmatch(text)):
            return simple[1], simple[2]
        found = None if len(text) > 200 or (self.words and self.reads(text)) else _PAIR.fullmatch(text)
        if not found:
            return None
        left, right = (_bare(side.strip()) for side in found.groups() if side)
        swap = self.is_word(right) and self.count(left) is not None
        return (right, left) if swap else (left, right)

    def holds_data(self, text: str) -> bool:
        return self.is_data(text) or bool((pair := self.pair(text)) and self.is_data(pair[0]))

    def is_title(self, text: str) -> bool:
        return _heading(text) in self.titles

    def is_label(self, text: str) -> bool:
        """Whether this could be a header or a pupil's name, rather than a result or a slip for one."""
        if self.holds_data(text):
            return False
        if self.is_title(text):
            return True
        if re.fullmatch(r"[^\w#%]+|[\W\d]*\d[\W\d]*\w?[\W\d]*|#[A-Z/0]+[!?]?", text[:40]):
            return False
        return not get_close_matches(_folded(text[:60]), list(self._loose)[:50], 1, 0.75)

    def fault(self, text: str) -> str:
        if isinstance(self.measure, YesNo):
            return f"{quoted(text)} is neither {quoted(self.words[1])} nor {quoted(self.words[0])}"
        if self.words:
            return f"{quoted(text)} is not one of {_some([quoted(word) for word in self.words[:99]], 6)}"
        return f"{quoted(text)} is not a number"


def _bare(text: str) -> str:
    is_quoted = text.startswith(('"', "“")) and re.fullmatch(r'"[^"]*"|“[^“”]*”', text)
    return text[1:-1].strip() or text if is_quoted else text


def _heading(text: str) -> str:
    return normal_name(text[:200].rstrip(": ").lstrip("'"))


def _named(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"


def _some(items: Sequence[str], most: int = 12) -> str:
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"])


# From text to rows


class _Style(NamedTuple):
    """One way to take the commas and points."""

    key: str
    label: str
    note: str = ""


def _styles(text: str, measure: Measure, label: str) -> Iterator[tuple[_Style, Rows, _Cells]]:
    """The rows under each sensible reading of the commas and points, the likeliest first."""
    text = sheet.kept_whole(text, [*_words(measure), label.strip()])
    cells = _Cells(measure, label)
    splits = _splits(text, cells)
    for index, (separator, style) in enumerate(splits):
        rows = _rows(text, separator, cells)
        style = style._replace(note=style.note + _spacing_note(text, rows, cells))
        may_be_unsure = not cells.words and re.search(r"[.,][0-9]{3}(?![0-9])", text)
        texts = list(dict.fromkeys(cell.text for row in rows for cell in row)) if may_be_unsure else []
        texts = [side for t in texts if "," in t or "." in t for side in (cells.pair(t) or [t])[:1]]
        unsure = [each for each in texts if _EITHER.fullmatch(each)]
        if not unsure:
            yield style, rows, cells
            continue
        example = next((each for each in unsure if "," in each), unsure[0])
        points = any("." in t and _PLAIN.fullmatch(t) and not _EITHER.fullmatch(t) for t in texts)
        commas = _has_decimal_commas(texts)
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
            meaning = f"{_named(example)} as {_number(example, each):.10g}"
            key = style.key if index else "decimal-comma" if each else "decimal-point"
            other = _Style(key, f"with {meaning}", f"{style.note} Read {meaning}.")
            yield other, rows, _Cells(measure, label, each)


def _spacing_note(text: str, rows: Rows, cells: _Cells) -> str:
    """A space may have parted one number, or joined two."""
    texts = [cell.text for row in rows for cell in row]
    mixed = re.search(r"(?<![\w/.,])[1-9][0-9]{0,9} ([0-9]/[0-9]+)", text) if "/" in text else None
    if mixed and mixed[1] in texts and cells.reads(mixed[1]):
        return f" {_named(mixed[0])} is two numbers."
    joined = (each for each in texts if " " in each and re.search("[0-9] [1-9]", each))
    example = next((each for each in joined if cells.number(each) is not None), "")
    return f" {_named(example)} is one number." if example else ""


def _splits(text: str, cells: _Cells) -> list[tuple[str, _Style]]:
    """The separators to try. Commas between digits may part two numbers or lie within one."""
    separator = sheet.separator_of(text)
    only = [(separator, _Style("", ""))]
    if separator != "," or cells.words or sheet.is_declared(text):
        return only
    bare = sheet.unquoted(text)
    runs = [run for each in re.split(r"[\s:×]+|(?<=[0-9])x", bare) if "," in (run := each.rstrip(","))]
    numbers = [run for run in runs if _COMMA_DECIMAL.fullmatch(run) or _THOUSANDS.fullmatch(run)]
    lines = bare.strip().split("\n")
    if 2 * len(numbers) <= len(runs) - (len(lines) > 1) or not numbers:
        return only
    example = _named(numbers[0])
    apart = ",", _Style("apart", "with commas between numbers", f" Commas separate numbers, as in {example}.")
    within = "", _Style("within", "with commas inside numbers", f" {example} is one number.")
    first = next((line for line in lines if "," in line), "")
    if re.search(r'[^\W\d_]{2}|"|^[^\W\d]', first) and not re.search("[0-9],[0-9]", first):
        headers = [_heading(each) for each in first.split(",")]
        if ", " not in first:
            return only
        if any(map(_COUNT_HEADER.fullmatch, headers)) or headers[-1] in cells.titles:
            return [apart, within]
    if any(re.search(",0[0-9]", each) for each in numbers):
        return [within, apart]
    if is_whole(cells.measure):
        grouped = len(bare.split()) > 1 and all(map(_THOUSANDS.fullmatch, runs))
        stray = 2 * len(runs) < len(lines) == len(bare.split())
        return [within, apart] if grouped or stray else [apart, within]
    several = any("." in run and not _THOUSANDS.fullmatch(run) and run not in numbers for run in runs[:50])
    return [apart, within] if several or (len(runs) == 1 and runs[0].count(",") > 1) else [within, apart]


def _rows(text: str, separator: str, cells: _Cells) -> Rows:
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


def _typed(row: list[Cell], line: str, separator: str, cells: _Cells) -> list[Cell]:
    if separator == "\t" or not _GAP.search(line) or (len(row) == 1 and _SIMPLE_PAIR.fullmatch(line)):
        return row
    found: list[Cell] = []
    added = 0
    for cell in row:
        parts = [cell.text]
        if _GAP.search(cell.text) and f'"{cell.text}"' not in line[:2000]:
            parts = _TOKEN.findall(cell.text)
            sheet.check_size(len(found) + len(parts))
            parts = [_bare(part) for part in parts] if '"' in cell.text or "“" in cell.text else parts
            if separator and not any(cells.holds_data(sheet.shown(part)) for part in parts):
                parts = [cell.text]
        found += [Cell(part, cell.line, cell.column + added + at) for at, part in enumerate(parts)]
        added += len(parts) - 1
    return found


def _with_phrases(rows: Rows, lines: list[str], cells: _Cells) -> Rows:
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


def _unpaired(rows: Rows, cells: _Cells) -> tuple[Rows, bool]:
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
        elif _SUMMARY.fullmatch(_heading(texts[0])):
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


def _without_colon(row: list[Cell], cells: _Cells) -> list[Cell]:
    """In "Ann: 3 4 4" the colon makes no pair."""
    pair = cells.pair(row[0].text) if ":" in row[0].text else None
    if not pair or not cells.is_data(pair[1]) or not cells.is_label(pair[0]):
        return row
    if any(cells.pair(cell.text) for cell in row[1:]):
        return row
    rest = [cell._replace(column=cell.column + 1) for cell in [row[0]._replace(text=pair[1]), *row[1:]]]
    return [row[0]._replace(text=pair[0] + ":"), *rest]


# From rows to the ways of reading them


class _Table:
    """Rows sorted into titles, a header, results and totals. Lying `sideways`, its columns are lines."""

    def __init__(self, rows: Rows, cells: _Cells, sideways: bool = False, headed: bool = True) -> None:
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
            is_total = is_label and (first.lower() in ends or _SUMMARY.fullmatch(_heading(first)))
            is_total = is_total and (self.body or not cells.is_title(first)) and len(rows) > 1
            (self.totals if is_total else self.body).append(row)
        columns: dict[int, list[str]] = {key: [] for key in self.header}
        for row in self.body:
            for cell in row:
                columns.setdefault(self.key(cell), []).append(cell.text)
        if len(self.header) == 1 and sum(map(bool, columns.values())) > 1 and not sideways:
            self.titles, self.header = rows[:start], {}
        self.headings = {key: _heading(text) for key, text in self.header.items()}
        kept = (key for key in columns if columns[key] or self.is_named(key) or self.is_(key, _COUNT_HEADER))
        self.columns = {key: columns[key] for key in sorted(kept)}

    def key(self, cell: Cell) -> int:
        return cell.line if self.sideways else cell.column

    def _start(self, rows: Rows) -> int:
        """How many rows come before the results."""
        cells, start = self.cells, 0
        for at, row in enumerate(rows[: min(_MOST_TITLES, len(rows) - 1)]):
            if len(row) > 10 * _MOST_COLUMNS and not self._numbers_columns(row, rows[at + 1]):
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
        if self.sideways or not (corner or _INDEX_HEADER.fullmatch(_heading(texts[0]))):
            return False
        numbers = [text for text in texts[not corner :] if not _SUMMARY.fullmatch(_heading(text))]
        return len(numbers) > 1 and _runs_up(numbers) and self.cells.is_label(following[0].text)

    def _is_header(self, row: list[Cell], below: Rows) -> bool:
        """Whether the row is surely the header, even if some of it could be read as results."""
        cells = self.cells
        if self._numbers_columns(row, below[0]):
            return True
        if 2 * sum(cells.number(cell.text) is not None for cell in row) >= len(row):
            return False
        sure = False
        for cell in row:
            is_title, heading = cells.is_title(cell.text), _heading(cell.text)
            known = is_title or _COUNT_HEADER.fullmatch(heading) or _VALUE_HEADER.fullmatch(heading)
            if not known and not cells.is_word(cell.text):
                continue
            under = [each.text for line in below for each in line if self.key(each) == self.key(cell)]
            if not cells.is_word(cell.text):
                sure = sure or (any(map(cells.holds_data, under[:3])) and not self._names_measure(below[0]))
            elif any(_folded(text) in cells.own if is_title else cells.is_word(text) for text in under):
                return False
            elif is_title and under and all(map(cells.reads, under)):
                sure = sure or all(_folded(each.text) not in cells.own for each in row if each != cell)
        if sure:
            return True
        return len(row) > 1 and row[0].text == "trial" and below[0][0].text == "1"

    def is_named(self, key: int) -> bool:
        return self.headings.get(key) in self.cells.titles

    def has_named(self) -> bool:
        return any(map(self.is_named, self.header))

    def has_counts(self) -> bool:
        return any(self.is_(key, _COUNT_HEADER) for key in self.header)

    def is_(self, key: int, kind: re.Pattern[str]) -> bool:
        return bool(kind.fullmatch(re.sub(r"-?\(.*\)$", "", self.headings.get(key, ""))))

    def name(self, key: int) -> str:
        return f"{self.noun} {_named(self.header[key]) if key in self.header else key}"

    def holds_results(self, key: int) -> bool:
        """False for pupils' names, remarks, and whatever a header shows to be something else."""
        cells, texts = self.cells, self.columns[key][:50]
        if self.is_named(key):
            return True
        if self.is_(key, _INDEX_HEADER):
            return False
        if key in self.header:
            return 3 * sum(map(cells.reads, texts)) >= len(texts)
        return len(texts) < 2 or 3 * sum(map(cells.is_label, texts[:12])) <= 2 * len(texts[:12])

    def holds_counts(self, key: int) -> bool:
        texts = self.columns[key][:50]
        if any(map(self.cells.is_word, texts)):
            return False
        return 2 * sum(self.cells.count(text) is not None for text in texts) >= len(texts)


class _Plan(NamedTuple):
    """Which columns hold results, and which holds their counts, if any does."""

    key: str
    label: str
    table: _Table
    values: Sequence[int]
    counter: int | None = None


def _runs_up(texts: Sequence[str]) -> bool:
    return all(text.rstrip(".)") == str(number) for number, text in enumerate(texts, 1))


def _plans(rows: Rows, cells: _Cells) -> list[_Plan]:
    """Every sensible layout, the likeliest first."""
    rows, paired = _unpaired(rows, cells)
    table = _Table(rows, cells)
    scored = list(_scored(table, paired))
    lines = rows[len(table.titles) :]
    if not paired and 0 < len(lines) <= _MOST_COLUMNS and max(map(len, lines)) > 1:
        scored += _sideways(lines, table)
    if any(map(cells.reads, table.header.values())):
        bare = _Table(rows, cells, headed=False)
        scored.append((0, _Plan("no-header", "Every cell, with no header", bare, list(bare.columns))))
    plans: dict[str, _Plan] = {}
    for _, plan in sorted(scored, key=lambda each: -each[0]):
        plans.setdefault(plan.key, plan)
    return list(plans.values())


def _sideways(lines: Rows, upright: _Table) -> Iterator[tuple[int, _Plan]]:
    cells, first = upright.cells, lines[0][0].text
    if len(lines) == 1 and not (cells.is_title(first) or first.endswith(":")):
        return
    totals = [row for row in upright.totals if not cells.is_title(row[0].text)]
    turned: dict[int, list[Cell]] = {}
    for row in lines:
        for cell in row if row not in totals else ():
            turned.setdefault(cell.column, []).append(cell)
    table = _Table([turned[key] for key in sorted(turned)], cells, sideways=True)
    table.titles, table.totals = upright.titles + table.titles, table.totals + totals
    headed = upright.header and not all(map(cells.reads, upright.header.values()))
    if headed and (upright.has_named() or not (table.has_named() or table.has_counts())):
        return
    for score, plan in _scored(table, False):
        if plan.counter is not None:
            if score >= 60 or (len(table.columns) == 2 and len(table.body) > 2):
                yield score - 1, plan
        elif score > 40 and (len(table.body) > 2 or table.header):
            yield score - 1, plan
        elif len(table.columns) == 2 and len(table.body) > 2 and len(plan.values) == 1:
            yield 5, plan


def _scored(table: _Table, paired: bool) -> Iterator[tuple[int, _Plan]]:
    """Layouts with how likely they are. Taking every cell scores 40, and a header's word scores most."""
    cells, keys, noun = table.cells, list(table.columns), table.noun
    way = "sideways-" * table.sideways
    named = [key for key in keys if table.is_named(key)]
    named = [key for key in named if table.headings[key] == cells.titles[0]] or named
    if len(keys) < 2 or not table.body or (len(table.body) < 2 and not table.header and len(keys) > 2):
        labelled = table.sideways and bool(table.header)
        yield 60 if labelled else 40, _Plan(way + "cells", "Every cell is a result", table, keys)
        return
    usable = [key for key in keys if table.holds_results(key)] or keys
    usable = [key for key in usable if key in named or not table.is_(key, _SUMMARY)] or usable
    counted = list(_with_counts(table, keys, usable, named, paired))
    yield from counted
    if paired and counted:
        return

    def some(chosen: list[int]) -> _Plan:
        if len(chosen) == 1:
            return _Plan(f"{noun}-{chosen[0]}", capitalised(table.name(chosen[0])), table, chosen)
        if chosen == keys:
            return _Plan(way + "cells", "Every cell is a result", table, chosen)
        label = f"{noun.capitalize()}s {_some([table.name(key).partition(' ')[2] for key in chosen], 3)}"
        return _Plan(f"{noun}s-{chosen[0]}-{len(chosen)}", label, table, chosen)

    if named:
        yield 80, some(named)
    hinted = [k for k in usable if any(f"-{t}-" in f"-{table.headings.get(k)}-" for t in cells.titles)]
    if hinted := [k for k in hinted if k in table.header] or [
        k for k in usable if table.is_(k, _VALUE_HEADER)
    ]:
        yield 45, some(hinted)
    first = table.columns[keys[0]]
    if (
        keys[0] not in named
        and len(first) > 2
        and _runs_up(first)
        and (rest := [*filter(keys[0].__ne__, usable)])
    ):
        long = len(first) > _MOST_FACES and not (cells.words and all(map(cells.reads, first)))
        yield (
            55
            if long or not first[0].isdigit()
            else 42
            if len(first) > 3 or table.header or cells.words
            else 20,
            some(rest),
        )
    yield 40, some(usable)
    is_grid = all(len(texts) > 1 for texts in table.columns.values()) and len(keys) <= 4
    if table.header or is_grid:
        for key in keys[:_MOST_COLUMNS]:
            if any(map(cells.reads, table.columns[key][:50])):
                yield 10, some([key])


def _with_counts(
    table: _Table, keys: list[int], usable: list[int], named: list[int], paired: bool
) -> Iterator[tuple[int, _Plan]]:
    cells = table.cells

    def plan(value: int, count: int) -> _Plan:
        label = "Value and count" if value < count else "Count and value"
        key = "counts" if value < count else "counts-first"
        if len(keys) > 2:
            label, key = f"{label}, counted in {table.name(count)}", f"{key}-{count}"
        return _Plan(
            "sideways-" * table.sideways + key, label + ", sideways" * table.sideways, table, [value], count
        )

    is_log = any(table.headings.get(key) == "trial" for key in keys)
    for count in [key for key in keys[:_MOST_COLUMNS] if table.is_(key, _COUNT_HEADER)]:
        others = [key for key in keys if key != count and not table.is_(key, _INDEX_HEADER)]
        valued = [key for key in others if key in named or table.is_(key, _VALUE_HEADER)]
        before = [key for key in others if key < count]
        choices = valued or [key for key in before if key in usable][-1:] or before[-1:] or others
        if choices and table.holds_counts(count):
            unlikely = is_log or (count in named and not valued)
            yield 20 if unlikely else 90 if table.columns[count] else 88, plan(choices[0], count)
    value, count = keys[:2]
    if paired and (value in usable or not all(map(cells.reads, table.columns[count]))):
        yield 95, plan(value, count)
        if not cells.words and table.holds_counts(value):
            yield 15, plan(count, value)
        return
    for value, count in (keys[:2], keys[1::-1]):
        texts = table.columns[value]
        if value not in usable or table.is_(count, _INDEX_HEADER) or not table.holds_counts(count):
            continue
        if cells.words and any(map(cells.is_word, texts[:50])):
            numbered = value > count and len(texts) > 1 and _runs_up(table.columns[count])
            repeats = len(set(texts)) < len(texts)
            yield 30 if numbered or count in named or (repeats and value > count) else 70, plan(value, count)
            continue
        values = [each for each in map(cells.value, texts) if each is not None]
        distinct = len(set(values)) == len(values) and 2 * len(values) >= len(texts)
        shares = all("%" in text for key in keys[2:] for text in table.columns[key])
        if value > count or not distinct or not shares or not values:
            if len(keys) == 2 and (distinct or value < count) and len(texts) > 1:
                yield 15, plan(value, count)
            continue
        rising = all(a < b for a, b in pairwise(values))
        if table.header:
            known = value in named or table.is_(value, _VALUE_HEADER)
            likely = count not in named and rising and (known or not table.sideways)
            likely = likely and len(values) > (4 if value in named else 2)
            yield (85 if value in named else 50) if likely else 30, plan(value, count)
        else:
            few = len(table.body) == 1 or isinstance(cells.measure, YesNo)
            sizes = sorted([len(texts), len(table.columns[count])])
            unlikely = sizes[0] < (0.8 if table.sideways else 0.6) * sizes[1]
            unlikely = unlikely or (few and all(map(cells.reads, table.columns[count])))
            yield 30 if unlikely or (table.sideways and not rising) else 50, plan(value, count)


# From a layout to the results


def _entries(plan: _Plan) -> Iterator[tuple[Cell, str, Cell, str | None]]:
    """Each value and its count as text, with the cells they stand in. None is a count never asked for."""
    table, chosen = plan.table, set(plan.values)
    may_pair = len(table.header) < 2
    for row in table.body:
        found = [cell for cell in row if table.key(cell) in chosen]
        if plan.counter is None:
            for cell in found:
                pair = table.cells.pair(cell.text) if may_pair else None
                yield (cell, pair[0], cell, pair[1]) if pair else (cell, cell.text, cell, None)
        elif both := found + (counts := [cell for cell in row if table.key(cell) == plan.counter]):
            yield both[0], found[0].text if found else "", both[-1], counts[0].text if counts else ""


def _carry_out(plan: _Plan) -> tuple[dict[float, int], tuple[str, ...], str]:
    cells = plan.table.cells
    tally: dict[float, int] = {}
    problems: list[str] = []
    faults = results = pairs = 0
    for cell, text, beside, times in _entries(plan):
        value, count = cells.value(text) if text else None, 1 if times is None else cells.count(times)
        if value is None or count is None:
            faults += 1
            if faults <= MAX_PROBLEMS:
                problems.append(_problem(cell, text, beside, times or "", cells))
        elif count:
            tally[value] = tally.get(value, 0) + count
            results += count
            pairs += times is not None
            if results > MAX_RESULTS:
                raise InputError(f"{beside.place}: There may be {MAX_RESULTS:,} results at most.")
            if len(tally) > MAX_VALUES:
                raise InputError(f"There may be {MAX_VALUES:,} different values at most.")
    if faults > MAX_PROBLEMS:
        problems.append(f"and {faults - MAX_PROBLEMS:,} more")
    return tally, tuple(problems), _account(plan, results, bool(pairs))


def _problem(cell: Cell, text: str, beside: Cell, times: str, cells: _Cells) -> str:
    if not text:
        return f"{beside.place}: the count {quoted(times)} has no value beside it."
    if not cells.reads(text):
        return f"{cell.place}: {cells.fault(text)}."
    if not times:
        return f"{cell.place}: {quoted(text)} has no count beside it."
    return f"{beside.place}: {quoted(times)} is not a count, which is a whole number such as 0 or 7."


def _account(plan: _Plan, results: int, pairs: bool) -> str:
    """How the text was read, naming all that was left out."""
    table = plan.table
    if not (table.body or table.header or table.totals):
        return "No results."
    used = {*plan.values, plan.counter}
    parts = [plural(results, "result") if results else "No results"]
    if plan.counter is not None:
        order = "value and count" if plan.values[0] < plan.counter else "count and value"
        parts.append(f"as {order}{' lying sideways' * table.sideways}")
    elif results:
        parts.append("some as value and count" if pairs else "one in each cell")
    if headers := [_named(text) for key, text in table.header.items() if key in used]:
        where = "beside" if table.sideways else "under"
        parts.append(f"{where} the header{'s' * (len(headers) > 1)} {_some(headers)}")
    out = [_named(" ".join(cell.text for cell in row[:20])) for row in table.titles]
    for key in sorted({*table.columns, *table.header} - used):
        start = "" if key in table.header else f" ({_named(table.columns[key][0])}…)"
        out.append(table.name(key) + start)
    out += [_named(" ".join(cell.text for cell in row[:20])) for row in table.totals]
    if plan.counter is None and len(plan.values) == 1 and table.body:
        empty = len(table.body) - len(table.columns[plan.values[0]])
        out += [plural(empty, "empty cell")] * bool(empty)
    how = ", ".join(parts) + "." + (f" Left out: {_some(out)}." if out else "")
    for row in table.totals if plan.counter is not None else ():
        stated = next((table.cells.count(c.text) for c in row[1:] if table.key(c) == plan.counter), None)
        if "total" in row[0].text.lower() and stated not in (None, results):
            how += f" The total given is {stated:,}, but the counts add up to {results:,}."
    return how
