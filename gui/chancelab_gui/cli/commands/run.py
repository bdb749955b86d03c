"""`chancelab run`: a simulation, beside the exact answers."""

from typing import Any

import click

from chancelab_gui.cli import options


@click.command("run")
@options.experiment_arguments
@options.trials_option()
@options.seed_option()
@options.threads_option()
@options.question_options
@options.histogram_option()
@options.detail_options
@options.json_option()
def command(
    puzzle: str,
    settings: tuple[str, ...],
    trials: int,
    seed: int,
    threads: int | None,
    histograms: tuple[str, ...],
    as_json: bool,
    ask: tuple[str, ...],
    given: tuple[str, ...],
    **more: Any,
) -> None:
    """Simulate, and compare with the exact answers.

    \b
    Example: chancelab run risk --trials 1e8 --seed 7 --histogram rounds
    """
    from chancelab import wording
    from chancelab.model.agreement import warning
    from chancelab.tables.worded import left_out
    from chancelab_gui.cli import details, json_output, output, reports

    experiment = options.read_experiment(puzzle, settings, ask, given)
    extra = details.Details(experiment, histograms, **more)
    drawn = reports.histogram_names(experiment, histograms)
    with output.progress_bar(trials) as progress, output.telling_notes():
        run = experiment.simulate(trials, seed, threads, progress=progress, two_way=extra.pair or ())
    wrong = experiment.disagreements(run)
    alarms = [warning(experiment.label(name), how) for name, how in wrong.items()]
    if as_json:
        for words in alarms:
            output.warn(words)
        measures = {name: json_output.estimate_fields(estimate) for name, estimate in run.items()}
        for name, exact in experiment.solved().items():
            measures[name]["exact"] = exact.mean
        json_output.print_json(
            experiment,
            measures,
            seed=seed,
            trials=run.trials,
            unfinished=run.unfinished,
            rejected=run.rejected,
            disagreements=wrong,
            notes=run.notes,
            **extra.fields(run),
        )
        return
    output.print_heading(experiment, f"{wording.plural(run.trials, 'trial')}, seed {seed}")
    reports.print_results(experiment, run)
    for words in left_out(run, experiment.puzzle.draw_cap):
        output.say()
        output.say(words, "bold")
    for name in drawn:
        reports.print_histogram(experiment, run, name)
    extra.print(run)
    output.print_warnings(alarms)
