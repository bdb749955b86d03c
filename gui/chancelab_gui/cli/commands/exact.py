"""`chancelab exact`: the solver's answers, or those worked out from the rules."""

from typing import Any

import click

from chancelab_gui.cli import options


@click.command("exact")
@options.experiment_arguments
@options.question_options
@options.histogram_option()
@options.detail_options
@options.json_option()
def command(
    puzzle: str,
    settings: tuple[str, ...],
    ask: tuple[str, ...],
    given: tuple[str, ...],
    histograms: tuple[str, ...],
    as_json: bool,
    **more: Any,
) -> None:
    """Print the exact answers.

    \b
    Example: chancelab exact risk attackers=12 defenders=9
             chancelab exact risk --ask "rounds >= 10" --given conquered
    """
    from chancelab_gui.cli import details, json_output, output, reports

    experiment = options.read_experiment(puzzle, settings, ask, given)
    extra = details.Details(experiment, histograms, **more)
    drawn = reports.histogram_names(experiment, histograms)
    with output.telling_notes():
        answers = experiment.exact()
    if as_json:
        measures = {name: json_output.exact_fields(exact) for name, exact in answers.items()}
        json_output.print_json(
            experiment, measures, unsolved=experiment.unsolved(), notes=experiment.notes, **extra.fields(None)
        )
        return
    output.print_heading(experiment)
    reports.print_results(experiment, None)
    for name in drawn:
        reports.print_histogram(experiment, None, name)
    extra.print(None)
