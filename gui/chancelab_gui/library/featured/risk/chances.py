"""Chances as they are written in the RISK pictures and formulas: short, and never a false 0 or 1."""

from typing import NamedTuple

from chancelab.model.statistics import wilson
from chancelab.parsing import Number
from chancelab.wording import estimate_text, number
from chancelab_gui.drawing.explanation import tex_decimal

_UNDERFLOW = 1e-300


def rough_percent(chance: float, rest: float | None = None) -> str:
    """To a tenth of a point. `rest` is 1 − `chance`; without it, nothing is called certain."""
    if rest == 0 or chance == 0:
        return "100%" if chance else "0%"
    if not 0.001 <= chance <= 0.999:
        return "<0.1%" if chance < 0.5 else ">99.9%"
    return f"{100 * chance:.1f}%"


def whole_percent(chance: float, rest: float) -> str:
    """To the nearest point, without the sign."""
    if chance and rest and min(chance, rest) <= 0.005:
        return "<1" if chance < rest else ">99"
    return f"{100 * chance:.0f}"


class _Share(NamedTuple):
    finished: int
    mean: float
    interval: tuple[float, float]
    is_chance: bool = True


def share_texts(count: int, trials: int) -> tuple[str, str]:
    """A simulated share to the digits that it has earned, and how far its 95% interval reaches."""
    mean = count / trials
    low, high = map(float, wilson(mean, trials))
    reach = number(100 * max(mean - low, high - mean), 2)
    return estimate_text(_Share(trials, mean, (low, high))), f"± {reach}%"


def tex_chance(chance: Number, rest: Number) -> str:
    """The end of a formula, such as "≈ 0.5676" or "≈ 1 − 2.7 × 10⁻²²"."""
    if not chance or not rest:
        return f"= {int(bool(chance))}"
    if min(chance, rest) < _UNDERFLOW:
        return "< 10^{-300}" if chance < rest else "> 1 - 10^{-300}"
    return rf"\approx 1 - {tex_decimal(rest, 2)}" if rest < 1e-4 else rf"\approx {tex_decimal(chance)}"
