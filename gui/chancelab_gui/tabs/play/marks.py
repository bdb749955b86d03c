"""What the plots say of the question, the spread, the class and the guesses."""

import math
import re
from contextlib import suppress
from functools import lru_cache

from chancelab import Amount, Estimate, Exact, Experiment, InputError, Run, YesNo, wording
from chancelab.lessons import Observed
from chancelab.model.axis import value_text
from chancelab.model.law import PERCENTILES, Law
from chancelab.model.measures import is_averaged
from chancelab.model.profile import Profile
from chancelab.observed.comparing import compare
from chancelab.observed.reading import read_guesses
from chancelab.observed.results import Comparison, impossible
from chancelab.questions.formula import Within
from chancelab_gui.drawing.plots.histogram_data import Spread, Words
from chancelab_gui.state.situation import Situation


def ranges_of(now: Situation) -> Within | None:
    """The question, if it asks about some of the values in the histogram."""
    asked = now.asked.rules.asked
    subject, ranges = asked.ranged(asked.leading[0]) if asked.leading else ("", None)
    return ranges if subject == now.measure else None


def answer_lines(now: Situation, ranges: Within) -> tuple[Words, ...]:
    name, run = now.asked.headline.name, now.run
    seen, exact, lines = run.measures.get(name) if run else None, now.solution.exact.get(name), list[Words]()
    if seen and seen.finished:
        count = f"{seen.histogram.counts[2]:,} of {wording.plural(seen.finished, 'trial')}"
        lines += [Words(wording.estimate_text(seen)), Words(count, "muted")]
    elif run and now.measure in run.measures and (shown := run[now.measure]).finished:
        share = shown.profile.weight_within(ranges.cuts, ranges.below).likely / shown.finished
        lines += [Words(f"≈ {share:.1%}"), Words("counting the trials…", "muted")]
    if exact:
        lines.append(Words(f"{'exact ' * bool(lines)}{wording.exact_text(exact)}", "good"))
        lines += [Words("exact", "muted")] * (len(lines) == 1)
    elif (
        (law := now.solution.laws.get(now.measure))
        and law.profile
        and lines
        and name not in now.solution.unsolved
    ):
        lines.append(
            Words(f"exact ≈ {law.profile.weight_within(ranges.cuts, ranges.below).likely:.1%}", "good")
        )
    if (ours := comparison(now)) and ours.about == name:
        lines += (
            [Words(ours.seen, "purple"), Words("our class", "muted")]
            if not lines
            else [Words(f"our class: {ours.seen}", "purple")]
        )
    return tuple(lines)


def _seen(now: Situation) -> Estimate | None:
    found = now.run.measures.get(now.measure) if now.run else None
    return found if found and found.finished else None


@lru_cache(maxsize=4)
def _percentiles(seen: Estimate) -> dict[int, float]:
    return {each: seen.quantile(each / 100) for each in PERCENTILES}


def spreads(now: Situation) -> tuple[Spread | None, Spread | None]:
    """The simulated and the exact one of the measure in the histogram, if that is a number."""
    if not isinstance(now.asked.measure(now.measure), Amount):
        return None, None
    seen, exact, law = _seen(now), now.solution.exact.get(now.measure), now.solution.laws.get(now.measure)
    return (
        Spread(seen.mean, seen.sd if seen.finished > 1 else None, _percentiles(seen)) if seen else None,
        Spread(exact.mean, law.sd, law.percentiles) if exact and law else None,
    )


def normal_curve(now: Situation) -> tuple[float, float] | None:
    known = (each for each in spreads(now)[::-1] if each and each.sd and math.isfinite(each.sd + each.mean))
    return next(((each.mean, each.sd) for each in known if each.sd), None)


