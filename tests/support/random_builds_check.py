"""Holds each runner, the copy and every way of saving to the oracle, for one design."""

import math
import pickle
import struct
import warnings
import zlib
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

import chancelab
from chancelab import lessons
from chancelab.building.design import PARTS, Flaw
from chancelab.building.storing import ref_of
from chancelab.errors import ParameterError, RulesError
from chancelab.model.measures import Amount, Category, given, limits_of
from chancelab.runners.count.listing import list_outcomes
from chancelab.runners.simulate import tally
from chancelab.runners.simulate.compiler import CompiledKernel
from chancelab.runners.simulate.plain import PlainKernel
from chancelab.sources.built import built_entry
from chancelab.sources.kept import read_design, write_design
from support import random_builds
from support.random_builds_oracle import Oracle, TooMany, thing_of

SEED = 1
_LONGEST = 300
"""The oracle takes quadratic time, so longer trials are left to the other checks."""


def built(design, **params):
    return chancelab.experiment(ref_of(design), **params)


def opened(design):
    """None if it is refused, which must be at a field that it has."""
    try:
        entry = built_entry(design)
        entry.origin.load(entry)
    except Flaw as flaw:
        place = design.part(flaw.part)[flaw.index] if flaw.index >= 0 else design
        assert flaw.part in ("", *PARTS) and hasattr(
            place, flaw.field or "kind" * (flaw.index >= 0) or "title"
        )
        assert flaw.cause.endswith((".", "?")) and not flaw.cause[0].islower(), flaw.cause
        return None
    return built(design)


def variants(design, seed):
    """The experiment as it opens, and with its sliders moved if that is allowed."""
    if (experiment := opened(design)) is None:
        return []
    with suppress(ParameterError):
        if params := random_builds.moved(design, seed):
            return [experiment, experiment.changed(**params)]
    return [experiment]


def _oracle(experiment):
    return Oracle(experiment.puzzle.origin.design, experiment.params)


def _as_returned(experiment, truth):
    """With the place of each name."""
    found = dict(truth)
    for each in experiment.puzzle.measures:
        if isinstance(each, Category):
            value = truth[each.name]
            names = [
                n if isinstance(value, str) or not n[-1].isdigit() else float(thing_of(n)) for n in each.names
            ]
            found[each.name] = names.index(
                value if isinstance(value, str) else pytest.approx(value, rel=1e-5)
            )
    return found


def _check_declared(experiment, values):
    for measure in experiment.puzzle.measures:
        value, (low, high) = values[measure.name], limits_of(measure, experiment.values)
        assert low <= float(value) <= high, f"{measure.name} is {value}, outside {low} to {high}."
        if isinstance(measure, Amount) and (step := given(measure.step, experiment.values)):
            assert (value - given(measure.limits, experiment.values)[0]) % step == 0


def _followed(oracle, replay):
    """The oracle's play with the draws of a replay, each of which must be possible and wanted."""
    steps = list(replay.steps)[::-1]

    def pick(step, source, held):
        assert steps, "The replay stops too soon."
        took = steps.pop()
        assert (took.site.action.index + 1, took.site.supply.index + 1) == (step, source)
        if held is None:
            return float(took.thing)
        table = took.plan.table.at(replay.params)
        thing = table.value(took.thing) if took.thing < table.numbers else thing_of(took.name)
        assert thing in held, f"{thing} is not there to be drawn."
        return thing

    draws = oracle.play(pick)
    assert not steps, "The replay goes on too long."
    return draws


def _rounded(design, draws=()):
    """The measures that cover a source of 16-digit values, or one of these draws that is a random number."""
    steps = {each.step for each in draws if isinstance(each.thing, float)}
    for at, step in enumerate(design.steps, 1):
        sources = [step.source, *[step.otherwise] * (step.kind == "if" and step.otherwise > 0)]
        steps |= {at for source in sources if "0.123" in design.sources[source - 1].holds}
    covering = [each for each in design.records if each.kind != "formula" and each.step in (0, *steps)]
    found = {each.name for each in covering if steps}
    return found | {each.name for each in design.records if found and each.kind == "formula"}


def check_replays(experiment, trials):
    oracle = _oracle(experiment)
    for number in range(1, trials + 1):
        try:
            replay = experiment.replay(SEED, number)
        except RulesError as error:
            assert "divides by zero" in str(error)
            continue
        if replay.steps[_LONGEST:]:
            return
        assert all(replay.caption(at) for at in range(replay.end + 1))
        draws = _followed(oracle, replay)
        truth = _as_returned(experiment, oracle.measures(draws))
        _check_declared(experiment, truth)
        floats = {name: float(value) for name, value in truth.items()}
        near = {name: pytest.approx(floats[name], abs=1e-9) for name in _rounded(oracle.design, draws)}
        assert replay.measures == floats | near, f"Trial {number}"


