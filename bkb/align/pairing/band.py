"""The strip of the sentence-by-sentence grid that is searched, so that time grows linearly."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bkb.align.pairing.clues import Words
from bkb.kernels import Array

Point = tuple[int, int]  # so many source and target sentences

_MOST_ANCHOR_SENTENCES = 3


class Band(NamedTuple):
    """Row `i` has the columns from `first[i]`, in the cells `starts[i]` to `starts[i + 1]`."""

    first: Array
    starts: Array


def band_around(points: Sequence[Point], end: Point, width: int) -> Band:
    """The cells near the line from the origin through `points`, which ascend, to `end`."""
    rows, columns = np.array([(0, 0), *points, end]).T
    # The line may run along a row, so it is followed by steps, which never stand still.
    steps = np.arange(sum(end) + 1)
    line_rows = np.interp(steps, rows + columns, rows).round()
    line_columns = (steps - line_rows).astype(np.int64)
    every_row = np.arange(end[0] + 1)
    first = line_columns[np.searchsorted(line_rows, every_row - width)]
    last = line_columns[np.searchsorted(line_rows, every_row + width, side="right") - 1]
    first, last = np.maximum(first - width, 0), np.minimum(last + width, end[1])
    return Band(first, np.concatenate([[0], np.cumsum(last - first + 1)]))


def anchors(source: Sequence[Words], target: Sequence[Words]) -> list[Point]:
    """The longest chain of sentence pairs, in order, that share a rare word."""
    in_source, in_target = _rare_words(source), _rare_words(target)
    points = {
        point
        for word, rows in in_source.items()
        if len(rows) == len(in_target.get(word, ()))
        for point in zip(rows, in_target[word], strict=True)
    }
    return _longest_chain(sorted(points, key=lambda point: (point[0], -point[1])))


def _rare_words(sentences: Sequence[Words]) -> dict[str, list[int]]:
    places = defaultdict(list)
    for number, words in enumerate(sentences):
        for word in words:
            places[word].append(number)
    return {word: found for word, found in places.items() if len(found) <= _MOST_ANCHOR_SENTENCES}


def _longest_chain(points: Sequence[Point]) -> list[Point]:
    """Patience sorting: `ends[n]` is the lowest point that ends a chain of n + 1."""
    ends: list[Point] = []
    before: dict[Point, Point | None] = {}
    for point in points:
        length = bisect_left(ends, point[1], key=lambda end: end[1])
        before[point] = ends[length - 1] if length else None
        ends[length : length + 1] = [point]
    chain = ends[-1:]
    while chain and (previous := before[chain[-1]]):
        chain.append(previous)
    return chain[::-1]
