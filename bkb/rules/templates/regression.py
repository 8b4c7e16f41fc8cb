"""Logistic regression from a word's cues to its translation's ending.

Each cue has a weight for each affix, and an ending scores the sum over its affixes. So `I X` and
`won't X` together give `X-NEG-FUT-1SG`, even if no example has both.
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Floats, Ints, inner, kernel
from bkb.rules.templates.cues import MOST_CUES, ROWS, Text, context_cues, stem_cues
from bkb.rules.templates.endings import Numbered
from bkb.text.affixes import Affixes

_OWN_WEIGHTS = 24  # the commonest endings have a weight as wholes, besides their affixes'
_PASSES = 2
_STEP = 0.3


class Weights(NamedTuple):
    by_cue: Floats  # a column for each affix
    affixes: Ints  # of all endings in turn
    owners: Ints  # the ending of each of those


def blank_weights(endings: list[Affixes]) -> Weights:
    """For endings that are given the commonest first."""
    units = Numbered[Affixes]()
    pairs = [
        (units.number(unit), rank)
        for rank, ending in enumerate(endings)
        for unit in dict.fromkeys([*zip(ending), *[ending] * (rank < _OWN_WEIGHTS or not ending)])
    ]
    affixes, owners = np.array(pairs, np.int32).reshape(-1, 2).T.copy()
    return Weights(np.zeros((ROWS, len(units)), np.float32), affixes, owners)


@kernel
def fit(weights: Weights, text: Text, lessons: Ints) -> None:
    """AdaGrad. A lesson is a question and two readings of its answer; either may be right."""
    cues, energy = np.empty(MOST_CUES, np.int32), np.ones(ROWS, np.float32)
    sums = np.empty(weights.by_cue.shape[1], np.float32)
    chances = np.zeros(weights.owners.max() + 2, np.float32)
    for index in range(_PASSES * len(lessons)):
        at, stem, kind, one, other = lessons[index % len(lessons)]
        count = context_cues(text, at, cues)
        count += stem_cues(text, at, stem, kind, cues[count:])
        sums[:] = 0
        _add_rows(weights.by_cue, cues[:count], sums)
        _softmax(weights, sums, chances)
        right = chances[one] + chances[other] * (one != other) + np.float32(1e-20)
        chances[one] -= chances[one] / right
        chances[other] -= chances[other] / right * (one != other)
        sums[:] = 0
        for pair in range(len(weights.owners)):
            sums[weights.affixes[pair]] -= chances[weights.owners[pair]]
        _climb(weights.by_cue, cues[:count], sums, energy)


@inner
def _climb(by_cue: Floats, cues: Ints, slope: Floats, energy: Floats) -> None:
    size = np.float32(0)
    for value in slope:
        size += value * value
    for cue in cues:
        energy[cue] += size
        row, stride = by_cue[cue], np.float32(_STEP / np.sqrt(energy[cue]))
        for column in range(len(slope)):
            row[column] += stride * slope[column]


@kernel
def predict(weights: Weights, text: Text, questions: Ints, chances: Floats) -> None:
    cues = np.empty(MOST_CUES, np.int32)
    context, sums = np.empty((2, weights.by_cue.shape[1]), np.float32)
    for index in range(len(questions)):
        at, stem, kind = questions[index]
        if index == 0 or at != questions[index - 1, 0]:
            context[:] = 0
            _add_rows(weights.by_cue, cues[: context_cues(text, at, cues)], context)
        for column in range(len(sums)):
            sums[column] = context[column]
        _add_rows(weights.by_cue, cues[: stem_cues(text, at, stem, kind, cues)], sums)
        _softmax(weights, sums, chances[index])


@inner
def _add_rows(by_cue: Floats, cues: Ints, sums: Array) -> None:
    for cue in cues:
        row = by_cue[cue]
        for column in range(len(sums)):
            sums[column] += row[column]


@inner
def _softmax(weights: Weights, sums: Floats, chances: Floats) -> None:
    """Each ending's chance from its affixes' scores. The last one, for all others, is 0."""
    for column in range(len(sums)):
        sums[column] = np.exp(sums[column])
    chances[:-1], chances[-1] = 1, 0
    for pair in range(len(weights.owners)):
        chances[weights.owners[pair]] *= sums[weights.affixes[pair]]
    total = np.float32(0)
    for chance in chances:
        total += chance
    for ending in range(len(chances)):
        chances[ending] /= total
