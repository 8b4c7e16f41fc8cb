"""A synchronous SSTC as SVG: the two strings face each other, each with its tree behind it."""

from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from rich.cells import cell_len

from bkb.structure.notation import node_intervals, node_name
from bkb.structure.sstc import ROOT, Sstc
from bkb.structure.synchronous import SynchronousSstc
from bkb.text.codes import printable

_FONT_SIZE = 12
_CELL = 7.5  # the width of a character, with a little to spare
_PADDING = 12
_LEVEL = 52
_BETWEEN_STRINGS = 70
_LINK_COLOUR = "#2f81f7"
_FAINT = 0.3

_Point = tuple[float, float]


class _Layout(NamedTuple):
    words: list[_Point]
    nodes: list[_Point]
    width: float


def as_svg(trees: SynchronousSstc) -> str:
    """A picture that loads nothing, and takes its text colour from the page that shows it."""
    source_line = _LEVEL * (_height(trees.source) + 0.5)
    target_line = source_line + _BETWEEN_STRINGS
    source = _lay_out(trees.source, source_line, -_LEVEL)
    target = _lay_out(trees.target, target_line, _LEVEL)
    width = max(source.width, target.width)
    height = target_line + _LEVEL * (_height(trees.target) + 0.5)
    svg = Element(
        "svg",
        {"font-family": "monospace", "font-size": str(_FONT_SIZE), "text-anchor": "middle"},
        xmlns="http://www.w3.org/2000/svg",
        width=f"{width:g}",
        height=f"{height:g}",
        viewBox=f"0 0 {width:g} {height:g}",
        fill="currentColor",
    )
    _draw_tree(svg, "source", trees.source, source)
    _draw_tree(svg, "target", trees.target, target)
    for link in trees.links:
        ends = source.words[link.source], target.words[link.target]
        _line(svg, *ends, link.confidence).set("stroke", _LINK_COLOUR)
    return tostring(svg, encoding="unicode")


def _depths(tree: Sstc) -> dict[int, int]:
    depths = {ROOT: -1}
    for number in tree.top_down:
        depths[number] = depths[tree.nodes[number].head] + 1
    return depths


def _height(tree: Sstc) -> int:
    return max(_depths(tree).values()) + 1


def _lay_out(tree: Sstc, line: float, step: float) -> _Layout:
    """A node stands over its first word, in a column wide enough for both."""
    cells = [cell_len(printable(token.text)) for token in tree.tokens]
    for number, node in enumerate(tree.nodes):
        if node.snode:
            labels = printable(node_name(tree, number)), node_intervals(tree, number)
            cells[min(node.snode)] = max(map(cell_len, labels))
    edges = list(accumulate((cell * _CELL + _PADDING for cell in cells), initial=0.0))
    middles = list(map(fmean, pairwise(edges)))
    depths, height = _depths(tree), _height(tree)
    nodes = []
    for number, node in enumerate(tree.nodes):
        under = sorted(node.snode)[:1] or tree.strees[number]
        middle = fmean([middles[word] for word in under] or [0])
        nodes.append((middle, line + step * (height - depths[number])))
    return _Layout([(middle, line) for middle in middles], nodes, edges[-1])


def _draw_tree(svg: Element, side: str, tree: Sstc, layout: _Layout) -> None:
    for word, (token, point) in enumerate(zip(tree.tokens, layout.words, strict=True)):
        marks = {"font-weight": "bold", "data-side": side, "data-word": str(word)}
        _text(svg, point, token.text).attrib.update(marks)
    for number, (node, (x, y)) in enumerate(zip(tree.nodes, layout.nodes, strict=True)):
        _text(svg, (x, y - _FONT_SIZE / 2), node_name(tree, number))
        _text(svg, (x, y + _FONT_SIZE / 2), node_intervals(tree, number)).set("opacity", "0.7")
        if node.head != ROOT:
            _line(svg, (x, y), layout.nodes[node.head], 1)
        for word in sorted(node.snode):
            _line(svg, (x, y), layout.words[word], _FAINT).set("stroke-dasharray", "2 3")


def _text(svg: Element, point: _Point, text: str) -> Element:
    element = SubElement(svg, "text", x=f"{point[0]:g}", y=f"{point[1]:g}", dy="0.35em")
    element.text = printable(text)
    return element


def _line(svg: Element, one: _Point, other: _Point, opacity: float) -> Element:
    """A line that stops short of the labels at its ends."""
    (x1, y1), (x2, y2) = sorted([one, other], key=lambda point: point[1])
    clear = _FONT_SIZE + 2
    values = {"x1": x1, "y1": y1 + clear, "x2": x2, "y2": y2 - clear, "opacity": opacity}
    numbers = {name: f"{value:g}" for name, value in values.items()}
    return SubElement(svg, "line", numbers, stroke="currentColor")
