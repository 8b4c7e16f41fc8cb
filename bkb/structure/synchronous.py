"""A synchronous SSTC: the trees of a sentence and its translation, and what corresponds in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bkb.align.links import Link
from bkb.structure.sstc import NO_WORDS, ROOT, Sstc, Words, as_range

SpanPair = tuple[range, range]  # in the source and in the target


class Correspondence(NamedTuple):
    """Words that translate each other. One side is empty for words that have no translation."""

    source: Words
    target: Words


class NodePair(NamedTuple):
    source: int
    target: int


@dataclass(frozen=True)
class SynchronousSstc:
    source: Sstc
    target: Sstc
    links: Sequence[Link]

    @cached_property
    def linked_nodes(self) -> list[NodePair]:
        """The nodes whose own words correspond. A node is in one pair at most."""
        source, target = self.source.node_of, self.target.node_of
        return sorted({NodePair(source[link.source], target[link.target]) for link in self.links})

    @cached_property
    def linked_subtrees(self) -> list[NodePair]:
        """The nodes whose subtrees correspond: neither has a link that leaves the other."""
        sources = _by_links_below(self.source, [pair.source for pair in self.linked_nodes])
        targets = _by_links_below(self.target, [pair.target for pair in self.linked_nodes])
        # Unlinked words can put several nodes over the same links: "to him" and "him" are "lui".
        return [
            NodePair(ours[min(level, len(ours) - 1)], theirs[min(level, len(theirs) - 1)])
            for links, ours in sources.items()
            if (theirs := targets.get(links))
            for level in range(max(len(ours), len(theirs)))
        ]

    def snode_index(self) -> list[Correspondence]:
        """Every node's own words with their counterpart, which may be empty."""
        ours, theirs = self.source.nodes, self.target.nodes
        index = [Correspondence(ours[s].snode, theirs[t].snode) for s, t in self.linked_nodes]
        sources, targets = {pair.source for pair in index}, {pair.target for pair in index}
        index += [Correspondence(n.snode, NO_WORDS) for n in ours if n.snode not in sources]
        index += [Correspondence(NO_WORDS, n.snode) for n in theirs if n.snode not in targets]
        return sorted(filter(any, index), key=_reading_order)

    def stree_index(self) -> list[Correspondence]:
        ours, theirs = self.source.strees, self.target.strees
        index = {Correspondence(ours[s], theirs[t]) for s, t in self.linked_subtrees}
        return sorted(index, key=_reading_order)

    def spans(self) -> list[SpanPair]:
        """The subtrees that correspond, where neither has a gap."""
        spans = ((as_range(source), as_range(target)) for source, target in self.stree_index())
        return [(source, target) for source, target in spans if source and target]

    def phrases(self) -> list[Correspondence]:
        """The word links extended along dependencies: each takes the unlinked words around it."""
        ours = _with_unlinked(self.source, [pair.source for pair in self.linked_nodes])
        theirs = _with_unlinked(self.target, [pair.target for pair in self.linked_nodes])
        return sorted(map(Correspondence, ours, theirs), key=_reading_order)

    def parts(self) -> list["SynchronousSstc"]:
        """The sub-synchronous SSTCs, one for each pair of subtrees that correspond."""
        return [
            SynchronousSstc(
                self.source.subtree(source),
                self.target.subtree(target),
                [link for link in self.links if link.source in self.source.strees[source]],
            )
            for source, target in self.linked_subtrees
        ]

    def reversed(self) -> "SynchronousSstc":
        return SynchronousSstc(self.target, self.source, reverse_links(self.links))


def synchronize(source: Sstc, target: Sstc, links: Sequence[Link]) -> SynchronousSstc:
    """Join two trees. Words that share a translation become one node, however far apart."""
    groups = group_links(links, source, target)
    return SynchronousSstc(
        source.merged(group.source for group in groups),
        target.merged(group.target for group in groups),
        links,
    )


def group_links(links: Iterable[Link], source: Sstc, target: Sstc) -> list[Correspondence]:
    """The smallest correspondences of whole nodes that no link leaves."""
    of_source: dict[int, Correspondence] = {}
    of_target: dict[int, Correspondence] = {}
    for link in links:
        ours = source.nodes[source.node_of[link.source]].snode
        theirs = target.nodes[target.node_of[link.target]].snode
        for met in filter(None, [of_source.get(link.source), of_target.get(link.target)]):
            ours, theirs = ours | met.source, theirs | met.target
        group = Correspondence(ours, theirs)
        of_source.update(dict.fromkeys(ours, group))
        of_target.update(dict.fromkeys(theirs, group))
    return list(dict.fromkeys(of_source.values()))


def reverse_links(links: Iterable[Link]) -> list[Link]:
    return sorted(Link(target, source, confidence) for source, target, confidence in links)


def _by_links_below(tree: Sstc, linked: Sequence[int]) -> dict[int, list[int]]:
    """Nodes from the bottom up, grouped by the bit set of the `linked` nodes in their subtrees."""
    below = [0] * len(tree.nodes)
    for bit, number in enumerate(linked):
        below[number] = 1 << bit
    groups = defaultdict(list)
    for number in reversed(tree.top_down):
        if below[number]:
            groups[below[number]].append(number)
            if (head := tree.nodes[number].head) != ROOT:
                below[head] |= below[number]
    return groups


def _with_unlinked(tree: Sstc, linked: Sequence[int]) -> list[Words]:
    """The words of each `linked` node, and of the unlinked nodes that belong to it.

    An unlinked node belongs to its dependent if only one has links, as a preposition does to its
    noun, and else to its head.
    """
    owners = {number: number for number in linked}
    for number in reversed(tree.top_down):
        owned = [owners[child] for child in tree.children[number] if child in owners]
        if number not in owners and owned:
            owners[number] = owned[0] if len(owned) == 1 else ROOT
    phrases: dict[int, Words] = defaultdict(frozenset)
    for number in tree.top_down:
        if owners.get(number, ROOT) == ROOT:
            owners[number] = owners.get(tree.nodes[number].head, ROOT)
        phrases[owners[number]] |= tree.nodes[number].snode
    return [phrases[number] for number in linked]


def _reading_order(pair: Correspondence) -> tuple[bool, int, int, int]:
    words = pair.source or pair.target
    return not pair.source, min(words), -len(words), -len(pair.target)
