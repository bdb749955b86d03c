"""The commands of the Trial, Run and View menus."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMainWindow

from chancelab.parsing import parse_trial, parse_trials
from chancelab_gui.state.appearance import SYSTEM
from chancelab_gui.state.player import END
from chancelab_gui.state.session import Session
from chancelab_gui.widgets.actions import Actions
from chancelab_gui.widgets.prompt import Prompt

_THEMES = {SYSTEM: "Theme of the &Desktop", "light": "&Light Theme", "dark": "Dar&k Theme"}
_OF_TRIALS = ("previous-trial", "go-to", "repeat")
"""These mean nothing in a game that the user plays."""


class Commands(QObject):
    def __init__(self, window: QMainWindow, session: Session, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._session, self._actions = window, session, actions
        self._add_trial_commands()
        self._add_run_commands()
        self._add_view_commands()
        lab = session.lab
        for signal in (
            lab.view_changed,
            lab.tracing_changed,
            session.tally.changed,
            session.player.changed,
            session.appearance.changed,
        ):
            signal.connect(self._refresh)
        self._refresh()

    def _add_trial_commands(self) -> None:
        add, player = self._actions.add, self._session.player
        before = set(self._actions)
        add("play", ("Trial", 1), "&Play or Pause", player.toggle, "Space")
        add("step", ("Trial", 1), "&Step", player.step, "Right")
        add("step-back", ("Trial", 1), "Step &Back", player.step_back, "Left")
        add("start", ("Trial", 1), "Go to the S&tart", partial(player.seek, 0), "Home")
        add("end", ("Trial", 1), "Skip to the &Result", partial(player.seek, END), "End")
        add("next-trial", ("Trial", 2), "&Next Trial", player.next_trial, "N")
        add("previous-trial", ("Trial", 2), "Pre&vious Trial", player.previous_trial, "Shift+N")
        add("go-to", ("Trial", 2), "&Go to Trial…", self._ask_trial, "G")
        add("repeat", ("Trial", 2), "Play Trial &After Trial", player.set_repeating, "A", checkable=True)
        add("faster", ("Trial", 3), "&Faster", partial(player.change_speed, 1), "]")
        add("slower", ("Trial", 3), "S&lower", partial(player.change_speed, -1), "[")
        self._on_stage = set(self._actions) - before

    def _add_run_commands(self) -> None:
        add, session = self._actions.add, self._session
        tally, lab = session.tally, session.lab
        add("run", ("Run", 1), "&Run or Pause", tally.toggle, "R")
        add("full-speed", ("Run", 1), "Run at &Full Speed", tally.full_speed, "Shift+R")
        add("exactly", ("Run", 1), "Run E&xactly…", self._ask_trials, "X")
        add("add-1", ("Run", 2), "Add &One Trial and Watch It", session.player.add_one, "1")
        add("add-10", ("Run", 2), "Add &Ten Trials", partial(tally.add, 10), "2")
        add("add-1000", ("Run", 2), "Add a T&housand Trials", partial(tally.add, 1000), "3")
        add("reset", ("Run", 3), "R&eset the Tally", session.reset, "0")
        add("new-seed", ("Run", 3), "New &Seed", lab.new_seed, "S")
        add("defaults", ("Run", 3), "Restore the &Default Parameters", session.restore_defaults)

    def _add_view_commands(self) -> None:
        add, lab, appearance = self._actions.add, self._session.lab, self._session.appearance
        add("log", ("View", 2), "Lo&g Scale", lambda on: lab.set_view(log=on), "L", checkable=True)
        add(
            "cumulative",
            ("View", 2),
            "&Cumulative",
            lambda on: lab.set_view(cumulative=on),
            "C",
            checkable=True,
        )
        add("pin", ("View", 2), "&Pin This Result as a Ghost", self._pin, "P", checkable=True)
        add("hide", ("View", 3), "&Hide the Answer", lab.set_hidden, "H", checkable=True)
        add(
            "hide-exact",
            ("View", 3),
            "Hide Only the E&xact Answer",
            partial(lab.set_hidden, False),
            "Shift+H",
            checkable=True,
        )
        themes = QActionGroup(self)
        for name, text in _THEMES.items():
            choose = partial(self._choose_theme, name)
            themes.addAction(add(f"theme-{name}", ("View", 8), text, choose, checkable=True))
        add("reduced-motion", ("View", 9), "Reduce &Motion", appearance.reduce_motion, checkable=True)

    def _choose_theme(self, name: str, _: bool = True) -> None:
        self._session.appearance.choose(name)

    def _pin(self, pinned: bool) -> None:
        if pinned:
            self._session.lab.pin(self._session.tally.run)
        else:
            self._session.lab.unpin()

    def _ask_trial(self) -> None:
        player = self._session.player
        question = "Which trial? Any number will do, counted or not."
        Prompt(
            self._window, "Go to trial", question, lambda text: player.show(parse_trial(text)), verb="Replay"
        ).open()

    def _ask_trials(self) -> None:
        tally = self._session.tally
        question = "How many trials in all? For example 5000 or 1e6."
        Prompt(
            self._window, "Run exactly", question, lambda text: tally.run_to(parse_trials(text)), verb="Run"
        ).open()

    def _refresh(self) -> None:
        session, actions = self._session, self._actions
        lab = session.lab
        checked = {
            "repeat": session.player.repeating,
            "log": lab.view.log,
            "cumulative": lab.view.cumulative,
            "pin": lab.pinned is not None,
            "hide": lab.hidden,
            "hide-exact": lab.exact_hidden,
            f"theme-{session.appearance.choice}": True,
            "reduced-motion": session.appearance.reduced_motion,
        }
        for key, on in checked.items():
            actions[key].setChecked(on)
        for key in self._on_stage:  # Other tabs have their own use for the arrow keys.
            actions[key].setEnabled(lab.shows_trial and not (lab.is_playing and key in _OF_TRIALS))
        for count in (1, 10, 1000):
            is_busy = lab.is_playing or (session.tally.long_run and session.tally.running)
            actions[f"add-{count}"].setEnabled(not is_busy)
