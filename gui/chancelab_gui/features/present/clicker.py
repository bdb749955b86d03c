"""Two keys that carry a whole lesson."""

import math

from PySide6.QtCore import QObject, Signal

from chancelab.lessons import Slide
from chancelab_gui.features.lessons.document import Document
from chancelab_gui.features.lessons.slide_opener import SlideOpener
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.tab_list import EXPLAIN, PLAY, tabs_for
from chancelab_gui.window.tab_host import TabHost

TRIALS = 100_000
"""How many trials a press gives to an empty tally."""

_SHORT = 12


def stops(end: int) -> list[int]:
    """Where presses rest in a trial: at every step of a short one, else at its opening, middle and close."""
    if end <= _SHORT:
        return list(range(end + 1))
    return [0, 1, 2, 2 + (end - 3) // 3, 2 + 2 * (end - 3) // 3, end - 1, end]


def _same_experiment(one: Slide, other: Slide) -> bool:
    return (one.puzzle, one.params, one.inquiry) == (other.puzzle, other.params, other.inquiry)


class Clicker(QObject):
    """Forward goes through the trial, the run, the answer and the pages, and then to the next experiment.

    Where only the exact answer is hidden, it first asks for the class's guess.
    """

    guessing = Signal()

    def __init__(self, session: Session, tabs: TabHost, document: Document, opener: SlideOpener) -> None:
        super().__init__(tabs)
        self._session, self._tabs, self._document, self._opener = session, tabs, document, opener
        self._lab, self._player, self._tally = session.lab, session.player, session.tally
        self._left: dict[Slide, tuple[Slide, str]] = {}
        self._revealed: tuple[bool, bool] | None = None
        self._has_asked = False
        document.opened.connect(self._forget)
        self._lab.restarted.connect(self._forget_reveal)

    def forward(self) -> None:
        if "loader" in self._session.lanes.busy():
            return
        in_play = self._lab.view.tab == PLAY.key
        if self._ask_guess() or (self._lab.shows_trial and self._step()):
            return
        if self._keeps_secret() or not ((in_play and self._run()) or self._reveal() or self._turn(1)):
            self._go_on()

    def back(self) -> None:
        in_play = self._lab.view.tab == PLAY.key
        hides = in_play or bool(self._document.slides)  # With no lesson, the way back leads to Play first.
        if self._lab.shows_trial and not in_play and self._step_back():
            return
        if not (self._turn(-1) or (hides and self._hide()) or (in_play and self._step_back())):
            self._go_back()

    def _ask_guess(self) -> bool:
        lab = self._lab
        is_fresh = lab.view.tab == PLAY.key and not (self._tally.counted or self._player.resting_position)
        if self._has_asked or lab.guess or not (lab.exact_hidden and is_fresh):
            return False
        self._has_asked = True
        self.guessing.emit()
        return True

    def _step(self) -> bool:
        player = self._player
        if player.loading:
            return player.resting_position != math.inf  # Too soon to know where the next stop is.
        if player.replay is None or player.resting_position >= player.replay.end:
            if player.replay and not player.at_end:
                player.seek(player.replay.end)
            return False
        player.repeating = False
        player.seek(next(at for at in stops(player.replay.end) if at > player.resting_position) - 1)
        player.step()
        return True

    def _step_back(self) -> bool:
        player, slide = self._player, self._opener.on_show
        if player.replay is None:
            return False
        first = 0 if slide is None or slide.trial != player.trial else slide.step
        if first is None or player.resting_position <= first:
            return False
        player.seek(max(first, *(at for at in stops(player.replay.end) if at < player.resting_position)))
        return True

    def _run(self) -> bool:
        """The trial just watched may be in the tally, which still counts as empty."""
        tally, notice = self._tally, self._session.notices.current
        if notice and notice.is_error:  # Rules that fail must not hold up the lesson.
            return False
        if tally.running and tally.paced:
            tally.run_to(max(tally.trials, min(tally.goal, 10 * TRIALS)), long_run=False)
        elif tally.goal <= 1:
            tally.run_to(TRIALS, paced=not self._lab.hidden, long_run=not self._lab.hidden)
        else:
            return False
        return True

    def _keeps_secret(self) -> bool:
        """Whether the next experiment carries on with the same hidden question."""
        slide, following = self._opener.on_show, self._document.following
        return bool(
            self._lab.veiled
            and slide
            and following
            and following.veiled
            and _same_experiment(slide, following)
        )

    def _reveal(self) -> bool:
        if not self._lab.veiled:
            return False
        self._revealed = self._lab.hidden, self._lab.exact_hidden
        self._lab.set_hidden(False)
        return True

    def _hide(self) -> bool:
        slide, guess = self._opener.on_show, self._lab.guess
        veil = (slide.hidden, slide.exact_hidden) if slide else self._revealed
        if self._lab.veiled or not (veil and any(veil)):
            return False
        self._lab.set_hidden(*veil)
        self._lab.set_guess(guess)
        return True

    def _turn(self, steps: int) -> bool:
        """An experiment's pages run from its own to the one before the next experiment's."""
        lab, slide, following = self._lab, self._opener.on_show, self._document.following
        if lab.view.tab != EXPLAIN.key or lab.veiled:
            return False
        first, last = 1, getattr(self._tabs.tab(EXPLAIN.key), "page_count", 0)
        if not last:
            return steps > 0 and "explain" in self._session.lanes.busy()
        page = min(lab.view.page, last) + steps
        if slide and slide.view.tab == EXPLAIN.key:
            first = slide.view.page
            shared = following and following.view.tab == EXPLAIN.key and _same_experiment(slide, following)
            if following and shared and following.view.page > first:
                last = min(last, following.view.page - 1)
        if page > last if steps > 0 else page < first:
            return False
        lab.set_view(page=page)
        return True

    def _go_on(self) -> None:
        lab, document, slide = self._lab, self._document, self._opener.on_show
        if document.following:
            guess = lab.guess if self._keeps_secret() else ""
            if slide:
                self._left[slide] = self._session.capture(), lab.guess
            self._opener.go(document.index + 1)
            lab.set_guess(guess)
        elif not document.slides and lab.view.tab == PLAY.key and EXPLAIN in tabs_for(lab.exhibit):
            lab.set_view(tab=EXPLAIN.key, page=1)
        else:
            words = "That is the end of the lesson." if document.slides else "That is the end."
            self._session.notices.confirm(words)

    def _go_back(self) -> None:
        """The experiment before returns as it was left, so that a press too many is undone by one press."""
        document = self._document
        if document.index > 0:
            document.select(document.index - 1)
            slide = document.slides[document.index]
            state, guess = self._left.pop(slide, (slide, ""))
            self._opener.show(state, lambda: self._lab.set_guess(guess))
        elif not document.slides:
            self._lab.set_view(tab=PLAY.key)

    def _forget(self) -> None:
        self._left.clear()

    def _forget_reveal(self) -> None:
        self._revealed, self._has_asked = None, False
