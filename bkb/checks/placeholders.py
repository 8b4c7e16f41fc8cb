"""A program must find in the translation the placeholders that it fills in."""

import re
from collections.abc import Hashable, Iterator
from itertools import count

from bkb.checks.differences import Difference, report
from bkb.checks.findings import Finding, Severity, Text, unmatched
from bkb.formats.segments import Plural
from bkb.text.tokens import Kind, Token, keeps_its_order

_NUMBERED = re.compile(r"%(\d+)\$(.*)|\{(\d+)\}")
_TURKISH_PERCENTAGE = re.compile("%[4-9]")  # few messages have so many of Qt's arguments
_COUNT = re.compile(r"%.*[diu]|%1|.*(?:\bn\b|num|count|amount|total).*|\{0?\}", re.IGNORECASE)


def check_placeholders(source: Text, target: Text, plural: Plural | None) -> Iterator[Finding]:
    wanted, found = _placeholders(source), _placeholders(target)
    missing, added = unmatched(_arguments(wanted), _arguments(found))
    if not missing and not added:
        return
    # Without their positions, so that one dropped argument does not put all the others wrong.
    lost, extra = unmatched(*([(_spelling(each), each) for each in x] for x in (wanted, found)))
    if not lost and not extra and not any(map(_is_numbered, added)):
        yield _misordered(target, added[0])
    elif not (plural and _suits_plural(plural, lost, extra)):
        missing, added = (lost, extra) if lost or extra else (missing, added)
        yield from report(Difference("placeholder", missing, added), Severity.ERROR, source, target)


def check_links(source: Text, target: Text) -> Iterator[Finding]:
    """Only a hint: an address is often changed to that of the translated page."""
    sides = ([(t.text, t) for t in side.tokens if t.kind is Kind.URL] for side in (source, target))
    return report(Difference("link", *unmatched(*sides)), Severity.HINT, source, target)


def is_percentage(text: Text, token: Token) -> bool:
    """German's 100%ig and Turkish's %5 only look like placeholders."""
    if text.language.code == "tr" and _TURKISH_PERCENTAGE.fullmatch(token.text):
        return True
    before, after = text.text[token.start - 1 : token.start], text.text[token.end : token.end + 1]
    return token.text[0] == "%" and before.isdigit() and after.isalpha()


def _placeholders(text: Text) -> list[Token]:
    return [
        token
        for token in text.tokens
        if token.kind is Kind.PLACEHOLDER and not is_percentage(text, token)
    ]


def _arguments(tokens: list[Token]) -> Iterator[tuple[Hashable, Token]]:
    """Keyed so that `%s %d` equals `%2$d %1$s`, and `{} {}` equals `{1} {0}`."""
    positions = {"%": count(1), "{": count(0)}
    for token in tokens:
        numbered = _NUMBERED.fullmatch(token.text)
        if numbered:
            yield (int(numbered[1] or numbered[3]), _spelling(token)), token
        elif keeps_its_order(token) or _spelling(token) == "{}":
            yield (next(positions[token.text[0]]), _spelling(token)), token
        else:
            yield _spelling(token), token


def _spelling(token: Token) -> str:
    """A placeholder without its argument's number, or the spaces that Fluent allows."""
    numbered = _NUMBERED.fullmatch(token.text)
    if numbered:
        return "{}" if numbered[3] else f"%{numbered[2]}"
    return token.text.replace(" ", "")


def _is_numbered(token: Token) -> bool:
    return bool(_NUMBERED.fullmatch(token.text))


def _suits_plural(plural: Plural, lost: list[Token], extra: list[Token]) -> bool:
    """A form for one number may leave it out. A form that also serves 21 needs it, whether or not
    the English singular has it.
    """
    differing = lost + extra
    is_the_count = len(differing) == 1 and bool(_COUNT.fullmatch(differing[0].text))
    return is_the_count and (plural.is_for_one_number or bool(extra))


def _misordered(target: Text, first: Token) -> Finding:
    message = "These placeholders are filled in order. Keep the source's order, or number them."
    return target.finding(Severity.ERROR, "placeholder-order", message, first)
