"""One direction's hidden Markov model: each word picks a partner on the other side, or none."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, kernel

_NEGLIGIBLE = 1e-6


class Chain(NamedTuple):
    """Partners are numbered from 1. Number 0 is the sentence's start, and the last its end."""

    fits: Floats  # word by partner: how well they translate each other
    alone: Floats  # by word: how well it does with no partner
    jumps: Floats  # partner by partner: the chance of moving from one to the other


@kernel
def posteriors(chain: Chain) -> Floats:
    """Word by partner, the chance of a link, summed over all paths by forward-backward."""
    fits, alone, jumps = chain
    words, places = fits.shape
    arrived = np.zeros((words, places), np.float32)
    at = np.zeros((words + 1, places), np.float32)
    at[0, 0] = 1
    for word in range(words):
        for start in range(places):
            chance = at[word, start]
            if chance > _NEGLIGIBLE:
                for place in range(places):
                    arrived[word, place] += chance * jumps[start, place]
        total = np.float32(0)
        for place in range(places):
            arrived[word, place] *= fits[word, place]
            at[word + 1, place] = arrived[word, place] + at[word, place] * alone[word]
            total += at[word + 1, place]
        scale = np.float32(1) / total
        for place in range(places):
            at[word + 1, place] *= scale
    onward, pull = np.empty(places, np.float32), np.empty(places, np.float32)
    for place in range(places):
        onward[place] = jumps[place, places - 1]
    for word in range(words - 1, -1, -1):
        total = np.float32(0)
        for place in range(places):
            total += (arrived[word, place] + at[word, place] * alone[word]) * onward[place]
        scale = np.float32(1) / total
        for place in range(places):
            arrived[word, place] *= onward[place] * scale
            pull[place] = fits[word, place] * onward[place] * scale
            onward[place] *= alone[word] * scale
        for end in range(places):
            if arrived[word, end] > _NEGLIGIBLE:
                chance = pull[end]
                for place in range(places):
                    onward[place] += chance * jumps[place, end]
    return arrived
