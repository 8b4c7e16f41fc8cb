"""What a bilingual text format must say about itself to be both imported and edited.

Its text is a run of entries, such as PO messages or table rows, and each is read on its own. So a
file can be streamed, damage stays where it is, and a keystroke costs one entry.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from bkb.formats.document import Status
from bkb.formats.fitness import UNTRANSLATED
from bkb.formats.segments import Segment
from bkb.formats.units import Declared

# What an entry inherits from those before it, such as being inside a locked group.
Scope = TypeVar("Scope")

# A syntax may depend on this many entries at the head of its file, and on no others.
HEAD_ENTRIES = 30


class Entry(NamedTuple, Generic[Scope]):
    text: str
    segments: Sequence[Segment]  # their offsets count from the start of the entry
    scope: Scope
    next_scope: Scope


class Syntax(ABC, Generic[Scope]):
    """A format, as the head of one file sets it up. Equal syntaxes read a text alike."""

    # How many entries away an edit can move the border between two entries.
    reach: ClassVar[int] = 1
    # Why a segment with no place for a target gives no pair.
    no_target: ClassVar[str] = UNTRANSLATED

    @abstractmethod
    def first_scope(self) -> Scope: ...

    @abstractmethod
    def languages(self, scope: Scope) -> Declared: ...

    @abstractmethod
    def split(self, text: str) -> list[str]:
        """Cut any text into entries, losing nothing."""

    @abstractmethod
    def read(self, text: str, scope: Scope) -> Entry[Scope]: ...

    @abstractmethod
    def escape(self, entry: Entry[Scope], number: int, offset: int, text: str) -> str:
        """Spell `text` for insertion into the target of the entry's segment `number`."""

    @abstractmethod
    def with_target(self, entry: Entry[Scope], number: int, target: str) -> str:
        """The entry's text with another target."""

    @abstractmethod
    def with_status(self, entry: Entry[Scope], number: int, status: Status) -> str:
        """The entry's text with another status, as far as the format can say it."""

    def completed_head(self, entry: Entry[Scope]) -> str:
        """An entry before the first segment, with what the format asks of a file with targets."""
        return entry.text

    def can_end_with(self, text: str) -> bool:
        """Whether a file whose last entry is `text` is whole, as far as the format can say."""
        return True

    def read_all(self, texts: Iterable[str], scope: Scope) -> Iterator[Entry[Scope]]:
        for text in texts:
            entry = self.read(text, scope)
            scope = entry.next_scope
            yield entry


def confirms_the_rest(entry: Entry[Scope], number: int) -> bool:
    """Where segments share one status, it waits until the last that has a target is confirmed."""
    return not any(later.target.text for later in entry.segments[number + 1 :])
