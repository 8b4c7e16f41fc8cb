"""The Viterbi chart of a bracketing inversion transduction grammar.

A singleton costs the same wherever it stands, so a parse is scored by what its couples gain over
leaving their words single. An item then needs only the target words from its first couple to its
last, and a source span keeps a beam of such items: time is cubic in the source length alone.
"""

import math
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, inner, kernel

INVERSION_COST = -math.log(0.8)
# Each source span has this item, in which all its words are singletons.
UNLINKED = 0
# The `split` of an item that is one couple. Both its `left` and its `right` are its number.
COUPLE = -1


class Couples(NamedTuple):
    spans: Array  # a row each: source start and stop, target start and stop
    gains: Array


class Chart(NamedTuple):
    """Each array is indexed by a source span's start and stop, and then by item."""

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
        np.zeros(shape),
    )
    _fill(chart, couples, allowed, np.empty(target_length + 1))
    return chart


@kernel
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
            _offer(chart, (start, stop), (first, last, split, left, right), gain, forgone)


@inner
def _offer(
    chart: Chart,
    span: tuple[int, int],
    item: tuple[int, int, int, int, int],
    gain: float,
    forgone: Array,
) -> None:
    """Put the item in a free place, or in that of a worse one with its target, or of the worst."""
    start, stop = span
    merit = gain - (forgone[item[1]] - forgone[item[0]])
    size = chart.sizes[start, stop]
    place = size if size < chart.gains.shape[2] else 1
    for other in range(1, size):
        same_start = chart.items[start, stop, other, 0] == item[0]
        if same_start and chart.items[start, stop, other, 1] == item[1]:
            place = other
            break
        if place < size and chart.merits[start, stop, other] < chart.merits[start, stop, place]:
            place = other
    if place == size:
        chart.sizes[start, stop] += 1
    elif merit <= chart.merits[start, stop, place]:
        return
    chart.gains[start, stop, place] = gain
    chart.merits[start, stop, place] = merit
    for column in range(len(item)):
        chart.items[start, stop, place, column] = item[column]
