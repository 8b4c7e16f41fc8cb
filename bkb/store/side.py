"""One language's half of a corpus: every token of every example, and the indexes over them."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bkb.align.links import Sentences
from bkb.kernels import Array, Bytes, Ints, Shorts, bundle, inner
from bkb.store import suffixes
from bkb.store.columns import Arrays, Columns, nested, under
from bkb.store.counts import NGRAM_WIDTH, Table, count_ngrams
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD, NO_GAP, Vocabulary
from bkb.text.languages import Language
from bkb.text.tokens import SPACES, Kind, Token, chunks, split, without_gap

UNLINKED = -1
SKETCH_BITS = 64

_COUNTED_AT_ONCE = 1 << 18
_COLUMNS = {
    **dict.fromkeys(("words", "forms", "gaps", "owners", "suffixes"), np.int32),
    **dict.fromkeys(("low", "high"), np.int16),
    **dict.fromkeys(("starts", "lengths"), np.int32),
    "sketches": np.int64,
}


@bundle
class SideView(NamedTuple):
    """A side as kernels see it. A place is an index into the arrays that go by token.

    Example `n` has the places from `starts[n]` up to `starts[n + 1] - 1`, which is a boundary.
    """

    words: Ints
    forms: Ints
    gaps: Ints  # the spaces before each token
    owners: Ints  # the example at each place; a boundary belongs to the example after it
    suffixes: Ints
    low: Shorts  # the first linked token of the other side, counted within the example
    high: Shorts  # the last one
    starts: Ints
    lengths: Ints  # by example: how many tokens count as words in a fuzzy match
    sketches: NDArray[np.int64]  # by example: one bit for each of those words
    shape_of: Bytes  # by form
    stem_of: Ints  # by word
    kind_of: Bytes  # by word


class Side:
    def __init__(self, language: Language, saved: Arrays) -> None:
        self.language = language
        self.vocabulary = Vocabulary(language, under("vocabulary", saved))
        self._columns = Columns(_COLUMNS, saved)
        self._ngrams = Table(saved["ngrams"]) if "ngrams" in saved else None
        if not saved:
            self._extend_tokens(words=[BOUNDARY], forms=[BOUNDARY], gaps=[NO_GAP], owners=[0])
            self._columns.extend("starts", [1])

    @cached_property
    def view(self) -> SideView:
        vocabulary = self.vocabulary.columns
        return SideView(
            *(
                (self._columns if name in _COLUMNS else vocabulary)[name]
                for name in SideView._fields
            )
        )

    def places(self, example: int) -> slice:
        starts = self.view.starts
        return slice(int(starts[example]), int(starts[example + 1]) - 1)

    def text(self, example: int) -> str:
        """The example's text, exactly as it was given."""
        places = self.places(example)
        return "".join(self._pieces(slice(places.start, places.stop + 1)))

    def phrase(self, places: slice) -> str:
        return without_gap("".join(self._pieces(places)))

    def span(self, example: int, tokens: range) -> tuple[int, int]:
        """Where some tokens start and end in the example's text."""
        first = self.places(example).start
        pieces = self._pieces(slice(first, first + tokens.stop))
        end = sum(map(len, pieces))
        return end - len(without_gap("".join(pieces[tokens.start :]))), end

    def tokens(self, example: int) -> list[Token]:
        places, view, vocabulary = self.places(example), self.view, self.vocabulary
        tokens, end = [], 0
        for piece, word in zip(self._pieces(places), view.words[places].tolist(), strict=True):
            form, kind = without_gap(piece), Kind(view.kind_of[word])
            end += len(piece)
            tokens.append(Token(form, vocabulary.keys[word], kind, end - len(form), end))
        return tokens

    def occurrences(self, phrase: Ints) -> Ints:
        """The places where a phrase of word numbers starts, in no useful order."""
        low, high = suffixes.find(self.view.words, self.view.suffixes, phrase)
        places = self.view.suffixes[low:high]
        if len(phrase) <= suffixes.LONGEST_PHRASE:
            return places
        whole = [np.array_equal(self.view.words[at : at + len(phrase)], phrase) for at in places]
        return places.compress(whole)

    def places_in(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which places belong to the chosen examples. Each has a boundary at both ends."""
        return np.append(chosen.repeat(np.diff(self.view.starts)), True)

    def word_counts(self) -> Array:
        words, counts = self.view.words, np.zeros(len(self.view.stem_of), np.int64)
        for start in range(0, len(words), _COUNTED_AT_ONCE):  # bincount copies its input
            counts += np.bincount(words[start : start + _COUNTED_AT_ONCE], minlength=len(counts))
        return counts

    def sentences(self) -> Sentences:
        """The side as the aligner wants it: without boundaries, and with placeables unmasked."""
        view, vocabulary = self.view, self.vocabulary
        words, forms = (column[view.words != BOUNDARY] for column in (view.words, view.forms))
        masked = words < FIRST_WORD
        placeables, numbers = np.unique(forms[masked], return_inverse=True)
        words[masked] = len(view.stem_of) + numbers
        spellings = [vocabulary.forms[form] for form in placeables.tolist()]
        stems = [vocabulary.stems[stem] for stem in view.stem_of.tolist()]
        starts = view.starts - np.arange(1, len(view.starts) + 1, dtype=np.int32)
        return Sentences(words, starts, vocabulary.keys.items + spellings, stems + spellings)

    def extend(self, texts: Iterable[str]) -> None:
        first, boundary = len(self.view.lengths), len(self.view.words) - 1
        forms, gaps = self._encode(texts)
        words = self.vocabulary.columns["word_of"][forms]
        ends = np.flatnonzero(words == BOUNDARY)
        owners = first + np.cumsum(words == BOUNDARY, dtype=np.int32)
        self._extend_tokens(words=words, forms=forms, gaps=gaps, owners=owners)
        self._columns.extend("starts", boundary + ends + 2)
        for name in ("lengths", "sketches"):
            self._columns.extend(name, np.zeros(len(ends), np.int8))
        self._columns.extend("suffixes", np.zeros(len(words), np.int8))
        del self.view
        if len(words):
            _summarize(self.view, first)
            suffixes.merge(self.view.words, self.view.suffixes, self._sorted_suffixes(boundary))
            self.recount(range(first, first + len(ends)), 1)

    def ngrams(self, hidden: NDArray[np.bool_]) -> Ints:
        """The table of n-grams in the examples not hidden. It is counted on first use."""
        if self._ngrams is None:
            self._ngrams = Table.empty(NGRAM_WIDTH)
            self.recount(range(len(self.view.lengths)), 1)
            for example in np.flatnonzero(hidden).tolist():
                self.recount(range(example, example + 1), -1)
            self._ngrams.compact()
        return self._ngrams.rows

    def recount(self, examples: range, change: int) -> None:
        """Add examples to the n-gram counts (1), or take them away (-1)."""
        if self._ngrams is not None:
            start, end = self.view.starts[[examples.start, examples.stop]]
            count_ngrams(self._ngrams, self.view.words[start - 1 : end], change)

    def arrays(self) -> dict[str, Array]:
        ngrams = {} if self._ngrams is None else {"ngrams": self._ngrams.rows}
        return self._columns.arrays() | ngrams | nested("vocabulary", self.vocabulary.arrays())

    def _pieces(self, places: slice) -> list[str]:
        gaps, forms = self.vocabulary.gaps.items, self.vocabulary.forms.items
        numbers = self.view.gaps[places].tolist(), self.view.forms[places].tolist()
        return [gaps[gap] + forms[form] for gap, form in zip(*numbers, strict=True)]

    def _encode(self, texts: Iterable[str]) -> tuple[Ints, Ints]:
        """Forms and gaps, with a boundary after each text. Its gap is the text's final spaces."""
        pieces, order = _numbered_pieces(texts, self.language)
        forms = [without_gap(piece) for piece in pieces]
        gaps = [
            self.vocabulary.gaps.add(piece.removesuffix(form))
            for piece, form in zip(pieces, forms, strict=True)
        ]
        return self.vocabulary.add_forms(forms)[order], np.array(gaps, np.int32)[order]

    def _extend_tokens(self, **columns: Array | list[int]) -> None:
        unlinked = np.full(len(columns["words"]), UNLINKED, np.int16)
        for name, values in {**columns, "low": unlinked, "high": unlinked}.items():
            self._columns.extend(name, values)

    def _sorted_suffixes(self, boundary: int) -> Ints:
        from pydivsufsort import divsufsort

        words = self.view.words[boundary:]
        order: Ints = divsufsort(words.copy()).astype(np.int32)
        # No phrase starts at the final boundary until another example follows it.
        return np.delete(order, order == len(words) - 1) + np.int32(boundary)


def _numbered_pieces(texts: Iterable[str], language: Language) -> tuple[list[str], Ints]:
    """The distinct pieces, and the texts as their numbers. Each distinct chunk is split once."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    known: dict[str, bytes] = {}
    order = bytearray()
    for text in texts:
        for chunk in chunks(text):
            if chunk not in known:
                known[chunk] = bytes(array("i", map(numbers.__getitem__, split(chunk, language))))
            order += known[chunk]
        order += array("i", [numbers[text[len(text.rstrip(SPACES)) :]]])
    return list(numbers), np.frombuffer(order, np.int32)


@inner
def counts_in_matches(kind: int) -> bool:
    """Punctuation and tags are no words to a fuzzy match; they cost small penalties instead."""
    return kind != Kind.SIGN and kind < Kind.OPENING_TAG


@inner
def sketch_bit(word: int) -> int:
    return 1 << (word % SKETCH_BITS)


@inner
def _summarize(side: SideView, first: int) -> None:
    for place in range(side.starts[first], len(side.words)):
        word = side.words[place]
        if counts_in_matches(side.kind_of[word]):
            side.lengths[side.owners[place]] += 1
            side.sketches[side.owners[place]] |= sketch_bit(word)
