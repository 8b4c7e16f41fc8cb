"""What reading a memory or a glossary gives."""

import json
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from bkb.text.languages import Language


class Kind(StrEnum):
    EXAMPLE = "example"
    TERM = "term"


class Unit(NamedTuple):
    """A translation that is fit to learn from. Its texts hold markers for their inline codes."""

    source: str
    target: str
    line: int  # from 1; the row in a spreadsheet, the message in an MO file
    context: str = ""  # what tells homonyms apart, such as msgctxt
    date: int | None = None  # seconds since the epoch
    codes: str = ""  # what the markers stand for, as JSON to store and hand back on export
    kind: Kind = Kind.EXAMPLE
    digest: int = 0  # of its text in the file, where nothing else bears on how that is read

    def reversed(self) -> "Unit":
        codes = self.codes and json.dumps(json.loads(self.codes)[::-1], ensure_ascii=False)
        return self._replace(source=self.target, target=self.source, codes=codes)


class Known(NamedTuple):
    """A unit that was not read again, since the caller has its digest."""

    line: int
    digest: int


class Skipped(NamedTuple):
    """A unit that was left out. Reasons come from a small set, so they can be counted."""

    line: int
    reason: str


class Notice(NamedTuple):
    """A warning about a file that was read all the same."""

    line: int
    message: str


Reading = Iterator[Unit | Known | Skipped | Notice]


class Declared(NamedTuple):
    """The languages that a file's header or name gives."""

    source: Language | None = None
    targets: tuple[Language, ...] = ()
    source_is_assumed: bool = False  # gettext catalogs seldom name theirs

    @classmethod
    def of(cls, source: Language | None, target: Language | None) -> "Declared":
        return cls(source, (target,) if target else ())

    @property
    def target(self) -> Language | None:
        return self.targets[0] if self.targets else None


class Glossary(NamedTuple):
    """Says that a file holds terms, and where, if its header row does not."""

    sheet: str | None = None
    columns: tuple[str, str] | None = None  # source and target: a heading, a letter or a number
