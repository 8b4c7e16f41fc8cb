"""The translation must have the source's numbers, however its language writes them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from operator import attrgetter

from bkb.checks.differences import MOST_REPORTED, Difference, report
from bkb.checks.findings import Finding, Severity, Text, unmatched
from bkb.checks.numerals import has_large_number_words, times_in_words
from bkb.checks.placeholders import is_percentage
from bkb.checks.signs import changed_signs
from bkb.formats.segments import Plural
from bkb.text.tokens import Kind, Token

_GROUPING = r"[.,'’٬ ](?=\d{3}(?!\d))"
_NUMBER = re.compile(rf"\d+(?:(?:{_GROUPING}|[.,٫])\d+)*")
_DIGITS = re.compile(r"\d+")
_SHORT_YEAR = re.compile(r"(?<=\b(1\d|20)\d\d[–-])\d\d(?![\d-])")  # the end of 1957–58
_MYRIAD = re.compile("[万萬億亿만억]")
_AFTERNOON = re.compile(r"\d ?p\.?m\b", re.IGNORECASE)
_COUNTED = re.compile(r"[ \u00a0-]?[^\W\d_]")
_HOURS_ON_A_CLOCK = 12
_CLOCK_DIGITS = 2  # of an hour, a day or a month
_ROUND_DIGITS = 2  # a number with more is seldom written in words


def check_numbers(source: Text, target: Text, plural: Plural | None) -> Iterator[Finding]:
    own, other = _numbers(source), _numbers(target)
    for wanted, found in changed_signs(source, target, own, other)[:MOST_REPORTED]:
        changed = report(Difference("number", [wanted], [found]), Severity.WARNING, source, target)
        is_plain = wanted.text.lstrip("-−").isdecimal()
        yield from (each if is_plain else each._replace(fix=None) for each in changed)
    missing, added = _without_equal(own, other, attrgetter("key"))
    if not missing and not added:
        return
    if _MYRIAD.search(source.text + target.text):  # 1.5 million is 150万
        missing, added = _without_equal(missing, added, _significant_digits)
    if _AFTERNOON.search(f"{source.text} {target.text}"):
        missing, added = _without_equal(missing, added, _hour)
    missing, added = _without_equal_parts(missing, added)
    missing, added = _not_in_words(missing, source, target), _not_in_words(added, target, source)
    if plural and not added:  # "1 file" becomes "%d Datei"
        missing = [number for number in missing if number.key != "1"]
    is_doubtful = not (missing and added) and (
        _may_be_in_words(missing, target) or _may_be_in_words(added, source)
    )
    severity = Severity.HINT if is_doubtful else Severity.WARNING
    for finding in report(Difference("number", missing, added), severity, source, target):
        # How the target language would write a number with separators is not certain.
        is_plain = all(number.text.isdecimal() for number in missing)
        yield finding if is_plain else finding._replace(fix=None)


def _numbers(text: Text) -> list[Token]:
    """Keyed by value. Digits count in words such as A4, not in placeholders, tags and links."""
    visible = [" "] * len(text.text)
    for token in text.tokens:
        is_code = token.kind > Kind.NUMBER and not is_percentage(text, token)
        is_hidden = is_code or token.text.startswith("&#")
        visible[token.start : token.end] = "_" * len(token.text) if is_hidden else token.text
    found = _NUMBER.finditer("".join(visible))
    return [Token(each[0], _value(each), Kind.NUMBER, *each.span()) for each in found]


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
    if len(numbers) > MOST_REPORTED:
        return numbers
    left, seen = [], Counter[str]()
    for number in numbers:
        value, is_count = number.key, bool(_COUNTED.match(own.text, number.end))
        seen[value] += 1
        spelt = times_in_words(value, other, is_count=is_count)
        if spelt - times_in_words(value, own, is_count=False) < seen[value]:
            left.append(number)
    return left


def _may_be_in_words(numbers: list[Token], other: Text) -> bool:
    are_round = all(len(_significant_digits(number)) <= _ROUND_DIGITS for number in numbers)
    return bool(numbers) and are_round and has_large_number_words(other)


def _value(number: re.Match[str]) -> str:
    """One spelling for 1,000.5 and 1 000,5 and ١٠٠٠٫٥."""
    century = _SHORT_YEAR.match(number.string, number.start())
    groups = _DIGITS.findall((century[1] if century else "") + re.sub(_GROUPING, "", number[0]))
    return ".".join(map(_ascii, groups)).lstrip("0") or "0"


def _significant_digits(number: Token) -> str:
    return number.key.replace(".", "").strip("0")


def _hour(number: Token) -> Hashable:
    value = number.key
    return (
        int(value) % _HOURS_ON_A_CLOCK
        if value.isdecimal() and len(value) <= _CLOCK_DIGITS
        else value
    )


def _plain(digits: str) -> str:
    """The month of a date may have a zero in front."""
    return _ascii(digits).removeprefix("0") if len(digits) == _CLOCK_DIGITS else _ascii(digits)


def _ascii(digits: str) -> str:
    return "".join(str(unicodedata.decimal(digit)) for digit in digits)
