"""A Markdown or plain-text translation, open beside its source."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from bkb.align.pairing import Lexicon
from bkb.assist import prose_tables as tables
from bkb.assist import prose_writing as writing
from bkb.assist.prose_ties import Tie, Ties
from bkb.formats.document import Change, Document, Edit
from bkb.formats.editing import check_document_size
from bkb.formats.files import blaming
from bkb.formats.fitness import state_of
from bkb.formats.limits import TOO_LONG, is_too_long
from bkb.formats.lines import BOM, line_end_of
from bkb.formats.prose import Prose, is_markdown
from bkb.formats.prose_blocks import Opening
from bkb.formats.prose_inline import Inline, codes_of
from bkb.formats.segments import Segment
from bkb.formats.units import Declared
from bkb.text.languages import LanguagePair

_PROBE = "Xx"
_MOST_PROBES = 4


def open_prose(
    path: Path, source: str, target: str, languages: LanguagePair, lexicon: Lexicon | None = None
) -> "ProsePair":
    """Open the translation at `path`, given its source's text and its own."""
    with blaming(path):
        check_document_size(max(len(source), len(target)))
    original = Prose.parse(source, languages.source, is_markdown=is_markdown(path))
    translation = Prose.parse(target, languages.target, is_markdown=is_markdown(path))
    return ProsePair(Ties.between(original, translation, lexicon))


