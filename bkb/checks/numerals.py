"""Numbers that a text gives in words: the small ones, months, and those in Chinese characters."""

import re
import unicodedata
from collections import Counter
from functools import cache

from bkb.checks.findings import Text

LARGEST_IN_WORDS = 12

# A pattern for each number from 0 to 12, of cardinals, ordinals and months. * is any ending.
_WORDS = {
    "en": "zero*|null one|once|first|single|jan|january two|twice|second|double*|both|pair|couple"
    "|half|feb|february three|third|triple|march four|fourth|quarter|april five|fifth|may"
    " six|sixth|june seven|seventh|july eight|eighth|aug|august nine|ninth|sept|september"
    " ten|tenth|oct|october eleven*|nov|november twel*|dozen|dec|december",
    "de": "null* eins|einmal|erste*|januar zwei*|doppel*|beide*|februar drei*|dritt*|märz"
    " vier*|april fünf*|mai sechs*|juni sieb*|juli acht*|august neun*|september zehn*|oktober"
    " elf*|november zwölf*|dezember",
    "es": "cero uno|primer*|enero dos|segund[oa]|doble|febrero tres|tercer*|marzo"
    " cuatro|cuart*|abril cinco|quint*|mayo seis|sext*|junio siete|séptim*|julio"
    " ocho|octav*|agosto nueve|noven*|septiembre diez|décim*|octubre once|noviembre doce|diciembre",
    "fr": "zéro*|nul|nulle premi*|janvier deux*|second|doubl*|février trois*|tiers|mars"
    " quatr*|quart|avril cinq*|mai six*|juin sept|septième|juillet huit*|août"
    " neuf|neuvième|septembre dix*|octobre onz*|novembre douz*|décembre",
    "id": "nol|sifar satu|pertama|sekali|januari (ke)?dua*|februari (ke)?tiga*|mac|maret"
    " (ke)?empat|april (ke)?lima|mei (ke)?enam|juni? (ke)?tujuh|jula?i (ke)?(de)?lapan|agustus|ogos"
    " (ke)?sembilan|september (ke)?sepuluh|oktober (ke)?sebelas|november belas|d[ei]sember",
    "tr": "sıfır* birinci*|ilk|tek|ocak iki*|çift|şubat üç*|mart dör[td]*|nisan beş*|mayıs"
    " altı|altıncı|haziran yedi|yedinci|temmuz sekiz*|ağustos dokuz*|eylül on|onuncu|ekim kasım"
    " aralık",
}
_WORDS["ms"] = _WORDS["id"]
_ARTICLES = {"a", "an", "per"}
_LARGE = re.compile(
    r"(?<!\d )\b(?:\w{3,5}teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand"
    r"|[mb]illion)\b"
)
_HAN_NUMBER = re.compile("[〇零一二两兩三四五六七八九十百千]{1,12}")
_HAN_UNITS = 10


def may_hide_numbers(text: Text) -> bool:
    """Whether a text could give small numbers in words that `numbers_in_words` does not know."""
    return text.language.code not in {*_WORDS, "ja", "zh"}


def has_large_number_words(text: Text) -> bool:
    return text.language.code == "en" and bool(_LARGE.search(text.text.lower()))


def has_article(text: Text) -> bool:
    return text.language.code == "en" and any(token.key in _ARTICLES for token in text.tokens)


def numbers_in_words(text: Text) -> Counter[int]:
    numbers = Counter(map(_han_value, _HAN_NUMBER.findall(text.text)))
    for number, pattern in enumerate(_patterns(text.language.code)):
        numbers[number] += sum(bool(pattern.fullmatch(token.key)) for token in text.tokens)
    return numbers


@cache
def _patterns(code: str) -> list[re.Pattern[str]]:
    return [re.compile(words.replace("*", ".*")) for words in _WORDS.get(code, "").split()]


def _han_value(numeral: str) -> int:
    total = digits = 0
    for character in numeral:
        value = int(unicodedata.numeric(character, 2))  # Unicode gives 两 no value
        if value < _HAN_UNITS:
            digits = digits * _HAN_UNITS + value
        else:
            total, digits = total + (digits or 1) * value, 0
    return total + digits
