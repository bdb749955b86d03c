"""Parts of the kit whose faults no single stage would show."""

from fractions import Fraction

import pytest
from support.pictures import pixels, render, text_faults

from chancelab_gui.drawing.explanation import tex_decimal, tex_result
from chancelab_gui.drawing.kit import Graph, percent_tick, walker

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("width", [240, 300, 440])
def test_an_axis_of_percentages_ends_with_100(width):
    _, texts = render(lambda c: Graph(c.area, (0, 1), (0, 5)).frame(c, x_text=percent_tick), (width, 200))
    assert "100%" in dict(texts) and not text_faults(texts, (width, 200))


@pytest.mark.parametrize("stride", [0, 0.5, 1.3])
def test_a_faded_walker_has_no_darker_patches(stride):
    def paint(c):
        with c.faded(0.5):
            walker(c, 100, 100, 180, c.theme.ink, stride)

    greys = pixels(render(paint, (200, 200))[0])[:, :, 0]
    assert greys.min() == greys[32, 100] < greys[0, 0]


def test_a_number_that_underflows_ends_a_formula_with_a_bound():
    assert tex_result(5e-324) == tex_result(Fraction(1, 10**400)) == "< 10^{-300}"
    assert "<" not in tex_decimal(5e-324)
    assert tex_result(Fraction(2, 3)) == r"= \frac{2}{3} \approx 0.6667"
