"""What word alignment takes and gives."""

from collections.abc import Sequence
from typing import NamedTuple

from bkb.kernels import Bytes, Ints, Shorts

FULL_CONFIDENCE = 255


class Link(NamedTuple):
    """Two tokens of a pair that translate each other, by their positions."""

    source: int
    target: int
    confidence: float = 1.0


class Sentences(NamedTuple):
    """One side of a corpus. Sentence `n` is `words[starts[n] : starts[n + 1]]`."""

    words: Ints
    starts: Ints
    # By word: a token's key, except that each placeable is a word of its own, spelt as in the text.
    keys: Sequence[str]
    stems: Sequence[str]


class Links(NamedTuple):
    """A corpus's links. Those of pair `n` run from `starts[n]` to `starts[n + 1]`, by source."""

    starts: Ints
    source: Shorts
    target: Shorts
    confidence: Bytes  # up to FULL_CONFIDENCE

    def of_pair(self, pair: int) -> list[Link]:
        span = slice(self.starts[pair], self.starts[pair + 1])
        columns = self.source[span], self.target[span], self.confidence[span] / FULL_CONFIDENCE
        return list(map(Link, *(column.tolist() for column in columns)))
