"""Listing, starting, editing and reloading puzzle files in the window."""

from fractions import Fraction
from pathlib import Path

import pytest
from support.puzzle_files import RESOURCES, marked_line, write_rules

import chancelab
from chancelab.sources.imported_files import contents
from chancelab.sources.loading import has_run
from chancelab_gui.drawing.stage.general import GeneralStage
from chancelab_gui.features.authoring import editors


def listed(app, group):
    return [entry.title for entry in app.window.sidebar.library.entries if entry.group == group]


def shows(app, x):
    app.until(lambda: app.player.replay and app.player.replay.measures.get("x") == x)


def test_the_library_follows_the_personal_folder_without_running_anything(open_window, home):
    app, folder, trace = open_window(), home / "puzzles", home / "ran"
    assert len(listed(app, "Examples")) == 7 and not listed(app, "My puzzles")
    folder.mkdir()
    file = folder / "trap.py"
    file.write_text(f'"""A trap"""\nopen({str(trace)!r}, "w")\n')
    app.until(lambda: listed(app, "My puzzles") == ["A trap"])
    file.write_text('"""Retitled"""\n')
    app.until(lambda: listed(app, "My puzzles") == ["Retitled"])
    file.unlink()
    app.until(lambda: not listed(app, "My puzzles"))
    assert not trace.exists()


def test_an_example_is_edited_as_a_copy_that_is_counted_unasked(open_window, home):
    app = open_window()
    app.pick_puzzle("Monty Hall")
    app.settle()
    assert [line.remark for line in app.play.results.lines] == ["2/3", "1/3"]
    assert [column.exact for column in app.play.histogram.plot.data.bars.columns] == [1 / 3, 2 / 3]
    assert not app.window.commands["edit-puzzle"].isEnabled()
    app.window.commands["copy-puzzle"].trigger()
    app.settle()
    copy = home.resolve() / "puzzles" / "monty_hall_copy.py"
    assert app.lab.puzzle.entry.ref == str(copy) and str(copy) in app.notice
    assert app.lab.puzzle.solve is None
    assert [line.remark for line in app.play.results.lines] == ["2/3", "1/3"]


def test_an_example_opened_by_its_path_is_the_example(open_window):
    app = open_window()
    app.window.open_puzzle(str(RESOURCES / "examples" / "birthday.py"))
    app.settle()
    assert app.session.capture().puzzle == "birthday" and app.play.results.lines[0].exact == "50.73%"


def test_new_puzzle_and_copy_and_edit_open_files_in_the_personal_folder(open_window):
    app = open_window()
    app.lab.set_view(tab="rules")
    app.click(app.window.tabs.tab("rules").copy)
    app.settle()
    assert app.lab.puzzle.title == "Weighted dice duel (copy)" and app.lab.puzzle.solve is None
    assert isinstance(app.player.scene.stage, GeneralStage)
    assert app.player.replay.measures == chancelab.experiment("duel").outcome(1, 1)
    assert "def play" in app.window.tabs.tab("rules").code.toPlainText()
    app.press("Ctrl+Shift+N")
    app.settle()
    assert listed(app, "My puzzles") == ["My puzzle", "Weighted dice duel (copy)"]
    assert app.lab.solution.exact["wins"].fraction == Fraction(81, 216)
    assert not has_run(app.lab.puzzle.entry.ref)


def test_a_file_chosen_from_elsewhere_joins_the_library(open_window, tmp_path):
    app, file = open_window(), write_rules(tmp_path, "return 4")
    app.window.commands["open-puzzle"].trigger()
    app.dialog.selectFile(str(file))
    app.dialog.accept()
    shows(app, 4)
    assert listed(app, "Other files") == ["Rules"]


@pytest.mark.parametrize("platform", ["win32", "darwin", "linux"])
def test_a_file_is_only_ever_the_argument_of_a_text_editor(platform, monkeypatch):
    monkeypatch.setenv("CHANCELAB_EDITOR", "my editor")
    file = Path("-a puzzle.py")
    commands = editors.editor_commands(file, platform)
    assert commands[0][0] == "my editor" and len(commands) > 1
    for *program, argument in commands:
        assert argument == str(file.absolute())
        assert Path(program[0]).stem not in ("cmd", "start", "xdg-open", "python", "py")
        assert Path(program[0]).stem != "open" or program[1:] == ["-t"]


def test_imported_neighbours_are_found_without_running_them(tmp_path):
    (tmp_path / "a.py").write_text("import b as bee, c\ndef broken(:\n    from d import x\n")
    (tmp_path / "d.py").write_text("import a, e\n")
    found = contents(tmp_path / "a.py")
    assert sorted(path.stem for path in found) == list("abcde")
    assert [path.stem for path, data in found.items() if data] == ["a", "d"]


