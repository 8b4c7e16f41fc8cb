"""The chance of each link in one pair, on which both directions agree."""

import numpy as np

from bkb.align.counts import SOURCE, TARGET, Counts, Pair
from bkb.align.evidence import ALONE, FERTILE, affinities, chain, profile
from bkb.align.forms import IS_PLACEABLE, WORD
from bkb.align.hmm import Chain, posteriors
from bkb.kernels import Floats, Ints, inner, kernel

_DOUBT = 0.1
_CROWD = 1.0
_WINDOW = 1.0
_MIX = 0.0
_GAIN = 2.0


@kernel
def link_chances(counts: Counts, pair: Pair, rounds: int) -> Floats:
    """Source by target. After the first round, each direction hears what the other found."""
    profiles = (
        profile(counts, pair.source, np.int64(SOURCE)),
        profile(counts, pair.target, np.int64(TARGET)),
    )
    affinity = affinities(counts, pair, profiles)
    forward = chain(counts, pair, profiles, affinity, np.int64(SOURCE))
    backward = chain(counts, pair, profiles, affinity, np.int64(TARGET))
    twins = _twins(pair)
    for i in range(len(twins)):
        if twins[i] >= 0:
            _pin(forward, twins[i], i)
            _pin(backward, i, twins[i])
    by_target, by_source = posteriors(forward), posteriors(backward)
    for _ in range(rounds - 1):
        by_target, by_source = (
            posteriors(_advised(forward, by_target, by_source, profiles[SOURCE])),
            posteriors(_advised(backward, by_source, by_target, profiles[TARGET])),
        )
    for i in range(len(pair.source)):
        for j in range(len(pair.target)):
            one, other = by_source[i, j + 1], by_target[j, i + 1]
            affinity[i, j] = (1 - _MIX) * np.sqrt(one * other) + _MIX * (one + other) / 2
    return affinity


@kernel
def _advised(model: Chain, own: Floats, opposite: Floats, partners: Floats) -> Chain:
    words = len(own)
    fits = np.zeros(own.shape, np.float32)
    for n in range(len(partners)):
        taken = 0.0
        for word in range(words):
            taken += own[word, n + 1]
        for word in range(words):
            others = min(taken - own[word, n + 1], 1)
            fertility = 1 - others + others * min(_CROWD * partners[n, FERTILE], 1)
            window = 0.0
            for w in (word - 1, word + 1):
                if 0 <= w < words:
                    window += own[w, n] + own[w, n + 2]
            agreement = _GAIN * (_DOUBT + opposite[n, word + 1])
            fits[word, n + 1] = (
                model.fits[word, n + 1] * fertility * agreement * (1 + _WINDOW * window)
            )
    return Chain(fits, model.alone, model.jumps)


@kernel
def _twins(pair: Pair) -> Ints:
    """For each source placeable, the identical one in the target, taken in order; else -1."""
    source, target = pair
    twins = np.empty(len(source), np.int32)
    for i in range(len(source)):
        twins[i] = -1
        if source[i, IS_PLACEABLE]:
            earlier = 0
            for n in range(i):
                earlier += source[n, WORD] == source[i, WORD]
            for j in range(len(target)):
                if target[j, WORD] == source[i, WORD]:
                    if earlier == 0:
                        twins[i] = j
                    earlier -= 1
    return twins


@inner
def _pin(model: Chain, word: int, partner: int) -> None:
    for other in range(len(model.fits)):
        model.fits[other, partner + 1] = 0
    for place in range(model.fits.shape[1]):
        model.fits[word, place] = 0
    model.fits[word, partner + 1] = 1
    model.alone[word] = 0
