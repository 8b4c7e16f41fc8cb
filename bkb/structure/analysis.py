"""From a pair's tokens and links to its synchronous SSTC."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bkb.align.itg import Biparse, biparse, check_lengths, find_couples
from bkb.align.itg_singletons import attach_singletons
from bkb.align.links import Link
from bkb.structure.bracketing import bracket_trees
from bkb.structure.parser import can_parse, parse
from bkb.structure.projection import project
from bkb.structure.sstc import Sstc
from bkb.structure.synchronous import SynchronousSstc, reverse_links, synchronize
from bkb.text.languages import LanguagePair
from bkb.text.tokens import Token

# A link this likely stands even where no ITG could produce it, as in "ne ... pas".
SURE = 0.6


class LinkedPair(NamedTuple):
    languages: LanguagePair
    source: Sequence[Token]
    target: Sequence[Token]
    links: Sequence[Link]  # doubtful ones too: the biparse chooses among those

    def reversed(self) -> "LinkedPair":
        links = reverse_links(self.links)
        return LinkedPair(self.languages.reversed(), self.target, self.source, links)


class HeadCorrections(NamedTuple):
    """A translator's moves, in the order made: a word's position and its new head's, or ROOT."""

    source: Sequence[tuple[int, int]] = ()
    target: Sequence[tuple[int, int]] = ()


@dataclass(frozen=True, slots=True)
class Analysis:
    trees: SynchronousSstc
    parallelism: float  # from 0 to 1; low if the pair is not a translation

    def reversed(self) -> "Analysis":
        return Analysis(self.trees.reversed(), self.parallelism)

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
        return analyse_from_tree(pair.reversed(), parse(pair.target).tree).reversed()
    return analyse_from_links(pair, counts)


def analyse_from_tree(pair: LinkedPair, source: Sstc) -> Analysis:
    """Project the source's tree. Doubtful links count only where they agree with it."""
    lengths = len(pair.source), len(pair.target)
    parsed = biparse(find_couples(pair.links), lengths, source.constituents())
    links = _chosen_links(pair.links, parsed)
    return Analysis(project(source, pair.target, links, pair.languages.target), parsed.parallelism)


def analyse_from_links(pair: LinkedPair, counts: Sequence[int]) -> Analysis:
    """Take both trees from a biparse."""
    lengths = len(pair.source), len(pair.target)
    parsed = biparse(find_couples(pair.links), lengths)
    if parsed.root:
        root = attach_singletons(parsed.root, pair.source, pair.target, pair.languages)
        source, target = bracket_trees(root, pair.source, pair.target, counts)
    else:
        source, target = Sstc.flat(pair.source), Sstc.flat(pair.target)
    trees = synchronize(source, target, _chosen_links(pair.links, parsed))
    return Analysis(trees, parsed.parallelism)


def _chosen_links(links: Sequence[Link], parsed: Biparse) -> list[Link]:
    partners = {word: couple.target for couple in parsed.couples for word in couple.source}
    return [
        link
        for link in links
        if link.confidence >= SURE or link.target in partners.get(link.source, ())
    ]
