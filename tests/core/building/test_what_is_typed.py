"""What people type into a source, and the tables that they paste."""

from fractions import Fraction as F

import pytest

from chancelab.building import data
from chancelab.building.contents import read_contents
from chancelab.errors import InputError


def held(text):
    contents = read_contents(text)
    return {contents.name(at): amount for at, amount in enumerate(contents.amounts)}


@pytest.mark.parametrize(
    ("text", "things"),
    [
        ("5 red, 3 blue", {"red": 5, "blue": 3}),
        ("5 red,3 blue", {"red": 5, "blue": 3}),
        ("red x5; blue: 3", {"red": 5, "blue": 3}),
        ("red, Red, blue", {"red": 2, "blue": 1}),
        ("1,000 blanks, 1 prize", {"blanks": 1000, "prize": 1}),
        ("1-3", {"1": 1, "2": 1, "3": 1}),
        ("1 to 2, 2", {"1": 1, "2": 2}),
        ("1 1 2", {"1": 2, "2": 1}),
        ("1,2,3", {"1": 1, "2": 1, "3": 1}),
        ("4 × 10, 2 x 25", {"10": 4, "25": 2}),
        ("1 x 0.1, 2 x 0.2, 3 x 0.7", {"0.1": 1, "0.2": 2, "0.7": 3}),
        ("2 × 1/2, 1", {"0.5": 2, "1": 1}),
        ("hit 70%, miss", {"hit": F(7, 10), "miss": None}),
        ("1/3 win, lose", {"win": F(1, 3), "lose": None}),
        ("rain 0,25; dry", {"rain": F(1, 4), "dry": None}),
        ("0, 00, 1", {"0": 1, "00": 1, "1": 1}),
        ('"2 pence", "1-0", "a, ""b"""', {"2 pence": 1, "1-0": 1, 'a, "b"': 1}),
    ],
)
def test_contents_are_read_as_they_are_meant(text, things):
    assert held(text) == things


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("6-1", "write 1-6"),
        ("1-1000000000", "20,000 things at most"),
        ("3 red, blue 40%", "not both"),
        ("hit 170%, miss", "from 0% to 100%"),
        ("2.5 red", "whole number"),
        ("1,5, 2,5", "one number or several"),
        ("a 10%, a 20%", "listed twice"),
        ("x" * 61, "from 1 to 60 characters"),
    ],
)
def test_contents_that_cannot_be_meant_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_contents(text)


def values(text):
    table = data.read_table(text)
    return data.contents_text(table.columns[table.usual].cells)


@pytest.mark.parametrize(
    "text",
    [
        "1.5, 20, 3.25",
        "1.5 20 3.25",
        "1.5\r\n\r\n20\r\n3.25\r\n",
        "Height\n1.5\n20\n3.25",
        "\ufeffName,Height\nAda,1.5\nBo,20\nCy,3.25",
        "No\tHeight\n1\t1.5\n2\t20\n3\t3.25",
        "Name;Height\nAda;1,5\nBo;20\nDi;\nCy;3,25",
        "1,5\n20\n3,25",
        "$1.5\n$20\n$3.25",
    ],
)
def test_a_column_is_found_as_spreadsheets_give_it(text):
    assert values(text) == "1.5, 20, 3.25"


def test_a_cell_that_is_no_number_is_named():
    with pytest.raises(InputError, match=r"3.*n/a"):
        values("12\n15\nn/a\n18")


def test_words_in_data_stay_whole():
    assert data.summary(values('Pet\n5 cats\n"dog, old"\ncat\ncat\ncat\ncat\ncat')) == "7 values of 3 kinds"
