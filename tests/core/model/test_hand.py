"""Hands against the two things that they stand for: lists and arrays."""

import copy
import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from support.puzzle_files import marked_line, write_rules

import chancelab
from chancelab.model.hand import PAIRWISE, Hand, hand
from chancelab.model.remarks import Remark, listening
from chancelab.model.trial import Trial

FACES = [3, 6, 1, 6, 2, 4]
CARDS = [(rank, suit) for rank in "AKQ" for suit in "SH"]


def is_pythons_own(value):
    if type(value) in (Hand, list, tuple):
        return all(map(is_pythons_own, value))
    return type(value) in (int, float, bool, str)


@pytest.mark.parametrize(
    "code",
    """d[0]; d[-1]; d[1:4]; d[::-1]; list(d); list(reversed(d)); d.sum(); d.mean(); d.max(); d.argmax()
    d.prod(); d.cumsum(); d == 6; (d == 6).sum(); (d > 1).all(); d[d > 2]; d[(d > 2) & ~(d == 6)]; d[[0, 2]]
    np.sort(d); np.bincount(d); np.unique(d, return_counts=True); np.where(d > 3, d, 0); np.diff(d); -d
    np.concatenate([d, d]); np.stack((d, d)).T[1]; np.maximum(d, 3); np.add.reduce(d); np.sqrt(d); d @ d
    np.arange(7)[d].tolist(); np.arange(6) + d; d + d; 2 * d; d / 2; 7 - d; d**2; d % 2; divmod(d, 4); 2**d
    d.reshape(2, 3).sum(axis=1); d.reshape(2, 3)[1, 2]; d.astype(float); d.shape; d.size; np.sum(d); 6 in d
    np.count_nonzero(d == 6); np.array_equal(d, d); np.isin(d, [1, 2]); np.median(d); np.prod(d); d.dot(d)
    isinstance(d, np.ndarray); np.array([d, d]).tolist(); np.zeros_like(d); d.reshape(2, 3).prod(1); abs(d)
    copy.copy(d); copy.deepcopy(d); pickle.loads(pickle.dumps(d)).tolist(); Counter(d)[6]; bool(d[:1] == 3)
    np.cumsum(d.reshape(2, 3), 1); np.multiply.outer(d, d); np.append(d, 1); np.sum(a=d); d.clip(2, 4)
    """.replace("\n", ";").split(";")[:-1],
)
def test_a_hand_gives_what_an_array_does_in_pythons_own_values(code):
    names = {"np": np, "copy": copy, "pickle": pickle, "Counter": Counter}
    mine, theirs = (eval(code.strip(), names | {"d": d}) for d in (hand(np.array(FACES)), np.array(FACES)))
    assert np.array_equal(mine, theirs) and is_pythons_own(mine)


def test_changes_in_place_write_through():
    def changed(d):
        alias, view, total = d, d[1:4], np.zeros(6, int)
        view += 10
        view.sort()
        d *= 2
        d[d == 6] = 0
        np.add.at(d, [0, 0], 1)
        np.minimum(d, 30, out=d)
        total += d
        for index, face in enumerate(d[:-1]):
            d[index + 1] += face
        return alias.tolist(), type(total), total.tolist()

    assert changed(hand(np.array(FACES))) == changed(np.array(FACES))


@pytest.mark.parametrize("items", [FACES, CARDS, ["car", "goat", "goat"], [0, "x", (1, 2)]])
def test_a_hand_changes_as_a_list_does(items):
    chooser, dealt = random.Random(1), Trial(1).shuffle(items)
    listed = list(dealt)
    for _ in range(400):
        item, index = chooser.choice([*items, 2.5, "long word"]), chooser.randint(-8, 8)
        name, *given = chooser.choice(
            [
                *[(name, item) for name in ("append", "remove", "index", "count", "__contains__")],
                *[("pop",), ("pop", index), ("__delitem__", index), ("insert", index, item)],
                *[("extend", items[:2]), ("reverse",), ("sort",)],
            ]
        )
        named = {"key": lambda each: len(str(each)), "reverse": index > 0} if name == "sort" else {}
        results = []
        for each in (dealt, listed):
            try:
                results.append(getattr(each, name)(*given, **named))
            except (IndexError, ValueError) as error:
                results.append(type(error))
        assert results[0] == results[1] and str(dealt) == str(listed)


def test_a_deck_is_true_until_its_last_card_is_dealt():
    deck, dealt = hand(np.arange(3)), []
    while deck:
        dealt.append(deck.pop())
    assert dealt == [2, 1, 0]
    with pytest.raises(ValueError, match="ambiguous"):
        bool(hand(np.arange(3)) == 1)


def test_products_do_not_overflow():
    dice = Trial(1).dice(60)
    product = math.prod(dice.tolist())
    assert product > 2**64
    assert dice.prod() == np.prod(dice) == math.prod(dice) == dice.cumprod()[-1] == product
    assert (dice**40).sum() == sum(face**40 for face in dice.tolist())
    with pytest.raises(OverflowError):
        dice **= 40


def test_cards_are_compared_whole():
    assert (Trial(1).shuffle(CARDS[:2]) == CARDS[0]).sum() == 1


@pytest.mark.parametrize(
    "sum_, remarked",
    [("a + b", True), ("[1, 2] + a", True), ("a[:1] + b[:1]", True), ("a + 1", False), ("d + d", False)],
)
def test_adding_cards_gets_a_remark(tmp_path, sum_, remarked):
    body = f"a, b, d = trial.sample(9, 2), trial.shuffle(2), trial.dice(2)\nreturn len({sum_})  # here"
    file = write_rules(tmp_path, body)
    with listening() as heard:
        assert chancelab.experiment(file).replay(1, 1).measures["x"] <= 2
    assert heard == [Remark(PAIRWISE, str(file), marked_line(file))] * remarked


def test_lists_in_game_give_pythons_numbers_and_stay_as_they_are(tmp_path):
    parameters = 'IntegerList("n", [2, 2], 0, 9)'
    file = write_rules(tmp_path, "return (game.n[0] == 2) + (game.n[1] == 2)", parameters=parameters)
    assert chancelab.experiment(file).outcome(1, 1) == {"x": 2}
    file = write_rules(tmp_path, "return game.n.pop()", parameters=parameters)
    with pytest.raises(chancelab.RulesError, match="read-only"):
        chancelab.experiment(file).outcome(1, 1)
