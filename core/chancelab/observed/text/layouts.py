"""The ways to read a table, and how likely each is."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from chancelab.model.measures import YesNo
from chancelab.observed.sheet import Cell
from chancelab.observed.text.cells import Cells
from chancelab.observed.text.headings import COUNT_HEADER, INDEX_HEADER, SUMMARY, VALUE_HEADER
from chancelab.observed.text.pairs import unpaired
from chancelab.observed.text.quoting import some_of
from chancelab.observed.text.rows import Rows
from chancelab.observed.text.table import MOST_COLUMNS, Table, runs_up
from chancelab.wording import capitalised

_MOST_FACES = 12
"""A column that runs 1, 2, 3 past this is more likely to number trials than to list values."""


class Plan(NamedTuple):
    """Which columns hold results, and which holds their counts, if any does."""

    key: str
    label: str
    table: Table
    values: Sequence[int]
    counter: int | None = None


def plans_for(rows: Rows, cells: Cells) -> list[Plan]:
    """Every sensible layout, the likeliest first."""
    rows, paired = unpaired(rows, cells)
    table = Table(rows, cells)
    scored = list(_scored(table, paired))
    lines = rows[len(table.titles) :]
    if not paired and 0 < len(lines) <= MOST_COLUMNS and max(map(len, lines)) > 1:
        scored += _sideways(lines, table)
    if any(map(cells.reads, table.header.values())):
        bare = Table(rows, cells, headed=False)
        scored.append((0, Plan("no-header", "Every cell, with no header", bare, list(bare.columns))))
    plans: dict[str, Plan] = {}
    for _, plan in sorted(scored, key=lambda each: -each[0]):
        plans.setdefault(plan.key, plan)
    return list(plans.values())


def _sideways(lines: Rows, upright: Table) -> Iterator[tuple[int, Plan]]:
    cells, first = upright.cells, lines[0][0].text
    if len(lines) == 1 and not (cells.is_title(first) or first.endswith(":")):
        return
    totals = [row for row in upright.totals if not cells.is_title(row[0].text)]
    turned: dict[int, list[Cell]] = {}
    for row in lines:
        for cell in row if row not in totals else ():
            turned.setdefault(cell.column, []).append(cell)
    table = Table([turned[key] for key in sorted(turned)], cells, sideways=True)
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


def _scored(table: Table, paired: bool) -> Iterator[tuple[int, Plan]]:
    """Layouts with how likely they are. Taking every cell scores 40, and a header's word scores most."""
    cells, keys, noun = table.cells, list(table.columns), table.noun
    way = "sideways-" * table.sideways
    named = [key for key in keys if table.is_named(key)]
    named = [key for key in named if table.headings[key] == cells.titles[0]] or named
    if len(keys) < 2 or not table.body or (len(table.body) < 2 and not table.header and len(keys) > 2):
        labelled = table.sideways and bool(table.header)
        yield 60 if labelled else 40, Plan(way + "cells", "Every cell is a result", table, keys)
        return
    usable = [key for key in keys if table.holds_results(key)] or keys
    usable = [key for key in usable if key in named or not table.is_(key, SUMMARY)] or usable
    counted = list(_with_counts(table, keys, usable, named, paired))
    yield from counted
    if paired and counted:
        return

    def some(chosen: list[int]) -> Plan:
        if len(chosen) == 1:
            return Plan(f"{noun}-{chosen[0]}", capitalised(table.name(chosen[0])), table, chosen)
        if chosen == keys:
            return Plan(way + "cells", "Every cell is a result", table, chosen)
        label = f"{noun.capitalize()}s {some_of([table.name(key).partition(' ')[2] for key in chosen], 3)}"
        return Plan(f"{noun}s-{chosen[0]}-{len(chosen)}", label, table, chosen)

    if named:
        yield 80, some(named)
    hinted = [k for k in usable if any(f"-{t}-" in f"-{table.headings.get(k)}-" for t in cells.titles)]
    if hinted := [k for k in hinted if k in table.header] or [
        k for k in usable if table.is_(k, VALUE_HEADER)
    ]:
        yield 45, some(hinted)
    first = table.columns[keys[0]]
    if (
        keys[0] not in named
        and len(first) > 2
        and runs_up(first)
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
        for key in keys[:MOST_COLUMNS]:
            if any(map(cells.reads, table.columns[key][:50])):
                yield 10, some([key])


def _with_counts(
    table: Table, keys: list[int], usable: list[int], named: list[int], paired: bool
) -> Iterator[tuple[int, Plan]]:
    cells = table.cells

    def plan(value: int, count: int) -> Plan:
        label = "Value and count" if value < count else "Count and value"
        key = "counts" if value < count else "counts-first"
        if len(keys) > 2:
            label, key = f"{label}, counted in {table.name(count)}", f"{key}-{count}"
        return Plan(
            "sideways-" * table.sideways + key, label + ", sideways" * table.sideways, table, [value], count
        )

    is_log = any(table.headings.get(key) == "trial" for key in keys)
    for count in [key for key in keys[:MOST_COLUMNS] if table.is_(key, COUNT_HEADER)]:
        others = [key for key in keys if key != count and not table.is_(key, INDEX_HEADER)]
        valued = [key for key in others if key in named or table.is_(key, VALUE_HEADER)]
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
        if value not in usable or table.is_(count, INDEX_HEADER) or not table.holds_counts(count):
            continue
        if cells.words and any(map(cells.is_word, texts[:50])):
            numbered = value > count and len(texts) > 1 and runs_up(table.columns[count])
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
            known = value in named or table.is_(value, VALUE_HEADER)
            likely = count not in named and rising and (known or not table.sideways)
            likely = likely and len(values) > (4 if value in named else 2)
            yield (85 if value in named else 50) if likely else 30, plan(value, count)
        else:
            few = len(table.body) == 1 or isinstance(cells.measure, YesNo)
            sizes = sorted([len(texts), len(table.columns[count])])
            unlikely = sizes[0] < (0.8 if table.sideways else 0.6) * sizes[1]
            unlikely = unlikely or (few and all(map(cells.reads, table.columns[count])))
            yield 30 if unlikely or (table.sideways and not rising) else 50, plan(value, count)
