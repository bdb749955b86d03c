"""`chancelab open`: the window."""

import click

from chancelab_gui.cli import options


@click.command("open")
@click.argument("puzzle", required=False, metavar="[PUZZLE|FILE]")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@options.seed_option(None)
def command(puzzle: str | None, settings: tuple[str, ...], seed: int | None) -> int:
    """Open the window.

    \b
    Example: chancelab open risk attackers=12 defenders=9
    """
    from chancelab_gui.display import start_qt

    experiment = options.read_experiment(puzzle, settings) if puzzle else None
    app = start_qt()
    from chancelab_gui.app import run

    return run(app, experiment, seed)
