"""Writes docs/catalogue.md from the puzzles' declarations. Run it after changing one."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import chancelab
from chancelab import Category, Count, Puzzle, YesNo
from chancelab.model.params import Numeric, Parameter
from chancelab.model.puzzle import Entry
from chancelab.sources import catalogue
from chancelab.sweep.ranges import declaration

PAGE = Path(__file__).with_name("catalogue.md")

_INTRODUCTION = """\
# Catalogue of puzzles

Every built-in puzzle, at its default parameters. `python docs/make_catalogue.py` writes this page from the
puzzles' declarations, so change those rather than the page.

To browse them in the window, press **Gallery** beside the search field, or Ctrl+L. Type part of a title, a
topic or a number such as `7` or `A3`, or pick a topic on the left. Click a card to open its puzzle; or press
Down, move with the arrow keys and press Enter. Esc closes the gallery. Your own puzzle files are listed too,
and none is run until you open it.

The first measure of each puzzle answers its question.
"""
_KINDS = {YesNo: "yes or no", Count: "count", Category: "category"}


def page() -> str:
    blocks = [_INTRODUCTION.strip()]
    groups = [(name, [*found]) for name, found in groupby(catalogue.entries().values(), lambda e: e.group)]
    for name, entries in groups:
        blocks.append(f"**{name}:** " + " · ".join(f"[{e.id}](#{_anchor(e)})" for e in entries))
    for name, entries in groups:
        blocks.append(f"## {name}")
        for entry in entries:
            blocks += _section(entry)
    return "\n\n".join(blocks) + "\n"


def _heading(entry: Entry) -> str:
    return f"{entry.number}. {entry.title}" if entry.number else entry.title


def _anchor(entry: Entry) -> str:
    return re.sub(r"[^\w -]", "", _heading(entry).lower()).replace(" ", "-")


def _section(entry: Entry) -> Iterator[str]:
    experiment = chancelab.experiment(entry.id)
    puzzle, statement = experiment.puzzle, experiment.statement
    yield f"### {_heading(entry)}"
    yield f"`{entry.id}` · {', '.join(entry.tags)}"
    yield f"{statement.story} **{statement.question}**"
    if puzzle.credit or puzzle.note:
        yield f"{puzzle.credit} {puzzle.note}".strip()
    if puzzle.parameters:
        yield _table(
            ("Parameter", "Default", "Range", "Meaning"),
            (
                (f"`{p.name}`", p.text(experiment.params[p.name]), _range(p), _meaning(p.title, p.help))
                for p in puzzle.parameters
            ),
        )
    if presets := puzzle.presets:
        yield _table(
            (presets.label, "Name", "Sets"),
            (
                (f"`{presets.name}={key}`", label, _settings(puzzle, changes) or "the defaults")
                for key, (label, changes) in presets.sets.items()
            ),
        )
    yield _table(
        ("Measure", "Kind", "Meaning"),
        (
            (f"`{m.name}`", _KINDS.get(type(m), "amount"), _meaning(statement.labels[m.name], m.help))
            for m in sorted(puzzle.measures, key=lambda m: m is not puzzle.headline)
        ),
    )
    if puzzle.sweeps:
        yield _table(
            ("Sweep", "Ranges", "With"),
            (
                (sweep.title, " ".join(f"`{each}`" for each in sweep.ranges), _settings(puzzle, sweep.params))
                for sweep in puzzle.sweeps
            ),
        )


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (heads, ["---"] * len(heads), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _meaning(label: str, help: str) -> str:
    return f"{label}. {help}" if help else label


def _range(p: Parameter) -> str:
    bounds = (
        {"at least": p.at_least, "at most": p.at_most, "below": p.below} if isinstance(p, Numeric) else {}
    )
    return ", ".join(
        [p.allowed.removeprefix("a "), *(f"{how} `{name}`" for how, name in bounds.items() if name)]
    )


def _settings(puzzle: Puzzle, values: Mapping[str, object]) -> str:
    parameters = {name: declaration(puzzle, name) for name in values}
    return " ".join(f"`{name}={p.text(p.parse(values[name]))}`" for name, p in parameters.items())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
