"""Search results in the record's terms: examples with their origins, and spans of characters."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from bkb.align.links import Link
from bkb.search.concordance import Occurrence, Rendering
from bkb.store.corpus import Corpus
from bkb.store.decisions import Span
from bkb.store.examples import Example
from bkb.store.side import Side
from bkb.text.tokens import Token


class Match(NamedTuple):
    score: float  # percent
    example: Example


class Hit(NamedTuple):
    """An example that has a phrase, and where the phrase and its counterpart stand in it."""

    example: Example
    source: tuple[Span, ...]
    target: tuple[Span, ...]

    def reversed(self) -> "Hit":
        return Hit(self.example.reversed(), self.target, self.source)


class Translation(NamedTuple):
    """One way in which a phrase was translated."""

    text: str  # empty where it has no counterpart
    count: int  # type: ignore[assignment]
    hits: list[Hit]  # the newest few


class TermMatch(NamedTuple):
    source: Span
    terms: list[Example]  # the newest first


class WordLink(NamedTuple):
    source: Span
    target: Span
    confidence: float


def translation(
    corpus: Corpus, rendering: Rendering, examples: Mapping[int, Example], most: int
) -> Translation:
    shown = (each for each in rendering.occurrences[:most] if each.example in examples)
    hits = [_hit(corpus, each, examples[each.example]) for each in shown]
    return Translation(rendering.text, rendering.count, hits)


def word_links(
    links: Iterable[Link], source: Sequence[Token], target: Sequence[Token]
) -> list[WordLink]:
    return [
        WordLink(span_of(source[one : one + 1]), span_of(target[other : other + 1]), confidence)
        for one, other, confidence in links
    ]


def span_of(tokens: Sequence[Token]) -> Span:
    return tokens[0].start, tokens[-1].end


def _hit(corpus: Corpus, occurrence: Occurrence, example: Example) -> Hit:
    source = _spans(corpus.source, occurrence.example, occurrence.source)
    target = _spans(corpus.target, occurrence.example, occurrence.target)
    return Hit(example, source, target)


def _spans(side: Side, example: int, positions: Iterable[int]) -> tuple[Span, ...]:
    """One for each run of neighbouring tokens."""
    groups = groupby(enumerate(positions), lambda each: each[1] - each[0])
    runs = ([position for _, position in group] for _, group in groups)
    return tuple(side.span(example, range(run[0], run[-1] + 1)) for run in runs)
