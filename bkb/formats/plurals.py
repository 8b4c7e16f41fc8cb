"""gettext's plural forms."""

import gettext
import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from bkb.text.languages import Language

# Babel follows CLDR, which gives these languages a third form that few catalogs have.
_TWO_FORMS = {
    **dict.fromkeys(["ca", "es", "he", "it", "pt"], "(n != 1)"),
    **dict.fromkeys(["fr", "pt-BR"], "(n > 1)"),
}
_EXPRESSION = re.compile(r"\bplural\s*=([^;]+)")
_NUMBERS_TRIED = 200  # rules look at the last two digits


class PluralForms(NamedTuple):
    singular: int  # the form for n=1, which translates msgid; all others translate msgid_plural
    for_many_numbers: frozenset[int]  # zero aside, which French counts as a singular


class PluralRule(NamedTuple):
    forms: int
    expression: str

    def __str__(self) -> str:
        return f"nplurals={self.forms}; plural={self.expression};"


def plural_rule(language: Language | None) -> PluralRule:
    """The Plural-Forms of a new catalog."""
    from babel import localedata
    from babel.messages.plurals import get_plural

    tag, code = (language.tag, language.code) if language else ("", "")
    if expression := _TWO_FORMS.get(tag) or _TWO_FORMS.get(code):
        return PluralRule(2, expression)
    rule = get_plural(code if localedata.exists(code) else "en")
    return PluralRule(rule.num_plurals, rule.plural_expr)


@lru_cache(maxsize=256)
def read_plural_forms(rule: str, language: Language | None) -> PluralForms:
    """What a Plural-Forms header says; if it is missing or unfilled, what the language would."""
    found = _EXPRESSION.search(rule)
    try:
        form_of = gettext.c2py(found[1].strip() if found else "")
        uses = Counter(map(form_of, range(1, _NUMBERS_TRIED)))
    except (ValueError, ZeroDivisionError):
        return read_plural_forms(str(plural_rule(language)), None)
    return PluralForms(form_of(1), frozenset(form for form, count in uses.items() if count > 1))
