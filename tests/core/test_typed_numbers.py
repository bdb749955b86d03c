"""Wherever a number is typed, it is read as it was meant, or refused with the cause."""

import io
import zipfile
from fractions import Fraction as F

import pytest
from PIL import Image

import chancelab
from chancelab import InputError, lessons
from chancelab.model.labelling import with_labels
from chancelab.model.params import Integer, IntegerList, NumberList, Real
from chancelab.parsing import parse_seed, parse_trials
from chancelab.sweep import is_range, parse_range

WHOLE, REAL = Integer("n", 1, 0, 10**7), Real("x", 1, 0, 10**7)
WHOLES, REALS = IntegerList("ns", [1], 0, 10**7), NumberList("xs", [1], 0, 10**7)


@pytest.mark.parametrize("read", [WHOLE.parse, parse_trials, parse_seed])
def test_a_point_groups_the_thousands_of_a_whole_number(read):
    assert [read(x) for x in ("10.000", "2.500", "10.0", "10.00", "2.500e3")] == [10_000, 2500, 10, 10, 2500]
    for typed in ("10,00", "1,0000", "1000.000", "3,0", "3 4", "3,4,1,10", "1.5"):
        with pytest.raises(InputError, match=f"'{typed}'"):
            read(typed)


@pytest.mark.parametrize(
    ("parameter", "typed", "meant"),
    [
        (REAL, "2.500", F(5, 2)),
        (REAL, "2,500", 2500),
        (REAL, "2,5", F(5, 2)),
        (REAL, "1.234,5", F(2469, 2)),
        (WHOLES, "3,4,1,10", (3, 4, 1, 10)),
        (WHOLES, "3,4 1, 10;2", (3, 4, 1, 10, 2)),
        (WHOLES, "100,200", (100, 200)),
        (WHOLES, "5,1,000,2.000 3 000", (5, 1000, 2000, 3000)),
        (WHOLES, "1,500; 20", (1500, 20)),
        (REALS, "0,25; 1,5", (F(1, 4), F(3, 2))),
        (REALS, "0,05", (F(1, 20),)),
        (REALS, "1,2, 3", (1, 2, 3)),
        (REALS, "0.5,1 2", (F(1, 2), 1, 2)),
    ],
)
def test_what_can_mean_only_one_thing(parameter, typed, meant):
    assert parameter.parse(typed) == meant


@pytest.mark.parametrize(
    ("parameter", "typed"), [(WHOLES, "500, 1,500"), (REALS, "0,1 0,2"), (REALS, "1,5, 2,5")]
)
def test_a_comma_that_may_or_may_not_separate_is_refused(parameter, typed):
    with pytest.raises(InputError, match="could be one number or two"):
        parameter.parse(typed)


def test_thousands_out_of_range_do_not_fall_back_to_units():
    with pytest.raises(InputError, match="reads as 6,000"):
        chancelab.experiment("risk", attackers="6.000")


def test_ranges():
    risk, duel = (chancelab.experiment(name).puzzle for name in ("risk", "duel"))
    assert parse_range(risk, "attackers=998..1.000").values == (998, 999, 1000)
    assert parse_range(risk, "attackers=1..1.000:1.000").values == (1,)
    assert parse_range(risk, "attackers=10,500,1,000").values == (10, 500, 1000)
    assert parse_range(duel, "p=0,25..0,5:0,25").values == (F(1, 4), F(1, 2))
    assert parse_range(duel, "p=0,25; 0,5").values == (F(1, 4), F(1, 2))
    assert not is_range(duel, "p=0,25") and is_range(duel, "p=0,25%")


def test_a_lesson_s_floats():
    text = '[[experiment]]\npuzzle = "{}"\ntrials = 10.000\n[experiment.params]\n{}\n'
    (slide,) = lessons.loads(text.format("risk", "attackers = 1.000\ndefenders = 9.0")).slides
    assert (slide.trials, slide.params["attackers"], slide.params["defenders"]) == (10_000, 1000, 9)
    assert lessons.loads(text.format("exponential", "rate = 2.500")).slides[0].params["rate"] == 2.5
    mine = lessons.loads(lessons.dumps(lessons.loads(text.format("mine.py", "n = 1.000\nx = 1.125"))))
    assert WHOLE.parse(mine.slides[0].params["n"]) == 1000 and mine.slides[0].params["x"] == 1.125
    with pytest.raises(InputError, match="Write numbers as"):
        lessons.loads(text.format("duel", "p = 0,25"))


@pytest.mark.parametrize("kind", ["TIFF", "BMP", "ICO", "zip", "doc", "csv", "rtf"])
def test_another_kind_of_file_is_told_what_it_is_not(kind, tmp_path):
    data = io.BytesIO()
    if kind == "zip":
        with zipfile.ZipFile(data, "w") as archive:
            archive.writestr("experiment.xml", b"\x81" * 12_000_000)
    elif kind.isupper():
        Image.new("RGB", (32, 32), (0x81, 0x8D, 0x90)).save(data, kind)
    else:
        data.write({"doc": b"\xd0\xcf\x11\xe0" + bytes(20), "csv": b"a,b\n1,2", "rtf": b"{\\rtf1 Hi}"}[kind])
    (tmp_path / "file.toml").write_bytes(data.getvalue())
    with pytest.raises(InputError, match=r"not a lesson|carries no experiment") as refusal:
        lessons.open_any(tmp_path / "file.toml")
    assert "UTF" not in str(refusal.value)


@pytest.mark.parametrize(
    ("message", "reworded"),
    [
        (
            "a must be a whole number from 0 to 1000, not 'a'.",
            "“Face” must be a whole number from 0 to 1000, not 'a'.",
        ),
        ("a (7) must be at most dice (6).", "“Face” (7) must be at most “Dice thrown” (6)."),
        ("a and π_digits make a tie of the dice.", "“Face” and “π digits” make a tie of the dice."),
    ],
)
def test_messages_with_labels(message, reworded):
    parameters = [
        Integer("a", 1, label="Face"),
        Integer("dice", 1, label="Dice thrown"),
        Integer("π_digits", 1),
    ]
    assert with_labels(message, parameters) == reworded


def test_a_rule_set_s_name_goes_with_any_rule():
    def name(**params):
        battle = chancelab.experiment("risk", **params)
        return battle.puzzle.presets.matching(battle.params, battle.puzzle.parameters)

    assert (name(attackers=30), name(defence_dice=3)) == ("classic", "capital")
    assert name(attack_sides=8) is name(rules="capital", attack_sides=8) is None
