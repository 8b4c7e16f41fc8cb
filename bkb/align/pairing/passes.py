"""Pair roughly, learn from that what the words and lengths of these two texts mean, pair again."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, count
from typing import NamedTuple

import numpy as np
import regex

from bkb.align.pairing import clues
from bkb.align.pairing.band import Band, anchors, band_around
from bkb.align.pairing.clues import Lexicon, Promises, Words
from bkb.align.pairing.search import MOST_CLUES, Shapes, Side, best_path
from bkb.formats.prose import Prose
from bkb.formats.prose_blocks import Opening
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import Kind, tokenize


class Sentence(NamedTuple):
    text: str
    opening: Opening = Opening.NONE


class Bead(NamedTuple):
    """Sentences that translate each other, by their numbers."""

    source: range
    target: range


class _Text(NamedTuple):
    words: list[Words]
    counts: Counter[str]  # of the sentences that have each word
    keys: set[str]
    lengths: list[int]
    openings: list[Opening]


_FIRST_WIDTH, _LATER_WIDTH = 50, 10
_LATER_PASSES = 2
_ROUGH_SIZE, _FULL_SIZE = 3, 6  # the most sentences in a bead, of both sides together
_EXTRA_SENTENCE = -1.5
_PRIOR_LENGTH = 200  # characters that are taken to be equally long in both languages
_PRIOR_WORDS = 300  # a short text does not show how rare its words are
_MOST_TRUST = 0.9
_LEAST_LIFT = 2

# A character of these scripts says about as much as this many more Latin letters.
_DENSE_SCRIPTS = ((regex.compile(r"\p{Han}"), 2), (regex.compile(r"\p{Hangul}"), 1))


def pair_sentences(
    source: Sequence[Sentence],
    target: Sequence[Sentence],
    languages: LanguagePair,
    lexicon: Lexicon | None = None,
) -> list[Bead]:
    """The beads, in order. None spans two blocks, and a sentence with no counterpart is in none."""
    if not source or not target:
        return []
    texts = _read(source, languages.source), _read(target, languages.target)
    forward, backward = _guess(*texts, lexicon)
    end = len(source), len(target)
    band = band_around(anchors(texts[0].words, texts[1].words), end, _FIRST_WIDTH)
    beads = _search(texts, (forward, backward), 1, band, _ROUGH_SIZE)
    for _ in range(_LATER_PASSES):
        pairs = [(_union(texts[0], bead.source), _union(texts[1], bead.target)) for bead in beads]
        promises = (
            clues.learn_promises(pairs, forward),
            clues.learn_promises([(theirs, ours) for ours, theirs in pairs], backward),
        )
        corners = [(bead.source.stop, bead.target.stop) for bead in beads]
        band = band_around(corners, end, _LATER_WIDTH)
        beads = _search(texts, promises, _length_ratio(*texts, beads), band, _FULL_SIZE)
    return beads


def pair_prose(source: Prose, target: Prose, lexicon: Lexicon | None = None) -> list[Bead]:
    ours, theirs = (sentences_of(side, range(len(side))) for side in (source, target))
    return pair_sentences(ours, theirs, LanguagePair(source.language, target.language), lexicon)


def sentences_of(prose: Prose, numbers: Iterable[int]) -> list[Sentence]:
    return [Sentence(prose.wording(number), prose.opening(number)) for number in numbers]


def _read(sentences: Sequence[Sentence], language: Language) -> _Text:
    words = []
    keys: set[str] = set()
    for sentence in sentences:
        tokens = tokenize(sentence.text, language)
        words.append(clues.words_of(tokens))
        keys.update(token.key for token in tokens if token.kind is Kind.WORD)
    lengths = [_length(sentence.text) for sentence in sentences]
    openings = [sentence.opening for sentence in sentences]
    return _Text(words, Counter(chain.from_iterable(words)), keys, lengths, openings)


def _length(text: str) -> int:
    return len(text) + sum(more * len(script.findall(text)) for script, more in _DENSE_SCRIPTS)


def _guess(source: _Text, target: _Text, lexicon: Lexicon | None) -> tuple[Promises, Promises]:
    forward = clues.guess_promises(source.counts, target.counts)
    backward = clues.guess_promises(target.counts, source.counts)
    for word, translation, trust in clues.look_up(lexicon, sorted(source.keys)) if lexicon else ():
        if translation in target.counts:
            share = min(1, source.counts[word] / target.counts[translation])
            forward.setdefault(word, {}).setdefault(translation, trust)
            backward.setdefault(translation, {}).setdefault(word, trust * share)
    return forward, backward


def _union(text: _Text, sentences: range) -> Words:
    return Words().union(*(text.words[number] for number in sentences))


def _length_ratio(source: _Text, target: _Text, beads: Sequence[Bead]) -> float:
    ours = sum(source.lengths[number] for bead in beads for number in bead.source)
    theirs = sum(target.lengths[number] for bead in beads for number in bead.target)
    return (theirs + _PRIOR_LENGTH) / (ours + _PRIOR_LENGTH)


def _search(
    texts: tuple[_Text, _Text],
    promises: tuple[Promises, Promises],
    length_ratio: float,
    band: Band,
    size: int,
) -> list[Bead]:
    source, target = texts
    ids: dict[str, int] = defaultdict(count().__next__)
    path = best_path(
        _side(source, _weigh(promises[0], target), ids, length_ratio),
        _side(target, _weigh(promises[1], source), ids, 1),
        band,
        _shapes(size),
    )
    return [Bead(range(top, bottom), range(left, right)) for top, bottom, left, right in path]


class _Clue(NamedTuple):
    gain: float
    miss: float
    word: str


def _weigh(promises: Promises, other: _Text) -> dict[str, list[_Clue]]:
    """A promise counts for as much as keeping it is likelier than meeting the word by chance."""
    total = other.counts.total() + _PRIOR_WORDS
    sentence_size = other.counts.total() / len(other.words)
    weighed = defaultdict(list)
    for word, promised in promises.items():
        for partner, trust in promised.items():
            trust, rate = min(trust, _MOST_TRUST), other.counts[partner] / total
            chance = rate * sentence_size
            if trust > _LEAST_LIFT * chance:
                miss = math.log((1 - trust) / (1 - chance))
                weighed[word].append(_Clue(math.log(trust / rate) - miss, miss, partner))
    return weighed


def _side(text: _Text, weighed: dict[str, list[_Clue]], ids: dict[str, int], scale: float) -> Side:
    words = [sorted(ids[word] for word in sentence) for sentence in text.words]
    chosen = []
    for sentence in text.words:
        found = sorted(clue for word in sentence for clue in weighed.get(word, ()))
        strongest = {ids[clue.word]: clue for clue in found[-MOST_CLUES:]}
        chosen.append(sorted(strongest.items()))
    return Side(
        openings=np.array(text.openings, np.int64),
        summed_lengths=np.cumsum([0.0, *text.lengths]) * scale,
        summed_misses=np.cumsum([0.0, *(sum(clue.miss for _, clue in row) for row in chosen)]),
        word_starts=np.array([0, *accumulate(map(len, words))], np.int64),
        words=np.array([*chain.from_iterable(words)], np.int64),
        clue_starts=np.array([0, *accumulate(map(len, chosen))], np.int64),
        clues=np.array([word for row in chosen for word, _ in row], np.int64),
        gains=np.array([clue.gain for row in chosen for _, clue in row], np.float64),
    )


def _shapes(size: int) -> Shapes:
    shapes = [(a, b) for a in range(1, size) for b in range(1, size - a + 1)]
    sources, targets = np.array(shapes, np.int64).T.copy()
    return Shapes(sources, targets, (sources + targets - 2) * _EXTRA_SENTENCE)
