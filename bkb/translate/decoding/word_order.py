"""Which source token is translated next after each one, as the bank's links show.

It is a logistic model over hashed cues: the two tokens, their neighbours, and what lies between.
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner, kernel
from bkb.rules.knowledge import Knowledge
from bkb.rules.segment import Segment
from bkb.store.corpus import View
from bkb.store.side import UNLINKED
from bkb.store.vocabulary import BOUNDARY, shape_of
from bkb.translate.decoding.word_classes import source_classes

_BITS = 18
_CUES = 20
_MOST_TOKENS = 400_000  # read in training; a small bank is read more than once
_MOST_PASSES = 3
_LONGEST = 60  # tokens of an example that is learned from
_STEP = 0.12
_NEGLIGIBLE = 0.003
_NEVER = -30  # a score
_MANY_BETWEEN = 3  # common words
_CUE_SPACING = 7919  # a prime, to keep equal values of different cues apart
_DISTANCES = (0, 1, 2, 3, 4, 4, 4, 5, 5, 5, 5, 6)  # classes
# Until the bank shows otherwise, the next token is the likeliest, and going back is unlikely.
_PRIOR_NEXT, _PRIOR_BACK, _PRIOR_DISTANCE = 2.0, -0.7, -0.4


class Tokens(NamedTuple):
    """Sentences with a boundary at both ends, and with one more token of room outside those."""

    words: Ints
    classes: Ints
    kinds: Ints  # the class of a common word, and the shape of any other
    commons: Ints  # how many common words there are up to here


def order_scores(segment: Segment) -> Floats:
    """log P(column is next | row was last). The first of each is the start, the last the end."""
    classes = segment.knowledge.habit(source_classes)
    columns = (
        segment.query.words,
        [classes.of(segment.corpus.source.language.fold(token.text)) for token in segment.tokens],
        [shape_of(token.text) for token in segment.tokens],
    )
    tokens = _tokens(*(np.array([BOUNDARY, *each, BOUNDARY], np.int32) for each in columns))
    scores = np.empty((len(segment) + 2,) * 2, np.float32)
    _score_all(segment.knowledge.fitted(word_order), tokens, scores)
    return scores


def word_order(knowledge: Knowledge) -> Floats:
    view = knowledge.corpus.view
    side, passes = view.source, _MOST_TOKENS / len(view.source.words)
    chosen = ~view.hidden & (np.diff(side.starts) <= _LONGEST)
    chosen &= np.random.default_rng(0).random(len(chosen)) < passes
    taken = knowledge.corpus.source.places_in(chosen)
    words, examples = side.words[taken], np.flatnonzero(chosen)
    classes = knowledge.habit(source_classes).by_word(words)[words]
    tokens = _tokens(words, classes, side.shape_of[side.forms[taken]].astype(np.int32))
    lessons = np.column_stack([examples, np.flatnonzero(words == BOUNDARY)[:-1] + 1])
    lessons = np.tile(lessons, (int(np.clip(passes, 1, _MOST_PASSES)), 1))
    weights = np.zeros(1 << _BITS, np.float32)
    _fit(weights, view, tokens, np.random.default_rng(0).permutation(lessons))
    return weights


def _tokens(words: Ints, classes: Ints, shapes: Ints) -> Tokens:
    is_rare = classes & 1
    columns = words, classes, np.where(is_rare, -1 - shapes, classes), np.cumsum(1 - is_rare)
    padded = np.zeros((len(columns), len(words) + 2), np.int32)
    padded[:, 1:-1] = columns
    return Tokens(*padded)


@kernel
def _fit(weights: Floats, corpus: View, tokens: Tokens, lessons: Array) -> None:
    """AdaGrad. A lesson is an example, and where its first boundary is among the tokens."""
    cues, chances = np.empty((_LONGEST + 1, _CUES), np.int32), np.empty(_LONGEST + 1, np.float32)
    energy, is_done = np.empty_like(weights), np.empty(_LONGEST + 1, np.bool_)
    energy[:] = 1
    for lesson in range(len(lessons)):
        example, start = lessons[lesson, 0], lessons[lesson, 1]
        length = corpus.source.starts[example + 1] - corpus.source.starts[example]
        is_done[:], last = False, 0
        for place in range(corpus.target.starts[example], corpus.target.starts[example + 1]):
            link = corpus.target.low[place]
            following = length if corpus.target.words[place] == BOUNDARY else link + 1
            if (link == UNLINKED and (following != length or not last)) or is_done[following]:
                continue
            _score(weights, tokens, (start, start + last), cues, chances[: length + 1])
            for other in range(1, length + 1):
                error = (other == following) - np.exp(chances[other])
                for index in range(_CUES if abs(error) > _NEGLIGIBLE else 0):
                    cue = cues[other, index]
                    energy[cue] += error * error
                    weights[cue] += _STEP * error / np.sqrt(energy[cue])
            is_done[following], last = True, following


@kernel
def _score_all(weights: Floats, tokens: Tokens, scores: Floats) -> None:
    cues = np.empty((len(scores), _CUES), np.int32)
    for last in range(len(scores)):
        _score(weights, tokens, (1, 1 + last), cues, scores[last])
        scores[last, last] = 0  # a token's second word is no move


@inner
def _score(weights: Floats, tokens: Tokens, at: tuple[int, int], cues: Ints, row: Floats) -> None:
    """Log chances of each move from a token. `at` has the sentence's start, and that token."""
    start, last = at
    total = 1e-9
    for other in range(len(row)):
        row[other] = _NEVER
        if other and start + other != last:
            row[other] = _find_cues(tokens, last, start + other, cues[other])
            for cue in cues[other]:
                row[other] += weights[cue]
            total += np.exp(row[other])
    for other in range(len(row)):
        row[other] -= np.log(total)


