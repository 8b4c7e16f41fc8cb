"""From a pair's tokens and links to its synchronous SSTC."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bkb.align.itg import Biparse, Bracket, Couple, biparse, check_lengths, find_couples
from bkb.align.itg_singletons import attach_singletons
from bkb.align.links import Link
from bkb.structure.bracketing import bracket_trees
from bkb.structure.parser import can_parse, parse
from bkb.structure.projection import project
from bkb.structure.sstc import Sstc
from bkb.structure.synchronous import SpanPair, SynchronousSstc, reverse_links, synchronize
from bkb.text.languages import LanguagePair
from bkb.text.tokens import Token

# A link this likely stands even where no ITG could produce it, as in "ne ... pas".
SURE = 0.5


class LinkedPair(NamedTuple):
    languages: LanguagePair
    source: Sequence[Token]
    target: Sequence[Token]
    links: Sequence[Link]  # doubtful ones too: the biparse chooses among those
    entries: Sequence[Couple] = ()  # what a glossary vouches for

    def reversed(self) -> "LinkedPair":
        links = reverse_links(self.links)
        entries = [Couple(target, source, chance) for source, target, chance in self.entries]
        return LinkedPair(self.languages.reversed(), self.target, self.source, links, entries)

    def biparse(self, known: Collection[range] = ()) -> Biparse:
        couples = [*self.entries, *find_couples(self.links)]
        return biparse(couples, (len(self.source), len(self.target)), known)


class HeadCorrections(NamedTuple):
    """A translator's moves, in the order made: a word's position and its new head's, or ROOT."""

    source: Sequence[tuple[int, int]] = ()
    target: Sequence[tuple[int, int]] = ()


class Bracketing(NamedTuple):
    root: Bracket | None  # over both whole sentences, unless no words correspond
    links: list[Link]
    parallelism: float

    def spans(self) -> list[SpanPair]:
        """The brackets that no link leaves."""
        brackets = list(self.root.walk()) if self.root else []
        partners = {word: b.target for b in brackets if not b.children for word in b.source}
        strays = [link for link in self.links if link.target not in partners.get(link.source, ())]
        return [
            (source, target)
            for source, target, _, _ in brackets
            if not any((link.source in source) != (link.target in target) for link in strays)
        ]


class Analysis(NamedTuple):
    trees: SynchronousSstc
    parallelism: float  # from 0 to 1; low if the pair is not a translation

    def corrected(self, heads: HeadCorrections) -> "Analysis":
        """Apply corrected heads. Corrected links are simply analysed, with full confidence."""
        source, target = self.trees.source, self.trees.target
        for word, head in heads.source:
            source = source.with_head(word, head)
        for word, head in heads.target:
            target = target.with_head(word, head)
        return Analysis(SynchronousSstc(source, target, self.trees.links), self.parallelism)


def analyse(pair: LinkedPair, counts: Sequence[int]) -> Analysis:
    """Parse the English side if there is one and the parser is installed, or else use the ITG.

    `counts` says how common each token of the source is.
    """
    check_lengths(len(pair.source), len(pair.target))
    if can_parse(pair.languages.source):
        return analyse_from_tree(pair, parse(pair.source).tree)
    if can_parse(pair.languages.target):
        mirrored = analyse_from_tree(pair.reversed(), parse(pair.target).tree)
        return Analysis(mirrored.trees.reversed(), mirrored.parallelism)
    return analyse_from_links(pair, counts)


def analyse_from_tree(pair: LinkedPair, source: Sstc) -> Analysis:
    """Project the source's tree. Doubtful links count only where they agree with it."""
    parsed = pair.biparse(source.constituents())
    links = _chosen_links(pair.links, parsed)
    return Analysis(project(source, pair.target, links, pair.languages.target), parsed.parallelism)


def analyse_from_links(pair: LinkedPair, counts: Sequence[int]) -> Analysis:
    """Take both trees from a biparse."""
    root, links, parallelism = bracketing_of(pair)
    if root is None:
        return Analysis(synchronize(Sstc.flat(pair.source), Sstc.flat(pair.target), []), 0.0)
    source, target = bracket_trees(root, pair.source, pair.target, counts)
    return Analysis(synchronize(source, target, links), parallelism)


def bracketing_of(pair: LinkedPair) -> Bracketing:
    parsed = pair.biparse()
    root = parsed.root and attach_singletons(parsed.root, pair.source, pair.target, pair.languages)
    return Bracketing(root, _chosen_links(pair.links, parsed), parsed.parallelism)


def _chosen_links(links: Sequence[Link], parsed: Biparse) -> list[Link]:
    partners = {word: couple.target for couple in parsed.couples for word in couple.source}
    return [
        link
        for link in links
        if link.confidence >= SURE or link.target in partners.get(link.source, ())
    ]
