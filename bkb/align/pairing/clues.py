"""Which words of one text promise which words in the other.

Words are cut down to their first letters and share one vocabulary, so that inflected forms fall
together and names, numbers and cognates are the same word in both languages.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from bkb.text.accents import without_accents
from bkb.text.tokens import Kind, Token

Lexicon = Callable[[str], Mapping[str, float]]
"""A source token's key -> the keys of its translations, with their probabilities."""

Words = frozenset[str]
# A word -> the words that it promises on the other side -> how likely each is to be there.
Promises = dict[str, dict[str, float]]

_LETTERS_KEPT = 5
_COGNATE_TRUST = 0.8
_LEXICON_TRUST = 0.7
_LEAST_PROBABILITY = 0.15
_LEAST_DICE = 0.3
_PRIOR_WEIGHT = 3  # a guess counts as much as this many paired sentences
_MOST_WORDS = 80  # a longer pair teaches little, at a cost that grows with its square
_MOST_PAIRS = 5000


def words_of(tokens: Iterable[Token]) -> Words:
    return frozenset(
        _shorten(token.key) if token.kind <= Kind.SIGN else token.text.replace(",", ".")
        for token in tokens
    )


def guess_promises(own: Counter[str], other: Counter[str]) -> Promises:
    """Before anything is paired, a word that both texts have promises itself."""
    return {
        word: {word: _COGNATE_TRUST * min(1, other[word] / count)}
        for word, count in own.items()
        if word in other
    }


def look_up(lexicon: Lexicon, keys: Iterable[str]) -> Iterable[tuple[str, str, float]]:
    """The lexicon's likely translations of these keys, as promises."""
    for key in keys:
        for translation, probability in lexicon(key).items():
            if probability >= _LEAST_PROBABILITY:
                trust = _LEXICON_TRUST * min(probability, 1)
                yield _shorten(key), _shorten(translation), trust


def learn_promises(pairs: Sequence[tuple[Words, Words]], guesses: Promises) -> Promises:
    """Weigh the guesses against paired sentences, and add words that keep appearing together."""
    counts = Counter(chain.from_iterable(own for own, _ in pairs))
    candidates = {word: dict(promised) for word, promised in guesses.items()}
    for word, partner in _partners(pairs):
        candidates.setdefault(word, {}).setdefault(partner, 0)
    kept = Counter(
        (word, promised)
        for own, other in pairs
        for word in own
        for promised in candidates.get(word, ())
        if promised in other
    )
    # One sighting is set aside: it may be the very pair that is to be judged.
    return {
        word: {
            promised: (max(kept[word, promised] - 1, 0) + _PRIOR_WEIGHT * guess)
            / (max(counts[word] - 1, 0) + _PRIOR_WEIGHT)
            for promised, guess in promises.items()
        }
        for word, promises in candidates.items()
    }


def _partners(pairs: Sequence[tuple[Words, Words]]) -> list[tuple[str, str]]:
    """Words of the two sides that are each other's best by Dice's coefficient."""
    pairs = [pair for pair in pairs if max(map(len, pair)) <= _MOST_WORDS]
    pairs = pairs[:: len(pairs) // _MOST_PAIRS + 1]
    vocabulary = sorted(set().union(*chain.from_iterable(pairs)))
    if not vocabulary:
        return []
    ids, size = {word: n for n, word in enumerate(vocabulary)}, len(vocabulary)
    own, other = (
        [np.array([ids[word] for word in words], np.int64) for words in side]
        for side in zip(*pairs, strict=True)
    )
    meetings = [np.add.outer(a * size, b).ravel() for a, b in zip(own, other, strict=True)]
    codes, together = np.unique(np.concatenate(meetings), return_counts=True)
    left, right = np.divmod(codes, size)
    totals = np.bincount(np.concatenate(own))[left] + np.bincount(np.concatenate(other))[right]
    dice = 2 * together / totals
    likely = np.flatnonzero((together > 1) & (dice >= _LEAST_DICE))
    likely = likely[np.argsort(-dice[likely], kind="stable")]
    return [(vocabulary[a], vocabulary[b]) for a, b in _compete(left[likely], right[likely])]


def _compete(left: Iterable[int], right: Iterable[int]) -> Iterable[tuple[int, int]]:
    """Of candidates that come best first, those whose words are both still free."""
    taken_left, taken_right = set(), set()
    for a, b in zip(left, right, strict=True):
        if a not in taken_left and b not in taken_right:
            taken_left.add(a)
            taken_right.add(b)
            yield a, b


@lru_cache(maxsize=2**16)
def _shorten(key: str) -> str:
    return without_accents(key)[:_LETTERS_KEPT]
