"""Numbers as people write them, with a point or a comma as the decimal mark."""

import re
from collections.abc import Sequence

from chancelab.errors import InputError
from chancelab.parsing import parse_number, quoted

PLAIN = re.compile(r"[+-]?(?:[0-9]{1,24}(?:\.[0-9]{0,24})?|\.[0-9]{1,24})(?:[eE][+-]?[0-9]{1,2})?")
COMMA_DECIMAL = re.compile(r"[+−-]?(?:[0-9]+|[1-9][0-9]{0,2}(?:[.\s'’][0-9]{3})+),[0-9]+(?:[eE].+|\s?%)?")
EITHER = re.compile(r"[+−-]?[1-9][0-9]{0,2}[.,][0-9]{3}(?:\s?%)?")
"""Such as 1,234 or 1.234, where the mark may be decimal or may group thousands."""
THOUSANDS = re.compile(r"[+−-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")


def has_decimal_commas(texts: Sequence[str]) -> bool:
    return any("," in t and COMMA_DECIMAL.fullmatch(t) and not EITHER.fullmatch(t) for t in texts)


def number_of(text: str, comma: bool) -> float:
    """`comma` settles what 1,234 and 1.234 mean: it says that the decimal mark is a comma."""
    plain = text
    if EITHER.fullmatch(text):
        plain = text.replace(".", "").replace(",", ".") if comma else text.replace(",", "")
    elif "," in text and COMMA_DECIMAL.fullmatch(text):
        plain = text.replace(".", "").replace(",", ".")
    if PLAIN.fullmatch(plain) and ((number := float(plain)) == 0 or 1e-99 <= abs(number) < 1e99):
        return number + 0.0
    if re.fullmatch(r"[0-9]{1,15}(?:\.[0-9]{1,15})?%", plain):
        return float(plain[:-1] + "e-2")
    if len(text) > 48:
        raise InputError(f"{quoted(text)} is not a number")
    return float(parse_number(plain))
