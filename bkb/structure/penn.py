"""Compile a Penn Treebank bracketing to an SSTC."""

from itertools import groupby
from typing import Any

from bkb.errors import BkbError
from bkb.structure.sstc import NO_WORDS, ROOT, Node, Sstc
from bkb.text.languages import Language
from bkb.text.tokens import tokenize


def read_penn(bracketing: str, language: Language) -> Sstc:
    """Each phrase becomes a node with no words of its own, and each run of bare words a leaf."""
    from nltk import Tree

    try:
        tree = Tree.fromstring(bracketing, remove_empty_top_bracketing=True)
    except ValueError as error:
        raise BkbError(f"Cannot read {bracketing!r} as one tree. Balance its brackets.") from error
    nodes: list[Node] = []
    words: list[str] = []
    length = 0

    def add(phrase: Any, head: int) -> None:
        nonlocal length
        number = len(nodes)
        nodes.append(Node(NO_WORDS, head, phrase.label()))
        for are_words, parts in groupby(phrase, key=lambda part: isinstance(part, str)):
            if are_words:
                words.append(" ".join(parts))
                start, length = length, length + len(tokenize(words[-1], language))
                nodes.append(Node(frozenset(range(start, length)), number))
            else:
                for part in parts:
                    add(part, number)

    add(tree, ROOT)
    return Sstc(tokenize(" ".join(words), language), nodes)
