"""What a corpus's links say about its words: their partners, fertility and jumps.

A pair's links are a grid of weights, source by target. Counts are whole numbers, so a pair can be
taken out again exactly, and the order in which threads add pairs makes no difference.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.forms import LEVELS, STEM, Forms, Pair
from bkb.align.table import Table, add, empty_table, key_of
from bkb.kernels import Bytes, bundle, inner

CERTAIN = 64  # the weight of a sure link
_FAINT = CERTAIN // 4

SOURCE, TARGET = 0, 1

# What is counted for each word. The first LEVELS facts are its links, by each of its names.
FACTS = LEVELS + 3
SEEN, UNLINKED, SURPLUS = range(LEVELS, FACTS)

MAX_JUMP = 8  # longer jumps are counted together
JUMP_SIZES = 2 * MAX_JUMP + 1
ANY_WORD = 2048  # the row for all jumps; the rows before it are shared out among stems


@bundle
class Counts(NamedTuple):
    words: Table
    jumps: NDArray[np.int64]  # by the side jumped along, the word jumped from, and the size
    total: NDArray[np.int64]  # one number: the weight of all links


def empty_counts() -> Counts:
    jumps = np.zeros((2, ANY_WORD + 1, JUMP_SIZES), np.int64)
    return Counts(empty_table(0), jumps, np.zeros(1, np.int64))


@inner
def most_entries(links: int, words: int) -> int:
    """How many new entries counting a pair could make."""
    return LEVELS * links + FACTS * words


@inner
def count_pair(counts: Counts, pair: Pair, grid: Bytes, times: int) -> None:
    """Add a pair's links to the counts, or take them out with `times` at -1."""
    for i in range(len(pair.source)):
        for j in range(len(pair.target)):
            if grid[i, j]:
                counts.total[0] += times * grid[i, j]
                for level in range(LEVELS):
                    key = key_of(level, pair.source[i, level], pair.target[j, level])
                    add(counts.words, key, times * grid[i, j])
    for side in range(2):
        _count_fertility(counts.words, pair[side], side, grid, times)
        if min(grid.shape) > 1:  # a lone word says nothing of order, and a glossary has thousands
            _count_jumps(counts.jumps, pair[side], side, grid, times)


@inner
def fact_key(words: Forms, side: int, position: int, fact: int) -> int:
    return key_of(LEVELS + fact, side, words[position, fact if fact < LEVELS else STEM])


@inner
def jump_row(words: Forms, position: int) -> int:
    """Position -1 is the start of the sentence."""
    return int(words[position, STEM] % ANY_WORD) if position >= 0 else ANY_WORD


@inner
def jump_size(distance: int) -> int:
    return min(max(distance, -MAX_JUMP), MAX_JUMP) + MAX_JUMP


@inner
def _count_fertility(table: Table, words: Forms, side: int, grid: Bytes, times: int) -> None:
    for own in range(len(words)):
        weight = 0
        for other in range(grid.shape[1 - side]):
            weight += int(grid[own, other] if side == SOURCE else grid[other, own])
        fertility = CERTAIN, max(CERTAIN - weight, 0), max(weight - CERTAIN, 0)
        for fact in range(FACTS):
            amount = weight if fact < LEVELS else fertility[fact - LEVELS]
            add(table, fact_key(words, side, own, fact), times * amount)


@inner
def _count_jumps(
    jumps: NDArray[np.int64], words: Forms, side: int, grid: Bytes, times: int
) -> None:
    """Read the other side in order, and count the jumps between its words' best partners."""
    others = grid.shape[1 - side]
    last, last_weight = -1, CERTAIN
    for other in range(others + 1):
        best, best_weight = len(words), CERTAIN if other == others else 0
        for own in range(len(words) if other < others else 0):
            weight = int(grid[own, other] if side == SOURCE else grid[other, own])
            if weight > best_weight:
                best, best_weight = own, weight
        if best_weight > _FAINT:
            amount = times * (best_weight * last_weight // CERTAIN)
            jumps[side, ANY_WORD, jump_size(best - last)] += amount
            if last >= 0:
                jumps[side, jump_row(words, last), jump_size(best - last)] += amount
            last, last_weight = best, best_weight
