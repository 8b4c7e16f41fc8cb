"""What a corpus's links say about its words: partners, fertility and jumps.

A pair's links are a grid of weights, source by target. Counts are whole numbers, so a pair can be
taken out again exactly, and the order in which threads add pairs makes no difference.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.forms import LEVELS, STEM, Forms
from bkb.align.table import Table, add, empty_table, key_of
from bkb.kernels import Bytes, inner

CERTAIN = 64  # the weight of a sure link
SOURCE, TARGET = 0, 1

# Kinds of key in the table. Kinds below LEVELS count the links between two words at that level.
LINKS, SEEN, UNLINKED, SURPLUS = range(LEVELS, LEVELS + 4)

MAX_JUMP = 8  # longer jumps are counted together
JUMP_SIZES = 2 * MAX_JUMP + 1
_JUMP_ROWS = 2048
ANY_WORD = _JUMP_ROWS


class Counts(NamedTuple):
    words: Table
    jumps: NDArray[np.int64]  # by the side jumped along, the word jumped from, and the size
    total: NDArray[np.int64]  # one number: the weight of all links


class Pair(NamedTuple):
    source: Forms
    target: Forms


def empty_counts() -> Counts:
    jumps = np.zeros((2, _JUMP_ROWS + 1, JUMP_SIZES), np.int64)
    return Counts(empty_table(0), jumps, np.zeros(1, np.int64))


@inner
def most_entries(sources: int, targets: int) -> int:
    """How many new entries counting a pair of these lengths could make."""
    return LEVELS * sources * targets + (LEVELS + 3) * (sources + targets)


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
    for side in (SOURCE, TARGET):
        _count_fertility(counts.words, pair, grid, side, times)
        _count_jumps(counts, pair, grid, side, times)


@inner
def word_key(kind: int, side: int, level: int, name: int) -> int:
    return key_of(kind, name, 2 * level + side)


@inner
def jump_row(stem: int) -> int:
    return stem % _JUMP_ROWS


@inner
def jump_size(distance: int) -> int:
    return min(max(distance, -MAX_JUMP), MAX_JUMP) + MAX_JUMP


@inner
def _weight(grid: Bytes, side: int, own: int, other: int) -> int:
    return int(grid[own, other] if side == SOURCE else grid[other, own])


@inner
def _count_fertility(table: Table, pair: Pair, grid: Bytes, side: int, times: int) -> None:
    words = pair[side]
    for own in range(len(words)):
        weight = 0
        for other in range(len(pair[1 - side])):
            weight += _weight(grid, side, own, other)
        for level in range(LEVELS):
            add(table, word_key(LINKS, side, level, words[own, level]), times * weight)
        stem = words[own, STEM]
        add(table, word_key(SEEN, side, STEM, stem), times * CERTAIN)
        add(table, word_key(UNLINKED, side, STEM, stem), times * max(CERTAIN - weight, 0))
        add(table, word_key(SURPLUS, side, STEM, stem), times * max(weight - CERTAIN, 0))


@inner
def _count_jumps(counts: Counts, pair: Pair, grid: Bytes, side: int, times: int) -> None:
    """Read the other side in order, and count the jumps between its words' best partners."""
    words, others = pair[side], len(pair[1 - side])
    last, last_weight = -1, CERTAIN
    for other in range(others + 1):
        best, weight = len(words), CERTAIN
        if other < others:
            weight = 0
            for own in range(len(words)):
                if _weight(grid, side, own, other) > weight:
                    best, weight = own, _weight(grid, side, own, other)
        if weight > CERTAIN // 4:
            size = jump_size(best - last)
            amount = times * (weight * last_weight // CERTAIN)
            counts.jumps[side, ANY_WORD, size] += amount
            if last >= 0:
                counts.jumps[side, jump_row(words[last, STEM]), size] += amount
            last, last_weight = best, weight
