"""The one rule type. Every method produces rules for a segment, and one decoder combines them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import NamedTuple

MAX_SLOTS = 4
MAX_EXAMPLES = 3
NOWHERE = -1
OPEN = -2  # an outer end of a slot, and so of its rule, that the decoder may put anywhere


class RuleKind(StrEnum):
    MATCH = "match"
    REPAIR = "repair"
    SUBTREE = "subtree"
    FRAGMENT = "fragment"
    TEMPLATE = "template"
    PATTERN = "pattern"
    TERM = "term"
    WORD = "word"
    COPY = "copy"
    MACHINE = "machine"


class Feature(IntEnum):
    """What a rule's source says about it. A value left out is 0, the best a logarithm can be."""

    FORWARD = 0  # log P(target | source), failed extractions counting against it
    BACKWARD = 1  # log P(source | target)
    RARITY = 2  # 1 / the number of examples that show it
    SIMILARITY = 3  # of its best example to the segment, from 0 to 1, times the words it covers
    RECENCY = 4  # from 0 to 1: how lately the translator confirmed it
    CONTEXT = 5  # on how many sides, up to 2, its best example has the segment's next word
    UNLINKED = 6  # source words that it leaves untranslated
    INSERTED = 7  # target words that translate nothing
    BUILT = 8  # target words that no example has in this form
    AGREEMENT = 9  # log of how likely its endings are in this segment, beside the likeliest


class Word(NamedTuple):
    """A target token of a rule."""

    number: int  # in the target vocabulary, or a literal from `Segment.spell` or `Segment.copies`
    source: int = NOWHERE  # the segment's token that it translates
    place: int = NOWHERE  # where an example's target has it, or the form it was built from


class Slot(NamedTuple):
    """Stands in a target for the translation of the segment's tokens from `start` up to `end`."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Rule:
    """Translates the segment's tokens from `start` up to `end`, leaving its slots to other rules.

    A rule that would lose, repeat or swap placeables is dropped before decoding, so a source need
    not check that. It carries the placeable at token `n` as `Word(segment.copies[n], n)`.
    """

    kind: RuleKind
    start: int
    end: int
    target: tuple[Word | Slot, ...]
    examples: tuple[int, ...] = ()  # corpus numbers, the most telling first
    features: Mapping[Feature, float] = field(default_factory=dict)
