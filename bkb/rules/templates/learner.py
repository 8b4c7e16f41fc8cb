"""The translation template learner of Cicekli and Güvenir (2001), over stems and affixes.

What two examples share must correspond, and so must what they differ in. Replacing the differences
by slots gives a similarity template; replacing the similarities gives a difference template. Either
way, what a slot stood for is an atomic template.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel

Morphemes = tuple[str, ...]
Pattern = tuple[str | int, ...]  # a number is a slot, counted from 0 in the source's order
Span = tuple[int, int]

_MOST_SLOTS = 3


class Template(NamedTuple):
    source: Pattern
    target: Pattern

    @property
    def slots(self) -> int:
        return sum(isinstance(symbol, int) for symbol in self.source)

    @property
    def specificity(self) -> int:
        return len(self.source) - self.slots


class Split(NamedTuple):
    """An example in morphemes."""

    number: int
    source: Morphemes
    target: Morphemes
    links: frozenset[tuple[Span, Span]] = frozenset()  # words that the bank has surely linked


class Lesson(NamedTuple):
    """Parts of an example that correspond as a whole, by the comparison with another."""

    example: Split
    other: int
    sources: list[Span]
    targets: list[Span]


def lessons(one: Split, other: Split) -> Iterator[Lesson]:
    """The match sequence of two examples: each one's differences, and its similarities.

    Each example has lessons of its own, so an empty constituent of a difference just drops out.
    """
    sources, targets = _shared(one.source, other.source), _shared(one.target, other.target)
    if not sources[0] or not targets[0]:
        return
    for example, rival, source, target in zip(
        (one, other), (other, one), sources, targets, strict=True
    ):
        differences = _gaps(source, len(example.source)), _gaps(target, len(example.target))
        for parts in differences, (source, target):
            if any(differences) and all(0 < len(spans) <= _MOST_SLOTS for spans in parts):
                yield Lesson(example, rival.number, *parts)


class Learner:
    def __init__(self) -> None:
        self._teachers: dict[Template, dict[int, None]] = defaultdict(dict)
        self._atoms: set[tuple[Morphemes, Morphemes]] = set()

    @property
    def templates(self) -> dict[Template, list[int]]:
        """Each with the examples that taught it."""
        return {template: list(teachers) for template, teachers in self._teachers.items()}

    def learn(self, waiting: list[Lesson]) -> None:
        """Go over the lessons until a pass teaches nothing, since one may unlock another."""
        while len(left := [each for each in waiting if not self._take(each)]) < len(waiting):
            waiting = left

    def _take(self, lesson: Lesson) -> bool:
        """Whether it is done with: learned, or found to go against the links."""
        example = lesson.example
        pairs = self._paired(example, lesson.sources, lesson.targets)
        if pairs is None:
            return False
        back = [link[::-1] for link in example.links]
        if any(_breaks(example.links, *pair) or _breaks(back, *pair[::-1]) for pair in pairs):
            return True
        pairs.sort()
        sources, targets = zip(*pairs, strict=True)
        template = Template(_slotted(example.source, sources), _slotted(example.target, targets))
        atoms = [_atom(example, *pair) for pair in pairs]
        self._atoms.update(atoms)
        for learned in (template, *map(Template._make, atoms)):
            if learned.specificity:
                self._teachers[learned] |= dict.fromkeys((example.number, lesson.other))
        return True

    def _paired(
        self, example: Split, sources: list[Span], targets: list[Span]
    ) -> list[tuple[Span, Span]] | None:
        """Pair all parts but one by what is known. The side with fewer may have them split."""
        if len(sources) == len(targets) == 1:
            return [(sources[0], targets[0])]
        source_cuts = _cuts(sources, splitting=len(sources) < len(targets))
        target_cuts = _cuts(targets, splitting=len(targets) < len(sources))
        for source, other_sources in source_cuts:
            for target, other_targets in target_cuts:
                if self._is_known(example, source, target) and (
                    rest := self._paired(example, other_sources, other_targets)
                ):
                    return [(source, target), *rest]
        return None

    def _is_known(self, example: Split, source: Span, target: Span) -> bool:
        """Learned before; or the same on both sides; or linked words."""
        atom = _atom(example, source, target)
        return atom in self._atoms or atom[0] == atom[1] or (source, target) in example.links


def _breaks(links: Iterable[tuple[Span, Span]], part: Span, other: Span) -> bool:
    """Whether a part has the stem of a word whose links all lie outside the other part."""
    is_held: dict[Span, bool] = defaultdict(bool)
    for word, (start, end) in links:
        if part[0] <= word[0] < part[1]:
            is_held[word] |= start < other[1] and other[0] < end
    return not all(is_held.values())


def _shared(one: Morphemes, other: Morphemes) -> tuple[list[Span], list[Span]]:
    blocks = Indel.opcodes(one, other).as_matching_blocks()[:-1]
    return [(a, a + size) for a, _, size in blocks], [(b, b + size) for _, b, size in blocks]


def _gaps(spans: list[Span], length: int) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in span), length]
    return [gap for gap in zip(edges[::2], edges[1::2], strict=True) if gap[0] < gap[1]]


def _cuts(spans: list[Span], *, splitting: bool) -> list[tuple[Span, list[Span]]]:
    """Each way to take one part away and leave some: a whole one, or either end of one."""
    cuts = []
    for index, (start, end) in enumerate(spans):
        others = spans[:index] + spans[index + 1 :]
        if others:
            cuts.append(((start, end), others))
        for middle in range(start + 1, end) if splitting else ():
            cuts.append(((start, middle), [*others, (middle, end)]))
            cuts.append(((middle, end), [*others, (start, middle)]))
    return cuts


def _atom(example: Split, source: Span, target: Span) -> tuple[Morphemes, Morphemes]:
    return example.source[source[0] : source[1]], example.target[target[0] : target[1]]


def _slotted(morphemes: Morphemes, spans: Iterable[Span]) -> Pattern:
    pattern: list[str | int] = list(morphemes)
    for slot, (start, end) in sorted(enumerate(spans), key=lambda each: each[1], reverse=True):
        pattern[start:end] = [slot]
    return tuple(pattern)
