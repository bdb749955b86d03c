"""How the trials of the Galton board and Buffon's needle end."""

import math

from support.claims import near
from support.expected.checks import closing


@closing({"rows": 1}, {"rows": 40, "chance": 0.9}, endings=2)
def galton(p, m, steps):
    assert m.slot == sum(step.right for step in steps) and len(steps) == p.rows
    verdict = f"It went right at {m.slot} of {p.rows} peg(s), so it lands in slot {m.slot}."
    return 2 * m.slot > p.rows, verdict, f"Left|{p.rows - m.slot}|Right|{m.slot}", f"Slot {m.slot}"


@closing({"length": 0.3}, endings=2)
def buffon(p, m, steps):
    middle, angle = steps[0].across, steps[1].angle
    ends = [middle + way * float(p.length) / 2 * math.sin(angle) for way in (-1, 1)]
    assert m.crosses == (math.floor(ends[0]) != math.floor(ends[1]))
    numbers = (
        f"Distance|{near(abs(middle - round(middle)))}|Angle|{near(math.degrees(angle))}°|"
        f"Reach|{near(ends[1] - middle)}"
    )
    if m.crosses:
        return True, "The needle reaches past the crack, so it crosses.", "It crosses", numbers
    return False, "The needle falls short of the crack, and lies on one board.", "On one board", numbers
