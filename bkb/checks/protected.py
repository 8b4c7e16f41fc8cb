"""What a file marks as not to be translated must stand in the translation as it is."""

from collections.abc import Iterable, Iterator

from bkb.checks.findings import Finding, Severity, Text, quoted


def check_protected(source: Text, target: Text, phrases: Iterable[str]) -> Iterator[Finding]:
    for phrase in dict.fromkeys(phrases):
        if phrase not in target.text and (start := source.text.find(phrase)) >= 0:
            message = f"The file marks {quoted(phrase)} as not to be translated."
            span = start, start + len(phrase)
            yield Finding(Severity.WARNING, "protected", message, source.side, *span)
