"""The commands of the Ask menu, and those that change how the histogram is drawn."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow

from chancelab import Amount, Category
from chancelab.model.measures import Measure
from chancelab.model.regrouping import widths_for, with_width
from chancelab_gui.state.session import Session
from chancelab_gui.tabs.play import charts
from chancelab_gui.tabs.tab_list import BUILD, PLAY
from chancelab_gui.widgets.actions import Actions

_ZOOM = 1.6
_SWITCHES = {
    "counts": ("Counts Instead of Shar&es", ""),
    "dots": ("A Dot &for Each Trial", "D"),
    "percentiles": ("Percent&iles", ""),
    "normal": ("Normal Curve", ""),
}


class QuestionCommands(QObject):
    """The commands "ask" and "formula" bring up the Play tab. The bar in sight then takes the keyboard."""

    def __init__(self, window: QMainWindow, session: Session, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._session, self._actions, lab = window, session, actions, session.lab
        self._lab, add = lab, actions.add
        add("ask", ("Ask", 1), "&Ask Your Own Question", self._to_play, "Shift+A")
        add("formula", ("Ask", 1), "Type a &Formula", self._to_play, "F")
        add("clear-question", ("Ask", 1), "C&lear the Question", self._clear, "Shift+F")
        add("table", ("Ask", 2), "&Two Measures Together", self._show_table, "T", checkable=True)
        add("class", ("Ask", 2), "The Cla&ss’s Results…", self._enter_results, "K")
        for key, (text, keys) in _SWITCHES.items():
            add(key, ("View", 2), text, partial(self._switch, key), keys or (), checkable=True)
        add("wider", ("View", 4), "&Wider Bars", partial(self._widen, 1), "W")
        add("narrower", ("View", 4), "Narrower &Bars", partial(self._widen, -1), "Shift+W")
        add("zoom-in", ("View", 4), "&Zoom In", partial(self._zoom, 1 / _ZOOM), ("+", "="))
        add("zoom-out", ("View", 4), "Zoom O&ut", partial(self._zoom, _ZOOM), "-")
        add("usual-bars", ("View", 4), "&Reset the Bars and the Zoom", self._reset)
        for signal in (lab.view_changed, lab.solved):
            signal.connect(self._refresh)
        self._refresh()

    def _to_play(self) -> None:
        if self._lab.view.tab != BUILD.key:  # That has a question bar of its own.
            self._lab.set_view(tab=PLAY.key)

    def _clear(self) -> None:
        self._lab.ask(given="")

    def _switch(self, key: str, on: bool) -> None:
        self._lab.set_view(**{key: on})

    def _reset(self) -> None:
        self._lab.set_view(bar_width=0, zoom=())

    def _show_table(self, shown: bool) -> None:
        """It starts from the measure in the histogram, or for a category from two numbers."""
        lab = self._lab
        columns = lab.asked.measure(lab.measure)
        others: Sequence[Measure] = (
            [each for each in lab.puzzle.measures if each is not columns]
            or [each for each in lab.asked.measures if each is not columns]
            or [columns]
        )
        if isinstance(columns, Category):
            numbers = [each for each in lab.puzzle.measures if isinstance(each, Amount)]
            others, columns = (numbers[:1], numbers[1]) if numbers[1:] else (others, columns)
        rows = next((each for each in others[::-1] if type(each) is type(columns)), others[0])
        lab.set_view(table=(rows.name, columns.name) if shown else (), tab=PLAY.key)

    def _enter_results(self) -> None:
        from chancelab_gui.tabs.play.class_dialog import ClassDialog

        ClassDialog(self._window, self._session).open()

    def _other_width(self, steps: int) -> float | None:
        axis = charts.tallied_axis(self._session)
        if axis is None:
            return None
        widths = widths_for(axis)
        at = widths.index(with_width(axis, self._lab.view.bar_width).width) + steps
        return (
            None
            if not 0 <= at < len(widths)
            else 0
            if widths[at] == axis.width
            else float(f"{widths[at]:.12g}")
        )

    def _widen(self, steps: int) -> None:
        if (width := self._other_width(steps)) is not None:
            self._lab.set_view(bar_width=width)

    def _zoom(self, factor: float) -> None:
        self._lab.set_view(zoom=charts.zoomed(self._session, factor))

    def _refresh(self) -> None:
        lab, actions, view = self._lab, self._actions, self._lab.view
        is_number = isinstance(lab.asked.measure(lab.measure), Amount)
        for key in _SWITCHES:
            actions[key].setChecked(getattr(view, key))
        actions["table"].setChecked(lab.pair is not None)
        enabled = {
            "clear-question": bool(lab.inquiry),
            "table": lab.pair is not None or len(lab.asked.measures) > 1,
            "wider": self._other_width(1) is not None,
            "narrower": self._other_width(-1) is not None,
            "zoom-out": bool(view.zoom),
            "usual-bars": bool(view.zoom or view.bar_width),
            **dict.fromkeys(("percentiles", "normal", "zoom-in"), is_number),
        }
        for key, on in enabled.items():
            actions[key].setEnabled(on)
