"""A bilingual document that is open for drafting, whatever its format."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple, Protocol

from bkb.formats.segments import Segment, State
from bkb.formats.units import Declared


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


class Status(Enum):
    CONFIRMED = auto()
    NEEDS_REVIEW = auto()


class Change(NamedTuple):
    """What to make of a segment. None leaves that part as it is."""

    segment: Segment
    target: str | None = None
    status: Status | None = None


class Document(Protocol):
    """One version of a document. It never changes, so any thread may read it."""

    @property
    @abstractmethod
    def text(self) -> str: ...

    @property
    @abstractmethod
    def languages(self) -> Declared: ...

    @abstractmethod
    def __len__(self) -> int:
        """The number of segments."""

    @abstractmethod
    def __getitem__(self, number: int) -> Segment: ...

    @abstractmethod
    def segment_at(self, offset: int) -> Segment | None:
        """The segment that a cursor is in or beside. Ask its source and target which `holds` it."""

    @abstractmethod
    def escape(self, segment: Segment, offset: int, text: str) -> str:
        """Spell `text`, or as much of it as the format allows, for insertion into a target."""

    @abstractmethod
    def edits(self, changes: Iterable[Change]) -> list[Edit]:
        """The edits, in order and apart, that make these changes. Locked segments get none."""

    @abstractmethod
    def after(self, edit: Edit) -> "Document":
        """The next version."""

    @property
    def is_cut_short(self) -> bool:
        """Whether it lacks the end that its format calls for."""
        return False

    def __iter__(self) -> Iterator[Segment]:
        return (self[number] for number in range(len(self)))

    def progress(self) -> Counter[State]:
        return Counter(segment.state for segment in self)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    done = 0
    for edit in sorted(edits):
        pieces += text[done : edit.start], edit.text
        done = edit.stop
    return "".join([*pieces, text[done:]])
