"""Replays a game in which people make the choices. Until it ends, it tells only what they may know."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any

from chancelab import wording
from chancelab.errors import InputError
from chancelab.model import stream
from chancelab.model.decisions import MAX_CHOICES, By, Match, Offer, option_texts
from chancelab.model.ending import Ending
from chancelab.model.measures import YesNo
from chancelab.model.replay import Replay
from chancelab.model.steps import Chose, Drawn
from chancelab.model.trial import Waiting
from chancelab.parsing import normal_name, quoted
from chancelab.runners.deciding import Adviser, minds_the_player
from chancelab.runners.replay.recording import RecordingTrial
from chancelab.runners.replay.retelling import answered, plain_numbers, record
from chancelab.runners.replay.shown import ShownTrial
from chancelab.runners.rules import Rules

_NONE_LEFT = object()


class PlayedTrial(ShownTrial):
    """`choices` are made for the `people`, or with None for everyone until they run out."""

    playing = True
    adviser: Adviser
    choices: Iterator[Any]
    people: Collection[int] | None

    @property
    def chosen(self) -> list[int]:
        return [each.choice for each in self.decisions if each.choice is not None]

    def _decision(self, offer: Offer) -> int:
        is_person = self.people is None or offer.player in self.people
        choice = next(self.choices, _NONE_LEFT) if is_person and not self._waiting else _NONE_LEFT
        if choice is not _NONE_LEFT:
            place, by = _place_of(choice, offer, len(self.decisions)), By.PERSON
        elif self._waiting or (is_person and (self.people is not None or not self.adviser.known)):
            if not self._waiting:
                self._note(offer, None, By.PERSON)
            self._waiting = True
            raise Waiting
        elif self.adviser.known:
            return super()._decision(offer)
        else:
            place, by = self.display.integer(0, len(offer.options) - 1), By.CHANCE
        self._note(offer, place, by)
        return place


class _RecordedGame(PlayedTrial, RecordingTrial):
    pass


def _place_of(choice: Any, offer: Offer, made: int) -> int:
    """A choice is one of the options, or its words."""
    texts = option_texts(offer.options)
    with suppress(ValueError):
        return (
            texts.index(choice)
            if isinstance(choice, str) and choice in texts
            else list(offer.options).index(choice)
        )
    for at, (text, option) in enumerate(zip(texts, offer.options, strict=True)):
        if (
            isinstance(choice, str)
            and choice.strip()
            and normal_name(choice) in (normal_name(text), normal_name(str(option)))
        ):
            return at
    offered = ", ".join(texts[:12]) + ", …" * bool(texts[12:])
    raise InputError(f"Decision {made + 1:,} has no option {quoted(choice)}. Choose from {offered}.")


def replay_game(
    rules: Rules, seed: int, number: int, choices: Iterable[Any], people: Collection[int] | None = None
) -> Replay:
    """It has the draws of a trial. Choices that are left over when it ends are ignored.

    Without `people`, the best strategy goes on once the choices have run out. Otherwise the game waits, and
    the computer plays only the others.
    """
    puzzle, state = rules.puzzle, stream.trial_state(seed, number)
    if not puzzle.players:
        raise InputError("This puzzle has no decisions, so there are no choices to make.")
    if isinstance(choices, str):
        raise InputError(f"Give the choices as a list, such as [{choices!r:.40}].")
    if len(given := list(islice(choices, MAX_CHOICES + 1))) > MAX_CHOICES:
        raise InputError(f"A game may have {MAX_CHOICES:,} choices at most.")
    trial = (
        PlayedTrial(state, puzzle.draw_cap)
        if puzzle.origin.exhibit
        else _RecordedGame(state, puzzle.draw_cap, rules.values)
    )
    trial.adviser, trial.choices, trial.people = rules.adviser, iter(given), people
    trial.tells_choices = not minds_the_player(puzzle.play)
    match = _match(rules, people)  # It solves the game, before any guard takes that for an endless loop.
    with plain_numbers():
        replay = replace(record(rules.unasked, trial, seed, number, outlook=False), match=match)
    if replay.waiting:
        is_open = puzzle.origin.exhibit or rules.adviser.is_open
        replay = replay if is_open else _veiled(replay, keeps_words=not trial.tells_choices)
        return _opened(rules, replace(replay, verdict=f"{replay.verdict} {match.excuse}".strip()))
    if replay.ending is Ending.FINISHED and match.goal.label:  # The other labels would speak of a run.
        value = replay.measures[match.goal.measure]
        result = ("yes" if value else "no") if match.is_chance else wording.number(value, 4)
        verdict = replay.verdict if puzzle.verdict else f"{match.label}: {result}."
        replay = replace(replay, verdict=verdict, labels={match.goal.measure: match.label})
    return answered(rules, _opened(rules, replay))


def _opened(rules: Rules, replay: Replay) -> Replay:
    """Unless the puzzle has its own opening words, those of a game that starts with a decision say so."""
    if rules.puzzle.opening or not any(each.position == 0 for each in replay.decisions):
        return replay
    is_waiting = replay.waiting is not None and replay.waiting.position == 0
    return replace(replay, opening="Make your choice." if is_waiting else "The game opens with a choice.")


def _match(rules: Rules, people: Collection[int] | None) -> Match:
    puzzle, goal, found = rules.puzzle, rules.puzzle.aim, rules.adviser.known
    about = goal.label or rules.labels[goal.measure], isinstance(puzzle.measure(goal.measure), YesNo)
    playing = tuple(each for each in puzzle.players if people is None or each in people)
    return Match(goal, *about, puzzle.players, playing, found.mean if found else None, rules.adviser.excuse)


def _veiled(replay: Replay, keeps_words: bool) -> Replay:
    """Without its draws, or what the other player saw and chose. Even their number could tell something."""
    assert replay.waiting
    player = replay.waiting.player
    others = {each.position for each in replay.decisions if each.player != player}
    kept = [
        at not in others if type(step) is Chose else keeps_words and type(step) is not Drawn
        for at, step in enumerate(replay.steps)
    ]
    moved = list(accumulate(kept, initial=0))
    return replace(
        replay,
        steps=tuple(step for step, is_kept in zip(replay.steps, kept, strict=True) if is_kept),
        decisions=tuple(
            d._replace(position=moved[d.position]) for d in replay.decisions if d.player == player
        ),
        pictures=tuple(
            each._replace(position=moved[each.position]) for each in replay.pictures if keeps_words
        ),
        drawn=(),
        skipped=0,
    )
