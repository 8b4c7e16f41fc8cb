"""Trees without a parser: both sides' dependencies from the brackets of a biparse."""

from collections.abc import Sequence

from bkb.align.itg import Bracket
from bkb.align.itg_singletons import is_punctuation
from bkb.structure.sstc import ROOT, Sstc
from bkb.text.tokens import Kind, Token

# A head on each side.
_Heads = tuple[int, int]


def bracket_trees(
    root: Bracket, source: Sequence[Token], target: Sequence[Token], counts: Sequence[int]
) -> tuple[Sstc, Sstc]:
    """A bracket's head is its rarest linked word, by the `counts` of the source's tokens.

    The words of the bracket's other children, and its singletons, depend on that head.
    """
    heads = [ROOT] * len(source), [ROOT] * len(target)

    def rank(pair: _Heads) -> tuple[bool, bool, int, int]:
        token = source[pair[0]]
        return is_punctuation(token), token.kind is not Kind.WORD, counts[pair[0]], -pair[0]

    def find_heads(bracket: Bracket) -> _Heads:
        below = [find_heads(child) for child in bracket.children]
        top = min(below or [(word, bracket.target.start) for word in bracket.source], key=rank)
        for side, words in enumerate([bracket.source, bracket.target]):
            for word in words:
                if heads[side][word] == ROOT and word != top[side]:
                    heads[side][word] = top[side]
        return top

    find_heads(root)
    return Sstc.from_heads(source, heads[0]), Sstc.from_heads(target, heads[1])
