"""Glossary terms in a segment, in any inflection."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bkb.search.query import Query
from bkb.store.corpus import Corpus, Standing


class TermHit(NamedTuple):
    start: int  # token positions in the segment
    end: int
    example: int


class TermIndex:
    """A corpus's terms by their stems. It keeps up with the corpus by itself."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._terms: dict[tuple[int, ...], list[int]] = defaultdict(list)
        self._longest = self._indexed = 0

    def find(self, query: Query) -> list[TermHit]:
        """Terms from left to right, leaving out those inside longer ones; the newest first."""
        self._catch_up()
        if not self._terms:
            return []
        stems, hidden = query.stems.tolist(), self._corpus.view.hidden
        hits, reached = list[TermHit](), 0
        for start in range(len(stems)):
            for end in range(min(start + self._longest, len(stems)), max(start, reached), -1):
                terms = self._terms.get(tuple(stems[start:end]), ())
                if found := [TermHit(start, end, each) for each in terms if not hidden[each]]:
                    hits += reversed(found)
                    reached = end
                    break
        return hits

    def _catch_up(self) -> None:
        if self._indexed == len(self._corpus):
            return
        side, standings = self._corpus.source, self._corpus.view.standings[self._indexed :]
        for example in (np.flatnonzero(standings == Standing.TERM) + self._indexed).tolist():
            stems = side.view.stem_of[side.view.words[side.places(example)]].tolist()
            self._terms[tuple(stems)].append(example)
            self._longest = max(self._longest, len(stems))
        self._indexed = len(self._corpus)
