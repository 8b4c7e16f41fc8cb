"""Small pairs with links and heads written out."""

from bkb.align.links import Link
from bkb.structure.analysis import LinkedPair
from bkb.structure.sstc import Sstc, intervals
from bkb.text.languages import parse_pair
from bkb.text.tokens import tokenize


def linked_pair(code, source, target, links):
    """English and the language `code`, with links such as "0-0 1-2"."""
    languages = parse_pair("en", code)
    tokens = map(tokenize, (source, target), languages)
    return LinkedPair(languages, *tokens, [Link(*map(int, x.split("-"))) for x in links.split()])


def tree(tokens, heads):
    return Sstc.from_heads(tokens, map(int, heads.split()))


def written(index):
    return {f"{intervals(source)}, {intervals(target)}" for source, target in index}


def worded(trees, index):
    return {(trees.source.text(source), trees.target.text(target)) for source, target in index}
