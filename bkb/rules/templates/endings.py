"""What the bank's words are made of. A word is split when it is first asked about."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from math import log
from typing import NamedTuple, TypeVar

import numpy as np

from bkb.align import forms
from bkb.kernels import Array, Ints, inner
from bkb.rules.knowledge import Knowledge
from bkb.rules.segment import Segment
from bkb.store.side import Side, SideView
from bkb.store.suffixes import narrow
from bkb.store.vocabulary import ABSENT, FIRST_WORD
from bkb.text.affixes import Affixes, Reading
from bkb.text.morphology import MOST_READINGS, is_affix, is_sure, is_verb, join, readings
from bkb.text.stems import stem

Item = TypeVar("Item", bound=Hashable)

STEM, FINGERPRINT, IS_VERB, ENDING = range(4)  # the columns of `Endings.parts`

_SEARCHED = 1000  # words
_USUAL_VOCABULARY = 4000  # words
_PER_SHORTFALL = 0.4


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
        self._parts = np.empty((0, ENDING + MOST_READINGS), np.int32)
        self._lemmas: dict[str, set[str]] = defaultdict(set)  # by stem; they index the words
        self._readings = cache(self._read)
        self.stems = Numbered[str]()
        self.endings = Numbered[Affixes]()

    def parts(self, words: Array) -> Ints:
        """A row for each word: its stem, the `stem_cues` of that, and each reading's ending."""
        if missing := len(self._side.view.stem_of) - len(self._parts):
            self._parts = np.pad(self._parts, ((0, missing), (0, 0)), constant_values=ABSENT)
        for word in np.unique(words[self._parts[words, STEM] == ABSENT]).tolist():
            found = self._readings(word)
            base = found[0].stem
            self._parts[word, :ENDING] = self.stems.number(base), *self.stem_cues(base)
            self._parts[word, ENDING:] = [self.endings.number(each.affixes) for each in found]
        return self._parts.take(words, axis=0)

    def stem_cues(self, base: str) -> tuple[int, bool]:
        return fingerprint(base), is_verb(base, self._side.language, self.is_word)

    def reading(self, key: str) -> Reading:
        """The likeliest reading of any folded word."""
        word, language = self._side.vocabulary.keys.find(key), self._side.language
        return self._split(key, stem(key, language))[0] if word == ABSENT else self.reading_of(word)

    def reading_of(self, word: int) -> Reading:
        return self._readings(word)[0]

    def is_word(self, key: str) -> bool:
        return self._side.vocabulary.keys.find(key) != ABSENT

    def examples_with(self, morphemes: Iterable[str]) -> Array:
        """The examples that have all of some morphemes of words read before; hidden ones too."""
        view, wanted = self._side.view, set(morphemes)
        found = np.zeros(len(view.lengths), np.int32)
        for count, morpheme in enumerate(wanted):
            _count_in(view, self._words_with(morpheme), count, found)
        return np.flatnonzero(found == len(wanted))

    def _words_with(self, morpheme: str) -> Array:
        """Splitting all words would take seconds, so an affix is sought among the first only."""
        vocabulary = self._side.vocabulary
        if is_affix(morpheme):
            endings = self.parts(np.arange(min(len(self._side.view.stem_of), _SEARCHED)))[:, ENDING]
            return np.flatnonzero(np.array([morpheme in each for each in self.endings])[endings])
        lemmas = map(vocabulary.stems.find, {morpheme, *self._lemmas.get(morpheme, ())})
        kin = np.concatenate([vocabulary.words_with_stem(lemma) for lemma in lemmas]).tolist()
        return np.array([word for word in kin if self.reading_of(word).stem == morpheme], np.int64)

    def _read(self, word: int) -> list[Reading]:
        vocabulary = self._side.vocabulary
        return self._split(vocabulary.keys[word], vocabulary.stems[self._side.view.stem_of[word]])

    def _split(self, key: str, lemma: str) -> list[Reading]:
        found = readings(key, lemma, self._side.language, self.is_word)
        if self._side.vocabulary.stems.find(lemma) != ABSENT:
            self._lemmas[found[0].stem].add(lemma)
        return found


class BothEndings(NamedTuple):
    source: Endings
    target: Endings


def fingerprint(*morphemes: str) -> int:
    """A number that is the same in every process, as saved weights need."""
    return forms.fingerprint("".join(morphemes)) >> 1


def in_morphemes(words: Iterable[Reading]) -> tuple[tuple[str, ...], list[tuple[int, int]]]:
    """All the stems and affixes of some words in a row, and each word's span among them."""
    morphemes, spans = list[str](), []
    for base, affixes in words:
        spans.append((len(morphemes), len(morphemes) + 1 + len(affixes)))
        morphemes += base, *affixes
    return tuple(morphemes), spans


def endings_of(knowledge: Knowledge) -> BothEndings:
    return knowledge.derived(_both_endings)


def built_word(segment: Segment, base: str, affixes: Affixes) -> int | None:
    """The number of a stem with affixes in the target, if that is known or sure to be a word."""
    side = segment.corpus.target
    form = join(base, affixes, side.language)
    if form and (word := side.vocabulary.keys.find(side.language.fold(form))) != ABSENT:
        return word
    return segment.spell(form) if form and is_sure(affixes, side.language) else None


def built_worth(segment: Segment) -> float:
    """What a word that no example has adds to BUILT, where whole examples vouch for its form.

    The language model gives all such words one chance, which is too low in a small vocabulary.
    """
    words = len(segment.corpus.target.view.stem_of) - FIRST_WORD
    return 1 + _PER_SHORTFALL * max(log(_USUAL_VOCABULARY / max(words, 1)), 0)


def _both_endings(knowledge: Knowledge) -> BothEndings:
    return BothEndings(Endings(knowledge.corpus.source), Endings(knowledge.corpus.target))


@inner
def _count_in(side: SideView, words: Array, count: int, found: Ints) -> None:
    """Count one more for each example that has one of the words, and has had all so far."""
    for word in words:
        low, high = narrow(side.words, side.suffixes, (0, len(side.suffixes)), 0, word)
        for place in side.suffixes[low:high]:
            found[side.owners[place]] += found[side.owners[place]] == count
