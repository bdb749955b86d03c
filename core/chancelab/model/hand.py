"""What `dice`, `shuffle` and `sample` give."""

from typing import Any

from numpy.typing import NDArray


def hand(items: NDArray[Any]) -> Any:
    return items
