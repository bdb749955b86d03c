import doctest
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from fractions import Fraction

import pytest
from support.puzzle_files import DOCS
from support.toy import write_toy

import chancelab
from chancelab_gui.cli import main
from chancelab_gui.cli.json_output import jsonable

PROGRAM = [sys.executable, "-m", "chancelab_gui.cli"]
PAGE = "\n".join((DOCS / name).read_text(encoding="utf-8") for name in ("command-line.md", "questions.md"))


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return shlex.quote(str(write_toy(tmp_path_factory.mktemp("toy"))))


@pytest.fixture
def text(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def run(line):
        status = main(shlex.split(line))
        out, err = capsys.readouterr()
        assert (status, err) == (0, "")
        return out

    return run


@pytest.fixture
def data(text):
    return lambda line: json.loads(text(line + " --json"), parse_constant=pytest.fail)


def test_exact(text, data):
    result = data("exact duel p=20% q=3/10")
    assert (result["puzzle"], result["params"]["p"]) == ("duel", 0.2)
    assert result["measures"]["a_wins"]["fraction"] == "4613/24973"
    assert result["measures"]["score_a"]["distribution"]["3"] == pytest.approx(0.16)
    lopsided = text("exact risk attackers=200 defenders=50")
    assert "2.7e-22" in lopsided and "100%" not in lopsided


def test_a_fraction_of_any_length_is_a_string():
    assert jsonable([Fraction(1, 10**5000), float("inf")]) == ["1/1" + "0" * 5000, None]


@pytest.mark.parametrize("trials", ["1e4", "10,000", "10_000"])
def test_run_gives_the_library_s_numbers(data, trials):
    result = data(f"run duel --trials {trials} --seed 7 --threads 2")
    truth = chancelab.experiment("duel").simulate(10_000, seed=7)["score_b"]
    score = result["measures"]["score_b"]
    assert (result["trials"], result["seed"], result["unfinished"]) == (10_000, 7, 0)
    assert (score["mean"], score["stderr"], *score["interval"]) == (truth.mean, truth.stderr, *truth.interval)
    assert [bar["trials"] for bar in score["histogram"]] == [bar.trials for bar in truth.histogram]


def test_one_trial_has_no_standard_error(data, text):
    assert data("run duel --trials 1")["measures"]["score_a"]["stderr"] is None
    assert "nan" not in text("run duel --trials 1")


def test_zero_wins_in_ten(text):
    assert re.search(r"A wins +0% +0% to 28% +0%", text("run duel p=0 --trials 10"))


def test_unfinished_trials_and_users_words_show_as_they_are(text, toy):
    out = text(f"run {toy} stall=1/2 --trials 100 --histogram parity")
    assert "[bold]Toy[/bold] <b>&" in out and "=[/red] rolls 1" in out
    assert re.search(r"Unfinished: \d\d trials passed the cap of 50 draws", out)
    assert "Rolls 4: Play never ends, with chance 50.00% (1/2)." in out
    assert "Unfinished" in text(f"run {toy} stall=1 --trials 5 --histogram one")
    assert "Unfinished" in text(f"replay {toy} stall=1")
    assert "1/9" in text(f"exact {toy} sides=9")  # Its solver gives up, and the rules answer.


def test_a_personal_puzzle_goes_by_its_name(text, data, home):
    (home / "puzzles").mkdir()
    write_toy(home / "puzzles")
    assert "My puzzles" in text("list")
    assert data("exact toy")["measures"]["one"]["mean"] == 0.25


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_every_puzzle_is_listed_described_and_replayed(text, data, puzzle):
    experiment = chancelab.experiment(puzzle)
    names = [each.name for each in (*experiment.puzzle.parameters, *experiment.puzzle.measures)]
    assert set(names) <= set(text(f"list {puzzle}").split())
    assert puzzle in [entry["id"] for entry in data("list")["puzzles"]]
    assert data(f"list {puzzle}")["params"] == experiment.plain_params()
    replay, result = experiment.replay(7, 4711), data(f"replay {puzzle} --seed 7 --trial 4,711")
    assert result["measures"] == replay.measures
    assert [step["caption"] for step in result["steps"]] == [replay.caption(n) for n in range(1, replay.end)]


def test_sweep(text, data, tmp_path):
    result = data("sweep duel a=5..7 p=50% --trials 100")
    assert result["params"]["p"] == 0.5 and "a" not in result["params"]
    assert result["measures"]["score_a"]["exact"] == [5, 6, None]
    assert "at most sides" in result["points"][2]["gap"]
    again = data(f"run duel a=6 p=50% --trials 100 --seed {result['points'][1]['seed']}")
    assert again["measures"]["score_a"]["mean"] == result["measures"]["score_a"]["mean"][1]
    path = tmp_path / "grid.csv"
    grid = text(f"sweep risk attackers=1..2 defenders=1..3 --trials 0 -o {shlex.quote(str(path))}")
    assert re.search(r" 1 +41\.67% +10\.61% +2\.70%", grid)
    assert len(path.read_text(encoding="utf-8").splitlines()) == 7


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("exact duel p=1", "p must be a probability from 0 to 0.999"),
        ("exact duel p=nan", "not a number"),
        ("exact duel p=[/red]", "'[/red]' is not a number"),
        ("exact risk attackers=-3", "attackers must be a whole number from 1"),
        ("exact risk atackers=3", "Did you mean 'attackers'?"),
        ("exact risk attackers 3", "name=value"),
        ("exact duel a=1 a=2", "given twice"),
        ("exact rsik", "Did you mean 'risk'?"),
        ("exact missing.py", "no such file"),
        ("exact lesson.toml", "chancelab open"),
        ("exact", "Missing argument 'PUZZLE'"),
        ("exct duel", "Did you mean 'exact'?"),
        ("duel", "chancelab open duel"),
        ("run duel --trails 5", "--trials"),
        ("run duel --trials 0", "number of trials must be"),
        ("run duel --seed -1", "The seed must be"),
        ("run duel --threads many", "number of threads must be"),
        ("run duel --trials 1e15 --histogram scor_a", "Did you mean 'score_a'?"),
        ("replay duel --trial 0", "The trial must be"),
        ("sweep duel", "needs a range"),
        ("sweep duel a=7..9", "No point of this sweep can be played"),
        ("sweep duel a=1..2 --trials 1e15 -o a.png", "must end in"),
        ("sweep duel a=1..2 --trials 1e15 -o no/such/a.csv", "does not exist"),
    ],
)
def test_bad_input_gets_one_message(capsys, line, message):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert out == "" and err.count("\n") == 1 and message in err


