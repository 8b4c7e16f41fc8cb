"""A word as the aligner sees it: one row of numbers, worked out from its spelling and its stem.

Rows hold hashes, so a model needs no vocabulary, and a new word is no special case.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bkb.kernels import inner
from bkb.text.languages import Language
from bkb.text.tokens import MASKS, Kind, identify, is_unspaced

Forms = NDArray[np.int64]

# A row opens with three loose names for the word: its stem, and two pieces of its spelling.
# Links are counted at each of these levels, so a rare word borrows from its relatives.
LEVELS = 3
STEM = 0
SPELLING, KIND, _BIGRAM_COUNT, _BIGRAMS = range(LEVELS, LEVELS + 4)
_BIGRAM_COLUMNS, _COLUMN_BITS = 3, 63
COLUMNS = _BIGRAMS + _BIGRAM_COLUMNS

_LONG_PREFIX, _SHORT_PREFIX = 4, 3
_ACCENT = re.compile("[\u0300-\u036f]")


class Pair(NamedTuple):
    source: Forms
    target: Forms


def describe(keys: Iterable[str], stems: Iterable[int], language: Language) -> Forms:
    """A row for each word. `stems` are fingerprints."""
    rows = (_row(key, stem, language) for key, stem in zip(keys, stems, strict=True))
    return np.fromiter(rows, np.dtype((np.int64, COLUMNS)))


def fingerprint(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


@inner
def likeness(pair: Pair, i: int, j: int) -> float:
    """Dice's coefficient of two words' letter pairs: 1 if identical, and high for cognates."""
    shared = 0
    for column in range(_BIGRAMS, COLUMNS):
        bits = pair.source[i, column] & pair.target[j, column]
        while bits:
            bits &= bits - 1
            shared += 1
    return 2 * shared / float(pair.source[i, _BIGRAM_COUNT] + pair.target[j, _BIGRAM_COUNT])


def _row(key: str, stem: int, language: Language) -> tuple[int, ...]:
    kind = Kind.WORD if key.isalpha() else identify(key, language)[1]
    letters = _ACCENT.sub("", unicodedata.normalize("NFKD", key))
    if kind in MASKS:
        pieces = MASKS[kind], MASKS[kind]
    elif not key.isascii() and is_unspaced(key):
        pieces = key[0], key[-1]
    else:
        pieces = letters[:_LONG_PREFIX], letters[:_SHORT_PREFIX]
    bits = _bigram_bits(letters)
    columns = [bits >> _COLUMN_BITS * n & 2**_COLUMN_BITS - 1 for n in range(_BIGRAM_COLUMNS)]
    return stem, *map(fingerprint, (*pieces, key)), kind, bits.bit_count(), *columns


def _bigram_bits(letters: str) -> int:
    """A bit for each two neighbouring letters, counting the word's edges as letters."""
    bits = previous = 0
    for code in (*map(ord, letters), 0):
        scrambled = (previous * 7919 + code) * 40503 % 65521  # an arbitrary hash
        bits |= 1 << scrambled % (_BIGRAM_COLUMNS * _COLUMN_BITS)
        previous = code
    return bits
