"""The `chancelab export` command that makes a figure again."""

import re
import shlex
import sys
from collections.abc import Iterator, Sequence

from chancelab.lessons import View
from chancelab.sources.catalogue import name_to_type
from chancelab_gui.features.export.options import STAGE, TRIAL_VIEWS, TRIALS, UNTALLIED_TABS, WINDOW, Options
from chancelab_gui.features.export.subjects import Subject
from chancelab_gui.tabs.tab_list import STAGED


def command_for(subject: Subject, options: Options, path: str = "") -> str:
    return quoted_line(arguments_for(subject, options, path), sys.platform == "win32")


def arguments_for(subject: Subject, options: Options, path: str = "") -> list[str]:
    experiment, figure = subject.experiment, subject.figure
    words = ["chancelab", "export", name_to_type(experiment.puzzle.entry.ref)]
    for parameter in experiment.puzzle.parameters:
        value = experiment.params[parameter.name]
        if not parameter.advanced or value != parameter.parse(parameter.default):
            words.append(f"{parameter.name}={parameter.text(value)}")
    words += ["--view", figure.view, *_state(subject)]
    if options.frames:
        words.append("--frames")
    if options.width and not options.is_table:
        words += ["--size", f"{options.width}x{options.height}" if options.height else str(options.width)]
    if options.look != "light" and not options.is_table:
        words += ["--theme", options.look]
    if options.title not in (None, figure.title):
        words.append(f"--title={options.title}")  # In one word, as some shells drop an empty one.
    return [*words, "-o", path or subject.file_name(options)]


def _state(subject: Subject) -> Iterator[str]:
    """The options that put the window as it is, less those that have no bearing on the figure."""
    slide, view, name = subject.slide, subject.slide.view, subject.figure.view
    yield from ("--seed", str(slide.seed))
    if view.tab != "play" and (name == WINDOW or view.tab not in (name, name.partition("-")[0])):
        yield from ("--tab", view.tab)
    if view.tab not in UNTALLIED_TABS and name != STAGE:
        yield from ("--trials", str(slide.trials))
    if name in TRIAL_VIEWS or (name == WINDOW and view.tab in (*STAGED, "count")):
        yield from ("--trial", str(slide.trial), "--step", "end" if slide.step is None else str(slide.step))
    if view.tab == "game":
        yield from ("--game", str(view.game), *(f"--choice={each}" for each in view.choices))
        yield from ("--sides", view.sides) if view.sides != View.sides else ()
        yield from ("--step", "end" if slide.step is None else str(slide.step))
    yield from (f"--strategy={each}" for each in view.strategy)
    if name != STAGE:
        yield from (f"--ask={question}" for question in slide.ask)
        yield from [f"--given={slide.given}"] * bool(slide.given)
    if name == TRIALS:
        return
    if name != STAGE:
        if view.measure and view.tab != "sweep":
            yield from ("--measure", view.measure)
        if view.log:
            yield "--log"
        if view.cumulative:
            yield "--cumulative"
        yield from _marks(view, name)
    if view.tab == "explain":
        yield from ("--page", str(view.page))
    if view.tab == "sweep":
        for flag, values in (("--sweep", view.sweep), ("--sweep-measure", view.sweep_measures)):
            for value in values:
                yield from (flag, value)
        yield from ("--sweep-trials", str(view.sweep_trials))
    if slide.hidden:
        yield "--hide"
    if slide.exact_hidden:
        yield "--hide-exact"
    if subject.guess and name in (WINDOW, "results", "histogram", "convergence"):
        yield f"--guess={subject.guess}"


def _marks(view: View, name: str) -> Iterator[str]:
    if name in (WINDOW, "histogram"):
        yield from (
            f"--{flag}" for flag in ("counts", "dots", "percentiles", "normal") if getattr(view, flag)
        )
        yield from [f"--bar-width={view.bar_width:.12g}"] * bool(view.bar_width)
        yield from [f"--zoom={'..'.join(f'{end:.12g}' for end in view.zoom)}"] * bool(view.zoom)
    if view.table and name in (WINDOW, "table"):
        yield from ("--table", *view.table, "--table-as", view.table_as)
        yield from ["--table-exact"] * view.table_exact


def quoted_line(words: Sequence[str], windows: bool) -> str:
    """For a POSIX shell, or for PowerShell; where possible, in a form that the Command Prompt reads too."""
    return " ".join(map(_for_windows, words)) if windows else shlex.join(words)


def _for_windows(word: str) -> str:
    if re.fullmatch(r"[\w./:\\][\w=./:\\-]*|--?[\w-]+", word):
        return word
    if not re.search(r'["“”„$`]|%.*%|\\$', word):
        return f'"{word}"'
    return "'" + re.sub("(['‘’‚‛])", r"\1\1", word) + "'"
