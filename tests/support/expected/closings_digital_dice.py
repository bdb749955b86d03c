"""How the trials of the *Digital Dice* problems end."""

import math

from support.claims import near, pct
from support.expected.checks import closing


def duration(seconds):
    minutes, seconds = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


@closing({"workers": 3, "dishes": 7, "threshold": 4}, endings=3)
def dishwasher(p, m, steps):
    result, verdict = "In the clear", f"and nobody reached {p.threshold}."
    if m.named_reaches:
        result, verdict = "Looks clumsy", "and looks clumsy through bad luck alone."
    elif m.anyone_reaches:
        result, verdict = "Someone else", f"but someone else broke {m.most_breaks} and looks clumsy."
    verdict = f"The suspect broke {m.named_breaks or 'none'} of {p.dishes}, {verdict}"
    return result, verdict, f"Suspect|{m.named_breaks}", f"{result}|Suspect broke|{m.named_breaks}"


@closing({"window": 8, "lil_wait": 0}, endings=2)
def malt_shop(p, m, steps):
    result = "They meet" if m.met else "They miss"
    return result, f"{result}*, having arrived {near(m.gap)} minutes apart.", result


@closing({"cars": 4}, {"cars": 31}, endings=2)
def parking(p, m, steps):
    pairs, paired = m.mutual_pairs, f"{2 * m.mutual_pairs} of"
    rest = ", and no car is left over." if m.all_paired else f": {paired} the {p.cars} cars are in one."
    counts = f"Mutual pairs|{pairs}|Cars in a pair|{pct(m.mutual_fraction)}"
    return m.all_paired, f"{pairs} mutual pair(s){rest}", counts, f"{paired} {p.cars} cars are in a pair"


@closing({"coins_a": 2, "coins_b": 2, "coins_c": 3}, endings=2)
def coin_game(p, m, steps):
    verdict = (
        f"The game ends after {m.rounds} round(s), and A {'is broke' if m.a_ruined else 'still has coins'}."
    )
    coins = steps[-1].coins
    assert (coins[0] == 0) == m.a_ruined and sum(coins) == p.coins_a + p.coins_b + p.coins_c
    seats = (
        f"{name}|{held}|{'' if held else 'Broke|'}{'TH'[int(heads)]}"
        for name, held, heads in zip("ABC", coins, steps[-1].heads, strict=True)
    )
    return m.a_ruined, verdict, "|".join(seats)


@closing({"floors": 12, "wait_floor": 9, "elevators": 4}, endings=2)
def gamow_stern(p, m, steps):
    way, wait = "Going down" if m.going_down else "Going up", near(m.wait_time)
    return way, f"{way}, after a wait of {wait} floors' travel.", f"Waited|{wait}|{way}"


@closing({"steve_floor": 3}, {"other_riders": 9}, endings=2)
def steves_elevator(p, m, steps):
    if m.nonstop:
        return True, f"Steve rides straight to floor {p.steve_floor}: *", "Non-stop|Stops|1"
    return (
        False,
        f"Steve reaches floor {p.steve_floor} at stop {m.stops}.",
        f"{m.stops} stops|Stops|{m.stops}",
    )


@closing({"matches": 5, "left_prob": 0.4}, endings=2)
def pipe_smoker(p, m, steps):
    empty, found = m.used_until_empty, m.used_until_discovery
    when = f"after using {found - empty} more" if found > empty else "at the very next pipe"
    verdict = f"A booklet ran out at match {empty}, and he found one empty {when}."
    other = f"{2 * p.matches - found} match(s)" if found < 2 * p.matches else "empty"
    return (
        found > empty,
        verdict,
        other,
        "empty|Found empty",
        f"{found} used|one ran out at {empty}|he found out at {found}",
    )


@closing({"sheets": 6, "big_prob": 0.3}, endings=1)
def toilet_paper(p, m, steps):
    visitors, big = 2 * p.sheets - m.leftover, sum(step.big for step in steps)
    verdict = f"One roll is empty after {visitors} visitors, with {m.leftover} sheet(s) on the other."
    counts = f"{big} big-chooser(s)|{visitors - big} little-chooser(s)|{m.leftover} left over"
    return None, verdict, "0 sheets", f"{m.leftover} sheet(s)", counts


@closing({"max_step": 4, "target_step": 4}, endings=2)
def burglar(p, m, steps):
    asked = "the very one asked about" if m.caught_at_target else f"not on move {p.target_step}"
    return (
        m.caught_at_target,
        f"He is caught on move {m.steps}, {asked}.",
        f"Moves|{m.steps}|Caught on move {m.steps}",
    )


@closing({"home_umbrellas": 0, "office_umbrellas": 2}, endings=3)
def umbrella(p, m, steps):
    owned, at_office = p.home_umbrellas + p.office_umbrellas, m.dry_walks % 2
    stands = f"Home: {owned * at_office} umbrella(s)|Office: {owned * (1 - at_office)} umbrella(s)"
    verdict = f"He is soaked after {m.dry_walks} dry walk(s)." if m.dry_walks else "* on his very first walk."
    return (at_office, m.dry_walks > 0), verdict, f"{stands}|Dry walks: {m.dry_walks}|Soaked!"


