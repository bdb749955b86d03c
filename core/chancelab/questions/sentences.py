"""The simple questions that fit a sentence, and any question in words."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from chancelab.errors import InputError
from chancelab.model.measures import Amount, Category, Count, Measure, YesNo
from chancelab.model.puzzle import Puzzle
from chancelab.model.statement import Statement
from chancelab.parsing import normal_name
from chancelab.questions import syntax
from chancelab.questions.inquiry import Asked
from chancelab.wording import capitalised, signed

AVERAGE, YES, NO = "on average", "true", "false"
AT_LEAST, AT_MOST, EXACTLY, BETWEEN, OUTSIDE = "at least", "at most", "exactly", "between", "outside"
MORE, LESS, OTHER = "more than", "less than", "not"

HOW_OFTEN_IS, HOW_OFTEN_DOES, AVERAGE_OF = "How often is", "How often does", "What is the average of"
CHANCE_OF = {YES: "What is the chance of", NO: "What is the chance of not"}

_VERBS = {
    YES: ("", "is true"),
    NO: ("", "is false"),
    EXACTLY: ("come out as", "is"),
    OTHER: ("not come out as", "is not"),
}
"""In a question and in a condition. A question says its yes or no in `CHANCE_OF`."""
_FORMS = {
    AT_LEAST: "{m} >= {a}",
    AT_MOST: "{m} <= {a}",
    EXACTLY: "{m} == {a}",
    BETWEEN: "{a} <= {m} <= {b}",
    OUTSIDE: "{m} < {a} or {m} > {b}",
    MORE: "{m} > {a}",
    LESS: "{m} < {a}",
    OTHER: "{m} != {a}",
    AVERAGE: "{m}",
    YES: "{m}",
    NO: "not {m}",
}


class Sentence(NamedTuple):
    """`first` and `second` are numbers or parameters as they are written, or a category's name."""

    measure: Measure
    relation: str
    first: str = ""
    second: str = ""

    @property
    def text(self) -> str:
        first = syntax.in_quotes(self.first) if isinstance(self.measure, Category) else self.first
        name = self.measure.name
        return _FORMS[self.relation].format(
            m=name if name.isidentifier() else f"({name})", a=first, b=self.second
        )

    def words(self, label: str) -> str:
        measure, first, second = self.measure, signed(self.first), signed(self.second)
        if isinstance(measure, YesNo) and self.relation == NO:
            return f"{label}: no" if measure.no == YesNo.no else measure.no
        if self.relation in (YES, AVERAGE):
            return label
        if isinstance(measure, Category):
            return f"{label}: {'not ' * (self.relation == OTHER)}{self.first}"
        if isinstance(measure, Count) and measure.sides and (words := self._on_one_side(measure.sides)):
            return words
        if isinstance(measure, Count) and measure.sides and self.relation in (BETWEEN, OUTSIDE):
            first, second = (_on_its_side(end, measure.sides) for end in (self.first, self.second))
        ends = {BETWEEN: f"from {first} to {second}", OUTSIDE: f"outside {first} to {second}"}
        return f"{label}: {ends.get(self.relation, f'{self.relation} {first}')}"

    def _on_one_side(self, sides: tuple[str, str]) -> str:
        """For a signed count, such as "Defenders left: at least 3". Nothing if both sides are asked about."""
        ends = [self.first, self.second][: operands(self.relation)]
        sign = "-" * self.first.startswith("-")
        if not ends or not all(re.fullmatch(f"{sign}[1-9][0-9]*", end) for end in ends):
            return ""
        low, high = (ends[at].lstrip("-") for at in ((-1, 0) if sign else (0, -1)))
        words = {
            EXACTLY: f"{EXACTLY} {low}",
            BETWEEN: f"from {low} to {high}",
            AT_MOST if sign else AT_LEAST: f"{AT_LEAST} {low}",
        }
        return f"{capitalised(sides[not sign])}: {words[self.relation]}" if self.relation in words else ""


def _on_its_side(end: str, sides: tuple[str, str]) -> str:
    if not re.fullmatch("-?[1-9][0-9]*", end):
        return signed(end)
    return f"{end.lstrip('-')} {sides[not end.startswith('-')]}"


def mentioned(measure: Measure, label: str) -> str:
    """The label of an event may be a noun, an adjective or a whole clause. In quotes, any is a subject."""
    return label if isinstance(measure, Amount) else f"“{label}”"


def relation_words(measure: Measure, relation: str, condition: bool = False) -> str:
    """What follows a measure that is `mentioned`."""
    return relation if isinstance(measure, Amount) else _VERBS[relation][condition]


def often(sentence: Sentence | None) -> str:
    """How a question about a chance begins. None stands for a formula."""
    if sentence is None or isinstance(sentence.measure, Amount):
        return HOW_OFTEN_IS
    return CHANCE_OF.get(sentence.relation, HOW_OFTEN_DOES)