def check_counting(experiment, most=3000):
    """Gives what could be checked."""
    oracle = _oracle(experiment)
    try:
        ways = oracle.every_way(most)
    except TooMany:
        return []
    try:
        truths = [(_as_returned(experiment, oracle.measures(draws)), chance) for draws, chance in ways]
    except ZeroDivisionError:
        with pytest.raises(RulesError, match="divides by zero"):
            experiment.count()
        return ["dividing by zero"]
    counted, exact, rounded = experiment.count(tolerance=0), experiment.exact(), _rounded(oracle.design)
    for truth, _ in truths:
        _check_declared(experiment, truth)
    for name in truths[0][0]:
        shares = _added((truth[name], chance) for truth, chance in truths)
        mean = sum(value * chance for value, chance in shares.items())
        assert float(exact[name].mean) == pytest.approx(float(mean), rel=1e-12, abs=1e-12), name
        if name not in rounded:
            assert (dict(counted[name].distribution), exact[name].fraction) == (shares, mean), name
    if rounded or (listing := list_outcomes(experiment.rules)) is None:
        return ["counted"]
    names = list(truths[0][0])
    listed = _added((tuple(way.measures[name] for name in names), way.chance) for way in listing.ways)
    assert listed == _added((tuple(truth.values()), chance) for truth, chance in truths)
    for way in listing.ways:
        assert math.prod(Fraction(each.top, each.bottom) for each in way.branches) == way.chance
    if not _deals_ahead(oracle.design):
        labelled = _added(
            (tuple(thing_of(b.label) for b in way.branches), way.chance) for way in listing.ways
        )
        assert labelled == _added((tuple(map(_as_labelled, draws)), chance) for draws, chance in ways)
    return ["counted", "listed"]


def _as_labelled(draw):
    """A label shows six digits of a 16-digit value."""
    is_long = isinstance(draw.thing, Fraction) and draw.thing.denominator > 10**15
    return Fraction(f"{float(draw.thing):.6g}") if is_long else draw.thing


def _deals_ahead(design):
    """Whether things are dealt before it is known that they are wanted, so that the tree shows those too."""
    kept = [step for step in design.steps if step.kind == "groups" or not step.put_back]
    used = [source for step in design.steps for source in (step.source, step.otherwise) if source]
    return any(
        step.kind == "until" or max(map(used.count, (step.source, step.otherwise))) > 1 for step in kept
    )


def _added(pairs):
    total = Counter()
    for key, chance in pairs:
        total[key] += chance
    return dict(total)


def _first_trials(experiment, kernel, trials):
    """The values that a kernel tallies, trial by trial."""
    blank, found = tally.Tally(experiment.puzzle.measures, experiment.axes, SEED), []
    for number in range(1, trials + 1):
        batch = blank.new_batch()
        with suppress(RulesError):
            kernel.run(number, 1, np.zeros(1, np.uint8), batch)
        found.append(
            (batch.counts.nonzero()[0].tolist(), pytest.approx(batch.sums.tolist(), rel=1e-9, abs=1e-9))
        )
    return found


def check_compiled(experiment, trials):
    kernel = CompiledKernel(experiment.rules, SEED)
    plain = _first_trials(experiment, PlainKernel(experiment.rules, SEED), trials)
    compiled = _first_trials(experiment, kernel, trials)
    assert [(cells, sums.expected) for cells, sums in compiled] == plain
    failures = sum(not cells for cells, _ in plain)
    assert len(kernel.strays) <= failures, "Trials were left to Python."


def outcomes(experiment, trials):
    found = []
    for number in range(1, trials + 1):
        try:
            found.append(dict(experiment.replay(SEED, number).measures))
        except RulesError:
            found.append(None)
    return found


def check_copy(experiment, folder, trials):
    """Gives the copy."""
    path = folder / f"copy_{experiment.puzzle.version}.py"
    path.write_text(experiment.puzzle.origin.editable_source(), encoding="utf-8")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        copy = chancelab.experiment(path, **experiment.params)
        assert outcomes(copy, trials) == outcomes(experiment, trials)
    assert copy.statement.labels == experiment.statement.labels
    return copy


def _blank_png():
    chunks = [b"IHDR" + struct.pack(">2I5B", 1, 1, 8, 0, 0, 0, 0), b"IDAT" + zlib.compress(b"\0\0"), b"IEND"]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def check_saving(experiment, folder):
    design, slide = experiment.puzzle.origin.design, lessons.Slide.of(experiment)
    write_design(design, folder / "kept.experiment")
    assert read_design(folder / "kept.experiment") == design
    lessons.save(lessons.Lesson("", (slide,)), folder / "lesson.toml")
    (folder / "figure.png").write_bytes(lessons.embed_png(_blank_png(), slide))
    svg = lessons.embed_svg('<svg xmlns="http://www.w3.org/2000/svg"/>', slide)
    (folder / "figure.svg").write_text(svg, encoding="utf-8")
    slides = [
        lessons.open_any(folder / name).slides[0] for name in ("lesson.toml", "figure.png", "figure.svg")
    ]
    assert not any(each.is_file for each in slides)
    for again in [*(each.experiment() for each in slides), pickle.loads(pickle.dumps(experiment))]:
        assert (again.puzzle.origin.design, again.params) == (design, experiment.params)
        assert outcomes(again, 1) == outcomes(experiment, 1)


def check_design(design, seed, folder, compiled=False):
    """Gives what was checked, once for each setting of the sliders."""
    done = []
    for experiment in variants(design, seed):
        check_replays(experiment, 5)
        check_copy(experiment, folder, 5)
        check_saving(experiment, folder)
        done += ["replayed, copied and saved", *check_counting(experiment)]
        if compiled:
            check_compiled(experiment, 200)
            done.append("compiled")
    return done or ["refused in place"]


def check_junk(design, folder):
    """Whether it plays. If not, it must be refused in place."""
    if (experiment := opened(design)) is None:
        return False
    assert experiment.statement.story
    try:
        replay = experiment.replay(SEED, 1)
        assert all(replay.caption(at) for at in (0, 1, replay.end))
    except RulesError as error:
        assert "divides by zero" in str(error)
    check_copy(experiment, folder, 1)
    check_saving(experiment, folder)
    return True
