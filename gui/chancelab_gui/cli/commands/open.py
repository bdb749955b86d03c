"""`chancelab open`: the window."""

import os

import click

from chancelab_gui.cli import options


@click.command("open")
@click.argument("puzzle", required=False, metavar="[PUZZLE|FILE]")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@options.seed_option(None)
def command(puzzle: str | None, settings: tuple[str, ...], seed: int | None) -> int:
    """Open the window.

    FILE is a lesson, an exported PNG, SVG or web page, or a puzzle file. With nothing to open, the window
    comes back as you left it.

    \b
    Example: chancelab open risk attackers=12 defenders=9
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Starting NumPy's threads would only slow the launch.
    from chancelab_gui.app.display import start_qt
    from chancelab_gui.app.request import read_request

    request = read_request(puzzle, options.split_settings(settings), seed)
    app = start_qt()
    from chancelab_gui.app.launch import run

    return run(app, request)
