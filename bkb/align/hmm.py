"""One direction's hidden Markov model: each word picks a partner on the other side, or none."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, inner, kernel

# Paths this unlikely are not followed, which saves most of the cubic cost.
_NEGLIGIBLE = 0.002


class Chain(NamedTuple):
    """A place is a partner, numbered from 1. Place 0 is the sentence's start, the last its end."""

    fits: Floats  # word by place: how well they translate each other
    alone: Floats  # by word: how well it does with no partner, which leaves the place as it was
    jumps: Floats  # place by place: the chance of moving from one to the other


@kernel
def posteriors(chain: Chain) -> Floats:
    """Word by place, the chance of a link, summed over all paths by forward-backward."""
    words, places = chain.fits.shape
    linked = np.zeros((words, places), np.float32)
    at = np.zeros((words + 1, places), np.float32)
    _forward(chain, linked, at)
    _backward(chain, linked, at, np.zeros((2, places), np.float32))
    return linked


@inner
def _forward(chain: Chain, linked: Floats, at: Floats) -> None:
    """Given the words so far: the chance of each link, and of being at each place before a word."""
    fits, alone, jumps = chain
    words, places = fits.shape
    at[0, 0] = 1
    for word in range(words):
        for start in range(places):
            chance = at[word, start]
            if chance > _NEGLIGIBLE:
                for place in range(places):
                    linked[word, place] += chance * jumps[start, place]
        total = np.float32(0)
        for place in range(places):
            linked[word, place] *= fits[word, place]
            at[word + 1, place] = linked[word, place] + at[word, place] * alone[word]
            total += at[word + 1, place]
        for place in range(places):
            at[word + 1, place] /= total


@inner
def _backward(chain: Chain, linked: Floats, at: Floats, scratch: Floats) -> None:
    """Weigh each link by how well the rest of the sentence goes on from it."""
    fits, alone, jumps = chain
    words, places = fits.shape
    onward, pull = scratch[0], scratch[1]
    for place in range(places):
        onward[place] = jumps[place, places - 1]
    for word in range(words - 1, -1, -1):
        total = np.float32(0)
        for place in range(places):
            total += (linked[word, place] + at[word, place] * alone[word]) * onward[place]
        for place in range(places):
            share = onward[place] / total
            linked[word, place] *= share
            pull[place] = fits[word, place] * share
            onward[place] = alone[word] * share
        for end in range(places):
            if linked[word, end] > _NEGLIGIBLE:
                chance = pull[end]
                for place in range(places):
                    onward[place] += chance * jumps[place, end]
