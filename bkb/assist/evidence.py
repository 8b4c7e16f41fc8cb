"""The examples behind a word, or behind ghost text."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from bkb.assist.ghost import Offer
from bkb.assist.job import Spot, Stretch
from bkb.assist.runs import joined, wording
from bkb.bank import Bank, Example, Hit, Reader, RuleKind, Translation, VerbPattern, WordLink
from bkb.formats import Kind, Side
from bkb.search.concordance import DOUBTFUL
from bkb.text.stems import stem
from bkb.text.tokens import Token, tokenize
from bkb.translate.suggestion import Span, Suggestion

_MOST_TRANSLATIONS = 5
_MOST_PATTERNS = 2
_MOST_EXAMPLES = 2
_MOST_REFERENCES = 50  # for each translation
_NEIGHBOURS = 5
_LEAST_NEIGHBOUR = 30  # percent
_LONGEST_DRAFTED = 60  # characters; a longer segment's draft is read only if it is at hand
_NAMED_KINDS = RuleKind.TEMPLATE, RuleKind.PATTERN, RuleKind.MACHINE


class Usage(NamedTuple):
    """A piece of a suggestion, in words."""

    kind: RuleKind
    source: str
    target: str
    example: Example | None = None


class WordEvidence(NamedTuple):
    stretch: Stretch
    word: str
    translates: str  # for a target word: the source words of this segment that it stands for
    translations: list[Translation]  # into the other language
    terms: list[Example]
    usages: list[Usage]  # templates, verb patterns and the local model's wording
    patterns: list[VerbPattern]  # of an English verb, the one in use first
    examples: list[Hit]  # the closest first, and always in the bank's own direction
    links: list[WordLink]  # of the first example


def word_evidence(bank: Bank, spot: Spot) -> WordEvidence | None:
    if spot.side is None or (word := spot.word()) is None:
        return None
    source, span = spot.segment.source.text, (word.start, word.end)
    in_source = [span] if spot.side is Side.SOURCE else _linked(bank, spot, Side.TARGET, [span])
    translations = _reader(bank, spot.side).search(word.text)
    examples = _closest(bank, spot, word, translations)
    first = examples[0].example if examples else None
    return WordEvidence(
        spot.stretch(spot.side, span),
        word.text,
        wording(source, in_source) if spot.side is Side.TARGET else "",
        [each for each in translations if each.text][:_MOST_TRANSLATIONS],
        [term for at, terms in bank.terms_in(source) if _meets([at], in_source) for term in terms],
        _usages(bank, spot, in_source),
        _reader(bank, spot.side).patterns_at(
            spot.side.of(spot.segment).text, word.start, limit=_MOST_PATTERNS, counterparts=1
        ),
        examples,
        sure_links(bank, first.source, first.target) if first else [],
    )


def examples_of_word(bank: Bank, spot: Spot) -> list[Example]:
    """The examples that have the word at a spot: the closest, and then by translation."""
    if spot.side is None or (word := spot.word()) is None:
        return []
    translations = _reader(bank, spot.side).search(word.text, examples=_MOST_REFERENCES)
    hits = _closest(bank, spot, word, translations) + _hits(translations, spot.side)
    return list({hit.example.id: hit.example for hit in hits}.values())


def counterparts(bank: Bank, spot: Spot) -> list[Stretch]:
    """The word at a spot, and the words on the other side that it is linked to."""
    if spot.side is None or (word := spot.word()) is None:
        return []
    span, other = (word.start, word.end), spot.side.other
    linked = joined(other.of(spot.segment).text, _linked(bank, spot, spot.side, [span]))
    return [spot.stretch(spot.side, span), *(spot.stretch(other, each) for each in linked)]


def explanation(bank: Bank, offer: Offer) -> list[Usage]:
    """The ghost text on show, piece by piece. Neighbours from one example count as one."""
    source, suggestion = offer.spot.segment.source.text, offer.suggestions[0]
    pieces = sorted((piece for piece in suggestion.pieces if piece.target), key=lambda p: p.target)
    usages = []
    for (kind, ids), group in groupby(pieces, lambda piece: (piece.kind, piece.examples[:1])):
        alike = list(group)
        usages.append(
            Usage(
                kind,
                wording(source, [span for piece in alike for span in piece.source]),
                wording(suggestion.text, [span for piece in alike for span in piece.target]),
                bank.example(*ids) if ids else None,
            )
        )
    return usages


def phrase_and_counterpart(bank: Bank, spot: Spot, stop: int) -> dict[Side, str]:
    """A selection, or else the word at a spot, and what it is linked to or is usually."""
    if spot.side is None:
        return dict.fromkeys(Side, "")
    span, phrase, other = spot.selection(stop), spot.phrase(stop), spot.side.other
    linked = wording(other.of(spot.segment).text, _linked(bank, spot, spot.side, [span]))
    usual = (each.text for each in _reader(bank, spot.side).search(phrase, examples=0))
    return {spot.side: phrase, other: linked or next(usual, "")}


def sure_links(bank: Bank, source: str, target: str) -> list[WordLink]:
    return [link for link in bank.links(source, target) if link.confidence >= DOUBTFUL]


def _reader(bank: Bank, side: Side) -> Reader:
    return bank if side is Side.SOURCE else bank.reversed()


def _hits(translations: Iterable[Translation], side: Side) -> list[Hit]:
    hits = [hit for translation in translations for hit in translation.hits]
    return hits if side is Side.SOURCE else [hit.reversed() for hit in hits]


def _closest(bank: Bank, spot: Spot, word: Token, translations: list[Translation]) -> list[Hit]:
    """The example most like the segment that has the word, and one that renders it otherwise."""
    assert spot.side
    source, side = spot.segment.source.text, spot.side

    def is_own(example: Example) -> bool:  # a confirmed segment is no evidence for itself
        return (example.path, example.source) == (spot.job.path, source)

    neighbours = bank.match(source, minimum=_LEAST_NEIGHBOUR, limit=_NEIGHBOURS)
    nearest = (_hit_in(bank, spot, word, each) for _, each in neighbours if not is_own(each))
    others = sorted(_hits(translations, side), key=lambda hit: -ratio(hit.example.source, source))
    by_wording: dict[str, Hit] = {}
    for hit in filter(None, [next(filter(None, nearest), None), *others]):
        is_telling = hit.example.kind is not Kind.TERM and not is_own(hit.example)
        if hit.source and hit.target and is_telling:
            text = wording(getattr(hit.example, side.other), getattr(hit, side.other))
            by_wording.setdefault(spot.language(side.other).fold(text), hit)
    return list(by_wording.values())[:_MOST_EXAMPLES] or others[:1]


def _hit_in(bank: Bank, spot: Spot, word: Token, example: Example) -> Hit | None:
    assert spot.side
    language = spot.language(spot.side)
    tokens = tokenize(getattr(example, spot.side), language)
    alike = (t for t in tokens if stem(t.key, language) == stem(word.key, language))
    if (found := next(alike, None)) is None:
        return None
    own = ((found.start, found.end),)
    other = tuple(_across(sure_links(bank, example.source, example.target), spot.side, own))
    hit = Hit(example, own, other) if spot.side is Side.SOURCE else Hit(example, other, own)
    return hit if other else None


def _usages(bank: Bank, spot: Spot, spans: Sequence[Span]) -> list[Usage]:
    if (draft := _draft(bank, spot)) is None:
        return []
    source, usages = spot.segment.source.text, []
    for piece in draft.pieces:
        if piece.kind in _NAMED_KINDS and _meets(piece.source, spans):
            words = wording(source, piece.source), wording(draft.text, piece.target)
            usages.append(Usage(piece.kind, *words))
            if piece.kind is RuleKind.TEMPLATE:
                behind = bank.templates_behind(source, draft.text, piece)[:1]
                usages += (Usage(piece.kind, each.source, each.target) for each in behind)
    return usages


def _draft(bank: Bank, spot: Spot) -> Suggestion | None:
    source, without, context = spot.segment.source.text, spot.job.without, spot.context
    draft = bank.prepared_draft(source, without=without, context=context)
    if draft is None and len(source) <= _LONGEST_DRAFTED:
        return bank.translate(source, without=without, context=context)[0]
    return draft


def _linked(bank: Bank, spot: Spot, side: Side, spans: Sequence[Span]) -> list[Span]:
    source, target = spot.segment.source.text, spot.segment.target.text
    return _across(sure_links(bank, source, target), side, spans) if target.strip() else []


def _across(links: Iterable[WordLink], side: Side, spans: Sequence[Span]) -> list[Span]:
    return [getattr(link, side.other) for link in links if _meets([getattr(link, side)], spans)]


def _meets(spans: Iterable[Span], others: Sequence[Span]) -> bool:
    return any(start < end and begin < stop for start, stop in spans for begin, end in others)
