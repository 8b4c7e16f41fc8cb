"""The examples' trees, made when a segment first retrieves them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bkb.align.itg import Couple, crosses
from bkb.align.links import Link
from bkb.kernels import Ints, inner
from bkb.rules.knowledge import Knowledge
from bkb.rules.terms import terms_in
from bkb.search.query import Query
from bkb.store.suffixes import narrow
from bkb.structure.analysis import Analysis, LinkedPair, analyse
from bkb.structure.sstc import as_range

_MOST_KEPT = 4096


@dataclass(frozen=True, slots=True)
class Subtrees:
    """What rules need of an example's synchronous SSTC."""

    targets: dict[range, range]  # of each subtree and bracket without a gap, the smallest first
    swaps: list[range]  # two neighbouring words that change places
    parallelism: float

    def whole_subtrees(self, span: range) -> range:
        """Stretch a source span over each subtree that it cuts into."""
        for subtree in () if span in self.targets else self.targets:
            if crosses(span, subtree):
                span = range(min(span.start, subtree.start), max(span.stop, subtree.stop))
        return span

    def around(self, span: range) -> range | None:
        """The smallest subtree that holds a span and more."""
        larger = (subtree for subtree in self.targets if len(subtree) > max(len(span), 1))
        return next((s for s in larger if s.start <= span.start and span.stop <= s.stop), None)


def subtrees_of(knowledge: Knowledge, example: int) -> Subtrees:
    return knowledge.derived(_cache)(example)


def analyse_pair(knowledge: Knowledge, source: str, target: str, links: Sequence[Link]) -> Analysis:
    """Any pair's trees, helped by the bank's glossary and its counts of words."""
    corpus, view = knowledge.corpus, knowledge.corpus.source.view
    ours, theirs = Query(corpus.source, source), Query(corpus.target, target)
    counts = np.empty_like(ours.words)
    _count(view.words, view.suffixes, ours.words, counts)
    entries = list(_glossary_couples(knowledge, ours, theirs, links))
    pair = LinkedPair(corpus.languages, ours.tokens, theirs.tokens, links, entries)
    return analyse(pair, counts.tolist())


def _cache(knowledge: Knowledge) -> Callable[[int], Subtrees]:
    return lru_cache(_MOST_KEPT)(lambda example: _subtrees(knowledge, example))


def _subtrees(knowledge: Knowledge, example: int) -> Subtrees:
    corpus = knowledge.corpus
    texts = corpus.source.text(example), corpus.target.text(example)
    analysis = analyse_pair(knowledge, *texts, corpus.links(example))
    cells = {link[:2] for link in analysis.trees.links}
    swaps = [
        range(word, word + 2) for word, other in sorted(cells) if (word + 1, other - 1) in cells
    ]
    return Subtrees(_span_pairs(analysis), swaps, analysis.parallelism)


def _glossary_couples(
    knowledge: Knowledge, source: Query, target: Query, links: Sequence[Link]
) -> Iterator[Couple]:
    """Each term and its translation, in any inflection, where at least one link joins the two."""
    side = knowledge.corpus.target
    for start, end, term in terms_in(knowledge, source):
        stems = side.view.stem_of[side.view.words[side.places(term)]].tolist()
        linked = {link.target for link in links if start <= link.source < end}
        for first in sorted({word - offset for word in linked for offset in range(len(stems))}):
            if first >= 0 and target.stems[first : first + len(stems)].tolist() == stems:
                yield Couple(range(start, end), range(first, first + len(stems)), 1.0)


def _span_pairs(analysis: Analysis) -> dict[range, range]:
    trees = analysis.trees
    strees = ((trees.source.strees[s], trees.target.strees[t]) for s, t in trees.linked_subtrees)
    pairs = [(as_range(source), as_range(target)) for source, target in strees]
    pairs += [
        (source, target)
        for source, target, children, _ in analysis.brackets
        if children
        and all((link.source in source) == (link.target in target) for link in trees.links)
    ]
    whole = [(source, target) for source, target in pairs if source and target]
    return dict(sorted(whole, key=lambda pair: (len(pair[0]), len(pair[1]))))


@inner
def _count(text: Ints, suffixes: Ints, words: Ints, counts: Ints) -> None:
    for index, word in enumerate(words):
        low, high = narrow(text, suffixes, (0, len(suffixes)), 0, word)
        counts[index] = high - low
