"""`chancelab sweep`: the answers as one or two parameters vary."""

from contextlib import closing
from pathlib import Path

import click

from chancelab_gui.cli import options

_PROGRESS_STEPS = 1000


@click.command("sweep")
@click.argument("puzzle")
@click.argument("settings", nargs=-1, metavar="RANGE [RANGE] [NAME=VALUE]...")
@click.option(
    "--measure", "measures", metavar="MEASURE", multiple=True, help="What to show. May be repeated."
)
@options.question_options
@options.trials_option(10_000, low=0, help="Trials at each point; 0 for exact values only.")
@options.seed_option()
@options.threads_option()
@click.option(
    "-o", "--output", "path", metavar="FILE", type=Path, help="Also save as .csv, .tsv, .json, .md or .tex."
)
@options.json_option()
def command(
    puzzle: str,
    settings: tuple[str, ...],
    measures: tuple[str, ...],
    ask: tuple[str, ...],
    given: tuple[str, ...],
    trials: int,
    seed: int,
    threads: int | None,
    path: Path | None,
    as_json: bool,
) -> None:
    """Vary one or two parameters.

    \b
    life=1..10                 from 1 to 10
    p=0..0.9:0.05              with a step
    heads=0.3,0.5,70%          listed values
    attackers,defenders=1..30  moving together

    \b
    Example: chancelab sweep wirefly life=1..10
    """
    from chancelab import InputError, tables
    from chancelab.disk.saving import check_writable
    from chancelab.sweep import Sweep, SweepResult, fill, is_range
    from chancelab.tables.writers import writer_for
    from chancelab_gui.cli import output, sweep_report

    found = options.read_puzzle(puzzle)
    ranges = [setting for setting in settings if is_range(found, setting)]
    fixed = options.split_settings(setting for setting in settings if setting not in ranges)
    sweep = Sweep.of(
        found,
        ranges,
        measures,
        params=fixed,
        trials=trials,
        seed=seed,
        inquiry=options.read_inquiry(ask, given),
    )
    if path:
        writer_for(path)
        check_writable(path)
    result = SweepResult(sweep)
    with output.progress_bar(_PROGRESS_STEPS, unit="") as progress, closing(fill(sweep, threads)) as updates:
        for update in updates:
            result.apply(update)
            progress(int(result.progress * _PROGRESS_STEPS))
    points = list(result.points.values())
    if all(point.gap and not point.exact for point in points):
        raise InputError(f"No point of this sweep can be played: {points[0].gap}")
    output.print_notes(result.notes)
    if as_json:
        sweep_report.print_sweep_json(found, result, sweep.measures if measures else list(sweep.labels))
    else:
        sweep_report.print_sweep(found, result)
    if path:
        tables.save_table(tables.sweep_table(result), path)
