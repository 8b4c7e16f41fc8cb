"""A synchronous SSTC as text, in the notation of its authors, and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from bkb.structure.sstc import ROOT, Sstc, Words, intervals, runs
from bkb.structure.synchronous import Correspondence, SynchronousSstc
from bkb.text.codes import printable


def as_text(trees: SynchronousSstc) -> str:
    """Both strings with their trees, and the indexes."""
    sections = {
        "Source": [_numbered(trees.source), *_outline(trees.source, ROOT)],
        "Target": [_numbered(trees.target), *_outline(trees.target, ROOT)],
        "Index Stree": _index(trees, trees.stree_index()),
        "Index Snode": _index(trees, trees.snode_index()),
    }
    return "\n\n".join(
        "\n  ".join([title, *map(printable, lines)]) for title, lines in sections.items()
    )


def as_json(trees: SynchronousSstc) -> dict[str, Any]:
    """Intervals count tokens, and the tokens give their offsets in the text."""

    def pairs(index: Sequence[Correspondence]) -> list[dict[str, Any]]:
        return [{"source": _spans(source), "target": _spans(target)} for source, target in index]

    return {
        "source": _tree_json(trees.source),
        "target": _tree_json(trees.target),
        "links": [[source, target, round(sure, 2)] for source, target, sure in trees.links],
        "stree_index": pairs(trees.stree_index()),
        "snode_index": pairs(trees.snode_index()),
        "phrases": pairs(trees.phrases()),
    }


def node_name(tree: Sstc, number: int) -> str:
    """Such as `picks … up[VERB]`, or `NP` for a node with no words."""
    snode, _, category, _ = tree.nodes[number]
    words = tree.text(snode)
    return f"{words}[{category}]" if words and category else words or category


def node_intervals(tree: Sstc, number: int) -> str:
    """(SNODE/STREE)"""
    return f"({intervals(tree.nodes[number].snode)}/{intervals(tree.strees[number])})"


def _numbered(tree: Sstc) -> str:
    return "0" + "".join(f" {token.text} {end}" for end, token in enumerate(tree.tokens, 1))


def _outline(tree: Sstc, head: int, indent: str = "") -> Iterator[str]:
    children = sorted(tree.children[head], key=lambda child: min(tree.strees[child], default=0))
    for child in children:
        branch, rail = ("└─ ", "   ") if child == children[-1] else ("├─ ", "│  ")
        if head == ROOT:
            branch = rail = ""
        yield f"{indent}{branch}{node_name(tree, child)} {node_intervals(tree, child)}"
        yield from _outline(tree, child, indent + rail)


def _index(trees: SynchronousSstc, index: Sequence[Correspondence]) -> list[str]:
    numbers = [f"({intervals(source)}, {intervals(target)})" for source, target in index]
    width = max(map(len, numbers), default=0)
    return [
        f"{number:{width}}  {trees.source.text(source) or 'Ø'} ↔ {trees.target.text(target) or 'Ø'}"
        for number, (source, target) in zip(numbers, index, strict=True)
    ]


def _tree_json(tree: Sstc) -> dict[str, Any]:
    tokens = [{"text": t.text, "start": t.start, "end": t.end} for t in tree.tokens]
    nodes = [
        {
            "text": tree.text(node.snode),
            "snode": _spans(node.snode),
            "stree": _spans(stree),
            "head": None if node.head == ROOT else node.head,
            "category": node.category,
            "relation": node.relation,
        }
        for node, stree in zip(tree.nodes, tree.strees, strict=True)
    ]
    return {"tokens": tokens, "nodes": nodes}


def _spans(words: Words) -> list[list[int]]:
    return [[run.start, run.stop] for run in runs(words)]
