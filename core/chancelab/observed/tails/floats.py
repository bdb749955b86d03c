"""The floats in which tails are worked out."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

SMALLEST = 1e-300
"""Any chance under this is given as this bound."""
