"""What can be exported just now."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from chancelab import Experiment, InputError
from chancelab.lessons import Slide
from chancelab.tables import WRITERS
from chancelab.tables.trials import parse_rows
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.features.export.options import MAX_FRAMES, STILLS, TRIALS, WINDOW, Options, check_options
from chancelab_gui.features.export.window_picture import window_figure
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.tab_list import STAGED
from chancelab_gui.window.frame import Window

_GHOSTED = (WINDOW, "histogram", "convergence", "sweep")
_SAVED_TABS = (*STAGED, "explain", "sweep", "rules", "game", "strategy")
"""The tabs whose whole state is in a `Slide`."""


class Subject(NamedTuple):
    """A figure, with all it takes to make it again. `lost` names what no command or file can hold.

    `ghosted` is whether it shows the slide's pinned result, which a file holds and a command does not.
    """

    figure: Figure
    experiment: Experiment
    slide: Slide
    guess: str = ""
    lost: tuple[str, ...] = ()
    ghosted: bool = False

    @property
    def suffixes(self) -> tuple[str, ...]:
        """The formats that it can take."""
        figure = self.figure
        if figure.view == WINDOW:
            return (".png",)
        if figure.view == TRIALS:
            return () if self.slide.hidden else (".csv",)
        pictures = STILLS if figure.paint else ()
        return (*pictures, *([".gif"] if figure.scene else []), *(WRITERS if figure.table else ()))

    @property
    def caveat(self) -> str:
        lost = f"Neither the command nor the file can bring back {' or '.join(self.lost)}."
        pin = "The command leaves out the pinned result, which a saved PNG or SVG keeps."
        ours = "The command leaves out the class’s results, which a saved PNG or SVG keeps."
        has_class = self.slide.observed is not None and self.figure.view in (WINDOW, "histogram", "results")
        return " ".join([lost] * bool(self.lost) + [pin] * self.ghosted + [ours] * has_class)

    def check(self, options: Options) -> None:
        """Raise `InputError` unless it can be exported like this."""
        check_options(options)
        view, scene = self.figure.view, self.figure.scene
        if options.suffix not in self.suffixes:
            if options.is_table and self.slide.hidden:
                raise InputError("The answer is hidden, and a table would give it away. Reveal it first.")
            raise InputError(
                f"The view '{view}' can be saved as {', '.join(self.suffixes)}, not as {options.suffix}."
            )
        if options.frames and scene is None:
            raise InputError(f"Only the stage has numbered steps, not the view '{view}'.")
        if options.frames and scene and scene.replay.end + 1 > MAX_FRAMES:
            raise InputError(
                f"This trial would take {scene.replay.end + 1:,} pictures, and the limit is {MAX_FRAMES:,}. "
                "Choose a shorter trial, or a GIF."
            )
        if view == TRIALS:
            parse_rows(self.slide.trials)

    def file_name(self, options: Options) -> str:
        return f"{self.experiment.puzzle.id}-{'step' if options.frames else self.figure.view}{options.suffix}"


def subjects(window: Window) -> list[Subject]:
    """The figures of the tab in sight, unless it is veiled, and then the whole window."""
    tabs = window.tabs
    figures = [] if tabs.currentWidget() is tabs.veil else tabs.tab(tabs.spec.key).figures()
    return subjects_of(window.session, [*figures, window_figure(window)], covered=bool(window.cover))


def subjects_of(session: Session, figures: Sequence[Figure], covered: bool = False) -> list[Subject]:
    """`figures` with the state that they show. The Play tab also offers a row for each trial."""
    lab, slide = session.lab, replace(session.capture(), trials=session.tally.trials)
    playing = lab.view.tab in STAGED

    def subject(figure: Figure) -> Subject:
        ghosted = figure.view in _GHOSTED and lab.view.tab in (*STAGED, "sweep")
        pinned = bool(lab.pinned and not lab.hidden and ghosted)
        lost = []
        if pinned and not slide.pinned:
            lost.append("a pinned result of earlier rules")
        if playing and not session.player.trial and (figure.scene or figure.view == WINDOW):
            lost.append("a trial that you entered or chose yourself")
        if figure.view == WINDOW and lab.is_playing and session.games.results:
            lost.append("your record of games")
        if figure.view == WINDOW and covered:
            lost.append("presentation mode")
        if lab.view.tab not in _SAVED_TABS and not figure.view.startswith("count-"):
            lost.append("choices made inside this tab, other than parameters")
        return Subject(figure, lab.asked, slide, lab.guess, tuple(lost), pinned and bool(slide.pinned))

    return [*map(subject, figures), *([subject(Figure(TRIALS, "One row per trial", ""))] if playing else [])]
