"""Fit an example's subtrees to a segment, cutting out the smaller ones in which they differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bkb.align.itg_singletons import is_punctuation
from bkb.rules.extraction import project
from bkb.rules.rule import MAX_SLOTS, Slot, Word
from bkb.rules.segment import Segment
from bkb.rules.trees import subtrees_of
from bkb.store.side import UNLINKED
from bkb.text.tokens import Kind

_MOST_DRIFT = 8  # how many tokens longer or shorter than a subtree its replacement may be
_MOST_SWALLOWED = 2  # tokens in common that a replaced subtree may take with it

Matched = dict[int, int]  # from the example's tokens to the segment's


class Run(NamedTuple):
    """Tokens that the example and the segment have in common."""

    old: range  # in the example
    shift: int  # to the same tokens in the segment


class Frame(NamedTuple):
    start: int  # in the segment
    end: int
    target: tuple[Word | Slot, ...]
    matched: Matched
    context: int  # on how many sides the example goes on as the segment does
    guesses: int  # differences that no other example's words make good

    @property
    def slots(self) -> list[Slot]:
        return [symbol for symbol in self.target if isinstance(symbol, Slot)]


class Comparison:
    """An example beside a segment."""

    def __init__(self, segment: Segment, example: int) -> None:
        self._segment, self._example, self._view = segment, example, segment.corpus.view
        self._subtrees = subtrees_of(segment.knowledge, example)
        side, places = self._view.source, segment.corpus.source.places(example)
        self._old = side.words[places].tolist()
        self._is_sign = side.kind_of[side.words[places]] == Kind.SIGN.value
        self._is_linked = side.low[places] != UNLINKED
        # A frame needs one of these, or it would say nothing.
        self._anchors = set(np.flatnonzero(self._is_linked & ~self._is_sign).tolist())
        self._new = segment.query.words.tolist()
        self._whole = range(len(self._old))
        self._runs = common_runs(self._new, self._old, segment.neighbours.weights.tolist())

    def whole_frame(self) -> Frame | None:
        matched = self._match(self._whole)
        return self._fit(self._whole, matched, Slot(0, len(self._segment)), self._anchors)

    def subtree_frames(self, wanted: set[int], vacancies: Sequence[Slot]) -> Iterator[Frame]:
        """Fit each subtree that has a wanted word: word for word, and to any slot it falls in."""
        anchors = {token for token in self._anchors if self._old[token] in wanted}
        for part in self._parts(anchors):
            matched = self._match(part)
            spots = [new for old, new in matched.items() if old in anchors]
            places = [
                slot for slot in vacancies if any(slot.start <= at < slot.end for at in spots)
            ]
            for place in dict.fromkeys([self._word_for_word(part, matched), *places]):
                if frame := self._fit(part, matched, place, anchors):
                    yield frame

    def _parts(self, anchors: set[int]) -> Iterator[range]:
        subtrees, runs = self._subtrees, (run.old for run in self._runs)
        clause = self._whole[:-1] if self._is_sign[-1] else self._whole
        for part in dict.fromkeys([*subtrees.targets, clause, *subtrees.swaps, *runs]):
            is_wanted = not anchors.isdisjoint(part) and (part == clause or part != self._whole)
            if is_wanted and subtrees.whole_subtrees(part) == part:
                yield part

    def _match(self, part: range) -> Matched:
        """Take the most telling run in the part, then each other one that keeps the order."""
        taken: list[Run] = []
        for old, shift in self._runs:
            if old.start < part.stop and part.start < old.stop:
                run = Run(range(max(old.start, part.start), min(old.stop, part.stop)), shift)
                if all(_in_order(run, other) for other in taken):
                    taken.append(run)
        return dict(sorted((token, token + shift) for old, shift in taken for token in old))

    def _word_for_word(self, part: range, matched: Matched) -> Slot:
        first, last = min(matched), max(matched)
        start, end = matched[first] - first + part.start, matched[last] - last + part.stop
        return Slot(max(start, 0), min(end, len(self._segment)))

    def _fit(self, part: range, matched: Matched, place: Slot, anchors: set[int]) -> Frame | None:
        """Give up matched tokens, but not all anchors, until the differences are subtrees."""
        matched = {old: new for old, new in matched.items() if place.start <= new < place.end}
        while not anchors.isdisjoint(matched):
            differences = _differences(part, matched, place)
            lost = {token for old, new in differences for token in self._hole(old, new, part)}
            if not lost.issubset(part):
                break
            if lost.isdisjoint(matched):
                return self._frame(part, matched, differences)
            matched = {old: new for old, new in matched.items() if old not in lost}
        return None

    def _hole(self, old: range, new: Slot, part: range) -> range:
        """What to cut out for a difference.

        Word for word, the frame's order holds. Otherwise a small subtree goes whole, since only
        another example can tell how its new words are ordered.
        """
        around = self._subtrees.around(old) or part
        is_small = len(around) <= min(len(old) + _MOST_SWALLOWED, len(part) - 1)
        is_phrase = len(old) > 1 and old in self._subtrees.targets
        if is_small and not is_phrase and new.end - new.start > len(old):
            return around
        for stop in old.stop, min(old.stop + 1, part.stop):
            hole = self._subtrees.whole_subtrees(range(old.start, stop))
            if hole and self._target(hole):
                return hole
        return around

    def _target(self, span: range) -> range:
        return self._subtrees.targets.get(span) or self._linked_target(span)

    def _linked_target(self, span: range) -> range:
        return range(*project(self._view, self._example, (span.start, span.stop)))

    def _frame(
        self, part: range, matched: Matched, differences: Sequence[tuple[range, Slot]]
    ) -> Frame | None:
        edges = [min(matched.values()), max(matched.values()) + 1]
        edges += [edge for _, slot in differences for edge in slot]
        start, end = min(edges), max(edges)
        before = self._old[: part.start][-1:] == self._new[:start][-1:]
        after = self._old[part.stop :][:1] == self._new[end:][:1]
        # An article or a particle that answers to nothing in the part belongs to its old context.
        is_bare = not (before and after) and self._is_linked[part.start] & self._is_linked[part[-1]]
        span = self._linked_target(part) if is_bare else self._target(part)
        target = self._with_slots(span, matched, differences)
        tokens = self._segment.tokens
        guesses = sum(all(map(is_punctuation, tokens[slice(*new)])) for _, new in differences)
        frame = Frame(start, end, target, matched, before + after, guesses)
        return frame if len(frame.slots) <= min(MAX_SLOTS, len(target) - 1) else None

    def _with_slots(
        self, span: range, matched: Matched, differences: Sequence[tuple[range, Slot]]
    ) -> tuple[Word | Slot, ...]:
        """A span of the example's target; nothing, if a difference cannot be cut out of it."""
        holes = [(self._target(old), slot) for old, slot in differences]
        words = self._segment.target_words(self._example, matched)
        target: list[Word | Slot] = []
        done = 0
        for hole, slot in sorted(holes, key=lambda each: each[0].start):
            if not hole or hole.start < done or hole.stop <= span.start or hole.start >= span.stop:
                return ()
            target += words[max(done, span.start) : hole.start] + [slot] * (slot.start < slot.end)
            done = hole.stop
        return (*target, *words[max(done, span.start) : span.stop])


