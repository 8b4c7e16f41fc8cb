"""What the bank's words are made of. A word is split when it is first asked about."""

from collections.abc import Hashable
from typing import NamedTuple, TypeVar

import numpy as np

from bkb.kernels import Array, Ints
from bkb.rules.knowledge import Knowledge
from bkb.store.side import Side
from bkb.store.vocabulary import ABSENT, FIRST_WORD
from bkb.text.affixes import Affixes, Reading
from bkb.text.morphology import MOST_READINGS, is_verb, readings
from bkb.text.stems import stem

Item = TypeVar("Item", bound=Hashable)


class Numbered(list[Item]):
    """A list of distinct items."""

    def __init__(self) -> None:
        self.numbers: dict[Item, int] = {}

    def number(self, item: Item) -> int:
        if self.numbers.setdefault(item, len(self)) == len(self):
            self.append(item)
        return self.numbers[item]


class Endings:
    """Numbers for one side's stems and endings. It keeps up with the side by itself."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._parts = np.empty((0, 2 + MOST_READINGS), np.int32)
        self.stems = Numbered[str]()
        self.endings = Numbered[Affixes]()

    def parts(self, words: Array) -> Ints:
        """A row for each word: its stem, whether that is a verb, and each reading's ending."""
        if missing := len(self._side.view.stem_of) - len(self._parts):
            self._parts = np.pad(self._parts, ((0, missing), (0, 0)), constant_values=ABSENT)
        language = self._side.language
        for word in np.unique(words[self._parts[words, 0] == ABSENT]).tolist():
            found = self._readings(word)
            base = found[0].stem
            self._parts[word, :2] = self.stems.number(base), is_verb(base, language, self.is_word)
            self._parts[word, 2:] = [self.endings.number(each.affixes) for each in found]
        return self._parts.take(words, axis=0)

    def reading(self, key: str) -> Reading:
        """The likeliest reading of any word."""
        word, language = self._side.vocabulary.keys.find(key), self._side.language
        if word == ABSENT:
            return readings(key, stem(key, language), language, self.is_word)[0]
        return self._readings(word)[0]

    def is_word(self, key: str) -> bool:
        return self._side.vocabulary.keys.find(key) != ABSENT

    def _readings(self, word: int) -> list[Reading]:
        vocabulary = self._side.vocabulary
        if word < FIRST_WORD:
            return [Reading(vocabulary.keys[word])]
        lemma = vocabulary.stems[self._side.view.stem_of[word]]
        return readings(vocabulary.keys[word], lemma, self._side.language, self.is_word)


class BothEndings(NamedTuple):
    source: Endings
    target: Endings


def endings_of(knowledge: Knowledge) -> BothEndings:
    return knowledge.derived(_both_endings)


def _both_endings(knowledge: Knowledge) -> BothEndings:
    return BothEndings(Endings(knowledge.corpus.source), Endings(knowledge.corpus.target))
