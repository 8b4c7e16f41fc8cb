"""A language model of word classes, which sees agreement among words that never met.

A common word is a class of its own. Other words are classed by their last letters.
"""

from zlib import crc32

import numpy as np

from bkb.store.corpus import Corpus
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD
from bkb.text.tokens import identify
from bkb.translate.language_model import ngrams_in

_SAMPLE = 6000  # the newest examples, and as many from all over
_COMMON = 120
_CLASSES = 1 << 23  # few enough for a float32 to hold each


class WordClasses:
    def __init__(self, corpus: Corpus) -> None:
        side, size = corpus.target.view, len(corpus)
        self._language = corpus.target.language
        self._letters = 1 if self._language.is_composed else 2
        taken = np.zeros(size + 1, bool)
        taken[:: size // _SAMPLE + 1] = taken[-_SAMPLE:] = True
        # A boundary belongs to the example after it, so the sample has one at both ends.
        text = side.words[taken[side.owners]]
        counts, keys = np.bincount(text), corpus.target.vocabulary.keys
        common = np.argsort(-counts, kind="stable")[: min(_COMMON, size // 10)]
        self._common = {keys[word] for word in common.tolist()}
        classes = np.arange(len(counts), dtype=np.int32)
        words = np.flatnonzero(counts[FIRST_WORD:]) + FIRST_WORD
        classes[words] = [self._of_word(keys[word]) for word in words.tolist()]
        self.ngrams = ngrams_in(classes[text])

    def of(self, text: str) -> int:
        """The class of a folded token; an empty one is the end."""
        if not text:
            return BOUNDARY
        kind = identify(text, self._language)[1]
        return int(kind) if kind.is_placeable else self._of_word(text)

    def _of_word(self, key: str) -> int:
        name = key if key in self._common else "-" + key[-self._letters :]
        return FIRST_WORD + crc32(name.encode(errors="replace")) % _CLASSES
