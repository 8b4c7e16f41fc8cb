"""Split a paragraph into sentences with exact offsets."""

from itertools import pairwise

import regex
import sentencex

from bkb.text import placeables
from bkb.text.codes import MARKER, Role, read_marker
from bkb.text.languages import Language

Span = tuple[int, int]

# No sentence ends inside these. Backticks hold code, in Markdown and by custom elsewhere.
_UNBREAKABLE = regex.compile(
    rf"`[^`]{{1,500}}`|\]\([^\s)]{{1,2000}}\)|{placeables.URL}|{placeables.PLACEHOLDER}"
)
_TAG = regex.compile(placeables.TAG)
_CLOSING = regex.compile(rf"[*_]{{1,3}}(?!\S)|</[\w:.\-]{{1,40}}>|(?P<code>{MARKER.pattern})")

# sentencex reads on past full-width stops after Latin text, and breaks inside 「はい。」と言った.
_FULL_WIDTH_STOP = regex.compile(r"[。！？]++(?![」』）])[”’]?")
_QUOTE_GOES_ON = regex.compile(r"(?<=[」』）])\p{Hiragana}")

# A stop after an initial or after the number of a list item.
_NO_END = regex.compile(r"(?<=(?:^|\s)\p{Lu}\.\s{1,9}|(?:^|\n) {0,9}\d{1,3}\.\s{1,9})")
# A stop inside a name such as MAJOR.MINOR, or inside emphasis that the sentence goes on from.
_RUNS_ON = regex.compile(r"(?<=[.?!][*_]{0,3})[!-~]|(?<=[*_])\s+\p{Ll}")
_ORDINAL = regex.compile(r"(?<=\s\d{1,2}\.\s)")
_DOTTED_ORDINAL_LANGUAGES = {"cs", "da", "de", "et", "fi", "hr", "hu", "nb", "sk", "sl", "tr"}


def split_sentences(text: str, language: Language) -> list[Span]:
    """The start and end of each sentence. Only white space lies outside them.

    A single line break ends no sentence, since paragraphs are often wrapped; a blank line does.
    """
    masked = _masked(text)
    ends = {
        found["end_index"] for found in sentencex.get_sentence_boundaries(language.code, masked)
    }
    ends.update(found.end() for found in _FULL_WIDTH_STOP.finditer(masked))
    cuts = {_cut(text, masked, end) for end in ends if _ends_sentence(masked, end, language)}
    cuts = {cut for cut in cuts if not _RUNS_ON.match(masked, cut)}
    spans = (_trimmed(text, *span) for span in pairwise(sorted({0, *cuts, len(text)})))
    return [(start, end) for start, end in spans if start < end]


def _masked(text: str) -> str:
    """A text of the same length with nothing that could be mistaken for the end of a sentence."""
    text = _UNBREAKABLE.sub(lambda found: "Xx".ljust(len(found[0]), "x"), text)
    return _TAG.sub(lambda found: " " * len(found[0]), text)


def _ends_sentence(masked: str, end: int, language: Language) -> bool:
    if language.code in _DOTTED_ORDINAL_LANGUAGES and _ORDINAL.match(masked, end):
        return False
    return not (_NO_END.match(masked, end) or _QUOTE_GOES_ON.match(masked, end))


def _cut(text: str, masked: str, end: int) -> int:
    """Where to cut near `end`, so that closing markup stays behind and opening markup goes on."""
    while end > 0 and masked[end - 1].isspace():
        end -= 1
    while found := _CLOSING.match(text, end):
        if found["code"] and read_marker(found["code"])[1] is not Role.CLOSING:
            break
        end = found.end()
    return end


def _trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
