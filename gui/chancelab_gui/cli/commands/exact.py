"""`chancelab exact`: the solver's answers."""

import click

from chancelab_gui.cli import options


@click.command("exact")
@options.experiment_arguments
@options.json_option()
def command(puzzle: str, settings: tuple[str, ...], as_json: bool) -> None:
    """Print the exact answers.

    \b
    Example: chancelab exact risk attackers=12 defenders=9
    """
    from chancelab import wording
    from chancelab.measures import is_averaged
    from chancelab_gui.cli.json_output import exact_fields, print_json
    from chancelab_gui.cli.output import print_heading, print_table

    experiment = options.read_experiment(puzzle, settings)
    answers = experiment.exact()
    if as_json:
        measures = {name: exact_fields(exact) for name, exact in answers.items()}
        print_json(experiment, measures, unsolved=experiment.unsolved())
        return
    print_heading(experiment)
    rows = [
        (experiment.label(m.name), wording.exact_text(exact), wording.fraction_text(exact.fraction))
        for m in filter(is_averaged, experiment.puzzle.measures)
        if (exact := answers.get(m.name))
    ]
    print_table(("Measure", "Exact", "Fraction"), rows, right={1, 2})
