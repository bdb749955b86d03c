"""What a question may say, and what is said of one that is wrong."""

import pickle
import random

import pytest
from support.puzzle_files import write_rules

import chancelab
from chancelab import QuestionError
from chancelab.questions import sentences
from chancelab.questions.sentences import Sentence
from chancelab.questions.syntax import MAX_LENGTH, MAX_NESTING, MAX_VALUES

RISK, DUEL = chancelab.experiment("risk"), chancelab.experiment("duel")


@pytest.mark.parametrize(
    ("experiment", "text", "place", "words"),
    [
        (RISK, "round >= 10", 0, "Did you mean 'rounds'?"),
        (RISK, "rounds > 3 and conqered", 15, "Did you mean 'conquered'?"),
        (RISK, "rounds >= zzz", 10, "Choose from conquered, attackers_left"),
        (RISK, "rounds >=", 9, "A measure or a number is missing"),
        (RISK, "(rounds > 3", 11, "still open"),
        (RISK, "rounds > 3)", 10, "closes nothing"),
        (RISK, "rounds 10", 7, "missing before '10'"),
        (RISK, "rounds => 10", 7, "Write '>='"),
        (RISK, "conquered && rounds > 2", 10, "Write 'and'"),
        (RISK, "rounds ** 2", 7, "cannot be used"),
        (RISK, "abs(margin) > 2", 3, "no functions"),
        (RISK, "not rounds", 4, "Try rounds >= 1"),
        (RISK, "rounds / (2 - 2)", 7, "divides by zero"),
        (RISK, "rounds > 1e999", 9, "exponent"),
        (RISK, "rounds == 'many'", 10, "cannot be compared"),
        (RISK, "__import__('os').system('x')", 16, "cannot be used"),
        (RISK, "rounds.real", 6, "cannot be used"),
        (RISK, "rounds\x00", 6, "cannot be used"),
        (DUEL, "winner", 0, 'winner == "A wins"'),
        (DUEL, "winner == 7", 0, "has names for its values"),
        (DUEL, "winner + 1", 0, "has names for its values"),
        (DUEL, "winner == 'A win'", 10, 'Did you mean "A wins"?'),
        (DUEL, "winner == 'Tie", 10, "never closed"),
        (chancelab.experiment("risk-campaign"), "taken < territories", 8, "not one number"),
    ],
)
def test_a_wrong_question_names_the_place_and_the_cause(experiment, text, place, words):
    with pytest.raises(QuestionError) as raised:
        experiment.ask(text)
    assert raised.value.place == place and words in str(raised.value)
    assert (f"character {place + 1} " if place < len(text) else "the end") in str(raised.value)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rounds" + " + 1" * MAX_LENGTH, "500 characters"),
        ("(" * (MAX_NESTING + 1) + "rounds" + ")" * (MAX_NESTING + 1), "nested 20 deep"),
        ("rounds" + "+1" * MAX_VALUES, "60 names and numbers"),
        ("not " * 30 + "conquered", "nested 20 deep"),
        ("-" * 400 + "rounds", "nested 20 deep"),
        ("rounds > " + "*".join(["1e40"] * 9), "too large"),
        ("  ", "empty"),
        (7, "is text"),
    ],
)
def test_a_question_past_a_limit_is_refused(text, words):
    with pytest.raises(QuestionError, match=words):
        RISK.ask(text)


