"""The Explain pages of the *Digital Dice* problems that are solved by counting."""

import math
from fractions import Fraction
from itertools import accumulate, combinations, permutations, product

from support.claims import near, pct
from support.expected.checks import explained, solved
from support.latex import choose


def binomial(count, chance):
    return [choose(count, k) * chance**k * (1 - chance) ** (count - k) for k in range(count + 1)]


def convolved(*laws):
    """The law of a sum of independent counts, each given as a list of chances."""
    total = [1]
    for law in laws:
        before, total = total, [0] * (len(total) + len(law) - 1)
        for (i, one), (j, other) in product(enumerate(before), enumerate(law)):
            total[i + j] += one * other
    return total


@explained({"workers": 3, "dishes": 6, "threshold": 3}, {"workers": 4, "dishes": 9, "threshold": 6})
def dishwasher(p, exact, named, anyone):
    named.holds(P=exact.named_reaches)
    named.says(f"all {p.workers} workers", f"chance 1/{p.workers}", f"share of {p.dishes} dishes")
    named.says(f"from {p.threshold} on: * chance {pct(exact.named_reaches)}")
    named.says(exact.named_reaches < 0.2 and f"1 in {near(1 / exact.named_reaches)}")
    anyone.says(f"anyone reaches {p.threshold}, and that has chance {pct(exact.anyone_reaches)}")
    if exact.anyone_reaches == p.workers * exact.named_reaches:
        anyone.says(f"cannot both reach {p.threshold}, so this is exactly {p.workers} times")
        anyone.holds(P=exact.anyone_reaches)
    else:
        anyone.says(f"Multiplying by {p.workers} would overshoot, as several can reach {p.threshold}")
        ways = product(range(p.workers), repeat=p.dishes)
        anyone.holds(P=exact.anyone_reaches, W=sum(max(map(way.count, way)) < p.threshold for way in ways))
    for page in (named, anyone):
        page.shows(f"{p.threshold} or more")


@explained({"cars": 17}, {"cars": 2})
def parking(p, exact, gaps, share):
    gaps.holds({r"E[\text{pairs}]": exact.mutual_pairs, r"\text{two cars: pairs}": exact.mutual_pairs})
    gaps.says("two orders out of six", "half the time")
    for cars in (3, 8):
        share.holds(n=cars, equals=solved("parking", p, "mutual_fraction", cars=cars))
    share.says("n − 3 inner gaps", "n/3 pairs")
    share.shows(f"mutual pairs among {p.cars} cars", p.cars > 2 and f"mean {near(exact.mutual_pairs)}")


@explained({"floors": 20, "steve_floor": 6, "other_riders": 7}, {"steve_floor": 1})
def steves_elevator(p, exact, floors, riders):
    passes = binomial(p.other_riders, 1 / p.floors)[0]
    floors.holds({r"P(\text{passes a floor})": passes}, E=exact.stops)
    floors.says(f"Steve has {p.steve_floor - 1} floors below")
    floors.shows(p.steve_floor > 1 and f"mean {near(exact.stops)}")
    riders.holds({r"P(\text{non-stop})": exact.nonstop})
    riders.says(f"that has chance {pct(exact.nonstop)}")


@explained({"matches": 7, "left_prob": 0.3}, {"matches": 3, "left_prob": 0.99999})
def pipe_smoker(p, exact, race, finding):
    n, empty, found = p.matches, exact.used_until_empty, exact.used_until_discovery
    for j in (0, 2, n - 1):
        race.holds(P=exact.chances("used_until_empty").get, j=j, E=empty)
    race.says(f"A race to {n}", f"picked it {n} times", f"still holds {near(2 * n - empty)}")
    race.shows(f"mean {near(empty)}")
    finding.shows(f"mean {near(found)}")
    means = {
        r"E_{\text{found}}": lambda n: solved("pipe-smoker", p, "used_until_discovery", matches=n),
        r"E_{\text{empty}}": lambda n: solved("pipe-smoker", p, "used_until_empty", matches=n),
    }
    finding.holds(means, E=found)
    finding.says(f"run to {n + 1}", f"for {near(found - empty)} more")


