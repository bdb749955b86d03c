"""Finds puzzles by what the user types."""

from collections.abc import Iterable

from chancelab.model.puzzle import Entry


def matching(entries: Iterable[Entry], query: str) -> list[Entry]:
    """The entries that have every word of `query` in their title, id, source, number or tags."""

    def matches(entry: Entry, word: str) -> bool:
        if word.lstrip("a").isdigit() and entry.number:
            return word == entry.number.casefold()
        return word in " ".join([entry.title, entry.id, entry.group, *entry.tags]).casefold()

    return [entry for entry in entries if all(matches(entry, word) for word in query.casefold().split())]
