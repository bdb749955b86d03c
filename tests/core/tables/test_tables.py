import csv
import io
import json
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.toy import write_toy

import chancelab
from chancelab import InputError, tables
from chancelab.sweep import Sweep, run_sweep
from chancelab.tables import Table

HOSTILE = [
    "=1+1",
    "+1",
    "-1",
    "@SUM(A1)",
    " =x",
    "\t=x",
    "a|b",
    "<b>x</b>",
    "&amp;",
    "\\",
    "*a* _b_",
    "[a](b)",
]
WORDS = Table("<i>T</i> & 5%", ["=head", "n"], [[text, -1.5] for text in [*HOSTILE, "two\nlines", 'a,"b"']])


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return chancelab.experiment(write_toy(tmp_path_factory.mktemp("toy")), stall=0.25)


def parsed(text, dialect="excel"):
    return list(csv.reader(io.StringIO(text, newline=""), dialect))


@pytest.mark.parametrize(("write", "dialect"), [(tables.to_csv, "excel"), (tables.to_tsv, "excel-tab")])
def test_spreadsheets_get_no_formulas(write, dialect):
    head, *rows = parsed(write(WORDS), dialect)
    assert head == ["'=head", "n"]
    assert [text for text, _ in rows[:6]] == ["'" + text for text in HOSTILE[:6]]
    assert [text for text, _ in rows[6:]] == WORDS.column("=head")[6:]
    assert {number for _, number in rows} == {"-1.5"}


def test_markdown_renders_as_the_same_text():
    tokens = MarkdownIt("commonmark").enable("table").parse(tables.to_markdown(WORDS))
    title, *cells = (token.children for token in tokens if token.type == "inline")
    assert "".join(child.content for child in title) == WORDS.title
    assert {child.type for cell in cells for child in cell} == {"text"}
    texts = ["".join(child.content for child in cell) for cell in cells]
    assert texts[2::2] == [" ".join(text.split()) for text in WORDS.column("=head")]


def test_latex():
    table = Table("5% & more", ["a_b", "n"], [["\\input{x} $#~^", -2.5e-22], ["[x]\n\n<y>", 3], ["z", None]])
    assert re.split(r"\n *", tables.to_latex(table))[2:10] == [
        r"\caption{5\% \& more}",
        r"\begin{tabular}{lr}",
        r"\hline",
        r"a\_b & n \\",
        r"\hline",
        r"\textbackslash{}input\{x\} \$\#\textasciitilde{}\textasciicircum{} & $-2.5 \times 10^{-22}$ \\",
        r"{[}x] \textless{}y\textgreater{} & $3$ \\",
        r"z &  \\",
    ]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_numbers_keep_every_digit(number):
    table = Table("", ["x"], [[np.float64(number)]])
    assert float(parsed(tables.to_csv(table))[1][0]) == number
    assert json.loads(tables.to_json(table))["rows"] == [[number]]


def test_json_is_strict_and_keeps_text_as_it_is():
    table = Table("=t", ["a", "b", "c", "d"], [[float("nan"), -np.inf, Fraction(1, 4), "=<b>"]])
    assert json.loads(tables.to_json(table)) == {
        "title": "=t",
        "columns": ["a", "b", "c", "d"],
        "rows": [[None, None, 0.25, "=<b>"]],
    }


def test_saving_follows_the_extension(tmp_path):
    table = Table("", ["é"], [[1]])
    tables.save_table(table, tmp_path / "a.CSV")
    tables.save_table(table, tmp_path / "a.json")
    assert (tmp_path / "a.CSV").read_bytes() == "\ufeffé\r\n1\r\n".encode()
    assert json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))["columns"] == ["é"]
    with pytest.raises(InputError, match=r"must end in one of \.csv"):
        tables.save_table(table, tmp_path / "a.xlsx")


def test_a_histogram_has_geometric_exact_shares_and_an_overflow_row():
    duel = chancelab.experiment("duel")
    table = tables.histogram_table(duel, duel.simulate(1000), "score_a", duel.exact())
    assert table.column("Bar")[-1] == "over 18" and table.column("To")[-1] is None
    assert table.column("From")[:3] == [0, 3, 6]
    assert table.column("Exact share") == pytest.approx([*(0.8 * 0.2**k for k in range(7)), 0.2**7])
    assert sum(table.column("Trials")) == 1000
    assert tables.histogram_table(duel, None, "tie", duel.exact()).columns[-2:] == ("To", "Exact share")


def test_unfinished_trials_have_a_row(toy):
    run = toy.simulate(2000)
    table = tables.histogram_table(toy, run, "parity")
    assert table.column("Bar") == ["=EVEN()", "ödd", "Unfinished"]
    assert table.column("Trials")[-1] == run.unfinished > 0
    assert sum(table.column("Share")) == pytest.approx(1)
    assert tables.results_table(toy, run).column("Unfinished") == [run.unfinished] * 2


def test_results_and_convergence():
    duel = chancelab.experiment("duel")
    run = duel.simulate(500, history=True)
    wins = run["a_wins"]
    first = tables.results_table(duel, run, duel.exact()).rows[0]
    assert first == ("A wins", wins.mean, *wins.interval, wins.stderr, 500, 4613 / 24973)
    table = tables.convergence_table(duel, run)
    so_far = np.cumsum([duel.outcome(1, trial)["a_wins"] for trial in range(1, 501)])
    assert table.column("Trials")[0] == 1 and table.column("Trials")[-1] == 500
    assert table.column("Estimate") == pytest.approx([so_far[n - 1] / n for n in table.column("Trials")])


def test_a_sweep_has_a_row_for_each_point_and_explains_gaps():
    table = tables.sweep_table(run_sweep(Sweep.of("duel", ["a=6..7", "p=0.5,0.2"], ["score_a"], trials=10)))
    assert [row[:2] for row in table.rows] == [(6, 0.5), (6, 0.2), (7, 0.5), (7, 0.2)]
    assert table.column("A's score: exact") == [6, 1.5, None, None]
    assert table.column("Note") == [None, None, *["a (7) must be at most sides (6)."] * 2]


def test_rows_per_trial_add_up_to_the_run(toy, tmp_path):
    done = []
    tables.save_trials(toy, 3, 400, tmp_path / "t.csv", done.append)
    head, *rows = parsed((tmp_path / "t.csv").read_text("utf-8-sig"))
    run = toy.simulate(400, seed=3)
    assert head == ["trial", "one", "top", "parity"] and done[-1] == 400
    assert [row[0] for row in rows] == [str(number) for number in range(1, 401)]
    assert [row[1] for row in rows].count("1") == run["one"].histogram.counts[2]
    assert [row[1] for row in rows].count("") == run.unfinished
    assert {row[3] for row in rows} == {"", "'=EVEN()", "ödd"}


def test_cancelled_or_refused_rows_leave_no_file(tmp_path):
    def cancel(_):
        raise KeyboardInterrupt

    duel = chancelab.experiment("duel")
    with pytest.raises(KeyboardInterrupt):
        tables.save_trials(duel, 1, 10**6, tmp_path / "t.csv", cancel)
    with pytest.raises(InputError, match="1 to 1,000,000"):
        tables.save_trials(duel, 1, 10**6 + 1, tmp_path / "t.csv")
    assert not list(tmp_path.iterdir())
