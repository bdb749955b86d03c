"""Finds real trials worth seeing: one from a bar, a win, a loss, the most extreme."""

from collections.abc import Sequence

from chancelab import Category, YesNo, wording
from chancelab.model.measures import is_averaged
from chancelab_gui.state.session import Session


def show_another(session: Session, examples: Sequence[int]) -> None:
    """Replay the first of `examples`, or the one after the trial on the stage."""
    if examples:
        trial = session.player.trial
        session.player.show(
            examples[(examples.index(trial) + 1) % len(examples)] if trial in examples else examples[0]
        )


def offers(session: Session) -> list[tuple[str, Sequence[int]]]:
    """The entries of "Show me", each with the trials it can show; none if no such trial has been seen."""
    lab, run = session.lab, session.tally.run
    puzzle = lab.puzzle
    opening = puzzle.measure(puzzle.histogram)
    cases = (
        [opening]
        if isinstance(opening, Category)
        else [m for m in puzzle.measures if isinstance(m, YesNo)][:1]
    )
    found: list[tuple[str, Sequence[int]]] = []
    for case in [*(each for each in lab.asked.rules.asked.added if isinstance(each, YesNo)), *cases]:
        histogram = run[case.name].histogram if run and case.name in run.measures else None
        if isinstance(case, YesNo):
            named = {2: case.yes, 1: case.no}
            prefix = f"{lab.statement.labels[case.name]}: " if case.yes == YesNo.yes else ""
        else:
            named, prefix = dict(enumerate(case.names, 1)), ""
        found += [
            (prefix + name, histogram.examples[slot] if histogram else ()) for slot, name in named.items()
        ]
    for measure in puzzle.measures:
        if is_averaged(measure) and not isinstance(measure, YesNo):
            estimate, label = run[measure.name] if run else None, lab.statement.labels[measure.name]
            records = [("highest", estimate and estimate.highest)]
            if estimate and estimate.lowest and (estimate.lowest.value != 0 and measure.name == lab.measure):
                records.append(("lowest", estimate.lowest))
            for word, record in records:
                value = f" ({wording.number(record.value, 4)})" if record and not lab.hidden else ""
                found.append((f"{label}: the {word} seen{value}", [record.trial] if record else []))
    if run and run.rejected:
        found.append(("A trial that was set aside", run.rejected_examples))
    if run and run.unfinished:
        found.append(("An unfinished trial", run.unfinished_examples))
    return found
