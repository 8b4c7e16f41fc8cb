"""How the examples write a word where it stands: with which capitals, and after which gap."""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Ints, inner, kernel
from bkb.rules.rule import NOWHERE
from bkb.store.corpus import View
from bkb.store.side import UNLINKED
from bkb.store.suffixes import narrow
from bkb.store.vocabulary import ABSENT, BOUNDARY, Shape

_MOST_READ = 16
_SAMPLE = 30_000
_MOSTLY = 0.6
_LEAST_SEEN = 5

# What an occurrence's vote is multiplied by.
_SAME_WORD_BEFORE = 4.0
_OWN_EXAMPLE = 4.0
_SAME_SOURCE_SHAPE = 12.0
_OPENS_SENTENCE = 0.001


class Spelling(NamedTuple):
    form: int
    gap: int  # ABSENT if no example has the two words together
    has_source_shape: bool  # whether it was seen for a source word with the same capitals
    opens_sentence: bool  # whether it was seen only there, which hides its own case


@kernel
def spelling(corpus: View, before: int, word: int, source_shape: int, own: int) -> Spelling:
    """Let occurrences of the word vote. `own` is its place in the example that supplied it."""
    side = corpus.target
    places, weights = np.empty(2 * _MOST_READ + 1, np.int32), np.empty(2 * _MOST_READ + 1)
    everything, count = (0, len(side.suffixes)), 0
    alone = narrow(side.words, side.suffixes, everything, 0, word)
    first = narrow(side.words, side.suffixes, everything, 0, before)
    together = narrow(side.words, side.suffixes, first, 1, word)
    for offset, (low, high) in enumerate((alone, together)):
        for index in range(low, high, (high - low) // _MOST_READ + 1):
            places[count] = side.suffixes[index] + offset
            count += not corpus.hidden[side.owners[places[count]]]
    if own != NOWHERE and side.words[own] == word:
        places[count] = own
        count += 1
    if not count:
        return Spelling(ABSENT, ABSENT, False, False)
    places = places[:count]
    for index in range(count):
        place = int(places[index])
        weights[index] = _OWN_EXAMPLE if place == own else 1.0
        weights[index] *= _SAME_WORD_BEFORE if side.words[place - 1] == before else 1.0
        weights[index] *= (
            _SAME_SOURCE_SHAPE if _source_shape(corpus, place) == source_shape else 1.0
        )
        weights[index] *= _OPENS_SENTENCE if side.words[place - 1] == BOUNDARY != before else 1.0
    winner = _vote(side.forms, places, weights)
    for index in range(count):
        place = int(places[index])
        weights[index] = (side.words[place - 1] == before) * (_MOST_READ if place == own else 1)
    spaced = _vote(side.gaps, places, weights)
    return Spelling(
        np.int64(side.forms[winner]),  # type: ignore[arg-type]
        side.gaps[spaced] if side.words[spaced - 1] == before else ABSENT,
        _source_shape(corpus, winner) == source_shape,
        side.words[winner - 1] == BOUNDARY,
    )


def mirrored_shapes(corpus: View) -> set[Shape]:
    """The shapes of source words that their translations mostly take, as in Title Case."""
    counts = np.zeros((len(Shape), len(Shape)), np.int32)
    _count_shapes(corpus, counts)
    shares = counts.diagonal() / np.maximum(counts.sum(axis=1), _LEAST_SEEN)
    return {shape for shape in Shape if shares[shape] > _MOSTLY}


@inner
def _vote(values: Ints, places: Ints, weights: np.ndarray) -> int:
    """The weightiest place among those that have the value with the most weight."""
    winner, most = places[0], 0.0
    for index, place in enumerate(places):
        total = weights[index] / 1000
        for other in range(len(places)):
            total += weights[other] * (values[places[other]] == values[place])
        if weights[index] and total > most:
            winner, most = place, total
    return int(winner)


@inner
def _source_shape(corpus: View, place: int) -> int:
    """The shape of the source word that a target word translates. A first capital is none."""
    link = corpus.target.low[place]
    if link == UNLINKED:
        return Shape.LOWER.value
    source = corpus.source
    shape = source.shape_of[source.forms[source.starts[corpus.target.owners[place]] + link]]
    return Shape.LOWER.value if link == 0 and shape == Shape.CAPITALIZED else int(shape)


@inner
def _count_shapes(corpus: View, counts: Ints) -> None:
    side = corpus.target
    for place in range(1, len(side.words), len(side.words) // _SAMPLE + 1):
        if side.low[place] != UNLINKED and side.words[place - 1] != BOUNDARY:
            counts[_source_shape(corpus, place), side.shape_of[side.forms[place]]] += 1
