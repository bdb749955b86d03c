"""The `chancelab` command itself, which loads a subcommand only when it is asked for."""

import importlib
from pathlib import Path

import click


class LazyCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in (Path(__file__).parent / "commands").glob("[!_]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        name, names = cmd_name.lower(), self.list_commands(ctx)
        if name not in names:
            raise click.UsageError(_not_a_command(cmd_name, names), ctx)
        command: click.Command = importlib.import_module(f"chancelab_gui.cli.commands.{name}").command
        return command


def _not_a_command(word: str, commands: list[str]) -> str:
    from chancelab.errors import unknown
    from chancelab.sources.catalogue import entries

    if word.lower() in entries() or Path(word).suffix:
        return f"A command must come first, as in 'chancelab open {word}'."
    return unknown("command", word, commands)


@click.group(
    cls=LazyCommands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="With no command, the window opens.",
)
@click.version_option(package_name="chancelab", message="Chancelab %(version)s")
def chancelab() -> None:
    """A probability lab: watch one trial, run millions, compare with the exact answer."""
