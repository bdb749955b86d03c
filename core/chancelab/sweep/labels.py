"""One label for a measure whose words change along a sweep."""

import re
from collections import defaultdict
from collections.abc import Sequence

_NUMBER = re.compile(r"(−?\d+(?:[.,/]\d+)*)")
_PLURAL = re.compile(r"e?s?\b")


def common_label(labels: Sequence[str]) -> str:
    """A letter stands for each number that changes, as in "Caught on move n". Empty if that will not do."""
    alike: dict[str, list[list[str]]] = defaultdict(list)
    for label in dict.fromkeys(labels):
        alike[_PLURAL.sub("", _NUMBER.sub("#", label))].append(_NUMBER.split(label))
    split = max(alike.values(), key=len, default=[])
    if len(split) < min(len(alike), 2):
        return ""
    letters, words = iter("nkm"), []
    for index, parts in enumerate(zip(*split, strict=False)):
        if index % 2 and len(set(parts)) > 1:
            letter = next(letters, "n")
            words.append("x" if letter == "n" and any("." in part for part in parts) else letter)
        else:
            words.append(max(parts, key=len))
    return "".join(words)
