"""What a local model says of each possible next word: by its translations, and by going on."""

from dataclasses import dataclass
from enum import IntEnum
from math import exp

import numpy as np

from bkb.kernels import Array, Floats
from bkb.machine.hypothesis import Request
from bkb.rules.rule import Word
from bkb.rules.segment import Segment
from bkb.rules.temporary import TemporaryExample
from bkb.rules.terms import term_rules
from bkb.text.tokens import SPACES, identify, is_unspaced
from bkb.translate.writing.spacing import gap_by_rule, spacing_class

_OTHER = 1  # the column for words that no translation has; 0 is for the end
_FAR = 99.0  # edits, past the end of a translation
_SKIPPING = 0.6  # as a share of an edit: passing over one of the model's words
_OTHER_ENDING = 0.3  # as a share of an edit
_LAG_COST, _LAG_COST_SOON = 3, 0.5  # for each edit by which a place is worse than the closest
_USED_WORTH = 0.1
_LONGEST_RUN = 3
_STEM = 5  # letters

Heard = dict[str, tuple[str, float]]  # by key: a word as the model writes it, and its chance


class Vote(IntEnum):
    """Each is a share of the translations, but for the one about the best."""

    REJOINED = 0  # next after the point closest to the typed words
    IN_THE_BEST = 1
    IN_THE_CLOSEST = 2
    SOON = 3  # within a few words of that point
    UNUSED = 4
    AFTER_ONE = 5  # after the last word
    AFTER_TWO = 6
    AFTER_THREE = 7


@dataclass(frozen=True, eq=False)
class Reading:
    """How some words stand to each place in each translation."""

    text: str
    last: str
    words: int
    edits: Floats  # by translation and place: from the words to all before that place
    runs: Array  # how many of the last words stand right before it
    unused: Array  # whether no typed word has stood for it


