"""What one cell means for a measure: a result, a count, a pair of them or a label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from chancelab.errors import InputError
from chancelab.model.measures import Category, Count, Measure, YesNo
from chancelab.observed.text.headings import heading_of
from chancelab.observed.text.numerals import EITHER, number_of
from chancelab.observed.text.quoting import some_of
from chancelab.parsing import normal_name, quoted

_PAIR_MARK = re.compile("[:×xX]")
SIMPLE_PAIR = re.compile(r"([-+.0-9e]+): ([0-9]+)")
_PAIR = re.compile(r"(.*\S)\s*[:×]\s*([^:×]+)|(.*\S)\s+[xX]\s*([0-9].*)|(.*[0-9%])\s?[xX](\s.+|[0-9].*)")


def words_of(measure: Measure) -> Sequence[str]:
    if isinstance(measure, YesNo):
        return measure.no, measure.yes
    return measure.names if isinstance(measure, Category) else ()


def by_place(words: Sequence[str], index: int) -> str:
    """Such as #3, with more marks if that is itself a name."""
    text = f"#{index + 1}"
    while any(word.strip() == text for word in words if "#" in word):
        text = "#" + text
    return text


def folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return " ".join(text.replace("’", "'").replace("−", "-").casefold().split())


class Cells:
    """Reads single cells for one measure, and remembers them."""

    def __init__(self, measure: Measure, label: str, comma: bool = False) -> None:
        self.measure, self.comma, self.words = measure, comma, words_of(measure)
        own = measure.label if isinstance(measure.label, str) else ""
        self.titles = [normal_name(each) for each in (measure.name, label, own) if each.strip()]
        marked = [word for word in self.words if "#" in word]
        self._exact = {by_place(marked, index): float(index) for index in range(len(self.words))}
        self._exact |= {word.strip(): float(index) for index, word in enumerate(self.words)}
        self._loose: dict[str, float] = {}
        if isinstance(measure, YesNo):
            self._loose = {"yes": 1.0, "y": 1.0, "true": 1.0, "no": 0.0, "n": 0.0, "false": 0.0}
        alike = Counter(map(folded, self.words))
        self.own = {folded(word): float(i) for i, word in enumerate(self.words) if alike[folded(word)] == 1}
        self._loose |= self.own
        names = measure.names if isinstance(measure, Count) and isinstance(measure.names, Mapping) else {}
        self._named = {folded(name): float(value) for value, name in names.items()}
        self._numbers: dict[str, float | None] = {}
        self._values: dict[str, float | None] = {}
        self._pairs: dict[str, tuple[str, str] | None] = {}

    def number(self, text: str) -> float | None:
        if text not in self._numbers:
            try:
                self._numbers[text] = None if text[:1].isalpha() else number_of(text.lstrip("'"), self.comma)
            except InputError:
                self._numbers[text] = None
        return self._numbers[text]

    def value(self, text: str) -> float | None:
        if not self.words:
            number = self.number(text)
            return self._named.get(folded(text)) if number is None and self._named else number
        if text not in self._values:
            # Spreadsheets are given an apostrophe before words that look like a formula.
            forms = (text, text.removeprefix("'"))
            found = [*map(self._exact.get, forms), *(self._loose.get(folded(form)) for form in forms)]
            if isinstance(self.measure, YesNo) and self.number(text) in (0, 1):
                found.append(self.number(text))
            self._values[text] = next((each for each in found if each is not None), None)
        return self._values[text]

    def count(self, text: str) -> int | None:
        if text.isascii() and text.isdigit() and len(text) < 20:
            return int(text) if text == "0" or text[0] != "0" else None  # 2:05 is a time.
        number = None if "%" in text or "/" in text else self.number(text)
        if number is not None and not number.is_integer() and EITHER.fullmatch(text):
            number = float(re.sub("[.,]", "", text).replace("−", "-"))
        return int(number) if number is not None and number >= 0 and number.is_integer() else None

    def reads(self, text: str) -> bool:
        return self.value(text) is not None

    def is_word(self, text: str) -> bool:
        """Whether this is a result that is not a number."""
        return self.reads(text) and self.number(text) is None

    def is_data(self, text: str) -> bool:
        return self.reads(text) or self.number(text) is not None

    def pair(self, text: str) -> tuple[str, str] | None:
        """The two sides of "3: 7" or "3 × 7", with a result in words first."""
        if not _PAIR_MARK.search(text):
            return None
        if text not in self._pairs:
            self._pairs[text] = self._sides(text)
        return self._pairs[text]

    def _sides(self, text: str) -> tuple[str, str] | None:
        if not self.words and (simple := SIMPLE_PAIR.fullmatch(text)):
            return simple[1], simple[2]
        found = None if len(text) > 200 or (self.words and self.reads(text)) else _PAIR.fullmatch(text)
        if not found:
            return None
        left, right = (without_quotes(side.strip()) for side in found.groups() if side)
        swap = self.is_word(right) and self.count(left) is not None
        return (right, left) if swap else (left, right)

    def holds_data(self, text: str) -> bool:
        return self.is_data(text) or bool((pair := self.pair(text)) and self.is_data(pair[0]))

    def is_title(self, text: str) -> bool:
        return heading_of(text) in self.titles

    def is_label(self, text: str) -> bool:
        """Whether this could be a header or a pupil's name, rather than a result or a slip for one."""
        if self.holds_data(text):
            return False
        if self.is_title(text):
            return True
        if re.fullmatch(r"[^\w#%]+|[\W\d]*\d[\W\d]*\w?[\W\d]*|#[A-Z/0]+[!?]?", text[:40]):
            return False
        return not get_close_matches(folded(text[:60]), list(self._loose)[:50], 1, 0.75)

    def fault(self, text: str) -> str:
        if isinstance(self.measure, YesNo):
            return f"{quoted(text)} is neither {quoted(self.words[1])} nor {quoted(self.words[0])}"
        if self.words:
            return f"{quoted(text)} is not one of {some_of([quoted(word) for word in self.words[:99]], 6)}"
        return f"{quoted(text)} is not a number"


def without_quotes(text: str) -> str:
    is_quoted = text.startswith(('"', "“")) and re.fullmatch(r'"[^"]*"|“[^“”]*”', text)
    return text[1:-1].strip() or text if is_quoted else text
