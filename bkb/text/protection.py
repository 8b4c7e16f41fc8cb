"""The spans of a source that are marked as not to be translated."""

import re
from collections import Counter
from collections.abc import Sequence

Span = tuple[int, int]


def overlaps(protected: Sequence[Span], start: int, stop: int) -> bool:
    """An empty stretch does if it lies within a phrase."""
    return any(low < stop and start < high for low, high in protected)


def lost_phrases(source: str, protected: Sequence[Span], target: str) -> list[Span]:
    """The spans whose text the target has less often than it is protected."""
    wanted = Counter[str]()
    lost = []
    for start, stop in protected:
        phrase = source[start:stop]
        wanted[phrase] += 1
        # "Start" is not kept by "Starten", unless the source too has it within a word.
        own = _glued_ends(source, start, stop)
        found = (
            _glued_ends(target, *each.span()) for each in re.finditer(re.escape(phrase), target)
        )
        if sum(ends <= own for ends in found) < wanted[phrase]:
            lost.append((start, stop))
    return lost


def _glued_ends(text: str, start: int, stop: int) -> set[str]:
    pairs = {"start": text[max(start - 1, 0) : start + 1], "stop": text[stop - 1 : stop + 1]}
    return {
        end
        for end, letters in pairs.items()
        if len(letters) == 2 and all(map(_is_cased_or_digit, letters))
    }


def _is_cased_or_digit(character: str) -> bool:
    """Scripts without case mostly have no space between words, or none before a particle."""
    return character.islower() or character.isupper() or character.isdigit()
