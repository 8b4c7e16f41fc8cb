"""Learned templates as rules: nested in each other, and joined into words."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, combinations, groupby, islice, product
from math import log, prod
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array
from bkb.rules.rule import MAX_SLOTS, Feature, Rule, RuleKind, Word
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.rules.templates.agreement import agreement_of
from bkb.rules.templates.cues import Role
from bkb.rules.templates.endings import built_word, built_worth, endings_of, in_morphemes
from bkb.rules.templates.learner import Morphemes, Pattern, Span, Template
from bkb.rules.templates.library import LONGEST_EXAMPLE, WELL_KNOWN, Confidence, library_of
from bkb.store.corpus import linked_count
from bkb.store.vocabulary import UNKNOWN
from bkb.text.morphology import is_affix, join
from bkb.text.tokens import MASKS, Kind

_TEACHERS, _MOST_TEACHERS = 4, 12
_SMALL_BANK = 500  # pairs
_TINY_BANK = 50  # pairs
_LEAST_SIMILARITY = 0.5
_LEAST_CONFIDENCE = 0.1
_BEAM = 4  # derivations kept for a span
_MOST_MATCHES = 8  # of one template at one span


class Morpheme(NamedTuple):
    text: str
    tokens: tuple[int, ...]  # those that its template's own source morphemes are in


class Derivation(NamedTuple):
    target: tuple[Morpheme, ...]
    templates: tuple[Template, ...]  # the outermost first


class Analogy(NamedTuple):
    rule: Rule
    templates: dict[Template, list[int]]  # with their examples; the outermost first


def analogies(segment: Segment) -> Iterator[Analogy]:
    """Translations of the whole segment, and of the most of it that stands between signs."""
    if len(segment) > LONGEST_EXAMPLE or not (teachers := _teachers(segment)):
        return
    library, source = library_of(segment.knowledge), endings_of(segment.knowledge).source
    morphemes, words = in_morphemes(source.reading(token.key) for token in segment.tokens)
    taught = {morpheme for each in teachers for morpheme in library.split(each).source}
    spans = {(low, high): (words[low][0], words[high - 1][1]) for low, high in _stretches(segment)}
    spans = {key: span for key, span in spans.items() if taught.issuperset(morphemes[slice(*span)])}
    if not spans:
        return
    further = library.neighbours(teachers[0])
    compared = teachers if len(segment.corpus) <= _SMALL_BANK else teachers[:1]
    learned = library.learn([*combinations(teachers, 2), *product(compared, further)])
    confidence = cache(lambda template: library.confidence(template, learned[template]))
    chart, seen = _Chart(morphemes, words, learned), set()
    needed = _needing_a_word(segment)
    for tokens, span in spans.items():
        for target, templates in chart.derivations(*span):
            written = _words(segment, target)
            if (tokens, written) in seen or len(written) < max(needed[slice(*tokens)].sum(), 1):
                continue
            chances = Confidence(*map(prod, zip(*map(confidence, templates), strict=True)))
            if min(chances) >= _LEAST_CONFIDENCE:
                seen.add((tokens, written))
                used = {template: learned[template] for template in templates}
                yield Analogy(_rule(segment, tokens, written, chances, list(used.values())), used)


def has_tiny_bank(segment: Segment) -> bool:
    """Whether there are too few examples to tell anything by a form's being in none of them."""
    return len(segment.corpus) <= _TINY_BANK


def _rule(
    segment: Segment,
    span: Span,
    words: tuple[Word, ...],
    chances: Confidence,
    teachers: list[list[int]],
) -> Rule:
    features = {
        Feature.FORWARD: log(chances.forward),
        Feature.BACKWARD: log(chances.backward),
        Feature.RARITY: 1 / len(teachers[0]),
        Feature.BUILT: built_worth(segment) * sum(_is_built(segment, word) for word in words),
    }
    return Rule(RuleKind.TEMPLATE, *span, words, tuple(dict.fromkeys(chain(*teachers))), features)


def _teachers(segment: Segment) -> list[int]:
    """The closest examples. Where fragments have little to go on, more, and a new word's kin."""
    library, source = library_of(segment.knowledge), endings_of(segment.knowledge).source
    examples, similarity = segment.neighbours[:2]
    if len(examples) >= _TEACHERS and len(segment.corpus) > _SMALL_BANK:
        close = library.teachers(examples[similarity >= _LEAST_SIMILARITY])
        return close[:_TEACHERS].tolist()  # type: ignore[no-any-return]
    kin: list[int] = []
    for token in np.flatnonzero(segment.query.words == UNKNOWN).tolist():
        stem, affixes = source.reading(segment.tokens[token].key)
        for morphemes in ([stem], affixes) if affixes else ():
            kin += library.teachers(source.examples_with(morphemes))[-1:].tolist()
    return list(dict.fromkeys([*kin, *library.teachers(examples).tolist()]))[:_MOST_TEACHERS]


