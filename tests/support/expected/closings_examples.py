"""How the trials of the examples end."""

from support.expected.checks import closing


def readings(*readings):
    """A general stage gives each measure's label and value, and its verdict does too."""
    words = [
        (label, {True: "Yes", False: "No"}[value] if isinstance(value, bool) else str(value))
        for label, value in readings
    ]
    verdict = " ".join(f"{label}: {value.lower()}." for label, value in words)
    kind = tuple(value for _, value in readings if isinstance(value, bool))
    return kind, verdict, "|".join(f"{label}|{value}" for label, value in words)


@closing({"people": 4, "days": 9}, endings=2)
def birthday(p, m, steps):
    return readings(("Two share a birthday", bool(m.shared)))


@closing({"kinds": 2}, endings=1)
def coupon_collector(p, m, steps):
    return readings(("Boxes bought", m.boxes))


@closing({"throws": 2, "double_throws": 9}, endings=4)
def de_mere(p, m, steps):
    return readings(("He throws a six", bool(m.six)), ("He throws a double six", bool(m.double_six)))


@closing({"doors": 4}, endings=3)
def monty_hall(p, m, steps):
    return readings(("Switching wins", bool(m.switch_wins)), ("Staying wins", bool(m.stay_wins)))


@closing({"yours": "HTH"}, endings=2)
def penney(p, m, steps):
    return readings(("You win", bool(m.wins)), ("Flips", m.flips))


@closing({"sides": 12}, endings=1)
def snakes_and_ladders(p, m, steps):
    return readings(("Throws", m.throws))


@closing({"most": 8}, endings=1)
def pig_turn(p, m, steps):
    return readings(("Score", m.score))
