"""The shortlist for the next word, with the features that the ranker reads."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, inner, kernel
from bkb.rules.knowledge import Knowledge
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.search.completions import Completions
from bkb.store.vocabulary import BOUNDARY, UNKNOWN
from bkb.text.languages import Language
from bkb.text.tokens import Kind, identify, is_unspaced
from bkb.translate.clues import Clues, indexes_of
from bkb.translate.language_model import HISTORY, NO_WORD, probability
from bkb.translate.paths import Group
from bkb.translate.progress import Progress
from bkb.translate.votes import VOTES, Poll

SHORTLIST = 28

_LOOKAHEAD = 6
_LEAST_VOTE = 1e-3


class Fluency(IntEnum):
    BANK = 0
    BANK_ORDER = 1
    NEARBY = 2
    NEARBY_ORDER = 3
    RECENT = 4
    RECENT_ORDER = 5
    ALONE = 6
    AHEAD = 7  # how much likelier it makes the words that are due
    AHEAD_ORDER = 8


class Start(NamedTuple):
    """What is typed of the next word."""

    letters: str = ""  # folded
    has_gap: bool = False


class Candidates(NamedTuple):
    numbers: Ints  # UNKNOWN stands for the typed letters, where they are no known word
    keys: list[str]
    features: Floats  # a row for each, and a last one for "none of these"


def shortlist(
    segment: Segment, clues: Clues, keys: list[str], progress: Progress, poll: Poll, start: Start
) -> Candidates:
    """`keys` spells the words of the clues."""
    numbers = _fitting(segment, clues, keys, progress, start.letters)
    words = indexes_of(clues.numbers, numbers)
    typed = segment.number_of(start.letters) if start.letters else NO_WORD
    chosen = np.argsort(-_promise(clues, progress, poll, numbers, words, typed), kind="stable")
    numbers, words = numbers[chosen[:SHORTLIST]], words[chosen[:SHORTLIST]]
    spelt = [
        segment.key_of(each) if each != UNKNOWN else start.letters for each in numbers.tolist()
    ]
    spelt = ["" if each == BOUNDARY else key for each, key in zip(numbers, spelt, strict=True)]

    fluency = np.zeros((len(numbers), len(Fluency)), np.float32)
    due = np.argsort(-poll.wanted * (1 - clues.unlinked))[:_LOOKAHEAD]
    _judge_fluency(clues, progress.history, numbers, clues.numbers[due], poll.wanted[due], fluency)
    language = segment.corpus.target.language
    own = np.column_stack(
        [
            np.log(poll.matrix[:, words].T + _LEAST_VOTE),
            fluency,
            np.array([_traits(key, language) for key in spelt], np.float32),
            numbers >= FIRST_LITERAL,
            numbers == UNKNOWN,
            numbers == typed,
            clues.unlinked[words],
            np.minimum(progress.typed[words], 2),
            numbers == progress.history[-1],
        ]
    )
    features = np.zeros((len(numbers) + 1, FEATURES), np.float32)
    features[:-1, : own.shape[1]], features[-1, : own.shape[1]] = own, own.max(axis=0)
    features[:, own.shape[1] : -1] = _situation(segment, clues, progress, poll, start)
    features[-1, -1] = 1
    return Candidates(numbers, spelt, features)


_OWN_FEATURES = VOTES + len(Fluency) + 5 + 6
FEATURES = _OWN_FEATURES + len(Group) + 13 + 1


def _completions(knowledge: Knowledge) -> Completions:
    return Completions(knowledge.corpus.target)


def _fitting(
    segment: Segment, clues: Clues, keys: list[str], progress: Progress, letters: str
) -> Ints:
    history = np.where(progress.history < FIRST_LITERAL, progress.history, progress.history % 16)
    likely = segment.knowledge.derived(_completions).likely(history, letters)
    if not letters:
        return np.union1d(clues.numbers[:-1], likely)
    fitting = clues.numbers[[index for index, key in enumerate(keys) if key.startswith(letters)]]
    return np.unique(
        np.concatenate([fitting, likely, [segment.number_of(letters)]], dtype=np.int32)
    )


@lru_cache(maxsize=2**15)
def _traits(key: str, language: Language) -> tuple[float, ...]:
    kind = identify(key, language)[1]
    return not key, kind is Kind.SIGN, kind.is_placeable, is_unspaced(key), np.log1p(len(key))


def _situation(
    segment: Segment, clues: Clues, progress: Progress, poll: Poll, start: Start
) -> list[float]:
    """What all candidates share. It tells the ranker which votes to trust."""
    near, need = segment.neighbours, progress.need
    words, last = float(progress.typed.sum()), int(progress.history[-1])
    best = clues.paths.sources[: clues.paths.starts[1]]
    steps = np.diff(best[best >= 0])
    return [
        *(poll.strays / (words + 2)).tolist(),
        np.log1p(poll.strays[Group.DRAWN]),
        np.log1p(words),
        last == BOUNDARY,
        last == UNKNOWN or last >= FIRST_LITERAL,
        progress.origin[0] < 0,
        np.log1p(need.sum()),
        np.log1p(need @ near.weights),
        near.similarity[0] if len(near.similarity) else 0,
        (steps < 0).sum() / (len(steps) + 2),
        np.log1p(len(segment.corpus)),
        start.has_gap,
        bool(start.letters),
        np.log1p(len(start.letters)),
    ]


@kernel
def _promise(
    clues: Clues, progress: Progress, poll: Poll, numbers: Ints, words: Ints, typed: int
) -> Floats:
    """A cheap guess at each word's chance, which only has to keep the right one on the list."""
    promise = np.empty(len(numbers), np.float32)
    for index, number in enumerate(numbers):
        chance = probability(clues.model.bank, progress.history, number)[0]
        promise[index] = (poll.promise[words[index]] + 0.02) * (chance + 1e-4) ** 0.4
        promise[index] += 0.15 * chance + 1e3 * (number == typed)
    return promise


@kernel
def _judge_fluency(
    clues: Clues, history: Ints, numbers: Ints, due: Ints, wanted: Floats, fluency: Floats
) -> None:
    bank, later = clues.model.bank, np.full(HISTORY, NO_WORD, np.int32)
    alone = np.empty(len(due), np.float32)
    for index, number in enumerate(due):
        alone[index] = probability(bank, later, number)[0]
    for index, number in enumerate(numbers):
        row = fluency[index]
        later[:] = NO_WORD
        row[Fluency.ALONE.value] = np.log(probability(bank, later, number)[0])
        _put(row, Fluency.BANK.value, probability(bank, history, number))
        _put(row, Fluency.NEARBY.value, probability(clues.model.nearby, history, number))
        _put(row, Fluency.RECENT.value, probability(clues.recent, history, number))
        later[-2], later[-1] = history[-1], number
        gain, longest = _LEAST_VOTE, 0.0
        for other in range(len(due)):
            chance, order = probability(bank, later, due[other])
            gain += wanted[other] * (chance / alone[other]) ** 0.7
            longest = max(longest, wanted[other] * max(order - 1, 0))
        row[Fluency.AHEAD.value], row[Fluency.AHEAD_ORDER.value] = np.log(gain), longest


@inner
def _put(row: Floats, column: int, found: tuple[float, int]) -> None:
    row[column], row[column + 1] = np.log(found[0]), found[1]
