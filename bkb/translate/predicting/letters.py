"""How a word that no example has may go on, letter by letter.

Such a word mostly follows a word that the segment calls for, and then leaves it: for an ending, for
the next part of a compound, or to respell a loan. So the model is a hidden Markov chain, whose
state is a letter of one of those guides, or is free. When free, it spells as the bank's words do.
"""

from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats, Ints, inner, kernel
from bkb.store.corpus import Corpus
from bkb.store.counts import ngrams_in
from bkb.store.vocabulary import BOUNDARY, FIRST_WORD
from bkb.translate.decoding.language_model import HISTORY, NO_WORD, probability, shift

_SAMPLE = 30_000  # words
_COMMON_LETTERS = 40
_LONGEST_ENDING = 16
_LEAST_CHANCE = 0.05

# The chances of starting on a guide, of leaving it at a letter, and of joining one when free.
_STARTS_GUIDED = 0.6
_LEAVES, _LEAVES_NEAR_END, _LEAVES_AT_END = 0.06, 0.25, 0.5
_JOINS_AT_START, _JOINS_MIDWAY = 0.06, 0.08


class Alphabet(NamedTuple):
    ngrams: Ints
    common: Ints  # the commonest letters, and the end of a word


class Guides(NamedTuple):
    letters: Ints  # each guide, and a boundary after it
    entries: Floats  # by letter: the chance of joining there
    starts: Floats  # the same at the start of a word


class Ending(NamedTuple):
    text: str
    chances: list[float]  # that it is right up to each of its letters
    guide: int  # the one that it follows most


def alphabet_of(corpus: Corpus) -> Alphabet:
    keys = corpus.target.vocabulary.keys.items[FIRST_WORD:]
    text = _encoded("\0".join(["", *keys[:: len(keys) // _SAMPLE + 1], ""]))
    letters, counts = np.unique(text, return_counts=True)
    return Alphabet(ngrams_in(text), letters[np.argsort(-counts, kind="stable")[:_COMMON_LETTERS]])


def ending(alphabet: Alphabet, guides: dict[str, float], typed: str, forced: str = "") -> Ending:
    """The likeliest letters after the typed ones, of those that begin with the forced ones."""
    lengths = np.array([len(guide) + 1 for guide in guides], int)
    weights = np.array(list(guides.values()), np.float32) / (sum(guides.values()) or 1)
    starts = np.zeros(lengths.sum(), np.float32)
    starts[lengths.cumsum() - lengths] = weights
    midway = np.repeat(weights / lengths, lengths).astype(np.float32)
    entries = _JOINS_AT_START * starts + _JOINS_MIDWAY * midway
    spelt = _encoded("".join(guide + "\0" for guide in guides))
    letters = _encoded(typed + forced + "\0" * _LONGEST_ENDING)
    chances, use = np.ones(len(letters)), np.zeros(len(spelt) + 1)
    given = len(typed), len(typed) + len(forced)
    end = _spell(alphabet, Guides(spelt, entries, starts), letters, given, chances, use)
    text = "".join(chr(letter - FIRST_WORD) for letter in letters[len(typed) : end].tolist())
    guide = int(np.searchsorted(lengths.cumsum(), use.argmax(), side="right"))
    return Ending(text, chances[len(typed) : end].cumprod().tolist(), guide)


def _encoded(text: str) -> Ints:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32)
    return np.where(points, points + FIRST_WORD, BOUNDARY).astype(np.int32)


@kernel
def _spell(
    alphabet: Alphabet,
    guides: Guides,
    letters: Ints,
    given: tuple[int, int],
    chances: np.ndarray,
    use: np.ndarray,
) -> int:
    """Read the typed and forced letters, and write on. Returns how many there are then."""
    states, history = np.empty(len(guides.letters) + 1), np.empty(HISTORY, np.int32)
    states[-1] = 1 - _STARTS_GUIDED
    for at in range(len(guides.letters)):
        states[at] = _STARTS_GUIDED * guides.starts[at]
    history[:], history[-1], so_far = NO_WORD, BOUNDARY, 1.0
    for position in range(len(letters)):
        if position >= given[1]:
            letters[position] = _likeliest(alphabet, guides, states, history)
        letter = letters[position]
        chances[position] = _read(alphabet, guides, states, history, letter)
        if position >= given[0]:
            so_far *= chances[position]
            if letter == BOUNDARY or so_far < _LEAST_CHANCE:
                return position
            for at in range(1, len(guides.letters)):
                use[at - 1] += states[at]
    return len(letters)


@inner
def _likeliest(alphabet: Alphabet, guides: Guides, states: np.ndarray, history: Ints) -> int:
    best, most = BOUNDARY, 0.0
    for option in range(len(alphabet.common) + len(guides.letters)):
        at = option - len(alphabet.common)
        if at < 0 or states[at] > _LEAST_CHANCE:
            letter = alphabet.common[option] if at < 0 else guides.letters[at]
            chance = states[-1] * probability(alphabet.ngrams, history, letter)[0]
            for other in range(len(guides.letters)):
                chance += states[other] * (guides.letters[other] == letter)
            if chance > most:
                best, most = letter, chance
    return best


@inner
def _read(
    alphabet: Alphabet, guides: Guides, states: np.ndarray, history: Ints, letter: int
) -> float:
    """Move the states on by one letter, and return its chance. The last state is the free one."""
    free = total = states[-1] * probability(alphabet.ngrams, history, letter)[0]
    for at in range(len(guides.letters) - 1, -1, -1):
        followed = states[at] * (guides.letters[at] == letter)
        total, states[at] = total + followed, 0
        if guides.letters[at] != BOUNDARY:
            leaves = _LEAVES
            if guides.letters[at + 1] == BOUNDARY:
                leaves = _LEAVES_AT_END
            elif guides.letters[at + 2] == BOUNDARY or guides.letters[at + 3] == BOUNDARY:
                leaves = _LEAVES_NEAR_END
            states[at + 1], free = followed * (1 - leaves), free + followed * leaves
    for at in range(len(guides.letters)):
        states[at] = (states[at] + free * guides.entries[at]) / total
    states[-1] = free * (1 - _JOINS_AT_START - _JOINS_MIDWAY) / total
    shift(history, letter)
    return float(total)
