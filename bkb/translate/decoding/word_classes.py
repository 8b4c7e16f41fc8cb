"""Word classes, which show agreement and word order among words that never met.

A common word is a class of its own, with an even number. Other words go by their last letters.
"""

from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bkb.kernels import Ints
from bkb.store.corpus import Corpus
from bkb.store.counts import ngrams_in
from bkb.store.side import Side
from bkb.store.vocabulary import ABSENT, BOUNDARY, FIRST_WORD
from bkb.text.tokens import identify

_SAMPLE = 6000  # the newest examples, and as many from all over
_COMMON, _EXAMPLES_FOR_EACH = 120, 10  # words
_CLASSES = 1 << 22  # few enough for a float32 to hold each


class WordClasses:
    def __init__(self, side: Side, hidden: NDArray[np.bool_]) -> None:
        self._side = side
        self._letters = 1 if side.language.is_composed else 2
        size = len(side.view.lengths)
        taken = np.zeros(size, bool)
        taken[:: size // _SAMPLE + 1] = taken[-_SAMPLE:] = True
        self._sample = side.view.words[side.places_in(taken & ~hidden)]
        ranked = np.argsort(-np.bincount(self._sample), kind="stable")
        common = ranked[: min(_COMMON, size // _EXAMPLES_FOR_EACH)]
        self._common = {side.vocabulary.keys[word] for word in common.tolist()}
        self._by_word = 2 * np.arange(FIRST_WORD, dtype=np.int32)

    @cached_property
    def ngrams(self) -> Ints:
        return ngrams_in(self.by_word(self._sample)[self._sample])

    def of(self, key: str) -> int:
        """The class of a folded token; an empty one is the end."""
        if not key:
            return BOUNDARY
        kind = identify(key, self._side.language)[1]
        return 2 * kind if kind.is_placeable else self._of_word(key)

    def by_word(self, wanted: Ints) -> Ints:
        """Classes by word number. Those that were never wanted are ABSENT."""
        keys = self._side.vocabulary.keys.items
        if missing := len(keys) - len(self._by_word):
            self._by_word = np.pad(self._by_word, (0, missing), constant_values=ABSENT)
        new = np.unique(wanted[self._by_word[wanted] == ABSENT])
        self._by_word[new] = [self._of_word(keys[word]) for word in new.tolist()]
        return self._by_word

    def _of_word(self, key: str) -> int:
        is_rare = key not in self._common
        name = key[-self._letters :] if is_rare else key
        return 2 * (FIRST_WORD + crc32(name.encode(errors="replace")) % _CLASSES) + is_rare


def source_classes(corpus: Corpus) -> WordClasses:
    return WordClasses(corpus.source, corpus.view.hidden)


def target_classes(corpus: Corpus) -> WordClasses:
    return WordClasses(corpus.target, corpus.view.hidden)
