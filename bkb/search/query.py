"""A text to look up, in a corpus's own numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bkb.kernels import Ints
from bkb.store.side import Side
from bkb.text.tokens import Token, tokenize


@dataclass(frozen=True)
class Query:
    side: Side
    text: str

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text, self.side.language)

    @cached_property
    def words(self) -> Ints:
        return self.side.vocabulary.words(self.tokens)

    @cached_property
    def stems(self) -> Ints:
        stem_number = self.side.vocabulary.stem_number
        return np.array([stem_number(token.key) for token in self.tokens], np.int32)

    @cached_property
    def forms(self) -> Ints:
        find = self.side.vocabulary.forms.find
        return np.array([find(token.text) for token in self.tokens], np.int32)


@dataclass(frozen=True, slots=True)
class Context:
    """Where a segment stands. Among equal matches, one that stood likewise comes first."""

    label: str = ""  # such as a msgctxt
    previous: str = ""  # the source of the segment before
    protected: tuple[tuple[int, int], ...] = ()  # spans of the source that are not to be translated