@inner
def _find_cues(tokens: Tokens, i: int, j: int, cues: Ints) -> float:
    """The cues of a move from token `i` to token `j`. Returns its prior score."""
    words, classes, kinds, commons = tokens
    distance = _DISTANCES[min(abs(j - i), len(_DISTANCES) - 1)]
    far = 2 * distance + (j < i)
    way = 2 * min(distance, 2) + (j < i)
    between = min(commons[max(i, j) - 1] - commons[min(i, j)], _MANY_BETWEEN)
    inner_i, inner_j = (kinds[i + 1], kinds[j - 1]) if i < j else (kinds[i - 1], kinds[j + 1])
    outer_i, outer_j = (kinds[i - 1], kinds[j + 1]) if i < j else (kinds[i + 1], kinds[j - 1])
    found = (
        _hashed(far, between, 0, 0),
        _hashed(way, words[i], 0, 0),
        _hashed(way, words[j], 0, 0),
        _hashed(way, words[i], words[j], 0),
        _hashed(way, words[j], inner_j, outer_j),
        _hashed(way, words[i], inner_i, 0),
        _hashed(far, classes[i], 0, 0),
        _hashed(far, classes[j], 0, 0),
        _hashed(way, classes[i], classes[j], 0),
        _hashed(far, kinds[i], kinds[j], between),
        _hashed(way, classes[i], inner_i, 0),
        _hashed(way, classes[i], outer_i, 0),
        _hashed(way, classes[j], inner_j, 0),
        _hashed(way, classes[j], outer_j, 0),
        _hashed(way, inner_i, inner_j, between),
        _hashed(way, outer_i, outer_j, between),
        _hashed(way, inner_i, outer_j, between),
        _hashed(way, outer_i, inner_j, between),
        _hashed(way, kinds[j], inner_j, outer_j),
        _hashed(way, kinds[i], outer_i, outer_j),
    )
    for index in range(_CUES):
        cues[index] = (found[index] + index * _CUE_SPACING) & ((1 << _BITS) - 1)
    return _PRIOR_NEXT * (j == i + 1) + _PRIOR_BACK * (j < i) + _PRIOR_DISTANCE * distance


@inner
def _hashed(first: int, second: int, third: int, fourth: int) -> int:
    mixed = (
        ((first * 1_000_003 + second) * 1_000_003 + third) * 1_000_003 + fourth
    ) * 0x2545F4914F6CDD1D
    return mixed >> (64 - _BITS)
