"""The bundled lessons say only what the library works out."""

import itertools
import re
from fractions import Fraction
from math import comb

import pytest

from chancelab import experiment, lessons, wording
from chancelab_gui.features.lessons.sources import BUNDLED, bundled_path

FIGURE = re.compile(r"\d+/\d+|\d[\d,]*\.\d+%?|\d+%|\d+(?:,\d{3})+")


def load(name):
    return lessons.load(bundled_path(name)).slides


def mean(puzzle, measure, **params):
    return experiment(puzzle, **params).exact()[measure].mean


def outcome(slide):
    return slide.experiment().outcome(slide.seed, slide.trial)


def tally(slide):
    return slide.experiment().simulate(slide.trials, slide.seed)


def assert_figures(slides, expected):
    """`expected` has, for each experiment's number, every percentage, decimal and fraction of its notes."""
    found = {number: FIGURE.findall(slide.notes) for number, slide in enumerate(slides, 1)}
    worded = {
        number: [f"{100 * each:.1f}%" if isinstance(each, float) else each for each in figures]
        for number, figures in expected.items()
    }
    assert {number: figures for number, figures in found.items() if figures} == worded


@pytest.mark.parametrize("name", BUNDLED)
def test_a_lesson_fills_about_ten_minutes(name):
    slides = load(name)
    minutes = [re.match(r"(\d?)(½?) minute", slide.notes).groups() for slide in slides]
    assert 9.5 <= sum(int(whole or 0) + len(half) / 2 for whole, half in minutes) <= 10.5
    reasons = "count" if name == "conditional" else "explain"  # A built experiment has a tree, and no pages.
    assert {slide.view.tab for slide in slides} >= {"play", reasons, "sweep"}
    assert all((slide.step or 0) < slide.experiment().replay(slide.seed, slide.trial).end for slide in slides)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_hidden_answer_is_revealed_from_many_trials(name):
    """The clicker starts a run only for an experiment that brings none of its own."""
    assert all(slide.trials == 0 or slide.trials >= 10_000 for slide in load(name) if slide.veiled)
    assert sum(slide.exact_hidden for slide in load(name)) >= 2


def test_the_duel():
    slides = load("duel")
    usual, level, lopsided = (slides[index].experiment().exact() for index in (0, 7, 9))
    ten, million = tally(slides[2])["a_wins"], tally(slides[3])["score_a"]
    blanks = [usual[score].distribution[0] for score in ("score_a", "score_b")]
    assert_figures(
        slides,
        {
            2: [usual[name].mean for name in ("a_wins", "b_wins", "tie")],
            3: wording.interval_text(ten).split(" to "),
            5: [f"{float(chance):.0%}" for chance in (*blanks, blanks[0] * blanks[1])],
            6: [str(usual["a_wins"].fraction)],
            7: [mean("duel", "tie", first_roll_scores=True)],
            8: ["2/9", str(level["score_a"].fraction), level["a_wins"].mean, level["b_wins"].mean],
            9: ["25%", "26%"],
            10: [lopsided["b_wins"].mean, lopsided["a_wins"].mean],
        },
    )
    assert [(outcome(each)["score_a"], outcome(each)["score_b"]) for each in slides[:2]] == [(6, 4), (0, 0)]
    assert ten.mean == 0.4 and million.highest == (24, slides[3].trial)
    assert level["score_a"].fraction == level["score_b"].fraction
    assert [mean("duel", "a_wins", p=p) > mean("duel", "b_wins", p=p) for p in (0.25, 0.26)] == [False, True]
    assert (lopsided["score_a"].mean, lopsided["score_b"].mean) == (2, 1.5)


def test_risk():
    slides = load("risk")
    single, throw = (slide.experiment().exact() for slide in slides[:2])
    ways = throw["defender_losses"].distribution
    comeback = slides[4].experiment().replay(slides[4].seed, slides[4].trial, outlook=True)
    equal = {n: mean("risk", "conquered", attackers=n, defenders=n) for n in range(1, 31)}
    assert_figures(
        slides,
        {
            1: [single["defender_losses"].mean],
            2: [f"{throw[name].mean:.2f}" for name in ("defender_losses", "attacker_losses")],
            3: [f"{int(6**5 * chance):,}" for chance in (1, ways[2], ways[0])],
            4: [equal[10]],
            5: [float(comeback.outlook[slides[4].step])],
            6: [equal[2], equal[30]],
            7: [equal[10], slides[6].experiment().exact()["conquered"].mean],
            9: [
                mean("risk", "conquered", attackers=20, defenders=18),
                slides[8].experiment().exact()["conquered"].mean,
                "90%",
            ],
        },
    )
    assert single["defender_losses"].fraction == Fraction(15, 36)
    assert "tie" in slides[0].experiment().replay(slides[0].seed, slides[0].trial).caption(2)
    worst = comeback.steps[slides[4].step - 1]
    assert (worst.attackers, worst.defenders, comeback.measures["margin"]) == (3, 7, 2)
    assert comeback.outlook[slides[4].step] == min(comeback.outlook)
    assert [n for n in equal if equal[n] < 0.5] == [1, 2, 3, 4]
    assert "only 1 die" in slides[6].experiment().replay(slides[6].seed, slides[6].trial).caption(1)


