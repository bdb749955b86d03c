"""Numbers in words, with no more digits than they have earned and no false certainty."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Protocol

from chancelab.parsing import Number

RARE = 0.01
NO_SPREAD = "no spread seen"
_UNDERFLOW = 1e-300
_LONGEST_FRACTION = 10**12


class Estimated(Protocol):
    """A run's `Estimate`, or a sweep's `Sample`."""

    @property
    def finished(self) -> int: ...
    @property
    def mean(self) -> float: ...
    @property
    def interval(self) -> tuple[float, float]: ...
    @property
    def is_chance(self) -> bool: ...


class Known(Protocol):
    """A solver's `Exact`."""

    mean: float
    fraction: Fraction | None
    complement: float | None


def signed(text: str) -> str:
    """`text` with a real minus sign in front."""
    return "−" + text[1:] if text.startswith("-") else text


def scientific(value: float, digits: int = 2) -> str:
    lead, power = f"{value:.{digits - 1}e}".split("e")
    return signed(f"{lead}e{int(power)}")


def number(value: Number, digits: int = 5) -> str:
    """`value` to `digits` significant digits, or in full if it is whole."""
    value = float(value)
    if not math.isfinite(value):
        return "–" if math.isnan(value) else signed(str(value).replace("inf", "∞"))
    if value == round(value) and abs(value) < 1e15:
        return signed(f"{round(value):,}")
    if abs(value) < _UNDERFLOW:
        return "< 1e-300"
    if not 1e-4 <= abs(value) < 1e15:
        return scientific(value, min(digits, 3))
    return signed(f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}")


def percent(p: Number, complement: Number | None = None, decimals: int = 2) -> str:
    """A probability as a percentage that reads 0% or 100% only if it is exactly that."""
    rest = 1 - p if complement is None else complement
    if p <= 0 or rest <= 0:
        return "0%" if p <= 0 else "100%"
    near = max(float(min(p, rest)), _UNDERFLOW)
    places = max(decimals, int(decimals > 1) - math.floor(math.log10(100 * near)))
    if places <= max(6, decimals):
        return f"{100 * float(p):.{places}f}%"
    if rest < p:
        return f">99.{'9' * max(4, decimals - 1)}%"
    return "<1e-298%" if near <= _UNDERFLOW else scientific(100 * near) + "%"


def short_percent(p: Number) -> str:
    """A probability that someone typed, without trailing zeros: 20%, 12.5%."""
    text = f"{100 * float(p):.4g}"
    return percent(p) if text in ("0", "100") or "e" in text else text + "%"