def common_runs(new: Sequence[int], old: Sequence[int], weights: Sequence[float]) -> list[Run]:
    """Every longest stretch that is in both, those with the greatest `weights` in `new` first."""
    places = defaultdict(list)
    for at, word in enumerate(new):
        places[word].append(at)
    found = []
    for start, word in enumerate(old):
        for at in places.get(word, ()):
            if start and at and old[start - 1] == new[at - 1]:
                continue
            size, most = 1, min(len(old) - start, len(new) - at)
            while size < most and old[start + size] == new[at + size]:
                size += 1
            found.append((-sum(weights[at : at + size]), abs(at - start), start, size, at))
    return [Run(range(start, start + size), at - start) for _, _, start, size, at in sorted(found)]


def _in_order(one: Run, other: Run) -> bool:
    first, second = (one, other) if one.old.start < other.old.start else (other, one)
    old_gap = second.old.start - first.old.stop
    growth = second.shift - first.shift
    return old_gap >= 0 and old_gap + growth >= 0 and abs(growth) <= _MOST_DRIFT


def _differences(part: range, matched: Matched, place: Slot) -> list[tuple[range, Slot]]:
    """What the segment has beyond a matched end of the part is no difference: it is joined on."""
    pairs = list(matched.items())
    if part.start not in matched:
        pairs.insert(0, (part.start - 1, place.start - 1))
    if part[-1] not in matched:
        pairs.append((part.stop, place.end))
    return [
        (range(old + 1, next_old), Slot(new + 1, next_new))
        for (old, new), (next_old, next_new) in pairwise(pairs)
        if next_old > old + 1 or next_new > new + 1
    ]
