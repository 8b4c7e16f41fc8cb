"""Rules from a local model: the linked phrases of its translations of this very segment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import log

import numpy as np

from bkb.rules.rule import NOWHERE, Feature, Rule, RuleKind, Word
from bkb.rules.segment import Segment
from bkb.rules.table import Orientation, RuleTable, pack
from bkb.rules.temporary import TemporaryExample

Span = tuple[int, int]

_LONGEST, _LONGEST_DRAWN = 8, 3  # target words of a phrase
_MOST_UNLINKED = 2  # source tokens taken in on either side
_SIGHTINGS = 8  # as how many examples all the translations count, for the order of phrases


@dataclass
class _Tally:
    rule: tuple[Span, tuple[Word, ...]]
    share: float = 0
    entering: list[float] = field(default_factory=lambda: [0] * len(Orientation))
    leaving: list[float] = field(default_factory=lambda: [0] * len(Orientation))


def machine_rules(segment: Segment) -> RuleTable:
    tallies: dict[tuple[Span, tuple[int, ...]], _Tally] = {}
    for example in segment.temporary_examples:
        links = [word.source for word in example.words]
        linked = set(links)
        numbers = tuple(word.number for word in example.words)
        for span, (low, high) in set(_phrases(example, len(segment))):
            if (tally := tallies.get(key := (span, numbers[low:high]))) is None:
                tally = tallies[key] = _Tally((span, example.words[low:high]))
            tally.share += example.share
            before = next((link for link in reversed(links[:low]) if link != NOWHERE), -1)
            after = next((link for link in links[high:] if link != NOWHERE), len(segment))
            tally.entering[_orientation((before, before + 1), span, linked)] += example.share
            tally.leaving[_orientation(span, (after, after + 1), linked)] += example.share
    table = pack(_rule(*tally.rule, tally.share) for tally in tallies.values())
    for side in ("entering", "leaving") if tallies else ():
        table.rules[side] = _SIGHTINGS * np.array([getattr(t, side) for t in tallies.values()])
    return table


def _rule(span: Span, words: tuple[Word, ...], share: float) -> Rule:
    linked = [word.source for word in words if word.source != NOWHERE]
    features = {
        Feature.FORWARD: log(min(share, 1)),
        Feature.UNLINKED: span[1] - span[0] - len(set(linked)),
        Feature.INSERTED: len(words) - len(linked),
    }
    return Rule(RuleKind.MACHINE, *span, words, (), features)


def _phrases(example: TemporaryExample, length: int) -> Iterator[tuple[Span, Span]]:
    """Spans of the source and the target that no link leaves; and for a good example, the whole."""
    links = [word.source for word in example.words]
    if example.is_searched and links:
        yield (0, length), (0, len(links))
    linked = [link + 1 for link in links if link != NOWHERE]
    links_before = np.bincount(linked, minlength=length + 1).cumsum().tolist()
    for low in range(len(links)):
        own = list[int]()
        for high, link in enumerate(links[low:][: _longest(example)], low + 1):
            own += [link] * (link != NOWHERE)
            if own and links_before[max(own) + 1] - links_before[min(own)] == len(own):
                spans = _widened((min(own), max(own) + 1), links_before)
                yield from ((span, (low, high)) for span in spans)


def _longest(example: TemporaryExample) -> int:
    return _LONGEST if example.is_searched else _LONGEST_DRAWN


def _widened(span: Span, links_before: Sequence[int]) -> Iterator[Span]:
    """The span, and the span with unlinked tokens beside it."""
    starts = range(max(span[0] - _MOST_UNLINKED, 0), span[0] + 1)
    ends = range(span[1], min(span[1] + _MOST_UNLINKED + 1, len(links_before)))
    for start in (each for each in starts if links_before[each] == links_before[span[0]]):
        yield from ((start, end) for end in ends if links_before[end] == links_before[span[1]])


def _orientation(first: Span, second: Span, linked: set[int]) -> Orientation:
    """Unlinked tokens between two spans do not part them."""
    if is_straight := first[1] <= second[0]:
        between = range(first[1], second[0])
    else:
        between = range(second[1], first[0])
    if not linked.isdisjoint(between):
        return Orientation.LATER if is_straight else Orientation.EARLIER
    return Orientation.NEXT if is_straight else Orientation.PREVIOUS
