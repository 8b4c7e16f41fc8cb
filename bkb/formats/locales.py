"""Matching the languages that a file names with those that are wanted."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

from bkb.errors import BkbError
from bkb.formats.units import Declared, Skipped, Unit
from bkb.text.languages import Language, LanguagePair, parse_language

NOT_IN_BOTH = "not in both languages"

# Nearly any three letters are some language's code, so in names only the usual ones count.
_CODE = r"(?:[a-z]{2}|ast|ceb|ckb|fil|fur|haw|kab|kok|mai|nds|sat|yue)"
_SUBTAGS = r"(?:[-_](?:Han[st]|Latn|Cyrl|Arab))?(?:[-_](?:[A-Z]{2}|\d{3}))?(?:@[a-z]+)?"
_LOCALE_IN_NAME = re.compile(rf"(?:^|[._\- ])({_CODE}{_SUBTAGS})$")
_PAIR_IN_NAME = re.compile(
    rf"(?:^|[._\- ])({_CODE}{_SUBTAGS})(?:[-_.]to[-_.]|[-_.2])({_CODE}{_SUBTAGS})(?=$|[._\- ])"
)
_PLAIN_CODE = re.compile(rf"{_CODE}(?:[-_][a-z0-9]{{2,4}}){{0,2}}(?:@[a-z]+)?", re.IGNORECASE)


class Direction(Enum):
    FORWARD = auto()
    BACKWARD = auto()


def direction(declared: Declared, wanted: LanguagePair) -> Direction | None:
    """Which way round a bilingual file serves the wanted pair, if it does."""
    source, target = declared.source, declared.target
    if (source, target) == wanted.reversed():
        return Direction.BACKWARD
    if _fits(target, wanted.target) and (
        declared.source_is_assumed or _fits(source, wanted.source)
    ):
        return Direction.FORWARD
    if _fits(target, wanted.source) and _fits(source, wanted.target):
        return Direction.BACKWARD
    return None


def oriented(unit: Unit, declared: Declared, way: Direction | None) -> Unit | Skipped:
    """A unit of a file in the `declared` languages, as it serves the wanted pair."""
    if way is None:
        return Skipped(unit.line, other_languages(declared))
    return unit if way is Direction.FORWARD else unit.reversed()


def other_languages(declared: Declared) -> str:
    return f"in other languages ({declared.source or '?'} to {declared.target or '?'})"


def pick_pair(offered: Sequence[Language | None], wanted: LanguagePair) -> tuple[int, int] | None:
    """Where the wanted source and target are among the languages of a multilingual unit."""
    known = [language for language in offered if language]
    # Between two regions of one language, the source must not take what the target asks for.
    source = wanted.source.closest(each for each in known if each != wanted.target)
    target = wanted.target.closest(each for each in known if each != source)
    return (offered.index(source), offered.index(target)) if source and target else None


def declare(source: Language | None, found: Iterable[Language | None]) -> Declared:
    """What a multilingual file declares, given its header's source and its first units."""
    languages = [language for language in dict.fromkeys(found) if language]
    # Trados has been seen to name one region in the header and another in every unit.
    source = (source and source.closest(languages)) or next(iter(languages), source)
    return Declared(source, tuple(each for each in languages if each != source))


@lru_cache(maxsize=1024)
def language_or_none(code: str | None) -> Language | None:
    try:
        return parse_language(code) if code else None
    except BkbError:
        return None


def language_of_plain_code(text: str) -> Language | None:
    """The language of a folder's name or a column's heading, if that looks like a code."""
    return language_or_none(text) if _PLAIN_CODE.fullmatch(text) else None


def language_in_path(path: Path) -> Language | None:
    """The language of de/LC_MESSAGES/app.po, pt_BR.po, app.de.po or locales/de/app.po."""
    folder = path.parent
    if folder.name == "LC_MESSAGES":
        return language_or_none(folder.parent.name)
    found = _LOCALE_IN_NAME.search(path.stem)
    return language_or_none(found and found[1]) or language_of_plain_code(folder.name)


def pair_in_name(path: Path) -> Declared:
    """The languages of manual.en-de.tsv or terms_en_US_pt_BR.csv."""
    found = _PAIR_IN_NAME.search(path.name)
    source, target = map(language_or_none, found.groups() if found else (None, None))
    return Declared(source, (target,)) if source and target else Declared()


def _fits(declared: Language | None, wanted: Language) -> bool:
    return declared is None or declared.is_like(wanted)
