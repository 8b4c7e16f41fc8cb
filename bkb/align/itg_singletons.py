"""Give the words that a biparse left single to the brackets beside them."""

from collections.abc import Sequence
from typing import NamedTuple

from bkb.align.itg import Bracket
from bkb.text.languages import Language, LanguagePair
from bkb.text.tokens import Kind, Token

# Languages whose function words follow what they belong to: postpositions, particles and endings.
_POSTPOSITIONAL = frozenset(
    {"ja", "ko", "zh", "tr", "az", "kk", "ky", "uz", "mn", "hu", "fi", "et", "eu", "ka", "my", "am"}
    | {"hi", "ur", "bn", "mr", "gu", "pa", "ne", "si", "ta", "te", "kn", "ml"}
)


class _Side(NamedTuple):
    tokens: Sequence[Token]
    leftward: bool


def attaches_left(language: Language) -> bool:
    """Whether a word with no translation more likely belongs to the word before than after."""
    return language.code in _POSTPOSITIONAL


def is_punctuation(token: Token) -> bool:
    return token.kind is Kind.SIGN or token.kind.is_tag


def attach_singletons(
    root: Bracket, source: Sequence[Token], target: Sequence[Token], languages: LanguagePair
) -> Bracket:
    """Cover both sentences, pushing singletons down to the couple that their language favours.

    Only lone ones move: a run of them is more often text whose links were missed. Punctuation
    neither moves nor takes a singleton.
    """
    ours = _Side(source, attaches_left(languages.source))
    theirs = _Side(target, attaches_left(languages.target))

    def widen(bracket: Bracket, source: range, target: range) -> Bracket:
        children = bracket.children
        if not children:
            is_alone = (bracket.source, bracket.target) == (source, target)
            return bracket if is_alone else Bracket(source, target, (bracket,))
        order = -1 if bracket.inverted else 1
        sources = _stretch([child.source for child in children], source, ours)
        targets = _stretch([child.target for child in children[::order]], target, theirs)
        widened = map(widen, children, sources, targets[::order])
        return Bracket(source, target, tuple(widened), bracket.inverted)

    return widen(root, range(len(source)), range(len(target)))


def _stretch(parts: Sequence[range], whole: range, side: _Side) -> list[range]:
    """Stretch each part over a singleton after it, or else over one before it."""
    if side.leftward:
        limits = [*(part.start for part in parts[1:]), whole.stop]
        return [
            range(part.start, part.stop + _takes_one(side.tokens[part.stop - 1 : limit]))
            for part, limit in zip(parts, limits, strict=True)
        ]
    limits = [whole.start, *(part.stop for part in parts[:-1])]
    return [
        range(part.start - _takes_one(side.tokens[limit : part.start + 1][::-1]), part.stop)
        for part, limit in zip(parts, limits, strict=True)
    ]


def _takes_one(tokens: Sequence[Token]) -> bool:
    """Whether a linked word is followed by exactly one singleton, given the tokens from it on."""
    if len(tokens) == 1 or is_punctuation(tokens[0]) or is_punctuation(tokens[1]):
        return False
    return len(tokens) == 2 or is_punctuation(tokens[2])
