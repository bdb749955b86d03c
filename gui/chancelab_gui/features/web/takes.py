"""Records one experiment: its trials, its results, its Explain pages and its figure."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from chancelab import Experiment, InputError
from chancelab.lessons import Slide
from chancelab.workers import jobs, samples
from chancelab.workers.facts import gather_facts
from chancelab.workers.samples import Sample
from chancelab_gui.drawing.figure import Figure, small_print
from chancelab_gui.drawing.stage.scene import Scene
from chancelab_gui.drawing.theme import load_theme
from chancelab_gui.drawing.typeset import typeset
from chancelab_gui.features.export.backstage import Backstage
from chancelab_gui.features.export.options import UNTALLIED_TABS
from chancelab_gui.features.export.steps import Steps, awaiting, start, within
from chancelab_gui.features.web import film, sheets, tallies
from chancelab_gui.features.web.budget import Budget
from chancelab_gui.features.web.options import PageOptions
from chancelab_gui.features.web.packing import Pieces
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.play.charts import histogram_data
from chancelab_gui.tabs.play.figures import tally_figures
from chancelab_gui.tabs.tab_list import EXPLAIN, GAME, STAGED, tabs_for

_NO_CHOICES = "Here the best strategy makes the choices. To make them yourself, open this page in Chancelab."


class Takes:
    """What several takes share, such as a trial, is recorded once."""

    def __init__(self, backstage: Backstage, pieces: Pieces, options: PageOptions) -> None:
        self._backstage, self._pieces, self._detail = backstage, pieces, options.detail
        self._theme = load_theme(options.theme)
        self._samples: dict[tuple[Experiment, int], Sample] = {}
        self._films: dict[tuple[Experiment, int, int, bool], int] = {}

    def recording(self, slide: Slide, whole: bool) -> Steps[dict[str, Any]]:
        """A `whole` take has the trials and Explain, whichever tab is on show."""
        tab = slide.view.tab
        trials = 0 if tab in UNTALLIED_TABS else slide.trials
        needs_run = trials > self._detail.trials or _extra_view(slide)
        plays = whole or tab in (*STAGED, GAME.key)
        now = yield from within(self._situation(slide, trials if needs_run else 0, plays), 0, 0.22)
        parts: list[dict[str, Any]] = []
        for figure in (yield from within(self._figures(slide, now), 0.22, 0.24)):
            piece = yield from self._packing(sheets.figure_sheet(figure, self._theme))
            parts.append({"kind": "figure", "name": figure.name, "piece": piece, "tells": True})
        if now.exhibit.explain and (whole or tab == EXPLAIN.key):
            pages = yield from within(self._explaining(now), 0.24, 0.27)
            part = {
                "kind": "explain",
                "name": "Explain",
                "piece": pages,
                "page": slide.view.page,
                "tells": True,
            }
            parts.insert(0 if tab == EXPLAIN.key else len(parts), part)
        opens = parts[0] if parts and (tab not in (*STAGED, GAME.key) or slide.view.table) else None
        if plays or not parts:
            parts.insert(0, (yield from within(self._playing(slide, now, trials), 0.27, 1)))
        return {
            "puzzle": now.puzzle.title,
            "story": now.statement.story,
            "question": now.statement.question,
            "setting": small_print(now.asked),
            "remarks": [*map(str, now.solution.notes), *[_NO_CHOICES] * (tab == GAME.key)],
            "hidden": "all" if slide.hidden else "exact" if slide.exact_hidden else "",
            "parts": parts,
            "opens": parts.index(opens) if opens and not slide.veiled else 0,
        }

    def _situation(self, slide: Slide, trials: int, plays: bool = False) -> Steps[Situation]:
        """With nothing hidden, and so many trials in the tally. The sample is played while it is solved."""
        yield from self._backstage.showing(replace(slide, trials=trials, hidden=False, exact_hidden=False))
        if plays:
            yield from within(self._sample(Situation.of(self._backstage.session)), 0, 0.6)
        yield from within(self._backstage.settling(), 0.6 * plays, 1)
        return Situation.of(self._backstage.session)

    def _sample(self, now: Situation) -> Steps[Sample]:
        if (key := (now.asked, now.seed)) not in self._samples:
            self._samples[key] = (
                yield from self._backstage.answers(samples.sample, *key, self._detail.trials)
            )[-1]
        return self._samples[key]

    def _packing(self, data: Any) -> Steps[int]:
        return (yield from awaiting(start(self._pieces.add, data)))

    def _figures(self, slide: Slide, now: Situation) -> Steps[list[Figure]]:
        """The one that the author had on show, unless the page's own player shows as much."""
        tab = slide.view.tab
        if tab in STAGED:
            view = _extra_view(slide)
            shown = (each for each in tally_figures(now) if each.view == view) if view else ()
            return [each._replace(name="As saved") if view == "histogram" else each for each in shown]
        spec = next((each for each in tabs_for(now.exhibit) if each.key == tab), None)
        if not (spec and spec.figures) or tab == EXPLAIN.key or (tab == GAME.key and not slide.view.choices):
            return []
        figures: list[Figure] = yield from self._backstage.working_out(partial(spec.figures, now))
        # A picture of the game itself would have buttons that do nothing.
        return [each for each in figures if each.paint and each.view != GAME.key][:1]

    def _explaining(self, now: Situation) -> Steps[int]:
        assert now.exhibit.explain
        (facts,) = yield from self._backstage.answers(gather_facts, now.experiment, now.exhibit.explain_data)
        pages, found = now.exhibit.explain(facts), []
        (svgs,) = yield from self._backstage.answers(typeset, [f for page in pages for f in page.formulas])
        for page in pages:
            found.append(sheets.page_sheet(page, svgs, self._theme))
            yield len(found) / len(pages)
        return (yield from self._packing(found))

    def _playing(self, slide: Slide, now: Situation, trials: int) -> Steps[dict[str, Any]]:
        sample, saved = (yield from within(self._sample(now), 0, 0.02)), None
        if trials > sample.run.trials:
            if not now.run or now.run.trials != trials:
                now = yield from within(self._situation(slide, trials), 0.02, 0.1)
            saved = now.run
        now = now._replace(
            run=saved or sample.run, view=replace(now.view, dots=False), observed=None, pinned=None
        )
        data = histogram_data(now)
        if data.bars is None:
            raise InputError(f"“{now.puzzle.title}” has no histogram to record. {data.hint}")
        examples = [min(column.examples) for column in data.bars.columns if column.examples]
        firsts = range(1, min(self._detail.watched, sample.run.trials) + 1)
        films = yield from within(self._filming(now, [slide.trial, *firsts, *examples], slide.veiled), 0.1, 1)
        recorded = {
            "seed": now.seed,
            "films": films,
            "outlook": now.shows_outlook,
            "histogram": tallies.histogram(now, data),
            "results": tallies.results(now, sample, data.bars, saved),
        }
        piece = yield from self._packing(recorded)
        start_at = {
            "trials": trials,
            "trial": slide.trial,
            "step": 0 if slide.view.tab == GAME.key else slide.step,
        }
        return {"kind": "play", "name": "Play", "piece": piece, "tells": False, **start_at}

    def _filming(self, now: Situation, trials: Sequence[int], veiled: bool) -> Steps[dict[int, list[int]]]:
        """Each trial's film, and then another for while the answer is hidden if the stage would tell."""
        scenes: dict[int, Scene] = {}
        for trial in dict.fromkeys(trials):
            replays = yield from self._backstage.answers(jobs.replay, now.experiment, now.seed, trial)
            if replays[-1].failure:
                raise replays[-1].failure
            scenes[trial] = Scene(now.exhibit.stage, replays[-1])
        shown = [True]
        if (veiled or not now.shows_outlook) and film.tells(scenes[trials[0]], self._theme):
            shown = [True, False] if now.shows_outlook else [False]
        keys = {
            (trial, tells): (now.experiment, now.seed, trial, tells) for trial in scenes for tells in shown
        }
        wanted, budget = [each for each, key in keys.items() if key not in self._films], Budget(self._detail)
        for done, (trial, tells) in enumerate(wanted):
            scenes[trial].stage.answers_shown = tells
            work = film.filming(
                scenes[trial], self._theme, budget.rate([scenes[n] for n, _ in wanted[done:]])
            )
            made = yield from within(work, done / len(wanted), (done + 1) / len(wanted))
            before = self._pieces.size
            self._films[keys[trial, tells]] = yield from self._packing(made.data)
            budget.spend(made, self._pieces.size - before)
        return {trial: [self._films[keys[trial, tells]] for tells in shown] for trial in scenes}


def _extra_view(slide: Slide) -> str:
    """The figure of the Play tab that has more in it than the player draws, if one has."""
    view = slide.view
    if view.tab not in STAGED:
        return ""
    is_marked = slide.pinned or slide.observed or view.dots or view.normal or view.percentiles
    return "table" if view.table else "histogram" if is_marked else ""
