"""What single words were linked to."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Ints, inner, kernel
from bkb.store.corpus import View, linked_count
from bkb.store.counts import ANY
from bkb.store.side import UNLINKED
from bkb.store.suffixes import narrow
from bkb.store.vocabulary import BOUNDARY, is_mask

_MOST_READ = 200
_SMOOTHING = 0.5


class Partners(NamedTuple):
    """The target words that some source words were linked to, the commonest first."""

    words: Ints
    shares: np.ndarray  # of the occurrences read; they need not add up to 1
    places: Ints  # one occurrence of each, the newest read
    occurrences: int


def partners(corpus: View, words: Ints) -> Partners:
    places, read = _linked_places(corpus, words)
    places = np.sort(places)[::-1]
    found, first, counts = np.unique(
        corpus.target.words[places], return_index=True, return_counts=True
    )
    order = np.argsort(-counts, kind="stable")
    return Partners(found[order], counts[order] / (read + _SMOOTHING), places[first[order]], read)


def linked_words(corpus: View, words: Ints, often: float) -> tuple[Ints, Ints]:
    """All target words that any of some source words were linked to, and those linked `often`."""
    found = [partners(corpus, word) for word in np.unique(words)[:, None]]
    linked = np.concatenate([each.words for each in found])
    return linked, linked[np.concatenate([each.shares for each in found]) >= often]


@inner
def forward(corpus: View, source: int, target: int) -> float:
    """P(target | source). BOUNDARY on either side stands for no word."""
    return linked_count(corpus, source, target) / (linked_count(corpus, source, ANY) + _SMOOTHING)


@inner
def backward(corpus: View, source: int, target: int) -> float:
    """P(source | target)."""
    return linked_count(corpus, source, target) / (linked_count(corpus, ANY, target) + _SMOOTHING)


@kernel
def _linked_places(corpus: View, words: Ints) -> tuple[Ints, int]:
    source, target = corpus.source, corpus.target
    places, found, read = np.empty(4 * _MOST_READ * len(words), np.int32), 0, 0
    for word in words:
        low, high = narrow(source.words, source.suffixes, (0, len(source.suffixes)), 0, word)
        for index in range(low, high, (high - low) // _MOST_READ + 1):
            place = source.suffixes[index]
            example = source.owners[place]
            read += not corpus.hidden[example]
            if corpus.hidden[example] or source.low[place] == UNLINKED:
                continue
            token, base = place - source.starts[example], target.starts[example]
            for other in range(base + source.low[place], base + source.high[place] + 1):
                is_word = target.words[other] != BOUNDARY and not is_mask(target.words[other])
                if (
                    is_word
                    and target.low[other] <= token <= target.high[other]
                    and found < len(places)
                ):
                    places[found] = other
                    found += 1
    return places[:found], read
