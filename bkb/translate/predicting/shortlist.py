"""Kernels that pick the words worth ranking, and measure each one."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, bundle, inner, kernel
from bkb.store.vocabulary import BOUNDARY
from bkb.translate.decoding.language_model import HISTORY, NO_WORD, probability
from bkb.translate.predicting.clues import Affinity, Clues, index_of
from bkb.translate.predicting.followers import Followers, FollowerVote, rows_of
from bkb.translate.predicting.progress import Progress
from bkb.translate.predicting.votes import VOTES, Attention, Poll

SHORTLIST = 24

_LOOKAHEAD = 6  # due words
_LEAST_VOTE = 1e-3
_LEAST_PROMISE = 0.02
_LEAST_FLUENCY, _FLUENCY_POWER, _FLUENCY_ALONE = 1e-4, 0.4, 0.15  # its part in a word's promise
_GAIN_POWER = 0.7
_OFTEN = 2  # times typed


class Measure(IntEnum):
    """A language model's figure is followed by the length of the longest n-gram that it saw."""

    BANK = 0
    NEARBY = 2
    RECENT = 4
    BY_CLASS = 6
    AHEAD = 8  # how much likelier it makes the words that are due
    ALONE = 10
    CLASS_ALONE = 11
    UNLINKED = 12
    TIMES_TYPED = 13
    REPEATS = 14
    IS_AS_TYPED = 15


_FIRST_FOLLOWER = VOTES + len(Affinity) * len(Attention)
_FIRST_MEASURE = _FIRST_FOLLOWER + len(FollowerVote)
MEASURES = _FIRST_MEASURE + int(max(Measure)) + 1


@bundle
class Survey(NamedTuple):
    """All that was found at one point of a translation, whichever letters come next."""

    clues: Clues
    progress: Progress
    poll: Poll
    followers: Followers


class Classed(NamedTuple):
    ngrams: Ints
    classes: Ints  # by candidate


@kernel
def most_promising(survey: Survey, fitting: Ints, typed: int) -> Ints:
    """Of the `fitting` words if letters are typed, or else of all that anything speaks for."""
    clues, poll, followers = survey.clues, survey.poll, survey.followers
    numbers, promises = np.empty(SHORTLIST, np.int32), np.empty(SHORTLIST, np.float32)
    numbers[:], promises[:] = NO_WORD, 0
    for number in fitting if typed != NO_WORD else followers.numbers:
        support = poll.promise[index_of(clues.numbers, number)]
        for row in range(*rows_of(followers, number)):
            for vote in followers.votes[row]:
                support += vote
        promise = np.inf if number == typed else _promise(survey, number, support)
        _keep(numbers, promises, number, promise)
    if typed == NO_WORD:
        for index in range(len(clues.numbers) - 1):
            number, support = clues.numbers[index], poll.promise[index]
            if support > _LEAST_PROMISE or number == BOUNDARY:
                _keep(numbers, promises, number, _promise(survey, number, support))
    kept = 0
    for number in numbers:
        kept += number != NO_WORD
    return numbers[:kept]


