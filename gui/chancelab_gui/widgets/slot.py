"""A named place in a layout, which others may put widgets in."""

from itertools import pairwise

from PySide6.QtWidgets import QBoxLayout, QWidget


class Slot:
    """Its owner lays out `layout`. Tab meets what is added in order, right after the widget `after`."""

    def __init__(self, layout: QBoxLayout, after: QWidget | None = None) -> None:
        self.layout, self._chain = layout, [after] if after else []

    def add(self, widget: QWidget) -> None:
        self.layout.addWidget(widget)
        if self._chain:
            self._chain.append(widget)
            for before, later in pairwise(self._chain):
                QWidget.setTabOrder(before, later)
