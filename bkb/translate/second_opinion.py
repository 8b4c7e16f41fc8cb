"""Revise the next-word ranker's guesses by what a local model says.

A small network of its own does that, so that the ranker is the same with and without a model.
benchmarks/train_second_opinion.py trains it.
"""

from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from bkb.kernels import Floats
from bkb.rules.segment import FIRST_LITERAL, Segment
from bkb.store.vocabulary import BOUNDARY, UNKNOWN
from bkb.text.tokens import Kind, identify
from bkb.translate.candidates import Start
from bkb.translate.consensus import familiarity
from bkb.translate.guess import Guess
from bkb.translate.machine_votes import Heard, Reading, Translations, Vote

MODEL = files(__package__) / "second_opinion.npz"

_MOST_ADDED = 4  # words of the translations that the ranker has passed over
_LEAST_CHANCE = 1e-4
_LEAST_VOTE = 0.01
_REMEMBERED = 64  # readings


class SecondOpinion:
    def __init__(self, segment: Segment) -> None:
        self.translations = Translations(segment)
        self.typed_words = 0
        self._segment = segment
        self._familiarity = familiarity(segment)
        self._votes = lru_cache(_REMEMBERED)(self.translations.votes)
        self._proposed = set(self.translations.numbers.values())

    def has_proposed(self, number: int) -> bool:
        return number in self._proposed

    def revised(self, guesses: list[Guess], reading: Reading, start: Start) -> list[Guess]:
        """`guesses` are the ranker's own, which are always the same for one reading and start."""
        heard = self.heard(reading)
        if (start, bool(heard)) not in reading.guesses:
            reading.guesses[start, bool(heard)] = _ranked(
                *self.candidates(guesses, reading, start, heard)
            )
        return reading.guesses[start, bool(heard)]

    def heard(self, reading: Reading) -> Heard:
        """The model goes on from the typed words and from the word on offer, and no further."""
        is_near = 0 < reading.words <= self.typed_words + 1
        return self.translations.next_words(reading) if is_near else {}

    def candidates(
        self, guesses: list[Guess], reading: Reading, start: Start, heard: Heard
    ) -> tuple[list[Guess], Floats]:
        """The guesses and the model's own words, with features. The last row is for all others."""
        votes, by_stem, strays = self._votes(reading)
        guesses = self._with_added(guesses, votes, heard, start.letters)
        keys, language = [guess.key for guess in guesses], self._segment.corpus.target.language
        columns, stems = self.translations.rows(keys)
        chances, ranks = np.array([guess.chance for guess in guesses]), list(heard)
        own = np.column_stack(
            [
                np.log(chances + _LEAST_CHANCE),
                chances,
                np.log1p(votes[columns] / _LEAST_VOTE),
                np.log1p(by_stem[stems][:, [Vote.REJOINED, Vote.SOON, Vote.UNUSED]] / _LEAST_VOTE),
                [
                    (
                        np.log1p(heard[key][1] / _LEAST_CHANCE) if key in heard else 0,
                        1 / (1 + ranks.index(key)) if key in heard else 0,
                        not key,
                        key == start.letters,
                        number >= FIRST_LITERAL or number == UNKNOWN,
                        identify(key, language)[1] is Kind.WORD,
                        np.log1p(len(key)),
                    )
                    for _, number, key in guesses
                ],
            ]
        )
        rest = max(1 - chances.sum(), 0)
        none = np.append([np.log(rest + _LEAST_CHANCE), rest], np.zeros(own.shape[1] - 2))
        situation = [
            strays / (reading.words + 2),
            np.log1p(reading.words),
            self._familiarity,
            bool(heard),
            start.has_gap,
            np.log1p(len(start.letters)),
        ]
        is_none = np.arange(len(own) + 1) == len(own)
        rows = np.vstack([own, none]), np.tile(situation, (len(is_none), 1)), is_none
        return guesses, np.column_stack(rows).astype(np.float32)

    def _with_added(
        self, guesses: list[Guess], votes: Floats, heard: Heard, letters: str
    ) -> list[Guess]:
        found, translations = {guess.key: guess for guess in guesses}, self.translations
        promise = votes.sum(axis=1).tolist()
        missing = [
            key for key in translations.numbers if key.startswith(letters) and key not in found
        ]
        missing.sort(key=lambda key: -promise[translations.columns[key]])
        found |= {key: Guess(0, translations.numbers[key], key) for key in missing[:_MOST_ADDED]}
        for key, (text, _) in heard.items():
            is_new = key.startswith(letters) and key not in found
            # Only the source's own placeables may be offered, and the translations have them all.
            if is_new and not identify(text, self._segment.corpus.target.language)[1].is_placeable:
                found[key] = Guess(0, self._segment.spell(text) if key else BOUNDARY, key)
                self._proposed.add(found[key].number)
        return list(found.values())


def _ranked(guesses: list[Guess], features: Floats) -> list[Guess]:
    first, bias, pooled, output = _layers()
    hidden = np.maximum(features @ first + bias, 0)
    scores = features[:, 0] + np.maximum(hidden + hidden.max(axis=0) @ pooled, 0) @ output
    odds = np.exp(scores - scores.max())
    chances = (odds / odds.sum()).tolist()
    found = (Guess(chance, *each[1:]) for chance, each in zip(chances, guesses, strict=False))
    return sorted(found, reverse=True)


@cache
def _layers() -> tuple[Floats, Floats, Floats, Floats]:
    with MODEL.open("rb") as file, np.load(file) as model:
        return model["first"], model["bias"], model["pooled"], model["output"]
