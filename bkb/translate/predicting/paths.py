"""Whole targets that the translator may be following: drafts, and the targets of examples."""

from collections import Counter
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bkb.kernels import Ints, inner
from bkb.rules.rule import NOWHERE
from bkb.rules.segment import Segment, stand_in
from bkb.rules.table import SYMBOL
from bkb.search.neighbours import latest_confirmed, recency, similarities
from bkb.store.corpus import View
from bkb.store.side import UNLINKED
from bkb.store.vocabulary import BOUNDARY, is_mask
from bkb.translate.decoding.decoder import Decoded

FOREIGN = -2  # as a word's source: it translates something that the segment lacks

_SAMPLES, _TEMPERATURE = 48, 0.8
_LATEST, _MOST_RECENT = 300, 16
_LONGEST_PATH = 200
_RECENCY_POWER = 0.25
_END = np.array([(BOUNDARY, NOWHERE, NOWHERE)], SYMBOL).view(np.int32)


class Group(IntEnum):
    BEST = 0
    DRAWN = 1
    NEAR = 2
    RECENT = 3


class Path(NamedTuple):
    group: Group
    weight: float
    symbols: Ints  # a row for each word, as in SYMBOL, and one for the end


def paths_of(decoded: Decoded) -> list[Path]:
    symbols = decoded.table.symbols.view(np.int32).reshape(-1, len(_END))
    drawn = [derivation.symbols for derivation in decoded.sample(_SAMPLES, _TEMPERATURE)]
    spelt = [symbols[each, 0].tobytes() for each in drawn]
    counts = Counter(spelt)
    drafts = [
        (Group.BEST, 1.0, decoded.best().symbols),
        *(
            (Group.DRAWN, counts[words] / _SAMPLES, each)
            for words, each in dict(zip(spelt, drawn, strict=True)).items()
        ),
    ]
    paths = [Path(group, weight, np.vstack([symbols[own], _END])) for group, weight, own in drafts]
    return paths + _example_paths(decoded.segment)


def _example_paths(segment: Segment) -> list[Path]:
    corpus, near = segment.corpus, segment.neighbours
    view, latest = corpus.view, latest_confirmed(corpus, _LATEST)
    likeness = similarities(corpus, segment.query, near.weights, latest)
    likeness *= np.array([recency(view, example) for example in latest.tolist()]) ** _RECENCY_POWER
    recent = np.argsort(-likeness, kind="stable")[:_MOST_RECENT]
    groups = {
        Group.NEAR: (near.examples, near.similarity),
        Group.RECENT: (latest[recent], likeness[recent]),
    }
    paths = []
    for group, (examples, weights) in groups.items():
        for example, weight in zip(examples.tolist(), weights.tolist(), strict=True):
            places = corpus.target.places(example)
            if places.stop - places.start < _LONGEST_PATH:
                rows = np.empty((places.stop - places.start + 1, len(_END)), np.int32)
                _adapt(view, example, segment.query.stems, segment.copies, rows)
                paths.append(Path(group, weight, rows))
    return paths


@inner
def _adapt(corpus: View, example: int, stems: Ints, copies: Ints, rows: Ints) -> None:
    """An example's target, each word with the segment's token that it would translate."""
    target = corpus.target
    for row in range(len(rows)):
        place = target.starts[example] + row
        word, token = target.words[place], NOWHERE
        if target.low[place] != UNLINKED:
            token = _same_token(corpus, example, target.low[place], stems)
            if token == FOREIGN and target.high[place] != target.low[place]:
                token = _same_token(corpus, example, target.high[place], stems)
        if token >= 0 and is_mask(word) and stand_in(copies[token]) == word:
            word = copies[token]
        rows[row, 0], rows[row, 1], rows[row, 2] = word, token, place


@inner
def _same_token(corpus: View, example: int, position: int, stems: Ints) -> int:
    """The segment's token with the stem of an example's, best in the same company and place."""
    side = corpus.source
    place = side.starts[example] + position
    before, stem, after = (
        side.stem_of[side.words[place - 1]],
        side.stem_of[side.words[place]],
        side.stem_of[side.words[place + 1]],
    )
    found, best = FOREIGN, -np.inf
    for token in range(len(stems)):
        if stems[token] == stem:
            fit = -abs(token - position) / len(stems)
            fit += before == (stems[token - 1] if token else BOUNDARY)
            fit += after == (stems[token + 1] if token + 1 < len(stems) else BOUNDARY)
            if fit > best:
                found, best = token, fit
    return found
