"""A program must find in the translation the placeholders that it fills in."""

import re
from collections.abc import Hashable, Iterator
from itertools import count

from bkb.checks.differences import Difference, report
from bkb.checks.findings import Finding, Fix, Severity, Text, quoted, unmatched
from bkb.formats.segments import Plural
from bkb.text.tokens import Kind, Token, keeps_its_order

_NUMBERED = re.compile(r"%(\d+)\$(.*)|\{(\d+)\}")
_OWN_DIGITS = re.compile(r"(%(?:\d+\$)?)I(\d*l{0,2}[diu])")
_TURKISH_PERCENTAGE = re.compile("%[4-9]")  # few messages have so many of Qt's arguments
_COUNT = re.compile(r"%.*[diu]|%1|.*(?:\bn\b|num|count|amount|total).*|\{0?\}", re.IGNORECASE)


def check_placeholders(source: Text, target: Text, plural: Plural | None) -> list[Finding]:
    findings = list(_compare(source, target))
    if plural is None:
        return findings
    # gettext fills in the arguments of msgid_plural, whichever form it shows.
    many = Text.read(source.side, plural.source, source.language)
    lost, extra = _differences(many, target)
    if not extra and len(lost) == 1 and _may_be_the_count(lost[0], many):
        return [] if plural.is_for_one_number else findings or [_uncounted(target, lost[0])]
    return findings if lost or extra or plural.source == source.text else []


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


def _compare(source: Text, target: Text) -> Iterator[Finding]:
    missing, added = unmatched(*(_arguments(_placeholders(side)) for side in (source, target)))
    if not missing and not added:
        return
    lost, extra = _differences(source, target)
    if lost or extra:
        missing, added = lost, extra
    elif not any(map(_is_numbered, added)):
        yield _misordered(source, target, added[0])
        return
    yield from report(Difference("placeholder", missing, added), Severity.ERROR, source, target)


def _differences(source: Text, target: Text) -> tuple[list[Token], list[Token]]:
    """Regardless of position, so that one dropped argument does not put all the others wrong."""
    sides = ([(_spelling(each), each) for each in _placeholders(x)] for x in (source, target))
    return unmatched(*sides)


def _placeholders(text: Text) -> list[Token]:
    return [
        _without_digits_flag(text, token)
        for token in text.tokens
        if token.kind is Kind.PLACEHOLDER and not is_percentage(text, token)
    ]


def _without_digits_flag(text: Text, token: Token) -> Token:
    """gettext lets a translation ask for its language's own digits, by %Id for %d."""
    if found := _OWN_DIGITS.match(text.text, token.start):
        return token._replace(text=found[1] + found[2], end=found.end())
    return token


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


def _may_be_the_count(token: Token, text: Text) -> bool:
    return len(_placeholders(text)) == 1 or bool(_COUNT.fullmatch(token.text))


def _uncounted(target: Text, count: Token) -> Finding:
    message = f"This form also serves numbers other than 1, so it needs {quoted(count.text)}."
    return Finding(Severity.ERROR, "placeholder-missing", message, target.side, 0, len(target.text))


def _misordered(source: Text, target: Text, first: Token) -> Finding:
    message = "These placeholders are filled in order. Keep the source's order, or number them."
    return target.finding(
        Severity.ERROR, "placeholder-order", message, first, _numbering(source, target)
    )


def _numbering(source: Text, target: Text) -> Fix | None:
    """Turn `%d %s` into `%2$d %1$s`, if the source leaves no doubt which is which."""
    wanted = [token.text for token in _placeholders(source) if keeps_its_order(token)]
    can_be_numbered = all(each[0] == "%" and "*" not in each for each in wanted)
    if len(set(wanted)) < len(wanted) or not can_be_numbered:
        return None
    text = target.text
    for token in reversed(_placeholders(target)):
        if token.text in wanted:
            place = token.start + len("%")
            text = f"{text[:place]}{wanted.index(token.text) + 1}${text[place:]}"
    return Fix("Number the placeholders", text)
