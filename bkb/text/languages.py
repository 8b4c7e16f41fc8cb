"""Language codes, and the casing that depends on them."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import langcodes

from bkb.errors import BkbError

_GETTEXT_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}
_DOTTED_I_LANGUAGES = {"tr", "az"}
_LOWER_I = str.maketrans("Iİ", "ıi")
_UPPER_I = str.maketrans("ıi", "Iİ")


class Language(NamedTuple):
    """A language as `parse_language` understood it."""

    tag: str  # standard BCP 47, such as pt-BR
    code: str  # the language alone, such as pt
    script: str  # the likeliest one, where the tag names none
    region: str | None

    def __str__(self) -> str:
        return self.tag

    @property
    def is_composed(self) -> bool:
        """Whether it is Chinese or Japanese: typed through an input method, and without spaces."""
        return self.script in ("Hans", "Hant", "Jpan")

    def is_like(self, other: "Language") -> bool:
        """Whether the two differ at most by region."""
        return (self.code, self.script) == (other.code, other.script)

    def closest(self, candidates: Iterable["Language"]) -> "Language | None":
        """This very language if offered, else its region-free form, else any region of it."""
        return min(
            filter(self.is_like, candidates),
            key=lambda other: (other != self, other.region != self.region, bool(other.region)),
            default=None,
        )

    def lower(self, text: str) -> str:
        if self.code in _DOTTED_I_LANGUAGES:
            text = text.translate(_LOWER_I)
        return text.lower()

    def upper(self, text: str) -> str:
        if self.code in _DOTTED_I_LANGUAGES:
            text = text.translate(_UPPER_I)
        return text.upper()

    def capitalize(self, text: str) -> str:
        """Raise the first letter and leave the others alone."""
        return self.upper(text[:1]) + text[1:]

    def fold(self, text: str) -> str:
        """One spelling for all that differ only in case, apostrophe or Unicode composition."""
        return self.lower(unicodedata.normalize("NFC", text)).replace("’", "'")


class LanguagePair(NamedTuple):
    source: Language
    target: Language

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    def reversed(self) -> "LanguagePair":
        return LanguagePair(self.target, self.source)


@lru_cache(maxsize=1024)
def parse_language(code: str) -> Language:
    """Read a BCP 47 or gettext code: en, EN-US, pt_BR, deu, zh-Hant, sr@latin, de_DE.UTF-8."""
    locale, _, modifier = code.strip().partition("@")
    try:
        parsed = langcodes.Language.get(langcodes.standardize_tag(locale.partition(".")[0]))
    except ValueError:
        parsed = langcodes.Language.make()
    if not parsed.language or not langcodes.tag_is_valid(parsed.language):
        raise BkbError(f"{code!r} is not a language code. Use one such as en, de or pt-BR.")
    if modifier in _GETTEXT_SCRIPTS:
        parsed = parsed.update_dict({"script": _GETTEXT_SCRIPTS[modifier]})
    script = parsed.maximize().script or ""
    return Language(parsed.to_tag(), parsed.language or "", script, parsed.territory)


def parse_pair(source: str, target: str) -> LanguagePair:
    return LanguagePair(parse_language(source), parse_language(target))
