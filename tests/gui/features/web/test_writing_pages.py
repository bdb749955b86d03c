"""Writing a web page from the window and the command line, and opening it again."""

from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtWidgets import QFileDialog
from support.lessons import choose_file, drop, titles
from support.pages import BRIEF, save_page
from support.puzzle_files import write_rules

import chancelab
from chancelab import InputError, lessons
from chancelab.lessons import Lesson, Slide
from chancelab.sources import catalogue
from chancelab.sweep import sweepable
from chancelab_gui.app import offscreen
from chancelab_gui.cli import main
from chancelab_gui.features.export import exporter
from chancelab_gui.features.export.backstage import Backstage
from chancelab_gui.features.export.exporter import Waiting
from chancelab_gui.features.web import dialog, options
from chancelab_gui.features.web.options import PageOptions, suggested_values, variants
from chancelab_gui.features.web.saving import saving_page

DUEL = Slide.of(chancelab.experiment("duel"), title="One", notes="The answer is 18%.")
LESSON = Lesson("Duels", (DUEL, replace(DUEL, title="Two", trial=2)))


@pytest.fixture
def run(lanes, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(offscreen, "studio", partial(offscreen.studio, lanes=lanes))
    monkeypatch.setattr(options, "PageOptions", partial(PageOptions, detail=BRIEF))
    monkeypatch.chdir(tmp_path)
    lessons.save(LESSON, "duels.toml")
    return lambda line: (main(["export", *line.split()]), capsys.readouterr().err)


def test_a_teacher_saves_a_lesson_and_drops_it_on_the_window(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(dialog, "PageOptions", partial(PageOptions, detail=BRIEF))
    app, path = open_window(), tmp_path / "for the class.html"
    lessons.save(LESSON, tmp_path / "duels.toml")
    drop(app, tmp_path / "duels.toml")
    app.until(lambda: titles(app) == ["One", "Two"])
    app.press("Ctrl+Shift+E")
    form = app.dialog
    app.choose(form.parameter, "Sides on each die")
    assert form.values.text() == "3, 6, 12" and form.save.isEnabled()
    form.values.setText("")
    app.qtbot.keyClicks(form.values, "2..20")
    assert "6 values at most" in form.status.text() and not form.save.isEnabled()
    app.choose(form.parameter, "Nothing")

    for cancels in (True, False):
        app.click(form.save)
        assert isinstance(app.dialog, QFileDialog)
        choose_file(app, path)
        if cancels:
            app.until(lambda: isinstance(app.dialog, Waiting))
            app.click(app.dialog.cancel)
            assert sorted(each.name for each in tmp_path.iterdir()) == ["duels.toml"]
    app.until(lambda: app.notice.startswith(f"Saved {path}"))

    app.press("Ctrl+W")
    drop(app, path)
    app.until(lambda: titles(app) == ["One", "Two"])
    document = app.window.lessons.document
    assert document.lesson == replace(LESSON, slides=[replace(each, notes="") for each in LESSON.slides])
    assert document.path is None  # Or Save would write a lesson over the page.


def test_a_puzzle_file_is_saved_from_behind_the_progress_dialog(open_window, monkeypatch, tmp_path):
    monkeypatch.setattr(dialog, "PageOptions", partial(PageOptions, detail=BRIEF))
    monkeypatch.setattr(exporter, "_NOTICED_MS", 0)
    app, path, rules = open_window(), tmp_path / "mine.html", write_rules(tmp_path, "return 1")
    drop(app, rules)
    app.until(lambda: app.lab.puzzle.origin.file == rules)
    app.press("Ctrl+Shift+E")
    app.click(app.dialog.save)
    choose_file(app, path)
    app.until(lambda: isinstance(app.dialog, Waiting))
    app.until(lambda: app.notice.startswith(f"Saved {path}"))
    assert [each.puzzle for each in lessons.open_any(path).slides] == [str(rules)]


def test_the_command_writes_a_puzzle_a_lesson_or_one_of_its_experiments(run):
    assert run("duel p=25% --seed 4 -o one.html") == (0, "")
    (slide,) = lessons.open_any("one.html").slides
    assert (slide.params["p"], slide.seed, slide.trials, slide.exact_hidden) == (0.25, 4, 0, True)
    assert run("duels.toml --notes -o all.HTM") == (0, "")
    assert lessons.open_any("all.HTM") == LESSON
    assert run("all.HTM --experiment 2 --view stage -o two.png") == (0, "")
    assert lessons.open_any("two.png").slides[0].trial == 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("duel --size 800 -o x.html", "takes no --size"),
        ("duel --theme transparent -o x.html", "takes no transparent theme"),
        ("duel --vary p=0.1,0.2 -o x.png", "are for a web page"),
        ("duel --vary pp=0.1,0.2 -o x.html", "pp"),
        ("duel --vary p=0.1,7 -o x.html", "p must be"),
        ("duel --vary p=0..0.9:0.1 -o x.html", "6 values at most"),
        ("duel -o nowhere/x.html", "nowhere"),
    ],
)
def test_the_command_names_what_is_wrong(run, tmp_path, line, words):
    status, message = run(line)
    assert status == 2 and words in message
    assert [each.name for each in tmp_path.iterdir()] == ["duels.toml"]


def test_a_page_past_the_limits_is_refused_with_what_to_leave_out(lanes, monkeypatch, tmp_path):
    path = tmp_path / "page.html"
    path.write_text("kept")
    with pytest.raises(InputError, match=r"60 experiments at most.* has 62.*fewer values.*split the lesson"):
        save_page(lanes, path, *[DUEL] * 31, vary="p=0.5")
    monkeypatch.setattr(options, "MAX_BYTES", 560_000)
    with pytest.raises(InputError, match=r"The first \d+ of its 20 experiments would fit.*split the lesson"):
        save_page(lanes, path, *(replace(DUEL, seed=seed) for seed in range(20)))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["kept"]


def test_a_mistake_in_the_rules_names_its_experiment_and_leaves_no_page(lanes, tmp_path):
    file = write_rules(tmp_path, "return 1 / (trial.die(100) - 1)")
    with pytest.raises(InputError, match=r"Experiment 1: .*rules\.py.*zero"):
        save_page(lanes, tmp_path / "page.html", Slide(str(file)), DUEL)
    assert not (tmp_path / "page.html").exists()


def test_progress_only_goes_forward(lanes, qtbot, tmp_path):
    shares = []
    with closing(Backstage(lanes, "duel")) as backstage:
        for share in saving_page(LESSON, PageOptions(detail=BRIEF), tmp_path / "page.html", backstage):
            qtbot.wait(2) if share is None else shares.append(share)
    assert shares == sorted(shares) and 0 <= shares[0] < 0.1 < 0.5 < shares[-1] <= 1


@pytest.mark.parametrize("name", ["duel", "risk", "wirefly", "screening", "malt-shop"])
def test_the_values_suggested_for_any_parameter_can_be_offered(name):
    experiment = chancelab.experiment(catalogue.trusted(name))
    for parameter in sweepable(experiment.puzzle):
        slide = Slide.of(experiment)
        offered = variants(
            slide, experiment.puzzle, f"{parameter.name}={suggested_values(experiment, parameter.name)}"
        )
        assert len(set(offered.labels)) == len(offered.slides) > 1, parameter.name
        assert offered.slides[offered.chosen] == slide