@closing({"senators": 12, "against": 6, "absent": 4}, endings=3)
def senators(p, m, steps):
    ayes = (p.senators - p.absent + m.margin) // 2
    noes = ayes - m.margin
    result, verdict = "The bill passes", f"The bill passes, with {ayes} for and {noes} against."
    if m.defeated:
        result, verdict = "Defeated", f"The bill is defeated, with {ayes} for and {noes} against."
    elif m.tied:
        result, verdict = "A tie", f"The vote is tied at {ayes} votes each, which is not a defeat."
    return result, verdict, f"{p.absent} missing|For|{ayes}|Against|{noes}|{result}"


@closing({"min_runners": 5, "max_runners": 9, "sample_percent": 100}, endings=3)
def marathon(p, m, steps):
    bibs, runners = [step.bib for step in steps if hasattr(step, "bib")], steps[-1].runners
    side = "high" if m.overestimate else "low" if m.percent_error else None
    miss = f"{near(m.abs_percent_error)}% too {side}"
    estimate = near(runners * (1 + m.percent_error / 100))
    counts = (
        f"Bibs seen|{len(bibs)}|Highest|{max(bibs)}|Estimate|{estimate}|{miss if side else 'Exactly right'}"
    )
    return side, f"Her estimate is {miss if side else 'exactly right'}.", counts, f"{runners} runners"


@closing({"cars": 3, "placement": "parked"}, endings=2)
def patrol(p, m, steps):
    grass, concrete, extra = (
        near(m.grass_distance),
        near(m.concrete_distance),
        m.concrete_distance - m.grass_distance,
    )
    if extra < 1e-9:
        verdict = f"The barrier makes no difference this time: {grass} road lengths either way."
        return "same", verdict, f"Grass|{grass}", f"Concrete|{concrete}|the same"
    verdict = f"The drive is {grass} road lengths with grass, and {concrete} with concrete."
    return "longer", verdict, f"Grass|{grass}", f"Concrete|{concrete}|{near(extra)}"


@closing({"flips": 4}, endings=3)
def parrondo(p, m, steps):
    def way(capital):
        return "up" if capital > 0 else "down" if capital else "level"

    a, b, mixed = capitals = m.capital_a, m.capital_b, m.capital_mixed
    verdict = f"After {p.flips} flips, always A has {near(a)}, always B has {near(b)} "
    verdict += f"and the switcher has {near(mixed)}."
    rows = (
        f"{name}|*%|{near(capital)}|{way(capital)}"
        for name, capital in zip(("A|Always A", "B|Always B", "S|Switcher"), capitals, strict=True)
    )
    return way(mixed), verdict, "|".join(rows)


@closing({"arrival_rate": 2, "hours": 0.5, "clerks": 2}, endings=3)
def deli_queue(p, m, steps):
    if not m.max_visit_seconds:
        return "empty", "Nobody came all day.", "Closed", "In line|0|No customers"
    mean, longest = duration(m.mean_visit_seconds), duration(m.max_visit_seconds)
    line = f"The line reached {m.max_queue}." if m.max_queue else "Nobody had to wait."
    verdict = f"The average visit took {mean}, and the longest {longest}. {line}"
    return m.max_queue > 0, verdict, "Closed", f"In line|0|Average visit: {mean}"


@closing({"accuracies": [0.5, 0.6, 0.5], "copier": 3, "leader": 2}, endings=4)
def appeals_court(p, m, steps):
    alone, copying = ("wrong" if wrong else "right" for wrong in (m.wrong_independent, m.wrong_copying))
    verdict = (
        f"The court is {alone}, with or without *"
        if alone == copying
        else f"Copying turns a {alone} verdict {copying}."
    )
    words = {"wrong": "Court errs", "right": "Court is right"}
    return (alone, copying), verdict, f"On their own|{words[alone]}|With copying|{words[copying]}"


@closing({"lines": 5, "period_minutes": 20, "threshold_minutes": 3}, endings=2)
def buses(p, m, steps):
    result, wait = "A long wait" if m.long_wait else "Not a long wait", near(m.wait_minutes)
    return result, f"You board after {wait} minutes: {result.lower()}.", f"Minutes waited|{wait}|{result}"


@closing({"blocks_west": 3, "blocks_south": 2}, endings=2)
def stoplights(p, m, steps):
    waits = "not a single wait" if m.no_wait else f"{m.red_lights} wait(s)"
    verdict = f"Home after {p.blocks_west + p.blocks_south} crossings, with {waits} at a red light."
    return m.no_wait, verdict, "To go: 0 west, 0 south", f"Waits at red|{m.red_lights}|Home"


@closing({"voters": 9, "candidates": 3, "votes_needed": 5, "self_vote": False}, endings=2)
def election(p, m, steps):
    smoke, result = ("White", "Elected") if m.elected else ("Black", "No winner")
    verdict = f"{smoke} smoke: the largest tally is {m.top_votes}, and it takes {p.votes_needed} to win."
    return result, verdict, f"{p.votes_needed} votes needed|Largest tally: {m.top_votes}", result


