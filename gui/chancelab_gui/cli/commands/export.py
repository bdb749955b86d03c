"""`chancelab export`: figures, animations, tables and web pages, with no display."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from chancelab_gui.cli import options

if TYPE_CHECKING:
    from chancelab import Experiment, Puzzle
    from chancelab.lessons import Lesson, Slide, View
    from chancelab_gui.features.export.options import Options

_DEFAULT_TRIALS = 10_000
_PROGRESS_STEPS = 1000
_LOOKS = ("light", "dark", "transparent", "transparent-dark")
_AS_GIVEN = (
    "log",
    "cumulative",
    "sweep_trials",
    "counts",
    "dots",
    "percentiles",
    "normal",
    "table_as",
    "table_exact",
    "sides",
)
_NOT_FOR_PAGES = ("view", "size", "frames", "per_trial", "guess")
_Given = dict[str, Any]


@click.command("export")
@click.argument("source", metavar="PUZZLE|FILE")
@click.argument("settings", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "-o",
    "--output",
    "path",
    metavar="FILE",
    type=Path,
    required=True,
    help="Its extension is the format: .png, .svg, .pdf, .gif, .html, .csv, .tsv, .json, .md or .tex.",
)
@click.option(
    "--view",
    default="",
    metavar="VIEW",
    help="window, stage, histogram, convergence, results, spread, table, trials, explain, sweep, count, "
    "count-tree, count-grid, count-list, count-states, count-trial, game, game-choices, strategy, "
    "or a puzzle's own.",
)
@options.seed_option(None)
@options.trials_option(None, low=0, help=f"Trials in the tally; {_DEFAULT_TRIALS:,} by default.")
@options.trial_option(None)
@click.option("--step", metavar="N|end", help="How many steps of the trial have been played; all by default.")
@click.option("--measure", metavar="MEASURE", help="The measure in the plots.")
@click.option("--log/--no-log", default=None, help="A log scale for the histogram.")
@click.option("--cumulative/--no-cumulative", default=None, help="A cumulative histogram.")
@options.question_options
@click.option("--counts/--no-counts", default=None, help="Trials in place of shares.")
@click.option("--dots/--no-dots", default=None, help="A dot for each of the first trials.")
@click.option("--percentiles/--no-percentiles", default=None, help="Marks for the spread, above the bars.")
@click.option("--normal/--no-normal", default=None, help="A normal curve over the bars.")
@click.option("--bar-width", metavar="N", help="In the measure's units. The nearest that can be had is used.")
@click.option("--zoom", metavar="LOW..HIGH", help="The values in sight in the histogram.")
@click.option("--table", nargs=2, metavar="ROWS COLUMNS", default=None, help="Two measures together.")
@click.option(
    "--table-as", type=click.Choice(("counts", "shares", "thousand", "scatter")), help="How to show them."
)
@click.option("--table-exact/--table-simulated", default=None, help="The exact table, or that of the trials.")
@click.option("--class-results", metavar="FILE", help="What a class got for the measure in the histogram.")
@click.option("--game", metavar="N", help="Which of a seed's played games; the first by default.")
@options.choice_option()
@click.option(
    "--sides", type=click.Choice(("first", "second", "both")), help="Which of two players are people."
)
@click.option(
    "--strategy", metavar="KEY=VALUE", multiple=True, help="The part of a strategy, such as across=total."
)
@click.option("--page", metavar="N", help="The step of Explain.")
@click.option(
    "--sweep", metavar="RANGE", multiple=True, help="A range such as life=1..10. May be given twice."
)
@click.option(
    "--sweep-measure", metavar="MEASURE", multiple=True, help="What the sweep shows. May be repeated."
)
@click.option(
    "--sweep-trials", type=options.Parsed("parse_trials", low=0), help="Trials at each point of a sweep."
)
@click.option("--tab", metavar="TAB", help="The tab in sight in a picture of the window.")
@click.option(
    "--hide/--reveal", "hidden", default=None, help="Hide the answer, or reveal one that a lesson hides."
)
@click.option("--hide-exact", is_flag=True, help="Hide only the exact answer.")
@click.option("--guess", default="", metavar="TEXT", help="The class's guess, shown beside the results.")
@click.option("--size", metavar="WxH", help="In pixels, such as 1920x1080, or a width alone.")
@click.option("--theme", type=click.Choice(_LOOKS, case_sensitive=False), default="light", show_default=True)
@click.option("--title", metavar="TEXT", help="In place of the usual title; --title= for none.")
@click.option("--frames", is_flag=True, help="One numbered picture for each step of the trial.")
@click.option("--per-trial", is_flag=True, help="One CSV row for each trial; the same as --view trials.")
@click.option("--vary", metavar="RANGE", help="A few values for a web page's reader, such as p=10%,20%,30%.")
@click.option("--notes", is_flag=True, help="Put a lesson's notes in its web page.")
@click.option(
    "--experiment",
    metavar="N",
    help="Which experiment of a lesson; the first by default, or all for a web page.",
)
@click.option(
    "--run-puzzle-file", is_flag=True, help="Allow a lesson or image to run the puzzle file it names."
)
def command(source: str, settings: tuple[str, ...], path: Path, **given: Any) -> None:
    """Save a picture, an animation, a table or a web page.

    FILE is a lesson, or an exported image or web page. Options and parameters override what it holds.

    \b
    Example: chancelab export risk --seed 7 --view histogram -o risk.svg
    """
    from chancelab.disk.saving import check_writable
    from chancelab.sources.catalogue import typed_ref
    from chancelab_gui.app.display import start_qt
    from chancelab_gui.cli import output
    from chancelab_gui.features.export.options import MAX_TITLE, PAGE_SUFFIXES

    if path.suffix.lower() in PAGE_SUFFIXES:
        _export_page(source, settings, path, given)
        return
    wanted = _options(path, given)
    check_writable(path)
    lesson = _saved_lesson(source, given, whole=False)
    saved = lesson.slides[0] if lesson else None
    ref = saved.puzzle if saved else typed_ref(source)
    start_qt(headless=True)
    from chancelab_gui.app.offscreen import studio

    with studio(ref) as off_screen:
        slide, view = _plan(off_screen.puzzle, saved, settings, wanted, given)
        if wanted.title is None and slide.title and view != "window":
            wanted = wanted._replace(title=slide.title[:MAX_TITLE])
        with output.progress_bar(_PROGRESS_STEPS, unit="") as bar:

            def progress(share: float) -> None:
                bar(int(share * _PROGRESS_STEPS))

            subject = off_screen.set_up(slide, view, wanted, given["guess"], progress)
            off_screen.save(subject, wanted, path, progress)


def _export_page(source: str, settings: tuple[str, ...], path: Path, given: _Given) -> None:
    """A puzzle's page opens on an empty tally, and asks for a guess."""
    from chancelab import InputError
    from chancelab.disk.saving import check_writable
    from chancelab.lessons import Lesson, Slide
    from chancelab.sources.catalogue import typed_ref
    from chancelab_gui.app.display import start_qt
    from chancelab_gui.cli import output
    from chancelab_gui.features.export.options import Options, parse_title
    from chancelab_gui.features.web.options import PageOptions

    unfit = [f"--{key.replace('_', '-')}" for key in _NOT_FOR_PAGES if given[key]]
    if unfit := unfit + ["transparent theme"] * given["theme"].startswith("transparent"):
        raise InputError(f"A web page takes no {unfit[0]}. It fits any screen, and opens on the --tab given.")
    check_writable(path)
    saved = _saved_lesson(source, given, whole=True)
    ref = saved.slides[0].puzzle if saved else typed_ref(source)
    start_qt(headless=True)
    from chancelab_gui.app.offscreen import studio
    from chancelab_gui.features.web.saving import saving_page

    with studio(ref) as off_screen, output.progress_bar(_PROGRESS_STEPS, unit="") as bar:
        ask, condition = off_screen.puzzle.origin.opening
        fresh = Slide(off_screen.puzzle.entry.ref, step=0, ask=ask, given=condition, exact_hidden=True)
        lesson, slides = saved or Lesson("", (fresh,)), []
        for slide in lesson.slides:
            puzzle = off_screen.run(off_screen.backstage.puzzle(slide.puzzle))
            slides.append(_plan(puzzle, slide, settings, Options(path.suffix), given)[0])
        title = lesson.title if given["title"] is None else parse_title(given["title"])
        if given["title"] is not None and len(slides) == 1:
            slides = [replace(slides[0], title=title)]
        wanted = PageOptions(given["theme"], given["notes"], given["vary"] or "")
        steps = saving_page(Lesson(title, tuple(slides)), wanted, path, off_screen.backstage)
        off_screen.run(steps, lambda share: bar(int(share * _PROGRESS_STEPS)))


