import random
from collections import Counter

import pytest

from chancelab import InputError
from chancelab.model.measures import Amount, Category, Count, YesNo
from chancelab.observed.reading import MAX_VALUES, as_text, read_guesses, read_results

REDS, WAIT = Count("reds", "Red dice"), Amount("wait")
COIN = YesNo("heads", yes="Heads", no="Tails")
DUEL = Category("winner", names=("A wins", "Tie", "Red, then blue", 'Say "hi"', "-1"))
FACE = Category("face", names=tuple("123456"))


def tally(text, measure=REDS, **options):
    reading = read_results(text, measure, **options)
    assert not reading.problems and reading.layout in reading.layouts
    return dict(zip(reading.values, reading.counts, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        *("3 4 4 2", "3, 4, 4, 2", "3,4,4,2", "3;4; 4;2;", "3 4, 4; 2", "3\r\n4\r\n\r\n4\r\n2", "4\t3\n4\t2"),
        *(
            "2: 1\n3: 1\n4: 2",
            "2 x 1, 3x1, 4 × 2",
            "2:1 3:1 4:2 5:0",
            "2 3 4x2",
            "2\t1\n3\t1\n4\t2\nTotal\t4",
        ),
        *("2 3 4\n1 1 2", "Value;2;3;4;Total\nCount;1;1;2;4", "Frequency,Score\n1,2\n1,3\n2,4"),
        *("Reds\n3\n4\n4\n2", "Reds: 3 4 4 2", "Roll 1\n3\n4\n4\n2", 'sep=;\n"4";"3"\n"4,0";"2"'),
        *("Ann Li 3\nBo 4\nMax 4\nDi 2", "Ann: 3 4\nBo: 4 2", "1. 3\n2. 4\n3. 4\n4. 2"),
        "Class 7B\n\nName,Blues,RED DICE\nAnn,1,3\nBo,1,4\nCy,1,\nDi,1,4\nEd,,2\nMean,1,3.25",
        "Pupil,1,2,Total\nAnn,3,4,7\nBo,4,2,6",
        "Trial 1 2 3 4\nReds 3 4 4 2",
        "trial,reds,count,set aside\n1,3,9,0\n2,,,1\n3,4,9,0\n4,4,9,0\n5,2,9,0",
    ],
)
def test_the_same_results_in_many_forms(text):
    assert tally(text) == {2: 1, 3: 1, 4: 2}


@pytest.mark.parametrize(
    ("measure", "text", "values"),
    [
        (REDS, "120 135 140", [120, 135, 140]),
        (REDS, "100,200,300", [100, 200, 300]),
        (REDS, "1,000 2,500", [1000, 2500]),
        (REDS, "2.5 −3", [2.5, -3]),
        (WAIT, "2,5; 3,5", [2.5, 3.5]),
        (WAIT, "Wait, in seconds\n2,00\n1,125", [2, 1.125]),
        (WAIT, '"2,5","3,5"', [2.5, 3.5]),
        (WAIT, "2,5: 2", [2.5, 2.5]),
        (WAIT, "40 %, 1/3, 1e-3", [0.4, 1 / 3, 0.001]),
        (COIN, "y N YES false 1 0 heads Tails", [0, 1] * 4),
        (COIN, "Heads\nTails", [0, 1]),
        (COIN, "heads\n1\n0", [0, 1]),
        (COIN, "trial,heads\n1,1\n2,0", [0, 1]),
        (COIN, "1,Heads\n2,Tails\n3,Heads", [0, 1, 1]),
        (COIN, "Heads 2, Tails 1", [0, 1, 1]),
        (COIN, "Heads\tTails\n2\t1", [0, 1, 1]),
        (DUEL, "a wins TIE red, then blue", [0, 1, 2]),
        (DUEL, '"Red, then blue",2\n"Say ""hi""",1\n\'-1,1', [2, 2, 3, 4]),
        (FACE, "1 6 6", [0, 5, 5]),
        (Category("who", names=("Zoë", "Aa", "AA")), "zoe\u0308 AA Aa", [0, 2, 1]),
        (REDS, "Name,Reds", []),
        (REDS, " \n", []),
    ],
)
def test_what_cells_mean(measure, text, values):
    assert tally(text, measure) == Counter(values)


@pytest.mark.parametrize(
    ("measure", "text", "problem"),
    [
        (REDS, "3o\n4\n5", "Line 1, column 1: '3o' is not a number."),
        (REDS, "four 3 4", "Line 1, column 1: 'four'"),
        (REDS, "Name,Reds\nAnn,3\n\nBo,?", "Line 4, column 2: '?'"),
        (REDS, "3: 7, 4: 2.5", "Line 1, column 2: '2.5' is not a count"),
        (REDS, "Reds,Count\n3,", "'3' has no count"),
        (REDS, "3\t7\n4\t2\n\t9", "the count '9' has no value"),
        (WAIT, "2:05", "'05' is not a count"),
        (COIN, "Haeds\nTails", "'Haeds' is neither 'Heads' nor 'Tails'"),
        (FACE, "1 7 2", "'7' is not one of"),
    ],
)
def test_an_unreadable_cell_is_named(measure, text, problem):
    (found,) = read_results(text, measure).problems
    assert problem in found


