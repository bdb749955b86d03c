"""docs/catalogue.md follows the declarations."""

import runpy

from support.puzzle_files import DOCS

import chancelab

TEXT = (DOCS / "catalogue.md").read_text(encoding="utf-8")


def test_the_page_is_up_to_date():
    fresh = runpy.run_path(str(DOCS / "make_catalogue.py"))["page"]()
    assert fresh.splitlines() == TEXT.splitlines(), "Run python docs/make_catalogue.py"


def test_each_puzzle_has_a_section_with_all_its_names():
    sections = TEXT.split("\n### ")[1:]
    for section, puzzle in zip(sections, chancelab.puzzles().values(), strict=True):
        assert f"`{puzzle.id}`" in section and puzzle.credit in section and puzzle.note in section
        assert all(f"| `{each.name}` |" in section for each in (*puzzle.parameters, *puzzle.measures))
        assert all(sweep.title in section for sweep in puzzle.sweeps)
