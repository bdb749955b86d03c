"""Arguments and options that several commands share. Importing this loads nothing but click."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from chancelab import Experiment, Puzzle
    from chancelab.questions.inquiry import Inquiry

F = TypeVar("F", bound=Callable[..., Any])


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value read by the function of this name in `chancelab.parsing`, so that 1e6 and 1,000,000 work."""

    name = "n"

    def __init__(self, parser: str, **limits: Any) -> None:
        self._parser, self._limits = parser, limits

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from chancelab import parsing

        return getattr(parsing, self._parser)(value, **self._limits)


def experiment_arguments(function: F) -> F:
    """Adds `PUZZLE [name=value ...]` as the arguments `puzzle` and `settings`, for `read_experiment`."""
    function = click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")(function)
    return click.argument("puzzle")(function)


def split_settings(settings: Iterable[str]) -> dict[str, str]:
    """Name → text for arguments written as name=value."""
    from chancelab.errors import InputError
    from chancelab.parsing import quoted

    given: dict[str, str] = {}
    for setting in settings:
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not name:
            raise InputError(f"Write each parameter as name=value, without spaces, not as {quoted(setting)}.")
        if name in given:
            raise InputError(f"{name} is given twice.")
        given[name] = value
    return given


def read_puzzle(name: str) -> "Puzzle":
    """A built-in puzzle, one from the user's puzzle folder, or a puzzle file, which is run."""
    from chancelab.errors import InputError
    from chancelab.sources.catalogue import find_puzzle, typed_ref

    if name.lower().endswith((".toml", ".png", ".svg")):
        raise InputError(f"{name} is not a puzzle. Lessons and images open with 'chancelab open'.")
    return find_puzzle(typed_ref(name))


def read_experiment(
    puzzle: str, settings: Iterable[str] = (), ask: Iterable[str] = (), given: Iterable[str] = ()
) -> "Experiment":
    from chancelab import Experiment

    return Experiment(read_puzzle(puzzle), split_settings(settings)).asking(read_inquiry(ask, given))


def read_inquiry(ask: Iterable[str], given: Iterable[str]) -> "Inquiry":
    from chancelab.questions.inquiry import Inquiry

    inquiry = Inquiry().adding(*ask)
    for condition in given:
        inquiry = inquiry.adding(given=condition)
    return inquiry


def question_options(function: F) -> F:
    """Adds `--ask` and `--given`, each as a tuple."""
    help = 'Only the trials that meet this, such as "not tie". May be repeated.'
    function = click.option("--given", metavar="CONDITION", multiple=True, help=help)(function)
    help = 'Your own question, such as "rounds >= 10".'
    return click.option("--ask", metavar="QUESTION", multiple=True, help=help)(function)


def detail_options(function: F) -> F:
    """Adds `--spread`, `--table` and `--class-results`, for `details.Details`."""
    help = "A file of what a class got for the measure asked about, or else for the first histogram's."
    function = click.option("--class-results", metavar="FILE", help=help)(function)
    help = "Also give the two-way table of two measures."
    function = click.option("--table", nargs=2, metavar="ROWS COLUMNS", default=None, help=help)(function)
    return click.option("--spread", is_flag=True, help="Also give each SD, median and percentiles.")(function)


def _number_option(flag: str, kind: Parsed, default: object, help: str) -> Callable[[F], F]:
    return click.option(flag, type=kind, default=default, show_default=default is not None, help=help)


def seed_option(default: int | None = 1) -> Callable[[F], F]:
    return _number_option("--seed", Parsed("parse_seed"), default, "The same seed gives the same trials.")


def trials_option(default: int | None = 1_000_000, low: int = 1, help: str = "") -> Callable[[F], F]:
    help = help or "How many trials to run, such as 5000 or 1e8."
    return _number_option("--trials", Parsed("parse_trials", low=low), default, help)


def trial_option(default: int | None = 1) -> Callable[[F], F]:
    return _number_option("--trial", Parsed("parse_trial"), default, "Which trial of the seed to show.")


def threads_option() -> Callable[[F], F]:
    help = "Threads to simulate on; all cores but one by default. The counts do not depend on it."
    return _number_option("--threads", Parsed("parse_threads"), None, help)


def json_option() -> Callable[[F], F]:
    """Adds `--json` as the argument `as_json`."""
    return click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of tables.")


def histogram_option() -> Callable[[F], F]:
    """Adds `--histogram` as the argument `histograms`."""
    help = "Also draw this measure's histogram. May be repeated."
    return click.option("--histogram", "histograms", metavar="MEASURE", multiple=True, help=help)


def choice_option() -> Callable[[F], F]:
    """Adds `--choice` as the argument `choices`."""
    help = "Play the game, and take this option at its next decision. May be repeated."
    return click.option("--choice", "choices", metavar="OPTION", multiple=True, help=help)
