"""The examples most like a segment. Rare words in common count most, wherever they stand."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, inner, kernel
from bkb.search.query import Query
from bkb.store.corpus import Corpus, Standing, View
from bkb.store.side import SideView
from bkb.store.suffixes import narrow

MOST_NEIGHBOURS = 40

_SHORTLIST = 120
_COMMONEST = 4000  # a phrase with more occurrences says too little to be worth reading
_LONGEST_SHARED = 3
_LONGEST_COMPARED = 250
_STEM_CREDIT = 0.7
_FOR_DEPTH = 2  # a phrase says less with each word, since its parts have spoken already
_FOR_SURPLUS = 0.3  # against an example longer than the segment
_LATELY = 30  # confirmations ago, at which recency has fallen half way
_LASTING_RECENCY = 0.3


class Neighbours(NamedTuple):
    examples: Ints  # the most similar first
    similarity: Floats  # of each, from 0 to 1
    overlap: Floats  # a rougher likeness, from 0 to 1, of every example in the corpus
    weights: Floats  # how telling each token of the segment is


def find_neighbours(corpus: Corpus, query: Query) -> Neighbours:
    view = corpus.view
    overlap, weights, touched = _overlap(view, query.words)
    if len(touched) > _SHORTLIST:
        touched = touched[np.argpartition(-overlap[touched], _SHORTLIST)[:_SHORTLIST]]
    similarity = similarities(corpus, query, weights, touched)
    best = np.lexsort((-touched, -similarity))[:MOST_NEIGHBOURS]
    return Neighbours(touched[best], similarity[best], overlap, weights)


def similarities(corpus: Corpus, query: Query, weights: Floats, examples: Ints) -> Floats:
    """The mean of two shares: tokens in the same order in both, and the segment's weight found."""
    return _similarities(corpus.view, query.words, query.stems, weights, examples)


def latest_confirmed(corpus: Corpus, most: int) -> Ints:
    """Of the `most` newest examples, those that the translator confirmed; the newest first."""
    view = corpus.view
    newest = np.arange(len(corpus) - 1, max(len(corpus) - most, 0) - 1, -1, dtype=np.int32)
    return newest[(view.standings[newest] == Standing.CONFIRMED) & ~view.hidden[newest]]  # type: ignore[no-any-return]


@inner
def recency(corpus: View, example: int) -> float:
    """1 for the pair just confirmed, falling with each later one; 0 for an imported pair."""
    if corpus.standings[example] != Standing.CONFIRMED:
        return 0.0
    age = len(corpus.standings) - 1 - example
    return _LASTING_RECENCY + (1 - _LASTING_RECENCY) * _LATELY / (_LATELY + age)


@kernel
def _overlap(corpus: View, words: Ints) -> tuple[Floats, Floats, Ints]:
    side, size = corpus.source, len(corpus.hidden)
    overlap, weights = np.zeros(size, np.float32), np.zeros(len(words), np.float32)
    last_phrase, touched = np.zeros(size, np.int32), np.empty(size, np.int32)
    phrase, found, total = 0, 0, 0.0
    for start in range(len(words)):
        low, high = 0, len(side.suffixes)
        for depth in range(min(_LONGEST_SHARED, len(words) - start)):
            low, high = narrow(side.words, side.suffixes, (low, high), depth, words[start + depth])
            weight = np.log(1 + (size + 1) / (high - low + 1)) / (1 + _FOR_DEPTH * depth)
            if depth == 0:
                weights[start] = weight
            if not 0 < high - low <= _COMMONEST:
                continue
            phrase += 1
            total += weight
            for place in side.suffixes[low:high]:
                example = side.owners[place]
                if last_phrase[example] != phrase and not corpus.hidden[example]:
                    if not last_phrase[example]:
                        touched[found] = example
                        found += 1
                    last_phrase[example] = phrase
                    overlap[example] += weight
    for example in touched[:found]:
        surplus = max(side.starts[example + 1] - side.starts[example] - 1 - len(words), 0)
        overlap[example] /= total * (1 + _FOR_SURPLUS * surplus / len(words))
    return overlap, weights, touched[:found]


@kernel
def _similarities(
    corpus: View, words: Ints, stems: Ints, weights: Floats, examples: Ints
) -> Floats:
    result = np.empty(len(examples), np.float32)
    row, credits = np.empty(len(words) + 1, np.float32), np.empty(len(words), np.float32)
    for index, example in enumerate(examples):
        length = corpus.source.starts[example + 1] - corpus.source.starts[example] - 1
        _compare(corpus.source, example, words, stems, row, credits)
        found = total = 0.0
        for token in range(len(words)):
            found += credits[token] * weights[token]
            total += weights[token]
        likeness = row[-1] / (len(words) + length) + found / total / 2
        result[index] = likeness * (1 - corpus.penalties[example] / 100)
    return result


@inner
def _compare(
    side: SideView, example: int, words: Ints, stems: Ints, row: Floats, credits: Floats
) -> None:
    """Leave the longest common subsequence at the end of `row`, and each token's best credit."""
    row[:], credits[:] = 0, 0
    start = side.starts[example]
    for word in side.words[start : min(side.starts[example + 1] - 1, start + _LONGEST_COMPARED)]:
        diagonal, stem = 0.0, side.stem_of[word]
        for token in range(len(words)):
            credit = 1.0 if word == words[token] else _STEM_CREDIT * (stem == stems[token])
            credits[token] = max(credits[token], credit)
            best = max(row[token], row[token + 1], diagonal + credit)
            diagonal, row[token + 1] = row[token + 1], best
