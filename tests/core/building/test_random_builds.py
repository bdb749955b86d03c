"""A quick run of random designs. `benchmarks/builds_agree.py` makes the long one."""

from collections import Counter

from support import random_builds
from support.random_builds_check import check_design, check_junk

from chancelab.building.design import RECORDS, SOURCES, STEPS, STOPS, Design, Record, Source, Step


def test_the_designs_use_every_kind_of_sentence():
    designs = [random_builds.design(seed) for seed in range(80)]
    assert {each.kind for design in designs for each in design.sources} == set(SOURCES)
    assert {each.kind for design in designs for each in design.steps} == set(STEPS)
    assert {each.until for design in designs for each in design.steps if each.kind == "until"} == set(STOPS)
    assert {each.kind for design in designs for each in design.records} == set(RECORDS)


def test_replays_counts_copies_and_saved_files_agree_with_the_oracle(tmp_path):
    done = Counter()
    for seed in range(80):
        done.update(check_design(random_builds.design(seed), seed, tmp_path))
    assert done["replayed, copied and saved"] >= 30
    assert done["counted"] >= 15


def test_compiled_rules_agree_with_plain_ones(tmp_path):
    seeds, compiled = iter(range(100, 200)), 0
    while compiled < 4:
        seed = next(seeds)
        compiled += "compiled" in check_design(random_builds.design(seed), seed, tmp_path, compiled=True)


def test_junk_in_any_field_is_refused_in_place_or_plays(tmp_path):
    spoilt = (random_builds.spoilt(random_builds.design(seed), seed) for seed in range(150))
    assert {check_junk(design, tmp_path) for design in spoilt} == {False, True}


def test_the_tree_shows_no_draw_from_the_bag_that_is_passed_over(tmp_path):
    design = Design(
        sources=(
            Source("coin", "heads, tails"),
            Source("bag", "red, red, blue"),
            Source("bag", "red, blue, blue"),
        ),
        steps=(Step("draw"), Step("if", 2, "2", put_back=False, value="heads", otherwise=3)),
        records=(Record("count", "reds", value="red", step=2),),
    )
    assert {"listed", "compiled"} <= set(check_design(design, 1, tmp_path, compiled=True))
