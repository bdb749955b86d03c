"""Keeps only the nodes that one result depends on. Whatever is kept runs just as it does in the whole."""

from collections.abc import Iterable

from chancelab.runners.count.merging.graph import Kind, Node


def needed(nodes: list[Node], wanted: Iterable[str], also: Iterable[Node] = ()) -> set[Node]:
    """The nodes behind the variables `wanted` at the end, and behind the nodes `also`."""
    kept = {node for node in nodes if node.keep}.union(also)
    live = {node: frozenset(wanted if node.kind is Kind.END else ()) for node in nodes}
    changed = True
    while changed:
        changed = False
        for node in reversed(nodes):
            after = (
                live[node] if node.kind is Kind.END else frozenset().union(*map(live.__getitem__, node.next))
            )
            if not (after.isdisjoint(node.writes) and after.isdisjoint(node.changes)):
                kept.add(node)
            now = node.reads | (after - node.writes) if node in kept else after
            if not now <= live[node]:
                live[node], changed = live[node] | now, True
        if not changed and (forks := _forks(nodes, kept)):
            kept |= forks
            changed = True
    return kept


def next_kept(nodes: list[Node], kept: set[Node]) -> dict[Node, frozenset[Node]]:
    """For each node, the kept ones that play can come to first from there."""
    first = {node: frozenset([node] if node in kept else ()) for node in nodes}
    changed = True
    while changed:
        changed = False
        for node in reversed(nodes):
            if node not in kept:
                now = frozenset().union(*map(first.__getitem__, node.next))
                if now != first[node]:
                    first[node], changed = now, True
    return first


def _forks(nodes: list[Node], kept: set[Node]) -> set[Node]:
    """Branches that decide which kept node comes next."""
    first = next_kept(nodes, kept)
    return {node for node in nodes if len(first[node]) > 1 and any(len(first[way]) == 1 for way in node.next)}


def sliced(nodes: list[Node], kept: set[Node]) -> dict[Node, Node]:
    """For each node, the copy of the kept node at which play goes on from there."""
    copies = {node: node.copy() for node in kept}
    onward = {node: copies[next(iter(first))] for node, first in next_kept(nodes, kept).items()}
    for copy in copies.values():
        copy.next = [onward[way] for way in copy.next]
    return onward
