"""Every formula and number on Explain's pages agrees with the solver, or with a sum done apart from it."""

import pytest
from support.expected import PAGES, Answers
from support.pictures import explain_pages
from support.proofreading import Proof

import chancelab
from chancelab_gui.library import exhibit_of


def test_every_puzzle_with_pages_has_them_checked():
    assert set(PAGES) == {name for name, puzzle in chancelab.puzzles().items() if exhibit_of(puzzle).explain}


@pytest.mark.parametrize(
    ("puzzle", "case"), [(puzzle, case) for puzzle, check in PAGES.items() for case in check.cases], ids=str
)
def test_the_pages_are_true(qapp, puzzle, case):
    experiment = chancelab.experiment(puzzle, **case)
    proofs = [Proof(page) for page in explain_pages(experiment)]
    PAGES[puzzle].expect(experiment.values, Answers(experiment), *proofs)
    assert {proof.title: proof.unchecked() for proof in proofs if proof.unchecked()} == {}
