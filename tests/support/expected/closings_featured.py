"""How the trials of the featured puzzles and of the examples end."""

from support.expected.checks import closing

_COUNTS = ("none", "one", "two", "three", "four")


@closing({"p": 0.6, "q": 0.7}, {"first_roll_scores": True}, endings=3)
def duel(p, m, steps):
    a, b = m.score_a, m.score_b
    if m.tie:
        return "tie", f"A tie, at {a} each.", f"{a}|Tie|B", f"{b}|Tie"
    if m.a_wins:
        return "A", f"A wins, {a} to {b}.", f"{a}|Wins|B|*|{b}"
    return "B", f"B wins, {b} to {a}.", f"{a}|B|*|{b}|Wins"


@closing({"life": 5, "power": 4, "gain": 2}, {"life": 0}, {"power": 1}, endings=4)
def wirefly(p, m, steps):
    life = p.life + p.gain * sum(step.heads for step in steps)
    if m.wins:
        stage = f"Lethal: you win|Your power|{p.power * m.wireflies}|Opponent's life|{life}"
        return (
            bool(steps),
            f"You win with {m.wireflies} wirefl*." if steps else "* you win without a flip.",
            stage,
        )
    stage = f"Hopeless: you lose|Your power|0|Opponent's life|{life}"
    if p.power <= p.gain:
        return "futile", f"No flip can help: * {p.power} power, * {p.gain} life.", stage
    return "given up", "You give up here: *", stage


@closing({"attack_dice": 1}, {"attack_dice": 4, "defence_dice": 3}, endings=3)
def risk_round(p, m, steps):
    lost, killed = _COUNTS[m.attacker_losses], _COUNTS[m.defender_losses]
    lead = m.defender_losses - m.attacker_losses
    result = "Attacker ahead" if lead > 0 else "Defender ahead" if lead else "An even trade"
    verdict = f"The attacker loses {lost} and the defender {killed}." if lead else f"Each side loses {lost}."
    if "none" in (lost, killed):
        verdict = f"The defender loses {killed}." if lead > 0 else f"The attacker loses {lost}."
    losses = f"Attacker|*|loses {m.attacker_losses or 'none'}|Defender|*|loses {m.defender_losses or 'none'}"
    return result, verdict, losses, result


@closing({"stop_at": 3, "defenders": 6}, {"counting": "territory"}, endings=2)
def risk(p, m, steps):
    after = f"after {m.rounds} round(s)"
    # Those held back stand apart on the stage, unless the player counts all on the territory.
    armies = f"Attacker|{m.attackers_left - p.stop_at}", f"Defender|{m.defenders_left}"
    if m.conquered:
        verdict = f"The territory falls {after}, with {m.attackers_left} attacker(s) left."
        return True, verdict, *armies, f"Conquered|{after}"
    return (
        False,
        f"The territory holds {after}, with {m.defenders_left} defender(s) left.*",
        *armies,
        f"Held|{after}",
    )


@closing({"attackers": 5, "territories": [3, 2]}, endings=3)
def risk_campaign(p, m, steps):
    count, last = len(p.territories), steps[-1]
    armies = f"Attacker|{last.attackers}", f"Defender|{last.defenders}"
    taken = f"{m.taken} of {count} territories taken"
    if m.conquered:
        return "all", f"All {count} territories fall.", *armies, f"Conquered|{taken}"
    verdict = f"The attack is out of armies, with {m.taken or 'none'} of {count} territories taken."
    return bool(m.taken), verdict, *armies, f"Halted|{taken}"


@closing({"goal": 12}, endings=2)
def pig(p, m, steps):
    winner = 1 if m.first_wins else 2
    verdict = f"Player {winner} gets to {p.goal} first, and the other has {m.loser_score}."
    return winner, verdict, f"Player {winner} wins", f"Player {3 - winner}|{m.loser_score}"
