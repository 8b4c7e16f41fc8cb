"""A corpus with a grid of link weights for each pair: one byte for each two words that may link."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.counts import CERTAIN
from bkb.align.forms import COLUMNS, Forms
from bkb.kernels import Bytes, Ints, bundle, inner, kernel

# On each side. Time grows with the product of the lengths, so longer pairs get no links.
MAX_TOKENS = 250

THREADS = 2  # on every machine, so that all of them give the same links

_LEAST_CHANCE = 0.05  # fainter links are not counted, which keeps the counts sparse


class Side(NamedTuple):
    words: Ints
    starts: Ints
    forms: Forms  # by word


class Grids(NamedTuple):
    """Each pair's grid, row by row, end to end. A pair that is too long has an empty one."""

    cells: Bytes
    starts: NDArray[np.int64]
    widths: Ints


@bundle
class Corpus(NamedTuple):
    source: Side
    target: Side
    grids: Grids

    def shares(self) -> list["Corpus"]:
        """A run of pairs for each thread. They write to the same cells as the whole."""
        source, target, (cells, starts, widths) = self
        return [
            Corpus(
                source._replace(starts=source.starts[first : stop + 1]),
                target._replace(starts=target.starts[first : stop + 1]),
                Grids(cells, starts[first : stop + 1], widths[first:stop]),
            )
            for first, stop in even_runs(starts)
        ]


def even_runs(starts: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Share out the stretches between `starts`, so that each thread gets as much of the length."""
    cuts = np.searchsorted(starts, np.linspace(0, starts[-1], THREADS + 1))
    return list(pairwise(cuts.tolist()))


def empty_grids(source: Side, target: Side) -> Grids:
    heights, widths = np.diff(source.starts), np.diff(target.starts)
    sizes = heights.astype(np.int64) * widths * (np.maximum(heights, widths) <= MAX_TOKENS)
    starts = np.append(0, np.cumsum(sizes))
    return Grids(np.zeros(starts[-1], np.uint8), starts, widths)


@kernel
def grid_at(grids: Grids, pair: int) -> Bytes:
    cells, width = grids.cells[grids.starts[pair] : grids.starts[pair + 1]], grids.widths[pair]
    return cells.reshape((len(cells) // max(width, 1), np.int64(width)))


@kernel
def sentence_at(side: Side, pair: int) -> Forms:
    start = side.starts[pair]
    forms = np.zeros((side.starts[pair + 1] - start, COLUMNS), np.int64)
    for position in range(len(forms)):
        for column in range(COLUMNS):
            forms[position, column] = side.forms[side.words[start + position], column]
    return forms


@inner
def weight_of(chance: float) -> int:
    return int(chance * CERTAIN + 0.5) if chance >= _LEAST_CHANCE else 0
