"""What lies inside a sentence of prose: wrapped lines, and Markdown's emphasis, links and code.

Markup is read by its look and not by CommonMark's full rules, since a sentence may be half typed,
or hold only one end of an emphasis.
"""

import json
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

import regex

from bkb.formats.inline import Code
from bkb.formats.segments import Passage, build_passage
from bkb.text import placeables
from bkb.text.codes import MARKER, MAX_CODES, Role, marker
from bkb.text.tokens import is_unspaced


class _Markup(NamedTuple):
    """One piece of markup: an end that stands alone, or an opening and a closing end."""

    spellings: tuple[str, ...]
    starts: tuple[int, ...]

    @property
    def family(self) -> str:
        first = self.spellings[0]
        return first[0] if first[0] in "`<]" else first.replace("_", "*")


class Inline(NamedTuple):
    passage: Passage
    spellings: dict[str, str]  # of the markers in the passage
    markup: list[_Markup]


_JOINT = regex.compile(r"(?<![ \t])[ \t]*+(?:\r\n|\r|\n)[ \t>]*+")
_CODE = r"(?<!`)(?P<ticks>`{1,9}+)(?s:.{1,1000}?)(?<!`)(?P=ticks)(?!`)|<[a-z]{2,9}:[^\s<>]{1,2000}>"
_LINK_END = r"\](?:\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)|\[[^\[\]]{0,200}\])"
_ESCAPED = r"\\[!-/:-@\[-`{-~]"
_PIECE = regex.compile(
    rf"(?P<escaped>{_ESCAPED})|(?P<code>{_CODE})|(?P<link_end>{_LINK_END})|{placeables.TAG}"
    rf"|{placeables.URL}|(?P<bracket>!?\[|\])|(?P<emphasis>\*++|_++|~~)"
)
_NOT_WORDS = regex.compile(rf"{_CODE}|{_LINK_END}|{placeables.TAG}|{placeables.URL}|&\w{{1,9}};")
_LETTER = regex.compile(r"\p{L}")

_WOULD_BE_MARKUP = regex.compile(
    rf"(?P<tag>{placeables.TAG}|{placeables.URL})|`|\\(?=[^\w\s]|_|$)|(?<=\])[(\[]|<(?=[A-Za-z/!?])"
    r"|(?<!\s)\*|\*(?!\s)|(?<![^\W_])_|_(?![^\W_])|~(?=~)"
)
_WOULD_OPEN_A_BLOCK = regex.compile(r"^(?:\d{1,9}\K[.)](?=\s|$)|[-+=](?=[-=\s]|$)|[#>])")


def unwrapped(raw: str) -> str:
    """A text of the same length, with spaces for the joints between its lines."""
    return _JOINT.sub(lambda joint: " " * len(joint[0]), raw)


def on_one_line(raw: str) -> str:
    return _JOINT.sub(lambda joint: _joint_text(raw, *joint.span()), raw)


def has_words(raw: str) -> bool:
    """Whether there is anything to translate."""
    return bool(_LETTER.search(_NOT_WORDS.sub("", raw)))