def _needing_a_word(segment: Segment) -> Array:
    """Which tokens are known to be more than grammar, which an affix could translate."""
    roles = agreement_of(segment.knowledge).text(segment).roles[1:-1]
    seen = np.array(segment.link_counts)
    is_listed = segment.corpus.source.language.code == "en"
    return ((roles == Role.CONTENT) | (roles == Role.SIGN)) & (is_listed | (seen >= WELL_KNOWN))  # type: ignore[no-any-return]


def _stretches(segment: Segment) -> list[Span]:
    runs = groupby(range(len(segment)), lambda token: segment.tokens[token].kind is Kind.SIGN)
    between = (list(run) for is_sign, run in runs if not is_sign)
    most = ((run[0], run[-1] + 1) for run in between if 2 * len(run) >= len(segment))
    return list(dict.fromkeys([(0, len(segment)), *most]))


class _Chart:
    """The derivations of spans of the segment's morphemes."""

    def __init__(
        self, morphemes: Morphemes, words: list[Span], learned: Iterable[Template]
    ) -> None:
        self._morphemes = morphemes
        self._tokens = [token for token, span in enumerate(words) for _ in range(*span)]
        present = {*self._morphemes, *range(MAX_SLOTS)}
        usable = (each for each in learned if present.issuperset(each.source))
        self._templates = sorted(usable, key=lambda each: -each.specificity)
        self._found: dict[Span, list[Derivation]] = {}

    def derivations(self, start: int, end: int) -> list[Derivation]:
        """By the most specific templates first."""
        if (start, end) not in self._found:
            found = (
                derivation
                for template in self._templates
                for slots in islice(self._matches(template.source, start, end), _MOST_MATCHES)
                for derivation in self._filled(template, (start, end), slots)
            )
            self._found[start, end] = list(islice(found, _BEAM))
        return self._found[start, end]

    def _matches(self, pattern: Pattern, start: int, end: int) -> Iterator[tuple[Span, ...]]:
        """The ways to lay a pattern over a span, as its slots' spans."""
        if not pattern or len(pattern) > end - start:
            if not pattern and start == end:
                yield ()
        elif isinstance(pattern[0], int):
            for middle in range(start + 1, end + 1) if pattern[1:] else [end]:
                rests = self._matches(pattern[1:], middle, end)
                yield from (((start, middle), *rest) for rest in rests)
        elif pattern[0] == self._morphemes[start]:
            yield from self._matches(pattern[1:], start + 1, end)

    def _filled(
        self, template: Template, span: Span, slots: tuple[Span, ...]
    ) -> Iterator[Derivation]:
        own = (at for at in range(*span) if not any(low <= at < high for low, high in slots))
        tokens = tuple(dict.fromkeys(self._tokens[at] for at in own))
        for fillers in product(*(self.derivations(*slot) for slot in slots)):
            target = [
                each
                for symbol in template.target
                for each in (
                    fillers[symbol].target
                    if isinstance(symbol, int)
                    else [Morpheme(symbol, tokens)]
                )
            ]
            nested = (each for filler in fillers for each in filler.templates)
            yield Derivation(tuple(target), (template, *nested))


def _words(segment: Segment, target: tuple[Morpheme, ...]) -> tuple[Word, ...]:
    """None at all if some stem cannot take its affixes."""
    stems = [at for at, morpheme in enumerate(target) if not is_affix(morpheme.text)]
    if stems[:1] != [0]:
        return ()
    words = [
        _word(segment, target[start], tuple(each.text for each in target[start + 1 : end]))
        for start, end in zip(stems, [*stems[1:], len(target)], strict=True)
    ]
    return () if None in words else tuple(filter(None, words))


def _word(segment: Segment, stem: Morpheme, affixes: tuple[str, ...]) -> Word | None:
    view, words = segment.corpus.view, segment.query.words.tolist()
    if stem.text in MASKS.values():
        alike = [token for token in stem.tokens if segment.tokens[token].key == stem.text]
        return (
            Word(int(segment.copies[alike[0]]), alike[0])
            if len(alike) == 1 and not affixes
            else None
        )
    number = built_word(segment, stem.text, affixes)
    if number is None and has_tiny_bank(segment):
        form = join(stem.text, affixes, segment.corpus.target.language)
        number = segment.spell(form) if form else None
    if number is None:
        return None
    return Word(
        number, max(stem.tokens, key=lambda token: linked_count(view, words[token], number))
    )


def _is_built(segment: Segment, word: Word) -> bool:
    return word.number >= FIRST_LITERAL and word.number != segment.copies.item(word.source)