def test_wirefly():
    slides = load("wirefly")
    wins = {life: mean("wirefly", "wins", life=life) for life in (1, 2, 3, 4, 5, 10, 20)}
    armies, rare = experiment("wirefly").exact()["wireflies"].distribution, tally(slides[6])["wins"]
    assert_figures(
        slides,
        {
            2: [wins[2]],
            4: [f"{armies[2]:.0%}", float(armies[3])],
            5: [wins[3]],
            6: [wins[4], wins[5], wins[10]],
            7: [f"{round(1 / wins[20], -4):,.0f}"],
            8: [f"{rare.highest.trial:,}"],
            10: [wins[2]],
        },
    )
    first, second, lost = (slide.experiment().replay(slide.seed, slide.trial) for slide in slides[:3])
    assert [sum(step.destroyed > 0 for step in each.steps) for each in (first, second)] == [1, 3]
    assert first.measures["wins"] and second.measures["wins"] and "from 42 life on" in lost.verdict
    assert tally(slides[3])["wireflies"].highest == (19, slides[3].trial)
    assert wins[1] == 1 and wins[2] == pytest.approx((1 + wins[3]) / 2)
    assert round(rare.mean * slides[6].trials) == 31 and rare.highest.trial == slides[7].trial


def answers(slides):
    return [each.exact()[each.headline.name].fraction for each in (slide.experiment() for slide in slides)]


def guessed(right, tries):
    return Fraction(sum(comb(tries, hits) for hits in range(right, tries + 1)), 2**tries)


def test_conditional_probability():
    slides = load("conditional")

    def ill_if_positive(ill):
        return ill * Fraction(90, 100) / (ill * Fraction(90, 100) + (1 - ill) * Fraction(9, 100))

    rare, common = ill_if_positive(Fraction(1, 100)), ill_if_positive(Fraction(1, 10))
    simple = [Fraction(6, 36), Fraction(3, 6), Fraction(4, 9), Fraction(4, 9), Fraction(1, 3)]
    assert answers(slides) == [*simple, rare, Fraction(1, 100), Fraction(9, 10), rare]
    figures = {number: [str(each)] for number, each in enumerate(simple, 1)}
    figures |= {
        4: ["1/2", "4/9"],
        6: ["90%", float(rare)],
        8: ["90%", float(rare)],
        9: ["10%", float(common)],
    }
    assert_figures(slides, figures)
    assert mean("screening", "positive") == pytest.approx((9 + 990 * 0.09) / 1000)


def test_could_it_be_chance():
    slides = load("chance")
    scores = [25, 31, 28, 34, 29, 33, 22, 27, 24, 30, 26, 21]
    leads = sum(2 * sum(first) - sum(scores) >= 30 for first in itertools.combinations(scores, 6))
    without_five = [1, 2, 4, 8, 16]
    while len(without_five) <= 20:
        without_five.append(sum(without_five[-5:]))
    streak, lead, some = (
        1 - Fraction(without_five[20], 2**20),
        Fraction(leads, 924),
        1 - Fraction(19, 20) ** 20,
    )
    found = answers(slides)
    assert found[:2] + found[3:] == [
        guessed(15, 16),
        guessed(11, 16),
        guessed(12, 16),
        streak,
        lead,
        2 * lead,
        some,
    ]
    assert_figures(
        slides,
        {
            1: [f"{2**16:,}"],
            2: [float(guessed(11, 16))],
            4: [float(guessed(3 * tries // 4, tries)) for tries in (8, 16, 40)],
            5: [float(streak)],
            6: [float(lead)],
            7: [float(2 * lead)],
            8: ["5%", float(some)],
        },
    )
    assert leads == 17 == guessed(15, 16) * 2**16


def test_pig():
    turn, race = experiment("pig-turn").exact()["score"], experiment("pig")
    assert_figures(
        load("pig"),
        {
            2: [f"{turn.mean:.2f}", float(turn.distribution[0])],
            6: [race.exact()["first_wins"].mean],
            8: [mean("pig", "first_wins", goal=10)],
        },
    )
    assert sorted(turn.distribution)[:2] == [0, 20]
    strategy = race.strategy()
    holds = [
        [t for t in range(2, 100) if strategy.advice((0, s, t), player=0).choice == "hold"] for s in (0, 90)
    ]
    assert (holds[0][0], holds[1]) == (21, [])
