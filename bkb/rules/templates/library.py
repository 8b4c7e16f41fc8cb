"""The templates that a bank's examples teach, learned when they are wanted."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array
from bkb.rules.knowledge import Knowledge
from bkb.rules.templates.endings import endings_of
from bkb.rules.templates.learner import Learner, Morphemes, Pattern, Split, Template, lessons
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
_CACHED = 20_000


class Confidence(NamedTuple):
    forward: float
    backward: float


class Library:
    """It keeps up with the corpus by itself."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._corpus = knowledge.corpus
        self._endings = endings_of(knowledge)
        self.split = lru_cache(_CACHED)(self._split)

    def learn(self, pairs: Iterable[tuple[int, int]]) -> dict[Template, list[int]]:
        """What some pairs of examples teach, with the examples that teach each template."""
        distinct = dict.fromkeys((max(pair), min(pair)) for pair in pairs)
        learner = Learner()
        learner.learn([each for pair in distinct for each in lessons(*map(self.split, pair))])
        return learner.templates

    def teachers(self, examples: Array) -> Array:
        """Those of some examples that templates may be learned from."""
        view = self._corpus.view
        sizes = (side.starts[examples + 1] - side.starts[examples] for side in view[:2])
        fit = (np.maximum(*sizes) <= LONGEST_EXAMPLE) & (view.standings[examples] != Standing.TERM)
        return examples[fit & ~view.hidden[examples]]  # type: ignore[no-any-return]

    def confidence(self, template: Template, teachers: list[int]) -> Confidence:
        sides = range(len(template))
        return Confidence(*(self._confidence(template, teachers, given) for given in sides))

    def _confidence(self, template: Template, teachers: list[int], given: int) -> float:
        """N1 / (N1 + N2), smoothed: of the examples with one side, those that have the other."""
        found = []
        if telling := _telling(template[given]):
            having = self._endings[given].examples_with(telling)
            having = having[~self._corpus.view.hidden[having]]
            found = having[:: len(having) // _MOST_COUNTED + 1].tolist()
        runs = list(map(_runs, template))
        examples = (self.split(each)[1:] for each in {*found, *teachers[:_TEACHERS_COUNTED]})
        agree = [
            _holds(each[1 - given], runs[1 - given])
            for each in examples
            if _holds(each[given], runs[given])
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
        corpus, view = self._corpus, self._corpus.view
        words = view.source.words[corpus.source.places(example)].tolist()
        others = view.target.words[corpus.target.places(example)].tolist()
        source, spans = self._endings.source.morphemes(words)
        target, other_spans = self._endings.target.morphemes(others)
        links = frozenset(
            (spans[one], other_spans[other])
            for one, other, _ in corpus.links(example)
            if max(linked_count(view, words[one], ANY), linked_count(view, ANY, others[other]))
            >= WELL_KNOWN
        )
        return Split(example, source, target, links)


def library_of(knowledge: Knowledge) -> Library:
    return knowledge.derived(Library)


def _telling(pattern: Pattern) -> list[str]:
    """The morphemes to look a pattern up by. Stems are quicker to find than affixes."""
    morphemes = [symbol for symbol in pattern if isinstance(symbol, str)]
    return [each for each in morphemes if not is_affix(each)] or morphemes


def _runs(pattern: Pattern) -> list[str]:
    groups = groupby(pattern, lambda symbol: isinstance(symbol, str))
    return [_spaced(map(str, run)) for is_text, run in groups if is_text]


def _holds(morphemes: Morphemes, runs: list[str]) -> bool:
    text, at = _spaced(morphemes), 0
    for run in runs:
        if (at := text.find(run, at)) < 0:
            return False
        at += len(run)
    return True


def _spaced(morphemes: Iterable[str]) -> str:
    return f" {' '.join(morphemes)} "
