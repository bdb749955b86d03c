"""Numbers as people type them: 20%, 1/5, 0.2, 0,2, 1e6, 1,000,000 and 1.000.000."""

import math
import numbers
import re
import unicodedata
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from chancelab.errors import InputError

Number: TypeAlias = int | float | Fraction

MAX_TRIALS = 10**15
MAX_SEED = 2**63 - 1
MAX_THREADS = 256

# These two keep exact arithmetic on what was typed quick.
_MAX_LENGTH = 48
_MAX_EXPONENT = 40

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e(?P<exponent>[+-]?[0-9]+))?")
_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+(?:\.[0-9]*)?")
_DECIMAL_COMMA = re.compile(r"[+-]?(?:[0-9]*|[1-9][0-9]{0,2}(?:[. '’][0-9]{3})+),[0-9]+(?:e[+-]?[0-9]+)?")
_SEVERAL = re.compile(r"[0-9]+(?:[\s,;]+[0-9]+)+[,;]?")
POINT_GROUPED = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+")
"""Such as 10.000, which is ten thousand wherever a whole number is wanted."""

# In "1,000" and "12,050" the comma can only group thousands, as no listed number begins with a zero.
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(?:,[0-9]{3})*,0[0-9]{2}(?:,[0-9]{3})*")
_LISTED = re.compile(r"\s*[+-]?[1-9][0-9]{0,2}(?:,0[0-9]{2})+(?![^,])|[^,]+")


def quoted(value: object) -> str:
    """A user's value, short enough to stand in a message."""
    if isinstance(value, int) and abs(value) > 10**_MAX_LENGTH:
        return "so large a number"
    text = str(value)
    return f"'{text[:_MAX_LENGTH]}{'…' if len(text) > _MAX_LENGTH else ''}'"


def as_fraction(value: float) -> Fraction:
    """The number that a float was meant to be: 0.2 is 1/5, and 1/3 is a third."""
    simple = Fraction(value).limit_denominator(10**6)
    return simple if float(simple) == value else Fraction(repr(float(value)))


def parse_number(value: object, whole: bool = False) -> Fraction:
    """The exact value of a number or of its text. Raises `InputError` for anything else.

    `whole` says that a whole number is wanted, so that a point or a comma can only group thousands.
    """
    if isinstance(value, bool):
        raise InputError(f"{quoted(value)} is not a number")
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real) and math.isfinite(value):
        _parse_decimal(repr(float(value)), value)
        return as_fraction(float(value))
    if not isinstance(value, str | Decimal):
        raise InputError(f"{quoted(value)} is not a number")
    text = str(value).strip()
    if len(text) > _MAX_LENGTH:
        raise InputError(f"a number may have {_MAX_LENGTH} characters at most")
    if re.search(r"[0-9][¼-¾⅐-⅞]|[²³¹⁰⁴-⁹]", text):  # Normalising would turn 1½ into 11/2, and 10⁶ into 106.
        raise InputError(f"{quoted(value)} is not a number")
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("⁄", "/")
    top, slash, bottom = text.removesuffix("%").partition("/")
    number = _parse_decimal(top, value, whole)
    if slash:
        divisor = _parse_decimal(bottom, value, whole)
        if not divisor:
            raise InputError(f"{quoted(value)} divides by zero")
        number /= divisor
    return number / 100 if text.endswith("%") else number


def _without_groups(text: str, whole: bool) -> str:
    """`text` without the marks between its thousands, and with a point for a decimal comma."""
    if _GROUPED.fullmatch(text):
        return re.sub(r"[, '’]", "", text)
    if POINT_GROUPED.fullmatch(text) and (whole or text.count(".") > 1):
        return text.replace(".", "")
    # "1,00" and "10,0000" are more likely to be slips than decimals.
    if _DECIMAL_COMMA.fullmatch(text) and not re.fullmatch(r"[+-]?[1-9][0-9]*,00+", text):
        return text if whole and "e" not in text else re.sub(r"[. '’]", "", text).replace(",", ".")
    return text