@explained({"max_step": 1, "target_step": 5}, {"max_step": 3, "target_step": 4})
def burglar(p, exact, page):
    hops, chances = [hop for hop in range(-p.max_step, p.max_step + 1) if hop], exact.chances("steps")

    def safe_routes(moves):
        return sum(len({0, *accumulate(route)}) > moves for route in product(hops, repeat=moves))

    for move in (2, 4):
        page.holds(P=chances.get, c=safe_routes, k=move)
    page.says(f"has {len(hops)} equally likely", f"lasts {near(exact.steps)} moves")
    page.says(f"after just {max(chances, key=chances.get)} move(s)")
    page.shows(pct(exact.caught_at_target))


@explained({"senators": 21, "against": 9, "absent": 8}, {"senators": 10, "against": 8, "absent": 2})
def senators(p, exact, page):
    page.holds(P=exact.defeated)
    support = p.senators - p.against
    needed = next(j for j in range(p.senators) if support - j < p.against - (p.absent - j))
    page.says(
        f"group of {p.absent} absentees", f"{support} − j for and {p.against} − ({p.absent} − j) against"
    )
    page.says(f"at least {needed}")


@explained({"min_runners": 20, "max_runners": 61, "sample_percent": 10})
def marathon(p, exact, page):
    runners = (p.min_runners + p.max_runners) // 2
    n = round(runners * p.sample_percent / 100)
    typical = round(sum(top * choose(top - 1, n - 1) for top in range(runners + 1)) / choose(runners, n))
    page.holds({r"\hat{N}": typical + (typical - n) / n}, M=typical, n=n)
    page.says(f"field of {runners} she sees {n} bibs, and the highest is typically near {typical}")
    page.says(f"average size is {near(exact.abs_percent_error)}%", f"too high {pct(exact.overestimate)}")


@explained({"accuracies": [0.9, 0.55, 0.6], "copier": 2}, {"accuracies": [0.99999, 0.5, 0.7], "copier": 3})
def appeals_court(p, exact, page):
    alone, copying, right = exact.wrong_independent, exact.wrong_copying, p.accuracies[p.leader - 1]
    page.holds({r"P(\text{wrong, on their own})": alone}, line=1)
    page.holds({r"P(\text{wrong, with copying})": copying}, line=2)
    page.becomes(0, {f"judge {p.leader}": right + (1 - right) * 3, "x": 3}, right + (1 - right) * 9)
    page.says(
        f"errs with {len(p.accuracies) // 2 + 1} or more",
        f"judge {p.copier}'s factor goes and judge {p.leader}'s",
    )
    page.says("makes this court worse" if copying > alone else "copying helps")
    page.shows(f"{pct(alone)} on their own", f"{pct(copying)} with copying")


