"""Subtree replacement: the closest example is the frame, and others fill in what differs."""

from collections.abc import Iterator
from itertools import chain
from math import log

import numpy as np

from bkb.rules.frames import Comparison, Frame
from bkb.rules.paraphrases import paraphrase_frames
from bkb.rules.rule import NOWHERE, Feature, Rule, RuleKind, Slot, Word
from bkb.rules.segment import Segment
from bkb.rules.trees import subtrees_of
from bkb.search.neighbours import recency
from bkb.store.corpus import Standing
from bkb.store.side import UNLINKED
from bkb.store.vocabulary import UNKNOWN
from bkb.text.tokens import Kind

_MOST_READ = 30  # source tokens, in all the examples that a segment draws on
_TELLING = 0.8  # of the mean weight of a segment's words
_LONGEST = 60  # tokens on either side of an example
_PARALLEL = 0.5  # an example whose biparse explains less than this counts for less
_LEAST_PARALLEL = 0.01


def subtree_rules(segment: Segment) -> Iterator[Rule]:
    closest, seen = _closest(segment), set()
    examples = list(closest)
    for example, frame in chain(_frames(segment, examples), paraphrase_frames(segment, examples)):
        start, end, target, _ = frame
        if (start, end, target) not in seen:
            seen.add((start, end, target))
            features = _features(segment, example, closest[example], frame)
            yield Rule(RuleKind.SUBTREE, start, end, target, (example,), features)


def _frames(segment: Segment, examples: list[int]) -> Iterator[tuple[int, Frame]]:
    """Whole examples leave slots, to which the subtrees of all are then fitted."""
    telling = _telling_words(segment)
    covering = _covering(segment, examples, telling)
    comparisons = {example: Comparison(segment, example, telling) for example in covering}
    vacancies: list[Slot] = []
    for example, comparison in comparisons.items():
        if frame := comparison.whole_frame():
            vacancies += frame.slots
            yield example, frame
    for example, comparison in comparisons.items():
        yield from ((example, frame) for frame in comparison.subtree_frames(vacancies))


def _closest(segment: Segment) -> dict[int, float]:
    """The examples that may be given trees, with their similarities, the most similar first."""
    view, (examples, similarity, _, _) = segment.corpus.view, segment.neighbours
    sizes = [
        side.starts[examples + 1] - side.starts[examples] for side in (view.source, view.target)
    ]
    usable = (view.standings[examples] != Standing.TERM) & (np.maximum(*sizes) <= _LONGEST)
    return dict(zip(examples[usable].tolist(), similarity[usable].tolist(), strict=True))


def _telling_words(segment: Segment) -> set[int]:
    """The segment's words that are not far commoner than the others that the examples have."""
    columns = segment.tokens, segment.query.words.tolist(), segment.neighbours.weights.tolist()
    weights = {
        word: weight
        for token, word, weight in zip(*columns, strict=True)
        if token.kind is Kind.WORD and word != UNKNOWN
    }
    least = _TELLING * sum(weights.values()) / max(len(weights), 1)
    return {word for word, weight in weights.items() if weight >= least}


def _covering(segment: Segment, examples: list[int], wanted: set[int]) -> Iterator[int]:
    """The closest example, then each next one that has a wanted word which those before it lack.

    A word is thus taken from the context most like the segment's, which chooses its sense.
    """
    side, read = segment.corpus.source, 0
    for example in examples:
        words = side.view.words[side.places(example)].tolist()
        if not wanted or (read and read + len(words) > _MOST_READ):
            return
        if not wanted.isdisjoint(words):
            yield example
            wanted, read = wanted.difference(words), read + len(words)


def _features(
    segment: Segment, example: int, similarity: float, frame: Frame
) -> dict[Feature, float]:
    side = segment.corpus.source
    links = side.view.low[side.places(example)].tolist()
    parallelism = max(subtrees_of(segment.knowledge, example).parallelism, _LEAST_PARALLEL)
    words = [symbol for symbol in frame.target if isinstance(symbol, Word)]
    return {
        Feature.FORWARD: log(similarity) + len(words) * log(min(parallelism / _PARALLEL, 1)),
        Feature.RARITY: 1.0,
        Feature.SIMILARITY: similarity * (len(frame.matched) + len(frame.slots)),
        Feature.RECENCY: recency(segment.corpus.view, example),
        Feature.UNLINKED: sum(links[token] == UNLINKED for token in frame.matched),
        Feature.INSERTED: sum(word.source == NOWHERE for word in words),
    }
