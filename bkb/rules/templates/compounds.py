"""German compounds that no example has: `X Y` ~ `X+Y`, in either direction."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, product
from math import log
from typing import NamedTuple

import numpy as np

from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import NOWHERE, Feature, Rule, RuleKind, Word
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import RuleTable
from bkb.rules.templates.endings import built_worth, endings_of
from bkb.search.lexicon import backward, partners
from bkb.store.corpus import linked_count
from bkb.store.counts import ANY
from bkb.store.vocabulary import ABSENT, FIRST_WORD, Shape, shape_of
from bkb.text import german
from bkb.text.english import DETERMINERS, WORDS_OF_GRAMMAR
from bkb.text.tokens import Kind

_LEAST_CHANCE = 0.1  # of a part's translation
_MOST_TRANSLATIONS = 2
_MOST_NOUNS = 3  # that start at one token
_MOSTLY = 0.8
_MOST_READ = 50  # occurrences of a word, to tell whether it is a noun
_LEAST_BACKWARD = 0.01
_REVERSED = 0.15  # the chance that a compound's head comes first in its translation
_JOINING = 0.4  # the chance that two nouns become one, if the first opens many compounds
_FEW = 5  # compounds
_LONGEST = 26  # letters
_GRAMMAR = DETERMINERS | WORDS_OF_GRAMMAR


class _Part(NamedTuple):
    start: int
    end: int
    word: int
    example: int
    forward: float  # logarithms
    backward: float


def split_compounds(segment: Segment) -> Iterator[Rule]:
    """An unknown German word as its two parts' translations, in either order."""
    side, view = segment.corpus.source, segment.corpus.view
    if side.language.code != "de":
        return

    def seen(key: str) -> int:
        return linked_count(view, side.vocabulary.keys.find(key), ANY)

    is_word = endings_of(segment.knowledge).source.is_word
    for index in np.flatnonzero(segment.query.stems == ABSENT).tolist():
        splits = german.splits(segment.tokens[index].key, is_word)
        if best := max(splits, key=lambda parts: seen(parts[0]) * seen(parts[1]), default=None):
            for parts in product(*(_translations(segment, index, key) for key in best)):
                words = tuple(Word(part.word, index) for part in parts)
                yield _rule(segment, parts, words, 1)
                yield _rule(segment, parts, words[::-1], _REVERSED)


def joined_compounds(segment: Segment, table: RuleTable) -> Iterator[Rule]:
    """Two English nouns as one German word, made of what other rules give for each."""
    source, target = segment.corpus.languages
    if (source.code, target.code) != ("en", "de"):
        return
    nouns = segment.knowledge.derived(_Nouns)
    starting = _nouns_by_start(segment, table, nouns)
    for modifier in chain(*starting.values()):
        if modifier.end not in starting or not _belong_together(segment, modifier.end):
            continue
        first = segment.key_of(modifier.word)
        opening, compounds = nouns.opening(first)
        for head in starting[modifier.end]:
            last = segment.key_of(head.word)
            if len(opening + last) <= _LONGEST and first not in last and last not in first:
                word = Word(segment.spell(target.capitalize(opening + last)), head.end - 1)
                chance = _JOINING * (compounds + 1) / (compounds + _FEW)
                yield _rule(segment, (modifier, head), (word,), chance)


def _nouns_by_start(segment: Segment, table: RuleTable, nouns: "_Nouns") -> dict[int, list[_Part]]:
    """The likeliest few, less those that are just compounds of a likelier one."""
    found: dict[int, list[_Part]] = {}
    for part in (each for each in _single_words(table) if nouns.is_noun(each.word)):
        rivals, key = found.setdefault(part.start, []), segment.key_of(part.word)
        others = (segment.key_of(rival.word) for rival in rivals if rival.end == part.end)
        is_new = all(
            other not in key or 0 < len(key) - len(other) < german.SHORTEST_PART for other in others
        )
        if is_new and len(rivals) < _MOST_NOUNS:
            rivals.append(part)
    return found


