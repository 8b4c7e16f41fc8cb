"""Where a phrase occurs, grouped by how it was translated."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from bkb.kernels import Ints
from bkb.search.query import Query
from bkb.store.corpus import Corpus
from bkb.text.tokens import Kind, Token

DOUBTFUL = 0.5  # a link below this confidence is not shown
MOST_READ = 300  # the newest occurrences; counts for a commoner phrase are scaled from them
FEW = 5  # with fewer occurrences than this, other inflections are read too
GAP_MARK = " … "

_NEARLY_ALWAYS = 0.8


@dataclass(frozen=True, slots=True)
class Occurrence:
    example: int
    source: range  # token positions in the example
    target: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Rendering:
    text: str  # empty where the phrase has no counterpart
    count: int
    occurrences: list[Occurrence]  # newest first


class _Reading(NamedTuple):
    text: str
    weight: float  # how many occurrences it stands for
    occurrence: Occurrence


def concordance(corpus: Corpus, phrase: str) -> list[Rendering]:
    """Renderings of a source phrase, commonest first. If it is rare, its inflections' follow.

    To search the target side, pass the reversed corpus.
    """
    query = Query(corpus.source, phrase)
    if not query.tokens:
        return []
    verbatim = _visible(corpus, _verbatim(corpus, query))
    groups: dict[str, list[_Reading]] = defaultdict(list)
    _read(corpus, query, verbatim, groups)
    own = set(groups)
    if len(verbatim) < FEW:
        inflected = _visible(corpus, _inflected(corpus, query))
        _read(corpus, query, inflected[~np.isin(inflected, verbatim)], groups)
    renderings = {key: _rendering(group) for key, group in groups.items()}
    order = sorted(renderings, key=lambda key: (not key, key not in own, -renderings[key].count))
    return [renderings[key] for key in order]


def _read(corpus: Corpus, query: Query, places: Ints, groups: dict[str, list[_Reading]]) -> None:
    newest = np.partition(places, -MOST_READ)[-MOST_READ:] if len(places) > MOST_READ else places
    found = _occurrences(corpus, np.sort(newest)[::-1], len(query.tokens))
    if corpus.target.language.is_composed:
        found = _widened(corpus, _widened(corpus, found, -1), 1)
    for occurrence in found:
        reading = _Reading(_wording(corpus, occurrence), len(places) / len(newest), occurrence)
        groups[corpus.target.language.fold(reading.text)].append(reading)


def _widened(corpus: Corpus, found: list[Occurrence], step: int) -> list[Occurrence]:
    """Take in an unlinked neighbour that nearly always comes along, as 页 does with 脚 (footer).

    Where no spaces show the words, one may have been cut in two, and only half of it linked.
    """
    view, edges = corpus.target.view, {}
    for each in (each for each in found if each.target):
        token = each.target[0 if step < 0 else -1] + step
        place = corpus.target.places(each.example).start + token
        is_loose = view.low[place] < 0 and view.kind_of[view.words[place]] == Kind.WORD
        edges[each] = token, (view.words[place - step], view.words[place] if is_loose else None)
    alone = Counter(linked for _, (linked, _) in edges.values())
    together = Counter(pair for _, pair in edges.values() if pair[1] is not None)
    wider = {
        each: replace(each, target=tuple(sorted((*each.target, token))))
        for each, (token, pair) in edges.items()
        if together[pair] >= max(FEW, _NEARLY_ALWAYS * alone[pair[0]])
    }
    return [wider.get(each, each) for each in found]


def _rendering(group: list[_Reading]) -> Rendering:
    ((text, _),) = Counter(each.text for each in group).most_common(1)
    count = round(sum(each.weight for each in group))
    return Rendering(text, count, [each.occurrence for each in group])


def _visible(corpus: Corpus, places: Ints) -> Ints:
    return places[~corpus.view.hidden[corpus.source.view.owners[places]]]


def _verbatim(corpus: Corpus, query: Query) -> Ints:
    return _with_its_placeables(corpus, query, corpus.source.occurrences(query.words))


def _inflected(corpus: Corpus, query: Query) -> Ints:
    side, view = corpus.source, corpus.source.view
    firsts = side.vocabulary.words_with_stem(query.stems[0])
    found = [side.occurrences(word) for word in firsts[:, None]]
    places = np.concatenate([np.zeros(0, np.int32), *found])
    for offset, stem in enumerate(query.stems):
        places = places[view.stem_of[view.words[places + offset]] == stem]
    return _with_its_placeables(corpus, query, places)


def _with_its_placeables(corpus: Corpus, query: Query, places: Ints) -> Ints:
    """The index masks numbers and URLs, but whoever looks one up means that very one."""
    for offset, token in enumerate(query.tokens):
        if _is_meant_literally(token):
            places = places[corpus.source.view.forms[places + offset] == query.forms[offset]]
    return places


def _is_meant_literally(token: Token) -> bool:
    return token.kind in (Kind.NUMBER, Kind.URL)


def _occurrences(corpus: Corpus, places: Ints, length: int) -> list[Occurrence]:
    examples = corpus.source.view.owners[places]
    starts = places - corpus.source.view.starts[examples]
    columns = examples.tolist(), starts.tolist(), corpus.counterparts(places, length, DOUBTFUL)
    return [
        Occurrence(example, range(start, start + length), tuple(sorted(linked)))
        for example, start, linked in zip(*columns, strict=True)
    ]


def _wording(corpus: Corpus, occurrence: Occurrence) -> str:
    """The linked words, with unlinked ones between them; other words leave a gap."""
    if not occurrence.target:
        return ""
    first, low = corpus.target.places(occurrence.example).start, corpus.target.view.low
    between = range(occurrence.target[0], occurrence.target[-1] + 1)
    runs = groupby(between, lambda token: token in occurrence.target or low[first + token] < 0)
    kept = [list(run) for belongs, run in runs if belongs]
    return GAP_MARK.join(
        corpus.target.phrase(slice(first + run[0], first + run[-1] + 1)) for run in kept
    )
