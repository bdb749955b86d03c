"""A chance as it is written on a branch or an arrow."""

from fractions import Fraction

from chancelab import wording

_DECIMALS = 6


def chance_text(top: int, bottom: int, below: int = 10**4) -> str:
    """The fraction as it is given, if its denominator is `below` a limit. A rounded chance has ≈ in front."""
    if top == bottom == 1:
        return "1"
    if bottom < below:
        return f"{top}/{bottom}"
    chance = Fraction(top, bottom)
    if chance.denominator < below:
        return str(chance)
    if (chance * 10**_DECIMALS).denominator == 1:
        return f"{float(chance):.{_DECIMALS}f}".rstrip("0")
    words = wording.percent(chance, 1 - chance)
    return words if words[0] in "<>" else f"≈{words}"
