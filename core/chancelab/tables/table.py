"""A table of plain values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from chancelab.model.displayed import Tabular

Cell: TypeAlias = str | int | float | bool | None


def cell(value: Any) -> Cell:
    """`value` as a plain number or as text. A number that is not finite leaves the cell empty."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Fraction):
        value = int(value) if value.denominator == 1 else float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, str | int) else str(value)


@dataclass(frozen=True)
class Table(Tabular):
    """Rows may be given with any numbers, and are kept as tuples of `Cell`s."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "columns", tuple(self.columns))
        object.__setattr__(self, "rows", tuple(tuple(map(cell, row)) for row in self.rows))
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("Every row needs one cell for each column.")

    def column(self, name: str) -> list[Cell]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def trimmed(self) -> "Table":
        """Without the columns that are empty in every row."""
        used = [i for i in range(len(self.columns)) if any(row[i] not in (None, "") for row in self.rows)]
        if not used:
            return self
        return Table(
            self.title, [self.columns[i] for i in used], [[row[i] for i in used] for row in self.rows]
        )
