"""Each file in `data/meaning` gives what its docstring expects, from replay, simulation and counting.

`test_notes.py` has the two that expect a note.
"""

import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support.puzzle_files import write_rules

import chancelab

MEANING = Path(__file__).parents[2] / "data" / "meaning"
EXACT = {
    "ace_in_hand": Fraction(1, 3),
    "doors": Fraction(2, 3),
    "halving": Fraction(9995, 10_000),
    "two_tens": Fraction(7, 250),
}
MEANS = EXACT | {"share_of_heads": 0.5, "ten_sorted": 1 - math.factorial(10) / 10**10, "until_six": 6}

pytestmark = pytest.mark.filterwarnings("error::chancelab.SlowRules")


def case(name):
    return chancelab.experiment(MEANING / f"{name}.py")


@pytest.mark.parametrize("name", MEANS)
def test_a_compiled_run_has_the_mean_and_is_made_of_the_replays(name):
    experiment = case(name)
    (measure,) = (each.name for each in experiment.puzzle.measures)
    estimate = experiment.simulate(200_000, 1)[measure]
    assert estimate.mean == pytest.approx(float(MEANS[name]), abs=5 * estimate.stderr)
    histogram = estimate.histogram
    for slot, examples in enumerate(histogram.examples):
        for number in examples[:2]:
            assert histogram.axis.slots(experiment.replay(1, number).measures[measure]) == slot
    replayed = [experiment.replay(1, number).measures[measure] for number in range(1, 101)]
    assert experiment.simulate(100, 1)[measure].mean == pytest.approx(np.mean(replayed))


@pytest.mark.parametrize("name", EXACT)
def test_counting_gives_the_fraction(name):
    assert case(name).count()["x"].bounds == (EXACT[name], EXACT[name])


def test_counting_gives_each_wait_for_a_six_its_chance():
    distribution = case("until_six").count(tolerance=1e-2, seconds=0.3)["rolls"].distribution
    assert [distribution[rolls] for rolls in (1, 2, 3)] == [Fraction(5**n, 6 ** (n + 1)) for n in range(3)]


def test_counting_bounds_the_shares_of_heads():
    counted = case("share_of_heads").count(seconds=0.2)["share"]
    for heads in (46, 48):
        low, high = counted.chance(Fraction(heads, 100))
        assert low <= Fraction(math.comb(100, heads), 2**100) <= high


def test_ten_sorted_dice_have_a_caption_of_plain_numbers():
    replay = case("ten_sorted").replay()
    faces = list(map(int, replay.caption(2).removeprefix("Rolled [").removesuffix("].").split(", ")))
    assert len(faces) == 10 and faces == sorted(faces, reverse=True)


def test_a_doubling_fortune_is_never_broke():
    experiment = case("fortune")
    run = experiment.simulate(5000, 1)
    assert run["broke"].mean == 0
    richest = max(
        experiment.replay(1, number).measures["fortune"] for number in run["fortune"].histogram.examples[-1]
    )
    assert richest > 2**53
    assert run["fortune"].mean > 2**63 / 5000
    assert experiment.count(seconds=0.3)["broke"].chance(True)[0] == 0


def test_the_root_of_a_negative_number_stops_run_and_replay_alike():
    experiment = case("square_root")
    for runner in (lambda: experiment.simulate(10**5, 1), lambda: experiment.replay(1, 1787)):
        with pytest.raises(chancelab.RulesError) as raised:
            runner()
        assert (raised.value.line, raised.value.trial) == (15, 1787)
    with pytest.raises(chancelab.NotCountable):
        experiment.count()


def test_a_changed_global_is_refused_by_every_runner():
    with (
        pytest.warns(chancelab.SlowRules, match="line 16"),
        pytest.raises(chancelab.RulesError, match="changes URN") as simulated,
    ):
        case("changed_global").simulate(100_000, 1)
    with pytest.raises(chancelab.RulesError, match="changes URN") as replayed:
        case("changed_global").replay(1, simulated.value.trial)
    with pytest.raises(chancelab.RulesError, match="changes URN") as counted:
        case("changed_global").count()
    assert simulated.value.line == replayed.value.line == counted.value.line == 16


def test_truth_values_add_up_as_python_would_add_them_even_in_a_rare_trial(tmp_path):
    body = """
        seen, counts = np.zeros(3, np.bool_), np.zeros(2, np.int64)
        for _ in range(2):
            face = trial.die(1000)
            seen[0 if face == 1 else 1 if face < 500 else 2] = True
            counts[face % 2] += 1
        return seen[0] + seen[1], (counts[0] == 1) + (counts[1] == 1)
    """
    path = write_rules(tmp_path, body, "import numpy as np", 'Count("either"), Count("sum")')
    with pytest.warns(chancelab.RulesNote, match="means “or”"):
        run = chancelab.experiment(path).simulate(20_000)
    assert (run["either"].highest.value, run["sum"].highest.value) == (1, 2)
