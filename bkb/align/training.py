"""Learn a corpus's links: align each pair again and again by the counts of all the others."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from bkb.align.agreement import link_chances
from bkb.align.counts import Counts, count_pair, most_entries
from bkb.align.grids import MAX_TOKENS, Corpus, grid_at, pair_at, weight_of
from bkb.align.table import merged, rebuilt, room
from bkb.kernels import kernel

_THREADS = 2  # fixed, so that every machine gives the same links
SWEEPS = [1, 1, 2, 2, 2, 2]
_COUNT_ONLY = 0


def train(corpus: Corpus, counts: Counts, progress: Callable[[float], None]) -> Counts:
    """Improve the grids in place, and return `counts` with theirs added."""
    cuts = np.searchsorted(corpus.starts, np.linspace(0, corpus.starts[-1], _THREADS + 1))
    shares = [range(*cut) for cut in pairwise(cuts.tolist())]
    schedule = [_COUNT_ONLY, *SWEEPS]
    with ThreadPoolExecutor(_THREADS) as pool:
        for done, rounds in enumerate(schedule, 1):
            jobs = [pool.submit(_sweep, corpus, counts, share, rounds) for share in shares]
            copies = [job.result() for job in jobs]
            counts = Counts(
                merged(counts.words, [copy.words for copy in copies]),
                counts.jumps + sum(copy.jumps - counts.jumps for copy in copies),
                counts.total + sum(copy.total - counts.total for copy in copies),
            )
            progress(done / len(schedule))
    return counts


def _sweep(corpus: Corpus, counts: Counts, pairs: range, rounds: int) -> Counts:
    """Go through one thread's share, with its own copy of the counts."""
    counts = Counts(counts.words, counts.jumps.copy(), counts.total.copy())
    start, spare = pairs.start, 4096
    while True:
        spare = max(2 * spare, int(counts.words.used[0]) // 2)
        counts = counts._replace(words=rebuilt(counts.words, spare))
        start = _realign(corpus, counts, start, pairs.stop, rounds)
        if start == pairs.stop:
            return counts


@kernel
def _realign(corpus: Corpus, counts: Counts, start: int, stop: int, rounds: int) -> int:
    """Return where it stopped, which is early if the table is full."""
    for n in range(start, stop):
        grid = grid_at(corpus, n)
        rows, columns = grid.shape
        if not rows:
            continue
        if room(counts.words) < most_entries(rows, columns):
            return n
        pair = pair_at(corpus, n)
        if rounds != _COUNT_ONLY:
            count_pair(counts, pair, grid, np.int64(-1))
            chances = link_chances(counts, pair, rounds)
            for i in range(rows):
                for j in range(columns):
                    grid[i, j] = weight_of(chances[i, j])
        count_pair(counts, pair, grid, np.int64(1))
    return stop
