"""Short mentions of what was read, for labels and accounts."""

from collections.abc import Sequence

from chancelab.wording import listed


def excerpt(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"


def some_of(items: Sequence[str], most: int = 12) -> str:
    return listed(items if len(items) <= most + 1 else [*items[:most], f"{len(items) - most:,} more"])