@explained({"blocks_west": 30, "blocks_south": 7, "p_west": 0.7})
def stoplights(p, exact, greens, growth):
    def fair(m):
        return solved("stoplights", p, "red_lights", blocks_west=m, blocks_south=m, p_west=0.5)

    west, lights = p.blocks_west, p.blocks_west + p.blocks_south
    distance = sum(abs(w - west) * chance for w, chance in enumerate(binomial(lights, float(p.p_west))))
    greens.reads(0, rf"W \sim \text{{Binomial}}({lights}, {float(p.p_west)})")
    greens.holds({r"E(\text{waits})": exact.red_lights, f"E|W - {west}|": distance}, line=1)
    greens.says(f"meets {lights} lights", f"needs exactly {west}", f"distance of W from {west}")
    greens.shows(f"W = {west}: no wait")
    growth.holds({r"E(\text{waits})": fair(200)}, m=200, within=0.001)
    growth.says(f"2000 crossings has fewer than {math.ceil(fair(1000))}")
    near_end = max(lights // 2, 10) // 4
    growth.shows(*(f"{near(fair(m))} at m = {m}" for m in (near_end, 4 * near_end)))


@explained(
    {"voters": 9, "candidates": 4, "votes_needed": 3},
    {"voters": 9, "candidates": 4, "votes_needed": 5, "self_vote": False},
)
def election(p, exact, page):
    n, needed = p.candidates, p.votes_needed
    parts = [(p.voters, n)] if p.self_vote else [(n - 1, n - 1), (p.voters - n, n)]
    tally = convolved(*(binomial(count, Fraction(1, odds)) for count, odds in parts))
    mean, square = (sum(votes**power * chance for votes, chance in enumerate(tally)) for power in (1, 2))
    page.reads(
        0, r"X \sim " + "+".join(rf"\text{{Bin}}({count}, \tfrac{{1}}{{{odds}}})" for count, odds in parts)
    )
    page.holds({rf"P(X \geq {needed})": sum(tally[needed:]), r"P(\text{elected})": exact.elected}, line=1)
    page.says(
        f"averages {near(mean)}, give or take about {near(math.sqrt(square - mean**2))}", f"reach {needed}"
    )
    page.says("simply add up" if n * sum(tally[needed:]) == exact.elected else "only an upper bound")
    page.shows(f"{needed} or more: {pct(exact.elected)}")


@explained(
    {"candidates": 9, "sample_size": 2, "top": 3},
    {"sample_size": 0, "top": 2},
    {"top": 11},
    {"candidates": 30, "top": 30},
)
def optimal_stopping(p, exact, page):
    page.holds({r"P(\text{success})": exact.success}, equals=exact.success)
    if not p.sample_size:
        page.says(f"any of the {p.candidates}")
    elif p.top == 1:
        page.says(f"chance 1/{p.candidates}", f"among the {p.sample_size} passed over")
    else:
        page.says(f"none of the top {p.top}")
    page.says(f"about {pct(1 / math.e)} of it", f"about {pct(1 / math.e)} of the time")
    curve = [solved("optimal-stopping", p, "success", sample_size=size) for size in range(p.candidates)]
    page.shows(f"Yours: {p.sample_size}, for {pct(exact.success)}")
    page.shows(f"Best: {curve.index(max(curve))}, for {pct(max(curve))}")


@explained({"items": 5})
def test_guessing(p, exact, page):
    repeats, once = (
        solved("test-guessing", p, "none_correct", strategy=way) for way in ("independent", "permutation")
    )
    page.holds({r"\text{average score}": exact.correct, r"P(\text{zero, with repeats})": repeats})
    page.says(f"one chance in {p.items}", f"average score is {near(exact.correct)}")
    page.says(f"{pct(repeats)} with repeats allowed, and {pct(once)} with each answer used once")
    page.shows(f"all three average {near(exact.correct)}")


@explained({"guests": 4, "target": 2}, {"guests": 7, "target": 3}, {"guests": 170, "target": 170})
def montmort(p, exact, settling, average):
    def no_match(guests):
        if guests > 7:
            return solved("montmort", p, "no_match", guests=guests)
        seatings = permutations(range(guests))
        return sum(all(a != b for a, b in enumerate(seats)) for seats in seatings) / math.factorial(guests)

    between = sum((-1) ** k / math.factorial(k) for k in range(4, p.guests))
    settling.holds({r"\cdots": between}, d=no_match, equals=exact.no_match)
    settling.shows(f"1/e ≈ {pct(1 / math.e)}")
    average.holds({rf"P({p.target} \text{{ in their own place}})": exact.hit_target}, d=no_match)
    average.says(f"one chance in {p.guests}")
    average.shows("|".join(pct(exact.chances("matches").get(k, 0)) for k in range(min(p.guests, 6) + 1)))


@explained(
    {"group_sizes": [1, 1, 1, 2, 2, 9], "committee_size": 7}, {"group_sizes": [3, 5], "committee_size": 3}
)
def inclusion_exclusion(p, exact, page):
    def misses(people):
        everyone = sum(p.group_sizes)
        return math.prod(
            Fraction(max(everyone - people - seat, 0), everyone - seat) for seat in range(p.committee_size)
        )

    terms = [
        (-1) ** j * sum(misses(sum(groups)) for groups in combinations(p.group_sizes, j)) for j in range(7)
    ]
    page.holds(A=misses, s=2, line=0)
    page.holds({r"\cdots": -sum(terms[5:])}, equals=exact.all_represented, line=1)
    page.holds({r"P(\text{every group})": exact.all_represented}, line=2)
    totals = "|".join(map(near, accumulate(filter(None, terms))))
    page.shows(f"{totals}|exact: {pct(exact.all_represented)}")