@dataclass(frozen=True, eq=False, repr=False)
class ProsePair(Document):
    """Text, offsets and lines are the translation's, except for those of a segment's source."""

    _ties: Ties

    @property
    def text(self) -> str:
        return self._target.text

    @property
    def source_text(self) -> str:
        return self._source.text

    @property
    def languages(self) -> Declared:
        return Declared(self._source.language, (self._target.language,))

    def __len__(self) -> int:
        return len(self._ties.firsts)

    def __getitem__(self, number: int) -> Segment:
        tie = self._ties.of_source(int(self._ties.firsts[number]))
        if tie.target:
            return self._segment(tie, *self._target.span(tie.target))
        if (place := self._free_place(tie)) is not None:
            return self._segment(tie, place, place)
        place = writing.gap_before(self._target, tie.target.start)[0]
        segment = self._segment(tie, place, place)
        return segment._replace(target=segment.target._replace(exists=False))

    def segment_at(self, offset: int) -> Segment | None:
        """Between sentences, the segment that typing there would translate."""
        tie = self._tie_at(offset)
        if tie is None:
            return None
        start, stop = self._target.span(tie.target) if tie.target else (offset, offset)
        return self._segment(tie, min(start, offset), max(stop, offset))

    def segment_at_source(self, offset: int) -> Segment | None:
        sentence = self._source.sentence_at(offset)
        return None if sentence is None else self[self._number(self._ties.of_source(sentence))]

    def escape(self, segment: Segment, offset: int, text: str) -> str:
        return self._spell(segment, writing.line_before(self._target, offset), text)

    def edits(self, changes: Iterable[Change]) -> list[Edit]:
        """Prose has nowhere to note a status, so only targets change."""
        wanted = sorted(
            ((segment, text) for segment, text, _ in changes if text is not None),
            key=lambda change: change[0].number,
        )
        edits = []
        for _, group in groupby(
            wanted, key=lambda change: self._tie_of(change[0]).target[:1].start
        ):
            gap = list(group)
            new = [change for change in gap if not change[0].target.text]
            edits += self._insertions(new)
            for segment, text in gap[len(new) :]:
                start, stop = segment.target.start, segment.target.stop
                edits.append(Edit(start, stop, self.escape(segment, start, text)))
        return edits

    def after(self, edit: Edit) -> "ProsePair":
        target = self._target.after(edit)
        # A sentence typed before another has no stop yet, and must not swallow it.
        following = int(np.searchsorted(self._target.starts, edit.stop, side="right"))
        if following < len(self._target):
            shift = len(target.text) - len(self.text)
            target = target.split_at(int(self._target.starts[following]) + shift)
        return ProsePair(self._ties.after_target(target, edit))

    def after_source(self, edit: Edit) -> "ProsePair":
        return ProsePair(self._ties.after_source(self._source.after(edit), edit))

    def widened(self, offset: int) -> "ProsePair":
        """The segment at `offset` also translates the next source sentence of its block."""
        tie = self._tie_at(offset)
        if tie is None or not self._continues(tie.source.stop):
            return self
        return self._pinned(tie, tie._replace(source=range(tie.source.start, tie.source.stop + 1)))

    def narrowed(self, offset: int) -> "ProsePair":
        """The segment at `offset` gives up its last source sentence, else its last target one."""
        tie = self._tie_at(offset)
        if tie is None:
            return self
        if len(tie.source) > 1:
            return self._pinned(tie, tie._replace(source=tie.source[:-1]))
        return self._pinned(tie, tie._replace(target=tie.target[:-1] or tie.target))

    def moved(self, offset: int, steps: int) -> "ProsePair":
        """The segment at `offset` translates an earlier or a later source sentence.

        Moved back to one that the sentence before it translates, it shares in that translation.
        """
        tie = self._tie_at(offset)
        if tie is None:
            return self
        start = min(max(tie.source.start + steps, 0), len(self._source) - 1)
        above = self._ties.of_target(tie.target.start - 1)
        if above is None or start >= above.source.stop:
            return self._pinned(tie, Tie(range(start, start + 1), tie.target))
        if tie.target and self._target.opening(tie.target.start) is Opening.NONE:
            return self._pinned(tie, Tie(above.source, range(above.target.start, tie.target.stop)))
        return self

    @property
    def _source(self) -> Prose:
        return self._ties.source

    @property
    def _target(self) -> Prose:
        return self._ties.target

    def _pinned(self, old: Tie, new: Tie) -> "ProsePair":
        return ProsePair(self._ties.pinned(old, new))

    def _continues(self, sentence: int) -> bool:
        return sentence < len(self._source) and self._source.opening(sentence) is Opening.NONE

    def _number(self, tie: Tie) -> int:
        return int(np.searchsorted(self._ties.firsts, tie.source.start))

    def _tie_of(self, segment: Segment) -> Tie:
        return self._ties.of_source(int(self._ties.firsts[segment.number]))

    def _tie_at(self, offset: int) -> Tie | None:
        sentence = self._target.sentence_at(offset)
        return self._tie_if_typed(offset) if sentence is None else self._ties.of_target(sentence)

    def _tie_if_typed(self, offset: int) -> Tie | None:
        """Try a word there: it may be code, go on with a sentence, or start one or a block."""
        probe = self._target.after(Edit(offset, offset, _PROBE))
        typed = probe.sentence_at(offset + 1)
        following = int(np.searchsorted(self._target.starts, offset))
        if typed is None:
            return None
        if following and probe.starts[typed] < self._target.stops[following - 1]:
            return self._ties.of_target(following - 1)
        tie = self._ties.for_new(following, probe.opening(typed))
        return tie._replace(target=range(following, following)) if tie and not tie.target else tie

    def _free_place(self, tie: Tie) -> int | None:
        """Room is looked for only for the next open segment, or one that the translator chose."""
        above = self._ties.of_source(tie.source.start - 1) if tie.source.start else None
        if above and not above.target and not tie.is_pinned:
            return None
        if (cell := self._empty_cell(tie)) is not None:
            return cell
        marks = writing.line_before(self._source, int(self._source.starts[tie.source.start]))
        needs_marks = (
            ">" in marks or self._source.opening(tie.source.start) is not Opening.PARAGRAPH
        )
        for place in islice(writing.free_places(self._target, tie.target.start), _MOST_PROBES):
            is_bare = not writing.line_before(self._target, place)
            typed = None if is_bare and needs_marks else self._tie_if_typed(place)
            if typed and typed.source == tie.source:
                return place
        return None

    def _empty_cell(self, tie: Tie) -> int | None:
        if not tables.is_cell(self._source, tie.source.start):
            return None
        above = self._ties.of_target(tie.target.start - 1)
        done = above.source.stop if above else 0
        return tables.empty_cell(
            self._source, tie.source.start, done, self._target, tie.target.start
        )

    def _segment(self, tie: Tie, start: int, stop: int) -> Segment:
        source, target = self._sides(self._source.span(tie.source), (start, stop))
        texts = source.passage.text, target.passage.text
        return Segment(
            source.passage,
            target.passage,
            state_of(*texts, is_draft=False, languages=self.languages),
            fault=TOO_LONG if is_too_long(*texts) else "",
            codes=codes_of(source, target),
            number=self._number(tie),
            line=self._target.line_at(start),
        )

    def _sides(self, source: tuple[int, int], target: tuple[int, int]) -> tuple[Inline, Inline]:
        original = self._source.inline(*source)
        return original, self._target.inline(*target, original)

    def _spell(self, segment: Segment, before: str, text: str) -> str:
        spans = ((side.start, side.stop) for side in (segment.source, segment.target))
        return writing.spell(text, self._target, before, *self._sides(*spans))

    def _insertions(self, changes: list[tuple[Segment, str]]) -> list[Edit]:
        """Open segments of one gap go into the empty cells that await them, or else after those."""
        by_cell = defaultdict[int | None, list[tuple[Segment, str]]](list)
        for change in changes:
            by_cell[self._empty_cell(self._tie_of(change[0]))].append(change)
        return sorted(
            self._insertion(own)
            if cell is None
            else Edit(cell, cell, " ".join(self._cell_texts(own).values()))
            for cell, own in by_cell.items()
        )

    def _cell_texts(self, changes: Iterable[tuple[Segment, str]]) -> dict[int, str]:
        return {self._tie_of(s).source.start: self._spell(s, "|", text) for s, text in changes}

    def _insertion(self, changes: list[tuple[Segment, str]]) -> Edit:
        """One edit that writes open segments into one gap, each in a block like its source's."""
        first = changes[0][0]
        tie = self._tie_of(first)
        above = self._ties.of_target(tie.target.start - 1)
        done = above.source.stop if above else 0
        opens_block = not above or self._opens_block(done, tie)
        place = first.target.start
        if not first.target.exists and opens_block:
            place = writing.block_end(self._target, tie.target.start)
        text = "".join(self._pieces(changes, done, place))
        if not self.text[:place].lstrip(BOM):
            text = text.lstrip("\r\n")
        if not first.target.exists and not tie.target.start and len(self._target):
            text += line_end_of(self.text) * 2
        return Edit(place, place, text)

    def _pieces(self, changes: list[tuple[Segment, str]], done: int, place: int) -> Iterator[str]:
        line = writing.line_before(self._target, place)
        for index, (segment, text) in enumerate(changes):
            tie = self._tie_of(segment)
            if tie.source.start < done:  # it went in with its table
                continue
            if (table := tables.table_of(self._source, tie.source.start)) and table.start >= done:
                cells = self._cell_texts(changes[index : index + len(table)])
                yield line_end_of(self.text + self.source_text) * 2
                yield tables.with_cells(self._source, table, cells, self._target)
                done = table.stop
                continue
            if not index and segment.target.exists:
                lead = ""
            elif not done or self._opens_block(done, tie):
                lead = writing.block_start(self._source, tie.source.start, self._target)
            else:
                lead = writing.joint(line)
            line = (line + lead).rpartition("\n")[2]
            spelt = self._spell(segment, line, text)
            yield lead + spelt
            line, done = line + spelt, tie.source.stop

    def _opens_block(self, done: int, tie: Tie) -> bool:
        """Whether a block starts between source sentence `done` and this tie."""
        return bool(self._source.openings[done : tie.source.start + 1].any())
