"""How the attackers of a battle or a campaign are counted.

Counted on the territory, they include the army that must stay behind. It throws no dice and cannot be
lost, so it is simply the first of the reserve. Solvers and steps count only the armies that fight.
"""

from chancelab.errors import ParameterError
from chancelab.model.params import Params


def on_territory(p: Params) -> bool:
    return bool(p.counting == "territory")


def reserve(p: Params) -> int:
    """How many of `p.attackers` never fight."""
    return max(int(p.stop_at), int(on_territory(p)))


def fighters(p: Params) -> int:
    return int(p.attackers) - reserve(p)


def retreat(p: Params) -> int:
    """The attack ends when this many armies that fight are left, or fewer."""
    return max(int(p.retreat_at) - reserve(p), 0) if getattr(p, "retreat_at", 0) else 0


def spent(p: Params) -> int:
    """The most attackers, counted as `p.attackers` is, with which no attack goes on."""
    return reserve(p) + retreat(p)


def bystanders(p: Params) -> int:
    """What to add to the armies that fight, to show a position as the player counts it."""
    return reserve(p) if on_territory(p) else 0


def counted(p: Params) -> str:
    """Words to follow "attackers"."""
    return "on the territory" if on_territory(p) else "that can fight"


def check_armies(p: Params) -> None:
    if fighters(p) < 1:
        raise ParameterError("attackers must be at least 2 on the territory, as one army must stay behind.")
