"""Well-known chains, written down from their textbook descriptions."""

from collections import Counter
from fractions import Fraction
from itertools import product

from chancelab.model.diagram import Arrow, Diagram, Role, State

HALF = Fraction(1, 2)


def chain(start, moves, variables):
    """`moves` gives a state's targets with their chances. True and False are the endings."""
    order, arrows = [(type(start), start)], []
    for source, (_, state) in enumerate(order):
        merged = Counter()
        for target, chance in () if isinstance(state, bool) else moves(state):
            merged[type(target), target] += chance
        order += [target for target in merged if target not in order]
        arrows += [Arrow(source, order.index(target), chance) for target, chance in merged.items()]

    def described(at, state):
        if isinstance(state, bool):
            return State(Role.FINISHED, (("Wins", "Yes" if state else "No"),), 0, float(state))
        values = () if state is None else state if isinstance(state, tuple) else (state,)
        return State(
            Role.PLAYING if at else Role.START, tuple(zip(variables, map(str, values), strict=False)), 9
        )

    return Diagram("wins", tuple(described(at, state) for at, (_, state) in enumerate(order)), tuple(arrows))


def craps():
    def moves(point):
        for total in map(sum, product(range(1, 7), repeat=2)):
            if point is None:
                yield True if total in (7, 11) else False if total in (2, 3, 12) else total, Fraction(1, 36)
            else:
                yield total == point if total in (point, 7) else point, Fraction(1, 36)

    return chain(None, moves, ["point"])


def ruin(goal=10, p=Fraction(49, 100)):
    def moves(money):
        return [(money + 1 == goal or money + 1, p), (money > 1 and money - 1, 1 - p)]

    return chain(goal // 2, moves, ["money"])


def penney():
    def moves(last):
        for flips in ((last or "") + flip for flip in "HT"):
            yield flips == "HHT" if flips in ("HHT", "HTT") else flips[-2:], HALF

    return chain(None, moves, ["last"])


def knuth_yao():
    def moves(state):
        for size, value in ((2 * state[0], 2 * state[1] + flip) for flip in (0, 1)):
            yield (size, value) if size < 6 else value == 5 if value < 6 else (size - 6, value - 6), HALF

    return chain((1, 0), moves, ["size", "value"])


def umbrellas(p=Fraction(3, 10)):
    def moves(state):
        here, there = state
        return [((there, here), 1 - p), (here > 0 and (there + 1, here - 1), p)]

    return chain((2, 2), moves, ["here", "there"])


def risk(attackers=4, defenders=3):
    def moves(state):
        a, d = state
        mine, theirs = min(a, 3), min(d, 2)
        for faces in product(range(6), repeat=mine + theirs):
            pairs = zip(sorted(faces[:mine])[::-1], sorted(faces[mine:])[::-1], strict=False)
            won = [one > other for one, other in pairs]
            left = a - won.count(False), d - won.count(True)
            yield left if min(left) else bool(left[0]), Fraction(1, 6 ** len(faces))

    return chain((attackers, defenders), moves, ["attackers", "defenders"])


def tennis(p=Fraction(3, 5)):
    def moves(score):
        for (a, b), chance in (((score[0] + 1, score[1]), p), ((score[0], score[1] + 1), 1 - p)):
            yield a > b if max(a, b) > 3 and abs(a - b) > 1 else (3, 3) if a == b == 4 else (a, b), chance

    return chain((0, 0), moves, ["mine", "theirs"])


def long_ruin():
    return ruin(30)


CHAINS = (craps, ruin, penney, knuth_yao, umbrellas, risk, tennis, long_ruin)
