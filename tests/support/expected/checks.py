"""The tables of checks, the marks that enter a check in them, and the solver's answers."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import chancelab


class Check(NamedTuple):
    expect: Callable
    cases: tuple[dict, ...]
    endings: int = 0


CLOSINGS, PAGES = {}, {}


class Answers:
    """The solver's mean of each measure, by name. A chance is 1 only if the solver calls it certain."""

    def __init__(self, experiment):
        self._exact = experiment.exact()

    def __getattr__(self, measure):
        exact = self._exact[measure]
        if exact.fraction is None and exact.complement is not None and exact.mean > 0.5:
            return 1 - Fraction(exact.complement)
        return exact.fraction or exact.mean

    def chances(self, measure):
        return self._exact[measure].distribution


def solved(puzzle, p, measure, **changes):
    """The solver's answer at other parameters."""
    return getattr(Answers(chancelab.experiment(puzzle, **vars(p) | changes)), measure)


def _enter(table, cases, endings=0):
    def enter(expect):
        table[expect.__name__.replace("_", "-")] = Check(expect, ({}, *cases), endings)
        return expect

    return enter


def closing(*cases, endings):
    """Marks a function from the parameters, the measures and the steps of a trial to its kind of ending,
    its verdict and the claims on its stage. The defaults and the `cases` must bring up all the `endings`.
    """
    return _enter(CLOSINGS, cases, endings)


def explained(*cases):
    """Marks a function of the parameters, the solver's answers and a `Proof` of each page."""
    return _enter(PAGES, cases)
