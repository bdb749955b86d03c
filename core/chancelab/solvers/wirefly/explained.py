"""The numbers behind Wirefly's Explain pages."""

from decimal import Decimal
from typing import NamedTuple

from chancelab.model.params import Params
from chancelab.solvers.wirefly.cards import Cards
from chancelab.solvers.wirefly.digits import listed_lives, proven_digits
from chancelab.solvers.wirefly.paths import Doubling, Paths, first_with_choice, path_counts
from chancelab.solvers.wirefly.series import Game, Term, series

_POINTS = 24


class Worked(NamedTuple):
    """`game` is the user's, or a nearby one if that is settled.

    Attributes:
        curve: Life → the chance of winning.
        terms: The series, or evenly spaced terms of it, until the bounds nearly meet.
        counts: The first few a(L, N).
        paths: A few paths to one N, to draw.
        doublings: Two steps in a row of the shorter recurrence. The second loses some paths.
    """

    game: Game
    chance: Decimal
    curve: dict[int, float]
    terms: list[Term]
    counts: list[int]
    paths: Paths
    doublings: list[Doubling]


def worked_example(p: Params) -> Worked:
    game = Game.of(p)
    if game.edge <= 0:
        game = game._replace(power=2, gain=1)
    if game.settled():
        game = game._replace(life=game.edge + 1)
    lives = listed_lives(game)
    chances = Cards.of(game).chances([(life, 0) for life in lives])
    terms = list(series(game, max(8, game.terms_for(2) + 2)))
    counts = path_counts(game, 40)
    losing = 2 + game.needed(2)
    return Worked(
        game,
        proven_digits(game, 18).low,
        dict(zip(lives, chances, strict=True)),
        terms[:: -(-len(terms) // _POINTS)],
        counts[:11],
        Paths(game, first_with_choice(counts)),
        [step for heads in (losing - 1, losing) if (step := Doubling.at(game, heads))],
    )