def test_every_way_of_saving_reloads_and_the_edited_rules_run(open_rules, tmp_path):
    helper = tmp_path / "extra.py"
    helper.write_text("BONUS = 0\n")
    app, file = open_rules("return 100 + BONUS", top="from extra import BONUS")
    shows(app, 100)
    app.tally.run_to(1000)
    app.settle()
    text = file.read_text(encoding="utf-8")

    file.write_text(text.replace("100", "200"))
    shows(app, 200)
    assert app.player.playing and app.tally.trials == 0
    for value in (300, 400):
        (tmp_path / "new").write_text(text.replace("100", str(value)))
        file.replace(tmp_path / "backup")
        (tmp_path / "new").replace(file)
        shows(app, value)
    app.settle()
    notices, shown = app.session.notices, []
    notices.changed.connect(lambda: shown.append(notices.current))
    file.write_text("")
    app.qtbot.wait(120)
    file.write_text(text.replace("100", "500"))
    shows(app, 500)
    helper.write_text("BONUS = 7\n")
    shows(app, 507)
    app.tally.run_to(1000)
    app.until(lambda: app.tally.trials == 1000)
    assert app.tally.run["x"].mean == 507 and not any(shown)


def test_a_reload_keeps_the_parameters_that_fit_and_the_trial(open_rules):
    declared = 'Integer("a", 1, 1, 9), Integer("b", 1, 1, {}), Integer("c", {}, 1, 9), Flag("{}", False)'
    app, file = open_rules("return game.a", parameters=declared.format(9, 1, "old"))
    shows(app, 1)
    app.lab.change(a=5, b=8, old=True)
    app.player.show(40)
    write_rules(file.parent, "return -game.a", parameters=declared.format(4, 2, "new"))
    shows(app, -5)
    assert dict(app.lab.experiment.params) == {"a": 5, "b": 1, "c": 2, "new": False}
    assert app.player.trial == 40 and "new" in app.window.sidebar.parameters.controls


def test_a_bad_save_keeps_the_screen_runs_nothing_stale_and_the_next_recovers(open_rules):
    app, file = open_rules("return 1")
    shows(app, 1)
    app.tally.run_to(paced=True)
    app.until(lambda: app.tally.trials)
    write_rules(file.parent, "return (2 +  # here")
    app.until(lambda: f"rules.py, line {marked_line(file)}: Python cannot read" in app.notice)
    kept = app.tally.trials
    assert kept and not app.tally.running and app.player.replay.measures == {"x": 1}
    app.session.notices.clear()
    app.tally.add(10)
    app.until(lambda: "Python cannot read" in app.notice)
    assert app.tally.trials == kept
    write_rules(file.parent, "return 3")
    shows(app, 3)
    assert not app.notice


def test_a_file_that_fails_at_its_first_opening_opens_once_it_is_mended(open_rules):
    app, file = open_rules("return 1", top="import absent_neighbour  # here")
    app.until(lambda: f"line {marked_line(file)}" in app.notice)
    assert app.lab.puzzle.id == "duel" and app.window.banner.action.text() == "Edit"
    file.with_name("absent_neighbour.py").write_text("pass\n")
    shows(app, 1)


def test_a_worker_refuses_rules_that_the_window_has_not_seen(open_rules):
    app, file = open_rules("return 1")
    shows(app, 1)
    app.window.authoring.reloader._watch.blockSignals(True)
    write_rules(file.parent, "return 2, 3", measures='Amount("y"), Amount("z")')
    app.player.show(2)
    app.until(lambda: "has changed since it was opened" in app.notice)


def test_words_that_need_the_users_code_reach_the_window_and_sweeps_work(open_rules):
    app, _ = open_rules(
        "return trial.die(game.n)",
        parameters='Integer("n", 2, 1, 3, hint=lambda p: f"{2 * p.n} halves")',
        measures='Count("x", lambda p: f"Face of {p.n}")',
    )
    app.until(lambda: app.play.results.lines[0].exact == "1.5" and app.player.replay)
    assert app.play.results.lines[0].label == "Face of 2 (mean)"
    assert app.player.scene.stage.readings[0][0] == "Face of 2"
    assert app.window.sidebar.parameters.controls["n"].hint.text() == "4 halves"
    app.lab.set_view(tab="sweep", sweep=("n=1..3",), sweep_trials=4000)
    tab = app.window.tabs.tab("sweep")
    app.until(lambda: tab.result and tab.result.done)
    means = [tab.result.points[at,].estimates["x"].mean for at in range(3)]
    assert means == pytest.approx([1, 1.5, 2], abs=0.06)
    assert tab.chips["x"].text() == tab.plot.data.heading == "Face of n"
