"""Built experiments against sums done on paper, and what they refuse."""

import ast
import json
import math
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction as F
from pathlib import Path

import pytest
from support.random_builds_check import built, check_copy, check_saving
from support.truth import DATA, assert_within_error

import chancelab
from chancelab.building.code.play import page_of
from chancelab.building.contents import as_entry
from chancelab.building.design import Design, Record, Slider, Source, Step
from chancelab.building.plan import plan_of
from chancelab.runners.simulate import compiler

DIE, COIN, CARDS = Source("die", "1-6"), Source("coin", "heads, tails"), Source("cards")
BAG = Source("bag", "5 red, 3 blue")


def design(source, step, *records, **more):
    sources, steps = (each if isinstance(each, tuple) else (each,) for each in (source, step))
    named = tuple(replace(each, name=each.name or "xyz"[at]) for at, each in enumerate(records))
    return Design(sources=sources, steps=steps, records=named, **more)


def draw(count, put_back=True, source=1):
    return Step("draw", source, str(count), put_back)


TASKS = {
    "a six in four rolls": (design(DIE, draw(4), Record("any", value="6")), "x", 1 - F(5, 6) ** 4),
    "two heads in a row": (
        design(COIN, Step("until", until="row", count="2", value="heads"), Record("draws")),
        "x",
        6,
    ),
    "a shared birthday": (
        design(Source("spinner", "1-365"), draw(23), Record("alike")),
        "x >= 2",
        1 - F(math.perm(365, 23), 365**23),
    ),
    "every face": (design(DIE, Step("until", until="all"), Record("draws")), "x", F(147, 10)),
    "a flush": (
        design(CARDS, draw(5, False), Record("different", by="suit")),
        "x == 1",
        F(4 * math.comb(13, 5), math.comb(52, 5)),
    ),
    "the first ace": (
        design(CARDS, Step("until", put_back=False, value="aces"), Record("draws")),
        "x",
        F(53, 5),
    ),
    "a ten or one named card": (
        design(CARDS, draw(1), Record("any", relation="among", value="10, 2 of clubs")),
        "x",
        F(5, 52),
    ),
    "the best three of four dice": (design(DIE, draw(4), Record("best", count="3")), "x", F(15869, 1296)),
    "a range": (
        design(DIE, draw(2), Record("highest"), Record("lowest"), Record("formula", formula="x - y")),
        "z",
        F(70, 36),
    ),
    "truths that add up": (
        design(
            BAG, draw(2, False), Record("alike"), Record("formula", formula="(x > 0) + (x > 1) - -(x > 0)")
        ),
        "y",
        2 + F(13, 28),
    ),
    "a tie in tenths": (design(Source("die", "0.1, 0.2"), draw(3), Record("total")), "x == 0.3", F(1, 8)),
}


@pytest.mark.parametrize("task", TASKS)
def test_a_textbook_task_is_exact(task):
    sentences, question, truth = TASKS[task]
    assert built(sentences).ask(question).exact()[question].mean == pytest.approx(float(truth), rel=1e-12)


def test_which_bag_given_red():
    steps = draw(1), Step("if", 2, value="heads", otherwise=3)
    sentences = design(
        (COIN, BAG, Source("bag", "1 red, 3 blue")),
        steps,
        Record("any", value="heads", step=1),
        Record("any", value="red", step=2),
    )
    assert built(sentences).ask("x", given="y").exact()["x"].fraction == F(5, 7)


@pytest.mark.parametrize(
    "row",
    json.loads((DATA / "classroom.json").read_text("utf-8")),
    ids=lambda row: f"{row['puzzle']}:{row['ask']}",
)
def test_the_shelf_gives_its_published_values(row):
    asked = chancelab.experiment(row["puzzle"], **row["params"]).ask(row["ask"], given=row["given"] or "")
    assert asked.exact()[row["ask"]].mean == pytest.approx(row["value"], rel=1e-12)
    assert_within_error(asked.simulate(40_000, seed=1)[row["ask"]], row["value"])


@pytest.mark.parametrize(
    ("sentences", "cause"),
    [
        (design(BAG, draw(9, False), Record("draws")), "Step 1: .*8"),
        (design(DIE, Step("until", value="7"), Record("draws")), "Step 1: There is no .7."),
        (design(BAG, draw(2), Record("total")), "Measure 1: This needs numbers"),
        (
            design((DIE, Source("bag", "2, joker")), (draw(1), draw(1, source=2)), Record("total")),
            "Measure 1: .* also has .joker.",
        ),
        (design(CARDS, draw(1), Record("any", relation="among", value="15 of clubs")), "no .15 of clubs."),
        (design(DIE, draw(20_001), Record("total")), "20,000"),
        (design(DIE, (draw(1),) * 13, Record("total")), "12"),
    ],
)
def test_what_is_impossible_is_named(sentences, cause):
    with pytest.raises(chancelab.InputError, match=cause):
        built(sentences)


@pytest.mark.parametrize(
    "text",
    [
        '"""\nimport os; os.abort()\n"""',
        "'); raise SystemExit('",
        "{0.__class__} {",
        "a\\",
        "}} f'{1/0}'\r# \0 \u2028 x",
        "]]> </svg> <b>&amp;",
    ],
)
def test_no_text_becomes_code(text, tmp_path):
    def with_text(word):
        bag = Source("bag", f"{as_entry(word)}, other", name=word)
        return design(bag, draw(2), Record("count", word, value=word), Record("last"), title=word, story=word)

    experiment, plain = built(with_text(text)), built(with_text("word"))
    assert page_of(plan_of(with_text(text))).to_run() == page_of(plan_of(with_text("word"))).to_run()
    assert experiment.exact()[experiment.puzzle.measures[0].name].fraction == 1
    check_copy(experiment, tmp_path, 5)
    check_saving(experiment, tmp_path)
    assert shape_of_copy(experiment) == shape_of_copy(plain)


def shape_of_copy(experiment):
    """A label with braces is a literal in a lambda, which keeps it from being filled in."""
    nodes = ast.walk(ast.parse(experiment.puzzle.origin.editable_source()))
    return Counter(type(node) for node in nodes if not isinstance(node, ast.Lambda | ast.arguments | ast.arg))


def test_numbers_and_labels_compile_nothing():
    def sentences(holds, count, name, number):
        step = replace(draw(count, False), sliders=(Slider("count", f"n{count}", "1", "4"),))
        records = (
            Record("count", name, value=holds.split()[-1]),
            Record("formula", formula=f"{name} / {number}"),
        )
        return design(Source("bag", holds), step, *records)

    built(sentences("5 red, 3 blue", 2, "blues", "2")).simulate(10)
    kernels = set(compiler._kernels)
    run = built(sentences("1 cat, 4 hen, 15 dog", 4, "dogs", "2.5")).simulate(20_000)
    assert set(compiler._kernels) == kernels
    assert_within_error(run["y"], 3 / 2.5)


def test_the_file_in_the_manual_opens(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "building.md").read_text("utf-8")
    (path := tmp_path / "reds.experiment").write_text(
        re.search("```toml\n(.*?)```", manual, re.S)[1], "utf-8"
    )
    assert chancelab.experiment(path, draws=2).exact()["reds"].distribution[2] == F(5, 14)
