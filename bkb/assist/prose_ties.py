"""Which sentences of a translation in progress go with which of its source, as both change.

A finished sentence is paired by its words and its length. One that is still being typed says too
little for that, so it goes with the first source sentence that is open and fits its place.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bkb.align.pairing import Lexicon, pair_sentences, sentences_of
from bkb.assist.prose_tables import is_cell
from bkb.formats.document import Edit
from bkb.formats.prose import Prose
from bkb.formats.prose_blocks import Opening
from bkb.kernels import Array
from bkb.text.languages import LanguagePair

# The first of each side's two columns in the table, and the last column.
_SOURCE, _TARGET, _PINNED = 0, 2, 4
# After an edit, pairing looks this far into the open source, and further for each new sentence.
_REACH, _REACH_BY_SENTENCE = 40, 3
_MOST_HELD = 3  # more new sentences at once are pasted, and no part of one tie


class Tie(NamedTuple):
    source: range
    target: range
    is_pinned: bool = False  # the translator chose it, so no pairing undoes it


@dataclass(frozen=True, eq=False)
class Ties:
    """Ties are in order on both sides. Only a pinned one can have no target."""

    source: Prose
    target: Prose
    lexicon: Lexicon | None
    table: Array

    @classmethod
    def between(cls, source: Prose, target: Prose, lexicon: Lexicon | None) -> "Ties":
        last = range(len(target))[-1:]
        typing = [sentence for sentence in last if not target.is_finished(sentence)]
        untied = cls(source, target, lexicon, _table([]))
        return untied._filled(0, len(source), typing)._attached(last)

    def __getitem__(self, index: int) -> Tie:
        top, bottom, left, right, is_pinned = self.table[index].tolist()
        return Tie(range(top, bottom), range(left, right), bool(is_pinned))

    @cached_property
    def firsts(self) -> Array:
        """The first source sentence of each segment. An open sentence is a segment of its own."""
        is_first = np.ones(len(self.source), bool)
        for top, bottom in self.table[self.table[:, 1] - self.table[:, 0] > 1, :2]:
            is_first[top + 1 : bottom] = False
        return np.flatnonzero(is_first)

    def of_source(self, sentence: int) -> Tie:
        """An open sentence gets an empty target, placed after the last tied one."""
        index = self._ended(_SOURCE, sentence)
        if index < len(self.table) and sentence in self[index].source:
            return self[index]
        done = self._before(index).target.stop
        return Tie(range(sentence, sentence + 1), range(done, done))

    def of_target(self, sentence: int) -> Tie | None:
        index = self._ended(_TARGET, sentence)
        return self[index] if index < len(self.table) and sentence in self[index].target else None

    def for_new(self, sentence: int, opening: Opening) -> Tie | None:
        """The tie that a new target sentence would join, if it came before number `sentence`."""
        index = self._ended(_TARGET, sentence)
        before, after = self._before(index), self._after(index)
        if after.target.start < sentence:
            return after
        if before.is_pinned and not before.target and before.target.start == sentence:
            return before
        openings = self.source.openings[before.source.stop : after.source.start]
        if opening is Opening.NONE and index and before.target.stop == sentence:
            goes_on = len(openings) and openings[0] == Opening.NONE
            return self.of_source(before.source.stop) if goes_on else before
        fits = openings == opening if opening is Opening.HEADING else openings != Opening.NONE
        first = before.source.stop + int(fits.argmax()) if len(openings) else None
        return None if first is None else self.of_source(first)

    def after_target(self, target: Prose, edit: Edit) -> "Ties":
        old, new = _changed(self.target, target, edit)
        edited = replace(self, target=target)
        finished = [target.is_finished(sentence) for sentence in new]
        # Work within a sentence must not make its source jump about.
        if finished == [self.target.is_finished(sentence) for sentence in old]:
            return edited if len(new) < 2 else edited._repaired(_TARGET, old, new)
        if len(old) == len(new) == 1 and self.of_target(old[0]) and is_cell(target, new[0]):
            return edited  # its place in the table says more than its few words
        if not new:
            return edited._shifted(_TARGET, old, new)
        if len(old) <= len(new) == 1 and not finished[0]:
            return edited if old else edited._shifted(_TARGET, old, new)._attached(new)
        return edited._repaired(_TARGET, old, new)

    def after_source(self, source: Prose, edit: Edit) -> "Ties":
        old, new = _changed(self.source, source, edit)
        edited = replace(self, source=source)
        return edited if len(old) == len(new) < 2 else edited._repaired(_SOURCE, old, new)

    def pinned(self, old: Tie, new: Tie) -> "Ties":
        """Put `new` in place of `old` and of all in its way, and pair the displaced again."""
        top, bottom, left, right, _ = self.table.T
        is_old = top == old.source.start
        before = ~is_old & (bottom <= new.source.start) & (right <= new.target.start)
        after = ~is_old & (top >= new.source.stop) & (left >= new.target.stop)
        rows = [self.table[before], _table([new._replace(is_pinned=True)]), self.table[after]]
        displaced = range(new.target.stop, right[~after].max(initial=0))
        return self._refilled(np.concatenate(rows), int(before.sum()) + 1, displaced)

    def _repaired(self, side: int, old: range, new: range) -> "Ties":
        """Pair afresh where sentences `old` of one side have become `new`."""
        table = self._shifted(side, old, new).table
        hole = int(np.searchsorted(table[:, side + 1], new.start, side="right"))
        if hole < len(table) and table[hole, side] < new.stop:  # a tie holds the change
            return replace(self, table=table)
        return self._refilled(table, hole, new if side == _TARGET else range(0))

    def _shifted(self, side: int, old: range, new: range) -> "Ties":
        """Renumber one side. A touched tie lives if it is pinned, or only grows or shrinks."""
        table, growth = self.table.copy(), len(new) - len(old)
        starts, stops = table[:, side], table[:, side + 1]
        touched = (starts < old.stop) & (stops > old.start)
        touched |= (starts == stops) & (starts == old.start) & (not old)
        is_part = (stops - starts > len(old)) & (not old or not new)
        holds = touched & (starts <= old.start) & (stops >= old.stop) & (len(new) <= _MOST_HELD)
        holds &= (holds.cumsum() == 1) & ((table[:, _PINNED] > 0) | is_part)
        table[~touched & (starts >= old.stop), side : side + 2] += growth
        table[holds, side + 1] += growth
        return replace(self, table=table[(~touched | holds) & (table[:, 0] < table[:, 1])])

    def _refilled(self, table: Array, hole: int, loose: range) -> "Ties":
        """Pair what lies before row `hole`, with a tie on either side, which may have been wrong.

        Sentences that are `loose` or were tied get a place even if nothing speaks for it.
        """
        ties = replace(self, table=table)
        near = [
            index
            for index in (hole - 1, hole)
            if 0 <= index < len(table) and not table[index, _PINNED]
            if index < hole or table[index, 0] - ties._before(hole).source.stop < _REACH
        ]
        wanted = sorted({*loose, *(sentence for index in near for sentence in ties[index].target)})
        typing = [sentence for sentence in loose[-1:] if not self.target.is_finished(sentence)]
        ties = replace(self, table=np.delete(table, near, axis=0))
        hole -= hole - 1 in near
        gap = range(ties._before(hole).target.stop, ties._after(hole).target.start)
        reach = _REACH + _REACH_BY_SENTENCE * len(gap)
        return ties._filled(hole, reach, typing)._attached(wanted)

    def _filled(self, hole: int, reach: int, typing: list[int]) -> "Ties":
        before, after = self._before(hole), self._after(hole)
        sources = range(before.source.stop, after.source.start)[:reach]
        targets = [n for n in range(before.target.stop, after.target.start) if n not in typing]
        beads = pair_sentences(
            sentences_of(self.source, sources),
            sentences_of(self.target, targets),
            LanguagePair(self.source.language, self.target.language),
            self.lexicon,
        )
        found = _table(
            Tie(
                sources[bead.source.start : bead.source.stop],
                range(targets[bead.target[0]], targets[bead.target[-1]] + 1),
            )
            for bead in beads
        )
        return replace(self, table=np.concatenate([self.table[:hole], found, self.table[hole:]]))

    def _attached(self, sentences: Iterable[int]) -> "Ties":
        """Tie those of these target sentences that are not, by their place alone."""
        ties = self
        for sentence in sentences:
            tie = None if ties.of_target(sentence) else ties._place_of(sentence)
            if tie:
                start = tie.target.start if tie.target else sentence
                row = _table([tie._replace(target=range(start, sentence + 1))])
                tops = ties.table[:, 0]
                rows = ties.table[tops < tie.source.start], row, ties.table[tops > tie.source.start]
                ties = replace(ties, table=np.concatenate(rows))
        return ties

    def _place_of(self, sentence: int) -> Tie | None:
        return self.for_new(sentence, self.target.opening(sentence))

    def _ended(self, side: int, sentence: int) -> int:
        """How many ties end before a sentence."""
        return int(np.searchsorted(self.table[:, side + 1], sentence, side="right"))

    def _before(self, index: int) -> Tie:
        return self[index - 1] if index else Tie(range(0), range(0))

    def _after(self, index: int) -> Tie:
        if index < len(self.table):
            return self[index]
        sources, targets = len(self.source), len(self.target)
        return Tie(range(sources, sources), range(targets, targets))


def _table(ties: Iterable[Tie]) -> Array:
    rows = [(a.start, a.stop, b.start, b.stop, is_pinned) for a, b, is_pinned in ties]
    return np.array(rows, int).reshape(-1, _PINNED + 1)


def _changed(old: Prose, new: Prose, edit: Edit) -> tuple[range, range]:
    """The sentences that an edit altered, by their numbers before it and after it."""
    count, shift = min(len(old), len(new)), len(new.text) - len(old.text)
    same = (old.table[:count] == new.table[:count]).all(axis=1) & (old.stops[:count] <= edit.start)
    head = int(np.append(same, False).argmin())
    ends = old.table[::-1][: count - head], new.table[::-1][: count - head] - (shift, shift, 0)
    # A sentence stays itself when one typed before it takes over the opening of its block.
    same = (ends[0] == ends[1])[:, :2].all(axis=1) & (ends[0][:, 0] >= edit.stop)
    tail = int(np.append(same, False).argmin())
    return range(head, len(old) - tail), range(head, len(new) - tail)
