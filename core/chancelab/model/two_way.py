"""Two measures together: a cell for each pair of their bars."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chancelab.model.axis import Axis


@dataclass(frozen=True, eq=False)
class TwoWay:
    """`cells[row, column]` goes by the slots of the two `axes`, and holds trials or exact chances.

    `examples` has the first trial of each cell, or 0.
    """

    names: tuple[str, str]
    axes: tuple[Axis, Axis]
    cells: NDArray[Any]
    examples: NDArray[np.int64] | None = None

    def at(self, row: float, column: float) -> Any:
        """The cell that these two values fall into."""
        return self.cells[self.axes[0].slot(row), self.axes[1].slot(column)]
