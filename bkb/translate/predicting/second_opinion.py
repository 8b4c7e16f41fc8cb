"""Revise the next-word ranker's guesses by what a local model says.

A small network of its own does that, so that the ranker is the same with and without a model.
benchmarks/train_second_opinion.py trains it.
"""

from functools import cache, lru_cache, partial
from importlib.resources import files
from itertools import islice
from math import log1p
from typing import NamedTuple

import numpy as np

from bkb.kernels import Floats
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.store.vocabulary import BOUNDARY, UNKNOWN
from bkb.text.languages import Language
from bkb.text.tokens import Kind, identify
from bkb.translate.decoding.consensus import familiarity
from bkb.translate.predicting.candidates import Start
from bkb.translate.predicting.guess import Guess, Ranking
from bkb.translate.predicting.machine_votes import Heard, Reading, Translations, Vote
from bkb.translate.predicting.ranker import softmax

MODEL = files(__package__) / "second_opinion.npz"

_MOST_ADDED = 4  # words of the translations that the ranker has passed over
_LEAST_CHANCE = 1e-4
_LEAST_VOTE = 0.01
_REMEMBERED = 64  # readings


class _Tally(NamedTuple):
    votes: Floats
    by_stem: Floats
    strays: float
    keys: list[str]  # of the translations' words, the best backed first


class SecondOpinion:
    def __init__(self, segment: Segment) -> None:
        self.translations = Translations(segment)
        self.typed_words = 0
        self._segment = segment
        self._familiarity = familiarity(segment)
        addable = [key for key in self.translations.numbers if self._may_add(key)]
        self._tallies = lru_cache(_REMEMBERED)(partial(_tally, self.translations, addable))
        self._traits = cache(partial(_traits, segment.corpus.target.language))
        self._proposed = set(self.translations.numbers.values())

    def has_proposed(self, number: int) -> bool:
        return number in self._proposed

    def revised(
        self, ranking: Ranking, reading: Reading, start: Start, heard: Heard
    ) -> list[Guess]:
        return _ranked(*self.candidates(ranking, reading, start, heard))

    def heard(self, reading: Reading) -> Heard:
        """The model goes on from the typed words and from the word on offer, and no further."""
        is_near = 0 < reading.words <= self.typed_words + 1
        return self.translations.next_words(reading) if is_near else {}

    def candidates(
        self, ranking: Ranking, reading: Reading, start: Start, heard: Heard
    ) -> tuple[list[Guess], Floats]:
        """The guesses and the model's own words, with features. The last row is for all others."""
        votes, by_stem, strays, backed = self._tallies(reading)
        guesses = self._with_added(ranking.guesses, backed, heard, start.letters)
        chances, keys = [guess.chance for guess in guesses], [guess.key for guess in guesses]
        columns, stems = self.translations.rows(keys)
        own = [(*self._traits(number, key), key == start.letters) for _, number, key in guesses]
        continued = np.zeros((len(keys), 2))
        for rank, (key, (_, chance)) in enumerate(heard.items(), 1):
            if key in keys:
                continued[keys.index(key)] = log1p(chance / _LEAST_CHANCE), 1 / rank
        situation = [
            strays / (reading.words + 2),
            log1p(reading.words),
            self._familiarity,
            bool(heard),
            start.has_gap,
            log1p(len(start.letters)),
        ]
        words = np.hstack([votes[columns], by_stem[stems], continued, own])
        features = np.zeros((len(keys) + 1, words.shape[1] + len(situation) + 3), np.float32)
        features[:, 1] = *chances, max(1 - sum(chances), 0)
        features[:, 0] = np.log(features[:, 1] + _LEAST_CHANCE)
        features[:-1, 2 : 2 + words.shape[1]] = words
        features[:, 2 + words.shape[1] : -1], features[-1, -1] = situation, 1
        return guesses, np.hstack([features, _grounds(ranking, keys)])

    def _may_add(self, key: str) -> bool:
        """Only the ranker knows which of the source's placeables are still due."""
        return not identify(key, self._segment.corpus.target.language)[1].is_placeable

    def _with_added(
        self, guesses: list[Guess], backed: list[str], heard: Heard, letters: str
    ) -> list[Guess]:
        found, numbers = {guess.key: guess for guess in guesses}, self.translations.numbers
        missing = (key for key in backed if key.startswith(letters) and key not in found)
        found |= {key: Guess(0, numbers[key], key) for key in islice(missing, _MOST_ADDED)}
        for key, (text, _) in heard.items():
            if key.startswith(letters) and key not in found and self._may_add(key):
                found[key] = Guess(0, self._segment.spell(text) if key else BOUNDARY, key)
                self._proposed.add(found[key].number)
        return list(found.values())


def _tally(translations: Translations, addable: list[str], reading: Reading) -> _Tally:
    votes, by_stem, strays = translations.votes(reading)
    promise, columns = votes.sum(axis=1).tolist(), translations.columns
    keys = sorted(addable, key=lambda key: -promise[columns[key]])
    by_stem = by_stem[:, [Vote.REJOINED, Vote.SOON, Vote.UNUSED]]
    return _Tally(np.log1p(votes / _LEAST_VOTE), np.log1p(by_stem / _LEAST_VOTE), strays, keys)


def _traits(language: Language, number: int, key: str) -> tuple[float, ...]:
    is_word = identify(key, language)[1] is Kind.WORD
    return not key, number >= FIRST_LITERAL or number == UNKNOWN, is_word, log1p(len(key))


def _grounds(ranking: Ranking, keys: list[str]) -> Floats:
    """The ranker's last layer for some words, and for all others. Zeros if it passed one over."""
    rows = {key: row for row, key in enumerate(ranking.keys)}
    grounds = ranking.grounds[[*(rows.get(key, -1) for key in keys), -1]]
    grounds[:-1][[key not in rows for key in keys]] = 0
    return grounds


def _ranked(guesses: list[Guess], features: Floats) -> list[Guess]:
    first, bias, pooled, output = _layers()
    hidden = np.maximum(features @ first + bias, 0)
    scores = features[:, 0] + np.maximum(hidden + hidden.max(axis=0) @ pooled, 0) @ output
    chances = softmax(scores).tolist()
    found = (Guess(chance, *each[1:]) for chance, each in zip(chances, guesses, strict=False))
    return sorted(found, reverse=True)


@cache
def _layers() -> tuple[Floats, Floats, Floats, Floats]:
    with MODEL.open("rb") as file, np.load(file) as model:
        return model["first"], model["bias"], model["pooled"], model["output"]
