"""Finding a puzzle by the words of a course, however they are written."""

from dataclasses import dataclass

import pytest

from chancelab.model.puzzle import Entry, Origin
from chancelab.sources.catalogue import entries
from chancelab.sources.search import best_match, matching


@dataclass(frozen=True)
class Told(Origin):
    words: str

    @property
    def story(self):
        return self.words

    def editable_source(self):
        return self.words


def made_up(key, tags="", story="It happens with luck, and without skill.", title="Untitled"):
    return Entry(key, key, title, "Classroom", Told(story), tags=tuple(filter(None, tags.split(", "))))


@pytest.fixture(scope="module")
def library():
    return list(entries().values())


def found(library, query):
    return [entry.id for entry in matching(library, query)]


def opened(library, query):
    return best_match(matching(library, query), query).id


@pytest.mark.parametrize(
    ("puzzle", "queries"),
    {
        "screening": "Bayes; Bayes' theorem; Bayes’s rule; baye's law; Bayesian; conditional; "
        "conditional probabilities; false positives; two way tables; tree diagrams; base-rate fallacy",
        "free-throws": "binomial; the binomial distribution; the hot hand; streak; Bernoulli trial",
        "sample-means": "central limit; Central Limit Theorem; CLT; with replacement; bootstrapping; "
        "sampling with replacement; sampling distributions; law of large numbers; standard error",
        "marbles": "without replacement; sampling without replacement; hypergeometric distribution; "
        "dependent events; urn problem; combination",
        "two-groups": "permutation test; permutation tests; randomization test; difference in means",
        "guessing": "p-value; p values; hypothesis testing; null hypothesis; statistically significant",
        "donors": "geometric distribution; blood types",
        "dice-sum": "sum of two dice; sample spaces; rolling two dice",
        "ruin": "gambler's ruin; gamblers ruin problem",
        "galton": "Galton board; quincunx; bell curve; normal distribution; Pascals triangle",
        "buffon": "Buffon's needle problem; geometric probability; π; estimating pi",
        "de-mere": "de Méré; de mere; chevalier",
        "parking": "nearest neighbor; nearest neighbours",
        "montmort": "derangement; hat-check problem",
        "optimal-stopping": "secretary problem",
        "deli-queue": "queueing theory; Poisson process",
        "pipe-smoker": "negative binomial; problem 7",
        "appeals-court": "independent events",
        "marathon": "German tank",
        "inclusion-exclusion": "Venn diagrams; the addition rule",
        "antithetic": "A2",
        "monty-hall": "the Monty Hall problem",
        "birthday": "birthday paradox",
    }.items(),
)
def test_enter_opens_the_puzzle_that_a_course_means(library, puzzle, queries):
    assert {query: opened(library, query) for query in queries.split("; ")} == dict.fromkeys(
        queries.split("; "), puzzle
    )


@pytest.mark.parametrize("query", ["expected value", "expected values", "expectation"])
def test_a_topic_finds_all_that_are_tagged_with_it(library, query):
    tagged = {entry.id for entry in library if "expected value" in entry.tags + entry.course_words}
    assert tagged <= set(found(library, query)) and opened(library, query) in tagged


def test_a_set_phrase_is_not_taken_apart(library):
    assert "marbles" not in found(library, "with replacement")
    assert "sample-means" not in found(library, "without replacement")
    assert set(found(library, "p-value")) == {"guessing", "two-groups", "dishwasher"}
    assert found(library, "permutation test") == ["two-groups"]


@pytest.mark.parametrize(
    ("puzzle", "query"),
    [
        ("screening", "Bayes's theorem"),
        ("two-groups", "randomization test"),
        ("galton", "the binomial distribution"),
        ("parking", "nearest neighbour"),
        ("sample-means", "law of large numbers"),
    ],
)
def test_the_puzzle_stays_in_the_list_at_every_keystroke(library, puzzle, query):
    typed = [query[:end] for end in range(5, len(query) + 1)]
    assert [text for text in typed if puzzle not in found(library, text)] == []


def test_a_title_wins_over_a_whole_tag_over_its_words_over_a_story():
    ranked = [
        made_up("w", title="A red herring or two"),
        made_up("x", "fish, red herring"),
        made_up("y", "red, herring"),
        made_up("z", story="A red herring swims by."),
    ]
    for first in range(4):
        assert opened(ranked[first:][::-1], "red herrings") == ranked[first].id


def test_an_origins_own_story_is_searched_in_place_of_the_puzzles():
    entry = made_up("monty-hall", story="Three llamas graze.")
    assert found([entry], "llama grazing") and not found([entry], "goat")


def test_fillers_alone_are_looked_for_and_nonsense_finds_nothing(library):
    assert "parrondo" in found(library, "paradox") and "duel" not in found(library, "paradox")
    assert not found(library, "xyzzy distribution") and not found(library, "?!")
    assert len(found(library, "  ")) == len(library)
