"""The words of a side that start with some letters."""

from bisect import bisect_left

import numpy as np

from bkb.kernels import Ints
from bkb.store.side import Side
from bkb.store.vocabulary import FIRST_WORD

_MOST = 200
_MOST_UNSORTED = 2000
_LAST_CHARACTER = chr(0x10FFFF)


class Completions:
    """It keeps up with the side by itself."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._sort()

    def commonest(self, start: str) -> Ints:
        """In no order. Words that the side has only just learned are all among them."""
        keys = self._side.vocabulary.keys.items
        if len(keys) - FIRST_WORD - len(self._words) > _MOST_UNSORTED:
            self._sort()
        low, high = (bisect_left(self._keys, each) for each in (start, start + _LAST_CHARACTER))
        words = self._words[low:high]
        if len(words) > _MOST:
            words = words[np.argpartition(-self._counts[low:high], _MOST)[:_MOST]]
        newer = range(FIRST_WORD + len(self._words), len(keys))
        fitting = np.array([word for word in newer if keys[word].startswith(start)], np.int32)
        return np.concatenate([words, fitting])

    def _sort(self) -> None:
        keys = self._side.vocabulary.keys.items
        words = sorted(range(FIRST_WORD, len(keys)), key=keys.__getitem__)
        self._keys, self._words = [keys[word] for word in words], np.array(words, np.int32)
        self._counts = self._side.word_counts()[self._words]
