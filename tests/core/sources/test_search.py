"""Finding a puzzle by its words."""

import re
from dataclasses import replace

import pytest
from support import random_builds
from support.puzzle_files import write_rules

import chancelab
from chancelab.building.editing import STARTER
from chancelab.sources import built_rules
from chancelab.sources.built import built_entry, built_puzzle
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


def test_a_built_experiment_is_searched_by_what_it_shows_even_if_it_makes_no_sense():
    senseless = 0
    for seed in range(60):
        design = random_builds.design(seed)
        entry = built_entry(random_builds.spoilt(design, seed) if seed % 2 else design)
        try:
            statement = chancelab.Experiment(built_puzzle(entry.ref), {}).statement
        except chancelab.InputError:
            senseless += 1
            assert not matching([entry], "xyzzy")
        else:
            assert entry.origin.story.startswith(statement.story)
    assert min(senseless, 60 - senseless) >= 10, "both kinds must be met"


def test_hundreds_of_built_experiments_are_read_once_and_never_run(monkeypatch):
    mine = [built_entry(replace(STARTER, story=f"A llama takes {count} steps.")) for count in range(400)]
    monkeypatch.setattr(built_rules, "puzzle_of", None)
    assert matching(mine, "llam") == mine
    monkeypatch.setattr(built_rules, "statement_of", None)
    assert matching(mine, "llama") == mine
