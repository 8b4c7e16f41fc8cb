"""The first guess at a corpus's links, from Dice's coefficient: how often stems share a pair."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.forms import STEM
from bkb.align.grids import THREADS, Corpus, Grids, Side, empty_grids, even_runs, grid_at, weight_of
from bkb.align.table import Table, count_of, key_of
from bkb.kernels import Bytes, Ints, inner, kernel
from bkb.text.languages import LanguagePair

_STEPS = 255  # a cell holds the square root of a coefficient, in this many steps
_SHARPNESS = 3  # scores are raised to this power, so the best candidates take nearly all
_IN_GLOSSARY = 3  # settles it where several words always occur together

# Languages that put a noun before its modifiers, and so turn "steam vent" round to "lubang wap".
_NOUN_FIRST = frozenset(
    {"ms", "id", "vi", "th", "km", "lo", "sw", "ar", "he", "fa", "ga", "cy"}
    | {"fr", "es", "pt", "it", "ro", "ca", "gl"}
)
_TURNED = 2
_CLOSELY_BOUND = _STEPS // 2
_TIE = 4  # steps


class _Occurrences(NamedTuple):
    """The source tokens, grouped by stem."""

    starts: NDArray[np.int64]  # by stem
    pairs: Ints
    rows: NDArray[np.int64]  # where the token's row starts among the cells


class _Targets(NamedTuple):
    starts: Ints  # by pair
    stems: Ints  # by token
    frequency: NDArray[np.int64]  # by stem


def first_guess(source: Side, target: Side, terms: Table, languages: LanguagePair) -> Corpus:
    """`terms` holds the glossary's links."""
    corpus = Corpus(source, target, empty_grids(source, target))
    occurrences, stems = _occurrences(source, corpus.grids), _stems(target)
    targets = _Targets(target.starts, stems, np.bincount(stems))
    turns = (languages.source.code in _NOUN_FIRST) != (languages.target.code in _NOUN_FIRST)

    def write_dice(run: tuple[int, int]) -> None:
        share = occurrences._replace(starts=occurrences.starts[run[0] : run[1] + 1])
        _write_dice(corpus.grids, share, targets, np.zeros_like(targets.frequency))

    with ThreadPoolExecutor(THREADS) as pool:
        list(pool.map(write_dice, even_runs(occurrences.starts)))
        list(pool.map(lambda share: _compete(share, terms, turns), corpus.shares()))
    return corpus


def _stems(side: Side) -> Ints:
    """By token, numbered from 0."""
    return np.unique(side.forms[:, STEM], return_inverse=True)[1].astype(np.int32)[side.words]


def _occurrences(source: Side, grids: Grids) -> _Occurrences:
    stems = _stems(source)
    owners = np.repeat(np.arange(len(grids.widths), dtype=np.int32), np.diff(source.starts))
    tokens = np.argsort(stems, kind="stable")
    tokens = tokens[np.diff(grids.starts).astype(bool)[owners[tokens]]]
    pairs = owners[tokens]
    rows = grids.starts[pairs] + (tokens - source.starts[pairs]) * grids.widths[pairs]
    return _Occurrences(np.append(0, np.cumsum(np.bincount(stems[tokens]))), pairs, rows)


@inner
def _write_dice(
    grids: Grids, occurrences: _Occurrences, targets: _Targets, shared: NDArray[np.int64]
) -> None:
    """One source stem at a time, so that no table of all co-occurrences is ever held."""
    starts, stems, frequency = targets
    for stem in range(len(occurrences.starts) - 1):
        first, stop = occurrences.starts[stem], occurrences.starts[stem + 1]
        _tally(occurrences.pairs[first:stop], targets, shared, 1)
        for n in range(first, stop):
            pair = occurrences.pairs[n]
            for column in range(grids.widths[pair]):
                other = stems[starts[pair] + column]
                both = min(shared[other], frequency[other], stop - first)
                dice = np.float32(2 * both) / np.float32(stop - first + frequency[other] + 1)
                grids.cells[occurrences.rows[n] + column] = _STEPS * np.sqrt(dice)
        _tally(occurrences.pairs[first:stop], targets, shared, -1)


@inner
def _tally(pairs: Ints, targets: _Targets, shared: NDArray[np.int64], change: int) -> None:
    for pair in pairs:
        for token in range(targets.starts[pair], targets.starts[pair + 1]):
            shared[targets.stems[token]] += change


@inner
def _may_turn(grid: Bytes, row: int, column: int) -> bool:
    """Whether the next two words on each side go together, turned round as well as straight."""
    if not (0 <= row < grid.shape[0] - 1 and 0 <= column < grid.shape[1] - 1):
        return False
    straight = int(grid[row, column]) + int(grid[row + 1, column + 1])
    turned = int(grid[row, column + 1]) + int(grid[row + 1, column])
    least = min(grid[row, column + 1], grid[row + 1, column])
    return bool(least >= _CLOSELY_BOUND and turned >= straight - _TIE)


@kernel
def _compete(corpus: Corpus, terms: Table, turns: bool) -> None:
    """Share each word out among its candidates, favouring those at a like place in the sentence."""
    source, target, grids = corpus.source, corpus.target, corpus.grids
    for pair in range(len(grids.widths)):
        grid = grid_at(grids, pair)
        rows, columns = grid.shape
        scores = np.zeros((rows + 1, columns + 1), np.float32)  # with totals in the margins
        for i in range(rows):
            stem = source.forms[source.words[source.starts[pair] + i], STEM]
            for j in range(columns):
                score = ((grid[i, j] + 1) / _STEPS) ** 2
                other = target.forms[target.words[target.starts[pair] + j], STEM]
                if terms.used[0] and count_of(terms, key_of(STEM, stem, other)):
                    score *= _IN_GLOSSARY
                if turns and (_may_turn(grid, i, j - 1) or _may_turn(grid, i - 1, j)):
                    score *= _TURNED
                offset = abs((i + 0.5) / rows - (j + 0.5) / columns)
                scores[i, j] = (score / (1 + offset)) ** _SHARPNESS
                scores[i, columns] += scores[i, j]
                scores[rows, j] += scores[i, j]
        for i in range(rows):
            for j in range(columns):
                grid[i, j] = weight_of(scores[i, j] / np.sqrt(scores[i, columns] * scores[rows, j]))
