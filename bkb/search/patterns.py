"""The pattern table: each English verb pattern, and its counterparts counted over the bank."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bkb.store.corpus import Corpus
from bkb.store.phrases import Parsed, PhraseFile, checksum
from bkb.structure.counterparts import Counterpart, Shape, Translation, shape_of, written
from bkb.structure.verbs import VerbPhrase
from bkb.text.stems import stem

_MOST_READ = 200  # instances of a pattern; counts for a commoner one are scaled from them
_MOST_KEPT = 1024
_COINCIDENCE = 2  # instances that may share a word without its being a marker


class Instance(NamedTuple):
    example: int
    phrase: VerbPhrase
    counterpart: Counterpart


@dataclass(frozen=True, slots=True)
class Rendering:
    shape: Shape
    text: str
    count: int
    instances: list[Instance]


@dataclass(frozen=True, slots=True)
class Pattern:
    verb: str
    text: str
    count: int  # with the instances whose counterpart could not be made out
    renderings: list[Rendering]  # the commonest first


class PatternTable:
    """What has been mined so far, by any process. The corpus's source must be English."""

    def __init__(self, corpus: Corpus, folder: Path) -> None:
        self._corpus, self._file = corpus, PhraseFile(folder)
        self._counted = lru_cache(_MOST_KEPT)(self._count)

    @property
    def is_mined(self) -> bool:
        return self._file.exists()

    def patterns(self, verb: str | None = None, first: str = "") -> Iterator[Pattern]:
        """Those of a verb in any inflection, or all: the commonest after `first`, read lazily."""
        if verb is None:
            rows = self._file.patterns(None)
        else:
            english = self._corpus.source.language
            key = english.fold(verb.strip())
            rows = self._file.patterns(key) or self._file.patterns(stem(key, english))
        for row in sorted(rows, key=lambda row: (row[1] != first, -row[2])):
            if (pattern := self._counted(*row, self._state())).renderings:
                yield pattern

    def pattern_of(self, phrase: VerbPhrase) -> Pattern | None:
        rows = self._file.patterns(phrase.verb)
        found = (self._counted(*row, self._state()) for row in rows if row[1] == phrase.pattern)
        return next(found, None)

    def _state(self) -> tuple[int, bytes]:
        return len(self._corpus), np.flatnonzero(self._corpus.view.hidden).tobytes()

    def _count(self, verb: str, text: str, total: int, _state: object) -> Pattern:
        read = self._file.instances(verb, text, _MOST_READ)
        live = list(self._live(read))
        scale = total / max(len(read), 1)
        groups = _by_shape(self._corpus, live)
        renderings = [
            Rendering(shape, self._written(group[0]), round(len(group) * scale), group)
            for shape, group in sorted(groups.items(), key=lambda item: -len(item[1]))
        ]
        return Pattern(verb, text, round(len(live) * scale), renderings)

    def _live(self, read: list[Parsed]) -> Iterator[tuple[int, VerbPhrase]]:
        """The phrases whose examples are shown and unchanged, after those examples' numbers."""
        corpus = self._corpus
        wanted = np.isin(corpus.ids, [parsed.example for parsed in read]) & ~corpus.view.hidden
        numbers = dict(
            zip(corpus.ids[wanted].tolist(), np.flatnonzero(wanted).tolist(), strict=True)
        )
        for example, parsed_checksum, (phrase,) in read:
            number = numbers.get(example)
            if number is not None and checksum(corpus.source.text(number)) == parsed_checksum:
                yield number, phrase

    def _written(self, instance: Instance) -> str:
        example, phrase, counterpart = instance
        return written(counterpart, phrase, self._corpus.target.tokens(example))


def _by_shape(corpus: Corpus, phrases: list[tuple[int, VerbPhrase]]) -> dict[Shape, list[Instance]]:
    """A word beside a counterpart belongs to it if most instances have it there."""
    readings = []
    for example, phrase in phrases:
        translation = Translation(phrase, corpus.target.tokens(example), corpus.links(example))
        if counterparts := translation.counterparts():
            readings.append([Instance(example, phrase, each) for each in counterparts])
    votes = Counter(shape_of(each.counterpart) for reading in readings for each in reading)
    groups = defaultdict(list)
    for reading in readings:
        shapes = {shape_of(each.counterpart): each for each in reading}
        least = max(votes[shape_of(reading[0].counterpart)] / 2, _COINCIDENCE)
        shape = max((s for s in shapes if votes[s] > least), key=len, default=next(iter(shapes)))
        groups[shape].append(shapes[shape])
    return groups
