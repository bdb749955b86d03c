"""Sliders of values and of the ends of ranges, against answers worked out by hand."""

import itertools
from dataclasses import replace
from fractions import Fraction

import pytest
from support import random_builds
from support.random_builds_check import built, check_copy, check_saving, opened, outcomes

from chancelab.building import editing, sliding
from chancelab.building.code.play import page_of
from chancelab.building.contents import read_items
from chancelab.building.design import PARTS, Design, Flaw, Record, Slider, Source, Step
from chancelab.building.plan import plan_of
from chancelab.building.slots import slots_of, with_number
from chancelab.errors import ParameterError

PRIZE = Source("spinner", "0 70%, 5 25%, 100 5%", sliders=(Slider("value 3", "prize", "-0.5", "1000000"),))
ENDS = Source("die", "1-6", sliders=(Slider("bottom", "least", "-3", "20"), Slider("top", "most", "1", "20")))


def design(source, step, *records):
    return Design(sources=(source,), steps=(step,), records=records)


@pytest.mark.parametrize("prize", [100, 5, 0, Fraction(7, 3), 10**6])
def test_a_prize_may_be_any_number_and_is_one_kind_with_a_slice_that_it_equals(prize, tmp_path):
    records = [Record("total"), Record("different"), Record("count", "Won", value="prize")]
    records += [Record("count", "Fives", value="5"), Record("count", "Odd", relation="odd")]
    experiment = built(design(PRIZE, Step("draw", count="2"), *records), prize=prize)
    slices = [0] * 14 + [5] * 5 + [prize]
    truths = {
        "total": sum,
        "kinds": lambda pair: len(set(pair)),
        "won": lambda pair: pair.count(prize),
        "fives": lambda pair: pair.count(5),
        "odd": lambda pair: sum(each % 2 == 1 for each in pair),
    }
    exact = experiment.exact()
    for name, truth in truths.items():
        assert exact[name].fraction == Fraction(sum(map(truth, itertools.product(slices, repeat=2))), 400)
    check_copy(experiment, tmp_path, 20)


def test_a_slider_is_told_by_its_value():
    experiment = built(design(PRIZE, Step("until", value="prize"), Record("draws")), prize=250)
    assert experiment.statement.story == (
        "A spinner stops on 0 (70%), 5 (25%) or 250 (5%). Spin the spinner until you get 250."
    )
    replay = experiment.replay(1, 1)
    assert replay.caption(len(replay.steps)).endswith(" is 250.")


def test_both_ends_of_a_range_move_but_do_not_pass_each_other_or_what_is_waited_for():
    experiment = built(design(ENDS, Step("until", value="6"), Record("draws")))
    assert experiment.changed(least=-2, most=9).exact()["draws"].mean == pytest.approx(12)
    assert experiment.changed(least=6, most=6).exact()["draws"].mean == 1
    with pytest.raises(ParameterError, match="cannot go from 5 to 4"):
        experiment.changed(least=5, most=4)
    with pytest.raises(ParameterError, match="never comes"):
        experiment.changed(least=7, most=9)


def test_the_sentence_follows_ends_that_both_move_past_where_the_other_was():
    moved = editing.with_values(design(ENDS, Step("draw"), Record("total")), {"least": 10, "most": 12})
    assert moved.sources[0].holds == "10-12"


def test_sliders_are_data_to_the_compiled_rules():
    one = design(PRIZE, Step("draw"), Record("highest"), Record("any", value="prize"))
    other = editing.with_values(one, {"prize": 5})
    assert other != one and page_of(plan_of(one)).to_run() == page_of(plan_of(other)).to_run()


@pytest.mark.parametrize(
    ("holds", "value", "written"),
    [
        ("3 of 5, 2 of 1", 7, "3 of 7, 2 of 1"),
        ("3 of 5, 2 of 1", Fraction(1, 2), "3 × 0.5, 2 × 1"),
        ("25% 5, none", Fraction(1, 2), "0.5 25%, none"),
    ],
)
def test_a_new_value_is_written_so_that_it_is_not_taken_for_a_chance(holds, value, written):
    assert with_number(Source("spinner", holds), "value 1", value).holds == written


