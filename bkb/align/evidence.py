"""Turn the counts into each direction's model of one pair. Priors are measured in links."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.counts import (
    ANY_WORD,
    CERTAIN,
    FACTS,
    JUMP_SIZES,
    MAX_JUMP,
    SEEN,
    SOURCE,
    SURPLUS,
    UNLINKED,
    Counts,
    fact_key,
    jump_row,
    jump_size,
)
from bkb.align.forms import KIND, LEVELS, Forms, Pair, likeness
from bkb.align.hmm import Chain
from bkb.align.table import count_of, key_of
from bkb.kernels import Floats, inner, kernel
from bkb.text.tokens import Kind

_WORD_PRIOR = 0.5  # small, so that a word keeps to few partners
_CORPUS_PRIOR = 1000.0  # lets a glossary and cognates tell even in an empty bank
_FLUKE = 1.0  # a link seen this often counts half
_COGNATE_PRIOR = 1.5
_MIN_LIKENESS = 0.4
_NOVELTY = 8.0  # how well a word never seen fits any other
_MISMATCH = 0.1  # for linking a word, a sign or markup to another of the three

_FERTILITY_PRIOR = 2.0
_USUALLY_UNLINKED = 0.2
_USUAL_SURPLUS = 0.1
_ALONE = 0.5  # scales the odds of having no partner

_JUMP_PRIOR = 15.0
_STAY = 2.0  # a word's second partner is seldom a best partner, so such jumps are undercounted
_FIRST_JUMPS = np.array([(1 + abs(size - 1)) ** -1.5 for size in range(-MAX_JUMP, MAX_JUMP + 1)])
_FIRST_JUMPS = (_FIRST_JUMPS / _FIRST_JUMPS.sum()).astype(np.float32)


class Evidence(NamedTuple):
    """A profile has a row for each word, with a column for each fact that is counted.

    By level, it holds one over the word's links. SEEN holds how open it is to a new partner, and
    UNLINKED and SURPLUS how often it has no partner, or one more.
    """

    profiles: tuple[Floats, Floats]
    affinity: Floats  # source by target: how many times likelier than chance a link is


@kernel
def weigh(counts: Counts, pair: Pair) -> Evidence:
    rows, columns = len(pair.source), len(pair.target)
    profiles = np.zeros((rows, FACTS), np.float32), np.zeros((columns, FACTS), np.float32)
    evidence = Evidence(profiles, np.zeros((rows, columns), np.float32))
    for side in range(2):
        _fill_profile(counts, pair[side], side, profiles[side])
    _fill_affinity(counts, pair, evidence)
    return evidence


@kernel
def chain_along(side: int, counts: Counts, pair: Pair, evidence: Evidence) -> Chain:
    """The model in which the other side's words pick their partners on this side."""
    words, places = len(pair[1 - side]), len(pair[side]) + 2
    fits, alone = np.zeros((words, places), np.float32), np.zeros(words, np.float32)
    chain = Chain(fits, alone, np.zeros((places, places), np.float32))
    _fill_fits(side, pair, evidence, chain)
    _fill_jumps(counts.jumps[side], pair[side], chain.jumps, np.zeros((2, JUMP_SIZES), np.float32))
    return chain


@inner
def _fill_profile(counts: Counts, words: Forms, side: int, profile: Floats) -> None:
    for n in range(len(words)):
        row = profile[n]
        for fact in range(FACTS):
            row[fact] = count_of(counts.words, fact_key(words, side, n, fact)) / CERTAIN
        seen = row[SEEN] + _FERTILITY_PRIOR
        row[UNLINKED] = (row[UNLINKED] + _FERTILITY_PRIOR * _USUALLY_UNLINKED) / seen
        row[SURPLUS] = min((row[SURPLUS] + _FERTILITY_PRIOR * _USUAL_SURPLUS) / seen, 1)
        novelty = 0.0
        for level in range(LEVELS):
            row[level] = 1 / (row[level] + _WORD_PRIOR)
            novelty += _WORD_PRIOR * row[level] / LEVELS
        row[SEEN] = _NOVELTY * novelty


@inner
def _fill_affinity(counts: Counts, pair: Pair, evidence: Evidence) -> None:
    (sources, targets), affinity = evidence
    corpus = (counts.total[0] / CERTAIN + _CORPUS_PRIOR) / LEVELS
    for i in range(len(sources)):
        for j in range(len(targets)):
            alike = max(likeness(pair, i, j) - _MIN_LIKENESS, 0) / (1 - _MIN_LIKENESS)
            total = 0.0
            for level in range(LEVELS):
                key = key_of(level, pair.source[i, level], pair.target[j, level])
                links = count_of(counts.words, key) / CERTAIN
                trusted = links * links / (links + _FLUKE) + _COGNATE_PRIOR * alike * alike
                total += trusted * sources[i, level] * targets[j, level]
            ratio = np.float32(corpus * total)
            # Words are better evidence than order: they count to the power 5/4, and jumps 3/4.
            affinity[i, j] = ratio * np.sqrt(np.sqrt(ratio))


@inner
def _fill_fits(side: int, pair: Pair, evidence: Evidence, chain: Chain) -> None:
    partners, words = pair[side], pair[1 - side]
    of_partners, of_words = evidence.profiles[side], evidence.profiles[1 - side]
    for word in range(len(words)):
        chain.alone[word] = _ALONE * of_words[word, UNLINKED] / (1 - of_words[word, UNLINKED])
        for n in range(len(partners)):
            known = evidence.affinity[n, word] if side == SOURCE else evidence.affinity[word, n]
            suits = 1 if _sort(partners[n, KIND]) == _sort(words[word, KIND]) else _MISMATCH
            chain.fits[word, n + 1] = (known + of_partners[n, SEEN]) * suits


@inner
def _sort(kind: int) -> int:
    return (kind == Kind.SIGN.value) + 2 * (kind >= Kind.PLACEHOLDER.value)


@inner
def _fill_jumps(seen: NDArray[np.int64], partners: Forms, jumps: Floats, scratch: Floats) -> None:
    """Each word has its own jumps, which back off to those of all words."""
    places = len(jumps)
    usual, own = scratch[0], scratch[1]
    for size in range(JUMP_SIZES):
        usual[size] = _FIRST_JUMPS[size]
    _smooth(seen[ANY_WORD], usual, usual)
    for start in range(places - 1):
        _smooth(seen[jump_row(partners, start - 1)], usual, own)
        own[0] /= max(start - MAX_JUMP, 1)
        own[MAX_JUMP] *= _STAY
        own[-1] /= max(places - start - MAX_JUMP, 1)
        for size in range(JUMP_SIZES):
            own[size] = np.sqrt(own[size] * np.sqrt(own[size]))
        total = np.float32(0)
        for end in range(1, places):
            jumps[start, end] = own[jump_size(end - start)]
            total += jumps[start, end]
        for end in range(places):
            jumps[start, end] /= total


@inner
def _smooth(seen: NDArray[np.int64], prior: Floats, chances: Floats) -> None:
    total = 0
    for size in range(JUMP_SIZES):
        total += seen[size]
    strength = _JUMP_PRIOR * CERTAIN
    scale = 1 / (total + strength)
    for size in range(JUMP_SIZES):
        chances[size] = (seen[size] + strength * prior[size]) * scale
