"""A Markdown or plain-text document as sentences with exact positions, kept current by edits."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import regex

from bkb.formats.document import Edit
from bkb.formats.editing import check_document_size
from bkb.formats.files import blaming, encoding_of
from bkb.formats.prose_blocks import Opening, markdown_layout, plain_layout
from bkb.formats.prose_inline import Inline, has_words, read_inline, unwrapped
from bkb.kernels import Array
from bkb.text.languages import Language
from bkb.text.sentences import split_sentences

MARKDOWN_SUFFIXES = (".md", ".markdown")
PROSE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt")

_PREAMBLE = regex.compile(
    r"\ufeff?(?:(---|\+\+\+)\r?\n[\w-]+ ?[:=](?:.*+\n){1,200}?\1[ \t]*(?:\r?\n|\Z))?"
)
_FILLED_LINE = regex.compile(r"[^\s\ufeff](?:[^\r\n]*\S)?")
_FINISHED = regex.compile(r"(?r)[\p{Sentence_Terminal}…:：][\p{Pe}\p{Pf}\"'“*_\s]{0,9}\Z")


def is_prose(path: Path) -> bool:
    return path.suffix.lower() in PROSE_SUFFIXES


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def read_text(path: Path) -> str:
    with blaming(path):
        check_document_size(path.stat().st_size)
        return path.read_bytes().decode(encoding_of(path))


@dataclass(frozen=True, eq=False)
class Prose:
    """One version of a document. Sentences are known by their numbers."""

    text: str
    language: Language
    is_markdown: bool
    table: Array  # a row a sentence: start, stop and opening
    restarts: Array  # as in a Layout

    @classmethod
    def parse(cls, text: str, language: Language, *, is_markdown: bool) -> "Prose":
        empty = cls(text, language, is_markdown, np.empty((0, 3), int), np.empty(0, int))
        return empty._read(_body_start(text), len(text))

    @classmethod
    def load(cls, path: Path, language: Language) -> "Prose":
        return cls.parse(read_text(path), language, is_markdown=is_markdown(path))

    @classmethod
    def load_lines(cls, path: Path, language: Language) -> "Prose":
        """A file that holds a sentence on each line that is not blank."""
        text = read_text(path)
        rows = [(*line.span(), Opening.NONE) for line in _FILLED_LINE.finditer(text)]
        return cls(text, language, False, np.array(rows, int).reshape(-1, 3), np.empty(0, int))

    def __len__(self) -> int:
        return len(self.table)

    @property
    def starts(self) -> Array:
        return self.table[:, 0]

    @property
    def stops(self) -> Array:
        return self.table[:, 1]

    @property
    def openings(self) -> Array:
        return self.table[:, 2]

    def opening(self, sentence: int) -> Opening:
        return Opening(self.openings[sentence])

    def span(self, sentences: range) -> tuple[int, int]:
        return int(self.starts[sentences[0]]), int(self.stops[sentences[-1]])

    def wording(self, sentence: int) -> str:
        """The sentence on one line, with its markup."""
        start, stop, _ = self.table[sentence]
        return unwrapped(self.text[start:stop])

    def is_finished(self, sentence: int) -> bool:
        return bool(_FINISHED.search(self.wording(sentence)))

    def sentence_at(self, offset: int) -> int | None:
        """The sentence that a cursor is in or touches."""
        sentence = int(np.searchsorted(self.starts, offset, side="right")) - 1
        return sentence if sentence >= 0 and offset <= self.stops[sentence] else None

    def line_at(self, offset: int) -> int:
        return int(np.searchsorted(self._line_starts, offset, side="right"))

    def inline(self, start: int, stop: int, source: Inline | None = None) -> Inline:
        """Decode a stretch. A translation takes the numbers of its codes from its `source`."""
        return read_inline(self.text[start:stop], start, self.is_markdown, source)

    def after(self, edit: Edit) -> "Prose":
        """The next version. Only the blocks around the edit are read again, where that will do."""
        text = self.text[: edit.start] + edit.text + self.text[edit.stop :]
        edited, shift = replace(self, text=text), len(text) - len(self.text)
        start = _body_start(text)
        if start != _body_start(self.text) or edit.start < start:
            return edited._read(start, len(text))
        # An edit can join its block to a neighbour, so those are read too.
        before = self.restarts[: np.searchsorted(self.restarts, edit.start, side="right")]
        start = int(before[-2]) if len(before) > 1 else start
        following = self.restarts[np.searchsorted(self.restarts, edit.stop, side="right") :]
        if len(following) > 2:
            part = edited._read(start, following[2] + shift)
            if following[1] + shift in part.restarts:
                return self._spliced(part, start, following[1], shift)
        return self._spliced(edited._read(start, len(text)), start, len(self.text) + 1, shift)

    def split_at(self, offset: int) -> "Prose":
        """Make a sentence start at `offset`, if that is a word's start within one."""
        sentence = self.sentence_at(offset)
        if sentence is None or not self.starts[sentence] < offset < self.stops[sentence]:
            return self
        start, stop, opening = self.table[sentence]
        head = self.text[start:offset].rstrip()
        if len(head) == offset - start or not has_words(head):
            return self
        halves = np.array([(start, start + len(head), opening), (offset, stop, Opening.NONE)])
        rows = [self.table[:sentence], halves, self.table[sentence + 1 :]]
        return replace(self, table=np.concatenate(rows))

    @cached_property
    def _line_starts(self) -> Array:
        text = f"\n{self.text}".replace("\r\n", " \n").replace("\r", "\n")
        return np.flatnonzero(np.frombuffer(text.encode("ascii", "replace"), np.uint8) == ord("\n"))

    def _read(self, start: int, stop: int) -> "Prose":
        """This text with only the sentences of one stretch."""
        text = self.text[start:stop]
        layout = markdown_layout(text) if self.is_markdown else plain_layout(text)
        rows = []
        for opening, first, last in layout.blocks:
            block = unwrapped(text[first:last])
            for left, right in split_sentences(block, self.language):
                if has_words(block[left:right]):
                    rows.append((start + first + left, start + first + right, opening))
                    opening = Opening.NONE
        table = np.array(rows, int).reshape(-1, 3)
        return replace(self, table=table, restarts=np.array(layout.restarts, int) + start)

    def _spliced(self, part: "Prose", start: int, stop: int, shift: int) -> "Prose":
        """Take from `part` what stands between two offsets of this text, and move what follows."""
        table = [
            self.table[self.starts < start],
            part.table[part.starts < stop + shift],
            self.table[self.starts >= stop] + (shift, shift, 0),
        ]
        restarts = [
            self.restarts[self.restarts < start],
            part.restarts[part.restarts < stop + shift],
            self.restarts[self.restarts >= stop] + shift,
        ]
        return replace(part, table=np.concatenate(table), restarts=np.concatenate(restarts))


def _body_start(text: str) -> int:
    """The offset after any byte-order mark and front matter."""
    found = _PREAMBLE.match(text)
    return found.end() if found else 0
