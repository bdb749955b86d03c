"""Works out the figures of `chancelab export`. Only a picture of the window builds one."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from chancelab import InputError, Puzzle
from chancelab.errors import unknown
from chancelab.lessons import Slide
from chancelab_gui.drawing.figure import Figure
from chancelab_gui.features.export.backstage import Backstage
from chancelab_gui.features.export.options import STAGE, TRIALS, UNTALLIED_TABS, WINDOW, Options
from chancelab_gui.features.export.sheet import Sheet
from chancelab_gui.features.export.steps import Steps, carried_out
from chancelab_gui.features.export.subjects import Subject, subjects, subjects_of
from chancelab_gui.features.export.writing import saving
from chancelab_gui.library import exhibit_of
from chancelab_gui.state.exhibit import TabSpec
from chancelab_gui.state.lanes import Lanes
from chancelab_gui.state.situation import Situation
from chancelab_gui.tabs.explain.figures import check_page
from chancelab_gui.tabs.play.figures import play_figures
from chancelab_gui.tabs.tab_list import STAGED, tabs_for
from chancelab_gui.window.frame import Window

PLAY_VIEWS = (STAGE, "histogram", "convergence", "results", "table", "spread", TRIALS)
COUNT_PICTURES = ("count-grid", "count-tree", "count-list", "count-states", "count-trial")

_NAP_SECONDS = 0.005
_QUIET_SECONDS = 0.1
"""How long a window must stay settled. A tab may wait a moment before it asks for its work."""

T = TypeVar("T")
Progress = Callable[[float], object]


def tab_for(view: str, puzzle: Puzzle) -> str:
    """The key of the tab that offers a view: its name, or the part of it before a hyphen."""
    if view in PLAY_VIEWS:
        return "play"
    keys = [spec.key for spec in tabs_for(exhibit_of(puzzle)) if spec.key != "play"]
    for key in (view, view.partition("-")[0]):
        if key in keys:
            return key
    raise InputError(unknown("view", view, [WINDOW, *PLAY_VIEWS, *keys]))


class Studio:
    """Each method returns when its work is done. Whatever the window would report, it raises."""

    def __init__(self, ref: str, lanes: Lanes, cleanup: ExitStack) -> None:
        self.backstage = cleanup.enter_context(closing(Backstage(lanes, ref)))
        self.session, self._errors, self._cleanup = self.backstage.session, self.backstage.errors, cleanup
        cleanup.enter_context(self._catching())
        self.puzzle = self.run(self.backstage.puzzle(ref))

    def run(self, steps: Steps[T], progress: Progress = float) -> T:
        def between(share: float | None) -> None:
            self._breathe(idle=share is None)
            if share is not None:
                progress(share)

        return carried_out(steps, between)

    def set_up(self, slide: Slide, view: str, options: Options, guess: str, progress: Progress) -> Subject:
        """Show the slide, and give the figure named `view`, or with no name the one that suits the format."""
        session, tally = self.session, self.session.tally
        specs = {spec.key: spec for spec in tabs_for(exhibit_of(self.puzzle))}
        if slide.view.tab not in specs:
            raise InputError(unknown("tab", slide.view.tab, specs))
        spec = specs[slide.view.tab]
        tallied = slide.view.tab not in UNTALLIED_TABS and view not in (STAGE, TRIALS)
        trials = slide.trials if tallied else 0
        session.appearance.choose(options.theme)
        pinned = slide.pinned if tallied else slide.pinned and replace(slide.pinned, trials=0)
        self.run(self.backstage.showing(replace(slide, trials=trials, pinned=pinned)))
        session.lab.set_guess(guess)
        window = self._window() if view == WINDOW else None
        replay = session.player.replay
        if replay and (slide.step or 0) > replay.end:
            raise InputError(
                f"Trial {slide.trial:,} has steps 0 to {replay.end:,}, and no step {slide.step:,}."
            )
        if not options.is_table:  # Refuse a format or a size before a long run, not after it.
            for early in subjects(window) if window else subjects_of(session, play_figures(session)):
                if early.figure.view == view:
                    early.check(options)
                    Sheet(early.figure, options)
        self._settle(
            lambda: progress(tally.trials / trials if trials else 0), _QUIET_SECONDS if window else 0
        )
        veiled = spec.tells and slide.veiled
        if window and (pages := getattr(window.tabs.currentWidget(), "pages", None)):
            check_page(slide.view.page, pages)
        offered = subjects(window) if window else subjects_of(session, [] if veiled else self._figures(spec))
        subject = _chosen(offered, view, spec.key, options, veiled)
        return subject._replace(slide=replace(subject.slide, trials=slide.trials, pinned=slide.pinned))

    def _figures(self, spec: TabSpec) -> list[Figure]:
        if spec.key in STAGED:
            return play_figures(self.session)
        if spec.figures is None:
            return []
        figures: list[Figure] = self.run(
            self.backstage.working_out(partial(spec.figures, Situation.of(self.session)))
        )
        return figures

    def _window(self) -> Window:
        from chancelab_gui.app.main_window import MainWindow

        window = MainWindow(self.session)
        self._cleanup.callback(window.deleteLater)
        self._cleanup.callback(window.hide)
        window.show()
        return window

    def save(self, subject: Subject, options: Options, path: Path, progress: Progress) -> None:
        self.run(saving(subject, options, path, self.session.lanes), progress)

    def _settle(self, meanwhile: Callable[[], object], quiet_seconds: float) -> None:
        quiet_from = time.monotonic()
        while not self.session.settled or time.monotonic() < quiet_from + quiet_seconds:
            self._breathe()
            if not self.session.settled:
                meanwhile()
                quiet_from = time.monotonic()

    def _breathe(self, idle: bool = True) -> None:
        if idle:
            time.sleep(_NAP_SECONDS)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.backstage.check()

    @contextmanager
    def _catching(self) -> Iterator[None]:
        """Qt swallows what is raised inside its slots, Ctrl-C included, so it is kept and raised outside."""
        on_main = threading.current_thread() is threading.main_thread()
        hook, sys.excepthook = sys.excepthook, lambda _, error, __: self._errors.append(error)
        handlers = {
            number: signal.signal(number, lambda *_: self._errors.insert(0, KeyboardInterrupt()))
            for number in (signal.SIGINT, signal.SIGTERM)
            if on_main
        }
        listener = qInstallMessageHandler(_pass_on)
        try:
            yield
        finally:
            qInstallMessageHandler(listener)
            sys.excepthook = hook
            for number, handler in handlers.items():
                signal.signal(number, handler)


def _pass_on(_: QtMsgType, __: object, message: str) -> None:
    """Qt's warnings, except those that only say that there is no real screen."""
    if not message.startswith("This plugin does not support"):
        print(message, file=sys.stderr)