@closing({"candidates": 8, "sample_size": 2, "top": 3}, endings=3)
def optimal_stopping(p, m, steps):
    rank = m.chosen_rank
    choice = "you have chosen the best of all" if rank == 1 else f"your choice ranks number {rank} of"
    verdict = f"{'A success' if m.success else 'A miss'}: {choice} {p.candidates}."
    return (m.success, rank == 1), verdict, f"{'Success' if m.success else 'A miss'}: rank {rank}"


@closing({"generations": 1, "target": 1}, {"generations": 5, "p_none": 0.3}, endings=3)
def branching(p, m, steps):
    result = "On target" if m.hit_target else "Died out" if m.extinct else "Off target"
    asked = f"{'just' if m.hit_target else 'not'} the {p.target} asked about"
    verdict = f"Generation {p.generations} has {m.males or 'no'} male(s), {asked}."
    last = (
        f"Generation {p.generations}|{m.males} male(s)" if m.males else "0 males|Nobody carries the name on"
    )
    return result, verdict, last, f"Target, generation {p.generations}|{p.target} male(s)|{result}"


@closing({"items": 5, "strategy": "permutation"}, endings=2)
def test_guessing(p, m, steps):
    count = f"Right|{m.correct}|out of {p.items}"
    if m.none_correct:
        return True, f"Not one of the {p.items} answers is right.", f"{count}|None right"
    return False, f"The student scores {m.correct} out of {p.items}.", f"{count}|Score: {m.correct}"


@closing({"pairs": 2, "estimator": "darts"}, endings=3)
def antithetic(p, m, steps):
    plain, mirrored = abs(m.plain_estimate - math.pi), abs(m.antithetic_estimate - math.pi)
    first = f"Plain: a fresh partner|π ≈ {near(m.plain_estimate)}"
    second = f"Mirrored: its opposite|π ≈ {near(m.antithetic_estimate)}"
    if plain == mirrored:
        return "level", f"Both estimates miss π by {near(plain)}.", f"{first}|As close|{second}|As close"
    verdict = f"The plain estimate misses π by {near(plain)}, and the mirrored one by {near(mirrored)}."
    return (
        plain < mirrored,
        verdict,
        f"{first}|Closer to π|{second}" if plain < mirrored else f"{first}|{second}|Closer to π",
    )


@closing({"terms": 6, "cutoff": 1}, endings=2)
def harmonic_sums(p, m, steps):
    where, result = (
        (f"within {p.cutoff} of", "Within") if m.within else (f"more than {p.cutoff} from", "Beyond")
    )
    return (
        result,
        f"The sum ends at {near(m.total)}, {where} zero.",
        f"The sum|{near(m.total)}",
        f"{result} ±{p.cutoff}",
    )


@closing({"guests": 4}, endings=2)
def montmort(p, m, steps):
    who, result = (
        ("nobody is", "No match") if m.no_match else (f"{m.matches} guest*", f"{m.matches} match(s)")
    )
    return (
        m.no_match,
        f"Everyone is seated, and {who} in their own place.",
        f"In own place|{m.matches}|all seated|{result}",
    )


@closing({"group_sizes": [1, 3, 20], "committee_size": 9}, endings=2)
def inclusion_exclusion(p, m, steps):
    if m.all_represented:
        return True, "Every group has a seat on the committee.", "Every group has a seat"
    groups = len(p.group_sizes)
    missing = [chr(ord("A") + group) for group in range(groups) if all(step.group != group for step in steps)]
    assert len(missing) == groups - m.groups_represented
    return (
        False,
        f"The committee leaves out {len(missing)} of the {groups} groups.",
        f"Left out: {', '.join(missing)}",
    )


@closing({"p12": 0.7, "p21": 0.5}, endings=2)
def spin_game(p, m, steps):
    result = "You win" if m.win else "You lose"
    exits = f"Win|{pct(p.p12)}|{pct(1 - p.p11 - p.p12)}", f"Lose|{pct(p.p21)}|{pct(1 - p.p21 - p.p22)}"
    return result, f"{result} after {m.spins} spin(s).", result, *exits


@closing({"p_heads": 0.9}, endings=2)
def fair_coin(p, m, steps):
    result = "Heads" if m.heads else "Tails"
    verdict = f"The result is {result.lower()}, after {m.pairs} pair(s) of tosses."
    return result, verdict, f"Thrown away: {m.pairs - 1} pair(s)", f"{result[0]}|{result}"


@closing({"rate": 0.25, "threshold": 3}, endings=2)
def exponential(p, m, steps):
    result, wait = "Longer" if m.exceeds else "No longer", near(m.value)
    verdict = f"The wait is {wait}, which is {result.lower()} than {p.threshold}."
    return result, verdict, f"U = {near(1 - math.exp(-p.rate * m.value))}", f"The wait|{wait}|{result}"
