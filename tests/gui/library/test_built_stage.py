"""The stage of built experiments: legible for any design, and true in what it writes."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby

import numpy as np
import pytest
from support.pictures import inked_share, pixels, render, text_faults

import chancelab
from chancelab.building import storing
from chancelab.building.design import Design, Record, Slider, Source, Step
from chancelab.building.editing import USUAL_SOURCES as USUAL
from chancelab_gui.drawing.stage import Stage
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.theme import THEMES, load_theme
from chancelab_gui.library.built.history import History
from chancelab_gui.library.built.looks import Looks, abbreviations, colours
from chancelab_gui.library.built.marks import Marks
from chancelab_gui.library.built.sources.spinner import Spinner
from chancelab_gui.library.built.stage import BuiltStage

pytestmark = pytest.mark.usefixtures("qapp")
SIZES = [(420, 200), (660, 240), (584, 442), (840, 460), (420, 340)]
WIDE = SIZES[1]
LONG = "Wonderfully wide words 1234567890 WWWWWWWW 1234567890 <b>{}"
DRAWS = Record("draws")


def design(sources, steps, *records):
    return Design("Test", sources=tuple(sources), steps=tuple(steps), records=records or (DRAWS,))


def draw(count, source=1, put_back=True):
    return Step("draw", source, str(count), put_back)


def data(count):
    values = np.random.default_rng(1).normal(50, 9, count)
    return Source("data", ", ".join(f"{value:.2f}" for value in values))


DESIGNS = {
    "one": design([Source("bag", "1 red")], [draw(1, put_back=False)]),
    "row": design([USUAL["coin"]], [Step("until", until="row", value="heads", count="3")]),
    "flips": design(
        [USUAL["coin"]], [draw(200)], Record("run", relation="same"), Record("share", value="heads")
    ),
    "best": design([USUAL["die"]], [draw(6)], Record("best", count="3"), Record("total"), Record("median")),
    "faces": design([Source("die", "sword, shield, 2 skull, blank")], [draw(5)], Record("last")),
    "coupons": design([Source("die", "1-8")], [Step("until", until="all")]),
    "birthdays": design([Source("spinner", "1-365")], [Step("until", until="repeat")]),
    "poker": design([USUAL["cards"]], [draw(5, put_back=False)], Record("alike"), Record("last", by="card")),
    "suits": design([USUAL["cards"]], [Step("until", until="all", by="suit")]),
    "hands": design([USUAL["cards"]], [Step("groups", groups="13, 13, 13, rest")]),
    "heap": design(
        [Source("bag", "9000 black, 7000 white, 4000 yellow")],
        [draw(20_000, put_back=False)],
        Record("count", value="black"),
    ),
    "dots": design([data(90)], [draw(30, put_back=False)], Record("highest")),
    "histogram": design([data(20_000)], [draw(200)], Record("mean")),
    "words": design([Source("data", "cat, dog, dog, fish, cat, cat, hamster")], [draw(4, put_back=False)]),
    "bell": design([USUAL["bell"]], [draw(20)], Record("count", relation="at-least", value="110")),
    "waits": design([USUAL["wait"]], [Step("until", until="total", high="30")]),
    "walk": design([Source("coin", "1, -1")], [Step("until", until="total", low="-60", high="60")]),
    "vast": design(
        [
            Source("even", first="-999999999999", second="999999999999"),
            Source("coin", "123456789, -0.000125"),
        ],
        [draw(3), draw(2, 2)],
        *map(Record, ("total", "mean", "highest", "lowest")),
    ),
    "skipped": design(
        [Source("spinner", "rare 0.01%, usual"), USUAL["die"]], [draw(1), Step("if", 2, value="rare")]
    ),
    "names": design(
        [
            Source("spinner", f"a {LONG[:22]} 1%, b {LONG[:22]}", name=LONG),
            Source("bag", "3 W, 2 x", name=LONG[1:]),
        ],
        [draw(3), Step("if", 2, relation="not", value=f"a {LONG[:22]}")],
        Record("last", LONG),
        Record("draws", LONG[2:]),
    ),
    "everything": design(
        [USUAL[kind] for kind in ("coin", "die", "spinner", "bag", "cards", "data", "bell", "wait")],
        [draw(2, step % 7 + 1) for step in range(12)],
        *map(Record, ("draws", "total", "mean", "median", "highest", "lowest")),
        Record("count", value="red"),
        Record("any", value="hit"),
    ),
}


@cache
def scene_of(name, trial=1):
    experiment = chancelab.experiment(storing.ref_of(DESIGNS[name]) if name in DESIGNS else name)
    return Scene(BuiltStage, experiment.replay(2026, trial))


def picture(scene, position, size=WIDE, theme="light"):
    return render(lambda c: scene.paint_picture(c, c.area, position), size, theme)


def words(scene, position, size=WIDE):
    return [text for text, _ in picture(scene, position, size)[1]]


def after(label, texts):
    return texts[len(texts) - texts[::-1].index(label)]


def names(scene):
    return [step.name for step in scene.replay.steps]


@pytest.mark.parametrize("name", DESIGNS)
def test_every_design_is_legible_at_every_size(name):
    scene = scene_of(name)
    end = scene.replay.end
    assert 2 <= scene.timeline.duration <= 20
    for at, size in enumerate(SIZES):
        for position in (0 if at % 2 else end // 2, end):
            image, texts = picture(scene, position, size, THEMES[at % 2])
            assert not text_faults(texts, size), (size, position)
            assert inked_share(image) > 0.01


@pytest.mark.parametrize("name", DESIGNS)
def test_every_design_moves_and_paints_from_its_position_alone(name):
    scene = Scene(BuiltStage, scene_of(name).replay)
    positions = [0, 0.3, 0.75, 1, scene.replay.end - 1.2, scene.replay.end]
    forwards = [picture(scene, position, SIZES[0])[0] for position in positions]
    assert forwards[0] != forwards[1] != forwards[2] != forwards[3]
    assert [picture(scene, position, SIZES[0])[0] for position in positions[::-1]] == forwards[::-1]


def test_the_bag_empties_marble_by_marble_beside_the_running_measures():
    scene = scene_of("marbles")
    for done in range(5):
        drawn, texts = names(scene)[:done], words(scene, done)
        assert f"{10 - done} left" in texts
        # The bag is painted first, and then the draws.
        letters = [text for text in texts if text in ("R", "B", "G")]
        assert Counter(letters) == {"R": 5, "B": 3, "G": 2}
        assert letters[10 - done :] == [name[0].upper() for name in drawn]
        running = [str(drawn.count("red")), str(len(set(drawn)))] if done else ["", ""]
        assert scene.stage.so_far(done) == running
        assert [after("Reds", texts), after("Colours", texts)] == [each or "–" for each in running]
    assert scene.heading(3) == "Trial 1 · draw 3 of 4"


def test_a_marble_that_goes_back_is_in_the_bag_again():
    scene = scene_of("sample-means")
    texts = words(scene, 3)
    start = texts.index("8 inside, and each goes back") + 1
    assert sorted(map(int, texts[start : start + 8])) == [1, 1, 1, 5, 5, 10, 25, 25]


def test_a_big_bag_has_true_counts_and_only_the_latest_draws():
    scene, done = scene_of("heap"), 12_345
    drawn, texts = names(scene)[:done], words(scene, done)
    for name, count in {"black": 9000, "white": 7000, "yellow": 4000}.items():
        assert after(name, texts) == f"{count - drawn.count(name):,}"
    (note,) = (text for text in texts if text.endswith(" earlier"))
    earlier, shown = int(re.sub(r"\D", "", note)), texts[texts.index("7,655 left") + 1 : texts.index(note)]
    assert shown == [name[0].upper() for name in drawn[earlier:]]


def test_running_values_are_those_of_the_draws_so_far():
    scene = scene_of("best")
    faces = list(map(int, names(scene)))
    for done in range(1, 8):
        seen = sorted(faces[:done])
        assert scene.stage.so_far(done) == [str(sum(seen[-3:])), str(sum(seen)), f"{np.median(seen):g}"]


def test_some_values_are_known_only_at_the_end():
    scene = scene_of("two-groups")
    first, second = np.mean(np.reshape(list(map(int, names(scene))), (2, 6)), axis=1)
    assert scene.stage.so_far(12) == [""]
    assert float(scene.stage.so_far(13)[0].replace("−", "-")) == pytest.approx(first - second, abs=1e-3)
    assert {f"Group 1: mean {first:.4g}", "Group 2"} <= set(words(scene, 11))
    assert scene.heading(8).endswith("group 2, value 2 of 6")


def test_an_unfinished_trial_has_no_result():
    whole = scene_of("screening").replay
    scene = Scene(BuiltStage, replace(whole, steps=whole.steps[:1], measures={}))
    assert scene.stage.so_far(2) == ["", ""]
    assert "If ill" in words(scene, 2)


def test_an_if_says_which_way_it_went_once_that_is_known():
    scene = scene_of("screening")
    assert names(scene)[0] == "well"
    assert "If ill" in words(scene, 0) and "Otherwise: Test if well" in words(scene, 1)
    assert "If rare: skipped" in words(scene_of("skipped"), 1)


def test_a_narrow_stage_has_briefer_titles_and_none_cut_short():
    scene = scene_of("screening")
    texts = words(scene, scene.replay.end, SIZES[-1])
    assert texts.count("Test if well") == 2 and not [each for each in texts if "…" in each]


@pytest.mark.parametrize("kind", ["coin", "die", "spinner", "bag", "data"])
def test_a_value_that_is_a_slider_is_shown_where_it_stands(kind):
    source = Source(kind, "77, 25", sliders=(Slider("value 1", "prize", "0", "99.5"),))
    ref = storing.ref_of(design([source], [Step("until", until="all")]))
    for prize, shown in (("12.5", {"12.5", "25"}), ("25", {"25"})):
        scene = Scene(BuiltStage, chancelab.experiment(ref, prize=prize).replay(1, 1))
        assert set(words(scene, scene.replay.end)) & {"12.5", "25", "77", "prize"} == shown


def test_a_thin_slice_has_its_name_and_chance_in_a_key():
    texts = words(scene_of("screening"), 0, SIZES[0])
    assert texts[texts.index("ill") + 1] == "1%"


def test_the_needle_stops_in_the_slice_that_was_drawn():
    slices = {"owl": (0, 0.2), "fox": (0.2, 0.5), "bear": (0.5, 1)}
    history = History(scene_of("cereal").replay)
    spinner = Spinner(history, Looks(history.plan, history.params), history.plan.supplies[0])
    for index, step in enumerate(history.steps):
        assert slices[step.name][0] < spinner.needle(index) < slices[step.name][1]


def test_what_is_still_missing_is_listed():
    scene = scene_of("coupons")
    for done in (2, len(names(scene)) - 1):
        texts = words(scene, done)
        missing = texts[texts.index("Still missing:") + 1 : texts.index("Draws")]
        assert missing == sorted(set("12345678") - set(names(scene)[:done]))
    assert "All 8 seen" in words(scene, scene.replay.end)


def test_the_path_carries_its_total():
    scene = scene_of("walk")
    totals = list(accumulate(1 if name == "1" else -1 for name in names(scene)))
    for done in (1, len(totals) // 2, len(totals)):
        texts = words(scene, done)
        assert texts[texts.index("Draws") - 1] == str(totals[done - 1]).replace("-", "−")


def picked(name, done):
    return np.flatnonzero(Marks(History(scene_of(name).replay)).picked(done)).tolist()


def test_the_draws_that_are_looked_for_stand_out():
    faces = list(map(int, names(scene_of("best"))))
    assert sorted(faces[at] for at in picked("best", 5)) == sorted(faces[:5])[-3:]
    flips = names(scene_of("flips"))
    runs = [[at for at, _ in run] for _, run in groupby(enumerate(flips[:150]), lambda each: each[1])]
    assert picked("flips", 150) == max(runs, key=len)
    days = names(scene_of("birthdays"))
    assert picked("birthdays", len(days) - 1) == []
    assert picked("birthdays", len(days)) == [days.index(days[-1]), len(days) - 1]
    bell = scene_of("bell").replay
    assert Marks(History(bell)).matched.tolist() == [step.thing >= 110 for step in bell.steps]


def test_no_two_words_have_the_same_letters():
    assert abbreviations(["red", "type A", "type B"]) == ["R", "A", "B"]
    alike = ["blue", "black", "brown", "b", "bob", "bib", "b 1", "B1", *(f"word {n}" for n in range(120))]
    assert len(set(abbreviations(alike))) == len(alike)


@pytest.mark.parametrize("theme", THEMES)
def test_named_colours_are_painted_and_their_letters_can_be_read(theme):
    painted = pixels(picture(scene_of("heap"), 0, theme=theme)[0]).reshape(-1, 4)
    for hue in ("black", "white", "yellow"):
        fill, ink, rim = colours(load_theme(theme), hue)
        assert (painted == fill.getRgb()).all(axis=1).any()
        assert abs(fill.lightnessF() - ink.lightnessF()) > 0.4
        assert rim is not None or abs(fill.lightnessF() - load_theme(theme).card.lightnessF()) > 0.3


@pytest.mark.parametrize(
    ("box", "area"),
    [((420, 200), (420, 200)), ((210, 150), (420, 300)), ((584, 442), (584, 442)), ((1320, 600), (660, 300))],
)
def test_a_stage_that_needs_less_room_is_magnified_no_more_than_others(box, area):
    areas = []

    class Small(Stage):
        smallest, largest = BuiltStage.smallest, BuiltStage.largest

        def paint(self, c, m):
            areas.append(c.area[2:])

    picture(Scene(Small, scene_of("one").replay), 0, box)
    assert areas == [pytest.approx(area)]


@pytest.mark.parametrize("size", SIZES)
def test_a_long_name_of_a_measure_is_written_in_full(size):
    name = "Total prize money won at the fair"
    built = design([USUAL["die"]], [draw(2)], Record("total"), Record("highest", name))
    scene = Scene(BuiltStage, chancelab.experiment(storing.ref_of(built)).replay())
    assert name in " ".join(words(scene, 0, size))