def spread_words(now: Situation) -> tuple[tuple[Words, ...], ...]:
    """Each simulated number, and then the exact one in green and in brackets."""
    measure, both, seen = now.asked.measure(now.measure), spreads(now), _seen(now)
    if not any(both) or not (is_averaged(measure) or now.view.percentiles):
        return ()
    blur = max(seen.resolution(share) for share in (0.25, 0.5, 0.75)) if seen else 0

    def run(name: str, *keys: int | str) -> tuple[Words, ...]:
        found = [Words(name, "muted")]
        for spread, ink in zip(both, ("ink", "good"), strict=True):
            values = (
                [
                    getattr(spread, key) if isinstance(key, str) else spread.percentiles.get(key)
                    for key in keys
                ]
                if spread
                else [None]
            )
            if None not in values:
                text = " to ".join(
                    wording.number(value, 3 if keys[1:] else 4) for value in values if value is not None
                )
                text = re.sub(r"(\.[0-9]*[1-9])0+\b", r"\1", text) if ink == "good" else text
                found.append(Words(f"({text})" if found[1:] else text, "good" if ink == "good" else "ink"))
        return tuple(found) if found[1:] else ()

    runs = [run("Mean", "mean"), run("SD", "sd"), run("Median", 50)]
    if blur and runs[-1]:
        runs[-1] = (
            *runs[-1][:2],
            Words(f"to within {value_text(float(f'{blur:.2g}'))}", "muted"),
            *runs[-1][2:],
        )
    return tuple(filter(None, [*runs, run("Middle half", 25, 75), run("Middle 90%", 5, 95)]))


def class_values(now: Situation) -> Profile | None:
    """The class's results for the measure in the histogram, as far as they meet the condition."""
    if now.observed and now.observed.measure == now.measure:
        with suppress(InputError):
            return now.observed.under(now.asked.rules.asked)
    return None


def comparison(now: Situation) -> Comparison | None:
    if now.observed is None or now.hidden:
        return None
    name = now.observed.measure
    law, exact = now.solution.laws.get(name), now.solution.exact
    about = (name, *now.asked.rules.asked.leading)
    run = None if law and law.profile and all(each in exact for each in about) else now.run
    found = _compared(
        now.observed, now.asked, tuple((each, exact[each]) for each in about if each in exact), law, run
    )
    never = found and _never(now, now.observed)
    return found._replace(verdict=never, luck=None) if found and never else found


def _never(now: Situation, observed: Observed) -> str:
    """Which of the class's results cannot happen. Chance is no judge of those."""
    name, solution, given = observed.measure, now.solution, now.statement.given
    with suppress(InputError):
        if values := observed.under(now.asked.rules.asked):
            measure = now.asked.measure(name)
            never = impossible(
                values.values.tolist(), measure, solution.axes.get(name), solution.laws.get(name)
            )
            return f"{never[:-1]}, {given}." if never and given else never
    return ""


@lru_cache(maxsize=2)
def _compared(
    observed: Observed,
    asked: Experiment,
    exact: tuple[tuple[str, Exact], ...],
    law: Law | None,
    run: Run | None,
) -> Comparison | None:
    return compare(observed, asked.measure(observed.measure), asked.rules.asked, dict(exact), law, run)


def class_words(now: Situation) -> tuple[tuple[Words, ...], ...]:
    observed, values = now.observed, class_values(now)
    if not (observed and observed.values and observed.measure == now.measure):
        return ()
    if values is None:
        why = (
            f"were entered given {observed.given}"
            if observed.given
            else "do not say which meet the condition"
        )
        return ((Words(f"The class’s results are not shown: they {why}.", "purple"),),)
    ours, never = comparison(now), _never(now, observed)
    words = [
        f"Our class: {ours.seen}." if ours else "None of the class’s results meets the condition.",
        "" if never or not ours else ours.verdict,
    ]
    return ((Words(" ".join(words).strip(), "purple"), *[Words(never, "warm")] * bool(never)),)


def guesses(now: Situation, name: str) -> tuple[float, ...]:
    """Those about one measure: in the class's guess at the headline, and saved with its results."""
    found = list(now.observed.guesses if now.observed and now.observed.measure == name else ())
    with suppress(InputError):
        found += read_guesses(now.guess) if now.guess and name == now.followed else ()
    if isinstance(now.asked.measure(name), YesNo):  # Someone who says 40 means 40%.
        return tuple(each / 100 if each > 1 else each for each in found if 0 <= each <= 100)
    return tuple(found)