def _rule(
    segment: Segment, parts: tuple[_Part, ...], words: tuple[Word, ...], chance: float
) -> Rule:
    features = {
        Feature.FORWARD: log(chance) + sum(part.forward for part in parts),
        Feature.BACKWARD: sum(part.backward for part in parts),
        Feature.BUILT: built_worth(segment) * (words[0].number >= FIRST_LITERAL),
    }
    examples = tuple(part.example for part in parts)
    return Rule(RuleKind.TEMPLATE, parts[0].start, parts[-1].end, words, examples, features)


def _translations(segment: Segment, index: int, key: str) -> Iterator[_Part]:
    view, word = segment.corpus.view, segment.corpus.source.vocabulary.keys.find(key)
    found = partners(view, np.array([word], np.int32))
    columns = (
        column[:_MOST_TRANSLATIONS].tolist() for column in (found.words, found.shares, found.places)
    )
    for other, share, place in zip(*columns, strict=True):
        if share >= _LEAST_CHANCE:
            back = max(backward(view, word, other), _LEAST_BACKWARD)
            example = int(view.target.owners[place])
            yield _Part(index, index + 1, other, example, log(min(share, 1)), log(back))


def _single_words(table: RuleTable) -> list[_Part]:
    """The likely rules that give one word of an example's, the likeliest first."""
    rules = table.rules
    features = rules["features"]
    is_single = (rules["last"] - rules["first"] == 1) & (rules["examples"][:, 0] != NOWHERE)
    found = np.flatnonzero(is_single & (features[:, Feature.FORWARD] > log(_LEAST_CHANCE)))
    found = found[np.argsort(-features[found, Feature.FORWARD], kind="stable")]
    words = table.symbols["number"][rules["first"][found]]
    columns = (
        *(rules[name][found] for name in ("start", "end")),
        words,
        rules["examples"][found, 0],
        *(features[found, feature] for feature in (Feature.FORWARD, Feature.BACKWARD)),
    )
    parts = map(_Part._make, zip(*(column.tolist() for column in columns), strict=True))
    return [part for part in parts if FIRST_WORD <= part.word < FIRST_LITERAL]


def _belong_together(segment: Segment, meeting: int) -> bool:
    """Not after a plural, an article or a name, as in "the Range field"."""
    before, after = segment.tokens[meeting - 1 : meeting + 1]
    is_named = meeting > 1 and shape_of(before.text) is not shape_of(after.text)
    is_plain = not endings_of(segment.knowledge).source.reading(before.key).affixes
    return is_plain and not is_named and {before.key, after.key}.isdisjoint(_GRAMMAR)


class _Nouns:
    """What the German side shows of its nouns."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._side, self._is_word = knowledge.corpus.target, endings_of(knowledge).target.is_word
        self._sorted = sorted(self._side.vocabulary.keys.items)
        self.is_noun, self.opening = cache(self._is_noun), cache(self._opening)

    def _is_noun(self, word: int) -> bool:
        """Whether it has a capital after other words."""
        view, places = self._side.view, self._side.occurrences(np.array([word], np.int32))
        places = places[:: len(places) // _MOST_READ + 1]
        shapes = view.shape_of[
            view.forms[places[view.kind_of[view.words[places - 1]] == Kind.WORD]]
        ]
        return bool(np.count_nonzero(shapes == Shape.CAPITALIZED) > _MOSTLY * len(shapes))

    def _opening(self, noun: str) -> tuple[str, int]:
        """How the noun opens most of its compounds, and how many those are."""
        counts = Counter[str]()
        for opening in german.openings(noun):
            low, high = (bisect_left(self._sorted, opening + end) for end in ("", "\uffff"))
            heads = (word.removeprefix(opening) for word in self._sorted[low:high])
            counts[opening] = sum(
                len(head) >= german.SHORTEST_PART and self._is_word(head) for head in heads
            )
        return counts.most_common(1)[0]
