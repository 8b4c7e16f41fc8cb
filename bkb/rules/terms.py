"""Glossary terms as rules, and their enforcement on all other rules."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from bkb.rules.knowledge import Knowledge
from bkb.rules.rule import NOWHERE, Rule, RuleKind, Word
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.table import RuleTable, as_in_examples
from bkb.search.query import Query
from bkb.search.terms import TermHit, TermIndex
from bkb.store.vocabulary import is_mask

_SHORTEST_IN_COMPOUND = 4


def terms_in(knowledge: Knowledge, query: Query) -> list[TermHit]:
    return knowledge.derived(_term_index).find(query)


def term_rules(segment: Segment) -> Iterator[Rule]:
    for start, end, example in terms_in(segment.knowledge, segment.query):
        words = segment.target_words(example, dict(enumerate(range(start, end))))
        target = tuple(
            Word(word.number, start if word.source == NOWHERE else word.source, word.place)
            for word in words
        )
        yield Rule(RuleKind.TERM, start, end, target, (example,))


def enforce_terms(segment: Segment, table: RuleTable) -> RuleTable:
    """Drop each rule that translates part of a term without using the term, in some inflection.

    Where two terms overlap, the first one holds.
    """
    wanted: dict[tuple[int, int], list[list[int]]] = defaultdict(list)
    for rule in table.rules[table.of_kind(RuleKind.TERM)]:
        span, words = (
            (rule["start"], rule["end"]),
            table.symbols["number"][rule["first"] : rule["last"]],
        )
        is_clear = all(span == other or span[0] >= other[1] for other in wanted)
        if is_clear and _can_be_used(segment, span, words.tolist()):
            wanted[span].append(words.tolist())
    kept = np.ones(len(table.rules), bool)
    for span, translations in wanted.items():
        kept &= ~table.touching(span) | _uses(segment, table, translations)
    return RuleTable(table.rules[kept], table.symbols)


def _term_index(knowledge: Knowledge) -> TermIndex:
    return TermIndex(knowledge.corpus)


def _can_be_used(segment: Segment, span: tuple[int, int], words: list[int]) -> bool:
    """Not on protected words. A term with placeables may not fit, so it is only offered."""
    if any(map(segment.is_protected, range(*span))):
        return False
    source = segment.query.words[span[0] : span[1]].tolist()
    return not any(word >= FIRST_LITERAL or is_mask(word) for word in source + words)


def _uses(segment: Segment, table: RuleTable, translations: list[list[int]]) -> np.ndarray:
    """Which rules have every word of one of the translations: by stem, or within a compound."""
    stem_of = segment.corpus.target.view.stem_of
    numbers = as_in_examples(table, segment.corpus.target.view.words).symbols["number"]
    candidates = [number for number in np.unique(numbers).tolist() if number >= 0]

    def has(word: int) -> np.ndarray:
        key = segment.key_of(word)
        forms = [
            other
            for other in candidates
            if (other < FIRST_LITERAL and stem_of[other] == stem_of[word])
            or (len(key) >= _SHORTEST_IN_COMPOUND and key in segment.key_of(other))
        ]
        return table.totals(np.isin(numbers, forms)) > 0

    return np.any([np.all([has(word) for word in words], axis=0) for words in translations], axis=0)  # type: ignore[no-any-return]
