"""`chancelab digits`: proven digits of the chance of winning Wirefly."""

import click

from chancelab_gui.cli import options


@click.command("digits")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--digits", default="50", metavar="N", show_default=True, help="How many, up to 1,000.")
@click.option(
    "--seconds", default="5", metavar="N", show_default=True, help="Stop with fewer after this long."
)
@options.json_option()
def command(settings: tuple[str, ...], digits: str, seconds: str, as_json: bool) -> None:
    """Print proven digits of the chance of winning Wirefly.

    Every digit is shared by a lower and an upper bound. The last is cut off, not rounded.

    \b
    Examples: chancelab digits --digits 1000
              chancelab digits life=5 heads=2/3
    """
    from chancelab.parsing import parse_whole
    from chancelab.solvers.wirefly.digits import MAX_DIGITS, proven_digits
    from chancelab.solvers.wirefly.series import Game
    from chancelab.wording import plural
    from chancelab_gui.cli import json_output, output

    wanted, limit = parse_whole(digits, "--digits", 1, MAX_DIGITS), parse_whole(seconds, "--seconds", 1, 3600)
    experiment = options.read_experiment("wirefly", settings)
    proven = proven_digits(experiment.values, wanted, limit)
    if as_json:
        fields = {"mean": float(proven.low), "text": str(proven), "digits": len(proven.digits)}
        bounds = {"exact": proven.exact, "bounds": [str(proven.low), str(proven.high)]}
        json_output.print_json(experiment, {"wins": fields | bounds})
        return
    output.print_heading(experiment)
    output.print_lines(["", str(proven), ""])
    if settled := Game.of(experiment.values).settled():
        output.say(f"Exactly. {settled[1]}", "dim")
        return
    words = f"{plural(len(proven.digits), 'significant digit')}, proven by {plural(proven.terms, 'term')}."
    if len(proven.digits) < wanted:
        words += f" No more could be proven in {plural(limit, 'second')}: allow longer with --seconds."
    output.say(words, "dim")
