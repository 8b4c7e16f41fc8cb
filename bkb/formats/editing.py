"""An open document in any format that has a Syntax."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Postfix, Prefix

from bkb.errors import BkbError
from bkb.formats.document import Change, Document, Edit
from bkb.formats.limits import DOCUMENT_LIMIT, MAX_DOCUMENT_CHARACTERS, TOO_LONG, is_too_long
from bkb.formats.lines import count_line_ends
from bkb.formats.segments import Segment, State
from bkb.formats.syntax import HEAD_ENTRIES, Entry, Syntax
from bkb.formats.units import Declared

# The rows of EntryDocument.totals.
_CHARACTERS, _LINES, _SEGMENTS = range(3)


def open_entries(text: str, syntax_for: Callable[[str], Syntax[Any]]) -> Document:
    check_document_size(len(text))
    syntax = syntax_for(text)
    entries = list(syntax.read_all(syntax.split(text) or [""], syntax.first_scope()))
    return EntryDocument(syntax_for, syntax, entries, _running_totals(entries), _states(entries))


def check_document_size(size: int) -> None:
    if size > MAX_DOCUMENT_CHARACTERS:
        raise BkbError(f"a document over {DOCUMENT_LIMIT} cannot be opened. Split it.")


@dataclass(frozen=True, eq=False, repr=False)
class EntryDocument(Document):
    """Entries know nothing of where they stand, so versions share all that an edit left alone."""

    syntax_for: Callable[[str], Syntax[Any]]
    syntax: Syntax[Any]
    entries: list[Entry[Any]]
    totals: NDArray[np.int32]  # what comes before each entry, and before the end
    states: Counter[State]

    @cached_property
    def text(self) -> str:
        return _joined(self.entries)

    @cached_property
    def languages(self) -> Declared:
        first = self._entry_with(_SEGMENTS, 0)
        return self.syntax.languages(self.entries[first].next_scope)

    @property
    def is_cut_short(self) -> bool:
        return not self.syntax.can_end_with(self.entries[-1].text)

    def __len__(self) -> int:
        return int(self.totals[_SEGMENTS, -1])

    def __getitem__(self, number: int) -> Segment:
        return self._placed(*self._locate(range(len(self))[number]))

    def __iter__(self) -> Iterator[Segment]:
        for index, entry in enumerate(self.entries):
            for within in range(len(entry.segments)):
                yield self._placed(index, within)

    def progress(self) -> Counter[State]:
        return self.states.copy()

    def segment_at(self, offset: int) -> Segment | None:
        index = self._entry_with(_CHARACTERS, offset)
        segments = self.entries[index].segments
        if not segments:
            return None
        offset -= self._start(index)
        nearest = min(range(len(segments)), key=lambda n: _distance(segments[n], offset))
        return self._placed(index, nearest)

    def escape(self, segment: Segment, offset: int, text: str) -> str:
        index, within = self._locate(segment.number)
        return self.syntax.escape(self.entries[index], within, offset - self._start(index), text)

    def edits(self, changes: Iterable[Change]) -> list[Edit]:
        by_entry: defaultdict[int, list[tuple[int, Change]]] = defaultdict(list)
        for change in changes:
            if change.segment.state is not State.LOCKED:
                index, within = self._locate(change.segment.number)
                by_entry[index].append((within, change))
        edits = self._edits_to({at: self._rewritten(at, own) for at, own in by_entry.items()})
        return edits and [*self._head_edits(), *edits]

    def after(self, edit: Edit) -> Document:
        check_document_size(self._start(-1) + len(edit.text) - (edit.stop - edit.start))
        first = max(self._entry_with(_CHARACTERS, edit.start) - self.syntax.reach, 0)
        stop = self._entry_with(_CHARACTERS, edit.stop) + self.syntax.reach + 1
        # Read ever further, until an entry past the edit comes out as it was.
        while True:
            stop = min(stop, len(self.entries))
            fresh = self._reread(first, stop, edit)
            if stop == len(self.entries) or fresh[-1] is self.entries[stop - 1]:
                break
            stop += stop - first
        edited = self._spliced(first, stop, fresh)
        # While a header is half-typed and makes no sense, the last one that did still holds.
        with suppress(BkbError):
            if first < HEAD_ENTRIES and edited._has_new_syntax():
                return open_entries(edited.text, self.syntax_for)
        return edited

    def _head_edits(self) -> list[Edit]:
        head = self.entries[: min(self._entry_with(_SEGMENTS, 0), HEAD_ENTRIES)]
        return self._edits_to(dict(enumerate(map(self.syntax.completed_head, head))))

    def _edits_to(self, texts: dict[int, str]) -> list[Edit]:
        """The edits that give some entries, by their index, these texts."""
        return [
            _difference(self.entries[index].text, new, self._start(index))
            for index, new in sorted(texts.items())
            if new != self.entries[index].text
        ]

    def _has_new_syntax(self) -> bool:
        return self.syntax_for(_joined(self.entries[:HEAD_ENTRIES])) != self.syntax

    def _reread(self, first: int, stop: int, edit: Edit) -> list[Entry[Any]]:
        old = self.entries[first:stop]
        text, start = _joined(old), self._start(first)
        text = text[: edit.start - start] + edit.text + text[edit.stop - start :]
        known = {(entry.text, entry.scope): entry for entry in old}
        fresh, scope = [], old[0].scope
        for piece in self.syntax.split(text) or [""]:
            fresh.append(known.get((piece, scope)) or self.syntax.read(piece, scope))
            scope = fresh[-1].next_scope
        return fresh

    def _spliced(self, first: int, stop: int, fresh: list[Entry[Any]]) -> "EntryDocument":
        entries = self.entries.copy()
        entries[first:stop] = fresh
        middle = _running_totals(fresh) + self.totals[:, first, None]
        tail = self.totals[:, stop + 1 :] + (middle[:, -1] - self.totals[:, stop])[:, None]
        return replace(
            self,
            entries=entries,
            totals=np.hstack([self.totals[:, :first], middle, tail]),
            states=self.states - _states(self.entries[first:stop]) + _states(fresh),
        )

    def _rewritten(self, index: int, changes: list[tuple[int, Change]]) -> str:
        syntax, entry = self.syntax, self.entries[index]
        for within, (_, target, status) in changes:
            if target is not None:
                entry = syntax.read(syntax.with_target(entry, within, target), entry.scope)
            if status is not None and within < len(entry.segments):
                entry = syntax.read(syntax.with_status(entry, within, status), entry.scope)
        return entry.text

    def _placed(self, index: int, within: int) -> Segment:
        start, lines, segments = self.totals[:, index].tolist()
        entry = self.entries[index]
        segment = entry.segments[within]
        is_refused = is_too_long(segment.source.text, segment.target.text)
        # One XLIFF may bundle files in several language pairs, and a bank serves only one.
        is_foreign = self.syntax.languages(entry.next_scope) != self.languages
        return segment._replace(
            state=State.LOCKED if is_foreign else segment.state,
            source=segment.source.moved(start),
            target=segment.target.moved(start),
            fault=TOO_LONG if is_refused else segment.fault,
            number=segments + within,
            line=lines + count_line_ends(entry.text[: segment.source.start]) + 1,
        )

    def _locate(self, number: int) -> tuple[int, int]:
        index = self._entry_with(_SEGMENTS, number)
        return index, number - int(self.totals[_SEGMENTS, index])

    def _entry_with(self, row: int, position: int) -> int:
        # With a plain int, numpy would first copy the whole row to a wider type.
        index = int(self.totals[row].searchsorted(np.int32(position), "right")) - 1
        return min(index, len(self.entries) - 1)

    def _start(self, index: int) -> int:
        return int(self.totals[_CHARACTERS, index])


def _joined(entries: Sequence[Entry[Any]]) -> str:
    return "".join([entry.text for entry in entries])


def _running_totals(entries: Sequence[Entry[Any]]) -> NDArray[np.int32]:
    totals = np.zeros((3, len(entries) + 1), np.int32)
    totals[_CHARACTERS, 1:] = [len(entry.text) for entry in entries]
    totals[_LINES, 1:] = [count_line_ends(entry.text) for entry in entries]
    totals[_SEGMENTS, 1:] = [len(entry.segments) for entry in entries]
    return totals.cumsum(axis=1, dtype=np.int32)


def _states(entries: Sequence[Entry[Any]]) -> Counter[State]:
    return Counter(segment.state for entry in entries for segment in entry.segments)


def _distance(segment: Segment, offset: int) -> int:
    sides = (segment.source, segment.target)
    return min(max(side.start - offset, offset - side.stop, 0) for side in sides)


def _difference(old: str, new: str, start: int) -> Edit:
    """The shortest single edit from `old`, which stands at `start`, to `new`."""
    same_start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[same_start:], new[same_start:])
    stop = len(old) - same_end
    # An editor has no position between a CR and its LF.
    if old[same_start - 1 : same_start + 1] == "\r\n":
        same_start -= 1
    if old[stop - 1 : stop + 1] == "\r\n":
        stop += 1
    return Edit(start + same_start, start + stop, new[same_start : len(new) - len(old) + stop])
