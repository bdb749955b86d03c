"""`chancelab replay`: one trial, step by step."""

from typing import Any

import click

from chancelab_gui.cli import options


@click.command("replay")
@options.experiment_arguments
@options.seed_option()
@options.trial_option()
@options.choice_option()
@options.json_option()
def command(
    puzzle: str, settings: tuple[str, ...], seed: int, trial: int, choices: tuple[str, ...], as_json: bool
) -> None:
    """Tell one trial step by step.

    \b
    Example: chancelab replay risk --seed 7 --trial 4711
    """
    from chancelab.runners.failures import blaming
    from chancelab_gui.cli import json_output, output

    experiment = options.read_experiment(puzzle, settings)
    with output.telling_notes():
        replay = experiment.replay(seed, trial, choices=choices or None)
    with blaming(experiment.puzzle.file, trial):
        captions = [replay.caption(position) for position in range(1, len(replay.steps) + 1)]
    if as_json:
        steps = [
            {"kind": type(step).__name__, "caption": caption, "fields": step}
            for step, caption in zip(replay.steps, captions, strict=True)
        ]
        story = {"steps": steps, "skipped": replay.skipped, "verdict": replay.verdict}
        story |= {"decisions": replay.decisions} if experiment.puzzle.players else {}
        ending = {"unfinished": replay.unfinished, "rejected": replay.rejected, "condition": replay.unmet}
        json_output.print_json(
            experiment, replay.measures, seed=seed, trial=trial, **ending, **story, notes=replay.notes
        )
        return
    output.print_heading(experiment, f"Trial {trial:,} of seed {seed}")
    output.say()
    output.say(replay.opening)
    width = len(str(len(captions))) + 2
    output.print_lines(f"{number:>{width}}  {caption}" for number, caption in enumerate(captions, 1))
    output.say(replay.verdict, "bold")
    if replay.match and replay.decisions:
        _print_choices(replay)
    if replay.measures and not replay.match:
        rows = [(m.name, _value_text(m, replay.measures[m.name])) for m in experiment.puzzle.measures]
        output.print_table(("Measure", "Value"), rows, right={1})


def _print_choices(replay: Any) -> None:
    from chancelab_gui.cli import output

    def worth(decision: Any, at: int | None) -> str:
        return (
            "" if at is None else f"{decision.options[at]}: {replay.match.worth_text(decision.worths[at], 2)}"
        )

    rows = [
        (each.seen_text, worth(each, each.choice), worth(each, each.best[0]))
        if each.best
        else (each.seen_text, each.chosen or f"waits for one of {', '.join(each.options)}", "")
        for each in replay.decisions
    ]
    output.print_table(("Seen", "Chosen", "Best"), rows)


def _value_text(measure: object, value: Any) -> str:
    from chancelab import Category, YesNo, wording

    if isinstance(measure, YesNo):
        return "yes" if value else "no"
    return measure.names[value] if isinstance(measure, Category) else wording.number(value, 6)