def _parse_decimal(text: str, original: object, whole: bool = False) -> Fraction:
    text = _without_groups(re.sub(r"(?<=[0-9])_(?=[0-9])", "", text.strip()), whole)
    if re.fullmatch(r"[0-9]+,0[0-9]+" + (r"|[1-9][0-9]{3,}\.000" if whole else ""), text):
        raise InputError(f"{quoted(original)} is unclear, as thousands go in groups of three digits")
    if whole and _DECIMAL_COMMA.fullmatch(text):
        raise InputError(f"{quoted(original)} is a decimal, or more than one number")
    match = _DECIMAL.fullmatch(text)
    if not match:
        fault = "more than one number" if _SEVERAL.fullmatch(text) else "not a number"
        raise InputError(f"{quoted(original)} is {fault}")
    if abs(int(match["exponent"] or 0)) > _MAX_EXPONENT:
        raise InputError(f"{quoted(original)} has an exponent beyond ±{_MAX_EXPONENT}")
    return Fraction(text)


def as_read(value: object) -> str:
    """A value that was refused as a whole number, with its reading if that may come as a surprise."""
    text = value.strip() if isinstance(value, str) else ""
    return quoted(value) + (
        f", which reads as {text.replace('.', ',')}" if POINT_GROUPED.fullmatch(text) else ""
    )


def split_list(text: str, whole: bool, spaces: bool = True) -> list[str]:
    """The entries between semicolons, commas and, with `spaces`, spaces.

    A comma stays inside a number where it cannot separate two: in 1,000, or between semicolons.
    Raises `InputError` where it could do either.
    """
    gaps = r";|,\s" + (r"|\s+(?!0[0-9]{2}\b(?!\.))" if spaces else "")
    parts = [part for found in re.split(gaps, text) if (part := found.strip().strip(","))]
    entries = []
    for part in parts:
        digits = part.removesuffix("%")
        grouped = "," in part and _GROUPED.fullmatch(digits)
        decimal = not whole and "." not in text and _DECIMAL_COMMA.fullmatch(digits)
        if (
            _THOUSANDS.fullmatch(part)
            or ((grouped or decimal) and ";" in text)
            or (decimal and re.search(",0[0-9]", part))
        ):
            entries.append(part)
            continue
        spaced_unevenly = (
            ", " in text and not part.startswith("0,") and not all("," in each for each in parts)
        )
        if len(parts) > 1 and (grouped or (decimal and not spaced_unevenly)):
            raise InputError(
                f"{quoted(part)} could be one number or two, so put semicolons between the entries"
            )
        entries += filter(None, map(str.strip, _LISTED.findall(part)))
    return entries


def parse_whole(value: object, what: str, low: int, high: int) -> int:
    """A whole number from `low` to `high`; the message of the `InputError` names it as `what`."""
    allowed = f"{what} must be a whole number from {low:,} to {high:,}"
    try:
        number = parse_number(value, whole=True)
    except InputError as error:
        raise InputError(f"{allowed}: {error}.") from None
    if number.denominator != 1 or not low <= number <= high:
        raise InputError(f"{allowed}, not {as_read(value)}.")
    return int(number)


def parse_trials(value: object, low: int = 1) -> int:
    return parse_whole(value, "The number of trials", low, MAX_TRIALS)


def parse_trial(value: object) -> int:
    return parse_whole(value, "The trial", 1, MAX_TRIALS)


def parse_seed(value: object) -> int:
    return parse_whole(value, "The seed", 0, MAX_SEED)


def parse_threads(value: object) -> int:
    return parse_whole(value, "The number of threads", 1, MAX_THREADS)


def parse_share(value: object) -> Fraction:
    try:
        if 0 <= (number := parse_number(value)) <= 1:
            return number
    except InputError:
        pass
    raise InputError(f"A quantile is asked for by a share from 0 to 1, such as 0.9, not {quoted(value)}.")


def number_text(value: Fraction | int) -> str:
    """Text that parses back to exactly `value`: a decimal where a short one exists, else a fraction."""
    if value.denominator == 1:
        return str(value.numerator)
    short = repr(float(value))
    if Fraction(short) == value and abs(value) * 10**_MAX_EXPONENT >= 1:
        return short
    ratio = f"{value.numerator}/{value.denominator}"
    if len(ratio) > _MAX_LENGTH and 10**_MAX_LENGTH % value.denominator == 0:
        with localcontext(prec=3 * _MAX_LENGTH):
            return f"{Decimal(value.numerator) / value.denominator:f}"
    return ratio


@lru_cache(maxsize=1024)
def normal_name(name: str) -> str:
    """A name with its letter case, and the choice of hyphen, underscore or space, made uniform."""
    return re.sub(r"[-_\s]+", "-", unicodedata.normalize("NFKC", name).strip().casefold())
