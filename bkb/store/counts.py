"""Hash tables of counts that can go down as well as up: n-grams, and pairs of linked words.

A table is a matrix with a 32-bit fingerprint in its first column. Row 0 stays empty and stands for
every absent key, so that readers need no test.
"""

from itertools import pairwise

import numpy as np

from bkb.kernels import Ints, inner, kernel
from bkb.store.vocabulary import BOUNDARY

ORDER = 4
FINGERPRINT, COUNT, FOLLOWERS, RESERVED = range(4)
NGRAM_WIDTH, PAIR_WIDTH = 4, 2
EMPTY_PHRASE = 0x2545F491
ANY = -1

# Modified Kneser-Ney discounts for counts of 0, 1, 2 and more, in units of 1 / DISCOUNT_UNIT.
DISCOUNT_UNIT = 20
DISCOUNTS = (0, 15, 23, 29)

_FULLEST, _FRESH_LOAD = 0.85, 0.75
_BATCH = 1000  # sentences. Room is made for all their n-grams, though most are there already.
_LOW_32_BITS = 0xFFFFFFFF


class Table:
    def __init__(self, rows: Ints) -> None:
        self.rows = np.asarray(rows)

    @classmethod
    def empty(cls, width: int) -> "Table":
        return cls(np.zeros((2, width), np.int32))

    def reserve(self, more: int) -> None:
        """Make room for `more` new keys. A table that must grow takes a quarter more than that."""
        needed = int(self.rows[0, FINGERPRINT]) + more + 2
        if needed > _FULLEST * len(self.rows):
            self._resize(needed * 5 // 4)

    def compact(self) -> None:
        self._resize(int(self.rows[0, FINGERPRINT]) + 2)

    def _resize(self, keys: int) -> None:
        resized = np.zeros((int(keys / _FRESH_LOAD) + 1, self.rows.shape[1]), np.int32)
        _copy_rows(self.rows, resized)
        self.rows = resized


def ngrams_in(text: Ints) -> Ints:
    """A table of the n-grams in sentences that have a boundary at both ends."""
    table = Table.empty(NGRAM_WIDTH)
    count_ngrams(table, text, 1)
    return table.rows


def count_ngrams(table: Table, text: Ints, change: int) -> None:
    """Add (1) or take away (-1) whole sentences, given with a boundary at both ends."""
    starts = np.flatnonzero(text[:-1] == BOUNDARY)[::_BATCH].tolist()
    for start, end in pairwise([*starts, len(text) - 1]):
        table.reserve(ORDER * (end + 1 - start))
        _count_ngrams(table.rows, text[start : end + 1], change)


@inner
def extended(key: int, word: int) -> int:
    """A phrase's key after one more word. N-grams are keyed from their last word backwards."""
    mixed = (np.uint64(key) ^ np.uint64(word + 2)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(mixed ^ (mixed >> np.uint64(32)))  # type: ignore[return-value]


@inner
def pair_key(source: int, target: int) -> int:
    """BOUNDARY on one side counts a word left unlinked; ANY counts all of a word's pairs."""
    return extended(extended(EMPTY_PHRASE, source), target)


@inner
def row_of(table: Ints, key: int) -> int:
    row = _probe(table, key)
    return row if table[row, FINGERPRINT] else 0


@inner
def count_pair(table: Ints, source: int, target: int, change: int) -> None:
    for key in (pair_key(source, target), pair_key(source, ANY), pair_key(ANY, target)):
        table[_claim(table, key), COUNT] += change


@inner
def pair_count(table: Ints, source: int, target: int) -> int:
    return int(table[row_of(table, pair_key(source, target)), COUNT])


@kernel
def _count_ngrams(table: Ints, words: Ints, change: int) -> None:
    """The longest n-gram at each word is counted each time.

    A shorter one counts the distinct words that precede it, as Kneser-Ney smoothing wants.
    """
    keys, contexts = np.empty(ORDER, np.int64), np.empty(ORDER, np.int64)
    for end in range(1, len(words)):
        keys[0], contexts[0] = extended(EMPTY_PHRASE, words[end]), EMPTY_PHRASE
        length = 1
        while length < ORDER and (length == 1 or words[end - length + 1] != BOUNDARY):
            keys[length] = extended(keys[length - 1], words[end - length])
            contexts[length] = extended(contexts[length - 1], words[end - length])
            length += 1
        for order in range(length - 1, -1, -1):
            row, context = _claim(table, keys[order]), _claim(table, contexts[order])
            before = table[row, COUNT]
            after = max(before + change, 0)
            table[row, COUNT] = after
            table[context, FOLLOWERS] += after - before
            table[context, RESERVED] += discount(after) - discount(before)
            if before and after:
                break


@inner
def discount(count: int) -> int:
    return DISCOUNTS[min(count, len(DISCOUNTS) - 1)]


@inner
def _fingerprint(key: int) -> int:
    return np.int32(key) if key & _LOW_32_BITS else np.int32(1)  # type: ignore[return-value]


@inner
def _probe(table: Ints, key: int) -> int:
    """The row that holds a key, or the free one where it belongs."""
    fingerprint = _fingerprint(key)
    row = 1 + (((fingerprint & _LOW_32_BITS) * (len(table) - 1)) >> 32)
    while table[row, FINGERPRINT] and table[row, FINGERPRINT] != fingerprint:
        row = row + 1 if row + 1 < len(table) else 1
    return int(row)


@inner
def _claim(table: Ints, key: int) -> int:
    row = _probe(table, key)
    if not table[row, FINGERPRINT]:
        table[row, FINGERPRINT] = _fingerprint(key)
        table[0, FINGERPRINT] += 1  # row 0 has no key, so it keeps the number of keys here
    return row


@inner
def _copy_rows(table: Ints, resized: Ints) -> None:
    for row in range(1, len(table)):
        if table[row, FINGERPRINT]:
            new = _claim(resized, table[row, FINGERPRINT])
            for column in range(1, table.shape[1]):
                resized[new, column] = table[row, column]
