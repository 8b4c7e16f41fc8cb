"""Finding a table's source and target columns, in a spreadsheet or in delimited text."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from bkb.errors import BkbError
from bkb.formats.locales import declare, language_of_plain_code, language_or_none, pick_pair
from bkb.formats.units import Declared, Glossary
from bkb.text.languages import Language, LanguagePair

Row = Sequence[str]

_ROLES = {
    **dict.fromkeys(["source", "src", "original", "msgid", "term"], "source"),
    **dict.fromkeys(["target", "tgt", "trg", "translation", "msgstr"], "target"),
    **dict.fromkeys(["context", "msgctxt"], "context"),
    "fuzzy": "fuzzy",
}
_FILLERS = {"text", "string", "segment", "language", "term", "bahasa"}
_WORD = re.compile(r"[^\s()\[\]:/,\ufeff]+")
_LONGEST_HEADING = 40
_NAMING_LANGUAGES = ("en", "de", "fr", "es")  # those that headings are read in, beside the pair's


class Hints(NamedTuple):
    """What is known of a table before looking at it."""

    named: Declared  # by the file's name
    wanted: LanguagePair | None
    glossary: Glossary | None


class Layout(NamedTuple):
    source: int
    target: int
    languages: Declared
    first_row: int = 0  # those before it are the header and titles
    width: int | None = None  # of the header
    context: int | None = None
    fuzzy: int | None = None


class _Heading(NamedTuple):
    role: str | None = None
    language: Language | None = None


def find_layout(rows: Sequence[Row], hints: Hints) -> Layout:
    """The layout of a table that starts with these rows."""
    columns = hints.glossary and hints.glossary.columns
    layout = layout_from_header(rows, hints)
    return layout or (
        _numbered_layout(rows, hints, columns) if columns else _bare_layout(rows, hints)
    )


def layout_from_header(rows: Sequence[Row], hints: Hints) -> Layout | None:
    """The layout that a row among these spells out, if one does."""
    columns = hints.glossary and hints.glossary.columns
    return _layout_from_names(rows, columns) if columns else _layout_from_headings(rows, hints)


def is_fuzzy(cell: str) -> bool:
    return cell.strip().lower() in ("true", "yes", "1", "fuzzy")


def _layout_from_headings(rows: Sequence[Row], hints: Hints) -> Layout | None:
    named = hints.named
    pair = hints.wanted or (
        LanguagePair(named.source, named.target) if named.source and named.target else None
    )
    is_first = True
    for number, row in enumerate(rows):
        if sum(bool(cell.strip()) for cell in row) < 2:
            continue
        headings = [_read_heading(cell, pair) for cell in row]
        if columns := _headed_columns(headings, pair, is_first):
            return _headed_layout(headings, columns, number, named)
        is_first = False
    return None


def _headed_columns(
    headings: list[_Heading], pair: LanguagePair | None, is_first: bool
) -> tuple[int, int] | None:
    languages = [heading.language for heading in headings]
    roles = [heading.role for heading in headings]
    if "source" in roles and "target" in roles and sum(map(bool, languages)) <= 2:
        return roles.index("source"), roles.index("target")
    if pair and (picked := pick_pair(languages, pair)):
        return picked
    distinct = [each for each in dict.fromkeys(languages) if each]
    if len(distinct) == 1 and "target" in roles and not languages[roles.index("target")]:
        return languages.index(distinct[0]), roles.index("target")
    if len(distinct) == 1 and "source" in roles and not languages[roles.index("source")]:
        return roles.index("source"), languages.index(distinct[0])
    # Short words such as "to" and "zu" are language codes too, so more evidence is needed.
    familiar = {"en", *(language.code for language in pair or ())}
    is_familiar = any(language.code in familiar for language in distinct)
    if len(distinct) > 1 and (
        (is_first and is_familiar) or (not pair and (is_first or is_familiar))
    ):
        return languages.index(distinct[0]), languages.index(distinct[1])
    return None


def _headed_layout(
    headings: list[_Heading], columns: tuple[int, int], row: int, named: Declared
) -> Layout:
    source, target = (headings[column].language for column in columns)
    if source and target:
        languages = declare(source, [source, target, *(each.language for each in headings)])
    else:
        languages = Declared(source or named.source, (target,) if target else named.targets)
    roles = [heading.role for heading in headings]
    extras = (roles.index(role) if role in roles else None for role in ("context", "fuzzy"))
    return Layout(*columns, languages, row + 1, len(headings), *extras)


def _bare_layout(rows: Sequence[Row], hints: Hints) -> Layout:
    """Without a header, the first two columns of words."""
    wide_rows = [row for row in rows if len(row) > 1]
    worded = sorted(
        {n for row in wide_rows for n, cell in enumerate(row) if any(map(str.isalpha, cell))}
    )
    if len(worded) > 2 and not (hints.glossary or hints.named.source):
        raise BkbError(
            f"line 1 does not say which of its {len(worded)} columns are source and target. "
            "Add a header row with their languages, such as en and de."
        )
    source = worded[0] if worded else 0
    return Layout(source, worded[1] if len(worded) > 1 else source + 1, hints.named)


def _layout_from_names(rows: Sequence[Row], columns: tuple[str, str]) -> Layout | None:
    source, target = (name.strip().casefold() for name in columns)
    for number, row in enumerate(rows):
        cells = [cell.strip().casefold() for cell in row]
        if source in cells and target in cells:
            return Layout(cells.index(source), cells.index(target), Declared(), number + 1)
    return None


def _numbered_layout(rows: Sequence[Row], hints: Hints, columns: tuple[str, str]) -> Layout:
    header = _layout_from_headings(rows, hints)
    first, second = map(_column_number, columns)
    return Layout(first, second, Declared(), header.first_row if header else 0)


def _column_number(name: str) -> int:
    if name.isdecimal() and int(name) > 0:
        return int(name) - 1
    if len(name) == 1 and name.lower() in ascii_lowercase:
        return ascii_lowercase.index(name.lower())
    raise BkbError(f"it has no column {name!r}. Give a heading, a letter or a number from 1.")


def _read_heading(cell: str, pair: LanguagePair | None) -> _Heading:
    """Make out en-US, German, Deutsch, Source text or Target (de)."""
    if len(cell) > _LONGEST_HEADING:
        return _Heading()
    words = _WORD.findall(re.sub(r"(?<=[a-z]{4})[_-]|[_-](?=term|text)", " ", cell.casefold()))
    role = next((_ROLES[word] for word in words if word in _ROLES), None)
    rest = [word for word in words if word not in _ROLES and word not in _FILLERS]
    if not rest:
        return _Heading(role)
    language = language_of_plain_code(rest[0]) if len(rest) == 1 else None
    language = language or _named_language(rest, pair, "(" in cell)
    return _Heading(role, language) if language else _Heading()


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
