"""Subtree replacement: the closest examples are frames, and others fill in what differs."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import log

import numpy as np

from bkb.align.itg import PARALLEL
from bkb.rules.frames import Comparison, Frame
from bkb.rules.paraphrases import paraphrase_frames
from bkb.rules.rule import NOWHERE, Feature, Rule, RuleKind, Slot, Word
from bkb.rules.segment import Segment
from bkb.rules.trees import subtrees_of
from bkb.search.neighbours import recency
from bkb.store.corpus import Standing
from bkb.store.side import UNLINKED
from bkb.text.tokens import Kind

_MOST_READ = 32  # source tokens in a segment's frames, and again in its donors: trees take time
_LONGEST = 60  # tokens on either side of an example

# With so many pairs, fragments hold all that the trees of a less similar example would give.
_LARGE_BANK, _WORTH_A_TREE = 2000, 0.6

_RARE = 20  # links; fragments pool the examples of a commoner word, which beats choosing one
_TELLING = 0.8  # of the mean weight of a segment's words
_CLOSE = 0.45  # similarity
_LEAST_PARALLEL = 0.01
_GOOD_GUESS = 0.1  # how often a target still holds after a small change to its source


def subtree_rules(segment: Segment) -> Iterator[Rule]:
    is_large = len(segment.corpus) >= _LARGE_BANK
    if is_large and segment.neighbours.similarity.max(initial=0) < _WORTH_A_TREE:
        return
    closest, rare, seen = _closest(segment), _rare_words(segment), set()
    examples = list(closest)
    frames = chain(paraphrase_frames(segment, examples), _frames(segment, examples, set(rare)))
    for example, frame in frames:
        start, end, target = frame[:3]
        key = start, end, *(symbol if isinstance(symbol, Slot) else symbol[:2] for symbol in target)
        if key not in seen:
            seen.add(key)
            features = _features(segment, example, closest[example], frame, rare)
            yield Rule(RuleKind.SUBTREE, start, end, target, (example,), features)


def _frames(
    segment: Segment, examples: Sequence[int], rare: set[int]
) -> Iterator[tuple[int, Frame]]:
    """Whole examples leave slots, to which the subtrees of the donors are then fitted."""
    donors = list(_donors(segment, examples, rare))
    wholes = dict.fromkeys([*_within_budget(segment, examples), *donors])
    comparisons = {example: Comparison(segment, example) for example in wholes}
    vacancies: list[Slot] = []
    for example, comparison in comparisons.items():
        if frame := comparison.whole_frame():
            vacancies += frame.slots
            yield example, frame
    for donor in donors:
        yield from ((donor, frame) for frame in comparisons[donor].subtree_frames(rare, vacancies))


def _closest(segment: Segment) -> dict[int, float]:
    """The examples that may be given trees, with their similarities, the most similar first."""
    view, neighbours = segment.corpus.view, segment.neighbours
    examples = neighbours.examples
    sizes = [
        side.starts[examples + 1] - side.starts[examples] for side in (view.source, view.target)
    ]
    usable = (view.standings[examples] != Standing.TERM) & (np.maximum(*sizes) <= _LONGEST)
    return dict(zip(examples[usable].tolist(), neighbours.similarity[usable].tolist(), strict=True))


def _rare_words(segment: Segment) -> dict[int, int]:
    """The segment's words that are rare in the bank and beside its others, with their links."""
    columns = segment.tokens, segment.query.words.tolist(), segment.neighbours.weights.tolist()
    known = {
        word: (weight, links)
        for token, word, weight, links in zip(*columns, segment.link_counts, strict=True)
        if token.kind is Kind.WORD and links
    }
    least = _TELLING * sum(weight for weight, _ in known.values()) / max(len(known), 1)
    return {
        word: links for word, (weight, links) in known.items() if weight >= least and links <= _RARE
    }


def _within_budget(segment: Segment, examples: Sequence[int]) -> Iterator[int]:
    side, read = segment.corpus.source, 0
    for example in examples:
        places = side.places(example)
        size = places.stop - places.start
        if read and read + size > _MOST_READ:
            return
        yield example
        read += size


def _donors(segment: Segment, examples: Sequence[int], wanted: set[int]) -> Iterator[int]:
    """Each example that has a wanted word which the closer ones lack.

    A word is thus taken from the context most like the segment's, which chooses its sense.
    """
    side, read = segment.corpus.source, 0
    for example in examples:
        if not wanted:
            return
        words = side.view.words[side.places(example)].tolist()
        if not wanted.isdisjoint(words) and (not read or read + len(words) <= _MOST_READ):
            yield example
            wanted, read = wanted.difference(words), read + len(words)


def _features(
    segment: Segment, example: int, similarity: float, frame: Frame, rare: dict[int, int]
) -> dict[Feature, float]:
    side = segment.corpus.source
    links = side.view.low[side.places(example)].tolist()
    parallelism = max(subtrees_of(segment.knowledge, example).parallelism, _LEAST_PARALLEL)
    words = [symbol for symbol in frame.target if isinstance(symbol, Word)]
    trust = len(words) * log(min(parallelism / PARALLEL, 1)) + frame.guesses * log(_GOOD_GUESS)
    # This is one of its rarest word's examples, and the others may disagree.
    own = segment.query.words[list(frame.matched.values())].tolist()
    doubt = log(1 + min(rare.get(word, _RARE) for word in own))
    # Fragments weigh all examples of a plain phrase, and repairs those that are close.
    is_phrase = not frame.slots and frame.end - frame.start < len(segment)
    trust -= doubt * (similarity >= _CLOSE)
    return {
        Feature.FORWARD: trust - doubt,
        Feature.BACKWARD: trust - doubt * is_phrase,
        Feature.RARITY: 1.0,
        Feature.SIMILARITY: similarity * len(words),
        Feature.RECENCY: recency(segment.corpus.view, example),
        Feature.CONTEXT: frame.context,
        Feature.UNLINKED: sum(links[token] == UNLINKED for token in frame.matched),
        Feature.INSERTED: sum(word.source == NOWHERE for word in words),
    }