class Translations:
    def __init__(self, segment: Segment) -> None:
        self._segment, self._language = segment, segment.corpus.target.language
        examples, own = _with_terms(segment), segment.temporary_examples
        numbers = {word.number for example in examples for word in example.words}
        self.numbers = {segment.key_of(number): number for number in sorted(numbers)}
        written = {segment.key_of(word.number) for example in own for word in example.words}
        self._overruled = written - set(self.numbers)
        self.columns = {"": 0} | {key: at for at, key in enumerate(self.numbers, _OTHER + 1)}
        self._stems = {stem: at for at, stem in enumerate({key[:_STEM]: 0 for key in self.columns})}
        self._stem_of = np.full(len(self.columns) + 1, len(self._stems))
        self._stem_of[list(self.columns.values())] = [
            self._stems[key[:_STEM]] for key in self.columns
        ]
        width = max(len(example.words) for example in examples) + 1
        self._words = np.full((len(examples), width), _OTHER)
        for row, example in zip(self._words, examples, strict=True):
            columns = [self.columns[segment.key_of(word.number)] for word in example.words]
            row[: len(columns) + 1] = [*columns, 0]
        self._shares = np.array([example.share for example in examples], np.float32)[:, None]
        self._skips = _SKIPPING * np.arange(width, dtype=np.float32)

    def beginning(self) -> Reading:
        runs = np.zeros(self._words.shape, int)
        runs[:, 0] = _LONGEST_RUN
        edits = np.broadcast_to(self._skips, self._words.shape)
        return Reading("", "", 0, edits, runs, self._words != _OTHER)

    def after(self, reading: Reading, word: str) -> Reading:
        key = self._language.fold(word)
        same = self._words == self.columns.get(key, -1)
        alike = self._stem_of[self._words] == self._stems.get(key[:_STEM], -1)
        edits = reading.edits + 1
        matched = reading.edits + 1 - (1 - _OTHER_ENDING) * alike - _OTHER_ENDING * same
        edits[:, 1:] = np.minimum(edits[:, 1:], matched[:, :-1])
        edits = np.minimum.accumulate(edits - self._skips, axis=1) + self._skips
        runs = np.zeros_like(reading.runs)
        runs[:, 1:] = (same * (reading.runs + 1))[:, :-1]
        unused, free = reading.unused.copy(), alike & reading.unused
        taken = np.where(free, matched, np.inf).argmin(axis=1)
        unused[np.arange(len(unused)), taken] &= ~free.any(axis=1)
        text = reading.text + self._gap(reading.last, word) + word
        return Reading(text, word, reading.words + 1, edits, runs, unused)

    def votes(self, reading: Reading) -> tuple[Floats, Floats, float]:
        """By column and Vote; the same for all forms of each stem; and the fewest edits."""
        edits = np.where(self._words == _OTHER, _FAR, reading.edits)
        least = edits.min(axis=1, keepdims=True)
        lag, fresh = edits - least, self._shares * np.where(reading.unused, 1, _USED_WORTH)
        close, standing = np.exp(-_LAG_COST * lag), self._shares * np.exp(least.min() - least)
        is_best = np.arange(len(edits))[:, None] == 0
        by_place = [
            self._shares * close,
            is_best * close,
            standing / standing.sum() * close,
            fresh * np.exp(-_LAG_COST_SOON * lag),
            self._shares * reading.unused,
            *(fresh * (reading.runs > run) for run in range(_LONGEST_RUN)),
        ]
        words, size = self._words.ravel(), len(self._stem_of)
        votes = np.column_stack([np.bincount(words, each.ravel(), size) for each in by_place])
        votes[_OTHER] = 0
        by_stem = np.zeros((len(self._stems) + 1, len(Vote)), np.float32)
        np.add.at(by_stem, self._stem_of, votes)
        return votes.astype(np.float32), by_stem, float(least.min())

    def rows(self, keys: list[str]) -> tuple[list[int], list[int]]:
        """Where some words are in the two tables that `votes` gives."""
        columns = [self.columns.get(key, _OTHER) for key in keys]
        return columns, [self._stems.get(key[:_STEM], len(self._stems)) for key in keys]

    def next_words(self, reading: Reading) -> Heard:
        """The model's next words, the likeliest first; none until it has answered."""
        source = self._segment.query.text.strip(SPACES)
        answer = self._segment.consult(Request(source, reading.text)) or ()
        total, found = sum(exp(each.score) for each in answer), Heard()
        for tokens, _, score in answer:
            text = tokens[0].text if tokens else ""
            joins = text[:1].isalnum() and reading.last[-1].isalnum() and not is_unspaced(text)
            if not (joins and tokens[0].start == 0):  # that would be an ending for the last word
                text, chance = found.get(key := self._language.fold(text), (text, 0))
                found[key] = text, chance + exp(score) / (total or 1)
        # A model that goes on in place of a term is not to be heard here at all.
        return {} if next(iter(found), None) in self._overruled else found

    def _gap(self, left: str, right: str) -> str:
        """Always the same, so that a word typed asks the same question as that word offered."""
        one, other = (spacing_class(*identify(each, self._language)) for each in (left, right))
        return gap_by_rule(one, other, self._language) if left else ""


def _with_terms(segment: Segment) -> list[TemporaryExample]:
    """The translations, with the glossary's terms in place of the model's words for them."""
    examples = segment.temporary_examples
    for term in term_rules(segment):
        wanted = tuple(word for word in term.target if isinstance(word, Word))
        examples = [
            each._replace(words=_replaced(each.words, range(term.start, term.end), wanted))
            for each in examples
        ]
    return examples


def _replaced(words: tuple[Word, ...], tokens: range, wanted: tuple[Word, ...]) -> tuple[Word, ...]:
    first = next((at for at, word in enumerate(words) if word.source in tokens), None)
    if first is None:
        return words
    return words[:first] + wanted + tuple(w for w in words[first:] if w.source not in tokens)
