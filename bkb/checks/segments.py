"""Run the checks."""

from collections.abc import Iterator
from heapq import merge
from typing import TYPE_CHECKING

from bkb.checks.consistency import check_consistency
from bkb.checks.findings import Finding, Severity, Text
from bkb.checks.numbers import check_numbers
from bkb.checks.placeholders import check_links, check_placeholders
from bkb.checks.protected import check_protected
from bkb.checks.punctuation import check_punctuation
from bkb.checks.spaces import check_spaces
from bkb.checks.tags import check_tags
from bkb.formats.document import Document
from bkb.formats.limits import TOO_LONG, is_too_long
from bkb.formats.segments import Segment, Side, State
from bkb.text.languages import LanguagePair

if TYPE_CHECKING:
    from bkb.rules.knowledge import Knowledge


def check_segment(
    segment: Segment, languages: LanguagePair, knowledge: "Knowledge | None" = None
) -> list[Finding]:
    """What seems wrong with a translation. Terms and omissions need a bank's `knowledge`."""
    texts = segment.source.text, segment.target.text
    if fault := segment.fault or (TOO_LONG if is_too_long(*texts) else ""):
        message = f"The segment cannot be checked: {fault.rstrip('.')}."
        return [Finding(Severity.ERROR, "malformed", message, Side.TARGET, 0, len(texts[1]))]
    if segment.state in (State.OPEN, State.LOCKED):
        return []
    source, target = map(Text.read, Side, texts, languages)
    placeholders = check_placeholders(source, target, segment.plural)
    if not segment.has_placeholders:  # no program fails, yet a date's %d may still be wanted
        placeholders = [each._replace(severity=Severity.HINT, fix=None) for each in placeholders]
    return [
        *placeholders,
        *check_tags(source, target),
        *check_protected(source, target, segment.protected),
        *check_numbers(source, target, segment.plural),
        *check_links(source, target),
        *check_spaces(source, target),
        *check_punctuation(source, target),
        *(_against_bank(source, target, segment, knowledge) if knowledge else ()),
    ]


def check_document(
    document: Document, languages: LanguagePair, knowledge: "Knowledge | None" = None
) -> Iterator[tuple[Segment, Finding]]:
    """Every finding, in the order of the segments."""
    own = (
        (segment, finding)
        for segment in document
        for finding in check_segment(segment, languages, knowledge)
    )
    return merge(own, check_consistency(document), key=lambda each: each[0].number)


def _against_bank(
    source: Text, target: Text, segment: Segment, knowledge: "Knowledge"
) -> list[Finding]:
    # These load the engine, which checking without a bank is quicker without.
    from bkb.checks.omissions import check_omissions
    from bkb.checks.terms import check_terms

    terms = check_terms(source, target, segment.protected, knowledge)
    return [*terms, *check_omissions(source, target, knowledge)]
