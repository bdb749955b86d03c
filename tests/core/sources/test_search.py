"""Finding a puzzle by its words."""

import re

import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab.sources.catalogue import entries
from chancelab.sources.puzzle_files import file_entry
from chancelab.sources.search import best_match, matching


def found(query):
    return [entry.id for entry in matching(entries().values(), query)]


def test_stories_are_searched():
    assert set(found("Cereal")) - {"cereal"} == {"coupon-collector"} and found("goat door") == ["monty-hall"]
    assert "spin-game" in found("spinner") and not found("plural") and not found("xyzzy")


@pytest.mark.parametrize("puzzle", chancelab.puzzles())
def test_a_puzzle_is_found_by_the_words_that_its_story_shows(puzzle):
    statement = chancelab.experiment(puzzle).statement
    words = set(re.findall(r"\b[a-z]{5,}", f"{statement.story} {statement.question}".casefold()))
    assert words and not {word for word in words if puzzle not in found(word)}


def test_a_title_wins_over_a_story():
    assert found("fair")[0] != "fair-coin"
    assert best_match(matching(entries().values(), "fair"), "fair").id == "fair-coin"


def test_a_users_story_is_searched_as_it_is_now_without_running_the_file(tmp_path):
    for animal in ("llama", "okapi"):
        entry = file_entry(write_rules(tmp_path, "return 1", f'STORY = "An {animal}."\nraise SystemExit'))
        assert matching([entry], animal) and not matching([entry], "SystemExit")
    (tmp_path / "rules.py").unlink()
    assert not matching([entry], "okapi")
