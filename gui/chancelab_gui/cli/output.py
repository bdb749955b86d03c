"""Prints for people. All text goes out as plain text, never as Rich markup."""

import sys
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from chancelab import Experiment, Puzzle, RulesNote, SlowRules
from chancelab.model.notes import Note
from chancelab.model.params import Parameter
from chancelab_gui.cli.terminal import printable

_WIDEST_PROSE = 100
_WIDEST_COLUMN = 70
_UNLIMITED = 10_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console() -> Console:
    """Standard output. In a file or a pipe, nothing is squeezed to fit a screen."""
    screen = _Console(highlight=False, markup=False, emoji=False)
    if not screen.is_terminal:
        screen.width = _UNLIMITED
    return screen


def plain(words: object, style: str = "") -> Text:
    return words if isinstance(words, Text) else Text(printable(str(words), sys.stdout), style)


def say(words: object = "", style: str = "") -> None:
    """Print a paragraph. `style` is a Rich style such as "bold" or "dim"."""
    screen = console()
    for line in plain(words, style).wrap(screen, min(screen.width, _WIDEST_PROSE)):
        line.rstrip()
        screen.print(line, soft_wrap=True)


def print_lines(lines: Iterable[str]) -> None:
    """Print any number of lines quickly, with no style."""
    for line in lines:
        print(printable(line, sys.stdout))


def warn(words: str) -> None:
    """Print to standard error, which keeps `--json` clean."""
    print(printable(words, sys.stderr), file=sys.stderr)


@contextmanager
def telling_notes() -> Iterator[None]:
    """Print the library's warnings about a user's rules as plain messages."""
    with warnings.catch_warnings():
        for kind in (SlowRules, RulesNote):
            warnings.simplefilter("always", kind)
        warnings.showwarning = lambda message, *_, **__: warn(str(message))
        yield


def print_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        warn(str(note))


def print_warnings(alarms: Iterable[str]) -> None:
    for words in alarms:
        say()
        say(words, "bold red")


def setting_text(parameter: Parameter, value: Any) -> str:
    return f"{parameter.name}={parameter.text(value).replace(' ', '')}"


def print_title(puzzle: Puzzle, params: Mapping[str, Any], detail: str = "") -> None:
    """The puzzle's title and `params`. Advanced ones appear only if they were changed."""
    say(puzzle.title, "bold")
    settings = [
        setting_text(p, params[p.name])
        for p in puzzle.parameters
        if p.name in params and (not p.advanced or params[p.name] != p.parse(p.default))
    ]
    for line in filter(None, ["  ".join(settings), detail]):
        say(line, "dim")


def print_heading(experiment: Experiment, detail: str = "") -> None:
    print_title(experiment.puzzle, experiment.params, detail)
    if given := experiment.statement.given if experiment.inquiry else "":
        say(f"Every answer is {given}.", "bold")
    print_own_question(experiment)


def print_own_question(experiment: Experiment) -> None:
    """A command asks only what it is told to."""
    questions, given = experiment.puzzle.origin.opening
    flags = [f'--ask "{each}"' for each in questions] + [f'--given "{given}"'] * bool(given)
    if flags and not experiment.inquiry:
        say(f"For its own question, add {' '.join(flags)}", "dim")


def print_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], title: str = "", right: Collection[int] = ()
) -> None:
    """A blank line, then a table without its empty columns. `right` lists the columns to align right."""
    cells = [[plain(cell) for cell in row] for row in rows]
    used = [index for index in range(len(columns)) if any(row[index].plain for row in cells)]
    screen = console()
    lines = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
    table = Table(
        box=lines if screen.options.ascii_only else box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        border_style="dim",
    )
    for index in used:
        table.add_column(
            plain(columns[index]),
            justify="right" if index in right else "left",
            overflow="fold",
            max_width=_WIDEST_COLUMN,
        )
    for row in cells:
        table.add_row(*(row[index] for index in used))
    say()
    if title:
        say(title, "bold")
    for segments in screen.render_lines(table, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        screen.print(line, soft_wrap=True)


@contextmanager
def progress_bar(total: int, unit: str = "trials") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the amount done. The bar shows only on a terminal, and then goes.

    With no `unit`, it shows a percentage.
    """
    screen = Console(stderr=True, highlight=False)
    if not screen.is_terminal:
        yield lambda done: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    amount = "{task.completed:,} of {task.total:,} {task.description}" if unit else "{task.percentage:.0f}%"
    count = TextColumn(amount, markup=False)
    with Progress(BarColumn(), count, TimeRemainingColumn(), console=screen, transient=True) as bar:
        task = bar.add_task(unit, total=total)
        yield lambda done: bar.update(task, completed=done)
