"""What the heading of a table's column says."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bkb.formats.locales import language_of_plain_code, language_or_none
from bkb.text.languages import Language, LanguagePair

_ROLES = {
    **dict.fromkeys(["source", "src", "original", "msgid", "term"], "source"),
    **dict.fromkeys(["target", "tgt", "trg", "translation", "msgstr"], "target"),
    **dict.fromkeys(["context", "msgctxt"], "context"),
    "fuzzy": "fuzzy",
}
_LOOKALIKES = {"id", "no", "nr", "to"}  # language codes, but likelier to head other columns
_FILLERS = {"text", "string", "segment", "language", "term", "bahasa"}
_WORD = re.compile(r"[^\s()\[\]:/,\ufeff]+")
_JOINT = re.compile(r"(?<=[a-z]{4})[_-]|[_-](?=term|text)")  # in source_text, but not in pt_BR
_LONGEST_HEADING = 40
_NAMING_LANGUAGES = ("en", "de", "fr", "es")  # those that headings are read in, beside the pair's


class Heading(NamedTuple):
    role: str | None = None  # source, target, context or fuzzy
    language: Language | None = None


def read_headings(row: Sequence[str], pair: LanguagePair | None) -> list[Heading]:
    headings = [_read_heading(cell, pair) for cell in row]
    suspects = _LOOKALIKES - {language.code for language in pair or ()}
    sure = [
        Heading() if cell.strip().lower() in suspects else heading
        for cell, heading in zip(row, headings, strict=True)
    ]
    # "id" is Indonesian only where the table would otherwise be left with a single language.
    return headings if sum(bool(heading.language) for heading in sure) == 1 else sure


def _read_heading(cell: str, pair: LanguagePair | None) -> Heading:
    """Make out en-US, German, Deutsch, Source text or Target (de)."""
    if len(cell) > _LONGEST_HEADING:
        return Heading()
    words = _WORD.findall(_JOINT.sub(" ", cell.casefold()))
    role = next((_ROLES[word] for word in words if word in _ROLES), None)
    rest = [word for word in words if word not in _ROLES and word not in _FILLERS]
    if not rest:
        return Heading(role)
    language = language_of_plain_code(rest[0]) if len(rest) == 1 else None
    language = language or _named_language(rest, pair, "(" in cell)
    return Heading(role, language) if language else Heading()


def _named_language(
    words: list[str], pair: LanguagePair | None, has_brackets: bool
) -> Language | None:
    names = _language_names((*_NAMING_LANGUAGES, *(each.code for each in pair or ())))
    whole = names.get(" ".join(words)) or names.get(" ".join(reversed(words)))
    if whole or not has_brackets or words[0] not in names:
        return language_or_none(whole)
    # English (US), German (de-DE), Portuguese (Brazil)
    plain = language_or_none(names[words[0]])
    detailed = (language_of_plain_code(code) for code in (words[1], f"{plain}-{words[1]}"))
    return next((each for each in detailed if each and plain and each.code == plain.code), plain)


@lru_cache(maxsize=16)
def _language_names(readers: tuple[str, ...]) -> dict[str, str]:
    """Language codes by their names in each of the readers' languages."""
    from babel import Locale, localedata

    return {
        name.casefold(): code
        for reader in reversed(readers)
        if localedata.exists(reader)
        for code, name in Locale(reader).languages.items()
        if len(code.partition("_")[0]) == 2 or code in readers
    }
