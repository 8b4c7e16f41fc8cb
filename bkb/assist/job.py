"""A document that is being translated, and a cursor's place in it."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from bkb.assist.prose import ProsePair
from bkb.bank import Context, Place, RuleKind
from bkb.errors import BkbError
from bkb.formats import Document, Edit, Segment, Side, State
from bkb.formats.limits import TOO_LONG
from bkb.text.codes import without_codes
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import Kind, Token, tokenize
from bkb.translate.suggestion import Span


class Stretch(NamedTuple):
    """A part of a document. A source's is in the original, where that is a file of its own."""

    side: Side
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class Job:
    """One version of a document. It never changes, so any thread may read it."""

    path: Path
    document: Document
    languages: LanguagePair
    bank_folder: Path
    without: frozenset[RuleKind] = frozenset()
    original: Path | None = None  # of a Markdown or text translation

    @property
    def prose(self) -> ProsePair:
        if not isinstance(self.document, ProsePair):
            raise BkbError("This works only in a Markdown or text translation.")
        return self.document

    def after(self, edits: Iterable[Edit]) -> "Job":
        """The next version. The edits are in order and apart, and all count from this one."""
        document = self.document
        for edit in reversed(list(edits)):
            document = document.after(edit)
        return replace(self, document=document)

    def spot(self, offset: int) -> "Spot | None":
        segment = self.document.segment_at(offset)
        if segment is None:
            return None
        side = next((side for side in self._sides if side.of(segment).holds(offset)), None)
        return Spot(self, segment, side, offset)

    def spot_in_original(self, offset: int) -> "Spot | None":
        segment = self.prose.segment_at_source(offset)
        return segment and Spot(self, segment, Side.SOURCE, offset)

    def between(self, start: int, stop: int, *sides: Side) -> Iterator[Segment]:
        """The segments that a stretch touches: on the sides given, or on all in this document."""
        sides = sides or self._sides
        numbers = range(len(self.document))
        first = bisect_left(
            numbers, start, key=lambda n: max(side.of(self.document[n]).stop for side in sides)
        )
        segments = map(self.document.__getitem__, numbers[first:])
        yield from takewhile(lambda s: min(side.of(s).start for side in sides) <= stop, segments)

    def states(self) -> Iterator[Counter[State]]:
        """Counts that add up to the document's progress, each quick to get."""
        if self.original:
            yield from (Counter([segment.state]) for segment in self.document)
        else:
            yield self.document.progress()

    def context(self, segment: Segment) -> Context:
        previous = self.document[segment.number - 1].source.text if segment.number else ""
        return Context(segment.context, previous, segment.protected)

    def place(self, segment: Segment) -> Place:
        # Only in a catalog is each source unique within its context, so that it is free to move.
        form = segment.plural.form if segment.plural else 0
        variant = form if self.path.suffix.lower() == ".po" else segment.number
        return Place(self.path, segment.line, segment.context, variant)

    @property
    def _sides(self) -> tuple[Side, ...]:
        return (Side.TARGET,) if self.original else (Side.TARGET, Side.SOURCE)


class Spot(NamedTuple):
    job: Job
    segment: Segment
    side: Side | None  # None between the texts, as on a keyword or a comment
    offset: int

    @property
    def context(self) -> Context:
        return self.job.context(self.segment)

    @property
    def can_type(self) -> bool:
        """Whether text inserted here would join a target that may be changed."""
        is_inside = self.side is Side.TARGET and self.segment.target.can_insert_at(self.offset)
        return is_inside and self.segment.state is not State.LOCKED

    @property
    def is_before_target(self) -> bool:
        return self.side is Side.SOURCE or self.offset < self.segment.target.start

    def language(self, side: Side) -> Language:
        return self.job.languages.source if side is Side.SOURCE else self.job.languages.target

    def word(self) -> Token | None:
        """The word under the cursor, or else the one that ends there."""
        if self.side is None or self.segment.fault == TOO_LONG:
            return None
        passage = self.side.of(self.segment)
        at = passage.text_offset(self.offset)
        tokens = reversed(tokenize(passage.text, self.language(self.side)))
        return next((t for t in tokens if t.start <= at <= t.end and t.kind is Kind.WORD), None)

    def selection(self, stop: int) -> Span:
        """What is selected from here to `stop`, or else the word here, in this side's text."""
        if self.side is None:
            return 0, 0
        start, stop = map(self.side.of(self.segment).text_offset, (self.offset, stop))
        return (word.start, word.end) if start == stop and (word := self.word()) else (start, stop)

    def phrase(self, stop: int) -> str:
        text = self.side.of(self.segment).text if self.side else ""
        return without_codes(text[slice(*self.selection(stop))]).strip()

    def stretch(self, side: Side, span: Span) -> Stretch:
        return Stretch(side, *side.of(self.segment).document_span(*span))
