"""`chancelab strategy`: what to choose, and what each option is worth."""

import sys
from typing import TYPE_CHECKING, Any

import click

from chancelab_gui.cli import options

if TYPE_CHECKING:
    from chancelab import Experiment, Strategy

_MOST_ROWS = 60
_MOST_IN_JSON = 20_000


@click.command("strategy")
@options.experiment_arguments
@click.option("--seconds", metavar="N", help="Search for this long, in place of a fixed amount of work.")
@click.option("--megabytes", metavar="N", help="Search within this much memory; 256 by default.")
@click.option("--all", "whole", is_flag=True, help="List every situation, however many there are.")
@options.json_option()
def command(puzzle: str, settings: tuple[str, ...], whole: bool, as_json: bool, **budget: Any) -> None:
    """Find the best strategy of a game with decisions.

    \b
    Example: chancelab strategy pig-turn
    """
    from chancelab_gui.cli import output

    experiment = options.read_experiment(puzzle, settings)
    strategy = _search(experiment, budget)
    if as_json:
        _print_json(experiment, strategy, whole)
        return
    output.print_heading(experiment)
    output.say()
    for rule in strategy.words:
        output.say(rule, "bold")
    output.say(strategy.summary)
    if whole or not strategy.has_rules or strategy.situations <= _MOST_ROWS // 3:
        _print_rows(strategy, whole)
    if strategy.note:
        output.say(strategy.note, "yellow")


def _search(experiment: "Experiment", budget: dict[str, Any]) -> "Strategy":
    from rich.console import Console

    from chancelab import NoStrategy

    with Console(file=sys.stderr).status("Looking for the best strategy") as status:
        try:
            for progress in experiment.searching(**budget):
                status.update(str(progress))
            return experiment.rules.adviser.strategy()
        except NoStrategy as error:
            advice = " To search for longer, give --seconds and --megabytes." * error.may_go_on
            raise NoStrategy(f"{error}{advice}") from None


def _print_rows(strategy: "Strategy", whole: bool) -> None:
    """A large strategy is cut down to one slice, which is named."""
    from chancelab.tables.worded import worded_strategy
    from chancelab_gui.cli import output

    table = worded_strategy(strategy, None if whole else _MOST_ROWS)
    rows = table.rows
    if len(rows) > 10 * _MOST_ROWS:
        output.print_lines(map("\t".join, [table.columns, *rows]))
    elif rows:
        output.print_table(table.columns, rows)
    if len(rows) < strategy.situations:
        output.say(
            f"These are {len(rows):,} of {strategy.situations:,} situations. For every one, add --all.", "dim"
        )


def _print_json(experiment: "Experiment", strategy: "Strategy", whole: bool) -> None:
    from chancelab_gui.cli import json_output

    is_listed = whole or strategy.situations <= _MOST_IN_JSON
    advice = (
        [each._asdict() | {"worths": [each.worths[o] for o in each.options]} for each in strategy]
        if is_listed
        else None
    )
    goal = {"mean": strategy.mean, "fraction": strategy.fraction, "bounds": list(map(float, strategy.bounds))}
    json_output.print_json(
        experiment,
        {strategy.goal.measure: goal},
        lowest=strategy.goal.lowest,
        words=strategy.words,
        note=strategy.note or None,
        situations=strategy.situations,
        advice=advice,
    )
