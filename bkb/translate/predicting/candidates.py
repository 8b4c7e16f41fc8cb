"""The shortlist for the next word, with the features that the ranker reads."""

from enum import IntEnum
from functools import cached_property
from math import log1p
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints
from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import NOWHERE
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import Orientation
from bkb.search.completions import Completions
from bkb.store.vocabulary import BOUNDARY, UNKNOWN
from bkb.text.tokens import Kind, identify, is_unspaced
from bkb.translate.decoding.language_model import NO_WORD
from bkb.translate.decoding.word_classes import target_classes
from bkb.translate.predicting.clues import Clues
from bkb.translate.predicting.followers import Source, find_followers
from bkb.translate.predicting.paths import Group
from bkb.translate.predicting.progress import Progress
from bkb.translate.predicting.shortlist import MEASURES, Classed, Survey, measure, most_promising
from bkb.translate.predicting.votes import Attention, poll

_NO_WORDS = np.zeros(0, np.int32)
_ANYWHERE = 0.25  # how due a token is for being untranslated, wherever it stands


class Start(NamedTuple):
    """What is typed of the next word."""

    letters: str = ""  # folded
    has_gap: bool = False


class Traits(NamedTuple):
    is_end: bool
    is_sign: bool
    is_placeable: bool
    is_unspaced: bool
    is_literal: bool
    is_unknown: bool
    length: float


class Situation(IntEnum):
    """What all candidates share. It tells the ranker which votes to trust."""

    STRAYED = 0
    WORDS_TYPED = 1
    AT_START = 2
    AFTER_NEW_WORD = 3
    AFTER_UNLINKED = 4
    LEFT_TO_DO = 5
    WEIGHT_LEFT = 6
    HAS_GAP = 7
    HAS_LETTERS = 8
    LETTERS = 9
    CLOSEST_EXAMPLE = 10
    REORDERING = 11
    BANK_SIZE = 12


_OWN = MEASURES + len(Traits._fields)
FEATURES = _OWN + len(Situation) + len(Group) + len(Orientation) + 1


class Candidates(NamedTuple):
    numbers: list[int]  # UNKNOWN stands for the typed letters, where they are no known word
    keys: list[str]
    features: Floats  # a row for each, and a last one for "none of these"


class Pool:
    """The words that one segment's candidates are drawn from."""

    def __init__(self, segment: Segment, clues: Clues) -> None:
        self.classes = segment.knowledge.habit(target_classes)
        self._segment, self._clues, self._view = segment, clues, segment.corpus.view
        self._completions = segment.knowledge.derived(_completions)
        self._described: dict[tuple[int, str], tuple[float, ...]] = {}
        best = clues.paths.sources[: clues.paths.starts[1]]
        steps = np.diff(best[best >= 0])
        closest = segment.neighbours.similarity.max(initial=0)
        self._setting = closest, (steps < 0).sum() / (len(steps) + 2), log1p(len(segment.corpus))

    @cached_property
    def keys(self) -> list[str]:
        """The spelling of each word that the clues speak for, the end being the first."""
        return ["", *map(self._segment.key_of, self._clues.numbers[1:-1].tolist())]

    def has_start(self, letters: str) -> bool:
        return "\0" + letters in self._listed

    def survey(self, progress: Progress) -> Survey:
        segment, polled = self._segment, poll(self._clues, progress)
        due = polled.attention[: Attention.ANY].sum(axis=0) + _ANYWHERE * progress.need
        source = Source(segment.query.stems, segment.neighbours.overlap, due)
        return Survey(self._clues, progress, polled, find_followers(self._view, source, progress))

    def candidates(self, survey: Survey, start: Start) -> Candidates:
        letters = start.letters
        typed = self._segment.number_of(letters) if letters else NO_WORD
        fitting = self._fitting(survey, letters, typed) if letters else _NO_WORDS
        chosen = most_promising(survey, fitting, typed)
        numbers = chosen.tolist()
        keys = [letters if each == typed else self._key(each) for each in numbers]
        described = np.array(list(map(self._describe, numbers, keys)), np.float32)
        classed = Classed(self.classes.ngrams, described[:, 0].astype(np.int32))
        features = np.zeros((len(numbers) + 1, FEATURES), np.float32)
        measure(survey, chosen, typed, classed, features)
        features[:-1, MEASURES:_OWN] = described[:, 1:]
        features[-1, :_OWN] = features[:-1, :_OWN].max(axis=0)
        features[:, _OWN:-1] = self._situation(survey, start)
        features[-1, -1] = 1
        return Candidates(numbers, keys, features)

    @cached_property
    def _listed(self) -> str:
        return "\0".join(self.keys)

    def _key(self, number: int) -> str:
        return "" if number == BOUNDARY else self._segment.key_of(number)

    def _fitting(self, survey: Survey, letters: str, typed: int) -> Ints:
        clued = [index for index, key in enumerate(self.keys) if key.startswith(letters)]
        followers = survey.followers.numbers.tolist()
        seen = [typed, *(each for each in followers if self._key(each).startswith(letters))]
        common = self._completions.commonest(letters)
        return np.concatenate([self._clues.numbers[clued], seen, common], dtype=np.int32)

    def _describe(self, number: int, key: str) -> tuple[float, ...]:
        """A word's class, and then its traits."""
        if (number, key) not in self._described:
            kind = identify(key, self._segment.corpus.target.language)[1]
            kinds = not key, kind is Kind.SIGN, kind.is_placeable, is_unspaced(key)
            traits = Traits(*kinds, number >= FIRST_LITERAL, number == UNKNOWN, log1p(len(key)))
            self._described[number, key] = self.classes.of(key), *traits
        return self._described[number, key]

    def _situation(self, survey: Survey, start: Start) -> list[float]:
        progress, strays = survey.progress, survey.poll.strays.tolist()
        token, rule, _, words = progress.origin.tolist()
        last, rules = int(progress.history[-1]), self._clues.rules.table.rules
        leaving = [0] * len(Orientation) if rule == NOWHERE else rules["leaving"][rule].tolist()
        return [
            log1p(strays[Group.DRAWN]),
            log1p(words),
            last == BOUNDARY,
            last == UNKNOWN or last >= FIRST_LITERAL,
            token == NOWHERE,
            log1p(progress.need.sum()),
            log1p(progress.need @ self._segment.neighbours.weights),
            start.has_gap,
            bool(start.letters),
            log1p(len(start.letters)),
            *self._setting,
            *(edits / (words + 2) for edits in strays),
            *leaving,
        ]


def _completions(knowledge: Knowledge) -> Completions:
    return Completions(knowledge.corpus.target)
