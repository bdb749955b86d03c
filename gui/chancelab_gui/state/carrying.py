"""What carries over when the puzzle or the question changes."""

import dataclasses
from contextlib import suppress

from chancelab import Category, Experiment, InputError, Puzzle
from chancelab.lessons import View
from chancelab.questions.inquiry import Inquiry
from chancelab.questions.sentences import EXACTLY, Sentence
from chancelab_gui.state.exhibit import Exhibit
from chancelab_gui.state.settings import Settings


def declared_names(puzzle: Puzzle) -> list[tuple[type, str]]:
    return [(type(p), p.name) for p in puzzle.parameters] + [(type(m), m.name) for m in puzzle.measures]


def reopened(old: Experiment, puzzle: Puzzle) -> Experiment:
    """A file opened again, with the parameters that the user changed, as far as they still fit."""
    changed = {
        p.name: p.plain(old.params[p.name])
        for p in old.puzzle.parameters
        if old.params[p.name] != p.parse(p.default)
    }
    with suppress(InputError):
        return Experiment(puzzle, changed)
    experiment = Experiment(puzzle, {})
    for name, value in [*changed.items()] * 2:  # One may fit only once its bound has been set.
        with suppress(InputError):
            experiment = experiment.changed(**{name: value})
    return experiment


def fitting(view: View, asked: Experiment) -> View:
    """Without the questions that are no longer asked. A sweep follows a new question."""
    names = asked.rules.asked.formulas
    table = view.table if all(name in names for name in view.table) else ()
    return dataclasses.replace(
        view, measure=view.measure if view.measure in names else "", sweep_measures=(), table=table
    )


def as_remembered(experiment: Experiment, exhibit: Exhibit, settings: Settings) -> Experiment:
    """With the choices that the user last made, wherever they fit."""
    for name in exhibit.remembered:
        with suppress(InputError):
            experiment = experiment.changed(**{name: settings.get(f"choice.{name}", experiment.params[name])})
    return experiment


def _stand_in(puzzle: Puzzle) -> tuple[str, ...]:
    first = puzzle.headline
    return (Sentence(first, EXACTLY, first.names[0]).text,) if isinstance(first, Category) else ()


def as_shown(experiment: Experiment) -> Experiment:
    """Categories have no mean, so where there is nothing else, the chance of the first is the headline."""
    inquiry = experiment.inquiry
    questions = inquiry.questions or _stand_in(experiment.puzzle)
    return (
        experiment if questions == inquiry.questions else experiment.asking(Inquiry(questions, inquiry.given))
    )


def users_inquiry(experiment: Experiment) -> Inquiry:
    """Without what `as_shown` adds."""
    inquiry = experiment.inquiry
    return inquiry._replace(questions=()) if inquiry.questions == _stand_in(experiment.puzzle) else inquiry
