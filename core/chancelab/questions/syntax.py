"""Reads the text of a question into a tree. It knows nothing of any puzzle."""

import re
from collections.abc import Callable
from typing import NamedTuple

from chancelab.errors import QuestionError

MAX_LENGTH = 500
MAX_NESTING = 20
MAX_VALUES = 60

NAME, NUMBER, WORD, NEGATIVE, COMPARISON, END = "name", "number", "word", "negative", "comparison", "end"
COMPARISONS = ("<", "<=", "==", "!=", ">=", ">")

_SPELLINGS = {"=": "==", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "*", "÷": "/"}
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+(?:[_,][0-9]+)*(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?%?)
    |(?P<name>[^\W\d]\w*)
    |(?P<word>"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|‘[^’]*’)
    |(?P<foreign>\*\*|//|=>|=<|&&?|\|\|?|!(?!=))
    |(?P<sign><=|>=|==|!=|<>|[-+*/()<>=≠≤≥−–×÷])""",
    re.VERBOSE,
)
_INSTEAD = {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "=>": ">=", "=<": "<="}
_GRAMMAR = (
    "A question has measures, parameters, numbers, names in quotes, + - * /, comparisons, and, or, not."
)
_SHOWN = 24


class Part(NamedTuple):
    """A token, or a branch of the tree. `kind` is one of the constants above, or an operator.

    A comparison has its operators in `text`, with spaces between them.
    """

    kind: str
    text: str
    place: int
    parts: tuple["Part", ...] = ()


def mistake(text: str, place: int, cause: str) -> QuestionError:
    start, end = max(0, place - _SHOWN), place + _SHOWN
    shown = f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"
    shown = "".join(each if each.isprintable() else " " for each in shown)
    where = f"character {place + 1}" if place < len(text) else "the end"
    return QuestionError(f"At {where} of “{shown}”: {cause}", place)


def tokens(text: str) -> list[Part]:
    if len(text) > MAX_LENGTH:
        raise QuestionError(f"A question may have {MAX_LENGTH} characters at most, not {len(text):,}.")
    found, place = [], 0
    while place < len(text):
        if text[place].isspace():
            place += 1
            continue
        match = _TOKEN.match(text, place)
        if match is None or match.lastgroup == "foreign":
            raise mistake(text, place, _not_allowed(match[0] if match else text[place]))
        kind, written = str(match.lastgroup), match[0]
        if kind == WORD:
            written = written[1:-1].replace(2 * written[-1], written[-1])
        elif kind == "sign":
            kind = _SPELLINGS.get(written, written)
        elif written.lower() in ("and", "or", "not"):
            kind = written.lower()
        found.append(Part(kind, written, place))
        place = match.end()
    values = [each for each in found if each.kind in (NAME, NUMBER, WORD)]
    if values[MAX_VALUES:]:
        raise mistake(
            text, values[MAX_VALUES].place, f"A question may have {MAX_VALUES} names and numbers at most."
        )
    return [*found, Part(END, "", len(text))]


def _not_allowed(written: str) -> str:
    if written in "\"'“‘":
        return "This quotation mark is never closed."
    if written in _INSTEAD:
        return f"Write '{_INSTEAD[written]}' in place of '{written}'."
    return f"{written!r} cannot be used. {_GRAMMAR}"


def parse(text: str) -> Part:
    if not text.strip():
        raise QuestionError("The question is empty.")
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._left, self._depth = text, tokens(text)[::-1], 0

    def whole(self) -> Part:
        tree = self._either()
        self._expect(END)
        return tree

    def _take(self, *kinds: str) -> Part | None:
        return self._left.pop() if self._left[-1].kind in kinds else None

    def _expect(self, kind: str) -> None:
        found = self._left[-1]
        if self._take(kind):
            return
        causes = {
            END: "A bracket is still open.",
            ")": "This bracket closes nothing.",
            "(": f"There are no functions, and a product needs its *. {_GRAMMAR}",
        }
        missing = f"Something such as >=, + or 'and' is missing before '{found.text[:_SHOWN]}'."
        raise mistake(self._text, found.place, causes.get(found.kind, missing))

    def _inside(self, opening: Part, read: Callable[[], Part]) -> Part:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise mistake(self._text, opening.place, f"A question may be nested {MAX_NESTING} deep at most.")
        part = read()
        self._depth -= 1
        return part

    def _joined(self, read: Callable[[], Part], *signs: str) -> Part:
        left = read()
        while sign := self._take(*signs):
            left = sign._replace(parts=(left, read()))
        return left

    def _either(self) -> Part:
        return self._joined(lambda: self._joined(self._denial, "and"), "or")

    def _denial(self) -> Part:
        if sign := self._take("not"):
            return sign._replace(parts=(self._inside(sign, self._denial),))
        operands, signs = [self._sum()], []
        while sign := self._take(*COMPARISONS):
            signs.append(sign)
            operands.append(self._sum())
        if not signs:
            return operands[0]
        return Part(COMPARISON, " ".join(each.kind for each in signs), signs[0].place, tuple(operands))

    def _sum(self) -> Part:
        return self._joined(lambda: self._joined(self._value, "*", "/"), "+", "-")

    def _value(self) -> Part:
        if sign := self._take("-", "+"):
            inner = self._inside(sign, self._value)
            return inner if sign.kind == "+" else Part(NEGATIVE, "-", sign.place, (inner,))
        if opening := self._take("("):
            inner = self._inside(opening, self._either)
            self._expect(")")
            return inner
        if value := self._take(NAME, NUMBER, WORD):
            return value
        found = self._left[-1]
        before = "" if found.kind == END else f" before '{found.text}'"
        raise mistake(self._text, found.place, f"A measure or a number is missing{before}.")


def in_quotes(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
