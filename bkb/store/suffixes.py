"""A suffix array over sentences of word numbers, each sentence standing between two boundaries."""

from bkb.kernels import Ints, inner
from bkb.store.vocabulary import BOUNDARY

# Suffixes are in order this deep. A limit keeps insertion quick for very repetitive text.
LONGEST_PHRASE = 256

Range = tuple[int, int]


@inner
def narrow(words: Ints, suffixes: Ints, within: Range, depth: int, word: int) -> Range:
    """Of suffixes that share their first `depth` words, the range whose next word is `word`."""
    low = _first_not_below(words, suffixes, within, depth, word)
    return low, _first_not_below(words, suffixes, (low, within[1]), depth, word + 1)


@inner
def find(words: Ints, suffixes: Ints, phrase: Ints) -> Range:
    """The range of suffixes that start with a phrase, which may start or end with a boundary."""
    found = (0, len(suffixes))
    for depth in range(min(len(phrase), LONGEST_PHRASE)):
        found = narrow(words, suffixes, found, depth, phrase[depth])
    return found


@inner
def merge(words: Ints, suffixes: Ints, added: Ints) -> None:
    """Merge sorted suffixes into the array, whose last `len(added)` places are free."""
    unmoved = len(suffixes) - len(added)
    for rank in range(len(added) - 1, -1, -1):
        low, high = 0, unmoved
        while low < high:
            middle = (low + high) // 2
            if _precedes(words, added[rank], suffixes[middle]):
                high = middle
            else:
                low = middle + 1
        for place in range(unmoved - 1, low - 1, -1):
            suffixes[place + rank + 1] = suffixes[place]
        suffixes[low + rank] = added[rank]
        unmoved = low


@inner
def _first_not_below(words: Ints, suffixes: Ints, within: Range, depth: int, word: int) -> int:
    low, high = within
    while low < high:
        middle = (low + high) // 2
        if words[suffixes[middle] + depth] < word:
            low = middle + 1
        else:
            high = middle
    return low


@inner
def _precedes(words: Ints, one: int, other: int) -> bool:
    for depth in range(LONGEST_PHRASE):
        if words[one + depth] != words[other + depth]:
            return bool(words[one + depth] < words[other + depth])
        if depth and words[one + depth] == BOUNDARY:
            break
    return False