def test_the_longest_and_deepest_questions_are_answered():
    deep, long = "(" * MAX_NESTING + "margin" + ")" * MAX_NESTING, "margin" + "-1+2" * (MAX_VALUES // 2 - 1)
    exact = RISK.ask(deep, long).exact()
    assert exact[deep].mean == exact["margin"].mean == pytest.approx(exact[long].mean - 29)


def test_a_condition_must_be_yes_or_no_by_itself():
    with pytest.raises(QuestionError, match="yes or no"):
        RISK.ask(given="rounds")
    with pytest.raises(QuestionError, match="closes nothing"):
        RISK.ask(given="conquered").ask(given="rounds > 1) or (rounds > 2")


@pytest.mark.parametrize(
    "text",
    [
        "ROUNDS ≥ 10",
        "10<=rounds",
        "not rounds < 10",
        "rounds × 2 ÷ 4 > 4,5",
        "rounds − attackers >= 0",
        "rounds >= 1000% AND true",
    ],
)
def test_other_spellings_mean_the_same(text):
    assert RISK.ask(text).exact()[text].mean == pytest.approx(
        RISK.ask("rounds >= 10").exact()["rounds >= 10"].mean
    )


def test_names_and_words_stand_for_values():
    tie = DUEL.exact()["tie"].fraction
    for text in (
        "winner = “tie”",
        "'Tie' == winner",
        "tie == 'A tie'",
        "tie == True",
        "not a_wins + b_wins > 0",
    ):
        assert DUEL.ask(text).exact()[text].fraction == tie
    assert RISK.ask("defence == 'most'").exact()["defence == 'most'"].mean == 1


def test_any_text_is_answered_or_refused_in_words():
    parts = [
        "rounds",
        "conquered",
        "margin",
        "(",
        ")",
        "not",
        "and",
        "or",
        "<",
        "==",
        "-",
        "*",
        "/",
        "3",
        "0",
        "'x'",
        ".5",
        "%",
    ]
    rolls, answered = random.Random(1), 0
    for _ in range(3000):
        try:
            asked = RISK.ask(" ".join(rolls.choices(parts, k=rolls.randint(1, 6))))
            answered += len(asked.outcome(1, 1)) >= 5
        except QuestionError as error:
            assert str(error).endswith((".", "?"))
    assert answered > 50


def test_asking_again_adds_to_what_was_asked():
    asked = RISK.ask("rounds > 3", given="conquered").ask("attackers_left", given="rounds < 9")
    assert asked.inquiry == (("attackers_left", "rounds > 3"), "(conquered) and (rounds < 9)")
    assert [each.name for each in asked.measures][:3] == ["attackers_left", "rounds > 3", "conquered"]
    assert asked.unasked is RISK and asked != RISK and asked.changed(attackers=4).inquiry == asked.inquiry
    assert (
        pickle.loads(pickle.dumps(asked)) == asked == eval(repr(asked), {"experiment": chancelab.experiment})
    )


def test_every_sentence_reads_back(tmp_path):
    names = ("it's", 'say "no"', "{x}\\")
    path = write_rules(
        tmp_path, "return 1, 0, True", measures=f'Amount("x"), Category("c", names={names!r}), YesNo("y")'
    )
    experiment = chancelab.experiment(path)
    for measure in experiment.puzzle.measures:
        for relation in sentences.relations_of(measure):
            for first in names if measure.name == "c" else ("-2.5", "1/3", "7"):
                sentence = Sentence(measure, relation, *[first, "9"][: sentences.operands(relation)])
                assert sentences.sentence_of(sentence.text, experiment.puzzle) == sentence
                assert experiment.ask(sentence.text).headline.name == sentence.text


def test_a_question_is_put_into_words():
    asked = RISK.ask("rounds >= 10", "margin <= -3", "rounds * 2", given="not conquered")
    assert asked.statement.question == "How often is “Rounds” at least 10, given “A failed attack”?"
    assert [asked.label(each) for each in asked.inquiry.questions[1:]] == [
        "Defenders left: at least 3",
        "rounds * 2",
    ]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("ill", "What is the chance of “Unwell”?"),
        ("not ill", "What is the chance of not “Unwell”?"),
        ("ill and positive", "How often is “ill and positive” true?"),
    ],
)
def test_a_label_of_any_grammar_makes_a_question(text, question):
    assert chancelab.experiment("screening").ask(text).statement.question == question
