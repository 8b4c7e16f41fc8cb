"""Fuzzy matches by word edit distance. The search is exact: it finds what a full scan would.

An example that lacks the query's k rarest words has at least k edits. So the search reads the
occurrences of one word after another, rarest first, and stops when k edits are too many.
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Bytes, Ints, inner, kernel
from bkb.search.query import Context, Query
from bkb.store.corpus import Corpus, Standing, View
from bkb.store.side import SideView, counts_in_matches, sketch_bit
from bkb.store.suffixes import narrow
from bkb.store.vocabulary import BOUNDARY
from bkb.text.tokens import Kind

# Points off for differences that are not word edits.
CASE_PENALTY = 1.0
PUNCTUATION_PENALTY = 1.0
NUMBER_PENALTY = 1.0
TAG_PENALTY = 1.0

_ROUNDING = 1e-6
_READ = 2**62  # in place of a word's number of occurrences
_MOST_TIES = 50  # how many examples with the very same source are compared by context

# The bits that some words set, those that they set twice, and how many more they set.
_Sketch = tuple[int, int, int]


class Scored(NamedTuple):
    example: int
    score: float


class _Wanted(NamedTuple):
    words: Ints
    forms: Ints
    kinds: Bytes
    counted: Ints  # the words that edits are counted over


def fuzzy_matches(
    corpus: Corpus, query: Query, minimum: float, limit: int, context: Context | None = None
) -> list[Scored]:
    """The best examples that share a word and score `minimum` percent; the newest among equals."""
    kinds = np.array([token.kind for token in query.tokens], np.uint8)
    counted = query.words[(kinds != Kind.SIGN) & (kinds < Kind.OPENING_TAG)]
    size = min(limit if context is None else max(limit, _MOST_TIES), len(corpus))
    examples, scores = np.full(size, -1), np.full(size, minimum - _ROUNDING)
    if size:
        _search(corpus.view, _Wanted(query.words, query.forms, kinds, counted), examples, scores)
    found = [Scored(*hit) for hit in zip(examples.tolist(), scores.tolist(), strict=True)]
    found = [hit for hit in found if hit.example >= 0]
    if context is not None:
        found.sort(key=lambda hit: (-hit.score, -_context_fit(corpus, hit.example, context)))
    return found[:limit]


def exact_matches(corpus: Corpus, query: Query, context: Context) -> list[int]:
    """Examples with this very source, but for its outer spaces; the one to use comes first."""
    view, side = corpus.view, corpus.source
    phrase = np.concatenate([[BOUNDARY], query.words, [BOUNDARY]], dtype=np.int32)
    places = side.occurrences(phrase)
    forms = view.source.forms[places[:, None] + np.arange(1, len(phrase) - 1)]
    examples = view.source.owners[places[(forms == query.forms).all(axis=1)]]
    examples = examples[~view.hidden[examples] & (view.standings[examples] != Standing.TERM)]
    return sorted(
        examples.tolist(),
        key=lambda each: (view.penalties[each], -_context_fit(corpus, each, context), -each),
    )


def _context_fit(corpus: Corpus, example: int, context: Context) -> int:
    """The label matters most, then a confirmation, then the neighbour."""
    if not corpus.has_context(example, context.label):
        return 0
    if corpus.view.standings[example] == Standing.CONFIRMED:
        return 3
    follows = example > 0 and context.previous == corpus.source.text(example - 1)
    return 2 if follows else 1


@kernel
def _search(corpus: View, wanted: _Wanted, examples: Array, scores: Array) -> None:
    side, length = corpus.source, len(wanted.counted)
    lows, sizes = np.empty(length, np.int64), np.empty(length, np.int64)
    for index, word in enumerate(wanted.counted):
        low, high = narrow(side.words, side.suffixes, (0, len(side.suffixes)), 0, word)
        lows[index], sizes[index] = low, high - low
    seen = np.zeros(len(side.lengths) // 8 + 1, np.uint8)
    row = np.empty(length + 1, np.int32)
    unread = length
    while unread and 100 * unread >= scores[-1] * length:
        rarest = _least(sizes)
        # An example that is first met now has none of the words read so far.
        sketch = _sketch_of_unread(wanted.counted, sizes)
        places = side.suffixes[lows[rarest] : lows[rarest] + sizes[rarest]]
        found = np.empty(len(places), np.int32)
        for example in found[: _sift(side, places, sketch, scores[-1] * length, found)]:
            own = side.lengths[example]
            shared = min(_most_shared(sketch, side.sketches[example]), own)
            if 100 * shared < scores[-1] * max(length, own):
                continue
            if not seen[example // 8] & (1 << example % 8):
                seen[example // 8] |= 1 << example % 8
                _offer(example, _score(corpus, wanted, example, scores[-1], row), examples, scores)
        for index in range(length):
            if wanted.counted[index] == wanted.counted[rarest]:
                sizes[index] = _READ
                unread -= 1


@inner
def _least(sizes: Array) -> int:
    """Loading numba's `argmin` would take as long as 300 searches."""
    least = 0
    for index in range(len(sizes)):
        least = index if sizes[index] < sizes[least] else least
    return least


