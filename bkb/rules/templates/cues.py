"""The patterns around a word that may decide its translation's ending: `to the X`, `X of`."""

from enum import IntEnum
from typing import NamedTuple

from bkb.kernels import Bytes, Ints, inner
from bkb.store.counts import EMPTY_PHRASE, extended
from bkb.store.vocabulary import BOUNDARY

ROWS = 1 << 15  # a cue is known by its hash, which is a row of the weights
MOST_CUES = 40

_MOST_GOVERNORS = 6


class Role(IntEnum):
    CONTENT = 0
    DETERMINER = 1
    GRAMMAR = 2  # prepositions, pronouns and auxiliaries: what endings often translate
    SIGN = 3


class Text(NamedTuple):
    """Source sentences by token, each between two boundaries."""

    words: Ints
    stems: Ints
    shapes: Ints  # a word of grammar itself; of a content word, only its ending
    roles: Bytes


@inner
def context_cues(text: Text, at: int, cues: Ints) -> int:
    """Fill in the cues of a content word, and return their number."""
    words, shapes = text.words, text.shapes
    first, last = _run(text, at, -1), _run(text, at, 1)
    own, is_head = shapes[at], at == last
    standing = 2 * is_head + (at == first)
    before, second, third = (
        at - 1,
        _step(text, at - 1, -1),
        _step(text, _step(text, at - 1, -1), -1),
    )
    after, beyond = at + 1, _step(text, at + 1, 1)
    governor = first - 1 - (text.roles[first - 1] == Role.DETERMINER)
    verb = governor
    while words[verb] != BOUNDARY and text.roles[verb] != Role.CONTENT:
        verb -= 1
    opening, closing = _clause_edge(text, at, -1), _clause_edge(text, at, 1)
    patterns = (
        _key(0, 0, 0),
        _key(words[at], 0, 0),
        _key(text.stems[at], 0, 0),
        _key(own, standing, 0),
        _key(words[before], 0, 0),
        _key(words[second], 0, 0),
        _key(words[after], 0, 0),
        _key(words[beyond], 0, 0),
        _key(words[at], words[before], 0),
        _key(words[at], words[after], 0),
        _key(own, shapes[before], 0),
        _key(own, shapes[before], shapes[second]),
        _key(extended(own, shapes[before]), shapes[second], shapes[third]),
        _key(own, shapes[after], 0),
        _key(own, shapes[after], shapes[beyond]),
        _key(own, shapes[before], shapes[after]),
        _key(standing, words[first], 0),
        _key(standing, words[first - 1], 0),
        _key(is_head, words[last + 1], 0),
        _key(is_head, words[governor], own),
        _key(is_head, words[governor], words[_step(text, governor, -1)]),
        _key(standing, shapes[governor], shapes[last + 1]),
        _key(is_head, text.stems[verb], shapes[governor]),
        _key(is_head, words[opening], 0),
        _key(is_head, shapes[opening], shapes[opening + 1]),
        _key(opening == at, words[closing + 1], words[opening - 1]),
    )
    for kind, pattern in enumerate(patterns):
        cues[kind] = extended(pattern, kind) % ROWS
    count = len(patterns)
    for place in range(at - 1, opening - 1, -1):
        rank = count - len(patterns)
        if text.roles[place] == Role.GRAMMAR and rank < _MOST_GOVERNORS:
            cues[count] = _key(words[place], min(rank, 2), -1) % ROWS
            count += 1
    return count


@inner
def stem_cues(text: Text, at: int, stem: int, kind: int, cues: Ints) -> int:
    """The same for the cues that also name the translation's stem, or its kind."""
    own = extended(text.shapes[at], text.roles[at + 1])
    patterns = (
        _key(stem, 0, 0),
        _key(stem, own, 0),
        _key(stem, text.words[at], 0),
        _key(stem, text.shapes[at - 1], 0),
        _key(kind, 0, 0),
        _key(kind, own, 0),
        _key(kind, text.shapes[at - 1], text.shapes[at]),
    )
    for index, pattern in enumerate(patterns):
        cues[index] = extended(pattern, -2 - index) % ROWS
    return len(patterns)


@inner
def _key(first: int, second: int, third: int) -> int:
    return extended(extended(extended(EMPTY_PHRASE, first), second), third)


@inner
def _step(text: Text, at: int, direction: int) -> int:
    return at if text.words[at] == BOUNDARY else at + direction


@inner
def _run(text: Text, at: int, direction: int) -> int:
    """The far end of the content words that stand together with this one."""
    while text.roles[at + direction] == Role.CONTENT:
        at += direction
    return at


@inner
def _clause_edge(text: Text, at: int, direction: int) -> int:
    while text.roles[at + direction] != Role.SIGN:
        at += direction
    return at
