"""From a layout to the results, their problems and an account of the reading."""

from collections.abc import Iterator

from chancelab.errors import InputError
from chancelab.observed.sheet import Cell
from chancelab.observed.text.cells import Cells
from chancelab.observed.text.layouts import Plan
from chancelab.observed.text.quoting import excerpt, some_of
from chancelab.parsing import quoted
from chancelab.wording import plural

MAX_VALUES = 10_000
"""Distinct ones."""
MAX_RESULTS = 1_000_000
MAX_PROBLEMS = 20


def _entries(plan: Plan) -> Iterator[tuple[Cell, str, Cell, str | None]]:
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


def carry_out(plan: Plan) -> tuple[dict[float, int], tuple[str, ...], str]:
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


def _problem(cell: Cell, text: str, beside: Cell, times: str, cells: Cells) -> str:
    if not text:
        return f"{beside.place}: the count {quoted(times)} has no value beside it."
    if not cells.reads(text):
        return f"{cell.place}: {cells.fault(text)}."
    if not times:
        return f"{cell.place}: {quoted(text)} has no count beside it."
    return f"{beside.place}: {quoted(times)} is not a count, which is a whole number such as 0 or 7."


def _account(plan: Plan, results: int, pairs: bool) -> str:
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
        parts.append("some as value and count" if pairs else "as single values")
    if headers := [excerpt(text) for key, text in table.header.items() if key in used]:
        where = "beside" if table.sideways else "under"
        parts.append(f"{where} the header{'s' * (len(headers) > 1)} {some_of(headers)}")
    out = [excerpt(" ".join(cell.text for cell in row[:20])) for row in table.titles]
    for key in sorted({*table.columns, *table.header} - used):
        start = "" if key in table.header else f" ({excerpt(table.columns[key][0])}…)"
        out.append(table.name(key) + start)
    out += [excerpt(" ".join(cell.text for cell in row[:20])) for row in table.totals]
    if plan.counter is None and len(plan.values) == 1 and table.body:
        empty = len(table.body) - len(table.columns[plan.values[0]])
        out += [plural(empty, "empty cell")] * bool(empty)
    how = ", ".join(parts) + "." + (f" Left out: {some_of(out)}." if out else "")
    for row in table.totals if plan.counter is not None else ():
        stated = next((table.cells.count(c.text) for c in row[1:] if table.key(c) == plan.counter), None)
        if "total" in row[0].text.lower() and stated not in (None, results):
            how += f" The total given is {stated:,}, but the counts add up to {results:,}."
    return how
