"""Words of the examples that stand as a word of the segment does, and what they were linked to."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from bkb.kernels import Array, Bytes, Ints, inner
from bkb.rules.endings import Role
from bkb.search.lexicon import backward
from bkb.store.corpus import View
from bkb.store.side import UNLINKED
from bkb.store.suffixes import Range, narrow
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD
from bkb.text.tokens import Kind

_REACH = 4  # tokens before a word, from which precedents are looked up
_MOST_READ = 48  # occurrences of one phrase
_ENOUGH = 8  # occurrences, for a longer phrase to be read in place of its start
_LOOKUPS = _REACH + 4


class Cue(IntEnum):
    """What is noted of a word and its surroundings, to be compared with another's."""

    WORD = 0
    STEM = 1
    PREVIOUS = 2
    SECOND_PREVIOUS = 3
    NEXT = 4
    PREVIOUS_ROLE = 5
    NEXT_ROLE = 6
    GOVERNOR = 7  # the nearest word of grammar before it
    SECOND_GOVERNOR = 8
    OPENING = 9  # the sentence's first token
    ENDING = 10  # the caller's to fill in


PRECEDENT = np.dtype(
    [
        ("token", np.int32),  # in the segment
        ("place", np.int32),  # on the source side
        ("first", np.int32),  # the places of its translation, on the target side
        ("last", np.int32),
        ("is_own", np.bool_),  # whether that is a word or two, which translate nothing else
        ("backward", np.float32),  # P(source word | the last of them), for the token's own kin
        ("shared", np.float32, len(Cue)),  # 1 for each cue that is the same
    ]
)


class Search(NamedTuple):
    corpus: View
    roles: Bytes
    words: Ints  # the segment's, between two boundaries
    stems: Ints
    found: Array
    cues: Ints  # of the segment's word, and of the example's


def precedents(corpus: View, roles: Bytes, words: Ints, stems: Ints, kin: Ints) -> Array:
    """By token. `kin` has a row (token, word) for each inflection of each token that is wanted."""
    found = np.empty(_MOST_READ * (len(kin) + _LOOKUPS * len(words)), PRECEDENT)
    words = np.concatenate([[BOUNDARY], words, [BOUNDARY]], dtype=np.int32)
    search = Search(corpus, roles, words, stems, found, np.zeros((2, len(Cue)), np.int32))
    return found[: _gather(search, kin)]


@inner
def _gather(search: Search, kin: Ints) -> int:
    side, count = search.corpus.source, 0
    for row in range(len(kin)):
        token = kin[row, 0]
        at = token + 1
        if row == 0 or kin[row - 1, 0] != token:
            _note(search.words, at, search.roles, search.cues[0])
            search.cues[0, Cue.STEM.value] = search.stems[token]
            for start in range(max(at - _REACH, 0), at):
                count = _read(search, token, _phrase(search, start, at), at - start, count)
            if at > _REACH:
                count = _read(search, token, _phrase(search, 0, at), at, count)
            count = _read(search, token, _phrase(search, at, len(search.words)), 0, count)
            count = _read(search, token, _phrase(search, at + 1, at + 2), -1, count)
        found = narrow(side.words, side.suffixes, (0, len(side.suffixes)), 0, kin[row, 1])
        count = _read(search, token, found, 0, count)
    return count


@inner
def _phrase(search: Search, start: int, end: int) -> Range:
    """The occurrences of as much of a phrase of the segment as has enough of them."""
    side = search.corpus.source
    found = (0, len(side.suffixes))
    for at in range(start, end):
        fewer = narrow(side.words, side.suffixes, found, at - start, search.words[at])
        if at > start and fewer[1] - fewer[0] < _ENOUGH:
            break
        found = fewer
    return found


@inner
def _read(search: Search, token: int, found: Range, offset: int, count: int) -> int:
    source, target = search.corpus.source, search.corpus.target
    for index in range(found[0], found[1], (found[1] - found[0]) // _MOST_READ + 1):
        place = source.suffixes[index] + offset
        if not 0 < place < len(source.words) or source.low[place] == UNLINKED:
            continue
        word, example = source.words[place], source.owners[place]
        if word < FIRST_WORD or search.roles[word] != Role.CONTENT or search.corpus.hidden[example]:
            continue
        new, cues = search.found[count], search.cues
        new["token"], new["place"] = token, place
        new["first"] = target.starts[example] + source.low[place]
        new["last"] = target.starts[example] + source.high[place]
        _note(source.words, place, search.roles, cues[1])
        cues[1, Cue.STEM.value] = source.stem_of[word]
        for cue in range(cues.shape[1]):
            new["shared"][cue] = cues[0, cue] == cues[1, cue]
        new["is_own"] = new["shared"][Cue.STEM.value] and _is_own(search, new)
        if new["is_own"]:
            new["backward"] = backward(search.corpus, word, target.words[new["last"]])
        count += 1
    return count


@inner
def _is_own(search: Search, precedent: np.void) -> bool:
    source, target = search.corpus.source, search.corpus.target
    if precedent["last"] - precedent["first"] > 1:
        return False
    start = source.starts[source.owners[precedent["place"]]]
    for place in range(precedent["first"], precedent["last"] + 1):
        if target.kind_of[target.words[place]] != Kind.WORD:
            return False
        for other in range(start + target.low[place], start + target.high[place] + 1):
            if other != precedent["place"] and search.roles[source.words[other]] == Role.CONTENT:
                return False
    return True


@inner
def _note(words: Ints, at: int, roles: Bytes, cues: Ints) -> None:
    cues[:] = BOUNDARY
    before, after = words[at - 1], words[at + 1]
    cues[Cue.WORD.value], cues[Cue.PREVIOUS.value], cues[Cue.NEXT.value] = words[at], before, after
    cues[Cue.PREVIOUS_ROLE.value], cues[Cue.NEXT_ROLE.value] = roles[before], roles[after]
    if before != BOUNDARY:
        cues[Cue.SECOND_PREVIOUS.value] = words[at - 2]
    governor, place = Cue.GOVERNOR.value, at - 1
    while words[place] != BOUNDARY:
        cues[Cue.OPENING.value] = words[place]
        if roles[words[place]] == Role.GRAMMAR and governor <= Cue.SECOND_GOVERNOR.value:
            cues[governor] = words[place]
            governor += 1
        place -= 1
