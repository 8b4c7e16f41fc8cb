"""Write a number's separators as the examples do: 1,234.5 may be 1.234,5."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from bkb.rules.knowledge import Knowledge
from bkb.search.neighbours import latest_confirmed
from bkb.search.query import Query
from bkb.store.corpus import Corpus
from bkb.store.side import Side
from bkb.store.vocabulary import Shape, shape_of
from bkb.text.tokens import Kind

_SEPARATOR = re.compile(r"([.,])")
_MOST_READ = 3000  # numbers
_LATEST = 30  # confirmations
_SAME_WORD_BEFORE = 3.0
_NEWER = 2.0  # how much more each confirmed number counts than all before it

Separators = tuple[str, ...]
Sighting = tuple[Separators, int, Separators]  # in the source, after which word, and in the target


def localised(knowledge: Knowledge, query: Query, index: int) -> str:
    """The number at a token. After a capital, as in Figure 2.1, it is taken for a label."""
    pieces = _SEPARATOR.split(query.tokens[index].text)
    if len(pieces) == 1:
        return pieces[0]
    corpus, own = knowledge.corpus, tuple(pieces[1::2])
    before = int(query.words[index - 1]) if index else 0
    is_label = index > 0 and shape_of(query.tokens[index - 1].text) is not Shape.LOWER
    habits, votes = knowledge.habit(_habits), defaultdict[Separators, float](float)
    for word, weight in (None, not is_label), (before, _SAME_WORD_BEFORE):
        seen = habits.get((own, word), Counter())
        for separators, count in seen.items():
            votes[separators] += weight * count / (seen.total() + 1)
    latest = latest_confirmed(corpus, _LATEST)[::-1].tolist()
    for source, word, target in _sightings(corpus, latest):
        if source == own and (word == before or not is_label):
            votes[target] = _NEWER * max(votes.values(), default=0) + 1
    pieces[1::2] = max([own, *votes], key=votes.__getitem__)
    return "".join(pieces)


def _habits(corpus: Corpus) -> dict[tuple[Separators, int | None], Counter[Separators]]:
    side, forms = corpus.source.view, corpus.source.vocabulary.forms
    places = np.sort(corpus.source.occurrences(np.array([Kind.NUMBER], np.int32)))
    numbers = np.unique(side.forms[places]).tolist()
    places = places[np.isin(side.forms[places], [n for n in numbers if not forms[n].isdigit()])]
    examples = np.unique(side.owners[places[-_MOST_READ:]])
    habits = defaultdict[tuple[Separators, int | None], Counter[Separators]](Counter)
    for source, word, target in _sightings(
        corpus, examples[~corpus.view.hidden[examples]].tolist()
    ):
        habits[source, None][target] += 1
        habits[source, word][target] += 1
    return habits


def _sightings(corpus: Corpus, examples: Iterable[int]) -> Iterator[Sighting]:
    for example in examples:
        written = {digits: separators for digits, separators, _ in _numbers(corpus.target, example)}
        for digits, separators, before in _numbers(corpus.source, example):
            if separators and digits in written:
                yield separators, before, written[digits]


def _numbers(side: Side, example: int) -> Iterator[tuple[tuple[str, ...], Separators, int]]:
    places, view = side.places(example), side.view
    for place in (np.flatnonzero(view.words[places] == Kind.NUMBER) + places.start).tolist():
        pieces = _SEPARATOR.split(side.vocabulary.forms[view.forms[place]])
        yield tuple(pieces[::2]), tuple(pieces[1::2]), int(view.words[place - 1])