def _chosen(offered: list[Subject], view: str, tab: str, options: Options, veiled: bool) -> Subject:
    by_view = {subject.figure.view: subject for subject in offered}
    if view in by_view:
        return by_view[view]
    if veiled:
        raise InputError("The answer is hidden, and this view would give it away. Add --reveal.")
    if view in COUNT_PICTURES and offered:
        others = ", ".join(by_view)
        raise InputError(
            f"This experiment is too large for '{view}', or of another shape. Choose from {others}."
        )
    if view == "table":
        raise InputError("Name the two measures of the table with --table ROWS COLUMNS.")
    if view not in ("", tab):
        raise InputError(unknown("view", view, [*by_view, WINDOW]))
    if not offered:
        raise InputError(
            f"The tab '{tab}' has no figure here. For a picture of it, use --view window --tab {tab}."
        )
    return next((subject for subject in offered if options.suffix in subject.suffixes), offered[0])


@contextmanager
def studio(ref: str, lanes: Lanes | None = None) -> Iterator[Studio]:
    """A `Studio` for a built-in puzzle or a puzzle file, with workers of its own unless it is lent some."""
    with ExitStack() as cleanup:
        cleanup.callback(QApplication.sendPostedEvents, None, QEvent.Type.DeferredDelete)
        yield Studio(ref, lanes or cleanup.enter_context(closing(Lanes())), cleanup)
