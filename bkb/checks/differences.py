"""How things that a translation must carry over are reported when it does not."""

from collections.abc import Iterator
from typing import NamedTuple

from bkb.checks.findings import Finding, Fix, Severity, Text, quoted
from bkb.text.tokens import Token

MOST_REPORTED = 20  # of one kind in a segment

_ENDINGS = ("", ".", "!", "?", ":", "...", "…")
_FINAL_MARKS = ".!?:…。！？：؟ \u00a0\u202f"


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
    for token in missing[:MOST_REPORTED]:
        message = f"The translation lacks the {noun} {quoted(token.text)}."
        yield source.finding(
            severity, f"{noun}-missing", message, token, _put_back(token, source, target)
        )
    originals = {token.text for token in source.tokens}
    for token in added[:MOST_REPORTED]:
        how = "more often than the source" if token.text in originals else "and the source has not"
        message = f"The translation has the {noun} {quoted(token.text)} {how}."
        yield target.finding(severity, f"{noun}-added", message, token, target.removing(token))


def _put_back(token: Token, source: Text, target: Text) -> Fix | None:
    """Only what starts or ends the source has an evident place in the translation."""
    start, stop = len(target.text) - len(target.text.lstrip()), len(target.text.rstrip())
    before, after = source.text[: token.start], source.text[token.end :]
    if not before.strip():
        spelt, place, edge = token.text + " " * after.startswith(" "), start, "start"
    elif after.strip() in _ENDINGS:
        place = len(target.text[:stop].rstrip(_FINAL_MARKS)) if after.strip() else stop
        spelt, edge = " " * before.endswith(" ") + token.text, "end"
    else:
        return None
    mended = target.text[:place] + spelt + target.text[place:]
    return Fix(f"Insert {quoted(token.text)} at the {edge}", mended)
