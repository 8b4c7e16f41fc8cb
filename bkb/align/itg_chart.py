"""The Viterbi chart of a bracketing inversion transduction grammar.

A singleton costs the same wherever it stands, so a parse is scored by what its couples gain over
leaving their words single. An item then needs only the target words from its first couple to its
last, and a source span keeps a beam of such items: time is cubic in the source length alone.
"""

import math
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, bundle, inner

INVERSION_COST = -math.log(0.8)
# Each source span has this item, in which all its words are singletons.
UNLINKED = 0
# The `split` of an item that is one couple. Both its `left` and its `right` are its number.
COUPLE = -1

_ROUNDING = 1e-9


class Couples(NamedTuple):
    spans: Array  # a row each: source start and stop, target start and stop
    gains: Array


@bundle
class Chart(NamedTuple):
    """Each array is indexed by a source span's start and stop, and then by item, best first."""

    sizes: Array
    items: Array  # target start and stop; the source's split; the items left and right of it
    gains: Array
    merits: Array  # the gain, less what the item's target words could gain elsewhere


def fill_chart(couples: Couples, allowed: Array, target_length: int, beam: int) -> Chart:
    """Find the best items of each source span for which `allowed[start, stop]` is true."""
    shape = (*allowed.shape, beam + 1)
    chart = Chart(
        np.zeros(allowed.shape, np.int64),
        np.empty((*shape, 5), np.int64),
        np.zeros(shape),
        np.full(shape, -np.inf),
    )
    _fill(chart, couples, allowed, np.empty(target_length + 1))
    return chart


@inner
def _fill(chart: Chart, couples: Couples, allowed: Array, forgone: Array) -> None:
    for width in range(1, len(allowed)):
        for start in range(len(allowed) - width):
            stop = start + width
            if not allowed[start, stop]:
                continue
            chart.sizes[start, stop] = 1
            # A start past every stop lets this item join any other, and changes no span.
            chart.items[start, stop, UNLINKED, 0] = len(forgone)
            chart.items[start, stop, UNLINKED, 1] = 0
            _sum_gains_outside(couples, start, stop, forgone)
            spans = couples.spans
            for couple in range(len(spans)):
                if spans[couple, 0] == start and spans[couple, 1] == stop:
                    item = (spans[couple, 2], spans[couple, 3], COUPLE, couple, couple)
                    _offer(chart, (start, stop), item, couples.gains[couple], forgone)
            for split in range(start + 1, stop):
                _join(chart, start, split, stop, forgone)


@inner
def _sum_gains_outside(couples: Couples, start: int, stop: int, forgone: Array) -> None:
    """Running totals of the most that each target word can gain with source words outside."""
    for word in range(len(forgone)):
        forgone[word] = 0
    spans = couples.spans
    for couple in range(len(spans)):
        if spans[couple, 1] <= start or spans[couple, 0] >= stop:
            share = couples.gains[couple] / (spans[couple, 3] - spans[couple, 2])
            for word in range(spans[couple, 2], spans[couple, 3]):
                forgone[word + 1] = max(forgone[word + 1], share)
    for word in range(1, len(forgone)):
        forgone[word] += forgone[word - 1]


@inner
def _join(chart: Chart, start: int, split: int, stop: int, forgone: Array) -> None:
    items = chart.items
    for left in range(chart.sizes[start, split]):
        left_start, left_stop = items[start, split, left, 0], items[start, split, left, 1]
        for right in range(left == UNLINKED, chart.sizes[split, stop]):
            right_start, right_stop = items[split, stop, right, 0], items[split, stop, right, 1]
            gain = chart.gains[start, split, left] + chart.gains[split, stop, right]
            if left_stop > right_start:
                if right_stop > left_start:
                    continue
                gain -= INVERSION_COST
            first, last = min(left_start, right_start), max(left_stop, right_stop)
            # Nearly every item ends here, so the test is made before the call.
            if gain - (forgone[last] - forgone[first]) > chart.merits[start, stop, -1] + _ROUNDING:
                _offer(chart, (start, stop), (first, last, split, left, right), gain, forgone)


@inner
def _offer(
    chart: Chart,
    span: tuple[int, int],
    item: tuple[int, int, int, int, int],
    gain: float,
    forgone: Array,
) -> None:
    """Insert by merit, pushing out an item with the same target span, or else the worst."""
    items, gains, merits = chart.items[span], chart.gains[span], chart.merits[span]
    merit = gain - (forgone[item[1]] - forgone[item[0]])
    place = 1
    while place < min(chart.sizes[span], len(merits) - 1):
        if items[place, 0] == item[0] and items[place, 1] == item[1]:
            break
        place += 1
    if merit <= merits[place] + _ROUNDING:
        return
    chart.sizes[span] = max(chart.sizes[span], place + 1)
    while place > 1 and merits[place - 1] < merit:
        gains[place], merits[place] = gains[place - 1], merits[place - 1]
        for column in range(len(item)):
            items[place, column] = items[place - 1, column]
        place -= 1
    gains[place], merits[place] = gain, merit
    for column in range(len(item)):
        items[place, column] = item[column]
