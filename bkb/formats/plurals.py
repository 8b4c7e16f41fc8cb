"""gettext's plural forms."""

import gettext
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from bkb.text.languages import Language

_EAST_SLAVIC = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"
_COMMONEST_RULE = (2, "n != 1")
# The rules that gettext catalogs use by custom. CLDR's have more forms, for fractions and millions.
_RULES = {
    "bo dz id ig ja jv km ko lo ms my sg su th to vi wo yo yue zh": (1, "0"),
    "ak am as bn br fa fil fr gu hi hy kab kn ln mg mi oc pa pt-BR tg ti tl wa zu": (2, "n > 1"),
    "is mk": (2, "n%10 != 1 || n%100 == 11"),
    "be bs hr ru sr uk": (3, _EAST_SLAVIC),
    "cs sk": (3, "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2"),
    "pl": (3, "n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2"),
    "lt": (3, "n%10==1 && n%100!=11 ? 0 : n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2"),
    "lv": (3, "n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2"),
    "ro": (3, "n==1 ? 0 : n==0 || (n%100 > 0 && n%100 < 20) ? 1 : 2"),
    "dsb hsb sl": (4, "n%100==1 ? 0 : n%100==2 ? 1 : n%100==3 || n%100==4 ? 2 : 3"),
    "gd": (4, "n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n > 2 && n < 20 ? 2 : 3"),
    "mt": (4, "n==1 ? 0 : n==0 || (n%100>1 && n%100<11) ? 1 : n%100>10 && n%100<20 ? 2 : 3"),
    "ga": (5, "n==1 ? 0 : n==2 ? 1 : n>=3 && n<=6 ? 2 : n>=7 && n<=10 ? 3 : 4"),
    "ar": (6, "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5"),
    "cy": (6, "n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n==3 ? 3 : n==6 ? 4 : 5"),
}
_EXPRESSION = re.compile(r"\bplural\s*=([^;]+)")
_NUMBERS_TRIED = 200  # rules look at the last two digits


class PluralForms(NamedTuple):
    singular: int  # the form for n=1, which translates msgid; all others translate msgid_plural
    for_one_number: frozenset[int]


def plural_rule(language: Language | None) -> str:
    """The value of Plural-Forms for a new catalog."""
    return "nplurals={}; plural=({});".format(*_rule(language))


def form_count(language: Language) -> int:
    return _rule(language)[0]


@lru_cache(maxsize=256)
def read_plural_forms(rule: str, language: Language | None) -> PluralForms:
    """What a Plural-Forms header says; if it is missing or unfilled, what the language would."""
    found = _EXPRESSION.search(rule)
    try:
        form_of = gettext.c2py(found[1].strip() if found else "")
        uses = Counter(map(form_of, range(_NUMBERS_TRIED)))
    except (ValueError, ZeroDivisionError):
        return read_plural_forms(plural_rule(language), None)
    return PluralForms(form_of(1), frozenset(form for form, count in uses.items() if count == 1))


def _rule(language: Language | None) -> tuple[int, str]:
    names = {language.tag, language.code} if language else set()
    rules = (rule for languages, rule in _RULES.items() if names.intersection(languages.split()))
    return next(rules, _COMMONEST_RULE)
