"""What a file marks as not to be translated must stand in the translation as it is."""

from collections.abc import Iterable, Iterator

from bkb.checks.findings import Finding, Severity, Text, quoted


def check_protected(
    source: Text, target: Text, spans: Iterable[tuple[int, int]]
) -> Iterator[Finding]:
    for phrase, span in {source.text[slice(*span)]: span for span in spans}.items():
        if phrase not in target.text:
            message = f"The file marks {quoted(phrase)} as not to be translated."
            yield Finding(Severity.WARNING, "protected", message, source.side, *span)
