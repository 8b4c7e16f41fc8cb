"""A small picture of the word links around a word of an example."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len

from bkb.bank import Hit, WordLink
from bkb.text.codes import printable
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import Token, tokenize
from bkb.translate.suggestion import Span

_SVG = "http://www.w3.org/2000/svg"
_FONT = {"font-family": "monospace", "font-size": "11", "text-anchor": "middle"}
_MOST_CELLS = 58  # in a row; a hover is about 500 pixels wide
_CELL = 7  # pixels
_BASELINES = 11, 48
_LINK_ENDS = 16, 36
_HEIGHT = 53
_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}
# A picture in a hover cannot take the theme's colours. These show on light and on dark.
_PLAIN, _MARKED = "#858585", "#2f8fe8"


def link_picture(hit: Hit, links: Sequence[WordLink], languages: LanguagePair) -> str:
    """SVG with the source above and the target below."""
    texts, marks = (hit.example.source, hit.example.target), (hit.source, hit.target)
    rows = [
        _window(tokenize(text, language), spans, language)
        for text, language, spans in zip(texts, languages, marks, strict=True)
    ]
    width = _CELL * max(sum(map(_cells, row)) for row in rows)
    middles = [_middles(row, width) for row in rows]
    svg = Element("svg", _FONT, xmlns=_SVG, width=str(width), height=str(_HEIGHT))
    for row, middle, spans, y in zip(rows, middles, marks, _BASELINES, strict=True):
        for token in row:
            colour = _MARKED if _is_in(token.start, spans) else _PLAIN
            label = SubElement(svg, "text", x=middle[token.start], y=str(y), fill=colour)
            label.text = printable(token.text)
    for (source, _), (target, _), _ in links:
        if source in middles[0] and target in middles[1]:
            is_marked = _is_in(source, hit.source) and _is_in(target, hit.target)
            path = f"M{middles[0][source]} {_LINK_ENDS[0]}L{middles[1][target]} {_LINK_ENDS[1]}"
            SubElement(svg, "path", d=path, stroke=_MARKED if is_marked else _PLAIN)
    return tostring(svg, encoding="unicode")


def _cells(token: Token) -> int:
    return cell_len(printable(token.text)) + 1


def _is_in(offset: int, spans: Sequence[Span]) -> bool:
    return any(start <= offset < stop for start, stop in spans)


def _window(tokens: list[Token], spans: Sequence[Span], language: Language) -> list[Token]:
    """As many tokens around the marked ones as fit, from left to right."""
    centre = next((n for n, token in enumerate(tokens) if _is_in(token.start, spans)), 0)
    kept, cells = [], 0
    for number in sorted(range(len(tokens)), key=lambda n: abs(n - centre)):
        if (cells := cells + _cells(tokens[number])) > _MOST_CELLS:
            break
        kept.append(number)
    return [tokens[n] for n in sorted(kept, reverse=language.script in _RIGHT_TO_LEFT)]


def _middles(row: Sequence[Token], width: int) -> dict[int, str]:
    """Where each token stands in a centred row, by its offset."""
    left = (width - _CELL * sum(map(_cells, row))) / 2
    middles = {}
    for token in row:
        middles[token.start] = f"{left + _CELL * _cells(token) / 2:g}"
        left += _CELL * _cells(token)
    return middles
