"""What came after the last typed words in any example, where the segment could give it too."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, inner, kernel
from bkb.store.corpus import View
from bkb.store.side import UNLINKED
from bkb.store.suffixes import find
from bkb.store.vocabulary import BOUNDARY, is_mask
from bkb.translate.decoding.language_model import HISTORY, NO_WORD
from bkb.translate.predicting.clues import first_not_below
from bkb.translate.predicting.progress import Progress

_MOST_READ = 160  # occurrences of each history
_FARTHEST_LINK = 3  # words ahead
_FOR_OVERLAP = 3.0  # an occurrence's weight is the exponential of this times its overlap
_FOREIGN, _LEADS_TO_FOREIGN, _UNLINKED = 0.02, 0.1, 0.3  # how well a follower fits
_SMOOTHING = 1.0


class FollowerVote(IntEnum):
    AFTER_ONE = 0
    AFTER_TWO = 1
    AFTER_THREE = 2
    CLOSEST_EXAMPLE = 3


_VOTES, _CLOSEST = len(FollowerVote), int(FollowerVote.CLOSEST_EXAMPLE)


class Followers(NamedTuple):
    """In the order of their numbers. A word may have several rows."""

    numbers: Ints
    votes: Floats  # by FollowerVote


class Source(NamedTuple):
    """The segment, and where its translation stands."""

    stems: Ints
    overlap: Floats  # by example
    due: Floats  # by token


def find_followers(corpus: View, source: Source, progress: Progress) -> Followers:
    numbers, votes = _find(corpus, source, progress)
    order = numbers.argsort(kind="stable")
    return Followers(numbers[order], votes.take(order, axis=0))


@inner
def rows_of(followers: Followers, number: int) -> tuple[int, int]:
    low = high = first_not_below(followers.numbers, number)
    while high < len(followers.numbers) and followers.numbers[high] == number:
        high += 1
    return low, high


@kernel
def _find(corpus: View, source: Source, progress: Progress) -> tuple[Ints, Floats]:
    side, found = corpus.target, 0
    numbers = np.empty(HISTORY * _MOST_READ, np.int32)
    votes = np.zeros((HISTORY * _MOST_READ, _VOTES), np.float32)
    for length in range(1, HISTORY + 1):
        if progress.history[HISTORY - length] == NO_WORD:
            break
        low, high = find(side.words, side.suffixes, progress.history[HISTORY - length :])
        first, total = found, _SMOOTHING
        # Suffixes are in order, so that each follower's occurrences come together.
        for index in range(low, high, (high - low) // _MOST_READ + 1):
            place = side.suffixes[index] + length
            word, example = side.words[place], side.owners[place - 1]
            if corpus.hidden[example] or is_mask(word):
                continue
            if found == first or numbers[found - 1] != word:
                numbers[found] = word
                found += 1
            fit, row = _fit(corpus, source, progress.need, example, place), votes[found - 1]
            weight = fit * np.exp(_FOR_OVERLAP * source.overlap[example])
            row[length - 1] += weight
            total += weight
            closeness = min(fit, 1) * source.overlap[example] * length / HISTORY
            row[_CLOSEST] = max(row[_CLOSEST], closeness)
        for index in range(first, found):
            votes[index, length - 1] /= total
    return numbers[:found], votes[:found]


@inner
def _fit(corpus: View, source: Source, need: Floats, example: int, place: int) -> float:
    """How due the source is of the first linked word from a place on."""
    target = corpus.target
    for ahead in range(place, place + _FARTHEST_LINK):
        if target.words[ahead] == BOUNDARY:
            fit = 1.0
            for left in need:
                fit *= 1 - left / 2
            return fit
        if target.low[ahead] != UNLINKED:
            word = corpus.source.words[corpus.source.starts[example] + target.low[ahead]]
            fit = _FOREIGN if ahead == place else _LEADS_TO_FOREIGN
            for token, stem in enumerate(source.stems):
                if stem == corpus.source.stem_of[word]:
                    fit = max(fit, source.due[token])
            return fit
    return _UNLINKED