def _options(path: Path, given: _Given) -> "Options":
    from chancelab import InputError
    from chancelab_gui.features.export.options import (
        Options,
        check_options,
        parse_size,
        parse_title,
        suffix_of,
    )

    if given["vary"] or given["notes"]:
        raise InputError(f"--vary and --notes are for a web page, and {path} does not end in .html.")
    width, height = (None, None) if given["size"] is None else parse_size(given["size"])
    title = None if given["title"] is None else parse_title(given["title"])
    wanted = Options(suffix_of(path), width, height, given["theme"], title, given["frames"])
    check_options(wanted)
    return wanted


def _saved_lesson(source: str, given: _Given, whole: bool) -> "Lesson | None":
    """What is wanted of a lesson, an image or a page, or None if `source` names a puzzle."""
    from chancelab import InputError, lessons
    from chancelab.building.storing import is_built_ref
    from chancelab.parsing import parse_whole
    from chancelab.sources.kept import is_kept_file
    from chancelab.sources.puzzle_files import is_puzzle_file
    from chancelab_gui.cli.terminal import printable

    if is_puzzle_file(source) or is_kept_file(source) or is_built_ref(source) or not Path(source).suffix:
        if given["experiment"] is not None:
            raise InputError(f"--experiment picks from a lesson, and {source} is a puzzle.")
        return None
    lesson = lessons.open_any(source)
    if not (slides := lesson.slides):
        raise InputError(f"{source} holds no experiment.")
    if given["experiment"] or not whole:
        slides = (slides[parse_whole(given["experiment"] or 1, "The experiment", 1, len(slides)) - 1],)
    for file in dict.fromkeys(
        each.puzzle for each in slides if each.is_file and not given["run_puzzle_file"]
    ):
        warning = f"{source} needs the puzzle file {file}, which is a Python program."
        at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))
        if not (at_terminal and click.confirm(printable(f"{warning} Run it?", sys.stderr), err=True)):
            raise InputError(f"{warning} If you trust it, add --run-puzzle-file.")
    return replace(lesson, slides=slides)


