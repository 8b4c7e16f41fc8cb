"""Identical placeables, which are linked one to one and in order, whatever the counts say."""

from bkb.align.forms import KIND, SPELLING, Forms, Pair
from bkb.align.hmm import Chain
from bkb.kernels import inner
from bkb.text.tokens import Kind


@inner
def pin_twins(pair: Pair, along_source: Chain, along_target: Chain) -> None:
    """Where one side has more of a placeable, those farthest from a twin are left over."""
    source, target = pair
    stretch = len(target) / len(source)
    for first in range(len(source)):
        spelling = source[first, SPELLING]
        if source[first, KIND] < Kind.NUMBER.value:
            continue
        i, sources = _find(source, spelling, 0)
        j, targets = _find(target, spelling, 0)
        while i >= first and sources and targets:
            next_i, next_j = _find(source, spelling, i + 1)[0], _find(target, spelling, j + 1)[0]
            distance = abs(i * stretch - j)
            if sources > targets and abs(next_i * stretch - j) < distance:
                i, sources = next_i, sources - 1
            elif targets > sources and abs(i * stretch - next_j) < distance:
                j, targets = next_j, targets - 1
            else:
                _pin(along_source, j, i)
                _pin(along_target, i, j)
                i, j, sources, targets = next_i, next_j, sources - 1, targets - 1


@inner
def _find(words: Forms, spelling: int, start: int) -> tuple[int, int]:
    """The first position of a spelling from `start` on, and how often it occurs from there."""
    first, count = len(words), 0
    for position in range(len(words) - 1, start - 1, -1):
        if words[position, SPELLING] == spelling:
            first, count = position, count + 1
    return first, count


@inner
def _pin(chain: Chain, word: int, partner: int) -> None:
    words, places = chain.fits.shape
    for other in range(words):
        chain.fits[other, partner + 1] = 0
    for place in range(places):
        chain.fits[word, place] = place == partner + 1
    chain.alone[word] = 0
