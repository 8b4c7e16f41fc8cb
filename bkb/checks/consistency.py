"""One source, in one context, should have one translation throughout a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from bkb.checks.findings import Finding, Fix, Severity, quoted
from bkb.formats.segments import Segment, Side, State


def check_consistency(segments: Iterable[Segment]) -> list[tuple[Segment, Finding]]:
    """The segments that depart from the commonest translation of their source, or the first."""
    repeats = defaultdict(list)
    for segment in segments:
        if segment.state in (State.TRANSLATED, State.LOCKED) and segment.target.text.strip():
            form = segment.plural.form if segment.plural else None
            repeats[segment.source.text, segment.context, form].append(segment)
    found = [each for group in repeats.values() if len(group) > 1 for each in _departures(group)]
    return sorted(found, key=lambda each: each[0].number)


def _departures(repeats: list[Segment]) -> Iterator[tuple[Segment, Finding]]:
    usual = Counter(segment.target.text for segment in repeats).most_common(1)[0][0]
    line = next(segment.line for segment in repeats if segment.target.text == usual)
    message = f"Line {line} translates the same source as {quoted(usual)}."
    fix = Fix(f"Use the translation of line {line}", usual)
    for segment in repeats:
        text = segment.target.text
        if text.strip() != usual.strip() and segment.state is not State.LOCKED:
            yield (
                segment,
                Finding(Severity.WARNING, "inconsistent", message, Side.TARGET, 0, len(text), fix),
            )
