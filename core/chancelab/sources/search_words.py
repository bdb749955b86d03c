"""Words as a search compares them: without case, accents, endings or national spellings."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_RESPELLINGS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"[\u0300-\u036f]|['’`]s\b", ""),
        ("π", "pi"),
        (r"(?<=[iy])z", "s"),
        (r"(?<=\w{3})ou(?=r|\b)", "o"),
    )
]
_IRREGULAR = {
    "dice": "die",
    "men": "man",
    "children": "child",
    "hypotheses": "hypothesis",
    "center": "centre",
}
_PLURAL = re.compile(r"(?<=\w\w)ies$|(?<=\w\w[^siu])s$")
_ENDING = re.compile(r"(\w{3,}?)(?:at(?:ion|ing|ed|or|e)|ing|ed|[ae]n(?:ce|t)|al(?:ly)?|e)?")
_DOUBLED = re.compile(r"(?<=\w\w)([a-z])\1$")


class Word(NamedTuple):
    spelt: str
    stem: str


@lru_cache(maxsize=8192)
def _word(spelt: str) -> Word:
    single = _IRREGULAR.get(spelt) or _PLURAL.sub(lambda end: "y" if end[0] == "ies" else "", spelt)
    root = _ENDING.fullmatch(single)
    return Word(spelt, _DOUBLED.sub(r"\1", root[1] if root else single))


def words_of(text: str) -> list[Word]:
    text = unicodedata.normalize("NFKD", text).casefold()
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    return [_word(spelt) for spelt in _WORD.findall(text)]


class Text(NamedTuple):
    """Words in a row, with a space on both sides of each, so that a phrase is found as a substring."""

    spelt: str
    stems: str

    @classmethod
    def of(cls, *phrases: list[Word]) -> "Text":
        """No phrase runs on into the next."""
        spelt, stems = ("|".join(_spaced(phrase, part) for phrase in phrases) for part in range(2))
        return cls(spelt, stems)

    def has(self, phrase: "Text") -> bool:
        return phrase.stems in self.stems

    def has_start(self, phrase: "Text") -> bool:
        """Whether it has the phrase with its last word unfinished."""
        return phrase.spelt.rstrip() in self.spelt


def _spaced(words: list[Word], part: int) -> str:
    return f" {' '.join(word[part] for word in words)} "
