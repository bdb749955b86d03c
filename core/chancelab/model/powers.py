"""The `**` of puzzle files. C's `pow` misses the nearest float for one square or root in a thousand.

Machine code multiplies or takes the root, which is right and far quicker. So plain Python does that too.
"""

import math
from typing import Any

LARGEST = 1e150


def power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int | float) and isinstance(exponent, int | float) and abs(base) < LARGEST:
        if exponent == 2 and (isinstance(base, float) or isinstance(exponent, float)):
            return (base * 1.0) * base
        if exponent == 0.5 and base > 0:
            return math.sqrt(base)
    return base**exponent
