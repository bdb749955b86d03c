import json
import math
import pickle
import sys
import weakref
from fractions import Fraction

import pandas as pd
import pytest

import chancelab
from chancelab import Amount, Category, Count, Exact, SlowRules, YesNo, define, experiment, tables
from chancelab.sweep import Sweep, run_sweep


def kinds(frame):
    return {name: str(kind) for name, kind in frame.dtypes.items()}


@pytest.fixture(scope="module")
def odd():
    """A run with every kind of measure, in plain Python."""

    def play(trial, game):
        face = trial.die()
        trial.given(face > 1)
        return face == 6, face, float(Fraction(face, 7)), face % 2, 10**30 + face

    measures = [
        YesNo("six"),
        Count("face"),
        Amount("part"),
        Category("kind", names=["even", "odd"]),
        Count("big"),
    ]
    with pytest.warns(SlowRules):
        return experiment(define(play, measures=measures)).simulate(200, seed=4)


def test_a_row_for_each_trial_loses_nothing(odd):
    frame = odd.to_pandas(per_trial=True)
    assert list(kinds(frame).values()) == ["boolean", "Int64", "float64", "category", "object", "category"]
    assert list(frame.index) == list(range(1, 201))
    assert (frame["trial ending"] == "set aside").sum() == frame["face"].isna().sum() == odd.rejected > 0
    for row in frame.dropna().itertuples():
        face = int(row.face)
        assert row[1:6] == (face == 6, face, face / 7, ["even", "odd"][face % 2], 10**30 + face)


def test_a_run_and_its_bars(odd):
    faces = odd.to_pandas(per_trial=True)["face"].dropna()
    row = odd.to_pandas().loc["face"]
    assert [row["mean"], row["sd"], row["finished"]] == pytest.approx([faces.mean(), faces.std(), len(faces)])
    bars = odd["face"].to_pandas()
    assert bars[bars["trials"] > 0].set_index("low")["trials"].to_dict() == faces.value_counts().to_dict()
    assert kinds(bars) == {"low": "float64", "high": "float64", "trials": "int64", "share": "float64"}


def test_a_pickled_run_still_shows(odd):
    again = pickle.loads(pickle.dumps(odd))
    pd.testing.assert_frame_equal(again.to_pandas(), odd.to_pandas())
    assert f"{odd.rejected} trials" in again._repr_html_() and "Mean" in again["face"]._repr_html_()
    with pytest.raises(chancelab.InputError, match="pickled"):
        again.to_pandas(per_trial=True)


def test_exact_answers_are_still_a_dict_and_keep_no_experiment_alive():
    duel = experiment("duel", a=1, b=1, p=0.5, q=0.5)
    answers, alive = duel.exact(), weakref.ref(duel)
    assert isinstance(answers, dict) and answers == duel.solved() and repr(answers) == repr(duel.solved())
    assert json.loads(json.dumps(answers, default=lambda each: each.mean))["tie"] == 1 / 3
    assert type(pickle.loads(pickle.dumps(type(answers)(tie=Exact(1))))) is dict
    del duel
    assert alive() is None
    assert answers.to_pandas().loc["tie"].tolist() == [1 / 3, Fraction(1, 3), 2 / 3, ""]
    assert answers["winner"].to_pandas().to_numpy().tolist() == [
        [name, 1 / 3, Fraction(1, 3)] for name in ("A wins", "Tie", "B wins")
    ]


def test_what_is_not_known_says_why():
    answers = experiment(define(lambda trial, game: trial.uniform(), measures=[Amount("x")])).exact()
    row = answers.to_pandas().loc["x"]
    assert math.isnan(row["mean"]) and "continuous" in row["note"] and "continuous" in answers._repr_html_()
    with pytest.raises(chancelab.ChancelabError, match="Only its mean"):
        Exact(2.5).to_pandas()


def test_bounds_still_enclose_the_truth():
    counted = experiment(define(lambda trial, game: trial.die(3) == 1, measures=[YesNo("x")])).count()
    for row in (counted.to_pandas().loc["x"], counted["x"].to_pandas().loc[1]):
        assert float(row["low"]) < row["fraction"] == Fraction(1, 3) < float(row["high"])
        assert row["high"] == math.nextafter(row["low"], 1)


def test_a_sweep_is_indexed_by_its_parameters():
    result = run_sweep(Sweep.of(experiment("duel", a=1, b=1), ["p=0.25,0.5", "q=0.1,0.2"], trials=0))
    frame = result.to_pandas()
    assert frame.index.names == ["p", "q"] and list(frame.index) == [
        (0.25, 0.1),
        (0.25, 0.2),
        (0.5, 0.1),
        (0.5, 0.2),
    ]
    assert frame["score_a exact"].tolist() == [1 / 3, 1 / 3, 1, 1]
    assert tables.sweep_table(result).to_pandas()["A wins: exact"].tolist() == frame["a_wins exact"].tolist()


def test_a_strategy_and_a_replay():
    def play(trial, game):
        face = trial.die()
        return face if trial.decide(("keep", "again"), sees=face) == "keep" else trial.die()

    game = experiment(define(play, measures=[Count("x")]))
    assert game.strategy().to_pandas().drop(columns=["line", "player"]).to_dict("list") == {
        "face": [1, 2, 3, 4, 5, 6],
        "choice": ["again"] * 3 + ["keep"] * 3,
        "worth of keep": [1, 2, 3, 4, 5, 6],
        "worth of again": [3.5] * 6,
    }
    replay = game.replay(choices=["again"])
    steps = replay.to_pandas()
    assert steps["kind"].tolist() == ["die", "Chose", "die"] and kinds(steps)["result"] == "Int64"
    assert steps.loc[3, "result"] == replay.measures["x"]


def test_a_table_keeps_infinity_as_a_number():
    frame = tables.Table("", ["mean", "name"], [["infinity", "infinity"], [0.1, "b"]]).to_pandas()
    assert frame.to_dict("list") == {"mean": [math.inf, 0.1], "name": ["infinity", "b"]}


def test_without_pandas_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.delitem(sys.modules, "chancelab.notebook.frames", raising=False)
    with pytest.raises(ImportError, match="pip install pandas"):
        Exact.chance(0.5).to_pandas()