@kernel
def measure(survey: Survey, numbers: Ints, typed: int, classed: Classed, features: Floats) -> None:
    """Fill the first MEASURES columns of each word's row."""
    clues, progress, poll = survey.clues, survey.progress, survey.poll
    due, wanted = np.empty(_LOOKAHEAD, np.int32), np.empty(_LOOKAHEAD, np.float32)
    due[:], wanted[:] = NO_WORD, 0
    for index in range(len(clues.numbers)):
        _keep(due, wanted, clues.numbers[index], poll.wanted[index] * (1 - clues.unlinked[index]))
    history = np.empty(HISTORY, np.int32)
    for candidate, number in enumerate(numbers):
        word, row = index_of(clues.numbers, number), features[candidate, _FIRST_MEASURE:]
        _read_votes(survey, number, word, features[candidate])
        word_class = classed.classes[candidate]
        _put(row, Measure.BANK.value, clues.model.bank, progress.history, number)
        _put(row, Measure.NEARBY.value, clues.model.nearby, progress.history, number)
        _put(row, Measure.RECENT.value, clues.recent, progress.history, number)
        _put(row, Measure.BY_CLASS.value, classed.ngrams, progress.classes, word_class)
        history[:] = NO_WORD
        row[Measure.ALONE.value] = np.log(probability(clues.model.bank, history, number)[0])
        row[Measure.CLASS_ALONE.value] = np.log(probability(classed.ngrams, history, word_class)[0])
        history[-2], history[-1] = progress.history[-1], number
        _look_ahead(clues.model.bank, history, due, wanted, row[Measure.AHEAD.value :])
        row[Measure.UNLINKED.value] = clues.unlinked[word]
        row[Measure.TIMES_TYPED.value] = min(progress.typed[word], _OFTEN)
        row[Measure.REPEATS.value] = number == progress.history[-1]
        row[Measure.IS_AS_TYPED.value] = number == typed


@inner
def _promise(survey: Survey, number: int, support: float) -> float:
    """A cheap guess at a word's chance, which only has to keep the right one on the list."""
    chance = probability(survey.clues.model.bank, survey.progress.history, number)[0]
    fluency = (chance + _LEAST_FLUENCY) ** _FLUENCY_POWER
    return float((support + _LEAST_PROMISE) * fluency + _FLUENCY_ALONE * chance)


@inner
def _keep(numbers: Ints, worths: Floats, number: int, worth: float) -> None:
    """Put a word into a ranking of fixed length, unless it is there already or worth too little."""
    if worth <= worths[-1]:
        return
    for held in numbers:
        if held == number:
            return
    rank = len(numbers) - 1
    while rank and worths[rank - 1] < worth:
        numbers[rank], worths[rank] = numbers[rank - 1], worths[rank - 1]
        rank -= 1
    numbers[rank], worths[rank] = number, worth


@inner
def _read_votes(survey: Survey, number: int, word: int, row: Floats) -> None:
    clues, poll, followers = survey.clues, survey.poll, survey.followers
    for vote in range(VOTES):
        row[vote] = poll.matrix[vote, word]
    is_clued = word < len(clues.numbers) - 1
    for affinity in range(len(clues.affinities) * is_clued):
        first = VOTES + affinity * len(poll.attention)
        for token in range(len(clues.need)):
            strength = clues.affinities[affinity, token, word]
            if strength > 0:
                for attention in range(len(poll.attention)):
                    row[first + attention] += strength * poll.attention[attention, token]
    for follower in range(*rows_of(followers, number)):
        for vote, value in enumerate(followers.votes[follower]):
            row[_FIRST_FOLLOWER + vote] = max(row[_FIRST_FOLLOWER + vote], value)
    for column in range(_FIRST_MEASURE):
        row[column] = np.log(row[column] + np.float32(_LEAST_VOTE))


@inner
def _look_ahead(bank: Ints, history: Ints, due: Ints, wanted: Floats, row: Floats) -> None:
    gain, longest, known = _LEAST_VOTE, 0.0, (history[-2], history[-1])
    for index, number in enumerate(due):
        if number != NO_WORD:
            history[-2], history[-1] = NO_WORD, NO_WORD
            alone = probability(bank, history, number)[0]
            history[-2], history[-1] = known
            chance, order = probability(bank, history, number)
            gain += wanted[index] * (chance / alone) ** _GAIN_POWER
            longest = max(longest, wanted[index] * max(order - 1, 0))
    row[0], row[1] = np.log(gain), longest


@inner
def _put(row: Floats, column: int, ngrams: Ints, history: Ints, number: int) -> None:
    chance, row[column + 1] = probability(ngrams, history, number)
    row[column] = np.log(chance)
