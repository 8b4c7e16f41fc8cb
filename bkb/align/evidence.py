"""Turn the counts into each direction's model of one pair."""

import numpy as np

from bkb.align.counts import (
    ANY_WORD,
    CERTAIN,
    JUMP_SIZES,
    LINKS,
    MAX_JUMP,
    SEEN,
    SOURCE,
    SURPLUS,
    TARGET,
    UNLINKED,
    Counts,
    Pair,
    jump_row,
    jump_size,
    word_key,
)
from bkb.align.forms import LEVELS, STEM, Forms, likeness
from bkb.align.hmm import Chain
from bkb.align.table import count_of, key_of
from bkb.kernels import Floats, inner, kernel

# Priors, in links.
_NOVELTY = 0.5
_RARITY = 0.5
_CORPUS = 300.0
_COGNATE = 2.0
_MIN_LIKENESS = 0.35
_FERTILITY_PRIOR = 2.0
_UNLINKED_RATE = 0.2
_SURPLUS_RATE = 0.1
_JUMP_PRIOR = 20.0
_WORD_JUMP_PRIOR = 30.0
_ALONE = 1.0
_BASE = 1.0
_W2 = 1.0
_W3 = 1.0
_W0 = 1.0
_JPOW = 1.0

# Columns of a word's profile, after its number of links at each level.
NOVEL, ALONE, FERTILE = range(LEVELS, LEVELS + 3)


@kernel
def profile(counts: Counts, words: Forms, side: int) -> Floats:
    rows = np.zeros((len(words), FERTILE + 1), np.float32)
    for n in range(len(words)):
        for level in range(LEVELS):
            links = count_of(counts.words, word_key(LINKS, side, level, words[n, level])) / CERTAIN
            rows[n, level] = 1 / (links + _RARITY)
            rows[n, NOVEL] += _BASE * _NOVELTY / (links + _NOVELTY) / LEVELS
        stem = words[n, STEM]
        seen = count_of(counts.words, word_key(SEEN, side, STEM, stem)) / CERTAIN
        unlinked = count_of(counts.words, word_key(UNLINKED, side, STEM, stem)) / CERTAIN
        surplus = count_of(counts.words, word_key(SURPLUS, side, STEM, stem)) / CERTAIN
        rows[n, ALONE] = (unlinked + _FERTILITY_PRIOR * _UNLINKED_RATE) / (seen + _FERTILITY_PRIOR)
        rows[n, FERTILE] = (surplus + _FERTILITY_PRIOR * _SURPLUS_RATE) / (seen + _FERTILITY_PRIOR)
    return rows


@kernel
def affinities(counts: Counts, pair: Pair, profiles: tuple[Floats, Floats]) -> Floats:
    """Source by target: how many times likelier than chance it is that the words are linked."""
    source, target = pair
    grid = np.empty((len(source), len(target)), np.float32)
    corpus = (counts.total[0] / CERTAIN + _CORPUS) / LEVELS
    for i in range(len(source)):
        for j in range(len(target)):
            alike = max(likeness(source, i, target, j) - _MIN_LIKENESS, 0) / (1 - _MIN_LIKENESS)
            total = 0.0
            for level in range(LEVELS):
                key = key_of(level, source[i, level], target[j, level])
                links = count_of(counts.words, key) / CERTAIN + _COGNATE * alike * alike
                w = _W0 if level == 0 else _W2 if level == 2 else _W3 if level == 3 else 1.0
                total += w * links * profiles[SOURCE][i, level] * profiles[TARGET][j, level]
            grid[i, j] = corpus * total
    return grid


@kernel
def chain(
    counts: Counts, pair: Pair, profiles: tuple[Floats, Floats], affinity: Floats, side: int
) -> Chain:
    """The model in which the other side's words pick their partners on this side."""
    partners, words = profiles[side], profiles[1 - side]
    fits = np.zeros((len(words), len(partners) + 2), np.float32)
    alone = np.empty(len(words), np.float32)
    for word in range(len(words)):
        alone[word] = _ALONE * words[word, ALONE] / (1 - words[word, ALONE])
        for n in range(len(partners)):
            known = affinity[n, word] if side == SOURCE else affinity[word, n]
            fits[word, n + 1] = known + partners[n, NOVEL]
    return Chain(fits, alone, _jumps(counts, pair[side], side))


@kernel
def _jumps(counts: Counts, partners: Forms, side: int) -> Floats:
    places = len(partners) + 2
    jumps = np.zeros((places, places), np.float32)
    usual, own = np.empty(JUMP_SIZES, np.float32), np.empty(JUMP_SIZES, np.float32)
    for size in range(JUMP_SIZES):
        own[size] = 0.4 / (1 + abs(size - MAX_JUMP - 1)) ** 1.5
    _smooth(counts.jumps[side, ANY_WORD], own, _JUMP_PRIOR, usual)
    for start in range(places - 1):
        row = jump_row(partners[start - 1, STEM]) if start else ANY_WORD
        _smooth(counts.jumps[side, row], usual, _WORD_JUMP_PRIOR, own)
        own[0] /= max(start - MAX_JUMP, 1)
        own[-1] /= max(places - start - MAX_JUMP, 1)
        total = np.float32(0)
        for end in range(1, places):
            jumps[start, end] = own[jump_size(end - start)]
            total += jumps[start, end]
        for end in range(1, places):
            jumps[start, end] /= total
    return jumps


@inner
def _smooth(seen: np.ndarray, prior: Floats, strength: float, chances: Floats) -> None:
    total = strength
    for size in range(JUMP_SIZES):
        total += seen[size] / CERTAIN
    for size in range(JUMP_SIZES):
        chances[size] = (seen[size] / CERTAIN + strength * prior[size]) / total
