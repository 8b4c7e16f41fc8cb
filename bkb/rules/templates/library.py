"""The templates that a bank's examples teach, learned when they are wanted."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array
from bkb.rules.knowledge import Knowledge
from bkb.rules.templates.endings import Endings, endings_of, in_morphemes
from bkb.rules.templates.learner import Learner, Pattern, Split, Template, lessons
from bkb.search.neighbours import find_neighbours
from bkb.search.query import Query
from bkb.store.corpus import Standing, linked_count
from bkb.store.counts import ANY
from bkb.text.morphology import is_affix

LONGEST_EXAMPLE = 24  # tokens; longer ones differ in too many places
WELL_KNOWN = 20  # times that a word was seen, for its links to be trusted

_NEIGHBOURS = 3  # that an example is compared with
_MOST_COUNTED = 24  # examples, for a confidence
_PRIOR = 0.2  # the confidence of a template before any example is counted
_TEACHERS_COUNTED = 3  # besides those, since a sample may miss a rare template
_CACHED = 2048  # examples
_FULL_STOPS = {".", "。"}


class Confidence(NamedTuple):
    forward: float
    backward: float


class Library:
    """It keeps up with the corpus by itself."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._corpus = knowledge.corpus
        self._endings = endings_of(knowledge)
        self._spaced_words = [cache(partial(_spaced_word, side)) for side in self._endings]
        self.split = lru_cache(_CACHED)(self._split)

    def learn(self, pairs: Iterable[tuple[int, int]]) -> dict[Template, list[int]]:
        """What some pairs of examples teach, with the examples that teach each template."""
        distinct = dict.fromkeys((max(pair), min(pair)) for pair in pairs if pair[0] != pair[1])
        learner = Learner()
        learner.learn([each for pair in distinct for each in lessons(*map(self.split, pair))])
        return learner.templates

    def learn_around(
        self, examples: Array, progress: Callable[[float], None]
    ) -> dict[Template, list[int]]:
        """Likewise for some examples, each compared with its own neighbours only."""
        teachers, pairs = self.teachers(examples).tolist(), list[tuple[int, int]]()
        for done, example in enumerate(teachers):
            progress(done / len(teachers))
            pairs += ((example, other) for other in self.neighbours(example))
        return self.learn(pairs)

    def teachers(self, examples: Array) -> Array:
        """Those of some examples that templates may be learned from."""
        view = self._corpus.view
        sizes = (side.starts[examples + 1] - side.starts[examples] for side in view[:2])
        fit = (np.maximum(*sizes) <= LONGEST_EXAMPLE) & (view.standings[examples] != Standing.TERM)
        return examples[fit & ~view.hidden[examples]]  # type: ignore[no-any-return]

    def confidence(self, template: Template, teachers: list[int]) -> Confidence:
        return Confidence(*(self._confidence(template, teachers, given) for given in (0, 1)))

    def _confidence(self, template: Template, teachers: list[int], given: int) -> float:
        """N1 / (N1 + N2), smoothed: of the examples with one side, those that have the other."""
        having = self._endings[given].examples_with(_telling(template[given]))
        having = having[~self._corpus.view.hidden[having]]
        sample = having[:: len(having) // _MOST_COUNTED + 1].tolist()
        runs, other = list(map(_runs, template)), 1 - given
        agree = [
            _holds(self._text(example, other), runs[other])
            for example in {*sample, *teachers[:_TEACHERS_COUNTED]}
            if _holds(self._text(example, given), runs[given])
        ]
        return (sum(agree) + _PRIOR) / (len(agree) + 1)

    def neighbours(self, example: int) -> list[int]:
        """From the index. Where it has too few, theirs are added, which may share only affixes."""
        found = self._nearest(example)
        if len(found) < _NEIGHBOURS:
            further = (other for each in found for other in self._nearest(each) if other != example)
            found = list(dict.fromkeys([*found, *further]))
        return found[:_NEIGHBOURS]

    def _nearest(self, example: int) -> list[int]:
        """By its source; or by its target, if no other source shares a word."""
        for corpus in self._corpus, self._corpus.reversed():
            query = Query(corpus.source, corpus.source.text(example))
            found = self.teachers(find_neighbours(corpus, query).examples)
            if others := found[found != example][:_NEIGHBOURS].tolist():
                return others  # type: ignore[no-any-return]
        return []

    def _split(self, example: int) -> Split:
        view, (words, others) = self._corpus.view, (self._words(example, side) for side in (0, 1))
        # Most examples share a final full stop, which would pass for a likeness.
        if self._ends_in_a_stop(words, 0) and self._ends_in_a_stop(others, 1):
            words, others = words[:-1], others[:-1]
        source, spans = in_morphemes(map(self._endings.source.reading_of, words))
        target, other_spans = in_morphemes(map(self._endings.target.reading_of, others))
        links = frozenset(
            (spans[one], other_spans[other])
            for one, other, _ in self._corpus.links(example)
            if one < len(words) and other < len(others)
            if linked_count(view, words[one], ANY) >= WELL_KNOWN
            or linked_count(view, ANY, others[other]) >= WELL_KNOWN
        )
        return Split(example, source, target, links)

    def _ends_in_a_stop(self, words: list[int], side: int) -> bool:
        return len(words) > 1 and self._endings[side].reading_of(words[-1]).stem in _FULL_STOPS

    def _words(self, example: int, side: int) -> list[int]:
        half = self._corpus.target if side else self._corpus.source
        return half.view.words[half.places(example)].tolist()  # type: ignore[no-any-return]

    def _text(self, example: int, side: int) -> str:
        return "".join(map(self._spaced_words[side], self._words(example, side)))


def library_of(knowledge: Knowledge) -> Library:
    return knowledge.derived(Library)


def _telling(pattern: Pattern) -> list[str]:
    """The morphemes to look a pattern up by. Stems are quicker to find than affixes."""
    morphemes = [symbol for symbol in pattern if isinstance(symbol, str)]
    return [each for each in morphemes if not is_affix(each)] or morphemes


def _runs(pattern: Pattern) -> list[str]:
    groups = groupby(pattern, lambda symbol: isinstance(symbol, str))
    return [_spaced(map(str, run)) for is_text, run in groups if is_text]


def _holds(text: str, runs: list[str]) -> bool:
    at = 0
    for run in runs:
        if (at := text.find(run, at)) < 0:
            return False
        at += len(run)
    return True


def _spaced(morphemes: Iterable[str]) -> str:
    return "".join(f" {morpheme} " for morpheme in morphemes)


def _spaced_word(endings: Endings, word: int) -> str:
    return _spaced(in_morphemes([endings.reading_of(word)])[0])
