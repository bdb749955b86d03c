"""Every way through some rules, found without the counting runner."""

from collections import defaultdict
from fractions import Fraction

from chancelab.errors import RulesError
from chancelab.model.trial import Trial


class TooMany(BaseException):
    """The rules draw a continuous number, or have more ways than are worth listing."""


class _Scripted(Trial):
    """Takes the outcomes in `script`, then the first of each draw, and leaves the others in `waiting`."""

    def __init__(self, script, waiting):
        super().__init__(0)
        self.script, self.waiting, self.taken, self.weight = script, waiting, [], Fraction(1)

    def _branch(self, weights):
        if len(self.taken) > 15:
            raise TooMany
        possible = [index for index, weight in enumerate(weights) if weight]
        if len(self.taken) < len(self.script):
            index = self.script[len(self.taken)]
        else:
            index = possible[0]
            self.waiting += [[*self.taken, other] for other in possible[1:]]
        self.taken.append(index)
        self.weight *= Fraction(weights[index]) / sum(map(Fraction, weights))
        return index

    def _below(self, bound):
        if bound > 100:
            raise TooMany
        return self._branch([1] * bound)

    def _under(self, p):
        return self._branch([1 - Fraction(p), Fraction(p)]) == 1

    def _pick(self, weights):
        Trial(0)._pick(weights)  # For its refusals.
        return self._branch(weights)

    def _unit(self):
        raise TooMany

    def streak(self, p, limit):
        return next((length for length in range(limit) if not self._under(p)), limit)

    def sorted_dice(self, count, sides=6):
        roll = type(Trial(0).sorted_dice(count, sides))
        return roll(sorted((self.die(sides) for _ in range(count)), reverse=True))


def enumerated(rules, most=400):
    """The chance of each tuple of measures among finished trials, and the lines at which any way fails."""
    chances, lines, waiting = defaultdict(Fraction), set(), [[]]
    for _ in range(most):
        trial = _Scripted(waiting.pop(), waiting)
        try:
            if (played := rules.play(trial)).finished:
                chances[tuple(played.measures.values())] += trial.weight
        except RulesError as error:
            lines.add(error.line)
        if not waiting:
            total = sum(chances.values())
            return {values: chance / total for values, chance in chances.items()}, lines
    raise TooMany
