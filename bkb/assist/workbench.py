"""What the side panel shows: a segment's matches and terms, and the concordance."""

from dataclasses import dataclass

from bkb.assist.drafting import LEAST_MATCH, MOST_MATCHES
from bkb.assist.job import Spot
from bkb.assist.runs import Run, differences, marked
from bkb.bank import Bank, Example, Hit
from bkb.formats import Segment
from bkb.text.codes import with_visible_codes

_MOST_RENDERINGS = 12


@dataclass(frozen=True)
class ShownExample:
    id: int
    source: list[Run]
    target: list[Run]
    origin: str


@dataclass(frozen=True)
class ShownMatch:
    score: int
    example: ShownExample  # its source shows what the segment drops and adds


@dataclass(frozen=True)
class Term:
    source: str
    target: str


@dataclass(frozen=True)
class Description:
    source: list[Run]
    target: list[Run]
    context: str
    matches: list[ShownMatch]
    terms: list[Term]


@dataclass(frozen=True)
class Rendering:
    text: str
    count: int
    examples: list[ShownExample]


def describe(bank: Bank, spot: Spot) -> Description:
    source, language = spot.segment.source.text, spot.job.languages.source
    found = bank.match(source, minimum=LEAST_MATCH, limit=MOST_MATCHES, context=spot.context)
    matches = [
        ShownMatch(
            int(score),
            ShownExample(
                each.id,
                differences(each.source, source, language),
                marked(each.target),
                origin(each),
            ),
        )
        for score, each in found
    ]
    hits = bank.terms_in(source)
    terms = dict.fromkeys(Term(term.source, term.target) for hit in hits for term in hit.terms)
    return Description(
        marked(source, [hit.source for hit in hits]),
        marked(spot.segment.target.text),
        spot.segment.context,
        matches,
        list(terms),
    )


def concordance(bank: Bank, phrase: str) -> list[Rendering]:
    """How a phrase in either language was translated, the commonest way first."""
    renderings = [
        Rendering(with_visible_codes(text), count, [_shown(hit) for hit in hits])
        for text, count, hits in bank.search(phrase)
    ]
    renderings += [
        Rendering(with_visible_codes(text), count, [_shown(hit.reversed()) for hit in hits])
        for text, count, hits in bank.reversed().search(phrase)
    ]
    return sorted(renderings, key=lambda each: (not each.text, -each.count))[:_MOST_RENDERINGS]


def match_percentage(bank: Bank, segment: Segment) -> int | None:
    """The best match's score for a segment that needs work. It is never rounded up to 100."""
    if not segment.needs_work or segment.fault:
        return None
    found = bank.match(segment.source.text, minimum=LEAST_MATCH, limit=1)
    return int(found[0].score) if found else None


def origin(example: Example) -> str:
    """Short, for a label."""
    return f"{example.path.name}:{example.line}" if example.path else "added by you"


def _shown(hit: Hit) -> ShownExample:
    example = hit.example
    texts = marked(example.source, hit.source), marked(example.target, hit.target)
    return ShownExample(example.id, *texts, origin(example))
