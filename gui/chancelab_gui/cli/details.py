"""What `exact` and `run` add on request: the spread, a two-way table and a class's results."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chancelab import Experiment, InputError, Run, Unknown, tables, wording
from chancelab.model.law import Law
from chancelab.model.two_way import TwoWay
from chancelab.observed.comparing import compare
from chancelab.observed.reading import read_results
from chancelab.observed.results import Comparison, Observed, impossible
from chancelab.observed.sheet import read_file
from chancelab_gui.cli.output import print_table, say


def read_class(experiment: Experiment, path: str, named: Sequence[str]) -> tuple[Observed, str]:
    """The results of the measure `named`, or else of that asked about, and how they were read."""
    asked = experiment.rules.asked
    about = asked.formulas[asked.leading[0]].names if asked.leading else ()
    measure = experiment.measure(
        [*named, *(about if len(about) == 1 else ()), experiment.puzzle.histogram][0]
    )
    label = measure.label if isinstance(measure.label, str) else ""
    found = read_results(read_file(path), measure, label)
    if found.problems or not found.values:
        raise InputError(
            f"{path}, read for {measure.name}: {' '.join(found.problems) or 'It holds no results.'}"
        )
    is_sifted_here = asked.given is None or asked.given.names <= {measure.name}
    given = "" if is_sifted_here else experiment.inquiry.given
    return Observed(measure.name, found.values, found.counts, given), found.how


class Details:
    """Making one checks the options, so that a mistake does not wait for a long run."""

    def __init__(
        self,
        experiment: Experiment,
        histograms: Sequence[str],
        spread: bool,
        table: Sequence[str] | None,
        class_results: str | None,
    ) -> None:
        self._experiment, self._spread, self.pair = experiment, spread, experiment.pair(table or ())
        self._class = read_class(experiment, class_results, histograms) if class_results else None

    def _compared(self, observed: Observed, run: Run | None) -> tuple[Comparison | None, str]:
        experiment, name = self._experiment, observed.measure
        exact, axis, measure = experiment.solved(), experiment.axes[name], experiment.measure(name)
        law = Law.of(exact[name], axis) if name in exact else None
        seen = observed.under(experiment.rules.asked)
        never = impossible(seen.values.tolist() if seen else (), measure, axis, law)
        return compare(observed, measure, experiment.rules.asked, exact, law, run), never

    def fields(self, run: Run | None) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        if self.pair:
            axes, exact = (
                (self._experiment.axes[name] for name in self.pair),
                self._experiment.two_way(*self.pair),
            )
            fields["table"] = {
                "measures": self.pair,
                "labels": [list(map(axis.label, range(axis.bars + 2))) for axis in axes],
                "trials": run.two_way.cells if run and run.two_way else None,
                "exact": exact.cells.astype(float) if isinstance(exact, TwoWay) else None,
            }
        if self._class:
            found, never = self._compared(self._class[0], run)
            fields["class"] = {
                "read": self._class[1],
                "impossible": never,
                **(found._asdict() if found else {}),
            }
        return fields

    def print(self, run: Run | None) -> None:
        experiment = self._experiment
        if self._spread:
            _print(
                tables.spread_table(experiment, run),
                lambda number: wording.number(number, 5),
                "Spread",
                texts=2,
            )
        if run and run.two_way and run.kept:
            _print(tables.two_way_table(run.two_way, experiment.statement), "{:,}".format)
        if self.pair and isinstance(exact := experiment.two_way(*self.pair), Unknown):
            say()
            say(f"There is no exact table. {exact.reason}", "dim")
        elif self.pair and isinstance(exact, TwoWay):
            visible = np.where(exact.cells.astype(float) > 1e-9, exact.cells, 0)
            table = tables.two_way_table(
                TwoWay(exact.names, exact.axes, visible), experiment.statement, exact.cells
            )
            _print(table, lambda chance: wording.percent(round(chance, 13)), f"{table.title}: exact")
        if self._class:
            found, never = self._compared(self._class[0], run)
            say()
            say(f"{experiment.label(self._class[0].measure)}: {self._class[1]} {never}".strip(), "dim")
            say(
                f"Our class: {found.seen}. {found.verdict}".strip()
                if found
                else "None of them meets the condition."
            )


def _print(table: tables.Table, text: Any, title: str = "", texts: int = 1) -> None:
    rows = [
        ["" if cell is None else cell if isinstance(cell, str) else text(cell) for cell in row]
        for row in table.rows
    ]
    heads = [table.columns[0], *(head.partition(": ")[2] or head for head in table.columns[1:])]
    if rows:
        print_table(heads, rows, title or table.title, right=range(texts, len(heads)))
