"""Repairs: a close example as a frame, with a slot wherever the segment differs from it."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Indel

from bkb.rules.extraction import Span, project
from bkb.rules.rule import MAX_SLOTS, NOWHERE, Feature, Rule, RuleKind, Slot, Word
from bkb.rules.segment import Segment
from bkb.search.neighbours import recency
from bkb.store.corpus import Standing

_MOST_FRAMES = 6
_LEAST_SIMILARITY = 0.45
# How many matched tokens a difference may swallow on its left and right, to be cut out cleanly.
_WIDENINGS = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1), (1, 2), (2, 2)]


class _Difference(NamedTuple):
    new: Span  # in the segment
    old: Span  # in the example's source


def repair_rules(segment: Segment) -> Iterator[Rule]:
    neighbours, view = segment.neighbours, segment.corpus.view
    closest = neighbours.examples[:_MOST_FRAMES].tolist(), neighbours.similarity.tolist()
    for example, similarity in zip(*closest, strict=False):
        if similarity < _LEAST_SIMILARITY or view.standings[example] == Standing.TERM:
            continue
        if rule := repair_rule(segment, example, similarity):
            yield rule


def repair_rule(segment: Segment, example: int, similarity: float) -> Rule | None:
    target = _repaired(segment, example) or []
    if not (words := [symbol for symbol in target if isinstance(symbol, Word)]):
        return None
    features = {
        Feature.FORWARD: log(similarity),
        Feature.SIMILARITY: similarity * len(words),
        Feature.RECENCY: recency(segment.corpus.view, example),
        Feature.INSERTED: sum(word.source == NOWHERE for word in words),
    }
    return Rule(RuleKind.REPAIR, 0, len(segment), tuple(target), (example,), features)


def _repaired(segment: Segment, example: int) -> list[Word | Slot] | None:
    corpus = segment.corpus
    new = segment.query.words.tolist()
    old = corpus.source.view.words[corpus.source.places(example)].tolist()
    blocks = Indel.opcodes(new, old).as_matching_blocks()
    matched = {block.b + step: block.a + step for block in blocks for step in range(block.size)}
    cuts = _cuts(segment, example, _differences(matched, len(new), len(old)))
    if cuts is None or len(cuts) > MAX_SLOTS:
        return None
    target: list[Word | Slot] = list(segment.target_words(example, matched))
    for (low, high), span in sorted(cuts, reverse=True):
        target[low:high] = [Slot(*span)] if span[0] < span[1] else []
    return target


def _differences(matched: dict[int, int], new_length: int, old_length: int) -> list[_Difference]:
    differences, old_start, new_start = [], 0, 0
    for old, new in [*matched.items(), (old_length, new_length)]:
        if old > old_start or new > new_start:
            differences.append(_Difference((new_start, new), (old_start, old)))
        old_start, new_start = old + 1, new + 1
    return differences


def _cuts(
    segment: Segment, example: int, differences: list[_Difference]
) -> list[tuple[Span, Span]] | None:
    """The target span to take out for each difference, and the segment's span that replaces it."""
    view, cuts, done = segment.corpus.view, [], 0
    while differences:
        (new, old), *differences = differences
        room = (differences[0].new[0] if differences else len(segment)) - new[1]
        for left, right in _WIDENINGS:
            if left <= new[0] - done and right <= room:
                hole = project(view, example, (old[0] - left, old[1] + right))
                if hole[1]:
                    done = new[1] + right
                    cuts.append((hole, (new[0] - left, done)))
                    break
        else:
            if not differences:
                return None
            following = differences[0]
            differences[0] = _Difference((new[0], following.new[1]), (old[0], following.old[1]))
    return cuts
