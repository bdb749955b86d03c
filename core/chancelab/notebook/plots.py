"""Gathers the plain data behind each picture, and gives the picture or else a line that says why not."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from chancelab.errors import ChancelabError, TooHard
from chancelab.experiments import Experiment
from chancelab.model.agreement import Expected
from chancelab.model.exact import Exact
from chancelab.model.law import Law
from chancelab.model.puzzle import Puzzle
from chancelab.model.results import Run
from chancelab.notebook import markup, painter
from chancelab.notebook.markup import Html
from chancelab.questions.inquiry import Inquiry
from chancelab.runners.failures import blaming
from chancelab.sources.catalogue import find_puzzle
from chancelab.sources.outline import outline
from chancelab.workers.jobs import Solution


class Sketch(NamedTuple):
    """An experiment with none of a user's code: `puzzle` is an outline, or the ref of one of our own."""

    puzzle: Puzzle | str
    params: Mapping[str, Any]
    inquiry: Inquiry

    @classmethod
    def of(cls, experiment: Experiment) -> "Sketch":
        puzzle = experiment.puzzle
        sent = puzzle.entry.ref if puzzle.origin.trusted else outline(puzzle)
        return cls(sent, dict(experiment.params), experiment.inquiry)

    def experiment(self) -> Experiment:
        return Experiment(find_puzzle(self.puzzle), self.params).asking(self.inquiry)


class Drawn(NamedTuple):
    """If it is not `shown`, `html` is the reason or nothing."""

    html: Html = Html("")
    shown: bool = False


def drawn(what: str, words: str, *data: Any) -> Drawn:
    """`words` describe it to someone who cannot see it."""
    try:
        made = painter.drawn(what, *data)
    except ChancelabError as error:
        return Drawn(markup.line(f"The picture cannot be drawn. {error}", "note"))
    return Drawn() if made is None else Drawn(markup.picture(made, words), True)


def tally(
    view: str, experiment: Experiment, name: str, run: Run | None, answers: Mapping[str, Exact]
) -> Drawn:
    """One of the Play tab's figures, about one measure. With no run it needs an exact distribution."""
    axis = experiment.axes[name] if run is None else run[name].histogram.axis
    shares, expected, laws = {}, {}, {}
    if name in answers:
        with blaming(experiment.puzzle.file), suppress(TooHard):
            expected[name] = Expected.of(answers[name], axis)
            shares = {name: np.array(expected[name].shares)} if expected[name].shares else {}
            laws[name] = Law.of(answers[name], axis)
    if run is None and not shares:
        return Drawn()
    means = {each: exact.summary() for each, exact in answers.items()}
    statement = experiment.statement
    solution = Solution(statement, means, axes={name: axis}, shares=shares, expected=expected, laws=laws)
    words = f"{'Two-way table' if view == 'table' else view.capitalize()}: {statement.charts[name]}"
    return drawn("tally", words, view, Sketch.of(experiment), solution, name, run)
