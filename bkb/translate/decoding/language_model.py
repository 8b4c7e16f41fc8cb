"""How likely a target word is after three others: in the bank, and in examples like the segment."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, bundle, inner
from bkb.rules.segment import FIRST_LITERAL, Segment, literal_index, stand_in
from bkb.search.neighbours import latest_confirmed
from bkb.store.corpus import Corpus
from bkb.store.counts import (
    COUNT,
    DISCOUNT_UNIT,
    EMPTY_PHRASE,
    FOLLOWERS,
    ORDER,
    RESERVED,
    discount,
    extended,
    ngrams_in,
    row_of,
)
from bkb.store.vocabulary import BOUNDARY
from bkb.translate.decoding.word_classes import target_classes

HISTORY = ORDER - 1
FLUENCIES = 3
NO_WORD = -1  # fills a history that is not known that far back

_UNSEEN = 1e-5  # the chance of any one word, before counting
_NEARBY_SHARE = 0.5
_LATEST = 20
_MEMO_SIZE = 1 << 15


@bundle
class LanguageModel(NamedTuple):
    bank: Ints
    nearby: Ints
    by_class: Ints
    classes: Ints  # by word
    literal_classes: Ints
    scratch: Ints  # room for a history
    memo_keys: Array
    memo: Floats


def language_model(segment: Segment, words: Ints) -> LanguageModel:
    """For some target words. Negative ones are passed over."""
    corpus = segment.corpus
    examples = np.union1d(segment.neighbours.examples, latest_confirmed(corpus, _LATEST))
    temporary = [
        [*(stand_in(word.number) for word in example.words), BOUNDARY]
        for example in segment.temporary_examples
    ]
    classes = segment.knowledge.habit(target_classes)
    return LanguageModel(
        corpus.ngrams(),
        ngrams_of(corpus, examples, temporary),
        classes.ngrams,
        classes.by_word(words[(words >= 0) & (words < FIRST_LITERAL)]),
        np.array([classes.of(segment.key_of(each)) for each in segment.literals], np.int32),
        np.empty(HISTORY, np.int32),
        np.zeros(_MEMO_SIZE, np.int64),
        np.empty((_MEMO_SIZE, FLUENCIES), np.float32),
    )


def ngrams_of(corpus: Corpus, examples: Ints, others: Sequence[list[int]] = ()) -> Ints:
    """A table of the n-grams in some examples' targets, and in other sentences."""
    starts, words = corpus.target.view.starts, corpus.target.view.words
    spans = zip(starts[examples].tolist(), starts[examples + 1].tolist(), strict=True)
    texts = (words[low:high] for low, high in spans)
    return ngrams_in(np.concatenate([[BOUNDARY], *texts, *others], dtype=np.int32))


@inner
def shift(history: Ints, word: int) -> None:
    for index in range(HISTORY - 1):
        history[index] = history[index + 1]
    history[HISTORY - 1] = word


@inner
def log_probabilities(model: LanguageModel, history: Ints, word: int) -> int:
    """The row of `memo` that has them: by the bank, mixed with nearby examples, and by class."""
    key = extended(EMPTY_PHRASE, word)
    for back in range(HISTORY):
        key = extended(key, history[back])
    entry = key & (_MEMO_SIZE - 1)
    if model.memo_keys[entry] != key:
        in_bank = probability(model.bank, history, word)[0]
        nearby = probability(model.nearby, history, word)[0]
        for back in range(HISTORY):
            model.scratch[back] = _class_of(model, history[back])
        by_class = probability(model.by_class, model.scratch, _class_of(model, word))[0]
        model.memo_keys[entry] = key
        model.memo[entry, 0] = np.log(in_bank)
        model.memo[entry, 1] = np.log((1 - _NEARBY_SHARE) * in_bank + _NEARBY_SHARE * nearby)
        model.memo[entry, 2] = np.log(by_class)
    return entry


@inner
def _class_of(model: LanguageModel, word: int) -> int:
    if word >= FIRST_LITERAL:
        return int(model.literal_classes[literal_index(word)])
    return NO_WORD if word == NO_WORD else int(model.classes[word])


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
