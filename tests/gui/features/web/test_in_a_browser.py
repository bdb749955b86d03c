"""Exported pages in Chromium, held to the library and to the exported pictures."""

import math
import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest
from support.browsing import LAPTOP, PHONE
from support.pages import ALIKE, difference, save_page
from support.puzzle_files import write_rules

import chancelab
from chancelab import lessons, wording
from chancelab.disk.resources import resource
from chancelab.lessons import Slide, View
from chancelab.model.statistics import student, wilson
from chancelab.workers import jobs
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.features.web.single import replay_page
from chancelab_gui.library import exhibit_of

HOSTILE = "</script><img src=x onerror=alert(1)> $title &amp; <!-- \"'"


def counts(run, name):
    return {bar.label: bar.trials for bar in run[name].histogram if bar.trials}


def assert_tallied(reader, experiment, seed, trials, measure):
    run = experiment.simulate(trials, seed)
    assert {label: count for label, count in reader.bars().items() if count} == counts(run, measure)
    headline = run[experiment.headline.name]
    assert reader.text(".simulated strong") == wording.estimate_text(headline)
    assert wording.interval_text(headline).strip("–") in reader.text(".simulated span")
    return run


def test_a_reader_works_through_a_battle_on_a_laptop_and_on_a_phone(lanes, read, tmp_path):
    battle = chancelab.experiment("risk", attackers=3, defenders=2)
    slide = Slide.of(battle, seed=7, step=0, exact_hidden=True, view=View(measure="rounds"))
    path, first = save_page(lanes, tmp_path / "risk.html", slide), battle.replay(7, 1)
    exact = wording.exact_text(battle.exact()["conquered"])
    for device in (LAPTOP, PHONE):
        reader = read(path, device)
        for position in range(first.end):
            reader.wait(".caption", first.caption(position))
            reader.press("Step")
        assert (reader.text(".caption"), reader.text(".tally .above strong")) == (first.verdict, "1 trial")
        assert_tallied(reader, battle, 7, 1, "rounds")
        reader.press("Back")
        assert reader.text(".stage [role=status]") == first.caption(first.end - 1)
        reader.page.get_by_role("slider").fill("0")
        assert reader.text(".caption") == first.opening

        for name, trials in (("Add 1 trial", 2), ("Add 10 trials", 12), ("Add 1,000 trials", 1012)):
            reader.press(name)
            run = assert_tallied(reader, battle, 7, trials, "rounds")
        rounds = wording.estimate_text(run["rounds"]), wording.interval_text(run["rounds"])
        assert ["Rounds (mean)", *rounds, "?"] in reader.rows()
        assert not re.search(f"{exact}|exact:|Chance from here", reader.text("main"))
        assert reader.page.locator(".ring").count() == 0

        reader.press("Explain")
        reader.wait(".cover", "would give the answer away")
        reader.page.get_by_label("What do you think?").fill("60%")
        reader.press("Reveal the answer")
        reader.wait(".words h2", "One die against one")
        reader.press("Next")
        assert reader.text(".words h2") != "One die against one" and not reader.overflows()
        reader.page.locator(".tabs").get_by_text("Play").click()
        reader.wait(".exact strong", exact)
        assert "You guessed 60%" in reader.text(".guessing") and not reader.overflows()

        middles = reader.middles()
        reader.drag(middles[1], (2 * middles[2][0] - middles[1][0], middles[2][1]), finger=device is PHONE)
        tail = battle.ask("rounds >= 2")
        seen = tail.simulate(1012, 7)["rounds >= 2"]
        assert reader.text(".readout [role=status]") == (
            f"Rounds: at least 2 {wording.estimate_text(seen)} ({seen.histogram.counts[2]} of 1,012 trials) "
            f"exact {wording.exact_text(tail.exact()['rounds >= 2'])}"
        )
        (reader.window.touchscreen.tap if device is PHONE else reader.window.mouse.click)(*middles[2])
        third = next(n for n in range(1, 1012) if battle.outcome(7, n)["rounds"] == 3)
        reader.wait(".stage .above", re.compile(rf"^Trial {third}\b"))

        reader.press("Add 1,000 trials")
        assert_tallied(reader, battle, 7, 1100, "rounds")
        assert "The recording ends here" in reader.text(".ending")

    reader = read(path, calm=False)
    reader.wait(".caption", first.caption(1))  # It plays by itself.
    keys = reader.window.keyboard
    reader.page.get_by_role("button", name="Add 1,000 trials").focus()
    for key in ("Enter", "Shift+Tab", "Shift+Tab", "Shift+Tab", "ArrowRight", "Shift+Home"):
        keys.press(key)
    low = sum(
        battle.outcome(7, n)["rounds"] <= 2 for n in range(1, 1001 + ("1,001" in reader.text(".tally")))
    )
    assert re.match(rf"Rounds: at most 2 \S+ \({low} of", reader.text(".readout [role=status]"))
    assert reader.page.locator("[role=listbox] [aria-selected=true]").count() == 2


