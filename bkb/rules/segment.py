"""The sentence being translated, as the sources of rules see it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from bkb.kernels import Ints, inner
from bkb.machine.hypothesis import Consult, Request, no_model
from bkb.rules.choices import Choices, latest_choices
from bkb.rules.knowledge import Knowledge
from bkb.rules.numbers import localised
from bkb.rules.rule import NOWHERE, Word
from bkb.rules.temporary import TemporaryExample, temporary_examples
from bkb.search.neighbours import Neighbours, find_neighbours
from bkb.search.query import Query
from bkb.store.corpus import linked_count
from bkb.store.counts import ANY
from bkb.store.side import UNLINKED
from bkb.store.vocabulary import UNKNOWN, is_mask
from bkb.text.protection import Span, overlaps
from bkb.text.tokens import SPACES, Kind, Token, identify

# A literal is a target token that is written as it stands: a placeable, or a word that no example
# has. Its number holds its index in the segment, and the word that stands in for it in statistics.
FIRST_LITERAL = 1 << 30
_STAND_INS = 16


class Segment:
    def __init__(
        self,
        knowledge: Knowledge,
        text: str,
        consult: Consult = no_model,
        protected: Sequence[Span] = (),
    ) -> None:
        self.knowledge = knowledge
        self.consult = consult
        self.hypotheses = consult(Request(text.strip(SPACES)))
        self.corpus = knowledge.corpus
        self.query = Query(self.corpus.source, text)
        self.protected = _phrases_over(self.tokens, protected)
        self.literals: dict[int, str] = {}
        self._literal_numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def tokens(self) -> list[Token]:
        return self.query.tokens

    def is_protected(self, token: int) -> bool:
        return any(token in phrase for phrase in self.protected)

    @cached_property
    def neighbours(self) -> Neighbours:
        return find_neighbours(self.corpus, self.query)

    @cached_property
    def link_counts(self) -> list[int]:
        """How often each token's word is linked in the bank."""
        view = self.corpus.view
        return [linked_count(view, word, ANY) for word in self.query.words.tolist()]

    @cached_property
    def choices(self) -> Choices:
        return latest_choices(self.corpus, self.query)

    @cached_property
    def copies(self) -> Ints:
        """Each of the segment's tokens as a target word."""
        texts = (
            localised(self.knowledge, self.query, index)
            if token.kind is Kind.NUMBER and not self.is_protected(index)
            else token.text
            for index, token in enumerate(self.tokens)
        )
        return np.array(list(map(self.spell, texts)), np.int32)

    @cached_property
    def temporary_examples(self) -> list[TemporaryExample]:
        """A local model's translations, if it has given any."""
        hypotheses = self.hypotheses or ()
        return temporary_examples(self.knowledge, self.tokens, hypotheses, self.copies, self.spell)

    @cached_property
    def model_spellings(self) -> dict[int, str]:
        """How a local model writes each word within a sentence, by its likeliest translation."""
        pairs = (pair for each in reversed(self.hypotheses or ()) for pair in pairwise(each.tokens))
        words = (
            one.text for last, one in pairs if one.kind is Kind.WORD and last.text not in ".!?"
        )
        return {self.spell(text): text for text in words}

    def spell(self, text: str) -> int:
        """The number of a target token: the vocabulary's if it has the word, else a literal's."""
        language = self.corpus.target.language
        number, kind = self.number_of(text), identify(text, language)[1]
        if number == UNKNOWN or (kind.is_placeable and self.literals[number] != text):
            stands_in = int(kind) if kind.is_placeable else UNKNOWN
            number = FIRST_LITERAL + len(self.literals) * _STAND_INS + stands_in
            self.literals[number] = text
            self._literal_numbers[text] = number
            self._literal_numbers.setdefault(language.fold(text), number)
        return number

    def number_of(self, text: str) -> int:
        """The same as `spell`, but UNKNOWN in place of a new literal."""
        target = self.corpus.target
        folded = target.language.fold(text)
        literal = self._literal_numbers.get(text) or self._literal_numbers.get(folded)
        return literal or target.vocabulary.keys.find(folded, UNKNOWN)

    def key_of(self, number: int) -> str:
        """A target word's folded spelling."""
        if number in self.literals:
            return self.corpus.target.language.fold(self.literals[number])
        return self.corpus.target.vocabulary.keys[number]

    def target_words(self, example: int, matched: dict[int, int]) -> list[Word]:
        """An example's target, given which of its source tokens are which of the segment's.

        Placeables that are linked to matched ones become the segment's own.
        """
        side, places = self.corpus.target.view, self.corpus.target.places(example)
        columns = side.words[places].tolist(), side.low[places].tolist()
        words = []
        for place, (word, link) in enumerate(zip(*columns, strict=True), places.start):
            source = NOWHERE if link == UNLINKED else matched.get(link, NOWHERE)
            carried = source != NOWHERE and is_mask(word) and self.query.words[source] == word
            words.append(Word(int(self.copies[source]) if carried else word, source, place))
        return words


def _phrases_over(tokens: list[Token], spans: Sequence[Span]) -> list[range]:
    """Each run of tokens that some spans of characters reach into."""

    def is_reached(index: int) -> bool:
        return overlaps(spans, tokens[index].start, tokens[index].end)

    groups = groupby(range(len(tokens)), is_reached) if spans else ()
    runs = (list(run) for is_inside, run in groups if is_inside)
    return [range(run[0], run[-1] + 1) for run in runs]


@inner
def stand_in(number: int) -> int:
    """The vocabulary's word for a target word, literal or not."""
    return number % _STAND_INS if number >= FIRST_LITERAL else number


@inner
def literal_index(number: int) -> int:
    """A literal's place in `Segment.literals`."""
    return (number - FIRST_LITERAL) // _STAND_INS
