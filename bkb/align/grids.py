"""A corpus with a grid of link weights for each pair, and the first guess at them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.counts import CERTAIN, Pair
from bkb.align.forms import COLUMNS, STEM, Forms
from bkb.kernels import Bytes, Ints, inner, kernel

MAX_TOKENS = (
    250  # a side. Time grows with the product of the lengths, so longer pairs get no links.
)

_DIAGONAL = 2.0
_SHARP = 2.0
_DICE_PRIOR = 1.0
_FLOOR = 0.05


class Side(NamedTuple):
    words: Ints
    starts: Ints
    forms: Forms  # by word


class Corpus(NamedTuple):
    source: Side
    target: Side
    cells: Bytes  # the grids, end to end
    starts: NDArray[np.int64]  # of each pair's grid, which is empty if the pair is too long


def with_first_guess(source: Side, target: Side) -> Corpus:
    """Weigh each possible link by Dice's coefficient: how often the two stems share a pair."""
    lengths = np.diff(source.starts), np.diff(target.starts)
    sizes = np.multiply(*lengths, dtype=np.int64) * (np.maximum(*lengths) <= MAX_TOKENS)
    starts = np.append(0, np.cumsum(sizes))
    corpus = Corpus(source, target, np.zeros(starts[-1], np.uint8), starts)
    source_stems, target_stems = _stems(source), _stems(target)
    pairs = np.repeat(np.arange(len(sizes), dtype=np.int32), lengths[0])
    tokens = np.argsort(source_stems, kind="stable")
    tokens = tokens[sizes[pairs[tokens]] > 0]
    bounds = np.append(0, np.cumsum(np.bincount(source_stems[tokens])))
    _write_dice(
        corpus, _Postings(bounds, tokens, pairs[tokens]), target_stems, np.bincount(target_stems)
    )
    _compete(corpus)
    return corpus


@kernel
def pair_at(corpus: Corpus, n: int) -> Pair:
    return Pair(_sentence(corpus.source, n), _sentence(corpus.target, n))


@kernel
def grid_at(corpus: Corpus, n: int) -> Bytes:
    cells = corpus.cells[corpus.starts[n] : corpus.starts[n + 1]]
    rows = corpus.source.starts[n + 1] - corpus.source.starts[n] if len(cells) else 0
    return cells.reshape(rows, len(cells) // max(rows, 1))


@inner
def weight_of(chance: float) -> int:
    return int(chance * CERTAIN + 0.5) if chance >= _FLOOR else 0


class _Postings(NamedTuple):
    """Where each source stem occurs."""

    starts: NDArray[np.int64]
    tokens: NDArray[np.int64]
    pairs: Ints


def _stems(side: Side) -> Ints:
    return np.unique(side.forms[:, STEM], return_inverse=True)[1].astype(np.int32)[side.words]


@kernel
def _sentence(side: Side, n: int) -> Forms:
    start = side.starts[n]
    forms = np.empty((side.starts[n + 1] - start, COLUMNS), np.int64)
    for position in range(len(forms)):
        for column in range(COLUMNS):
            forms[position, column] = side.forms[side.words[start + position], column]
    return forms


@kernel
def _write_dice(
    corpus: Corpus, postings: _Postings, stems: Ints, frequency: NDArray[np.int64]
) -> None:
    shared = np.zeros(len(frequency), np.int32)
    last_pair = np.zeros(len(frequency), np.int32)
    starts = corpus.target.starts
    for stem in range(len(postings.starts) - 1):
        first, stop = postings.starts[stem], postings.starts[stem + 1]
        for posting in range(first, stop):
            n = postings.pairs[posting]
            for token in range(starts[n], starts[n + 1]):
                shared[stems[token]] += last_pair[stems[token]] != posting + 1
                last_pair[stems[token]] = posting + 1
        for posting in range(first, stop):
            n = postings.pairs[posting]
            row = postings.tokens[posting] - corpus.source.starts[n]
            cell = corpus.starts[n] + row * (starts[n + 1] - starts[n]) - starts[n]
            for token in range(starts[n], starts[n + 1]):
                other = stems[token]
                dice = (
                    2
                    * min(shared[other], frequency[other])
                    / (stop - first + frequency[other] + _DICE_PRIOR)
                )
                corpus.cells[cell + token] = 255 * np.sqrt(dice)
        for posting in range(first, stop):
            n = postings.pairs[posting]
            for token in range(starts[n], starts[n + 1]):
                shared[stems[token]] = 0


@kernel
def _compete(corpus: Corpus) -> None:
    """Share each word out among its candidates, favouring those at a like place in the sentence."""
    for n in range(len(corpus.starts) - 1):
        grid = grid_at(corpus, n)
        rows, columns = grid.shape
        scores = np.empty((rows, columns), np.float32)
        by_row, by_column = np.zeros(rows, np.float32), np.zeros(columns, np.float32)
        for i in range(rows):
            for j in range(columns):
                offset = abs((i + 0.5) / rows - (j + 0.5) / columns)
                scores[i, j] = ((grid[i, j] + 1.0) ** 2 / (1 + _DIAGONAL * offset)) ** _SHARP
                by_row[i] += scores[i, j]
                by_column[j] += scores[i, j]
        for i in range(rows):
            for j in range(columns):
                grid[i, j] = weight_of(scores[i, j] / np.sqrt(by_row[i] * by_column[j]))
