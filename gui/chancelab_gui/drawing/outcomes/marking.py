"""What is said of each outcome, and which are marked as favourable."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from chancelab import wording
from chancelab.model.listing import Listing, Way
from chancelab_gui.drawing.chances import chance_text

_LONGEST = 10**7
_MOST_TERMS = 6


def way_chance(way: Way) -> str:
    return chance_text(*way.chance.as_integer_ratio(), _LONGEST)


def equals(text: str) -> str:
    """A chance to follow a sum or a product."""
    return f"≈ {text[1:]}" if text[0] == "≈" else text if text[0] in "<>" else f"= {text}"


def product_text(way: Way) -> str:
    """Such as "3/5 × 2/4 = 3/10"."""
    factors = " × ".join(chance_text(branch.top, branch.bottom) for branch in way.branches)
    return factors if factors == way_chance(way) else f"{factors} {equals(way_chance(way))}"


class Marking(NamedTuple):
    """Each outcome shows its value of `measure`. Those with a yes for the measure `event` are marked."""

    listing: Listing
    measure: str
    label: str
    event: str = ""
    event_label: str = ""

    def value(self, way: Way) -> str:
        return self.listing.words[self.measure][way.measures[self.measure]] if way.kept else "set aside"

    def is_favourable(self, way: Way) -> bool:
        return bool(self.event and way.kept and way.measures[self.event])

    def alike(self, way: Way) -> list[Way]:
        """The outcomes with the same value."""
        if not way.kept:
            return [other for other in self.listing.ways if not other.kept]
        return self.listing.with_value(self.measure, way.measures[self.measure])

    def summary(self) -> str:
        """How the chance of the event follows from the picture."""
        ways = self.listing.ways
        if self.event:
            return f"{self.event_label}: {self._adding_up(list(filter(self.is_favourable, ways)))}"
        even = f" are equally likely, each {way_chance(ways[0])}" if self.listing.is_even else ""
        aside = sum(not way.kept for way in ways)
        words = f"All {len(ways)} outcomes{even}" if even else f"There are {len(ways)} outcomes"
        return words + (f", and {aside} {'is' if aside == 1 else 'are'} set aside" if aside else "")

    def reading(self, way: Way) -> str:
        """One outcome, and the chance of its value."""
        opening = f"{way.name} has the chance {product_text(way)}"
        if not way.kept:
            return f"{opening}, and is set aside."
        if self.measure == self.event:
            return f"{opening}. {self.label}: {self.value(way)}."
        return f"{opening}. {self.label} is {self.value(way)} in {self._adding_up(self.alike(way))}."

    def _adding_up(self, ways: Sequence[Way]) -> str:
        listing = self.listing
        total, kept = sum((way.chance for way in ways), Fraction(0)), listing.kept
        chance, among = total / kept, sum(way.kept for way in listing.ways)
        rest = "" if kept == 1 else " not set aside"
        if listing.is_even:
            opening = f"{len(ways)} of {among} equally likely outcomes{rest}, so"
            steps = [f"{len(ways)}/{among}"]
        else:
            opening, steps = f"{wording.plural(len(ways), 'outcome')}, with the chance", []
            if max(total.denominator, kept.denominator, *(way.chance.denominator for way in ways)) < _LONGEST:
                terms = " + ".join(map(way_chance, ways)) if 1 < len(ways) <= _MOST_TERMS else str(total)
                steps = [f"({terms})" if rest and "+" in terms else terms]
                steps[0] += f" ÷ {kept}{rest}" if rest else ""
        if 1 < chance.denominator < _LONGEST:
            steps.append(str(chance))
        percent = wording.percent(chance, 1 - chance)
        is_exact = (chance * 10**4).denominator == 1
        percent = (
            f"{float(100 * chance):g}%" if is_exact else percent if percent[0] in "<>" else f"≈{percent}"
        )
        worked = " = ".join(dict.fromkeys(filter(None, steps)))
        return f"{opening} {worked} {equals(percent)}" if worked else f"{opening} {percent}"
