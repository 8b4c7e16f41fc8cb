"""How likely a target word is after three others: in the bank, and in examples like the segment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner
from bkb.rules.segment import Segment, stand_in
from bkb.search.neighbours import latest_confirmed
from bkb.store.corpus import Corpus
from bkb.store.counts import (
    COUNT,
    DISCOUNT_UNIT,
    EMPTY_PHRASE,
    FOLLOWERS,
    NGRAM_WIDTH,
    ORDER,
    RESERVED,
    Table,
    count_ngrams,
    discount,
    extended,
    row_of,
)
from bkb.store.vocabulary import BOUNDARY

HISTORY = ORDER - 1
NO_WORD = -1  # fills a history that is not known that far back

_UNSEEN = 1e-5  # the chance of any one word, before counting
_NEARBY_SHARE = 0.5
_LATEST = 20
_MEMO_SIZE = 1 << 15


class LanguageModel(NamedTuple):
    bank: Ints
    nearby: Ints
    memo_keys: Array
    memo: Floats


def language_model(segment: Segment) -> LanguageModel:
    corpus = segment.corpus
    examples = np.union1d(segment.neighbours.examples, latest_confirmed(corpus, _LATEST))
    temporary = [
        [*(stand_in(word.number) for word in example.words), BOUNDARY]
        for example in segment.temporary_examples
    ]
    memo = np.zeros(_MEMO_SIZE, np.int64), np.empty((_MEMO_SIZE, 2), np.float32)
    return LanguageModel(corpus.ngrams(), ngrams_of(corpus, examples, temporary), *memo)


def ngrams_of(corpus: Corpus, examples: Ints, others: Sequence[list[int]] = ()) -> Ints:
    """A table of the n-grams in some examples' targets, and in other sentences."""
    starts, words = corpus.target.view.starts, corpus.target.view.words
    spans = zip(starts[examples].tolist(), starts[examples + 1].tolist(), strict=True)
    texts = (words[low:high] for low, high in spans)
    return ngrams_in(np.concatenate([[BOUNDARY], *texts, *others], dtype=np.int32))


def ngrams_in(text: Ints) -> Ints:
    """A table of the n-grams in sentences that have a boundary at both ends."""
    table = Table.empty(NGRAM_WIDTH)
    table.reserve(ORDER * len(text))
    count_ngrams(table.rows, text, 1)
    return table.rows


@inner
def shift(history: Ints, word: int) -> None:
    for index in range(HISTORY - 1):
        history[index] = history[index + 1]
    history[HISTORY - 1] = word


@inner
def log_probabilities(model: LanguageModel, history: Ints, word: int) -> tuple[float, float]:
    """By the bank alone, and mixed with the nearby examples. The history's last word is last."""
    key = extended(EMPTY_PHRASE, word)
    for back in range(HISTORY):
        key = extended(key, history[back])
    entry = key & (_MEMO_SIZE - 1)
    if model.memo_keys[entry] != key:
        in_bank = probability(model.bank, history, word)[0]
        nearby = probability(model.nearby, history, word)[0]
        model.memo_keys[entry] = key
        model.memo[entry, 0] = np.log(in_bank)
        model.memo[entry, 1] = np.log((1 - _NEARBY_SHARE) * in_bank + _NEARBY_SHARE * nearby)
    return model.memo[entry, 0], model.memo[entry, 1]


@inner
def probability(table: Ints, history: Ints, word: int) -> tuple[float, int]:
    """The interpolated Kneser-Ney probability, and the length of the longest n-gram seen."""
    chance, seen = _UNSEEN, 0
    key, context = extended(EMPTY_PHRASE, stand_in(word)), EMPTY_PHRASE
    for back in range(ORDER):
        row = row_of(table, context)
        if not table[row, FOLLOWERS]:
            break
        count = table[row_of(table, key), COUNT] if seen == back else 0
        seen += count > 0
        # The bounds matter only where two n-grams have one fingerprint.
        spare = (max(table[row, RESERVED], 1) * chance - discount(count)) / DISCOUNT_UNIT
        chance = min((count + spare) / table[row, FOLLOWERS], 1.0)
        if back == HISTORY or history[HISTORY - 1 - back] == NO_WORD:
            break
        previous = stand_in(history[HISTORY - 1 - back])
        key, context = extended(key, previous), extended(context, previous)
    return chance, seen