def _plan(
    puzzle: "Puzzle", saved: "Slide | None", settings: tuple[str, ...], wanted: "Options", given: _Given
) -> tuple["Slide", str]:
    """The slide to show, and the view to export. No view means the main figure of the slide's tab."""
    from chancelab import Experiment
    from chancelab.lessons import Slide
    from chancelab.model.replay import MAX_STEPS
    from chancelab.parsing import normal_name, parse_whole
    from chancelab.sweep import is_range
    from chancelab_gui.app.offscreen import tab_for
    from chancelab_gui.tabs.tab_list import STAGED

    ranges = [setting for setting in settings if is_range(puzzle, setting)]
    fixed = options.split_settings(setting for setting in settings if setting not in ranges)
    experiment = Experiment(puzzle, saved.params).changed(**fixed) if saved else Experiment(puzzle, fixed)
    inquiry = options.read_inquiry(given["ask"], given["given"])
    asks = inquiry.questions or (saved.ask if saved else ())
    condition = inquiry.given if given["given"] or not saved else saved.given
    experiment = experiment.ask(*asks, given=condition)
    given = given | {"sweep": (*ranges, *given["sweep"])}
    slide = replace(
        saved or Slide(puzzle.entry.ref, trials=_DEFAULT_TRIALS),
        params=experiment.params,
        ask=experiment.inquiry.questions,
        given=condition,
    )

    is_game = bool(given["game"] or given["choices"]) or slide.view.tab == "game"
    view = "trials" if given["per_trial"] else normal_name(given["view"])
    if not view and (wanted.frames or wanted.suffix == ".gif"):
        view = "game" if is_game else "stage"
    hinted = (
        "sweep" if given["sweep"] else "explain" if given["page"] else "game" if is_game else slide.view.tab
    )
    tab = normal_name(given["tab"] or "") or (hinted if view in ("", "window") else tab_for(view, puzzle))
    if not view and tab in STAGED:
        view = "window" if wanted.suffix == ".png" else "table" if given["table"] else "histogram"

    changes = {key: given[key] for key in ("seed", "trials", "trial", "hidden") if given[key] is not None}
    if given["hidden"] is not None or given["hide_exact"]:
        changes |= {"hidden": bool(given["hidden"]), "exact_hidden": given["hide_exact"]}
    if given["step"] is not None:
        at_end = normal_name(given["step"]) == "end"
        what = "The step, unless it is 'end',"
        changes["step"] = None if at_end else parse_whole(given["step"], what, 0, MAX_STEPS + 1)
    elif "trial" in changes:
        changes["step"] = None
    shown = _view(replace(slide.view, tab=tab), experiment, given)
    if given["class_results"]:
        from chancelab_gui.cli import details, output

        changes["observed"], how = details.read_class(
            experiment, given["class_results"], [shown.measure] * bool(shown.measure)
        )
        shown = replace(shown, measure=changes["observed"].measure)
        output.warn(how)
    if shown.sweep and tab == "sweep":
        from chancelab.sweep import Sweep

        Sweep.of(experiment, shown.sweep, shown.sweep_measures)
    return replace(slide, view=shown, **changes), view


