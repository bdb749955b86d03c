"""The command line. Each command is a module in `commands` that exposes a click `command`."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from chancelab_gui.app import last_words
from chancelab_gui.cli.group import chancelab
from chancelab_gui.cli.pipes import name_closed_pipes

__all__ = ["main"]

BAD_INPUT = 2
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. With no arguments, open the window."""
    arguments = list(sys.argv[1:] if argv is None else argv) or ["open"]
    _tolerate_any_console()
    try:
        status = _run(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except (KeyboardInterrupt, click.Abort):
        return _fail("Interrupted.", INTERRUPTED)
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        advice = f" See '{context.command_path} --help'." if context else ""
        return _fail(f"Error: {error.format_message()}{advice}")
    except OSError as error:
        return _fail(f"Error: {error}")
    except Exception as error:
        from chancelab.errors import ChancelabError

        if not isinstance(error, ChancelabError):
            raise
        return _fail(f"Error: {error}")
    return status


def _run(arguments: list[str]) -> int:
    try:
        with chancelab.make_context("chancelab", arguments) as context:
            status = chancelab.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    return status if isinstance(status, int) else 0


def _fail(message: str, status: int = BAD_INPUT) -> int:
    from chancelab_gui.cli.terminal import printable

    last_words.tell(printable(message, sys.stderr))
    _discard_output()
    return status


def _tolerate_any_console() -> None:
    if sys.platform == "win32":
        name_closed_pipes()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _discard_output() -> None:
    """Python flushes once more as it exits, and would complain again of output that cannot be written."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
