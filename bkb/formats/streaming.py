"""Reading a file of any size entry by entry."""

import re
from collections.abc import Callable, Iterable, Iterator
from io import TextIOBase
from typing import Any

from bkb.errors import BkbError
from bkb.formats.fitness import COPIED, MERGE_CONFLICT, NOT_EQUIVALENT, REASONS
from bkb.formats.limits import DOCUMENT_LIMIT, MAX_DOCUMENT_CHARACTERS
from bkb.formats.lines import count_line_ends
from bkb.formats.locales import direction, oriented
from bkb.formats.segments import Segment, State
from bkb.formats.syntax import HEAD_ENTRIES, Syntax
from bkb.formats.units import Declared, Notice, Reading, Skipped, Unit
from bkb.text.languages import LanguagePair

BREAKS_OFF = "The file breaks off after this unit. Export it again."
HEAD_CHARACTERS = 1 << 16
_CHUNK_CHARACTERS = 1 << 20
_CONFLICT_START = "<<<<<<< "
_CONFLICT_MARK = re.compile(
    r"^(?:<{7} [^\t\r\n]*+|={7}|(>{7}) [^\t\r\n]*+)(?![^\r\n])", re.MULTILINE
)


def read_segments(
    file: TextIOBase, syntax_for: Callable[[str], Syntax[Any]], wanted: LanguagePair
) -> Reading:
    """The units of a format that has a Syntax, by the same reading that an editor gets."""
    syntax = syntax_for(file.read(_CHUNK_CHARACTERS))
    file.seek(0)
    scope = syntax.first_scope()
    declared, text, line = Declared(), "", 1
    way = direction(declared, wanted)
    for text, line, is_conflicted in stream_entries(file, syntax.split, syntax.reach):
        _, segments, _, scope = syntax.read(text, scope)
        if segments and syntax.languages(scope) is not declared:
            declared = syntax.languages(scope)
            way = direction(declared, wanted)
        for segment in segments:
            own_line = line + count_line_ends(text[: segment.source.start])
            if way and (reason := MERGE_CONFLICT if is_conflicted else _flaw(segment, syntax)):
                yield Skipped(own_line, reason)
            else:
                source, target = segment.source.text, segment.target.text
                unit = Unit(source, target, own_line, segment.context, segment.date, segment.codes)
                yield oriented(unit, declared, way)
    if text and not syntax.can_end_with(text):
        yield Notice(line, BREAKS_OFF)


def read_languages(file: TextIOBase, syntax_for: Callable[[str], Syntax[Any]]) -> Declared:
    """The languages that the head of a file gives, in a format that has a Syntax."""
    head = file.read(HEAD_CHARACTERS)
    syntax = syntax_for(head)
    scope = syntax.first_scope()
    if syntax.languages(scope) == Declared():
        for entry in syntax.read_all(syntax.split(head)[:HEAD_ENTRIES], scope):
            if syntax.languages(entry.next_scope) != Declared():
                return syntax.languages(entry.next_scope)
    return syntax.languages(scope)


def stream_entries(
    file: TextIOBase, split: Callable[[str], list[str]], reach: int = 1
) -> Iterator[tuple[str, int, bool]]:
    """Each entry's text, its first line, and whether any of it lies in a merge conflict."""
    line, is_inside = 1, False
    for text in _entry_texts(file, split, reach):
        is_conflicted = False
        if is_inside or _CONFLICT_START in text:
            is_conflicted, is_inside = _follow_conflict(text, is_inside)
        yield text, line, is_conflicted
        line += count_line_ends(text)


def _entry_texts(file: TextIOBase, split: Callable[[str], list[str]], reach: int) -> Iterable[str]:
    unsure = ""  # the last entries of a chunk may be cut short
    while chunk := file.read(max(_CHUNK_CHARACTERS, len(unsure))):
        texts = split(unsure + chunk)
        unsure = "".join(texts[-reach - 1 :])
        yield from texts[: -reach - 1]
        if len(unsure) > MAX_DOCUMENT_CHARACTERS:
            raise BkbError(
                f"one of its units is over {DOCUMENT_LIMIT} long. Export the file again."
            )
    yield from split(unsure)


def _follow_conflict(text: str, is_inside: bool) -> tuple[bool, bool]:
    """Whether some of the text is inside a conflict, and whether its end is."""
    is_conflicted, done = False, 0
    for mark in _CONFLICT_MARK.finditer(text):
        is_conflicted |= is_inside and bool(text[done : mark.start()].strip())
        is_inside, done = (
            mark[0].startswith(_CONFLICT_START) or (is_inside and not mark[1]),
            mark.end(),
        )
    return is_conflicted or (is_inside and bool(text[done:].strip())), is_inside


def _flaw(segment: Segment, syntax: Syntax[Any]) -> str | None:
    if segment.fault:
        return segment.fault
    if segment.state is State.TRANSLATED:
        return None if segment.is_equivalent else NOT_EQUIVALENT
    if segment.state is State.OPEN and not segment.target.exists:
        return syntax.no_target
    is_copy = segment.state is State.DRAFT and segment.source.text == segment.target.text
    return COPIED if is_copy else REASONS[segment.state]