def test_many_problems_are_cut_short():
    assert read_results("3" + " ?" * 25, REDS).problems[20:] == ("and 5 more",)


def test_all_that_is_left_out_is_named():
    assert "“four”" in read_results("four\n3\n4", REDS).how
    how = read_results("Our dice\nName,Reds,Count\nAnn,3,2\nBo,4,1\nTotal,,4", REDS).how
    assert all(words in how for words in ("“Our dice”", "“Name”", "“Total 4”", "add up to 3"))


@pytest.mark.parametrize(
    ("measure", "text", "said", "taken", "other"),
    [
        (REDS, "3 7\n4 2", "as value and count", {3: 7, 4: 2}, {2: 1, 3: 1, 4: 1, 7: 1}),
        (WAIT, "2,5", "“2,5” is one number", {2.5: 1}, {2: 1, 5: 1}),
        (REDS, "2,5", "Commas separate", {2: 1, 5: 1}, {2.5: 1}),
        (WAIT, "1,234;7", "“1,234” as 1.234", {1.234: 1, 7: 1}, {7: 1, 1234: 1}),
    ],
)
def test_an_unclear_text_says_how_it_was_taken_and_offers_the_other_way(measure, text, said, taken, other):
    reading = read_results(text, measure)
    assert said in reading.how and tally(text, measure) == tally(text, measure, layout="gone") == taken
    assert other in [tally(text, measure, layout=key) for key in reading.layouts]


def test_a_label_picks_its_column():
    assert tally("a,Sixes thrown\n1,2\n1,3", label="Sixes Thrown") == {2: 1, 3: 1}


def test_saved_results_read_back():
    rng = random.Random(1)
    names = [
        "",
        " ",
        "a",
        "A",
        "1",
        "2",
        "Total",
        "x",
        "3: 4",
        "a, b",
        '"',
        "a\tb",
        "Count",
        "#2",
        "m",
        "yes",
    ]
    numbers = [0, 1, 2, 3, -4, 1.234, 12.345, 2.5, 1 / 3, 0.1 + 0.2, 1e-50, 1e22, 1000, 2.0**53]
    for _ in range(400):
        words = rng.choices(names, k=4)
        measure, pool = rng.choice(
            [
                (Category("m", names=words), range(4)),
                (YesNo("m", yes=words[0], no=words[1]), range(2)),
                (REDS, numbers),
                (WAIT, numbers),
            ]
        )
        values = tuple(sorted(rng.sample(pool, rng.randint(0, min(5, len(pool))))))
        counts = tuple(rng.choices([1, 2, 3, 1200], k=len(values)))
        assert read_results(as_text(values, counts, measure), measure)[:3] == (values, counts, ())
    assert as_text((0, 1), (8, 12), COIN) == "Tails: 8\nHeads: 12"


def test_any_text_can_be_read_in_every_layout_it_offers():
    rng = random.Random(2)
    pieces = [
        *'123\n\n\n\t,,;  :x".',
        "Reds",
        "Total",
        "Heads",
        "Count",
        "Ann",
        "Trial",
        "A wins",
        "1,000",
        "%",
    ]
    for _ in range(600):
        text, measure = (
            "".join(rng.choices(pieces, k=rng.randint(1, 16))),
            rng.choice([REDS, WAIT, COIN, DUEL]),
        )
        try:
            for key in read_results(text, measure).layouts:
                reading = read_results(text, measure, layout=key)
                assert reading.layout == key and all(count > 0 for count in reading.counts)
        except InputError as error:
            assert "results at most" in str(error)


def test_limits():
    assert len(tally("\n".join(map(str, range(MAX_VALUES))))) == MAX_VALUES
    for text in (" ".join(map(str, range(MAX_VALUES + 1))), "3: 1000000\n4: 1"):
        with pytest.raises(InputError, match="at most"):
            read_results(text, REDS)


def test_guesses():
    assert read_guesses("40%, 50 %; 1/3") == (0.4, 0.5, 1 / 3)
    assert read_guesses("3 4\n4.5") == (3, 4, 4.5)
    assert read_guesses("0,4; 0,5") == read_guesses("0,4 0,5") == (0.4, 0.5)
    assert read_guesses(" ") == ()
    for text, cause in (("3 lots", "'lots' is not"), ("1 " * 61, "60 guesses"), ("3,5", "one number or two")):
        with pytest.raises(InputError, match=cause):
            read_guesses(text)
