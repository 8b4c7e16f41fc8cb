"""chrF (Popović 2015): an F-score over character n-grams that weighs recall twice."""

from collections.abc import Sequence

import numpy as np

from bkb.kernels import Array, Ints, inner, kernel
from bkb.store.counts import EMPTY_PHRASE, extended

_ORDERS = 6
_RECALL_WEIGHT = 4
_MATCHED, _OFFERED, _WANTED = range(3)


def statistics(drafts: Sequence[str], reference: str) -> Ints:
    """A block of counts for each draft. Blocks of different segments may be added up."""
    texts = ["".join(text.split()) for text in (reference, *drafts)]
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.int32)
    return _statistics(characters, np.cumsum([0, *map(len, texts)]))


def chrf(counts: Array) -> Array:
    """From 0 to 1, for each block of counts."""
    matched, offered, wanted = np.moveaxis(counts, -1, 0)
    counted = (offered > 0) & (wanted > 0)
    orders = np.maximum(counted.sum(axis=-1), 1)
    precision = (matched / np.maximum(offered, 1)).sum(axis=-1) / orders
    recall = (matched / np.maximum(wanted, 1)).sum(axis=-1) / orders
    below = np.maximum(_RECALL_WEIGHT * precision + recall, 1e-12)
    return (1 + _RECALL_WEIGHT) * precision * recall / below  # type: ignore[no-any-return]


@kernel
def _statistics(characters: Ints, starts: Array) -> Ints:
    counts = np.zeros((len(starts) - 2, _ORDERS, 3), np.int32)
    size = 4 * _ORDERS * starts[1] + 1
    keys, wanted = np.zeros(size, np.int64), np.zeros(size, np.int32)
    for start in range(starts[1]):
        key = EMPTY_PHRASE
        for order in range(min(_ORDERS, starts[1] - start)):
            key = extended(key, characters[start + order])
            keys[_slot(keys, key)] = key
            wanted[_slot(keys, key)] += 1
    for draft in range(len(counts)):
        left, end = wanted.copy(), starts[draft + 2]
        for order in range(_ORDERS):
            counts[draft, order, _WANTED] = max(starts[1] - order, 0)
        for start in range(starts[draft + 1], end):
            key = EMPTY_PHRASE
            for order in range(min(_ORDERS, end - start)):
                key = extended(key, characters[start + order])
                slot = _slot(keys, key)
                counts[draft, order, _OFFERED] += order < starts[1]
                counts[draft, order, _MATCHED] += left[slot] > 0
                left[slot] -= 1
    return counts


@inner
def _slot(keys: Array, key: int) -> int:
    slot = key % len(keys)
    while keys[slot] and keys[slot] != key:
        slot = (slot + 1) % len(keys)
    return slot