@pytest.mark.parametrize(
    "sentence",
    [
        Source("bag", "2 red, 3 red, 4 × 10, 1-5, 0.5"),
        Source("data", "12, 15, 15"),
        Record("count", relation="among", value="1, 4-6"),
    ],
)
def test_every_typed_number_has_a_slot(sentence):
    text = getattr(sentence, "holds", "") or sentence.value
    covered = {at for slot in slots_of(sentence).values() for at in range(*slot.span)}
    assert covered >= {at for at, letter in enumerate(text) if letter.isdigit()}


def test_a_chance_keeps_its_slider_when_its_value_gets_one():
    made = design(Source("spinner", "100 5%, 0"), Step("draw"), Record("total"))
    for key in ("of 100", "value 1"):
        slider = sliding.usual_slider(made, made.sources[0], key)
        made = sliding.with_slider(made, "sources", 0, key, slider)
    made = editing.with_values(made, {"slice_value": 30})
    assert built(made, chance_of_100="1/2").exact()["total"].fraction == 15


def test_a_slider_may_not_share_its_name_with_a_thing():
    source = Source("bag", "red, 5", sliders=(Slider("value 2", "red", "0", "9"),))
    with pytest.raises(Flaw, match="could be something that is drawn"):
        plan_of(design(source, Step("draw"), Record("different")))


def repeats_a_thing(sentence):
    """Equal things are drawn as one kind until one of them slides, so their order may change."""
    items = read_items(sentence.holds, sentence.kind == "data") if getattr(sentence, "holds", "") else ()
    things = [thing for item in items for thing in item.things]
    return len(set(things)) < len(things)


def test_a_number_in_any_sentence_becomes_a_slider_and_no_trial_changes():
    tried = set()
    for made in filter(opened, map(random_builds.design, range(16))):
        truth = [each and pytest.approx(each) for each in outcomes(built(made), 3)]
        for part in PARTS:
            for index, sentence in enumerate(made.part(part)):
                for key in sorted(slots_of(sentence).keys() - {each.slot for each in sentence.sliders})[:3]:
                    slider = sliding.usual_slider(made, sentence, key)
                    experiment = built(sliding.with_slider(made, part, index, key, slider))
                    assert len(experiment.params) == len(made.sliders) + 1
                    assert repeats_a_thing(sentence) or outcomes(experiment, 3) == truth
                    tried.add(part)
    assert tried == set(PARTS)


@pytest.mark.parametrize(
    ("ask", "given", "numbers"),
    [
        ("total >= 7", "", ["7"]),
        ("-1 / 3<total<= 7.5", "total != 4", ["-1/3", "7.5", "4"]),
        ("total / 2 / 3 > 50%", "total - 3 > 0", ["2", "3", "50%", "3", "0"]),
        ("total / (2/3) > 9", "", ["2/3", "9"]),
    ],
)
def test_a_number_of_the_question_becomes_a_slider_and_comes_back_with_the_same_answer(
    ask, given, numbers, tmp_path
):
    def answer(made):
        asked = built(made).ask(made.ask, given=made.given)
        return asked.exact()[asked.headline.name].fraction

    made = replace(
        design(Source("die", "1-6"), Step("draw", count="2"), Record("total")), ask=ask, given=given
    )
    assert [each.name for each in sliding.numbers_asked(made)] == numbers
    for number in sliding.numbers_asked(made):
        after = sliding.asking_by_slider(made, number, None)
        back = sliding.with_slider(after, "thresholds", 0, "value", None)
        assert "threshold" in getattr(after, number.field) and not back.thresholds
        assert answer(after) == answer(back) == answer(made)
    check_copy(built(after), tmp_path, 5)
    check_saving(built(after), tmp_path)


def test_a_sweep_of_the_questions_number_gives_every_tail_until_another_measure_is_asked_about():
    made = replace(design(Source("die", "1-6"), Step("draw"), Record("total")), ask="total >= 3")
    made = sliding.asking_by_slider(made, *sliding.numbers_asked(made), (1, 6))
    tails = [built(made, threshold=n).ask(made.ask).exact()[made.ask].fraction for n in range(1, 7)]
    assert tails == [Fraction(7 - n, 6) for n in range(1, 7)]
    assert editing.changed(made, "steps", 0, count="2").thresholds
    assert not editing.changed(made, "records", 0, kind="different").thresholds
