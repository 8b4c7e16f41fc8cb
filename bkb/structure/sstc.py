"""The Structured String-Tree Correspondence: a string, a tree, and the words of each node.

A node's SNODE is its own words, and its STREE those of its whole subtree. Either may have gaps
("picks ... up"), and a phrase's node may have no words of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.text.tokens import Token

Words = frozenset[int]  # positions of tokens
NO_WORDS: Words = frozenset()
ROOT = -1  # the head of the node that has none


class Node(NamedTuple):
    snode: Words
    head: int  # the number of the node above, or ROOT
    category: str = ""  # a part of speech or a phrase label, where a parser gave one
    relation: str = ""  # to the head, likewise


@dataclass(frozen=True)
class Sstc:
    """Each token is in the SNODE of one node. Nodes are known by their numbers in `nodes`."""

    tokens: Sequence[Token]
    nodes: Sequence[Node]

    @classmethod
    def from_heads(cls, tokens: Sequence[Token], heads: Iterable[int]) -> "Sstc":
        """A node for each token, below that of the token at `heads[position]`."""
        return cls(tokens, [Node(frozenset([word]), head) for word, head in enumerate(heads)])

    @classmethod
    def flat(cls, tokens: Sequence[Token]) -> "Sstc":
        """The tree of a string about which nothing is known: all hangs on the first token."""
        return cls.from_heads(tokens, [0 if word else ROOT for word in range(len(tokens))])

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The nodes directly below each node, and below ROOT."""
        children: dict[int, list[int]] = {number: [] for number in range(ROOT, len(self.nodes))}
        for number, node in enumerate(self.nodes):
            children[node.head].append(number)
        return children

    @cached_property
    def top_down(self) -> list[int]:
        """Every node, level by level."""
        return self.below(ROOT)

    @cached_property
    def strees(self) -> list[Words]:
        strees = [node.snode for node in self.nodes]
        for number in reversed(self.top_down[1:]):
            strees[self.nodes[number].head] |= strees[number]
        return strees

    @cached_property
    def node_of(self) -> dict[int, int]:
        """The node that holds each word."""
        return {word: number for number, node in enumerate(self.nodes) for word in node.snode}

    def below(self, node: int) -> list[int]:
        """A node's descendants, level by level."""
        found = list(self.children[node])
        for number in found:
            found += self.children[number]
        return found

    def constituents(self) -> set[range]:
        """The STREEs that have no gap."""
        return {span for stree in self.strees if (span := as_range(stree))}

    def text(self, words: Words) -> str:
        """The words as they are spaced in the string, with an ellipsis for each gap."""
        return " … ".join(join_tokens(self.tokens[run.start : run.stop]) for run in runs(words))

    def merged(self, groups: Iterable[Words]) -> "Sstc":
        """Make one node of the nodes of each group of words, in the place of the highest.

        No two groups may touch the same node.
        """
        kept = list(range(len(self.nodes)))
        snodes = [node.snode for node in self.nodes]
        for group in groups:
            members = {self.node_of[word] for word in group}
            if len(members) > 1:
                highest = min(members, key=self.top_down.index)
                for member in members:
                    kept[member] = highest
                    snodes[highest] |= snodes[member]
        numbers = {old: new for new, old in enumerate(sorted(set(kept)))}
        if len(numbers) == len(self.nodes):
            return self
        heads = {old: numbers[highest] for old, highest in enumerate(kept)} | {ROOT: ROOT}
        nodes = [
            self.nodes[old]._replace(snode=snodes[old], head=heads[self.nodes[old].head])
            for old in numbers
        ]
        return Sstc(self.tokens, nodes)

    def with_head(self, word: int, head: int) -> "Sstc":
        """Move a word's node below that of the word `head`, or to the top if `head` is ROOT.

        The result is always a tree: a head that was below the node takes the node's old place.
        """
        if word not in self.node_of or (head not in self.node_of and head != ROOT):
            raise BkbError(f"Cannot hang word {word} on word {head}: the sentence is shorter.")
        moved, above = self.node_of[word], self.node_of.get(head, ROOT)
        if above in (moved, self.nodes[moved].head):
            return self
        heads = {moved: above}
        if above == ROOT:
            heads[self.top_down[0]] = moved
        elif above in self.below(moved):
            heads[above] = self.nodes[moved].head
        nodes = list(self.nodes)
        for number, new_head in heads.items():
            nodes[number] = nodes[number]._replace(head=new_head, relation="")
        return Sstc(self.tokens, nodes)

    def subtree(self, top: int) -> "Sstc":
        """The sub-SSTC below a node. Its words keep their positions in the whole string."""
        numbers = {old: new for new, old in enumerate(sorted([top, *self.below(top)]))}
        nodes = [self.nodes[old] for old in numbers]
        return Sstc(self.tokens, [n._replace(head=numbers.get(n.head, ROOT)) for n in nodes])


def runs(words: Iterable[int]) -> list[range]:
    """The stretches without gaps, in order."""
    found: list[range] = []
    for word in sorted(words):
        start = found.pop().start if found and found[-1].stop == word else word
        found.append(range(start, word + 1))
    return found


def as_range(words: Words) -> range | None:
    """The words as one stretch, if they are one."""
    if not words:
        return None
    span = range(min(words), max(words) + 1)
    return span if len(span) == len(words) else None


def intervals(words: Words) -> str:
    """The usual notation, which numbers the places between words: 1-2+4-5."""
    return "+".join(f"{run.start}-{run.stop}" for run in runs(words)) or "Ø"


def join_tokens(tokens: Sequence[Token]) -> str:
    """Neighbouring tokens, with a space wherever their text has any."""
    return "".join(
        " " * (place > 0 and token.start > tokens[place - 1].end) + token.text
        for place, token in enumerate(tokens)
    )