def one_in(p: Number) -> str:
    """A small probability as "1 in N"."""
    if p < _UNDERFLOW:
        return "under 1 in 1e300"
    odds = 1 / float(p)
    for size, word in ((1e15, ""), (1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if odds >= size * 0.9995:
            return f"1 in {odds / size:.3g} {word}" if word else f"1 in {scientific(odds)}"
    return f"1 in {odds:,.0f}" if odds >= 10 else f"1 in {odds:.2g}"


def rarity(p: Number, complement: Number | None = None) -> str:
    """A remark such as "1 in 149" for a rare or a nearly certain event; nothing for any other."""
    rest = 1 - p if complement is None else complement
    if 0 < p < RARE:
        return one_in(p)
    if 0 < rest < RARE:
        size = f" ({scientific(float(rest))})" if _UNDERFLOW < rest < 1e-6 else ""
        return f"fails {one_in(rest)}{size}"
    return ""


def exact_text(exact: Known) -> str:
    if exact.complement is None and exact.fraction and (exact.fraction * 1000).denominator == 1:
        return signed(f"{exact.mean:,.3f}".rstrip("0").rstrip("."))
    return number(exact.mean) if exact.complement is None else percent(exact.mean, exact.complement)


def fraction_text(fraction: Fraction | None) -> str:
    """The fraction, if there is one that is neither whole nor too long to read."""
    if fraction is None or not 1 < fraction.denominator < _LONGEST_FRACTION:
        return ""
    return signed(str(fraction))


def whole_text(whole: int) -> str:
    """Every digit of a number, even past Python's limit on turning an int into text."""
    return str(Decimal(whole))


def fraction_in_full(fraction: Fraction) -> str:
    """Text such as "3/8" or "2", however long."""
    return "/".join(map(whole_text, fraction.as_integer_ratio())).removesuffix("/1")


def _scaled(estimate: Estimated, values: Sequence[float]) -> list[str]:
    """`values` to the decimal place at which the interval's half-width has two digits."""
    low, high = estimate.interval
    scale = 100 if estimate.is_chance else 1
    reach = scale * (high - low) / 2
    if not 0 < reach < math.inf:
        return [number(value, 4) for value in values]
    places = 1 - math.floor(math.log10(reach))
    if estimate.is_chance:
        return [percent(value, decimals=places) if 0 < value < 1 else f"{value:.0%}" for value in values]
    rounded = [round(value, places) + 0.0 for value in values]
    if places > 9 or max(abs(low), abs(high)) >= 1e15:
        return [
            scientific(value, min(max(1, places + 1 + math.floor(math.log10(abs(value)))), 15))
            if value
            else "0"
            for value in rounded
        ]
    return [signed(f"{value:,.{max(0, places)}f}") for value in rounded]


def estimate_text(estimate: Estimated) -> str:
    return _scaled(estimate, [estimate.mean])[0] if estimate.finished else "–"


def interval_text(estimate: Estimated) -> str:
    """The 95% interval, as "54.1% to 56.9%". Equal values give none, for the next may differ."""
    if not estimate.finished or math.isinf(estimate.interval[0]):
        return "–"
    if estimate.interval[0] == estimate.interval[1]:
        return NO_SPREAD
    return " to ".join(_scaled(estimate, estimate.interval))


def reach_text(estimate: Estimated) -> str:
    """The interval in short: "± 1.4%", or its far end alone where a ± would pass 0% or 100%."""
    low, high = estimate.interval
    if not (estimate.finished and 0 < high - low < math.inf):
        return "–"
    reach = max(estimate.mean - low, high - estimate.mean)
    if not estimate.is_chance:
        return f"± {number(reach, 2)}"
    room = min(estimate.mean, 1 - estimate.mean)
    if 1.05 * reach < room:  # Also once it is rounded.
        return f"± {number(100 * reach, 2)}%"
    ends = _scaled(estimate, (low, high))
    return f"≤ {ends[1]}" if estimate.mean <= 0.5 else f"≥ {ends[0]}"


def plural(count: int, one: str, many: str = "") -> str:
    """A count with its noun: "1 army", "2 armies"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Sequence[object]) -> str:
    """Items as prose: "6, 4 and 2"."""
    words = [str(item) for item in items]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def rate_text(per_second: float) -> str:
    for size, word in ((1e9, " billion"), (1e6, " million")):
        if per_second >= size * 0.9995:
            return f"{per_second / size:.3g}{word} a second"
    return f"{float(f'{per_second:.2g}'):,.0f} a second"


def mid_sentence(words: str) -> str:
    """Without its capital, unless it begins with a name, as "Bill's patience" and "B wins" do."""
    return words[0].lower() + words[1:] if re.match(r"[A-Z][a-z]+( |$)", words) else words


def capitalised(words: str) -> str:
    """With a capital in front. The rest stays as it is, and so does a symbol such as π or µm."""
    is_symbol = re.match(r"[µΑ-ϵ](?![Ά-ϵ]{2})", words)
    return words if is_symbol else words[:1].upper() + words[1:]


def subtitled(title: str, part: str) -> str:
    """A title and what is shown of it: "Monty Hall: one game", "Could it be guessing? One game"."""
    return f"{title} {capitalised(part)}" if title.endswith(("?", "!")) else f"{title}: {part}"
