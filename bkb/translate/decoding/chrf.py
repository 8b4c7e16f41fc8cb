"""chrF (Popović 2015): an F-score over character n-grams that weighs recall twice."""

from collections.abc import Mapping, Sequence

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner, kernel
from bkb.store.counts import EMPTY_PHRASE, extended

_ORDERS = 6
_MATCHED, _OFFERED, _WANTED = range(3)


def statistics(drafts: Sequence[str], references: Mapping[str, float]) -> Floats:
    """A block of counts for each draft. Blocks of different segments may be added up.

    With several references, whose shares add up to 1, the counts are those to be expected.
    """
    texts = ["".join(text.split()) for text in (*references, *drafts)]
    characters = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.int32)
    shares = np.array(list(references.values()), np.float32)
    return _statistics(characters, np.cumsum([0, *map(len, texts)]), shares)


def chrf(counts: Array, recall_weight: float = 4) -> Array:
    """From 0 to 1, for each block of counts."""
    matched, offered, wanted = np.moveaxis(counts, -1, 0)
    counted = (offered > 0) & (wanted > 0)
    orders = np.maximum(counted.sum(axis=-1), 1)
    precision = (matched / np.maximum(offered, 1)).sum(axis=-1) / orders
    recall = (matched / np.maximum(wanted, 1)).sum(axis=-1) / orders
    below = np.maximum(recall_weight * precision + recall, 1e-12)
    return (1 + recall_weight) * precision * recall / below  # type: ignore[no-any-return]


@kernel
def _statistics(characters: Ints, starts: Array, shares: Floats) -> Floats:
    """The texts are the references, as many as have shares, and then the drafts."""
    counts = np.zeros((len(starts) - 1 - len(shares), _ORDERS, 3), np.float32)
    keys = np.zeros(1 << int(np.log2(_ORDERS * len(characters) + 1) + 1.5), np.int64)
    wanted, used = np.zeros(len(keys), np.float32), np.zeros(len(keys), np.float32)
    lengths, slots = np.zeros(_ORDERS, np.float32), np.empty(_ORDERS * len(characters), np.int64)
    for text in range(len(starts) - 1):
        end, found, draft = starts[text + 1], 0, text - len(shares)
        for start in range(starts[text], end):
            key = EMPTY_PHRASE
            for order in range(min(_ORDERS, end - start)):
                key = extended(key, characters[start + order])
                slot = _slot(keys, key)
                if draft < 0:
                    keys[slot] = key
                    wanted[slot] += shares[text]
                    lengths[order] += shares[text]
                else:
                    counts[draft, order, _OFFERED] += lengths[order] > 0
                    counts[draft, order, _MATCHED] += min(max(wanted[slot] - used[slot], 0), 1)
                    used[slot] += 1
                    slots[found], found = slot, found + 1
        for index in range(found):
            used[slots[index]] = 0
        for order in range(_ORDERS if draft >= 0 else 0):
            counts[draft, order, _WANTED] = lengths[order]
    return counts


@inner
def _slot(keys: Array, key: int) -> int:
    slot = key & (len(keys) - 1)
    while keys[slot] and keys[slot] != key:
        slot = (slot + 1) & (len(keys) - 1)
    return slot
