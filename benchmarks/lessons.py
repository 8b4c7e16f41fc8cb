"""Moments of typing, with the word that really came, for the next-word ranker to learn from.

They come from dev splits, and from documents of the memories typed into banks that end before
them. Test splits are never read.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
from corpora import Pair, confirming, learned, read_pairs
from made_up import formulaic, reworded

from bkb.learn import evaluation
from bkb.rules.knowledge import Knowledge
from bkb.store.corpus import Entry
from bkb.text.tokens import tokenize
from bkb.translate.predicting.candidates import Start
from bkb.translate.translator import Translator

CHECKED = 200  # the first dev segments are never trained on, so that they can check the result
# The pairs in a bank (None for the whole memory), and the tokens then typed into it.
PLAIN = ((None, 10_000), (0, 1000), (400, 1500), (2000, 2000))
REWORDED = ((400, 700), (2000, 1000))
FORMULAIC = tuple((size, 100) for size in (3, 4, 6, 10, 20, 40, 60, 100, 200, 500))
# How often each kind of moment is kept: after the gap, and after 1, 2, 3 and more letters.
KEPT = (0.15, 0.3, 0.12, 0.06, 0.04)


class Lesson(NamedTuple):
    folder: Path
    bank_size: int | None
    tokens: int
    kind: Literal["", "en", "reworded", "formulaic"] = ""

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.folder.name, self.kind, str(self.bank_size)]))

    def set_up(self, cache: Path, chance: random.Random) -> tuple[Knowledge, list[Pair]]:
        """A bank, and the document to type."""
        if self.kind == "formulaic":
            corpus = learned(self.folder, cache, size=2000).corpus
            pairs = formulaic(corpus, self.bank_size + self.tokens // 4, chance)
            known = min(self.bank_size, 3 * len(pairs) // 4)
            entries = [Entry(number, *pair) for number, pair in enumerate(pairs[:known])]
            return evaluation.learned(entries, corpus.languages), pairs[known:]
        way, split = (
            {"into_english": self.kind == "en"},
            "dev" if self.bank_size is None else "train",
        )
        knowledge = learned(self.folder, cache, size=self.bank_size, **way)
        pairs = read_pairs(self.folder, split, **way)
        pairs = pairs[min(CHECKED, len(pairs) // 2) if split == "dev" else self.bank_size :]
        if self.kind == "reworded":
            pairs = reworded(knowledge, pairs[: self.tokens // 8], chance)
        return knowledge, pairs


def lessons_of(folder: Path) -> Iterator[Lesson]:
    for size, tokens in PLAIN:
        yield Lesson(folder, size, tokens)
        yield Lesson(folder, size, tokens // 3, "en")
    yield from (Lesson(folder, *each, "reworded") for each in REWORDED)
    yield from (Lesson(folder, *each, "formulaic") for each in FORMULAIC)


def recorded(lesson: Lesson, cache: Path) -> Path:
    """A file with the `rows` of all moments' features, their `sizes` and their `answers`."""
    path = cache / "lessons" / f"{lesson.name}.npz"
    if not path.exists():
        chance = random.Random(lesson.name)
        found = list(moments(*lesson.set_up(cache, chance), lesson.tokens, chance))
        if lesson.kind == "reworded":  # nothing could foretell a made-up word's first use
            found = [(features, row) for features, row in found if row < len(features) - 1]
        rows = np.concatenate([features for features, _ in found]) if found else np.zeros(0)
        sizes = np.array([len(features) for features, _ in found], int)
        path.parent.mkdir(exist_ok=True)
        np.savez(path, rows=rows, sizes=sizes, answers=np.array([row for _, row in found], int))
        print(lesson.name, len(sizes), "moments", flush=True)
    return path


def moments(
    knowledge: Knowledge, document: list[Pair], left: int, chance: random.Random
) -> Iterator[tuple[np.ndarray, int]]:
    """Until so many tokens are typed."""
    translator, language = Translator(knowledge), knowledge.corpus.target.language
    for source, target in confirming(knowledge, document):
        evidence, tokens = translator.evidence(source), tokenize(target, language)
        if len(evidence.parts) != 1 or evidence.matches:
            continue
        predictor, end = evidence.predictor, 0
        step = predictor.after([])
        for token in [*tokens, None]:
            key = language.fold(token.text) if token else ""
            has_gap = token is not None and 0 < end < token.start
            starts = [
                Start(key[:length], has_gap)
                for length in range(not has_gap, len(key) + 1)
                if chance.random() < KEPT[min(length, len(KEPT) - 1)]
            ]
            for start in [Start(), *starts]:
                _, keys, features = predictor.candidates(step, start)
                yield features.astype(np.float16), keys.index(key) if key in keys else len(keys)
            if token:
                step = predictor.then(step, predictor.segment.number_of(token.text), token.text)
                end = token.end
        if (left := left - len(tokens)) < 0:
            return
