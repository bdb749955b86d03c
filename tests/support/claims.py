"""Finds a claim in words that were painted, holding each number to the digits that are shown.

A claim is plain text without thousands commas, in which `near` and `pct` stand for rounded numbers,
`(s)` for a plural ending and `*` for any words. `|` parts one painted text from the next.
"""

import re
from decimal import Decimal
from fractions import Fraction

NUMERAL = r"[<>]? ?[−+-]?\d+(?:\.\d+)?(?:e-?\d+)?"


def near(value):
    return f"«{Fraction(value)}»"


def pct(chance, sign="%"):
    """A chance, which may read 0 or 100 only if it is just that, and must if it is."""
    return f"«{100 * Fraction(chance)}%»{sign}"


def plain(text):
    return re.sub(r"(?<=\d),(?=\d{3})", "", text)


def rounds_to(value, numeral, is_chance=False):
    shown = Decimal(numeral.lstrip("<> ").replace("−", "-"))
    if is_chance and (value in (0, 100) or shown in (0, 100)):
        return numeral[0] not in "<>" and shown == value
    if numeral[0] in "<>":
        return value < shown if numeral[0] == "<" else value > shown
    return abs(value - Fraction(shown)) <= 0.500001 * 10.0 ** shown.as_tuple().exponent


def find(claim, text, whole=False):
    """The spans of `text` that make the claim. If `whole`, it must not be a part of a longer text."""
    parts = re.split("«(.*?)»", claim)
    words = [re.escape(part).replace(r"\(s\)", "(?:e?s)?").replace(r"\*", ".*?") for part in parts[::2]]
    start, end = (r"(?<![^|])", r"(?![^|])") if whole else (r"(?<![\w.−])", r"(?!\w|\.\d)")
    pattern = f"(?=({start}{f'({NUMERAL})'.join(words)}{end}))"
    return [
        found.span(1)
        for found in re.finditer(pattern, text, re.DOTALL)
        if all(
            rounds_to(Fraction(value.rstrip("%")), numeral.strip(), value.endswith("%"))
            for value, numeral in zip(parts[1::2], found.groups()[1:], strict=True)
        )
    ]


def assert_claimed(claim, text, whole=False):
    spans = find(claim, text, whole)
    readable = re.sub("«(.*?)%?»", lambda found: f"{float(Fraction(found[1])):.8g}", claim)
    assert spans, f"{readable!r} is not in {text!r}"
    return spans
