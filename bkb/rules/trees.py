"""The examples' trees, made when a segment first retrieves them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from bkb.align.itg import Couple, crosses
from bkb.align.links import Link
from bkb.rules.knowledge import Knowledge
from bkb.rules.terms import terms_in
from bkb.search.query import Query
from bkb.store.corpus import linked_count
from bkb.store.counts import ANY
from bkb.structure.analysis import Analysis, HeadCorrections, LinkedPair, analyse, bracketing_of
from bkb.structure.parser import can_parse
from bkb.structure.sstc import ROOT
from bkb.structure.synchronous import SpanPair
from bkb.text.tokens import Token

_MOST_KEPT = 1024


@dataclass(frozen=True, slots=True)
class Subtrees:
    """What rules need of an example's synchronous SSTC."""

    targets: dict[range, range]  # of each subtree without a gap, the smallest first
    swaps: list[range]  # two neighbouring words that change places
    parallelism: float

    @classmethod
    def of(cls, spans: Iterable[SpanPair], links: Iterable[Link], parallelism: float) -> "Subtrees":
        cells = dict.fromkeys(link[:2] for link in links)
        swaps = [range(word, word + 2) for word, other in cells if (word + 1, other - 1) in cells]
        targets = dict(sorted(spans, key=lambda pair: (len(pair[0]), len(pair[1]))))
        return cls(targets, swaps, parallelism)

    def whole_subtrees(self, span: range) -> range:
        """Stretch a source span over each subtree that it cuts into."""
        if len(span) > 1 and span not in self.targets:
            for subtree in self.targets:
                if len(subtree) > 1 and crosses(span, subtree):
                    span = range(min(span.start, subtree.start), max(span.stop, subtree.stop))
        return span

    def around(self, span: range) -> range | None:
        """The smallest subtree that holds a span and more."""
        size = max(len(span), 1)
        for subtree in self.targets:
            if len(subtree) > size and subtree.start <= span.start and span.stop <= subtree.stop:
                return subtree
        return None


def subtrees_of(knowledge: Knowledge, example: int) -> Subtrees:
    return knowledge.derived(_cache)(example)


def analyse_pair(knowledge: Knowledge, source: str, target: str, links: Sequence[Link]) -> Analysis:
    """Any pair's trees, helped by the bank's glossary and counts, with any corrected heads."""
    corpus = knowledge.corpus
    ours, theirs = Query(corpus.source, source), Query(corpus.target, target)
    couples = list(_glossary_couples(knowledge, ours, theirs, links))
    pair = LinkedPair(corpus.languages, ours.tokens, theirs.tokens, links, couples)
    view = corpus.view
    analysis = analyse(pair, [linked_count(view, word, ANY) for word in ours.words.tolist()])
    if correction := knowledge.correction(source, target):
        heads = correction.source_heads, correction.target_heads
        return analysis.corrected(HeadCorrections(*map(_moves, heads, (pair.source, pair.target))))
    return analysis


def _cache(knowledge: Knowledge) -> Callable[[int], Subtrees]:
    return lru_cache(_MOST_KEPT)(partial(_subtrees, knowledge))


def _subtrees(knowledge: Knowledge, example: int) -> Subtrees:
    corpus, links = knowledge.corpus, knowledge.corpus.links(example)
    sides = corpus.source, corpus.target
    source, target = (Query(side, side.text(example)) for side in sides)
    if any(map(can_parse, corpus.languages)) or knowledge.correction(source.text, target.text):
        trees, parallelism = analyse_pair(knowledge, source.text, target.text, links)
        return Subtrees.of(trees.spans(), trees.links, parallelism)
    # Heads would only be read off the brackets, so the brackets themselves serve, at half the cost.
    couples = list(_glossary_couples(knowledge, source, target, links))
    ours, theirs = (side.tokens(example) for side in sides)
    bracketing = bracketing_of(LinkedPair(corpus.languages, ours, theirs, links, couples))
    return Subtrees.of(bracketing.spans(), bracketing.links, bracketing.parallelism)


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


def _moves(
    heads: Sequence[tuple[int, int | None]], tokens: Sequence[Token]
) -> list[tuple[int, int]]:
    """One side's corrected heads, by token position in place of character offset."""
    at: dict[int | None, int] = {token.start: number for number, token in enumerate(tokens)}
    at[None] = ROOT
    return [(at[word], at[head]) for word, head in heads if word in at and head in at]
