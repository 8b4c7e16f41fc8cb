"""Words of a side that start with some letters, or that follow some words."""

from bisect import bisect_left

import numpy as np

from bkb.kernels import Ints
from bkb.store.side import Side
from bkb.store.vocabulary import FIRST_WORD

_MOST = 24
_MOST_READ = 600
_MOST_UNSORTED = 2000
_LAST_CHARACTER = chr(0x10FFFF)


class Completions:
    """It keeps up with the side by itself."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._sort()

    def likely(self, history: Ints, start: str) -> Ints:
        """The commonest words with a start, both anywhere and after the last words of a history."""
        keys = self._side.vocabulary.keys.items
        if len(keys) - len(self._sorted[2]) > _MOST_UNSORTED:
            self._sort()
        spellings, words, ranks, counts = self._sorted
        low, high = bisect_left(spellings, start), bisect_left(spellings, start + _LAST_CHARACTER)
        found = []
        for length in (1, 2):
            places = self._side.occurrences(history[-length:])
            following = self._side.view.words[places[:: len(places) // _MOST_READ + 1] + length]
            rank = ranks[following[following < len(ranks)]]
            rank, times = np.unique(rank[(low <= rank) & (rank < high)], return_counts=True)
            found.append(words[rank[_largest(times)]])
        if start:
            found.append(words[low + _largest(counts[low:high])])
            newer = range(len(ranks), len(keys))
            found.append(np.array([word for word in newer if keys[word].startswith(start)], int))
        return np.concatenate(found).astype(np.int32)

    def _sort(self) -> None:
        keys = self._side.vocabulary.keys.items
        words = np.array(sorted(range(FIRST_WORD, len(keys)), key=keys.__getitem__), np.int32)
        ranks = np.full(len(keys), -1, np.int32)
        ranks[words] = np.arange(len(words))
        counts = np.bincount(self._side.view.words, minlength=len(keys))[words]
        self._sorted = [keys[word] for word in words.tolist()], words, ranks, counts


def _largest(counts: np.ndarray) -> np.ndarray:
    return (
        np.argpartition(-counts, _MOST)[:_MOST] if len(counts) > _MOST else np.arange(len(counts))
    )