def test_a_lesson_keeps_its_words_its_tallies_and_its_figures_in_a_blogs_frame(lanes, read, tmp_path):
    duel = chancelab.experiment("duel")
    asked = duel.ask("score_a >= 6", given="not tie")
    slides = (
        Slide.of(asked, title=HOSTILE, notes=HOSTILE, seed=3, trials=30_000, view=View(measure="score_a")),
        Slide.of(duel, view=View(tab="sweep", sweep=("p=0.1,0.3",), sweep_trials=0)),
    )
    path = save_page(lanes, tmp_path / "duel.html", *slides, title=HOSTILE, notes=True, vary="q=50%")
    assert lessons.open_any(path) == lessons.Lesson(HOSTILE, slides)
    blog = tmp_path / "blog.html"
    blog.write_text('<iframe src="duel.html" sandbox="allow-scripts" width="700" height="640"></iframe>')
    reader = read(blog, framed=path)
    assert [reader.text(each) for each in ("h1", "nav strong", "details p")] == [HOSTILE] * 3
    assert reader.page.locator("img").count() == 0 and not reader.overflows()
    run = assert_tallied(reader, asked, 3, 30_000, "score_a")
    assert f"Over the {run.kept:,} trials given" in reader.text(".remarks")
    reader.press("Reset")
    reader.press("Add 1,000 trials")
    assert_tallied(reader, asked, 3, 1000, "score_a")

    reader.press("50%")
    other = asked.changed(q=0.5)
    reader.wait(".exact strong", wording.exact_text(other.exact()["score_a >= 6"]))
    assert_tallied(reader, other, 3, 30_000, "score_a")

    reader.press("Next experiment")
    reader.wait(".figure summary", "The numbers")
    assert wording.number(duel.changed(p=0.3).exact()["a_wins"].mean, 6) in reader.text(".figure table")
    assert reader.page.locator(".parameter").count() == 0


def test_unfinished_trials_and_continuous_values_are_tallied_as_in_the_library(lanes, read, tmp_path):
    body = "wait = 1e6 + trial.uniform(0, 1)\nwhile trial.chance(0.5):\n    wait += 1\nreturn wait"
    file = write_rules(tmp_path, body, "DRAW_CAP = 4", 'Amount("wait", "<i>Wait</i>")')
    waits = chancelab.experiment(file)
    reader = read(save_page(lanes, tmp_path / "waits.html", Slide.of(waits, trials=1000)))
    played = [waits.rules.trial(1, number) for number in range(1, 1001)]
    values, axis = [each.measures["wait"] for each in played if each.finished], waits.axes["wait"]
    expected = Counter(axis.label(axis.slot(value)) for value in values) + Counter(
        unfinished=1000 - len(values)
    )
    assert +Counter(reader.bars()) == expected and expected["unfinished"] > 50
    assert abs(float(reader.text(".simulated strong").replace(",", "")) - sum(values) / len(values)) <= 5e-4
    assert reader.text(".headline h2") == "<i>Wait</i> (mean)"
    reader.page.get_by_role("listbox").press("Shift+End")
    assert f"of {len(values)} finished trials" in reader.text(".readout")


