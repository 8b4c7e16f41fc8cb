"""Numbers that a text gives in words, in any language that ICU can spell them in."""

import re
from datetime import date
from functools import cache, lru_cache
from itertools import product

from icu4py.messageformat import MessageFormat

from bkb.checks.findings import Text
from bkb.text.languages import Language
from bkb.text.tokens import is_unspaced

_GENDERS = ("", "-masculine", "-feminine", "-neuter")
_CASES = ("", "-genitive", "-dative", "-accusative", "-locative", "-instrumental")
# ICU spells by its default rules where a language has none of that name.
_CARDINALS = (
    *(f"cardinal{gender}{case}" for gender, case in product(_GENDERS, _CASES)),
    "cardinal-alternate2",  # 两
    "cardinal-native-attributive",  # 두
    "numbering-year",  # 二〇二〇
)
_ORDINALS = tuple(f"ordinal{gender}" for gender in _GENDERS)
_MONTHS = range(1, 13)
_MONTH_PATTERNS = ("MMMM", "LLLL", "MMM")
_OTHER_ENGLISH_WORDS = {
    0: ["null", "nonzero"],
    1: ["one", "once", "single"],
    2: ["twice", "double", "both", "pair", "couple", "half"],
    3: ["triple"],
    4: ["quarter"],
    12: ["dozen"],
}
_BELOW_ZERO = ("minus", "negativ", "零下", "氷点下", "영하")
_ENGLISH_ARTICLES = ["a", "an", "another", "each", "per"]
_ENGLISH_LARGE = re.compile(r"(?<!\d )\b(?:hundred|thousand|[mb]illion)", re.IGNORECASE)

_JOINTS = re.compile("[\u00ad\u200b]")  # ICU marks where a long word may be broken
_HAN_DIGIT = "[〇零一二两三四五六七八九十百千]"
_SHORTEST_INFLECTED = 4  # a shorter word is the start of too many others
_LONGEST_SPELT = 6  # digits


def times_in_words(value: str, text: Text, *, is_count: bool) -> int:
    """How often a text spells out a number. Many languages' "one" is also their article, and so
    stands only for a 1 that `is_count`, as in "1 file" but not in "Table 1".
    """
    if not value.isdecimal() or len(value) > _LONGEST_SPELT:
        return 0
    pattern = _pattern(int(value), text.language, is_count or value != "1")
    return len(pattern.findall(text.language.fold(text.text)))


def has_large_number_words(text: Text) -> bool:
    return text.language.code == "en" and bool(_ENGLISH_LARGE.search(text.text))


def has_words_for_below_zero(text: Text) -> bool:
    """Whether it says "minus", or "zero" as in "5 below zero"."""
    one, minus_one = (_formatted("spellout", number, text.language) for number in (1, -1))
    words = [minus_one.replace(one, "").strip(), *_BELOW_ZERO]
    folded = text.language.fold(text.text)
    has_minus = any(word in folded for word in words if word)
    return has_minus or times_in_words("0", text, is_count=False) > 0


@lru_cache(maxsize=1024)
def _pattern(number: int, language: Language, with_cardinals: bool) -> re.Pattern[str]:
    rules = (*_ORDINALS, *_CARDINALS) if with_cardinals else _ORDINALS
    words = {_formatted(f"spellout,%spellout-{rule}", number, language) for rule in rules}
    if not with_cardinals:
        words.discard(_formatted("spellout", number, language))
    if number in _MONTHS:
        day = date(2000, number, 15)
        words.update(_formatted(f"date,{each}", day, language) for each in _MONTH_PATTERNS)
    if language.code == "en":
        words.update(_OTHER_ENGLISH_WORDS.get(number, ()))
        words.update(_ENGLISH_ARTICLES if number == 1 and with_cardinals else ())
    spelt = sorted(word for word in words if not any(map(str.isdecimal, word)))
    return re.compile("|".join(map(_in_any_inflection, spelt)) or "(?!)")


def _formatted(style: str, value: int | date, language: Language) -> str:
    text = _format(style, language.tag).format({"value": value})
    return language.fold(_JOINTS.sub("", text)).rstrip(".")


@cache
def _format(style: str, tag: str) -> MessageFormat:
    return MessageFormat(f"{{value,{style}}}", tag)


def _in_any_inflection(word: str) -> str:
    if is_unspaced(word):
        return f"(?<!{_HAN_DIGIT}){re.escape(word)}(?!{_HAN_DIGIT})"
    return rf"\b{re.escape(word)}" + (r"\b" if len(word) < _SHORTEST_INFLECTED else "")