def plain_question(measure: Measure, label: str) -> str:
    """About a measure as it is, without the question mark."""
    if isinstance(measure, YesNo):
        return f"{CHANCE_OF[YES]} “{label}”"
    return f"What will “{label}” be" if isinstance(measure, Category) else f"{AVERAGE_OF} “{label}”"


def relations_of(measure: Measure) -> list[str]:
    if isinstance(measure, YesNo):
        return [YES, NO]
    return [EXACTLY, OTHER] if isinstance(measure, Category) else list(_FORMS)[:-2]


def operands(relation: str) -> int:
    return len(set(re.findall("{[ab]}", _FORMS[relation])))


def sentence_of(text: str, puzzle: Puzzle) -> Sentence | None:
    """None for a formula that fits no sentence."""
    with suppress(InputError):
        found = signed_tokens(text)
        named = {normal_name(each.name): each for each in puzzle.measures}
        used = {
            named[key].name for t in found if t.kind == syntax.NAME and (key := normal_name(t.text)) in named
        }
        if len(used) == 1:
            measure = puzzle.measure(used.pop())
            matches = (_matched(found, measure, relation) for relation in relations_of(measure))
            return next(filter(None, matches), None)
    return None


def signed_tokens(text: str) -> list[syntax.Part]:
    """With a minus sign that begins a number joined to it, and a fraction as one number."""
    found: list[syntax.Part] = []
    for token in syntax.tokens(text)[:-1]:
        kinds = [each.kind for each in found[-2:]]
        if token.kind == syntax.NUMBER and kinds[-1:] == ["-"] and set(kinds[:-1]) <= {*syntax.COMPARISONS}:
            found[-1] = token._replace(text=f"-{token.text}", place=found[-1].place)
        elif token.kind == syntax.NUMBER and kinds == [syntax.NUMBER, "/"] and not _divided(found[-3:-1]):
            found[-2:] = [found[-2]._replace(text=f"{found[-2].text}/{token.text}")]
        else:
            found.append(token)
    return found


def _divided(tokens: list[syntax.Part]) -> bool:
    return any(each.kind == "/" or "/" in each.text for each in tokens)


def _matched(found: list[syntax.Part], measure: Measure, relation: str) -> Sentence | None:
    form, ends = _FORMS[relation].split(), dict[str, str]()
    kinds = (syntax.WORD,) if isinstance(measure, Category) else (syntax.NUMBER, syntax.NAME)
    if len(form) != len(found):
        return None
    for wanted, token in zip(form, found, strict=True):
        is_measure = token.kind == syntax.NAME and normal_name(token.text) == normal_name(measure.name)
        if wanted in ("{a}", "{b}") and token.kind in kinds and not is_measure:
            ends[wanted] = token.text
        elif not (is_measure if wanted == "{m}" else wanted == token.kind):
            return None
    first = ends.get("{a}", "")
    if isinstance(measure, Category) and first not in measure.names:
        first = next((each for each in measure.names if normal_name(each) == normal_name(first)), first)
    return Sentence(measure, relation, first, ends.get("{b}", ""))


def in_words(text: str, puzzle: Puzzle, labels: Mapping[str, str]) -> str:
    """A formula stands for itself."""
    sentence = sentence_of(text, puzzle)
    return sentence.words(labels[sentence.measure.name]) if sentence else " ".join(text.split())


def _how_often(sentence: Sentence | None, words: str, labels: Mapping[str, str]) -> str:
    """`words` are those of the whole sentence, or the formula."""
    if sentence is None:
        return f"{HOW_OFTEN_IS} “{words}” true"
    measure, label = sentence.measure, labels[sentence.measure.name]
    if not words.startswith(f"{label}: "):  # It has words of its own, such as "A failed attack".
        return f"{CHANCE_OF[YES]} “{words}”"
    if isinstance(measure, Amount):
        return f"{HOW_OFTEN_IS} “{label}” {words.removeprefix(f'{label}: ')}"
    if isinstance(measure, YesNo):
        return f"{CHANCE_OF[sentence.relation]} “{label}”"
    return f"{HOW_OFTEN_DOES} “{label}” {relation_words(measure, sentence.relation)} “{sentence.first}”"


def restated(statement: Statement, puzzle: Puzzle, asked: Asked) -> Statement:
    """The words of an experiment with the user's question in place of the puzzle's."""
    added = {each.name: in_words(each.name, puzzle, statement.labels) for each in asked.added}
    labels, question = {**statement.labels, **added}, statement.question
    given = asked.inquiry.given and f"given “{in_words(asked.inquiry.given, puzzle, labels)}”"
    if asked.leading or given:
        name = asked.leading[0] if asked.leading else puzzle.headline.name
        measure = next(each for each in (*asked.added, *puzzle.measures) if each.name == name)
        sentence = sentence_of(name, puzzle) if name in added else None
        if name not in added or not isinstance(measure, YesNo):
            question = plain_question(measure, labels[name])
        else:
            question = _how_often(sentence, labels[name], labels)
        question += f"{given and ', '}{given}?"
    return statement._replace(
        question=question, labels=labels, charts={**statement.charts, **added}, given=given
    )
