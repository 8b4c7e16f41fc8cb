"""Learn a corpus's links: link each pair, again and again, by the counts of all the others.

Leaving the pair itself out stops a rare word from confirming its own mistakes.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from bkb.align.agreement import link_chances
from bkb.align.counts import Counts, count_pair, most_entries
from bkb.align.forms import Pair
from bkb.align.grids import THREADS, Corpus, grid_at, sentence_at, weight_of
from bkb.align.table import merged, rebuilt, room
from bkb.kernels import kernel

_FEWEST_SWEEPS, _MOST_SWEEPS = 3, 8
_CELLS_TO_SWEEP = 12_000_000  # a small corpus learns less in a sweep, and can afford more
_LEAST_ROOM = 4096


def train(corpus: Corpus, counts: Counts, progress: Callable[[float], None]) -> Counts:
    """Improve the grids in place, and return `counts` with theirs added."""
    cells = len(corpus.grids.cells)
    sweeps = min(max(_CELLS_TO_SWEEP // (cells + 1), _FEWEST_SWEEPS), _MOST_SWEEPS)
    with ThreadPoolExecutor(THREADS) as pool:
        for sweep in range(sweeps + 1):
            copies = list(pool.map(partial(_sweep, counts, sweep > 0), corpus.shares()))
            counts = Counts(
                merged(counts.words, [copy.words for copy in copies]),
                counts.jumps + sum(copy.jumps - counts.jumps for copy in copies),
                counts.total + sum(copy.total - counts.total for copy in copies),
            )
            progress(sweep / sweeps)
    return counts


def _sweep(before: Counts, is_counted: bool, share: Corpus) -> Counts:
    """A thread works on its own copy of the counts, so the other's timing cannot affect it."""
    words, jumps, total = before.words, before.jumps.copy(), before.total.copy()
    start, spare = 0, _LEAST_ROOM
    while True:
        spare = max(2 * spare, int(words.used[0]) // 2)
        words = rebuilt(words, spare)
        start = _link_pairs(share, Counts(words, jumps, total), start, is_counted)
        if start == len(share.grids.widths):
            return Counts(words, jumps, total)


@kernel
def _link_pairs(corpus: Corpus, counts: Counts, start: int, is_counted: bool) -> int:
    """Grids not counted yet are only counted. Returns where it stopped: early, if out of room."""
    for n in range(start, len(corpus.grids.widths)):
        grid = grid_at(corpus.grids, n)
        rows, columns = grid.shape
        if not rows:
            continue
        if room(counts.words) < most_entries(rows * columns, rows + columns):
            return n
        pair = Pair(sentence_at(corpus.source, n), sentence_at(corpus.target, n))
        if is_counted:
            count_pair(counts, pair, grid, -1)
            chances = link_chances(counts, pair)
            for i in range(rows):
                for j in range(columns):
                    grid[i, j] = weight_of(chances[i, j])
        count_pair(counts, pair, grid, 1)
    return len(corpus.grids.widths)
