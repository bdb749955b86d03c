"""The code of the values that a step or a measure adds up and compares.

Values are multiplied by a scale that makes them whole, so that totals and ties are exact. Random numbers are
multiplied by it too: a total that may include one is then still exact in a trial that draws none. Only what
covers a `rounded` source takes its values as they are, in floating point.
"""

from collections.abc import Iterable

from chancelab.building.code.page import Page
from chancelab.building.kinds import MOST_UNITS, Kinds
from chancelab.building.meaning import Action, Number, Site


def worth(table: Kinds, page: Page) -> str:
    """The exact value of each kind that has one, with the sliders where they stand."""

    def code() -> str:
        values = [
            each if each.denominator > 1 else int(each) for each in map(table.value, range(len(table.units)))
        ]
        sliding = [Number(0, each.parameter) for each in table.sliding.values()]
        parts = values[: table.numbers - len(sliding)], sliding, values[table.numbers :]
        return f"[{', '.join(f'*{page.hole(part)}' for part in parts if part)}]"

    return page.local("worth", code, "The value of each kind")


class Arithmetic:
    """For whatever covers these `sites`."""

    def __init__(self, table: Kinds, page: Page, sites: Iterable[Site]) -> None:
        supplies = [site.supply for site in sites]
        self._table, self._page = table, page
        self._is_rounded = any(each.rounded for each in supplies)
        self._is_float = not all(each.is_exact for each in supplies)
        self._is_scaled = not table.is_whole and not self._is_rounded

    @property
    def scale(self) -> str:
        """What values are multiplied by, if by anything."""
        if not self._is_scaled:
            return ""
        return self._page.field("scale", self._scale, "Makes every value whole", "scale")

    @property
    def zero(self) -> str:
        return "0.0" if self._is_float else "0"

    def mark(self, name: str, number: Number, key: object = None) -> str:
        """A number on the scale of the values."""
        return self._page.field(name, f"Fraction({self._scaled(number)})", key=key and (key, self._is_scaled))

    def start(self, action: Action) -> str:
        """Where the total of a step starts, which is a whole number."""
        code = f"Fraction({self._scaled(action.start)})" if self._is_float else self._scaled(action.start)
        return self._page.field("start", code, key=(action, self._is_scaled, self._is_float))

    def _scaled(self, number: Number) -> str:
        return self._page.hole(number) + (f" * {self._scale()}" if self._is_scaled else "")

    def extreme(self, lowest: bool) -> str:
        """No value is lower than this; or none is higher."""
        if self._is_float:
            return f"{'-' * lowest}np.inf"
        if self._table.sliding:
            code = f"{'min' if lowest else 'max'}({self._units()})"
        else:
            code = self._page.hole((min if lowest else max)(self._table.exact_units))
        return self._page.field("least_value" if lowest else "greatest_value", code)

    def value(self, site: Site) -> str:
        """That of the draw just made."""
        if site.supply.continuous:
            return f"value * {self.scale}" if self._is_scaled else "value"
        if self._is_rounded:
            return f"{self._page.field('amounts', self._amounts, 'What each kind is worth', 'amounts')}[kind]"
        values = self._page.field(
            "values", lambda: f"np.array({self._units()})", "What each kind is worth", "values"
        )
        return f"float({values}[kind])" if self._is_float else f"{values}[kind]"

    def _amounts(self) -> str:
        table, hole = self._table, self._page.hole
        if table.sliding:
            return f"[Fraction(each) for each in {worth(table, self._page)}]"
        return f"[Fraction(each, {hole(table.scale)}) for each in {hole(list(table.units))}]"

    def _scale(self) -> str:
        table, page = self._table, self._page
        if not table.sliding:
            return page.hole(table.exact_scale)
        page.helpers["common_scale"] = _COMMON_SCALE

        def code() -> str:
            sliders = [Number(0, each.parameter) for each in table.exact_sliding.values()]
            return f"common_scale({page.hole(table.exact_scale)}, {page.hole(sliders)})"

        return page.local("scale", code, "")

    def _units(self) -> str:
        table, page = self._table, self._page
        if not table.sliding:
            return page.hole(table.exact_units)
        if not (self._is_scaled or table.rounded):
            return worth(table, page)
        unit = f"int(each * {self._scale()})"
        if table.rounded:  # What only a rounded source gives is never looked up here, and must not overflow.
            unit = f"max(min({unit}, {MOST_UNITS}), -{MOST_UNITS})"
        return f"[{unit} for each in {worth(table, page)}]"


_COMMON_SCALE = '''\
def common_scale(scale, values):
    """The least multiple of `scale` that makes them all whole."""
    for each in values:
        scale *= (each * scale).denominator
    return scale
'''
