"""What a file marks as not to be translated must stand in the translation as it is."""

from collections.abc import Iterator, Sequence

from bkb.checks.findings import Finding, Severity, Text, quoted
from bkb.text.protection import Span, lost_phrases


def check_protected(source: Text, target: Text, protected: Sequence[Span]) -> Iterator[Finding]:
    for start, stop in lost_phrases(source.text, protected, target.text):
        message = f"The file marks {quoted(source.text[start:stop])} as not to be translated."
        yield Finding(Severity.WARNING, "protected", message, source.side, start, stop)
