"""The segments of an open document, and where they stand in it. Offsets count code points."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from enum import Enum, StrEnum, auto
from operator import attrgetter
from typing import NamedTuple


class State(Enum):
    OPEN = auto()  # the target is empty
    DRAFT = auto()  # fuzzy, pre-filled, rejected, or a copy of the source
    TRANSLATED = auto()
    LOCKED = auto()


class Escape(NamedTuple):
    """A stretch that the file spells differently: an entity, a tag, the joint of a wrapped line.

    All four offsets count from the start of its passage.
    """

    text_start: int
    text_stop: int
    raw_start: int
    raw_stop: int


class Passage(NamedTuple):
    """A source or a target: its decoded text, and the stretch of the document that spells it."""

    text: str
    start: int
    stop: int
    escapes: tuple[Escape, ...] = ()
    # A missing or self-closed target has no place to type in, until "" is written to it.
    exists: bool = True

    def holds(self, offset: int) -> bool:
        """Whether a cursor there is inside the passage or at either end of it."""
        return self.exists and self.start <= offset <= self.stop

    def can_insert_at(self, offset: int) -> bool:
        """Whether text typed there joins the passage, and does not break an escape or a tag."""
        escape = self._escape_before(offset)
        return self.holds(offset) and (escape is None or offset - self.start >= escape.raw_stop)

    def text_offset(self, offset: int) -> int:
        """The place in `text` of a document offset. Inside an escape, that is its start."""
        raw = min(max(offset, self.start), self.stop) - self.start
        escape = self._escape_before(self.start + raw)
        if escape is None:
            return raw
        if raw < escape.raw_stop:
            return escape.text_start
        return escape.text_stop + raw - escape.raw_stop

    def around(self, offset: int) -> tuple[str, str]:
        """The text before and after a cursor."""
        cut = self.text_offset(offset)
        return self.text[:cut], self.text[cut:]

    def document_span(self, start: int, stop: int) -> tuple[int, int]:
        """The stretch of the document that spells `text[start:stop]`."""
        key = attrgetter("text_stop")
        first = self._document_offset(start, bisect_right(self.escapes, start, key=key))
        passed = bisect_left(self.escapes, stop, key=attrgetter("text_start"))
        return first, max(first, self._document_offset(stop, passed))

    def moved(self, distance: int) -> "Passage":
        start, stop = self.start + distance, self.stop + distance
        return Passage(self.text, start, stop, self.escapes, self.exists)

    def _escape_before(self, offset: int) -> Escape | None:
        count = bisect_left(self.escapes, offset - self.start, key=attrgetter("raw_start"))
        return self.escapes[count - 1] if count else None

    def _document_offset(self, text_offset: int, escapes_passed: int) -> int:
        if not escapes_passed:
            return self.start + text_offset
        escape = self.escapes[escapes_passed - 1]
        return self.start + escape.raw_stop + max(text_offset - escape.text_stop, 0)


class Plural(NamedTuple):
    form: int  # the N of msgstr[N]
    source: str  # msgid_plural
    # A form for a single number, as Arabic has for 0, 1 and 2, may leave the number out.
    is_for_one_number: bool


class Segment(NamedTuple):
    source: Passage
    target: Passage
    state: State
    context: str = ""
    plural: Plural | None = None
    fault: str = ""  # why the segment is malformed, if it is
    codes: str = ""  # as in a Unit
    date: int | None = None
    number: int = 0  # its index in the document, from 0
    line: int = 1  # where the source starts, from 1
    protected: tuple[tuple[int, int], ...] = ()  # spans of the source's text, not to be translated
    has_placeholders: bool = True  # False where the file says that they only look like it
    is_equivalent: bool = True  # False where the file says that its target says something else

    @property
    def needs_work(self) -> bool:
        return self.state in (State.OPEN, State.DRAFT)


class Side(StrEnum):
    SOURCE = "source"
    TARGET = "target"

    @property
    def other(self) -> "Side":
        return Side.TARGET if self is Side.SOURCE else Side.SOURCE

    def of(self, segment: Segment) -> Passage:
        return segment.source if self is Side.SOURCE else segment.target


def read_passage(
    text: str, start: int, stop: int, escape: re.Pattern[str], meaning: Callable[[str], str]
) -> Passage:
    """The passage `text[start:stop]`, in a format where one pattern finds every escape."""
    if not escape.search(text, start, stop):
        return Passage(text[start:stop], start, stop)
    found = escape.finditer(text, start, stop)
    return build_passage(text, start, stop, ((*each.span(), meaning(each[0])) for each in found))


def build_passage(
    text: str, start: int, stop: int, stretches: Iterable[tuple[int, int, str]]
) -> Passage:
    """The passage `text[start:stop]`, given the start, stop and meaning of each escape in it."""
    pieces: list[str] = []
    escapes: list[Escape] = []
    done, length = start, 0
    for raw_start, raw_stop, meaning in stretches:
        pieces += text[done:raw_start], meaning
        text_start = length + raw_start - done
        done, length = raw_stop, text_start + len(meaning)
        escapes.append(Escape(text_start, length, raw_start - start, raw_stop - start))
    pieces.append(text[done:stop])
    return Passage("".join(pieces), start, stop, tuple(escapes))


def missing_passage(offset: int) -> Passage:
    return Passage("", offset, offset, exists=False)


def unreadable_segment(offset: int, fault: str) -> Segment:
    """Stands for a unit too damaged to have a source, so that it is reported and never edited."""
    return Segment(missing_passage(offset), missing_passage(offset), State.LOCKED, fault=fault)
