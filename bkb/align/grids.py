"""A corpus with a grid of link weights for each pair: one byte for each two words that may link."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.counts import CERTAIN
from bkb.align.forms import COLUMNS, Forms
from bkb.kernels import Bytes, Ints, inner, kernel

# On each side. Time grows with the product of the lengths, so longer pairs get no links.
MAX_TOKENS = 250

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