def test_the_bars_at_the_edges_of_a_zoom_have_their_true_heights(lanes, read, tmp_path):
    dice = chancelab.experiment("dice-sum")
    view = View(measure="total", zoom=(4, 7))
    file = save_page(lanes, tmp_path / "zoom.html", Slide.of(dice, trials=1000, view=view))
    reader = read(file)
    reader.wait(".plot", "1,000")
    heights = reader.page.locator(".plot .bar").evaluate_all(
        "bars => bars.map(b => +b.getAttribute('height'))"
    )
    shown = [reader.bars()[str(total)] for total in range(4, 8)]
    assert [each / heights[0] for each in heights] == pytest.approx([each / shown[0] for each in shown])
    assert lessons.load(file).slides[0].view == view


def test_frames_match_the_exported_pictures(lanes, read, tmp_path):
    """These stages have paths, turned and clipped marks, dashes, faded words and reused marks."""
    experiments = [
        chancelab.experiment("risk-round"),
        chancelab.experiment("screening"),
        chancelab.experiment("buffon"),
        chancelab.experiment("snakes-and-ladders"),
    ]
    slides = [Slide.of(each, step=0, view=View(measure=each.headline.name)) for each in experiments]
    reader = read(save_page(lanes, tmp_path / "stages.html", *slides, theme="dark"))
    for number, experiment in enumerate(experiments):
        scene = Scene(exhibit_of(experiment.puzzle).stage, next(jobs.replay(experiment, 1, 1)))
        figure = Figure("stage", "", "", (800, 390), scene.paint, scene=scene, margin=0)
        reader.page.locator("select").select_option(index=number)
        last = min(scene.replay.end, 4)
        for position in range(last + 1):
            reader.wait(".caption", scene.caption(position))
            assert difference(reader, figure, position, "dark") < ALIKE
            if position < last:
                reader.press("Step")
        assert difference(reader, figure, 0, "dark") > 2 * ALIKE


def test_one_replay_fills_a_notebooks_frame(qapp, read, tmp_path):
    duel = chancelab.experiment("duel")
    replay, path = duel.replay(2, 5), tmp_path / "one.html"
    path.write_text(replay_page(duel.puzzle, replay), encoding="utf-8")
    reader = read(path, {"viewport": {"width": 640, "height": 400}})
    reader.press("Step", times=replay.end)
    assert reader.text(".caption") == replay.verdict
    assert reader.page.evaluate("document.documentElement.scrollHeight") == 400


def test_the_player_words_numbers_as_the_library_does(browser):
    draw, cases, expected = random.Random(1), [], []
    for _ in range(3000):
        n, is_chance = draw.choice([1, 2, 5, 8, 16, 40, 1000, 10**4, 10**7]), draw.random() < 0.5
        size = 10 ** draw.uniform(-9, 16)
        mean = (
            draw.choice([0, 1, n, n - 1, draw.randint(0, n)]) / n if is_chance else draw.uniform(-size, size)
        )
        stderr = draw.choice([0, size * 10 ** draw.uniform(-5, 1)])
        low, high = wilson(mean, n) if is_chance else student(mean, stderr, n)
        seen = SimpleNamespace(finished=n, mean=mean, interval=(float(low), float(high)), is_chance=is_chance)
        rare = math.exp(-draw.expovariate(0.1))
        cases.append([mean, stderr, n, is_chance, rare])
        chances = wording.percent(rare), wording.percent(1 - rare, rare)
        expected.append([wording.estimate_text(seen), wording.interval_text(seen), *chances])
    page = browser.new_page()
    page.add_script_tag(
        content=resource("web", "wording.js").read_text(encoding="utf-8").replace("export ", "")
    )
    said = page.evaluate(
        "all => all.map(([m, e, n, c, p]) => [...estimate(m, e, n, c), percent(p), percent(1 - p, p)])", cases
    )
    page.close()
    assert [each for each in zip(said, expected, strict=True) if each[0] != each[1]] == []