def read_inline(raw: str, start: int, is_markdown: bool, source: Inline | None) -> Inline:
    """Decode `raw`, which stands at `start` in its document."""
    pieces = list(_PIECE.finditer(raw)) if is_markdown else []
    markup = sorted(_markup(raw, pieces), key=lambda found: found.starts)[: MAX_CODES // 2]
    swaps = {joint.span(): _joint_text(raw, *joint.span()) for joint in _JOINT.finditer(raw)}
    swaps |= {piece.span(): piece[0][1] for piece in pieces if piece["escaped"]}
    spellings = {}
    for found, markers in zip(markup, _markers(markup, source), strict=True):
        for spelling, first, code in zip(found.spellings, found.starts, markers, strict=False):
            swaps[first, first + len(spelling)] = code
            spellings[code] = on_one_line(spelling)
    return Inline(build_passage(raw, 0, len(raw), _apart(swaps)).moved(start), spellings, markup)


def codes_of(source: Inline, target: Inline) -> str:
    """What the markers of a pair stand for, as `Unit.codes`."""
    sides = [
        {character: Code(spelling, "") for character, spelling in side.spellings.items()}
        for side in (source, target)
    ]
    return json.dumps(sides, ensure_ascii=False) if any(sides) else ""


def spell_markdown(text: str, spellings: Mapping[str, str], source: str) -> str:
    """Write markers as their markup, and keep everything else from becoming markup.

    HTML tags pass only if the `source` has them.
    """

    def escape(found: regex.Match[str]) -> str:
        is_wanted = found["tag"] and (found[0] in source or not found[0].startswith("<"))
        return found[0] if is_wanted else "\\" + found[0]

    escaped = _WOULD_BE_MARKUP.sub(escape, text)
    return MARKER.sub(lambda code: spellings.get(code[0], ""), escaped)


def guard_line_start(spelt: str) -> str:
    """Keep text at the start of a block from turning it into a list, a heading or a quotation."""
    return _WOULD_OPEN_A_BLOCK.sub(r"\\\g<0>", spelt)


def _markup(raw: str, pieces: list[regex.Match[str]]) -> Iterator[_Markup]:
    opened: dict[str, list[regex.Match[str]]] = {}
    for piece in pieces:
        if piece["code"]:
            yield _joined(piece)
        elif piece["bracket"] and piece[0] != "]":
            opened.setdefault("[", []).append(piece)
        elif piece["bracket"] or piece["link_end"]:
            opener = [opened["["].pop()] if opened.get("[") else []
            if piece["link_end"]:
                yield _joined(*opener, piece)
        elif piece["emphasis"]:
            yield from _emphasis(raw, piece, opened.setdefault(piece[0], []))
    for unclosed in opened.values():
        yield from (_joined(piece) for piece in unclosed if not _is_in_word(raw, piece))


def _emphasis(
    raw: str, piece: regex.Match[str], opened: list[regex.Match[str]]
) -> Iterator[_Markup]:
    if piece[0][0] == "_" and _is_in_word(raw, piece):
        return
    can_close = bool(raw[piece.start() - 1 : piece.start()].strip())
    if can_close and opened:
        yield _joined(opened.pop(), piece)
    elif not raw[piece.end() : piece.end() + 1].isspace():
        opened.append(piece)
    elif can_close:
        yield _joined(piece)


def _is_in_word(raw: str, piece: regex.Match[str]) -> bool:
    around = raw[piece.start() - 1 : piece.start()] + raw[piece.end() : piece.end() + 1]
    return len(around) == 2 and around.isalnum() and not is_unspaced(around)


def _joined(*ends: regex.Match[str]) -> _Markup:
    return _Markup(tuple(end[0] for end in ends), tuple(end.start() for end in ends))


def _markers(markup: list[_Markup], source: Inline | None) -> list[tuple[str, ...]]:
    """Each piece gets the markers of the source's that is spelt alike, or else is of its kind."""
    originals = source.markup if source else []
    numbers: dict[int, int] = {}
    for likeness in attrgetter("spellings"), attrgetter("family"):
        free: dict[object, list[int]] = {}
        for number in sorted(set(range(len(originals))) - set(numbers.values()), reverse=True):
            free.setdefault(likeness(originals[number]), []).append(number)
        for index, found in enumerate(markup):
            waiting = free.get(likeness(found))
            if index not in numbers and waiting and _fits(found, originals[waiting[-1]]):
                numbers[index] = waiting.pop()
    added = iter(range(len(originals), MAX_CODES))
    return [
        _markers_of(numbers[index], originals[numbers[index]])
        if index in numbers
        else _markers_of(next(added), found)
        for index, found in enumerate(markup)
    ]


def _fits(found: _Markup, original: _Markup) -> bool:
    """A lone end may be the first of a pair that is still being typed."""
    return len(found.starts) <= len(original.starts)


def _markers_of(number: int, found: _Markup) -> tuple[str, ...]:
    roles = (Role.STANDALONE,) if len(found.starts) == 1 else (Role.OPENING, Role.CLOSING)
    return tuple(marker(number, role) for role in roles)


def _joint_text(raw: str, start: int, stop: int) -> str:
    sides = raw[start - 1 : start], raw[stop : stop + 1]
    return "" if all(is_unspaced(side) or side in "。、，：；！？" for side in sides) else " "


def _apart(swaps: dict[tuple[int, int], str]) -> Iterator[tuple[int, int, str]]:
    """The swaps in order, less any joint that lies inside a code."""
    done = 0
    for (first, last), meaning in sorted(swaps.items()):
        if first >= done:
            yield first, last, meaning
            done = last
