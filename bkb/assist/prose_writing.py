"""Where and how new text goes into a Markdown or plain-text translation."""

import re
from collections.abc import Iterator

from bkb.formats.lines import BOM, LINE_END, line_end_of
from bkb.formats.prose import Prose
from bkb.formats.prose_blocks import Opening
from bkb.formats.prose_inline import Inline, guard_line_start, spell_markdown

_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t>]*(?:\r\n?|\n)")
_MARKS = r"[ \t>]*(?:(?:[-*+•]|\d{1,9}[.)]|#{1,6}|\[[ xX]\])[ \t]+)*"
_ONLY_MARKS = re.compile(_MARKS)
# The end of an empty line with no text below it, or of a line with nothing but a bullet.
_FREE_LINE = re.compile(rf"(?m)^(?:(?=\r?\n\r?\n|\r?\n\Z|\Z)|{_MARKS}(?<=\S )(?=\r?$))")
_UNDERLINE = re.compile(r"[^\r\n]*\r?\n[ \t>]*(=+|-+)[ \t]*\r?$", re.MULTILINE)
_HARD_BREAK = re.compile(r"(?:  +|\\)(?=[\r\n])")
_FULL_WIDTH_ENDS = tuple("。！？：」』）")
_LONGEST_MARKS = 200


def spell(text: str, prose: Prose, before: str, source: Inline, target: Inline) -> str:
    """Coded text as it is written into the translation, after the text `before` on its line."""
    text = LINE_END.sub(" ", text)
    if not prose.is_markdown:
        return text
    spelt = spell_markdown(text, source.spellings | target.spellings, source.passage.text)
    if before.lstrip().startswith("|"):
        return spelt.replace(r"\|", "|").replace("|", r"\|")
    return guard_line_start(spelt) if _ONLY_MARKS.fullmatch(before) else spelt


def line_before(prose: Prose, offset: int) -> str:
    start = max(prose.text.rfind("\n", 0, offset) + 1, prose.text.startswith(BOM))
    return prose.text[start:offset]


def gap_before(prose: Prose, sentence: int) -> tuple[int, int]:
    """The stretch between a sentence and the one before it. Either may be an end of the text."""
    start = int(prose.stops[sentence - 1]) if sentence else 0
    return start, int(prose.starts[sentence]) if sentence < len(prose) else len(prose.text)


def free_places(prose: Prose, sentence: int) -> Iterator[int]:
    """Offsets before a sentence where the translator has left room to type, the last first."""
    start, stop = gap_before(prose, sentence)
    is_last = sentence == len(prose)
    lines = [found.end() for found in _FREE_LINE.finditer(prose.text, start, stop)]
    yield from (offset for offset in reversed(lines) if is_last or offset < stop)
    if sentence and prose.text[start : start + 2].isspace() and prose.text[start] == " ":
        yield start + 1
    elif sentence and prose.text.endswith(_FULL_WIDTH_ENDS, 0, start):
        yield start


def joint(above: str) -> str:
    """What separates a sentence from the one that it follows in its block."""
    return "" if above.endswith(_FULL_WIDTH_ENDS) else " "


def block_start(source: Prose, sentence: int, target: Prose) -> str:
    """What starts a block like the one that a source sentence is in: line ends, then its marks."""
    while source.opening(sentence) is Opening.NONE:
        sentence -= 1
    start, stop = gap_before(source, sentence)
    gap, marks = source.text[start:stop], line_before(source, stop)[-_LONGEST_MARKS:]
    is_cell = source.opening(sentence) is Opening.CELL and not _BLANK_LINE.search(gap)
    if is_cell or (sentence and _HARD_BREAK.match(gap) and gap.count("\n") == 1):
        lead = gap
    else:
        underline = _UNDERLINE.match(source.text, stop)
        if source.opening(sentence) is Opening.HEADING and underline and "#" not in marks:
            marks += "# " if underline[1][0] == "=" else "## "
        lead = ("\n\n" if _BLANK_LINE.search(gap) or not sentence else "\n") + marks
    return LINE_END.sub(line_end_of(target.text + source.text), lead)


def block_end(target: Prose, sentence: int) -> int:
    """Where a new block goes before a target sentence: after any underline or code between."""
    start, stop = gap_before(target, sentence)
    if sentence < len(target):
        stop = max(start, stop - len(line_before(target, stop)))
    return start + len(target.text[start:stop].rstrip())
