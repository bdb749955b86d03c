"""`chancelab list`: the library, or all that one puzzle declares."""

import click

from chancelab_gui.cli import options


@click.command("list")
@click.argument("puzzle", required=False)
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@options.json_option()
def command(puzzle: str | None, settings: tuple[str, ...], as_json: bool) -> None:
    """List the puzzles, or describe one.

    \b
    Example: chancelab list duel
    """
    from chancelab_gui.cli import describing

    if puzzle is None:
        describing.print_library(as_json)
    elif as_json:
        describing.print_declaration_json(options.read_experiment(puzzle, settings))
    else:
        describing.print_declaration(options.read_experiment(puzzle, settings))
