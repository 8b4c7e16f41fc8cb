"""The rows of a new pair's words. The stems of a corpus's own words need no dictionary."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from bkb.align.forms import COLUMNS, SPELLING, STEM, Forms, describe, fingerprint
from bkb.text.languages import Language
from bkb.text.stems import stem
from bkb.text.tokens import Token

Stems = NDArray[np.uint64]  # a word's fingerprint and then its stem's in each number, sorted

_FINGERPRINT_BITS = 32
_CACHED = 2**13  # words


class Describer:
    """For one language."""

    def __init__(self, stems: Stems, language: Language) -> None:
        self.stems = stems
        self._row = lru_cache(_CACHED)(partial(_row, stems, language))

    def forms(self, tokens: Sequence[Token]) -> Forms:
        rows = (
            self._row(token.text, True) if token.kind.is_placeable else self._row(token.key, False)
            for token in tokens
        )
        return np.frombuffer(bytearray().join(rows), np.int64).reshape(-1, COLUMNS)


def stems_in(forms: Forms) -> Stems:
    words, stems = forms[:, SPELLING].astype(np.uint64), forms[:, STEM].astype(np.uint64)
    return np.sort(words << _FINGERPRINT_BITS | stems)


def _row(known: Stems, language: Language, key: str, is_placeable: bool) -> bytes:
    own = fingerprint(key) if is_placeable else _stem_of(key, known, language)
    return describe([key], [own], language).tobytes()


def _stem_of(key: str, known: Stems, language: Language) -> int:
    least = fingerprint(key) << _FINGERPRINT_BITS
    place = known.searchsorted(np.uint64(least))
    if place < len(known) and (found := int(known[place]) - least) < 2**_FINGERPRINT_BITS:
        return found
    return fingerprint(stem(key, language))