def test_help_and_version(text):
    assert {"list", "exact", "run", "replay", "sweep"} <= set(text("--help").split())
    assert re.fullmatch(r"Chancelab \d+\.\d+\.\d+\n", text("--version"))


def test_a_console_with_only_ascii(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["list", "duel"]) == main(["exact", "duel", "--histogram", "winner"]) == 0
    out = console.buffer.getvalue().decode()
    assert '"Dice Problem, Part 1"' in out and "####" in out and "??" not in out


def test_a_terminal_gets_a_progress_bar_and_tables_that_fit(capsys, monkeypatch):
    for name, value in {"TTY_COMPATIBLE": "1", "FORCE_COLOR": "1", "TERM": "xterm", "COLUMNS": "60"}.items():
        monkeypatch.setenv(name, value)
    assert main(["run", "duel", "--trials", "5000", "--histogram", "score_a"]) == 0
    assert main(["sweep", "risk", "attackers=1..2", "defenders=1..12", "--trials", "0"]) == 0
    out, err = capsys.readouterr()
    assert "of 5,000 trials" in err
    assert max(map(len, re.sub(r"\x1b\[[0-9;]*m", "", out).splitlines())) <= 60


def test_only_what_is_needed_is_loaded():
    code = """if True:
        import sys
        from chancelab_gui.cli import main, options
        assert not {"rich", "numpy", "chancelab"} & set(sys.modules)
        for line in ("list", "exact risk", "replay duel", "sweep duel a=1..2 --trials 0"):
            assert main(line.split()) == 0
        assert "numba" not in sys.modules
        assert main(["run", "duel", "--trials", "10"]) == main(["--help"]) == 0
        assert not {"PySide6", "pyqtgraph"} & set(sys.modules)
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("arguments", [["list"], ["exact", "duel", "--json"]])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr and done.returncode


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C to a whole console.")
def test_ctrl_c_ends_an_endless_run():
    code = """if True:
        import signal, sys
        from chancelab_gui.cli import main
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.exit(main(["run", "duel", "--trials", "1e15"]))
    """
    terminal = os.environ | {"TTY_COMPATIBLE": "1", "FORCE_COLOR": "1", "TERM": "xterm"}
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, env=terminal) as process:
        try:
            shown = b""
            while not re.search(rb"\d,\d{3} of", shown):
                shown += (more := process.stderr.read1())
                assert more
            process.send_signal(signal.SIGINT)
            _, rest = process.communicate(timeout=30)
        finally:
            process.kill()
    assert process.returncode == 130 and rest.endswith(b"Interrupted.\n")


@pytest.mark.parametrize(
    "block", re.findall(r"```console\n(.*?)```", PAGE, re.DOTALL), ids=lambda b: b[12:40]
)
def test_documented_commands_print_what_is_shown(text, block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in block.split("$ chancelab ")[1:]:
        line, _, shown = example.partition("\n")
        out = text(line.partition(" #")[0])
        assert out == shown if shown else out


def test_documented_python(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = doctest.DocTestParser().get_doctest(PAGE.replace("```", ""), {}, "command-line.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(page)
    assert attempted and not failed
