"""A word as the aligner sees it: one row of numbers, worked out from its spelling alone.

Rows hold hashes, so a model needs no vocabulary, and a new word is no special case.
"""

import unicodedata
from collections.abc import Iterable
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bkb.kernels import inner
from bkb.text.languages import Language
from bkb.text.tokens import MASKS, identify, is_unspaced

Forms = NDArray[np.int64]

# The first columns name the word ever more loosely. Links are counted at each of these levels.
LEVELS = 4
WORD, STEM, HEAD, TAIL, IS_PLACEABLE, BIGRAM_COUNT, BIGRAMS = range(7)
_BIGRAM_COLUMNS = 3
_COLUMN_BITS = 63
COLUMNS = BIGRAMS + _BIGRAM_COLUMNS

_HEAD_LETTERS = 4
_TAIL_LETTERS = 3


def describe(keys: Iterable[str], stems: Iterable[int], language: Language) -> Forms:
    """A row for each word. `stems` are fingerprints."""
    rows = (_row(key, stem, language) for key, stem in zip(keys, stems, strict=True))
    return np.fromiter(rows, np.dtype((np.int64, COLUMNS)))


def fingerprint(text: str) -> int:
    return crc32(text.encode(errors="surrogatepass"))


@inner
def likeness(source: Forms, i: int, target: Forms, j: int) -> float:
    """Dice's coefficient of two words' letter pairs: 1 if identical, and high for cognates."""
    shared = 0
    for column in range(BIGRAMS, COLUMNS):
        bits = source[i, column] & target[j, column]
        while bits:
            bits &= bits - 1
            shared += 1
    return float(2 * shared / (source[i, BIGRAM_COUNT] + target[j, BIGRAM_COUNT]))


def _row(key: str, stem: int, language: Language) -> tuple[int, ...]:
    mask = None if key.isalpha() else MASKS.get(identify(key, language)[1])
    letters = key if key.isascii() else _without_accents(key)
    if mask:
        head = tail = mask
    elif not key.isascii() and is_unspaced(key):
        head, tail = key[0], key[-1]
    else:
        head, tail = letters[:_HEAD_LETTERS], letters[:_TAIL_LETTERS]
    bits = _bigram_bits(letters)
    columns = [bits >> _COLUMN_BITS * n & 2**_COLUMN_BITS - 1 for n in range(_BIGRAM_COLUMNS)]
    names = fingerprint(key), stem, fingerprint(head), fingerprint(tail)
    return *names, mask is not None, bits.bit_count(), *columns


def _without_accents(key: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", key) if not "\u0300" <= c <= "\u036f")


def _bigram_bits(letters: str) -> int:
    bits = previous = 0
    for code in (*map(ord, letters), 0):
        bits |= 1 << (previous * 7919 + code) * 40503 % 65521 % (_BIGRAM_COLUMNS * _COLUMN_BITS)
        previous = code
    return bits
