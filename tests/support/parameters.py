"""Parameter values at the ends of their ranges, and anywhere between, from the declarations alone."""

from fractions import Fraction

from hypothesis import strategies as st

import chancelab
from chancelab.model.params import Choice, Flag, Integer, NumberList, Numeric
from chancelab.parsing import parse_number
from chancelab.solvers.risk.rule_sets import OwnRules

_OWN_RULES = ["", "1:capital", "1:zombies+bunker+wall", "1:space-station, 2:ammo-shortage"]


def _ends(parameter):
    if isinstance(parameter, OwnRules):
        return _OWN_RULES
    if isinstance(parameter, Numeric):
        return [parameter.low, parameter.high]
    if isinstance(parameter, NumberList):
        sizes = (parameter.shortest, parameter.longest)
        return [[end] * size for end in (parameter.low, parameter.high) for size in sizes]
    return list(parameter.options) if isinstance(parameter, Choice) else [False, True]


def _reconciled(puzzle, values, fixed):
    """`values` with the others moved just enough to respect the declared bounds on `fixed`."""
    for parameter in puzzle.parameters:
        if not isinstance(parameter, Numeric):
            continue
        for other, gap, sign in (
            (parameter.at_most, 0, 1),
            (parameter.below, 1, 1),
            (parameter.at_least, 0, -1),
        ):
            if other and sign * (values[parameter.name] - values[other]) + gap > 0:
                if parameter.name == fixed:
                    values[other] = values[fixed] + gap
                else:
                    values[parameter.name] = values[other] - gap
    return values


def allowed(puzzle, values, fixed=None):
    """The experiment, or None if its parameters conflict."""
    try:
        return chancelab.experiment(puzzle, **_reconciled(puzzle, values, fixed))
    except chancelab.ParameterError:
        return None


def boundary_experiments(puzzle_id):
    """The defaults with one parameter at a time at each end of its range."""
    default = chancelab.experiment(puzzle_id)
    found = [
        allowed(default.puzzle, dict(default.params) | {parameter.name: parameter.parse(end)}, parameter.name)
        for parameter in default.puzzle.parameters
        for end in _ends(parameter)
    ]
    return list(dict.fromkeys(filter(None, found)))


def _values(parameter):
    if isinstance(parameter, OwnRules):
        return st.sampled_from(_OWN_RULES)
    if isinstance(parameter, Integer):
        return st.integers(parameter.low, parameter.high)
    if isinstance(parameter, Numeric):
        low, high = parse_number(parameter.low), parse_number(parameter.high)
        return st.integers(0, 1000).map(lambda part: low + (high - low) * Fraction(part, 1000))
    if isinstance(parameter, NumberList):
        return st.lists(_values(parameter.item), min_size=parameter.shortest, max_size=parameter.longest)
    return st.booleans() if isinstance(parameter, Flag) else st.sampled_from(list(parameter.options))


def experiments(puzzle_id):
    """A Hypothesis strategy for a puzzle's valid experiments."""
    puzzle = chancelab.puzzles()[puzzle_id]
    values = st.fixed_dictionaries({parameter.name: _values(parameter) for parameter in puzzle.parameters})
    return values.map(lambda drawn: allowed(puzzle, drawn)).filter(bool)
