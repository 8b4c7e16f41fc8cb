"""How things that a translation must carry over are reported when it does not."""

from collections.abc import Iterator
from typing import NamedTuple

from bkb.checks.findings import Finding, Severity, Text, quoted
from bkb.text.tokens import Token


class Difference(NamedTuple):
    noun: str  # placeholder, tag, number or link; also the start of each code
    missing: list[Token]  # of the source
    added: list[Token]  # of the target


def report(
    difference: Difference, severity: Severity, source: Text, target: Text
) -> Iterator[Finding]:
    """One missing and one added are taken to be one that was changed."""
    noun, missing, added = difference
    if len(missing) == len(added) == 1:
        wanted, found = missing[0].text, added[0]
        message = f"The source has the {noun} {quoted(wanted)}, not {quoted(found.text)}."
        fix = target.replacing(found, wanted)
        yield target.finding(severity, f"{noun}-changed", message, found, fix)
        return
    for token in missing:
        message = f"The translation lacks the {noun} {quoted(token.text)}."
        yield source.finding(severity, f"{noun}-missing", message, token)
    originals = {token.text for token in source.tokens}
    for token in added:
        how = "more often than the source" if token.text in originals else "and the source has not"
        message = f"The translation has the {noun} {quoted(token.text)} {how}."
        yield target.finding(severity, f"{noun}-added", message, token)