@inner
def _sketch_of_unread(words: Ints, sizes: Array) -> _Sketch:
    once = twice = more = 0
    for index in range(len(words)):
        if sizes[index] != _READ:
            bit = sketch_bit(words[index])
            more += (twice & bit) != 0
            twice |= once & bit
            once |= bit
    return once, twice, more


@inner
def _sift(side: SideView, places: Ints, sketch: _Sketch, least: float, found: Ints) -> int:
    """List and count the examples at some places that may share `least` / 100 words.

    These loops have no branches, so the processor waits for many parts of memory at once.
    """
    for index in range(len(found)):
        found[index] = side.owners[places[index]]
    kept = 0
    for example in found:
        found[kept] = example
        kept += 100 * _most_shared(sketch, side.sketches[example]) >= least
    return kept


@inner
def _most_shared(sketch: _Sketch, bits: int) -> int:
    once, twice, more = sketch
    return _bits_set(once & bits) + _bits_set(twice & bits) + more


@inner
def _bits_set(bits: int) -> int:
    total = 0
    while bits:  # the compiler turns this loop into one instruction
        bits &= bits - 1
        total += 1
    return total


@inner
def _offer(example: int, score: float, examples: Array, scores: Array) -> None:
    """Insert into the list of the best, which is sorted by score and then by age."""
    for rank in range(len(scores)):
        if score > scores[rank] or (score == scores[rank] and example > examples[rank]):
            examples[rank], example = example, examples[rank]
            scores[rank], score = score, scores[rank]


@inner
def _score(corpus: View, wanted: _Wanted, example: int, at_least: float, row: Ints) -> float:
    """The example's score, or any lower one than `at_least` if it cannot reach that."""
    if corpus.hidden[example] or corpus.standings[example] == Standing.TERM:
        return -np.inf
    side = corpus.source
    longer = max(len(wanted.counted), side.lengths[example])
    edits = _edit_distance(side, example, wanted.counted, longer * (1 - at_least / 100), row)
    score = 100 * (longer - edits) / longer - corpus.penalties[example]
    if score < at_least:
        return -np.inf
    score -= CASE_PENALTY * _case_differs(side, example, wanted)
    score -= PUNCTUATION_PENALTY * _differ(side, example, wanted, Kind.SIGN, Kind.SIGN)
    score -= NUMBER_PENALTY * _differ(side, example, wanted, Kind.NUMBER, Kind.PLACEHOLDER)
    score -= TAG_PENALTY * _differ(side, example, wanted, Kind.OPENING_TAG, Kind.BREAK)
    return float(score)


@inner
def _edit_distance(side: SideView, example: int, words: Ints, at_most: float, row: Ints) -> int:
    for column in range(len(row)):
        row[column] = column
    for word in side.words[side.starts[example] : side.starts[example + 1] - 1]:
        if not counts_in_matches(side.kind_of[word]):
            continue
        diagonal = row[0]
        row[0] += 1
        least = row[0]
        for column in range(len(words)):
            best = min(row[column] + 1, row[column + 1] + 1, diagonal + (word != words[column]))
            diagonal, row[column + 1] = row[column + 1], best
            least = min(least, best)
        if least > at_most + _ROUNDING:
            return int(least)
    return int(row[-1])


@inner
def _case_differs(side: SideView, example: int, wanted: _Wanted) -> bool:
    """Whether a word of the query is in the example, but never written as in the query."""
    for index in range(len(wanted.words)):
        present = alike = False
        for place in range(side.starts[example], side.starts[example + 1] - 1):
            present |= side.words[place] == wanted.words[index]
            alike |= side.forms[place] == wanted.forms[index]
        if present and not alike and wanted.kinds[index] == Kind.WORD:
            return True
    return False


@inner
def _differ(side: SideView, example: int, wanted: _Wanted, first: Kind, last: Kind) -> bool:
    """Whether the tokens of a range of kinds differ between the query and the example."""
    place, end = side.starts[example], side.starts[example + 1] - 1
    for index in range(len(wanted.words) + 1):
        if index < len(wanted.words) and not first <= wanted.kinds[index] <= last:
            continue
        while place < end and not first <= side.kind_of[side.words[place]] <= last:
            place += 1
        # The boundary's form stands for the end of the query.
        if side.forms[place] != (wanted.forms[index] if index < len(wanted.words) else BOUNDARY):
            return True
        place += 1
    return False
