"""Parse a sentence and its translation together, with a bracketing ITG (Wu 1997).

The grammar has one nonterminal and four kinds of rule: straight, inverted, couple and singleton.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bkb.align.itg_chart import COUPLE, UNLINKED, Chart, Couples, fill_chart
from bkb.align.links import Link
from bkb.errors import BkbError
from bkb.kernels import Array

MAX_WORDS = 200
BEAM = 3
SINGLETON_PROBABILITY = 0.3
PARALLEL = 0.5  # the parallelism below which a pair is seldom a translation


class Couple(NamedTuple):
    """A lexicon entry found in a pair. Either side may have several words."""

    source: range
    target: range
    probability: float

    @property
    def gain(self) -> float:
        """How much likelier, as a logarithm, this is than a singleton for each of its words."""
        words = len(self.source) + len(self.target)
        return math.log(self.probability) - words * math.log(SINGLETON_PROBABILITY)


class Bracket(NamedTuple):
    """A constituent of both sentences. It is a couple if it has no children.

    Otherwise the words that no child covers are singletons.
    """

    source: range
    target: range
    children: tuple["Bracket", ...] = ()  # in the source's order
    inverted: bool = False

    def walk(self) -> Iterator["Bracket"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True, slots=True)
class Biparse:
    root: Bracket | None  # from the first couple to the last, if there are any
    couples: list[Couple]
    # From 0 to 1: the share of the words that the parse explains. It is low for a mistranslation.
    parallelism: float


def find_couples(links: Iterable[Link]) -> list[Couple]:
    """A couple for each link, and for each run of neighbours that are linked to the same word.

    The runs let a parse join what the tokenizer split, such as the characters of a Chinese word.
    """
    probability = {(source, target): confidence for source, target, confidence in links}
    couples = []
    for (source, target), alone in probability.items():
        if alone <= SINGLETON_PROBABILITY**2:
            continue
        couples.append(Couple(range(source, source + 1), range(target, target + 1), alone))
        for down, across in (1, 0), (0, 1):
            row, column, joint = source + down, target + across, alone
            while (added := probability.get((row, column), 0)) > SINGLETON_PROBABILITY:
                joint *= added
                couples.append(Couple(range(source, row + 1), range(target, column + 1), joint))
                row, column = row + down, column + across
    return couples


def biparse(
    couples: Sequence[Couple],
    lengths: tuple[int, int],
    known: Collection[range] = (),
    beam: int = BEAM,
) -> Biparse:
    """The likeliest parse in which no bracket crosses a `known` constituent of the source.

    Nested brackets of one orientation are flattened, since nothing tells how they group.
    """
    check_lengths(*lengths)
    source_length, target_length = lengths
    spans = [(c.source.start, c.source.stop, c.target.start, c.target.stop) for c in couples]
    arrays = Couples(np.array(spans, np.int64).reshape(-1, 4), np.array([c.gain for c in couples]))
    chart = fill_chart(arrays, _uncrossed_spans(known, source_length), target_length, beam)
    gains = chart.gains[0, source_length, : chart.sizes[0, source_length]]
    if not gains.size or (best := int(gains.argmax())) == UNLINKED:
        return Biparse(None, [], 0.0)
    used: list[int] = []
    root, _ = _read(chart, (0, source_length, best), known, used)
    chosen = [couples[number] for number in used]
    sizes = [len(couple.source) + len(couple.target) for couple in chosen]
    explained = sum(n * c.probability ** (1 / (n - 1)) for n, c in zip(sizes, chosen, strict=True))
    return Biparse(root, chosen, explained / sum(lengths))


def check_lengths(*lengths: int) -> None:
    if max(lengths) > MAX_WORDS:
        raise BkbError(
            f"A segment of {max(lengths)} tokens is too long for a tree. "
            f"Split it into sentences of at most {MAX_WORDS}."
        )


def crosses(one: range, other: range) -> bool:
    """Whether the two overlap and neither holds the other."""
    return (
        one.start < other.start < one.stop < other.stop
        or other.start < one.start < other.stop < one.stop
    )


def _uncrossed_spans(known: Collection[range], length: int) -> Array:
    allowed = np.ones((length + 1, length + 1), np.bool_)
    for span in known:
        inside = slice(span.start + 1, span.stop)
        allowed[: span.start, inside] = allowed[inside, span.stop + 1 :] = False
    return allowed


def _read(
    chart: Chart, item: tuple[int, int, int], known: Collection[range], used: list[int]
) -> tuple[Bracket, bool]:
    """An item's bracket, and whether it is a known constituent. Adds its couples to `used`."""
    start, stop, _ = item
    first, last, split, left, right = chart.items[item].tolist()
    if split == COUPLE:
        used.append(left)
        return Bracket(range(start, stop), range(first, last)), True
    is_known = range(start, stop) in known
    halves = [
        _read(chart, half, known, used)
        for half in [(start, split, left), (split, stop, right)]
        if half[2] != UNLINKED
    ]
    if len(halves) == 1:
        return halves[0][0], is_known or halves[0][1]
    inverted = halves[0][0].target.start > halves[1][0].target.start
    children: list[Bracket] = []
    for half, is_kept in halves:
        children += [half] if is_kept or half.inverted != inverted else half.children
    source = range(children[0].source.start, children[-1].source.stop)
    return Bracket(source, range(first, last), tuple(children), inverted), is_known
