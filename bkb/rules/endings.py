"""What the bank's words are made of. A word is split when it is first asked about."""

from enum import IntEnum
from threading import Lock
from typing import NamedTuple, TypeVar

import numpy as np

from bkb.kernels import Array, Bytes, Ints
from bkb.rules.knowledge import Knowledge
from bkb.store.side import Side
from bkb.store.vocabulary import ABSENT, BOUNDARY, FIRST_WORD
from bkb.text.english import ARTICLES, WORDS_OF_GRAMMAR
from bkb.text.morphology import MOST_READINGS, Affixes, Reading, readings
from bkb.text.stems import stem
from bkb.text.tokens import Kind

Item = TypeVar("Item")

_SAMPLE = 200_000  # tokens
_COMMON = 0.001  # of all tokens
_RARE = 10  # times
_SHORT = 4  # letters


class Role(IntEnum):
    CONTENT = 0
    ARTICLE = 1
    GRAMMAR = 2  # prepositions, pronouns, auxiliaries and signs: what endings often translate


class Endings:
    """Numbers for one side's stems and endings. It keeps up with the side by itself."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._lock = Lock()
        self._parts = np.empty((0, 1 + MOST_READINGS), np.int32)
        self._roles = np.empty(0, np.uint8)
        self.stems = _Numbered[str]()
        self.endings = _Numbered[Affixes]()

    def parts(self, words: Array) -> Ints:
        """A row for each word: its stem, then its ending in each reading, a lone one repeated."""
        with self._lock:
            if missing := len(self._side.view.stem_of) - len(self._parts):
                self._parts = np.pad(self._parts, ((0, missing), (0, 0)), constant_values=ABSENT)
            for word in set(words[self._parts[words, 0] == ABSENT].tolist()):
                found = self._readings(word)
                self._parts[word, 0] = self.stems.number(found[0].stem)
                self._parts[word, 1:] = [self.endings.number(each.affixes) for each in found]
            return self._parts.take(words, axis=0)

    def reading(self, key: str) -> Reading:
        """The likeliest reading of any word."""
        word, language = self._side.vocabulary.keys.find(key), self._side.language
        if word == ABSENT:
            return readings(key, stem(key, language), language)[0]
        return self._readings(word)[0]

    def roles(self) -> Bytes:
        """Each word's Role. Without a list for the language, grammar is what is short and common."""
        view, keys = self._side.view, self._side.vocabulary.keys
        if len(self._roles) != len(view.kind_of):
            roles = np.where(view.kind_of == Kind.SIGN, Role.GRAMMAR, Role.CONTENT).astype(np.uint8)
            if self._side.language.code == "en":
                for role, listed in (Role.GRAMMAR, WORDS_OF_GRAMMAR), (Role.ARTICLE, ARTICLES):
                    roles[[keys.find(key, BOUNDARY) for key in listed]] = role
            else:
                sample = view.words[:: len(view.words) // _SAMPLE + 1]
                common = np.flatnonzero(np.bincount(sample) > _COMMON * len(sample) + _RARE)
                roles[[word for word in common.tolist() if len(keys[word]) <= _SHORT]] = Role.GRAMMAR
            roles[BOUNDARY] = Role.GRAMMAR
            self._roles = roles
        return self._roles

    def _readings(self, word: int) -> list[Reading]:
        vocabulary = self._side.vocabulary
        if word < FIRST_WORD:
            return [Reading(vocabulary.keys[word])]
        lemma = vocabulary.stems[self._side.view.stem_of[word]]
        return readings(vocabulary.keys[word], lemma, self._side.language)


class _Numbered(list[Item]):
    def __init__(self) -> None:
        self.numbers: dict[Item, int] = {}

    def number(self, item: Item) -> int:
        if self.numbers.setdefault(item, len(self)) == len(self):
            self.append(item)
        return self.numbers[item]


class BothEndings(NamedTuple):
    source: Endings
    target: Endings


def endings_of(knowledge: Knowledge) -> BothEndings:
    return knowledge.derived(_both_endings)


def _both_endings(knowledge: Knowledge) -> BothEndings:
    return BothEndings(Endings(knowledge.corpus.source), Endings(knowledge.corpus.target))
