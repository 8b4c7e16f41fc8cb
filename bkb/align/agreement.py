"""The chance of each link in one pair, as the two directions agree on it."""

import numpy as np

from bkb.align.counts import SOURCE, SURPLUS, TARGET, Counts
from bkb.align.evidence import Evidence, chain_along, weigh
from bkb.align.forms import Pair
from bkb.align.hmm import Chain, posteriors
from bkb.align.twins import pin_twins
from bkb.kernels import Floats, inner, kernel

_DOUBT = 0.1  # what is left of a link that the other direction rejects
_CROWDED = 0.5  # what is left of a link to a word that has a partner, and never takes two
_FERTILE = 1.5  # how much a habit of taking two gives back
_WINDOW = 3  # words each way
_CHAIN_BONUS = 0.5  # for each link in the window
_IN_CHAIN = 0.1  # the least chance of a link that counts in a window
_SHARED = 0.6  # how far a fertile word goes along with a link that it did not pick itself


@kernel
def link_chances(counts: Counts, pair: Pair) -> Floats:
    """Source by target. Each direction decides alone, hears the other, and decides again."""
    evidence = weigh(counts, pair)
    # Given a plain constant, numba would compile a copy of the function for it.
    chains = (
        chain_along(int(SOURCE), counts, pair, evidence),
        chain_along(int(TARGET), counts, pair, evidence),
    )
    pin_twins(pair, chains[SOURCE], chains[TARGET])
    found = posteriors(chains[SOURCE]), posteriors(chains[TARGET])
    grid = np.zeros(evidence.affinity.shape, np.float32)
    _measure_chains(found, grid)
    for side in range(2):
        _advise(chains[side], side, found, evidence.profiles[side], grid)
    _combine((posteriors(chains[SOURCE]), posteriors(chains[TARGET])), evidence, grid)
    return grid


@inner
def _measure_chains(found: tuple[Floats, Floats], lengths: Floats) -> None:
    """How many links lie in each link's context window. This tells repeated words apart."""
    rows, columns = lengths.shape
    for i in range(rows):
        for j in range(columns):
            agreed = found[SOURCE][j, i + 1] * found[TARGET][i, j + 1]
            if agreed < _IN_CHAIN:
                continue
            for row in range(max(i - _WINDOW, 0), min(i + _WINDOW + 1, rows)):
                for column in range(max(j - _WINDOW, 0), min(j + _WINDOW + 1, columns)):
                    lengths[row, column] += agreed * (row != i) * (column != j)


@inner
def _advise(
    chain: Chain, side: int, found: tuple[Floats, Floats], partners: Floats, lengths: Floats
) -> None:
    """Weigh one direction's links by fertility, the other's opinion and the chains around them."""
    own, opposite = found[side], found[1 - side]
    for n in range(len(partners)):
        taken = 0.0
        for word in range(len(own)):
            taken += own[word, n + 1]
        welcome = _CROWDED + min(_FERTILE * partners[n, SURPLUS], 1)
        for word in range(len(own)):
            fertility = 1 + min(taken - own[word, n + 1], 1) * (welcome - 1)
            agreement = _DOUBT + opposite[n, word + 1]
            context = 1 + _CHAIN_BONUS * (lengths[n, word] if side == SOURCE else lengths[word, n])
            chain.fits[word, n + 1] *= fertility * agreement * context


@inner
def _combine(found: tuple[Floats, Floats], evidence: Evidence, chances: Floats) -> None:
    """The geometric mean of the two directions, in each of which a word picks just one link."""
    sources, targets = evidence.profiles
    for i in range(len(sources)):
        for j in range(len(targets)):
            by_target, by_source = found[SOURCE][j, i + 1], found[TARGET][i, j + 1]
            one = by_source + _SHARED * sources[i, SURPLUS] * (1 - by_source) * by_target
            other = by_target + _SHARED * targets[j, SURPLUS] * (1 - by_target) * by_source
            chances[i, j] = min(np.sqrt(one * other), 1)
