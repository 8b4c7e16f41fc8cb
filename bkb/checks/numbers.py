"""The translation must have the source's numbers, however its language writes them."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterator

from bkb.checks.differences import Difference, report
from bkb.checks.findings import Finding, Severity, Text, unmatched
from bkb.checks.numerals import (
    LARGEST_IN_WORDS,
    has_article,
    has_large_number_words,
    may_hide_numbers,
    numbers_in_words,
)
from bkb.checks.placeholders import is_percentage
from bkb.formats.segments import Plural
from bkb.text.tokens import Kind, Token, is_unspaced

_GROUPING = r"[.,'’٬ \u00a0\u202f\u2009](?=\d{3}(?!\d))"
_NUMBER = re.compile(rf"\d+(?:(?:{_GROUPING}|[.,٫])\d+)*")
_DIGITS = re.compile(r"\d+")
_MYRIAD = re.compile("[万萬億亿만억]")
_AFTERNOON = re.compile(r"\d ?p\.?m\b", re.IGNORECASE)
_HOURS_ON_A_CLOCK = 12
_ROUND_DIGITS = 2  # a number with more is seldom written in words


def check_numbers(source: Text, target: Text, plural: Plural | None) -> Iterator[Finding]:
    missing, added = _without_equal(_numbers(source), _numbers(target), _value)
    if not missing and not added:
        return
    if _MYRIAD.search(source.text + target.text):  # 1.5 million is 150万
        missing, added = _without_equal(missing, added, _significant_digits)
    if _AFTERNOON.search(f"{source.text} {target.text}"):
        missing, added = _without_equal(missing, added, _hour)
    missing, added = _without_equal_parts(missing, added)
    if len(missing) != len(added):
        missing, added = (
            _not_in_words(missing, source, target),
            _not_in_words(added, target, source),
        )
    if plural and not added:  # "1 file" becomes "%d Datei"
        missing = [number for number in missing if _value(number) != "1"]
    sides = (missing, source, target), (added, target, source)
    is_doubtful = not (missing and added) and all(
        _may_be_in_words(number, own, other) for numbers, own, other in sides for number in numbers
    )
    severity = Severity.HINT if is_doubtful else Severity.WARNING
    for finding in report(Difference("number", missing, added), severity, source, target):
        # How the target language would write a number with separators is not certain.
        yield finding if missing and missing[0].text.isdecimal() else finding._replace(fix=None)


def _numbers(text: Text) -> list[Token]:
    """Digits in words such as A4 count; those in placeholders, tags and links do not."""
    visible = list(text.text)
    for token in text.tokens:
        is_code = token.kind > Kind.NUMBER and not is_percentage(text, token)
        if is_code or token.text.startswith("&#"):
            visible[token.start : token.end] = "_" * len(token.text)
    found = _NUMBER.finditer("".join(visible))
    return [Token(each[0], "", Kind.NUMBER, *each.span()) for each in found]


def _without_equal(
    missing: list[Token], added: list[Token], key: Callable[[Token], Hashable]
) -> tuple[list[Token], list[Token]]:
    return unmatched(*([(key(number), number) for number in side] for side in (missing, added)))


def _without_equal_parts(
    missing: list[Token], added: list[Token]
) -> tuple[list[Token], list[Token]]:
    """Dates, times and lists are cut up and ordered differently: 12/31/2024 and 31.12.2024."""
    parts = (
        [(_plain(digits), number) for number in side for digits in _DIGITS.findall(number.text)]
        for side in (missing, added)
    )
    missing, added = (
        list(dict.fromkeys(number for number in side if number.text != "00"))
        for side in unmatched(*parts)
    )
    return missing, added


def _not_in_words(numbers: list[Token], own: Text, other: Text) -> list[Token]:
    """Words count only where the other side has more of them."""
    if not numbers:
        return []
    spelt = (numbers_in_words(other) - numbers_in_words(own)).elements()
    keyed = [(_value(number), number) for number in numbers]
    return unmatched(keyed, [(str(value), numbers[0]) for value in spelt])[0]


def _may_be_in_words(number: Token, own: Text, other: Text) -> bool:
    value = _value(number)
    if may_hide_numbers(other):
        return value in map(str, range(LARGEST_IN_WORDS + 1))
    if value == "1" and is_unspaced(own.text[number.end : number.end + 2]):  # "a file" is 1 つ
        return has_article(other)
    return len(_significant_digits(number)) <= _ROUND_DIGITS and has_large_number_words(other)


def _value(number: Token) -> str:
    return (
        ".".join(map(_ascii, _DIGITS.findall(re.sub(_GROUPING, "", number.text)))).lstrip("0")
        or "0"
    )


def _significant_digits(number: Token) -> str:
    return _value(number).replace(".", "").strip("0")


def _hour(number: Token) -> Hashable:
    value = _value(number)
    return int(value) % _HOURS_ON_A_CLOCK if value.isdecimal() and len(value) <= 2 else value


def _plain(digits: str) -> str:
    """The month of a date may have a zero in front."""
    return _ascii(digits).removeprefix("0") if len(digits) == 2 else _ascii(digits)


def _ascii(digits: str) -> str:
    return "".join(str(unicodedata.decimal(digit)) for digit in digits)