def _view(view: "View", experiment: "Experiment", given: _Given) -> "View":
    from chancelab import YesNo
    from chancelab.lessons.checking import parse_width, parse_zoom
    from chancelab.lessons.model import MAX_GAME
    from chancelab.parsing import parse_whole

    changes = {key: given[key] for key in _AS_GIVEN if given[key] is not None}
    readers: dict[str, Any] = {"bar_width": parse_width, "zoom": parse_zoom, "table": experiment.pair}
    changes |= {key: read(given[key]) for key, read in readers.items() if given[key] is not None}
    if given["table_as"] == "thousand":
        changes.setdefault("table_exact", True)
    if given["ask"]:  # As in the window, the histogram shows what the question is about.
        asked, name = experiment.rules.asked, experiment.headline.name
        about = asked.ranged(name)[0] or ("" if isinstance(experiment.headline, YesNo) else name)
        changes |= {"measure": about, "sweep_measures": ()}
    measures = given["sweep_measure"]
    if view.tab == "sweep":  # As in `chancelab sweep`, these two then speak of the sweep.
        measures = measures or tuple(filter(None, [given["measure"]]))
        if given["trials"] is not None:
            changes.setdefault("sweep_trials", given["trials"])
    if given["measure"]:
        changes["measure"] = experiment.measure(given["measure"]).name
    if given["page"] is not None:
        changes["page"] = parse_whole(given["page"], "The page", 1, 1000)
    if given["game"] is not None:
        changes |= {"game": parse_whole(given["game"], "The game", 1, MAX_GAME), "choices": ()}
    changes |= {key: given[key] for key in ("sweep", "choices", "strategy") if given[key]}
    if measures:
        changes["sweep_measures"] = tuple(experiment.measure(name).name for name in measures)
    return replace(view, **changes)
